//! Finds the message that crashes the process, without blaming the messages that ran beside it.
//!
//! A message that may have run before gets a run mark in the database before it runs. If it comes
//! back while its mark is still there, it is a suspect, and from then on no other handler runs at
//! the same time. Only the crashes that happen while it runs alone count against it.

use std::time::Duration;

use onceward_protocol::admission::Source;
use onceward_protocol::receipt::Reason;
use onceward_runtime::{Session, TaskError};
use sqlx::Connection;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::Failure;
use crate::jobs::Job;
use crate::shared::Shared;
use crate::store::{self, run_marks};

/// One crash could be a deploy, and two could be a coincidence.
pub(super) const MAX_CRASHES: i32 = 3;

const ALL_PERMITS: u32 = 1 << 20;
/// Each running handler holds one permit, and a suspect holds them all. There is one semaphore for
/// the whole process, because that is what crashes. It is fair, so a suspect does get its turn.
static RUNNING: Semaphore = Semaphore::const_new(ALL_PERMITS as usize);

/// The run mark that a job has committed. It is written once, however often an outage interrupts
/// the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunMark {
    None,
    /// It runs beside other handlers.
    Concurrent,
    /// It is a suspect, and runs alone.
    Alone,
}

pub(super) enum Clearance {
    /// Run the handler while holding this permit.
    Run(SemaphorePermit<'static>),
    /// Another session holds the operation's lock.
    Busy,
    /// The message crashes the process, and must be parked.
    Crashes(Failure),
}

/// Decides whether the job's handler may run, and writes its run mark if it needs one.
pub(super) async fn clear(
    shared: &Shared,
    db: &mut Session,
    job: &mut Job,
) -> Result<Clearance, TaskError> {
    let running = permit(job.run_mark == RunMark::Alone).await?;
    if job.run_mark != RunMark::None || job.source == (Source::Broker { redelivered: false }) {
        return Ok(Clearance::Run(running));
    }
    let (receiver, envelope) = (&shared.settings.receiver, &job.message.envelope);
    let earlier_runs = match run_marks::create(db.connection().await?, receiver, envelope).await? {
        None => return Ok(Clearance::Busy),
        Some(0) => {
            job.run_mark = RunMark::Concurrent;
            return Ok(Clearance::Run(running));
        }
        Some(runs) => runs,
    };
    drop(running);
    if earlier_runs > MAX_CRASHES {
        job.run_mark = RunMark::Alone;
        let error = format!(
            "the process died each of the {MAX_CRASHES} times that this message was handled alone"
        );
        return Ok(Clearance::Crashes(Failure::new(Reason::Crash, error)));
    }
    // The run is counted only once the message is alone. Otherwise a crash that another suspect
    // causes while this one waits would count against it.
    let alone = permit(true).await?;
    if !run_marks::add_run(db.connection().await?, receiver, envelope).await? {
        return Ok(Clearance::Busy);
    }
    job.run_mark = RunMark::Alone;
    Ok(Clearance::Run(alone))
}

/// Waits until a handler may run, either beside others or alone.
pub(super) async fn permit(alone: bool) -> Result<SemaphorePermit<'static>, TaskError> {
    RUNNING.acquire_many(if alone { ALL_PERMITS } else { 1 }).await.map_err(TaskError::elsewhere)
}

/// Removes the marks of jobs that a shutdown leaves unfinished, so that they do not count as
/// crashes. If the database is unreachable, the marks stay.
pub(super) async fn remove_marks(shared: &Shared, db: &mut Session, jobs: &[Job]) {
    let marked: Vec<_> = jobs.iter().filter(|job| job.run_mark != RunMark::None).collect();
    let remove = async {
        let mut tx = db.connection().await?.begin_with(store::BEGIN_IN_HANDLER_SESSION).await?;
        for job in &marked {
            run_marks::remove(&mut tx, &shared.settings.receiver, &job.message.envelope).await?;
        }
        Ok::<_, TaskError>(tx.commit().await?)
    };
    if !marked.is_empty() {
        let _ = tokio::time::timeout(Duration::from_secs(1), remove).await;
    }
}
