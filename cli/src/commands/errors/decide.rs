//! `onceward errors replay`, `discard` and `restore`.

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};
use onceward_admin::bulk::{BulkDecision, RecordAction, Request};
use onceward_admin::explain::ORDER_NO_LONGER_HOLDS;
use onceward_admin::records::Filter;
use serde_json::json;
use sqlx::PgConnection;

use super::filter::{FilterArgs, key};
use crate::context::Context;
use crate::options::Decide;
use crate::output::counted;
use crate::progress;

#[derive(Args)]
#[command(group(ArgGroup::new("which").args(["keys", "all"]).required(true)))]
pub(crate) struct Records {
    /// The records' keys
    #[arg(value_name = "KEY", value_parser = key)]
    keys: Vec<i64>,
    /// Every record that matches the filters
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    decide: Decide,
}

impl Records {
    pub(super) async fn decide(
        self,
        context: &Context<'_>,
        db: &mut PgConnection,
        action: RecordAction,
        wait: bool,
    ) -> Result<()> {
        let filter = Filter { keys: self.keys, ..self.filter.resolve(context, db).await? };
        let request = Request::Records(filter, action);
        request.check_each_name(db).await?;
        let decision = BulkDecision::begin(db, request).await?;
        let matched = decision.matched();
        let intent =
            format!("{} {}", decision.request().name(), counted(matched, "record", "records"));
        let report = |changed: i64, failed_again: Option<i64>, job: Option<&str>| {
            json!({
                "matched": matched, "changed": changed, "failed_again": failed_again,
                "dry_run": self.decide.dry_run, "job": job,
            })
        };
        if self.decide.dry_run {
            return context.out.show(&report(matched, None, None), || format!("Would {intent}."));
        }
        if self.all {
            self.decide.confirm(&intent)?;
        }
        let mut run = decision.start(db, &self.decide.signature()?, false).await?;
        progress::carry_out(db, &mut run).await?;
        let failed =
            if wait { Some(progress::wait_for_workers(db, &mut run).await?) } else { None };
        let changed = run.counts().changed;
        if action == RecordAction::Restore {
            eprintln!("{ORDER_NO_LONGER_HOLDS}");
        }
        let hint =
            progress::hint(&run).filter(|_| matches!(action, RecordAction::Replay { .. }) && !wait);
        context.out.show(&report(changed, failed, Some(&run.job.key)), || {
            format!("{}\n{}", words(action, changed, wait), hint.unwrap_or_default())
        })?;
        let failed = failed.unwrap_or(0);
        ensure!(failed == 0, "{failed} failed again; see `onceward errors list`");
        Ok(())
    }
}

fn words(action: RecordAction, changed: i64, waited: bool) -> String {
    let records = counted(changed, "record", "records");
    match action {
        RecordAction::Replay { .. } if waited => format!("Ran {records} again."),
        RecordAction::Replay { .. } => {
            format!("Marked {records} for replay. A running consumer will replay each one.")
        }
        RecordAction::Discard => {
            format!("Discarded {records}. `onceward errors restore` undoes that.")
        }
        RecordAction::Restore => {
            format!("Restored {records}. To apply them, use `onceward errors replay`.")
        }
    }
}
