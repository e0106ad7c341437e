//! `onceward reconcile`.

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use onceward_producer::admin::reconcile::{self, RestoreError, Scope};
use onceward_runtime::presence;
use serde_json::json;
use sqlx::PgConnection;

use crate::config::Secrets;
use crate::context::Context;
use crate::exit::usage;
use crate::options::{Decide, Moment, now, resolve};
use crate::output::counted;

#[derive(Args)]
#[command(after_help = "\
Examples:
  onceward reconcile                           Ask now about all that is unanswered or stopped
  onceward reconcile --to billing --since 6h   Billing was restored from a backup under 6 hours old
  onceward reconcile --restored-sender         This database was restored; run it before any relay")]
pub(crate) struct Reconcile {
    /// Only deliveries to this destination
    #[arg(long, value_name = "DESTINATION")]
    to: Option<String>,
    /// Also recheck deliveries completed since then, and replay those that the receiver has lost
    #[arg(long, value_name = "TIME")]
    since: Option<Moment>,
    /// Wait until all are answered, and those that were missing have been sent again
    #[arg(long)]
    wait: bool,
    /// Mark unfinished HTTP deliveries uncertain, since they may have been sent after the backup
    #[arg(long, conflicts_with_all = ["to", "since", "wait"])]
    restored_sender: bool,
    #[command(flatten)]
    decide: Decide,
}

impl Reconcile {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (sender, db) = (context.service()?, &mut context.connect().await?);
        if self.restored_sender {
            return self.doubt_requests(context, db).await;
        }
        let scope = Scope {
            sender,
            destination: self.to.as_deref(),
            completed_since: resolve(db, self.since).await?,
        };
        let (requested_at, dry_run) = (now(db).await?, self.decide.dry_run);
        let count = reconcile::request(db, scope, &self.decide.signature()?, dry_run).await?;
        if count > 0
            && !dry_run
            && !presence::workers(db, Some(sender))
                .await?
                .iter()
                .any(|worker| worker.role == "relay")
        {
            eprintln!("No relay is running. The checks go out when one starts.");
        }
        while self.wait && !dry_run && reconcile::outstanding(db, scope, requested_at).await? > 0 {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        let verb = if dry_run {
            "Would check"
        } else if self.wait {
            "Checked"
        } else {
            "The relays will check"
        };
        let words = || format!("{verb} {}.", counted(count, "delivery", "deliveries"));
        context.out.show(&json!({"to_check": count, "dry_run": dry_run}), words)
    }

    async fn doubt_requests(&self, context: &Context<'_>, db: &mut PgConnection) -> Result<()> {
        if !context.config.sends() {
            return Err(usage(
                "--restored-sender needs the relay's configuration, to know which types go by HTTP",
            ));
        }
        let relay = context.config.relay(context.service()?, context.pool(1)?, Secrets::Skip)?;
        let (signature, dry_run) = (self.decide.signature()?, self.decide.dry_run);
        let mut doubt = async |dry_run| {
            reconcile::doubt_unfinished_requests(db, &relay, &signature, dry_run).await.map_err(
                |error| match error {
                    RestoreError::Config(error) => anyhow::Error::from(error),
                    RestoreError::Database(error) => error.into(),
                },
            )
        };
        let described =
            |count| format!("{} uncertain", counted(count, "HTTP delivery", "HTTP deliveries"));
        let mut count = doubt(true).await?;
        if !dry_run {
            self.decide.confirm(&format!("mark {}", described(count)))?;
            count = doubt(false).await?;
        }
        let words =
            || format!("{} {}.", if dry_run { "Would mark" } else { "Marked" }, described(count));
        context.out.show(&json!({"uncertain": count, "dry_run": dry_run}), words)
    }
}
