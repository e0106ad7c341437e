//! Bulk decisions that outlive their request, and how far each has come.
//!
//! Only this progress is in memory. Each batch commits by itself, so a server that stops halfway
//! has lost nothing, and the same decision made again does the rest.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use onceward_runtime::access::Holder;
use onceward_runtime::decision::Signature;
use serde::Serialize;
use tokio::sync::{Semaphore, watch};

use super::App;
use super::decisions::{Forecast, Kind, Run, UNFIT};
use super::filters::Params;
use super::problem::{Outcome, Problem};
use crate::secret;

/// Each holds a connection, and pages need the others.
const MOST_RUNNING: u32 = 4;
const SLOT_WAIT: Duration = Duration::from_secs(5);
const MOST_KEPT: usize = 200;
/// A small job is over by the time that its caller is answered.
const SHORT_WAIT: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(super) struct Jobs {
    kept: Arc<Mutex<VecDeque<Arc<Job>>>>,
    slots: Arc<Semaphore>,
}

pub(super) struct Job {
    pub(super) kind: Kind,
    pub(super) filter: Params,
    /// How many it was expected to change.
    pub(super) foreseen: i64,
    service: Option<String>,
    report: watch::Sender<Report>,
    /// Set once every batch is done.
    finished: OnceLock<Run>,
}

#[derive(Clone, Serialize)]
pub(super) struct Report {
    pub(super) key: String,
    pub(super) decision: String,
    pub(super) by: String,
    pub(super) state: Stage,
    pub(super) matched: i64,
    pub(super) changed: i64,
    pub(super) skipped: BTreeMap<&'static str, i64>,
    /// Of those changed: how many a worker has yet to finish.
    pub(super) waiting: i64,
    pub(super) failed_again: i64,
    pub(super) error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Running,
    /// The decision is logged for all, and the rest is up to the workers.
    Waiting,
    Done,
    /// The database failed.
    Stopped,
}

impl Default for Jobs {
    fn default() -> Self {
        Self { kept: Arc::default(), slots: Arc::new(Semaphore::new(MOST_RUNNING as usize)) }
    }
}

impl Jobs {
    pub(super) async fn start(
        &self,
        app: &App,
        job: Job,
        run: Run,
        signature: Signature,
    ) -> Outcome<Arc<Job>> {
        let slot = tokio::time::timeout(SLOT_WAIT, self.slots.clone().acquire_owned())
            .await
            .map_err(|_| {
                let detail = format!(
                    "{MOST_RUNNING} bulk decisions are running. Try again when one has ended."
                );
                Problem::new(StatusCode::SERVICE_UNAVAILABLE, detail)
            })?;
        let (job, app) = (Arc::new(job), app.clone());
        self.keep(job.clone());
        let running = job.clone();
        let task = tokio::spawn(async move {
            if let Err(error) = running.work(&app, run, &signature).await {
                let error = Some(Problem::from(error).detail);
                running
                    .report
                    .send_modify(|report| (report.state, report.error) = (Stage::Stopped, error));
            }
            drop(slot);
        });
        let _ = tokio::time::timeout(SHORT_WAIT, task).await;
        Ok(job)
    }

    fn keep(&self, job: Arc<Job>) {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.push_front(job);
        if kept.len() > MOST_KEPT {
            let oldest = kept.iter().rposition(|job| job.report.borrow().state != Stage::Running);
            oldest.map(|place| kept.remove(place));
        }
    }

    pub(super) fn find(&self, key: &str, holder: &Holder) -> Outcome<Arc<Job>> {
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let is_visible = |job: &Job| holder.service.is_none() || holder.service == job.service;
        kept.iter().find(|job| job.key() == key && is_visible(job)).cloned().ok_or_else(|| {
            Problem::missing(
                "This server does not know that job; it may have been restarted. What the job did is kept, \
                 and making the decision again does only the rest.",
            )
        })
    }

    /// Resolves when none is running.
    pub(super) async fn idle(&self) {
        let _ = self.slots.acquire_many(MOST_RUNNING).await;
    }
}

impl Job {
    pub(super) fn new(
        kind: Kind,
        filter: &Params,
        holder: &Holder,
        forecast: &Forecast,
    ) -> Outcome<Self> {
        let report = Report {
            // Random, so that a link from before a restart never shows another job.
            key: secret::hash(&secret::generate()?).to_string()[..16].to_owned(),
            decision: kind.to_string(),
            by: holder.name.clone(),
            state: Stage::Running,
            matched: forecast.matched,
            changed: 0,
            // The run will never meet these.
            skipped: forecast.skipped.get(UNFIT).map(|count| (UNFIT, *count)).into_iter().collect(),
            waiting: 0,
            failed_again: 0,
            error: None,
        };
        let (filter, service) = (filter.clone(), holder.service.clone());
        Ok(Self {
            kind,
            filter,
            foreseen: forecast.changed,
            service,
            report: watch::Sender::new(report),
            finished: OnceLock::new(),
        })
    }

    pub(super) fn key(&self) -> String {
        self.report.borrow().key.clone()
    }

    async fn work(&self, app: &App, mut run: Run, signature: &Signature) -> sqlx::Result<()> {
        let db = &mut *app.db().await?;
        while run.advance(db, signature).await? {
            let (changed, skipped) = run.tally();
            self.report.send_modify(|report| {
                report.changed = changed;
                report.skipped.extend(skipped);
            });
        }
        let needs_workers =
            !matches!(self.kind, Kind::Discard | Kind::Restore) && run.tally().0 > 0;
        let _ = self.finished.set(run);
        self.report.send_modify(|report| {
            report.state = if needs_workers { Stage::Waiting } else { Stage::Done }
        });
        Ok(())
    }

    /// The workers' part is counted only when somebody asks, since it may take them days.
    pub(super) async fn report(&self, app: &App) -> Outcome<Report> {
        let is_waiting = self.report.borrow().state == Stage::Waiting;
        if let Some(run) = self.finished.get().filter(|_| is_waiting) {
            let (waiting, failed) = run.progress(&mut *app.db().await?).await?;
            self.report.send_modify(|report| {
                // The counts may take in a neighbouring decision's.
                report.waiting = waiting.min(report.changed);
                report.failed_again = failed.min(report.changed - report.waiting);
                report.state = if waiting == 0 { Stage::Done } else { Stage::Waiting };
            });
        }
        Ok(self.report.borrow().clone())
    }
}
