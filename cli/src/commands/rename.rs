//! `onceward rename`: gives a renamed receiver what it stored under its former name.

use anyhow::Result;
use clap::Args;
use onceward_consumer::admin::rename::{self, Holdings};
use onceward_protocol::identity::check_service;
use serde_json::json;

use crate::context::Context;
use crate::exit::usage;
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
        check_service(from).map_err(usage)?;
        let (rename, signature) = (rename::Rename { from, to }, self.decide.signature()?);
        let db = &mut context.connect().await?;
        let describe = |holdings: Holdings| {
            format!(
                "{}, {} and {} from {from} to {to}",
                counted(holdings.inbox, "inbox row", "inbox rows"),
                counted(holdings.errors, "error record", "error records"),
                counted(holdings.deferred, "paused message", "paused messages"),
            )
        };
        let mut holdings = rename.plan(db).await?;
        if !dry_run {
            self.decide.confirm(&format!("move {}", describe(holdings)))?;
            holdings = rename.run(db, &signature).await?;
        }
        let Holdings { inbox, errors, deferred, settled_twice } = holdings;
        let report = json!({
            "from": from, "to": to, "dry_run": dry_run,
            "inbox": inbox, "errors": errors, "deferred": deferred, "settled_twice": settled_twice,
        });
        context.out.show(&report, || {
            let verb = if dry_run { "Would move" } else { "Moved" };
            let mut text = format!("{verb} {}.", describe(holdings));
            if settled_twice > 0 {
                text += &format!(
                    "\n{} settled under both names, and may have taken effect twice. After the \
                     move, `onceward decisions` lists each one as `merge`.",
                    counted(settled_twice, "operation was", "operations were")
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
