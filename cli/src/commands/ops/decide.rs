//! `onceward ops replay`, `resolve`, `cancel` and `reopen`.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};
use onceward_producer::admin::decisions::{OperatorCommand, Run};
use onceward_producer::admin::operations::Filter;
use serde_json::{Value, json};
use sqlx::PgConnection;

use super::{FilterArgs, find};
use crate::context::Context;
use crate::options::Decide;
use crate::output::counted;
use crate::progress::{self, Progress};

#[derive(Args)]
#[command(group(ArgGroup::new("which").args(["ids", "all"]).required(true)))]
pub(crate) struct Deliveries {
    /// The operations' IDs. --to picks one of their deliveries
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
}

impl Deliveries {
    pub(super) async fn decide(
        self,
        context: &Context<'_>,
        db: &mut PgConnection,
        order: OperatorCommand,
        spacing: Duration,
    ) -> Result<()> {
        let filter = Filter { ids: self.ids, ..self.filter.resolve(context, db).await? };
        for id in &filter.ids {
            find(db, filter.sender.as_deref(), id).await?;
        }
        let mut run = Run::begin(db, filter, order, spacing).await?;
        let matched = run.count(db).await?;
        let intent = format!("{}: {}", order.name(), counted(matched, "delivery", "deliveries"));
        if self.decide.dry_run {
            run.rehearse(db, i64::MAX).await?;
            let report = report(&run, matched, None, true);
            let skipped = run
                .skipped
                .iter()
                .map(|(why, count)| format!("\nWould leave {count} alone: {why}."));
            let changed = counted(run.done, "delivery", "deliveries");
            return context.out.show(&report, || {
                format!("Would {}: {changed}.{}", order.name(), skipped.collect::<String>())
            });
        }
        if self.all {
            self.decide.confirm(&intent)?;
        }
        let (signature, progress) =
            (self.decide.signature()?, Progress::new(order.name(), matched));
        while run.advance(db, &signature).await? {
            progress.set(run.done + run.skipped.values().sum::<i64>());
        }
        drop(progress);
        if order == OperatorCommand::Reopen && run.done > 0 {
            eprintln!(
                "Order no longer holds for what is reopened: later operations may have been applied."
            );
        }
        let stopped = if self.wait {
            Some(progress::wait(async || run.progress(db).await).await?)
        } else {
            None
        };
        let report = report(&run, matched, stopped, false);
        context.out.show(&report, || words(&run, order, self.wait))?;
        ensure!(self.all || run.done > 0, "nothing was changed");
        ensure!(
            stopped.unwrap_or(0) == 0,
            "some have stopped; see `onceward ops list --state failed,uncertain`"
        );
        Ok(())
    }
}

fn report(run: &Run, matched: i64, failed_again: Option<i64>, dry_run: bool) -> Value {
    json!({
        "matched": matched, "changed": run.done, "asking_receiver": run.asking,
        "skipped": run.skipped, "failed_again": failed_again, "dry_run": dry_run,
    })
}

fn words(run: &Run, order: OperatorCommand, waited: bool) -> String {
    let mut lines = vec![match run.done {
        0 => "Nothing was changed.".to_owned(),
        done => {
            format!("Logged \"{}\" for {}.", order.name(), counted(done, "delivery", "deliveries"))
        }
    }];
    if run.done > 0 && matches!(order, OperatorCommand::Resolve { force: true, .. }) {
        lines.push(
            "A receiver has not been told, and can still apply it; discard its error record there."
                .to_owned(),
        );
    }
    if run.asking > 0 && !waited {
        lines.push(format!(
            "{} will be final once the receiver has answered; a relay must be running. If it cannot promise, use `ops resolve --force`.",
            run.asking
        ));
    }
    lines.extend(run.skipped.iter().map(|(why, count)| format!("Left {count} alone: {why}.")));
    lines.join("\n")
}
