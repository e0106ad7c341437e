//! What a service has received: where an operation stands, and undoing a wrong rejection.

use onceward_consumer::admin::inbox;
pub use onceward_consumer::admin::inbox::{Filter, Received, Standing, list, show};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::PgConnection;

use crate::Result;
use crate::decisions::Signature;

/// The states that an inbox row can have.
pub const STATES: [&str; 3] = ["completed", "rejected", "cancelled"];

/// An operation, and the service whose copy of it is meant.
pub struct OperationAt {
    pub service: String,
    /// Empty for a publisher that did not name itself.
    pub sender: String,
    pub id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Reopened {
    pub id: String,
    pub dry_run: bool,
}

/// Forgets a rejection, so that the handler runs when the operation next arrives.
pub async fn reopen(
    db: &mut PgConnection,
    operation: &OperationAt,
    signature: &Signature,
    dry_run: bool,
) -> Result<Reopened> {
    let OperationAt { service, sender, id } = operation;
    inbox::reopen(db, service, sender, id, signature, dry_run).await?;
    Ok(Reopened { id: id.clone(), dry_run })
}
