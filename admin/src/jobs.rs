//! Bulk decisions that have been made: how far each has come, changing its rate, and stopping it.

use std::collections::BTreeMap;
use std::time::Duration;

use onceward_protocol::Time;
use onceward_runtime::agreement::Side;
use onceward_runtime::decision::{self, Subject};
pub use onceward_runtime::job::{Job, list};
use onceward_runtime::{job, presence};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::{Connection, PgConnection};

use crate::decisions::Signature;
use crate::values::Rate;
use crate::{Error, Result, erasure, session};

/// A job whose saving or sweep has made no progress for this long has lost its process.
const ABANDONED_AFTER: Duration = Duration::from_secs(30);
const REPLAY: &str = "replay";

/// The progress of a bulk decision.
#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "Job")]
pub struct Report {
    pub key: String,
    /// As in the address of the decision, such as errors/replay. An erasure is data/erase.
    pub decision: String,
    /// The service at which it was made, unless it covers several.
    pub service: Option<String>,
    pub at: Time,
    pub by: String,
    pub note: Option<String>,
    /// The parts of its filter that still find the same records or deliveries.
    pub filter: BTreeMap<String, String>,
    /// running, waiting (for the workers), done or stopped.
    #[schemars(with = "String")]
    pub state: Stage,
    pub matched: i64,
    pub changed: i64,
    pub skipped: BTreeMap<String, i64>,
    /// How many of those changed still wait for a worker.
    pub waiting: i64,
    pub failed_again: i64,
    /// How many replays were taken back when it was stopped.
    pub withdrawn: i64,
    /// The rate that was set, in replays a second.
    pub rate: Option<f64>,
    /// How many a second the workers have dealt with since it began.
    pub per_second: Option<f64>,
    /// At the rate that was set, or else at the pace so far.
    pub seconds_left: Option<f64>,
    pub stopped_by: Option<String>,
    pub error: Option<String>,
    /// It still has batches to commit, and no process seems to be doing that.
    #[serde(skip)]
    pub is_abandoned: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    /// Batches are being committed.
    Running,
    /// Every batch is committed, and the rest is up to the workers.
    Waiting,
    Done,
    /// A person stopped it, or a batch failed. The batches before that stay committed.
    Stopped,
}

impl Report {
    pub fn is_moving(&self) -> bool {
        matches!(self.state, Stage::Running | Stage::Waiting)
    }

    pub fn is_replay(&self) -> bool {
        self.decision.ends_with(REPLAY)
    }

    pub fn is_erasure(&self) -> bool {
        self.decision.ends_with(erasure::log::ACTION)
    }

    /// Whether a relay or consumer has work to do after the decision has been logged.
    pub fn needs_workers(&self) -> bool {
        self.is_replay() || self.decision.starts_with("operations/")
    }

    /// How many the workers have dealt with for good.
    pub fn settled(&self) -> i64 {
        (self.changed - self.waiting - self.failed_again - self.withdrawn).max(0)
    }

    /// How many are still to be saved or dealt with.
    pub fn left(&self) -> i64 {
        let is_saving = self.state == Stage::Running && self.stopped_by.is_none();
        let unsaved = self.matched - self.changed - self.skipped.values().sum::<i64>();
        self.waiting + if is_saving { unsaved.max(0) } else { 0 }
    }
}

pub async fn find(db: &mut PgConnection, service: Option<&str>, key: &str) -> Result<Job> {
    job::find(db, service, key).await?.ok_or_else(|| not_found(key))
}

pub fn not_found(key: &str) -> Error {
    Error::NotFound(format!("there is no job {key:?} here; `onceward jobs list` shows the keys"))
}

