//! `onceward reconcile`.

use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use onceward_producer::admin::reconcile::{self, Doubted, RestoreError, Scope, Wait};
use onceward_runtime::presence;
use serde_json::json;
use sqlx::PgConnection;

use crate::config::Secrets;
use crate::context::Context;
use crate::options::{Decide, Moment, now, resolve};
use crate::output::counted;

#[derive(Args)]
#[command(after_help = "\
Examples:
  onceward reconcile                           Ask now about all that is unanswered or stopped
  onceward reconcile --to billing              Also bring back what billing is known to have lost
  onceward reconcile --to billing --since 6h   Recheck six hours, for a receiver that does not name its database
  onceward reconcile --restored-sender         This database was restored; run it before any worker
  onceward reconcile --nothing-lost            This database was moved whole; run it before anything uses it")]
pub(crate) struct Reconcile {
    /// Only deliveries to this destination, including the completed ones that it has lost
    #[arg(long, value_name = "DESTINATION")]
    to: Option<String>,
    /// Also recheck deliveries completed since then, and replay those that the receiver has lost
    #[arg(long, value_name = "TIME")]
    since: Option<Moment>,
    /// Wait until all are answered, and those that were missing have been sent again
    #[arg(long)]
    wait: bool,
    /// Declare that this database was restored, which puts its unfinished HTTP requests in doubt
    #[arg(long, conflicts_with_all = ["to", "since", "wait"])]
    restored_sender: bool,
    /// Declare that this database was moved or upgraded with every commit, so that nothing is in doubt
    #[arg(long, conflicts_with_all = ["to", "since", "wait", "restored_sender"])]
    nothing_lost: bool,
    #[command(flatten)]
    decide: Decide,
}

impl Reconcile {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let db = &mut context.connect().await?;
        if self.restored_sender {
            self.declare_restored(context, db).await
        } else if self.nothing_lost {
            self.declare_nothing_lost(context, db).await
        } else {
            self.check(context, db).await
        }
    }

    async fn check(&self, context: &Context<'_>, db: &mut PgConnection) -> Result<()> {
        let (sender, dry_run) = (context.service()?, self.decide.dry_run);
        let workers = presence::workers(db, Some(sender)).await?;
        let has_relay = workers.iter().any(|worker| worker.role == "relay");
        let (lost, is_counting) = self.count_losses(db, sender, has_relay).await?;
        let completed_since = resolve(db, self.since).await?;
        let scope = Scope { sender, destination: self.to.as_deref(), completed_since };
        let requested_at = now(db).await?;
        let count = reconcile::request(db, scope, &self.decide.signature()?, dry_run).await?;
        if count > 0 && !dry_run && !has_relay {
            eprintln!("No relay is running. The checks go out when one starts.");
        }
        while self.wait && !dry_run && reconcile::outstanding(db, scope, requested_at).await? > 0 {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }

        let (checks, sends) = match (dry_run, self.wait) {
            (true, _) => ("Would check", "They would be sent again"),
            (false, true) => ("Checked", "They have been sent again"),
            (false, false) => ("The relays will check", "They will be sent again"),
        };
        let receiver = self.to.as_deref().unwrap_or_default();
        let mut words = format!("{checks} {}.", counted(count, "delivery", "deliveries"));
        if lost > 0 {
            let operations = counted(lost, "completed operation", "completed operations");
            words += &format!(
                " {receiver} had lost {operations}. {sends}, with the same IDs and bytes."
            );
        }
        if is_counting {
            words += &format!(
                " The count of what {receiver} has lost is not done, so run this again later."
            );
        }
        let report = json!({"to_check": count, "lost": lost, "still_counting": is_counting, "dry_run": dry_run});
        context.out.show(&report, || words)
    }

    /// How many operations the destination has lost, and whether they are still being counted.
    async fn count_losses(
        &self,
        db: &mut PgConnection,
        sender: &str,
        has_relay: bool,
    ) -> Result<(i64, bool)> {
        let Some(receiver) = &self.to else { return Ok((0, false)) };
        let wait = match (has_relay, self.since.is_some()) {
            (false, _) | (_, true) => Wait::No,
            _ if self.wait => Wait::UntilDone,
            _ => Wait::Briefly,
        };
        let Some(found) = reconcile::count_losses(db, sender, receiver, wait).await? else {
            return Ok((0, false));
        };
        if found.is_doubled {
            bail!(
                "two live databases answer to the name {receiver}, so what is sent again might go to either; \
                 stop the consumers of the one that does not belong here, wait 30 seconds, and run this again"
            );
        }
        Ok((found.lost, found.is_counting && self.since.is_none()))
    }

    async fn declare_restored(&self, context: &Context<'_>, db: &mut PgConnection) -> Result<()> {
        let service = context.service()?;
        let relay = match context.config.sends() {
            true => Some(context.config.relay(service, context.pool(1)?, Secrets::Skip)?),
            false => None,
        };
        let (signature, dry_run) = (self.decide.signature()?, self.decide.dry_run);
        let mut doubt = async |dry_run| {
            let doubted =
                reconcile::after_own_restore(db, service, relay.as_ref(), &signature, dry_run);
            doubted.await.map_err(|error| match error {
                RestoreError::Config(error) => anyhow::Error::from(error),
                RestoreError::Database(error) => error.into(),
            })
        };
        let deliveries = |count| counted(count, "HTTP delivery", "HTTP deliveries");
        let mut doubted = doubt(true).await?;
        if !dry_run {
            self.decide.confirm(&format!("mark {} uncertain", deliveries(doubted.uncertain)))?;
            doubted = doubt(false).await?;
        }
        let Doubted { uncertain, left_to_relay } = doubted;
        let verb = if dry_run { "Would mark" } else { "Marked" };
        let mut words = format!("{verb} {} uncertain.", deliveries(uncertain));
        if left_to_relay > 0 {
            let others = deliveries(left_to_relay);
            words += &format!(
                " The relay can settle {others} safely, by asking or by repeating the key."
            );
        }
        if relay.is_none() {
            words += " This configuration sends nothing; any relay of this database does the same when it starts.";
        }
        let report =
            json!({"uncertain": uncertain, "left_to_relay": left_to_relay, "dry_run": dry_run});
        context.out.show(&report, || words)
    }

    async fn declare_nothing_lost(
        &self,
        context: &Context<'_>,
        db: &mut PgConnection,
    ) -> Result<()> {
        let (service, signature) = (context.service()?, self.decide.signature()?);
        let dry_run = self.decide.dry_run;
        if !dry_run {
            self.decide
                .confirm("trust that this database has every commit of the one that it replaces")?;
        }
        if !reconcile::after_lossless_move(db, service, &signature, dry_run).await? {
            bail!(
                "there is no move to declare: either this database has not moved, or a worker or an enqueue \
                 has already taken the move for a restore; any request in doubt is listed by \
                 `onceward ops list --state uncertain`"
            );
        }
        let verb = if dry_run { "Would note" } else { "Noted" };
        let words = || format!("{verb} that this database has moved and lost nothing.");
        context.out.show(&json!({"nothing_lost": true, "dry_run": dry_run}), words)
    }
}
