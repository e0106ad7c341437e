//! Tells an outage of the database from a failure that a message causes.
//!
//! Some errors can be either. A connection may be lost because the server restarted, or because the
//! handler ended it. One of Onceward's own statements may time out because a DBA locked a table, or
//! because the handler changed a setting. Such an error counts as an outage at first. Before the
//! message runs again, a trial runs its transaction without the handler and rolls that back. The
//! message is blamed only if it fails again and again while every trial in between succeeds.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use onceward_protocol::receipt::Reason;
use onceward_runtime::{Session, TaskError};

use super::transaction::Transaction;
use crate::Failure;
use crate::failure::Outage;
use crate::jobs::{Job, lock};
use crate::shared::{HandlerConfig, Shared};

/// How many runs in a row must be interrupted before the message is blamed.
const RUNS_BEFORE_BLAME: u32 = 5;
/// For how long that must have gone on, if the error is of a kind that may pass by itself. A shorter
/// handler timeout takes the place of this.
const TIME_BEFORE_BLAME: Duration = Duration::from_secs(15);

/// The runs of one message that have ended in what may be an outage, since a trial last failed.
pub(crate) struct Interruptions {
    runs: u32,
    since: Instant,
}

impl Interruptions {
    fn none_yet() -> Self {
        Self { runs: 0, since: Instant::now() }
    }
}

/// The errors for which one handler's messages have lately been blamed, and when.
///
/// Such an error has already failed to pass by itself, so the next message that meets it does not
/// wait for that again. Messages that wait fill the prefetch, and would keep all others out.
#[derive(Default)]
pub(crate) struct LastingErrors(Mutex<HashMap<String, Instant>>);

impl LastingErrors {
    fn contains(&self, error: &str) -> bool {
        lock(&self.0).get(error).is_some_and(|at| at.elapsed() < TIME_BEFORE_BLAME)
    }

    fn insert(&self, error: &str) {
        let mut errors = lock(&self.0);
        errors.retain(|_, at| at.elapsed() < TIME_BEFORE_BLAME);
        errors.insert(error.to_owned(), Instant::now());
    }
}

/// Whether a failure is the message's own.
pub(super) enum Blame {
    Message(Failure),
    /// It is too early to tell. This message must wait, but the executor is fit for others.
    Undecided(String),
}

/// Decides whether to blame the message. Returns an error if the failure is certainly an outage.
pub(super) fn blame(shared: &Shared, job: &mut Job, failure: Failure) -> Result<Blame, TaskError> {
    let error = match &failure.outage {
        None => return Ok(Blame::Message(failure)),
        Some(Outage::Certain(error)) => return Err(TaskError::new(error)),
        Some(Outage::Possible(error)) => error.clone(),
    };
    let envelope = &job.message.envelope;
    let interruptions = job.interruptions.get_or_insert_with(Interruptions::none_yet);
    if interruptions.runs == 0 {
        interruptions.since = Instant::now();
        tracing::warn!(
            sender = envelope.sender,
            id = envelope.id,
            error,
            "a message met what may be an outage; trying it again"
        );
    }
    interruptions.runs += 1;
    let handler = shared.settings.handler_for(&envelope.fingerprint.kind);
    let lasting = &handler.expect("only a handler's run can be interrupted").lasting_errors;
    let may_still_pass = failure.reason == Some(Reason::Transient)
        && interruptions.since.elapsed() < TIME_BEFORE_BLAME.min(shared.settings.handler_timeout)
        && !lasting.contains(&error);
    if interruptions.runs < RUNS_BEFORE_BLAME || may_still_pass {
        return Ok(Blame::Undecided(error));
    }
    lasting.insert(&error);
    Ok(Blame::Message(Failure { outage: None, ..failure }))
}

/// If the message has been interrupted before, tries its transaction without the handler. Fails if
/// that fails too. Returns false if another session has the operation's lock, which proves nothing.
pub(super) async fn trial(
    shared: &Arc<Shared>,
    db: &mut Session,
    config: &Arc<HandlerConfig>,
    job: &mut Job,
) -> Result<bool, TaskError> {
    if job.interruptions.is_none() {
        return Ok(true);
    }
    let transaction = Transaction::new(shared, config, std::slice::from_ref(job));
    let (mut connection, limit) = (db.take().await?, shared.settings.handler_timeout);
    let error = match tokio::time::timeout(limit, transaction.trial(&mut connection)).await {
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
