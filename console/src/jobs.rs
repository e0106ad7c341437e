//! Bulk decisions that outlive their request, and how far each has come.
//!
//! Only this progress is in memory. Each batch commits by itself, so a server that stops halfway
//! has lost nothing, and the same decision made again does the rest.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use onceward_admin::bulk::{BulkDecision, Progress};
use onceward_admin::decisions::Signature;
use onceward_admin::tokens::{self, Caller};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::{Semaphore, watch};

use crate::catalog::DecisionKind;
use crate::connections::{Connections, Workload};
use crate::input::Params;
use crate::problem::{Problem, Result};

const MAX_RUNNING: u32 = 4;
const SLOT_WAIT: Duration = Duration::from_secs(5);
const MAX_KEPT: usize = 200;
/// The request waits this long for its job, so that a small one is done when the caller is answered.
const SHORT_WAIT: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(crate) struct Jobs {
    kept: Arc<Mutex<VecDeque<Arc<Job>>>>,
    slots: Arc<Semaphore>,
}

pub(crate) struct Job {
    pub(crate) kind: DecisionKind,
    pub(crate) filter: Params,
    /// How many it was expected to change.
    pub(crate) foreseen: i64,
    /// The time between replays. It is zero if no rate was set.
    pub(crate) spacing: Duration,
    pub(crate) needs_workers: bool,
    service: Option<String>,
    report: watch::Sender<Report>,
    /// Set once every batch is done.
    finished: OnceLock<BulkDecision>,
}

/// The progress of a bulk decision.
#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "Job")]
pub(crate) struct Report {
    pub(crate) key: String,
    pub(crate) decision: String,
    pub(crate) by: String,
    /// running, waiting (for the workers), done or stopped.
    #[schemars(with = "String")]
    pub(crate) state: Stage,
    pub(crate) matched: i64,
    pub(crate) changed: i64,
    pub(crate) skipped: BTreeMap<&'static str, i64>,
    /// How many of those changed still wait for a worker.
    pub(crate) waiting: i64,
    pub(crate) failed_again: i64,
    pub(crate) error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Running,
    /// Every batch is committed, and the rest is up to the workers.
    Waiting,
    Done,
    /// A batch failed. Those before it stay committed.
    Stopped,
}

impl Default for Jobs {
    fn default() -> Self {
        Self { kept: Arc::default(), slots: Arc::new(Semaphore::new(MAX_RUNNING as usize)) }
    }
}

impl Jobs {
    pub(crate) async fn start(
        &self,
        connections: &Connections,
        job: Job,
        run: BulkDecision,
        signature: Signature,
    ) -> Result<Arc<Job>> {
        let slot = tokio::time::timeout(SLOT_WAIT, self.slots.clone().acquire_owned())
            .await
            .map_err(|_| {
                let detail = format!(
                    "{MAX_RUNNING} bulk decisions are running. Try again when one has ended."
                );
                Problem::unavailable(detail)
            })?;
        let (job, connections) = (Arc::new(job), connections.clone());
        self.keep(job.clone());
        let running = job.clone();
        let task = tokio::spawn(async move {
            if let Err(problem) = running.work(&connections, run, &signature).await {
                let error = Some(problem.detail);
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
        if kept.len() > MAX_KEPT {
            let oldest = kept.iter().rposition(|job| job.report.borrow().state != Stage::Running);
            oldest.map(|index| kept.remove(index));
        }
    }

    pub(crate) fn find(&self, key: &str, caller: &Caller) -> Result<Arc<Job>> {
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let is_visible = |job: &Job| caller.service.is_none() || caller.service == job.service;
        kept.iter().find(|job| job.key() == key && is_visible(job)).cloned().ok_or_else(|| {
            Problem::missing(
                "This server does not know that job; it may have been restarted. What the job did is kept, \
                 and making the decision again does only the rest.",
            )
        })
    }

    /// Waits until no job is running.
    pub(crate) async fn idle(&self) {
        let _ = self.slots.acquire_many(MAX_RUNNING).await;
    }
}

impl Job {
    pub(crate) fn new(
        kind: DecisionKind,
        filter: &Params,
        caller: &Caller,
        run: &BulkDecision,
        foreseen: i64,
    ) -> Result<Self> {
        let counts = run.counts();
        let report = Report {
            // It is random, so that a link from before a restart never shows another job.
            key: tokens::random_hex()?[..16].to_owned(),
            decision: kind.to_string(),
            by: caller.name.clone(),
            state: Stage::Running,
            matched: counts.matched,
            changed: 0,
            skipped: counts.skipped,
            waiting: 0,
            failed_again: 0,
            error: None,
        };
        Ok(Self {
            kind,
            filter: filter.clone(),
            foreseen,
            spacing: run.request().spacing(),
            needs_workers: run.request().needs_workers(),
            service: caller.service.clone(),
            report: watch::Sender::new(report),
            finished: OnceLock::new(),
        })
    }

    pub(crate) fn key(&self) -> String {
        self.report.borrow().key.clone()
    }

    /// It takes a connection for one batch at a time, so that other decisions can go in between.
    async fn work(
        &self,
        connections: &Connections,
        mut run: BulkDecision,
        signature: &Signature,
    ) -> Result<()> {
        while run.advance(&mut *connections.get(Workload::Decisions).await?, signature).await? {
            let counts = run.counts();
            self.report.send_modify(|report| {
                (report.changed, report.skipped) = (counts.changed, counts.skipped)
            });
        }
        let is_waiting = self.needs_workers && run.counts().changed > 0;
        let _ = self.finished.set(run);
        self.report.send_modify(|report| {
            report.state = if is_waiting { Stage::Waiting } else { Stage::Done }
        });
        Ok(())
    }

    /// The workers may need days, so their progress is counted only when somebody asks for it.
    pub(crate) async fn report(&self, connections: &Connections) -> Result<Report> {
        let is_waiting = self.report.borrow().state == Stage::Waiting;
        if let Some(run) = self.finished.get().filter(|_| is_waiting) {
            let Progress { waiting, failed_again } =
                run.progress(&mut *connections.get(Workload::Reads).await?).await?;
            self.report.send_modify(|report| {
                // The counts can include what a similar decision changed at the same time.
                report.waiting = waiting.min(report.changed);
                report.failed_again = failed_again.min(report.changed - report.waiting);
                report.state = if waiting == 0 { Stage::Done } else { Stage::Waiting };
            });
        }
        Ok(self.report.borrow().clone())
    }
}