/// Counts what the workers have done, in at most `windows` steps. What it has not reached by then
/// is taken to be waiting, and the next call goes on from where nothing waits any more.
pub async fn report(db: &mut PgConnection, mut job: Job, windows: usize) -> Result<Report> {
    let side = job.side();
    let needs_workers = side == Side::Send || job.action == REPLAY;
    let (mut dealt_with, mut unsettled) = (job.counted, job.counted_unsettled);
    let (mut after, mut can_fold) = (job.members_after(job.counted_to), true);
    for _ in 0..windows {
        if !needs_workers || dealt_with == job.changed {
            break;
        }
        let window = match side {
            Side::Receive => onceward_consumer::admin::replays::count(db, &job, after).await?,
            Side::Send => onceward_producer::admin::replays::count(db, &job, after).await?,
        };
        // Workers take the members in order, so none after a window that is all waiting is done.
        let Some(last) = window.last.filter(|_| window.waiting < window.members) else { break };
        (after, can_fold) = (last, can_fold && window.waiting == 0);
        dealt_with += window.members - window.waiting;
        unsettled += window.unsettled;
        if can_fold {
            job.fold(db, window).await?;
        }
    }
    let waiting = if needs_workers { job.changed - dealt_with } else { 0 };

    let has_batches = job.is_saving || job.sweep.is_some();
    let is_abandoned = has_batches && job.touched_at < job.now - ABANDONED_AFTER;
    let is_interrupted = is_abandoned && job.sweep.is_none() && job.request.is_none();
    if !has_batches && waiting == 0 && job.finished_at.is_none() {
        job.finish(db).await?;
    }
    let state = match () {
        () if has_batches && !is_interrupted => Stage::Running,
        () if waiting > 0 && job.stopped_by.is_none() => Stage::Waiting,
        () if is_interrupted || job.error.is_some() || job.stopped_by.is_some() => Stage::Stopped,
        () => Stage::Done,
    };
    let interruption = "The command that made this decision ended before it had saved all of it.";
    let verb = match job.action.split(' ').next().unwrap_or_default() {
        "force" => "resolve",
        verb => verb,
    };
    let subjects = match side {
        Side::Send => "operations",
        Side::Receive if job.action == erasure::log::ACTION => "data",
        Side::Receive => "errors",
    };
    let age = (job.now - job.at).as_seconds_f64();
    let mut report = Report {
        decision: format!("{subjects}/{verb}"),
        service: job.services.first().filter(|_| job.services.len() == 1).cloned(),
        filter: job.filter.0.into_iter().collect(),
        state,
        matched: job.matched,
        changed: job.changed,
        skipped: job.skipped.0,
        waiting,
        failed_again: (unsettled - job.withdrawn).max(0),
        withdrawn: job.withdrawn,
        rate: (job.spacing_seconds > 0.0).then(|| 1.0 / job.spacing_seconds),
        per_second: None,
        seconds_left: None,
        error: job.error.or(is_interrupted.then(|| interruption.to_owned())),
        is_abandoned,
        key: job.key,
        at: job.at,
        by: job.decided_by,
        note: job.note,
        stopped_by: job.stopped_by,
    };
    if report.is_moving() && needs_workers && report.stopped_by.is_none() {
        report.per_second = (dealt_with > 0 && age > 0.0).then(|| dealt_with as f64 / age);
        report.seconds_left = report.rate.or(report.per_second).map(|it| report.left() as f64 / it);
    }
    Ok(report)
}

/// Whether a worker of release 0.1.0 runs on this side. It cannot release a paced replay.
pub(crate) async fn has_old_workers(
    db: &mut PgConnection,
    service: Option<&str>,
    side: Side,
) -> sqlx::Result<bool> {
    let role = if side == Side::Send { "relay" } else { "consumer" };
    let workers = presence::workers(db, service).await?;
    Ok(workers.iter().any(|worker| worker.role == role && worker.version.is_none()))
}

/// What a person can do to a job that is under way.
#[derive(Clone, Copy)]
pub enum Change {
    Rate(Rate),
    Stop,
}

/// Logs the change. The caller then does what is left of the job with a [`Run`](crate::bulk::Run).
pub async fn change(
    db: &mut PgConnection,
    mut job: Job,
    change: Change,
    signature: &Signature,
    dry_run: bool,
) -> Result<Job> {
    let progress = report(db, job.clone(), 20).await?;
    let refuse = |why: &str| Err(Error::Refused(format!("job {} {why}", progress.key)));
    if job.is_stopping() && matches!(change, Change::Stop) {
        return Ok(job);
    }
    if !progress.is_moving() || job.stopped_by.is_some() {
        return refuse("has ended, so there is nothing to change");
    }
    let (action, detail) = match change {
        Change::Stop if !progress.is_replay() && !job.is_saving => {
            return refuse("has been saved whole, and only a replay can be taken back");
        }
        Change::Stop => ("stop job", format!("job {}", job.key)),
        Change::Rate(_) if !progress.is_replay() => return refuse("is no replay, and has no rate"),
        Change::Rate(rate) => {
            if has_old_workers(db, progress.service.as_deref(), job.side()).await? {
                return refuse(
                    "cannot change its rate while a worker of release 0.1.0 runs; stop it, and replay the rest at the new rate",
                );
            }
            ("change rate", format!("job {}, to {rate}", job.key))
        }
    };
    let mut tx = db.begin().await?;
    match change {
        Change::Rate(rate) => job.set_spacing(&mut tx, rate.spacing()).await?,
        Change::Stop => job.stop(&mut tx, &signature.by, progress.is_replay()).await?,
    }
    let subjects = Vec::from_iter(job.services.iter().map(|service| Subject {
        service: service.clone(),
        detail: Some(detail.clone()),
        ..Subject::default()
    }));
    decision::log(&mut tx, signature, action, &subjects).await?;
    session::finish(tx, dry_run).await?;
    job.reload(db).await?;
    Ok(job)
}
