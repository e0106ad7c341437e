//! Accounts for a message that did not complete, in a transaction of its own.
//!
//! It admits the message again under the operation's lock, because another copy may have succeeded
//! since our rollback. The sender hears of a failure only after it has been recorded, since the
//! record is what stops a late copy of that attempt from running.

use std::time::Duration;

use onceward_protocol::admission::{Admission, Record, Source};
use onceward_protocol::envelope::Defect;
use onceward_protocol::receipt::{Answer, Owner, Reason, Status};
use onceward_runtime::{Session, TaskError};
use sqlx::Connection;

use super::{Progress, RunMark};
use crate::jobs::{Job, JobSource};
use crate::receive::next_try;
use crate::shared::Shared;
use crate::store::errors::{Entry, Recorded};
use crate::store::{self, deferred, errors, inbox, run_marks};
use crate::{Failure, Tx};

/// Records the handler's failure, or whatever else the admission rule calls for.
pub(super) async fn record(
    shared: &Shared,
    db: &mut Session,
    job: &mut Job,
    failure: Option<Failure>,
) -> Result<Progress, TaskError> {
    let progress = try_record(shared, db, job, failure.as_ref()).await;
    // If the failure cannot be recorded, the database is in trouble, which may also be why the
    // handler failed. So the handler runs again, unless it is known to crash the process.
    job.failure = failure.filter(|it| progress.is_ok() || it.reason == Some(Reason::Crash));
    progress
}

async fn try_record(
    shared: &Shared,
    db: &mut Session,
    job: &Job,
    failure: Option<&Failure>,
) -> Result<Progress, TaskError> {
    let (receiver, envelope) = (&shared.settings.receiver, &job.message.envelope);
    let mut tx = db.connection().await?.begin_with(store::BEGIN_IN_HANDLER_SESSION).await?;
    if let Some(defect) = &job.message.defect {
        return park_defective(shared, tx, job, defect).await;
    }
    let known = match inbox::lock(&mut tx, receiver, envelope).await {
        Ok(Some(known)) => known,
        Ok(None) => return Ok(tx.rollback().await.map(|()| Progress::NotYet)?),
        Err(error) => return park_defective(shared, tx, job, &store::unreadable_row(error)?).await,
    };
    let record = known.record_of(&envelope.fingerprint);
    let (answer, settled_counter) = match (known.admit(envelope, job.source), failure) {
        // Whatever kept the handler from running has gone since.
        (Admission::Run, None) => return Ok(tx.rollback().await.map(|()| Progress::NotYet)?),
        (Admission::Run, Some(Failure { reason: Some(reason), text, retry_after, .. })) => {
            return park(shared, tx, job, record, (*reason, text, *retry_after)).await;
        }
        (Admission::Park(reason, error), _) => {
            return park(shared, tx, job, record, (reason, error, None)).await;
        }
        (Admission::Run, Some(rejection)) => {
            let result = rejection.result();
            inbox::settle(&mut tx, receiver, envelope, Status::Rejected, Some(&result)).await?;
            let answer = Answer { result: Some(result), ..Status::Rejected.into() };
            (Some(answer), Some(&shared.meters.rejected))
        }
        (Admission::Duplicate(answer), _) => (Some(answer), Some(&shared.meters.duplicates)),
        (Admission::Recorded(answer), _) => {
            if let Some(record) = record.filter(|_| envelope.sender_owns_retries) {
                errors::yield_to_sender(&mut tx, record.key).await?;
            }
            (Some(answer), None)
        }
        (Admission::Reopen, _) => {
            inbox::reopen(&mut tx, receiver, &envelope.sender, &envelope.id).await?;
            return Ok(tx.commit().await.map(|()| Progress::NotYet)?);
        }
        (Admission::Defer, _) => {
            // A replay needs no copy. Its record stays due, and is taken again after the pause.
            if let Source::Broker { redelivered } = job.source {
                deferred::insert(&mut tx, receiver, &[(&job.message, redelivered)]).await?;
            }
            (None, None)
        }
        (Admission::Stale, _) => (None, None),
    };
    if let Some(record) = record.filter(|_| settled_counter.is_some()) {
        errors::resolve(&mut tx, record.key).await?;
    }
    commit(shared, tx, job).await?;
    settled_counter.inspect(|counter| counter.increment(1));
    Ok(Progress::Settled(answer))
}

