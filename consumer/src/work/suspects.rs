//! Finds the message that kills the process, without blaming those that were beside it.
//!
//! A message that may have run before is marked before it runs. One that comes back with its mark
//! still there is a suspect, and runs alone. Only deaths while it ran alone count against it.

use std::time::Duration;

use onceward_protocol::admission::Source;
use onceward_protocol::receipt::Reason;
use onceward_runtime::{Session, TaskError};
use sqlx::Connection;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::Shared;
use super::job::Job;
use crate::Failure;
use crate::store::{self, marks};

/// One death could be a deploy, and two a coincidence.
const DEATHS_ALONE: i32 = 3;

const EVERYONE: u32 = 1 << 20;
/// For the whole process, since that is what dies. It is fair, so a suspect is not starved.
static COMPANY: Semaphore = Semaphore::const_new(EVERYONE as usize);

/// The mark that a job has committed. It is made once, however often an outage restarts the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    None,
    InCompany,
    Alone,
}

pub(super) enum Clearance {
    /// Run the handler while holding this.
    Go(SemaphorePermit<'static>),
    /// Another worker holds the operation's lock.
    Busy,
    Guilty(Failure),
}

pub(super) async fn clear(
    shared: &Shared,
    db: &mut Session,
    job: &mut Job,
) -> Result<Clearance, TaskError> {
    let company = enter(job.mark == Mark::Alone).await?;
    if job.mark != Mark::None || job.source == (Source::Broker { redelivered: false }) {
        return Ok(Clearance::Go(company));
    }
    let (receiver, envelope) = (&shared.settings.receiver, &job.message.envelope);
    let earlier_runs = match marks::first(db.connection().await?, receiver, envelope).await? {
        None => return Ok(Clearance::Busy),
        Some(0) => {
            job.mark = Mark::InCompany;
            return Ok(Clearance::Go(company));
        }
        Some(runs) => runs,
    };
    drop(company);
    if earlier_runs > DEATHS_ALONE {
        job.mark = Mark::Alone;
        let error = format!(
            "the process died each of the {DEATHS_ALONE} times that this message was handled alone"
        );
        return Ok(Clearance::Guilty(Failure::new(Reason::Crash, error)));
    }
    // Counted only once it is alone, or waiting behind the guilty one would count against it.
    let solitude = enter(true).await?;
    if !marks::again(db.connection().await?, receiver, envelope).await? {
        return Ok(Clearance::Busy);
    }
    job.mark = Mark::Alone;
    Ok(Clearance::Go(solitude))
}

pub(super) async fn enter(alone: bool) -> Result<SemaphorePermit<'static>, TaskError> {
    COMPANY.acquire_many(if alone { EVERYONE } else { 1 }).await.map_err(TaskError::elsewhere)
}

/// Takes back the mark of a job that a shutdown leaves unfinished, if the database is there.
pub(super) async fn release(shared: &Shared, db: &mut Session, job: &Job) {
    let remove = async {
        let mut tx = db.connection().await?.begin_with(store::BEGIN).await?;
        marks::remove(&mut tx, &shared.settings.receiver, &job.message.envelope).await?;
        Ok::<_, TaskError>(tx.commit().await?)
    };
    if job.mark != Mark::None {
        let _ = tokio::time::timeout(Duration::from_secs(1), remove).await;
    }
}
