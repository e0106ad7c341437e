//! What needs a person's attention on the sending side.

use onceward_runtime::Warning;
use sqlx::PgConnection;

/// The warnings of one service, or of every service in the database.
pub async fn all(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<Warning>> {
    super::restores::warnings(db, service).await
}
