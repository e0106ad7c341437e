//! `onceward jobs`: following bulk decisions, and controlling a replay.

use anyhow::Result;
use clap::Subcommand;
use onceward_admin::bulk::Run;
use onceward_admin::explain;
use onceward_admin::jobs::{self, Change, Report};
use onceward_admin::values::Rate;
use sqlx::PgConnection;

use crate::context::Context;
use crate::options::{Decide, Limit};
use crate::output::{Listed, fields, time};
use crate::progress;

#[derive(Subcommand)]
pub(crate) enum Jobs {
    /// List the bulk decisions, newest first
    List(Limit),
    /// Show how far a bulk decision has come, with its rate and the time left
    Show {
        /// The job's key
        key: String,
    },
    /// Change the rate of a replay that is under way
    #[command(after_help = "Example:\n  onceward jobs rate 5f0c2a9be1d34a77 200/s")]
    Rate {
        /// The job's key
        key: String,
        /// The new rate, such as 50/s
        rate: Rate,
        #[command(flatten)]
        decide: Decide,
    },
    /// Stop a bulk decision. Replays that have not run yet are taken back
    Stop {
        /// The job's key
        key: String,
        #[command(flatten)]
        decide: Decide,
    },
}

impl Jobs {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (db, service) = (&mut context.connect_with_time_limit().await?, context.scope());
        let key = match self {
            Self::List(Limit { limit }) => {
                let mut reports = Vec::new();
                for job in jobs::list(db, service, false, context.out.rows_for(limit)).await? {
                    reports.push(jobs::report(db, job, usize::MAX).await?);
                }
                return context.out.rows(&reports);
            }
            Self::Show { key } => key,
            Self::Rate { key, rate, decide } => {
                change(db, service, key, Change::Rate(rate), &decide).await?
            }
            Self::Stop { key, decide } => change(db, service, key, Change::Stop, &decide).await?,
        };
        let job = jobs::find(db, service, &key).await?;
        let report = jobs::report(db, job, usize::MAX).await?;
        context.out.show(&report, || words(&report))
    }
}

async fn change(
    db: &mut PgConnection,
    service: Option<&str>,
    key: String,
    change: Change,
    decide: &Decide,
) -> Result<String> {
    let job = jobs::find(db, service, &key).await?;
    let job = jobs::change(db, job, change, &decide.signature()?, decide.dry_run).await?;
    if decide.dry_run {
        eprintln!("That would be allowed. Nothing was changed.");
    } else if job.sweep.is_some() {
        let mut run = Run::resume(db, job).await?;
        progress::carry_out(db, &mut run).await?;
    }
    Ok(key)
}

fn words(report: &Report) -> String {
    let worked = |count: i64| report.needs_workers().then(|| count.to_string());
    fields([
        ("Job", Some(report.key.clone())),
        ("Decision", Some(format!("{} by {}, {}", report.decision, report.by, time(report.at)))),
        ("Note", report.note.clone()),
        ("Progress", Some(explain::job(report))),
        ("Changed", Some(format!("{} of {}", report.changed, report.matched))),
        ("Still waiting", worked(report.waiting)),
        ("Failed again", worked(report.failed_again)),
        ("Error", report.error.clone()),
        ("Members", Some(format!("onceward decisions --job {}", report.key))),
    ])
}

impl Listed for Report {
    const COLUMNS: &[&str] = &["KEY", "TIME", "BY", "DECISION", "CHANGED", "PROGRESS"];

    fn key(&self) -> i64 {
        self.at.timestamp_micros()
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let Self { key, at, by, decision, changed, .. } = self.clone();
        vec![vec![key, time(at), by, decision, changed.to_string(), explain::job(self)]]
    }
}
