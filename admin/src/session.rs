//! The database session in which an operator's requests run.

use std::time::Duration;

use onceward_protocol::Time;
use sqlx::{AssertSqlSafe, Executor, PgConnection, PgTransaction};

/// A decision locks deliveries or records until it commits. The idle timeout frees them for the
/// workers if the operator's process is suspended or cut off halfway.
const SETTINGS: &str = "set default_transaction_isolation = 'read committed'; set jit = off;
    set idle_in_transaction_session_timeout = '20s'";

/// Applies the settings that every request of this crate relies on.
pub async fn prepare(db: &mut PgConnection) -> sqlx::Result<()> {
    db.execute(SETTINGS).await.map(drop)
}

/// Makes PostgreSQL cancel any statement of this session that runs for longer than `limit`.
pub async fn limit_statements(db: &mut PgConnection, limit: Duration) -> sqlx::Result<()> {
    let statement = format!("set statement_timeout = {}", limit.as_millis());
    db.execute(AssertSqlSafe(statement)).await.map(drop)
}

/// Whether the role, the database or the URL has already set a `statement_timeout`.
pub async fn has_statement_limit(db: &mut PgConnection) -> sqlx::Result<bool> {
    sqlx::query_scalar("select current_setting('statement_timeout') <> '0'").fetch_one(db).await
}

/// Whether PostgreSQL cancelled the statement, as it does at `statement_timeout`.
pub fn is_cancelled(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == "57014")
}

/// The database's clock, which is the one that Onceward goes by.
pub async fn now(db: &mut PgConnection) -> sqlx::Result<Time> {
    sqlx::query_scalar("select now()").fetch_one(db).await
}

/// Commits a decision, or rolls it back if it was a dry run.
pub(crate) async fn finish(tx: PgTransaction<'_>, dry_run: bool) -> sqlx::Result<()> {
    if dry_run { tx.rollback().await } else { tx.commit().await }
}
