//! `onceward ops replay`, `resolve`, `cancel` and `reopen`.

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};
use onceward_admin::bulk::{BulkDecision, Counts, DeliveryAction, Request};
use onceward_admin::explain::{ORDER_NO_LONGER_HOLDS, SENT_DESPITE_DOUBT};
use onceward_admin::operations::Filter;
use serde_json::{Value, json};
use sqlx::PgConnection;

use super::filter::FilterArgs;
use crate::context::Context;
use crate::options::Decide;
use crate::output::{counted, inert};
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
        let decision =
            BulkDecision::begin(db, request).await?.with_result(self.found.as_deref())?;
        if self.decide.dry_run {
            let forecast = decision.forecast(db, i64::MAX).await?;
            let warnings = Vec::from_iter(forecast.risk.clone());
            return context.out.show(&report(&forecast, &warnings, None, None), || {
                let mut lines = vec![format!("Would {name}: {}.", deliveries(forecast.changed))];
                let skipped = forecast.skipped.iter();
                lines.extend(
                    skipped.map(|(why, count)| format!("Would leave {count} alone: {why}.")),
                );
                lines.extend(warnings.iter().map(|warning| inert(warning)));
                lines.join("\n")
            });
        }
        let risk = match action {
            DeliveryAction::Replay { force: true, .. } => decision.risk(db).await?,
            _ => None,
        };
        let intent = format!("{name}: {}", deliveries(decision.matched()));
        match (&risk, self.all) {
            (Some(risk), true) => {
                self.decide.confirm(&format!("{intent}. {}", risk.trim_end_matches('.')))?
            }
            (Some(risk), false) => self.decide.confirm_on_a_terminal(risk)?,
            (None, true) => self.decide.confirm(&intent)?,
            (None, false) => {}
        }
        let mut run = decision.start(db, &self.decide.signature()?, false).await?;
        progress::carry_out(db, &mut run).await?;
        let counts = run.counts();
        if action == DeliveryAction::Reopen && counts.changed > 0 {
            eprintln!("{ORDER_NO_LONGER_HOLDS}");
        }
        let stopped =
            if self.wait { Some(progress::wait_for_workers(db, &mut run).await?) } else { None };
        let warnings = Vec::from_iter(risk.map(|_| SENT_DESPITE_DOUBT.to_owned()));
        let is_replay = matches!(action, DeliveryAction::Replay { .. });
        context.out.show(&report(&counts, &warnings, stopped, Some(&run.job.key)), || {
            let hint = progress::hint(&run).filter(|_| is_replay && !self.wait);
            let lines =
                [words(&counts, name, action, self.wait)].into_iter().chain(warnings.clone());
            Vec::from_iter(lines.chain(hint)).join("\n")
        })?;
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

/// A dry run has no job.
fn report(
    counts: &Counts,
    warnings: &[String],
    failed_again: Option<i64>,
    job: Option<&str>,
) -> Value {
    json!({
        "matched": counts.matched, "changed": counts.changed, "asking_receiver": counts.asking_receiver,
        "skipped": counts.skipped, "failed_again": failed_again, "dry_run": job.is_none(),
        "warnings": warnings, "job": job,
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
