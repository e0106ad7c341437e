//! Erases the personal data of one operation, on both sides of a service. A [`Plan`] does that for
//! many operations in many services.

pub(crate) mod log;
mod plan;
mod report;

use onceward_consumer::admin::erasure as received;
use onceward_producer::admin::erasure as sent;
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::{Connection, PgConnection};

pub use self::plan::{Plan, Selection};
pub use self::report::{Erasure, NotErased};
use crate::decisions::Signature;
use crate::inbox::OperationAt;
use crate::text::counted;
use crate::{Error, Result, session};

/// How many things were erased.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Erased {
    pub operations: u64,
    pub inbox: u64,
    pub errors: u64,
    /// The error records that were still open. They are discarded, since their bodies are gone.
    pub discarded: u64,
    pub dry_run: bool,
}

impl Erased {
    fn add(&mut self, other: &Self) {
        self.operations += other.operations;
        self.inbox += other.inbox;
        self.errors += other.errors;
        self.discarded += other.discarded;
    }

    /// As in "2 operations, 1 inbox result and 0 error records".
    pub fn words(&self) -> String {
        format!(
            "{}, {} and {}",
            counted(self.operations, "operation", "operations"),
            counted(self.inbox, "inbox result", "inbox results"),
            counted(self.errors, "error record", "error records"),
        )
    }
}

/// Erases everything that the service holds of the operation, in one transaction. That includes
/// its outcomes and amendments, which hold copies of its data under other IDs.
pub async fn erase(
    db: &mut PgConnection,
    operation: &OperationAt,
    signature: &Signature,
    dry_run: bool,
) -> Result<Erased> {
    let OperationAt { service, sender, id } = operation;
    let mut tx = db.begin().await?;
    let in_outbox = match sender == service {
        true => sent::erase(&mut tx, sender, id, signature).await?,
        false => Vec::new(),
    };
    let amendments = received::amendments(&mut tx, service, sender, id).await?;
    let mut total = Erased { operations: in_outbox.len() as u64, dry_run, ..Erased::default() };
    for id in in_outbox.iter().chain(&amendments).filter(|other| *other != id).chain([id]) {
        let erased = received::erase(&mut tx, service, sender, id, signature).await?;
        total.inbox += erased.inbox;
        total.errors += erased.errors;
        total.discarded += erased.discarded;
    }
    if total.operations + total.inbox + total.errors == 0 {
        return Err(Error::Refused(format!("{service} holds nothing of {id:?} from {sender:?}")));
    }
    session::finish(tx, dry_run).await?;
    Ok(total)
}
