//! `onceward erase`.

use anyhow::Result;
use clap::Args;
use onceward_admin::erasure::{self, Erased};
use onceward_admin::inbox::OperationAt;

use crate::context::Context;
use crate::options::Decide;
use crate::output::counted;

#[derive(Args)]
#[command(
    after_help = "An erasure cannot be undone. Run it at the sender and at each receiver.\n\nExample:\n  onceward erase orders order-014 --note 'erasure request 231'"
)]
pub(crate) struct Erase {
    /// The service that sent the operation
    sender: String,
    /// The operation's ID
    id: String,
    #[command(flatten)]
    decide: Decide,
}

impl Erase {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let Self { sender, id, decide } = self;
        let (db, signature) = (&mut context.connect().await?, decide.signature()?);
        let operation = OperationAt { service: context.service()?.to_owned(), sender, id };
        let erased = erasure::erase(db, &operation, &signature, decide.dry_run).await?;
        context.out.show(&erased, || words(&erased))
    }
}

fn words(&Erased { operations, inbox, errors, discarded, dry_run }: &Erased) -> String {
    format!(
        "{} {}, {} and {}{}.",
        if dry_run { "Would erase" } else { "Erased" },
        counted(operations, "operation", "operations"),
        counted(inbox, "inbox result", "inbox results"),
        counted(errors, "error record", "error records"),
        if discarded > 0 {
            format!(", discarding the {discarded} still open")
        } else {
            String::new()
        },
    )
}
