//! Tells an outage of the database from a failure that a message causes.
//!
//! Some errors can be either. A connection may be lost because the server restarted, or because the
//! handler ended it. One of Onceward's own statements may time out because a DBA locked a table, or
//! because the handler changed a setting. Such an error counts as an outage at first. Before the
//! message runs again, a probe runs its transaction without the handler and rolls that back. The
//! message is blamed only if it fails again and again while every probe in between succeeds.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::receipt::Reason;
use onceward_runtime::{Session, TaskError};

use super::transaction::Transaction;
use crate::Failure;
use crate::failure::Outage;
use crate::jobs::Job;
use crate::tasks::{Shared, Step};

/// How many runs in a row must be interrupted before the message is blamed.
const RUNS_BEFORE_BLAME: u32 = 5;
/// For how long that must have gone on, if the error is of a kind that may pass by itself. A shorter
/// handler timeout takes the place of this.
const TIME_BEFORE_BLAME: Duration = Duration::from_secs(15);

/// The runs of one message that have ended in what may be an outage, since a probe last failed.
pub(crate) struct Interruptions {
    runs: u32,
    since: Instant,
}

impl Interruptions {
    fn none_yet() -> Self {
        Self { runs: 0, since: Instant::now() }
    }
}

/// Returns the failure if it is the message's own. Otherwise it is an outage, and returns an error.
pub(super) fn blame_message(
    shared: &Shared,
    job: &mut Job,
    failure: Failure,
) -> Result<Failure, TaskError> {
    let error = match &failure.outage {
        None => return Ok(failure),
        Some(Outage::Certain(error)) => return Err(TaskError::new(error)),
        Some(Outage::Possible(error)) => TaskError::new(error),
    };
    let interruptions = job.interruptions.get_or_insert_with(Interruptions::none_yet);
    if interruptions.runs == 0 {
        interruptions.since = Instant::now();
    }
    interruptions.runs += 1;
    let may_still_pass = failure.reason == Some(Reason::Transient)
        && interruptions.since.elapsed() < TIME_BEFORE_BLAME.min(shared.settings.handler_timeout);
    match interruptions.runs < RUNS_BEFORE_BLAME || may_still_pass {
        true => Err(error),
        false => Ok(Failure { outage: None, ..failure }),
    }
}

/// If the message has been interrupted before, tries its transaction without the handler. Fails if
/// that fails too. Returns false if another session has the operation's lock, which proves nothing.
pub(super) async fn probe(
    shared: &Arc<Shared>,
    db: &mut Session,
    step: &Arc<Step>,
    job: &mut Job,
) -> Result<bool, TaskError> {
    if job.interruptions.is_none() {
        return Ok(true);
    }
    let probe = Transaction::new(shared, step, std::slice::from_ref(job));
    let (mut connection, limit) = (db.take().await?, shared.settings.handler_timeout);
    let error = match tokio::time::timeout(limit, probe.probe(&mut connection)).await {
        Ok(Ok(has_run)) => {
            db.put(connection);
            return Ok(has_run);
        }
        Ok(Err(error)) => error.into(),
        Err(_) => TaskError::new(format!(
            "PostgreSQL did not finish a write to the inbox within {limit:?}"
        )),
    };
    job.interruptions = Some(Interruptions::none_yet());
    Err(error)
}
