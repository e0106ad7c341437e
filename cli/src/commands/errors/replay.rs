//! `onceward errors replay`.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use clap::{ArgGroup, Args};
use onceward_consumer::admin::decisions;
use onceward_consumer::admin::records::{self, Filter};
use serde_json::json;
use sqlx::PgConnection;

use super::{FilterArgs, no_record};
use crate::config::Rate;
use crate::context::Context;
use crate::options::Decide;
use crate::output::counted;

#[derive(Args)]
#[command(group(ArgGroup::new("which").args(["keys", "all"]).required(true)))]
#[command(
    after_help = "Examples:\n  onceward errors replay 17 --wait\n  onceward errors replay --all --type order.submit --rate 50/s"
)]
pub(crate) struct Replay {
    /// The records' keys
    #[arg(value_name = "KEY")]
    keys: Vec<i64>,
    /// Every open record that matches the filters
    #[arg(long)]
    all: bool,
    /// At most this many, such as 50/s. It holds after this command has ended
    #[arg(long)]
    rate: Option<Rate>,
    /// Wait until all have run, and exit 1 if any failed again
    #[arg(long)]
    wait: bool,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    decide: Decide,
}

impl Replay {
    pub(super) async fn run(self, context: &Context<'_>, db: &mut PgConnection) -> Result<()> {
        let filter = Filter { keys: self.keys, ..self.filter.resolve(context, db).await? };
        for &key in &filter.keys {
            let record = records::show(db, filter.receiver.as_deref(), key)
                .await?
                .with_context(|| no_record(key))?;
            let state = record.summary.state;
            ensure!(
                record.summary.closed_at.is_none(),
                "record {key} is {state}, so there is nothing to replay"
            );
        }
        let matched = records::count(db, &filter).await?;
        let action = format!("replay {}", counted(matched, "record", "records"));
        if self.decide.dry_run {
            return context.out.show(&json!({"matched": matched, "dry_run": true}), || {
                format!("Would {action}.")
            });
        }
        if self.all {
            self.decide.confirm(&action)?;
        }
        let signature = self.decide.signature()?;
        let mut replay =
            decisions::Replay::begin(db, filter, self.rate.map(Rate::spacing).unwrap_or_default())
                .await?;
        while replay.advance(db, &signature).await? {}
        let marked = counted(replay.marked, "record", "records");
        if !self.wait {
            let words =
                || format!("Marked {marked} for replay. A running consumer takes it from here.");
            return context.out.show(&json!({"matched": matched, "marked": replay.marked}), words);
        }
        let failed = loop {
            match replay.progress(db).await? {
                (0, failed) => break failed,
                _ => tokio::time::sleep(Duration::from_millis(200)).await,
            }
        };
        let report = json!({"matched": matched, "marked": replay.marked, "failed_again": failed});
        context.out.show(&report, || format!("Replayed {marked}."))?;
        ensure!(failed == 0, "{failed} failed again; see `onceward errors list`");
        Ok(())
    }
}
