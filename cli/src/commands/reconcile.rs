//! `onceward reconcile`.

use anyhow::Result;
use clap::Args;
use onceward_admin::reconcile::{self, Check, Checked, Restored};
use sqlx::PgConnection;

use crate::config::Secrets;
use crate::context::Context;
use crate::options::{Decide, Moment, resolve};
use crate::output::counted;

#[derive(Args)]
#[command(after_help = "\
Examples:
  onceward reconcile                           Ask now about all that is unanswered or stopped
  onceward reconcile --to billing              Also bring back what billing is known to have lost
  onceward reconcile --to billing --since 6h   Also recheck the last six hours
  onceward reconcile --restored-sender         This database was restored; run it before any worker
  onceward reconcile --nothing-lost            This database was moved with no commit lost")]
pub(crate) struct Reconcile {
    /// Only deliveries to this destination, including the completed ones that it has lost
    #[arg(long, value_name = "DESTINATION")]
    to: Option<String>,
    /// Also recheck deliveries completed since then, and replay those that the receiver has lost. Use it for a receiver that does not name its database
    #[arg(long, value_name = "TIME")]
    since: Option<Moment>,
    /// Wait until all are answered, and those that were missing have been sent again
    #[arg(long)]
    wait: bool,
    /// Declare that this database was restored, which puts its unfinished requests to URLs and functions in doubt
    #[arg(long, conflicts_with_all = ["to", "since", "wait"])]
    restored_sender: bool,
    /// Declare that this database was moved or upgraded with no commit lost; run it before anything uses the database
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
        let request = Check {
            sender: context.service()?,
            destination: self.to.as_deref(),
            completed_since: resolve(db, self.since).await?,
            wait: self.wait,
            dry_run: self.decide.dry_run,
        };
        let started = request.start(db, &self.decide.signature()?).await?;
        started.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        if started.lacks_relay() {
            eprintln!("No relay is running. The checks go out when one starts.");
        }
        let report = started.finish(db).await?;

        let Checked { to_check, lost, still_counting, dry_run } = report;
        let (checks, sends) = match (dry_run, self.wait) {
            (true, _) => ("Would check", "would be"),
            (false, true) => ("Checked", "has been"),
            (false, false) => ("The relays will check", "will be"),
        };
        let receiver = self.to.as_deref().unwrap_or_default();
        let mut words = format!("{checks} {}.", counted(to_check, "delivery", "deliveries"));
        if lost > 0 {
            let operations = counted(lost, "completed operation", "completed operations");
            words += &format!(
                " {receiver} had lost {operations}. Each {sends} sent again, with the same ID and bytes."
            );
        }
        if still_counting {
            words += &format!(
                " The count of what {receiver} has lost is not done. It needs a running relay here and a running consumer there, so run this again when both are."
            );
        }
        context.out.show(&report, || words)
    }

    async fn declare_restored(&self, context: &Context<'_>, db: &mut PgConnection) -> Result<()> {
        let service = context.service()?;
        let relay = match context.config.sends() {
            true => Some(context.config.relay(service, context.pool(1)?, Secrets::Skip)?),
            false => None,
        };
        let (signature, dry_run) = (self.decide.signature()?, self.decide.dry_run);
        let deliveries = |count| counted(count, "HTTP delivery", "HTTP deliveries");
        let relay = relay.as_ref();
        let mut report = reconcile::declare_restored(db, service, relay, &signature, true).await?;
        if !dry_run {
            self.decide.confirm(&format!("mark {} uncertain", deliveries(report.uncertain)))?;
            report = reconcile::declare_restored(db, service, relay, &signature, false).await?;
        }
        let Restored { uncertain, left_to_relay, .. } = report;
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
        let report = reconcile::declare_nothing_lost(db, service, &signature, dry_run).await?;
        let verb = if dry_run { "Would note" } else { "Noted" };
        let words = || format!("{verb} that this database has moved and lost nothing.");
        context.out.show(&report, words)
    }
}
