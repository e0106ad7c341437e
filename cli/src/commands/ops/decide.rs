//! `onceward ops replay`, `resolve`, `cancel` and `reopen`.

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};
use onceward_admin::bulk::{BulkDecision, Counts, DeliveryAction, Request};
use onceward_admin::explain::ORDER_NO_LONGER_HOLDS;
use onceward_admin::operations::Filter;
use serde_json::{Value, json};
use sqlx::PgConnection;

use super::filter::FilterArgs;
use crate::context::Context;
use crate::options::Decide;
use crate::output::counted;
use crate::progress;

#[derive(Args)]
#[command(group(ArgGroup::new("which").args(["ids", "all"]).required(true)))]
pub(crate) struct Deliveries {
    /// The operations' IDs. Add --to to choose only the delivery to one destination
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Every delivery that matches the filters and needs such a decision
    #[arg(long)]
    pub(super) all: bool,
    /// Wait until all are final or stopped, and exit 1 if any stopped
    #[arg(long)]
    wait: bool,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    decide: Decide,
    /// The result that `resolve` was given.
    #[arg(skip)]
    pub(super) found: Option<String>,
}

impl Deliveries {
    pub(super) async fn decide(
        self,
        context: &Context<'_>,
        db: &mut PgConnection,
        action: DeliveryAction,
    ) -> Result<()> {
        let filter = Filter { ids: self.ids, ..self.filter.resolve(context, db).await? };
        let request = Request::Deliveries(filter, action);
        request.check_each_name(db).await?;
        let name = request.name();
        let mut run = BulkDecision::begin(db, request).await?.with_result(self.found.as_deref())?;
        if self.decide.dry_run {
            let forecast = run.forecast(db, i64::MAX).await?;
            return context.out.show(&report(&forecast, None, true), || {
                let skipped = forecast
                    .skipped
                    .iter()
                    .map(|(why, count)| format!("\nWould leave {count} alone: {why}."));
                format!(
                    "Would {name}: {}.{}",
                    deliveries(forecast.changed),
                    skipped.collect::<String>()
                )
            });
        }
        if self.all {
            self.decide.confirm(&format!("{name}: {}", deliveries(run.counts().matched)))?;
        }
        progress::carry_out(db, &mut run, &self.decide.signature()?).await?;
        let counts = run.counts();
        if action == DeliveryAction::Reopen && counts.changed > 0 {
            eprintln!("{ORDER_NO_LONGER_HOLDS}");
        }
        let stopped =
            if self.wait { Some(progress::wait_for_workers(db, &run).await?) } else { None };
        context
            .out
            .show(&report(&counts, stopped, false), || words(&counts, name, action, self.wait))?;
        ensure!(
            self.all || counts.changed > 0,
            "this decision does not apply to any delivery that you named"
        );
        ensure!(
            stopped.unwrap_or(0) == 0,
            "some have stopped; see `onceward ops list --state failed,uncertain`"
        );
        Ok(())
    }
}

fn deliveries(count: i64) -> String {
    counted(count, "delivery", "deliveries")
}

fn report(counts: &Counts, failed_again: Option<i64>, dry_run: bool) -> Value {
    json!({
        "matched": counts.matched, "changed": counts.changed, "asking_receiver": counts.asking_receiver,
        "skipped": counts.skipped, "failed_again": failed_again, "dry_run": dry_run,
    })
}

fn words(counts: &Counts, name: &str, action: DeliveryAction, waited: bool) -> String {
    let mut lines = vec![match counts.changed {
        0 => "Nothing was changed.".to_owned(),
        changed => format!("Logged \"{name}\" for {}.", deliveries(changed)),
    }];
    if counts.changed > 0 && matches!(action, DeliveryAction::Resolve { force: true, .. }) {
        lines.push("The receiver has not been told, and can still apply it. Discard its error record there.".to_owned());
    }
    if counts.asking_receiver > 0 && !waited {
        lines.push(format!(
            "{} will be final once the receiver has answered, which needs a running relay. If the receiver cannot answer, use `ops resolve --force`.",
            counts.asking_receiver
        ));
    }
    lines.extend(counts.skipped.iter().map(|(why, count)| format!("Left {count} alone: {why}.")));
    lines.join("\n")
}
