//! `onceward rename`: gives a renamed receiver what it stored under its former name.

use anyhow::Result;
use clap::Args;
use onceward_admin::rename::{self, Renamed};

use crate::context::Context;
use crate::options::Decide;
use crate::output::counted;

#[derive(Args)]
pub(crate) struct Rename {
    /// The service's former name. Stop the consumers that have it first
    #[arg(long, value_name = "NAME")]
    from: String,
    #[command(flatten)]
    decide: Decide,
}

impl Rename {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (from, to, dry_run) = (self.from.as_str(), context.service()?, self.decide.dry_run);
        let (rename, signature) = (rename::Rename::new(from, to)?, self.decide.signature()?);
        let db = &mut context.connect().await?;
        let describe = |moved: &Renamed| {
            format!(
                "{}, {} and {} from {from} to {to}",
                counted(moved.inbox, "inbox row", "inbox rows"),
                counted(moved.errors, "error record", "error records"),
                counted(moved.deferred, "paused message", "paused messages"),
            )
        };
        let mut report = rename.forecast(db).await?;
        if !dry_run {
            self.decide.confirm(&format!("move {}", describe(&report)))?;
            report = rename.run(db, &signature).await?;
        }
        context.out.show(&report, || {
            let verb = if dry_run { "Would move" } else { "Moved" };
            let mut text = format!("{verb} {}.", describe(&report));
            if report.settled_twice > 0 {
                text += &format!(
                    "\n{} settled under both names, and may have taken effect twice. After the \
                     move, `onceward decisions` lists each one as `merge`.",
                    counted(report.settled_twice, "operation was", "operations were")
                );
            }
            text + &format!(
                "\nWhat {from} has sent keeps that name, so keep a relay for {from} until its \
                 outbox is settled.\nEvents from before the queue of {to} existed reached only the \
                 queue of {from}. If any are still there, have a consumer of {to} read that queue \
                 with [[listen]] before you delete it."
            )
        })
    }
}
