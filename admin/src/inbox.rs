//! What a service has received: where an operation stands, and undoing a wrong rejection.

pub use onceward_consumer::admin::inbox::{Standing, show};
use onceward_consumer::admin::{inbox, search};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::PgConnection;

use crate::Result;
use crate::decisions::Signature;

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

/// The settled operations with this ID, from any sender.
pub async fn search(
    db: &mut PgConnection,
    service: Option<&str>,
    id: &str,
) -> Result<Vec<Standing>> {
    let mut found = Vec::new();
    for (receiver, sender) in search::settled(db, service, id).await? {
        found.push(show(db, &receiver, &sender, id).await?);
    }
    Ok(found)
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
