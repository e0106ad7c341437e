//! `onceward erase`.

use anyhow::Result;
use clap::Args;
use onceward_consumer::admin::erasure as received;
use onceward_producer::admin::erasure as sent;
use onceward_runtime::decision::{DecisionError, Signature, refuse};
use serde::Serialize;
use sqlx::{Connection, PgConnection};

use crate::context::Context;
use crate::options::Decide;
use crate::output::counted;

#[derive(Args)]
#[command(
    after_help = "It cannot be undone. Run it at the sender and at each receiver.\n\nExample:\n  onceward erase orders order-014 --note 'erasure request 231'"
)]
pub(crate) struct Erase {
    /// The service that sent the operation
    sender: String,
    /// The operation's ID
    id: String,
    #[command(flatten)]
    decide: Decide,
}

#[derive(Serialize)]
pub(crate) struct Erased {
    pub(crate) operations: usize,
    #[serde(flatten)]
    pub(crate) received: received::Erased,
    pub(crate) dry_run: bool,
}

impl Erase {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (db, signature) = (&mut context.connect().await?, self.decide.signature()?);
        let erased =
            erase(db, context.service()?, &self.sender, &self.id, &signature, self.decide.dry_run)
                .await?;
        context.out.show(&erased, || erased.words())
    }
}

/// Erases all that a service holds of an operation, on both its sides, or nothing.
pub(crate) async fn erase(
    db: &mut PgConnection,
    service: &str,
    sender: &str,
    id: &str,
    signature: &Signature,
    dry_run: bool,
) -> Result<Erased, DecisionError> {
    let mut tx = db.begin().await?;
    let ids = if sender == service {
        sent::erase(&mut tx, sender, id, signature).await?
    } else {
        Vec::new()
    };
    let mut total = received::Erased::default();
    let copies = received::amendments(&mut tx, service, sender, id).await?;
    for id in
        ids.iter().chain(&copies).map(String::as_str).filter(|outcome| *outcome != id).chain([id])
    {
        let received::Erased { inbox, errors, discarded } =
            received::erase(&mut tx, service, sender, id, signature).await?;
        total = received::Erased {
            inbox: total.inbox + inbox,
            errors: total.errors + errors,
            discarded: total.discarded + discarded,
        };
    }
    if ids.is_empty() && total.inbox + total.errors == 0 {
        return refuse(format!("{service} holds nothing of {id:?} from {sender:?}"));
    }
    if dry_run {
        tx.rollback().await?
    } else {
        tx.commit().await?
    }
    Ok(Erased { operations: ids.len(), received: total, dry_run })
}

impl Erased {
    pub(crate) fn words(&self) -> String {
        let received::Erased { inbox, errors, discarded } = self.received;
        format!(
            "{} {}, {} and {}{}.",
            if self.dry_run { "Would erase" } else { "Erased" },
            counted(self.operations, "operation", "operations"),
            counted(inbox, "inbox result", "inbox results"),
            counted(errors, "error record", "error records"),
            if discarded > 0 {
                format!(", discarding the {discarded} still open")
            } else {
                String::new()
            },
        )
    }
}