/// Parks a message that names no usable operation, or whose operation's rows cannot be read. It
/// needs no lock, and its sender is told nothing.
async fn park_defective(
    shared: &Shared,
    mut tx: Tx<'_>,
    job: &Job,
    Defect { reason, error }: &Defect,
) -> Result<Progress, TaskError> {
    let (receiver, message) = (&shared.settings.receiver, &job.message);
    let (record, owner) = match &job.origin {
        JobSource::ErrorStore(version) => match errors::lock_version(&mut tx, version).await? {
            true => (Some((version.key, version.failures)), Owner::Operator),
            // The record has changed since it was leased, so somebody else has dealt with it.
            false => return Ok(tx.rollback().await.map(|()| Progress::Settled(None))?),
        },
        _ => match errors::find_unidentified(&mut tx, receiver, &message.envelope).await? {
            Some(record) => (Some(record), Owner::Nobody),
            None => {
                (Some((errors::insert(&mut tx, receiver, message, false).await?, 0)), Owner::Nobody)
            }
        },
    };
    let entry = Entry { reason: *reason, error, retry_after: None, owner, tried_by: owner };
    let recorded = errors::record(&mut tx, receiver, message, record, &entry).await?;
    commit(shared, tx, job).await?;
    recorded.inspect(|recorded| report(shared, job, &entry, recorded));
    Ok(Progress::Settled(None))
}

/// Adds a failure to the message's error record, and schedules a retry if this receiver owns that.
async fn park(
    shared: &Shared,
    mut tx: Tx<'_>,
    job: &Job,
    record: Option<&Record>,
    (reason, error, retry_after): (Reason, &str, Option<Duration>),
) -> Result<Progress, TaskError> {
    let (settings, envelope) = (&shared.settings, &job.message.envelope);
    let claimed = if envelope.sender_owns_retries { Owner::Sender } else { Owner::Nobody };
    let previous = record.map(|record| record.owner);
    // A copy that makes no claim on the retries, such as one that came through an exchange, does
    // not take them away from their owner.
    let owner =
        previous.filter(|it| matches!(it, Owner::Operator | Owner::Sender)).unwrap_or(claimed);
    let tried_by =
        previous.filter(|_| matches!(job.source, Source::Replay { .. })).unwrap_or(claimed);
    let entry = Entry { reason, error, retry_after, owner, tried_by };
    let existing = record.map(|record| (record.key, record.failures));
    let recorded = errors::record(&mut tx, &settings.receiver, &job.message, existing, &entry)
        .await?
        .ok_or_else(|| TaskError::new("an error record changed under its lock"))?;

    let retry = settings.retry(&envelope.fingerprint.kind);
    let our_retry = retry.filter(|_| owner == Owner::Nobody && reason.is_transient());
    let due_at = our_retry.and_then(|it| next_try(it, &recorded, retry_after, fastrand::f64()));
    if let Some(due_at) = due_at {
        errors::schedule_retry(&mut tx, recorded.key, due_at).await?;
    }
    commit(shared, tx, job).await?;
    if our_retry.is_some() && due_at.is_none() {
        shared.meters.exhausted.increment(1);
    }
    report(shared, job, &entry, &recorded);
    let answer = Answer::failed(reason, error, retry_after);
    Ok(Progress::Settled(Some(match owner {
        Owner::Operator => Answer { status: Status::Held, ..answer },
        _ => answer,
    })))
}

async fn commit(shared: &Shared, mut tx: Tx<'_>, job: &Job) -> sqlx::Result<()> {
    if job.run_mark != RunMark::None {
        run_marks::remove(&mut tx, &shared.settings.receiver, &job.message.envelope).await?;
    }
    tx.commit().await
}

/// Counts and logs a failure. The error's text stays out of the log, since it may quote the payload.
fn report(shared: &Shared, job: &Job, entry: &Entry<'_>, recorded: &Recorded) {
    let envelope = &job.message.envelope;
    shared.meters.count_failure(entry.reason);
    tracing::warn!(
        key = recorded.key,
        reason = %entry.reason,
        sender = envelope.sender,
        id = envelope.id,
        r#type = envelope.fingerprint.kind,
        "kept in the error store; see `onceward errors show {}`",
        recorded.key,
    );
}
