//! Accounts for a message that did not complete, in a transaction of its own.
//!
//! It admits the message afresh under the operation's lock, since a twin may have succeeded after
//! our rollback. The sender hears of a failure only once it is recorded and fences its attempt.

use std::time::Duration;

use onceward_protocol::admission::{Admission, Record, Source};
use onceward_protocol::envelope::Defect;
use onceward_protocol::receipt::{Answer, Owner, Reason, Status};
use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, Rule, State};
use onceward_protocol::terms::{DestinationKind, Retry, RetryPolicy};
use onceward_runtime::{Session, TaskError};
use sqlx::Connection;

use super::Shared;
use super::job::Job;
use super::suspects::Mark;
use super::worker::Progress;
use crate::store::errors::{Entry, Recorded};
use crate::store::{self, deferred, errors, inbox, marks};
use crate::{Failure, Tx};

/// Records the handler's failure, or whatever else the admission calls for.
pub(super) async fn failure(
    shared: &Shared,
    db: &mut Session,
    job: &Job,
    failure: Option<&Failure>,
) -> Result<Progress, TaskError> {
    let (receiver, envelope) = (&shared.settings.receiver, &job.message.envelope);
    let mut tx = db.connection().await?.begin_with(store::BEGIN).await?;
    let Some(known) = inbox::lock(&mut tx, receiver, envelope).await? else {
        tx.rollback().await?;
        return Ok(Progress::NotYet);
    };
    let own = known.record_of(&envelope.fingerprint);
    let (answer, counter) = match (known.admit(envelope, job.source), failure) {
        // What stood in its way has gone.
        (Admission::Run, None) => return Ok(tx.rollback().await.map(|()| Progress::NotYet)?),
        (Admission::Run, Some(Failure { reason: Some(reason), text, retry_after, .. })) => {
            return park(shared, tx, job, own, (*reason, text, *retry_after)).await;
        }
        (Admission::Park(reason, error), _) => {
            return park(shared, tx, job, own, (reason, error, None)).await;
        }
        (Admission::Run, Some(rejection)) => {
            let result = StoredResult::string(&rejection.text);
            inbox::settle(&mut tx, receiver, envelope, Status::Rejected, Some(&result)).await?;
            (
                Some(Answer { result: Some(result), ..Status::Rejected.into() }),
                Some(&shared.meters.rejected),
            )
        }
        (Admission::Duplicate(answer), _) => (Some(answer), Some(&shared.meters.duplicates)),
        (Admission::Recorded(answer), _) => {
            if let Some(own) = own.filter(|_| envelope.sender_owns_retries) {
                errors::yield_to_sender(&mut tx, own.key).await?;
            }
            (Some(answer), None)
        }
        (Admission::Reopen, _) => {
            inbox::reopen(&mut tx, receiver, &envelope.sender, &envelope.id).await?;
            return Ok(tx.commit().await.map(|()| Progress::NotYet)?);
        }
        (Admission::Defer, _) => {
            // A replay stays marked, and is taken again after the pause.
            if let Source::Broker { redelivered } = job.source {
                deferred::put(&mut tx, receiver, &job.message, redelivered).await?;
            }
            (None, None)
        }
        (Admission::Stale, _) => (None, None),
    };
    let is_settled = counter.is_some();
    if let Some(own) = own.filter(|_| is_settled) {
        errors::resolve(&mut tx, own.key).await?;
    }
    commit(shared, tx, job).await?;
    counter.inspect(|counter| counter.increment(1));
    Ok(Progress::Settled(answer))
}

/// Keeps a message that names no usable operation. It has no lock to take and no sender to tell.
pub(super) async fn unidentified(
    shared: &Shared,
    db: &mut Session,
    job: &Job,
    defect: &Defect,
) -> Result<Progress, TaskError> {
    let receiver = &shared.settings.receiver;
    let mut tx = db.connection().await?.begin_with(store::BEGIN).await?;
    let (twin, owner) = match job.source {
        Source::Replay { key, failures } => (Some((key, failures)), Owner::Operator),
        Source::Broker { .. } => (
            errors::unidentified_twin(&mut tx, receiver, &job.message.envelope).await?,
            Owner::Nobody,
        ),
    };
    let entry = Entry {
        reason: defect.reason,
        error: &defect.error,
        retry_after: None,
        owner,
        tried_by: owner,
    };
    let recorded = errors::record(&mut tx, receiver, &job.message, twin, &entry).await?;
    tx.commit().await?;
    recorded.inspect(|recorded| observe(shared, job, &entry, recorded));
    Ok(Progress::Settled(None))
}

async fn park(
    shared: &Shared,
    mut tx: Tx<'_>,
    job: &Job,
    own: Option<&Record>,
    (reason, error, retry_after): (Reason, &str, Option<Duration>),
) -> Result<Progress, TaskError> {
    let (settings, envelope) = (&shared.settings, &job.message.envelope);
    let publisher = if envelope.sender_owns_retries { Owner::Sender } else { Owner::Nobody };
    let holder = own.map(|own| own.owner);
    // A copy that claims nothing, such as one through an exchange, does not unseat an owner.
    let owner =
        holder.filter(|it| matches!(it, Owner::Operator | Owner::Sender)).unwrap_or(publisher);
    let tried_by =
        holder.filter(|_| matches!(job.source, Source::Replay { .. })).unwrap_or(publisher);
    let entry = Entry { reason, error, retry_after, owner, tried_by };
    let twin = own.map(|own| (own.key, own.failures));
    let recorded = errors::record(&mut tx, &settings.receiver, &job.message, twin, &entry).await?;
    let recorded =
        recorded.ok_or_else(|| TaskError::new("an error record changed under its lock"))?;

    let retry =
        settings.step(&envelope.fingerprint.kind).and_then(|step| step.terms.retry.as_ref());
    let our_retry = retry.filter(|_| owner == Owner::Nobody && reason.is_transient());
    let next = our_retry.map(|retry| next_try(retry, &recorded, retry_after));
    if let Some(DeliveryState { state: State::Pending, due_at: Some(at), .. }) = next {
        errors::schedule_retry(&mut tx, recorded.key, at).await?;
    }
    commit(shared, tx, job).await?;
    if next.is_some_and(|next| next.state.is_stopped()) {
        shared.meters.exhausted.increment(1);
    }
    observe(shared, job, &entry, &recorded);
    let answer = Answer::failed(reason, error, retry_after);
    Ok(Progress::Settled(Some(if owner == Owner::Operator {
        Answer { status: Status::Held, ..answer }
    } else {
        answer
    })))
}

/// The sender's rule, with the error record for its log.
fn next_try(retry: &Retry, record: &Recorded, retry_after: Option<Duration>) -> DeliveryState {
    let terms = RetryPolicy {
        medium: DestinationKind::Receiver,
        retry: retry.clone(),
        timeout: Duration::ZERO,
    };
    let log = DeliveryState {
        state: State::Sent,
        attempt: record.failures,
        spent: record.failures,
        reopened_after: 0,
        in_doubt: false,
        first_sent_at: Some(record.first_failed_at),
        budget_from: Some(record.first_failed_at),
        lease_ends_at: None,
        due_at: None,
        why: None,
    };
    let rule = Rule { terms: &terms, now: record.last_failed_at, jitter: fastrand::f64() };
    rule.on_event(&log, log.attempt, DeliveryEvent::Transient { retry_after })
}

async fn commit(shared: &Shared, mut tx: Tx<'_>, job: &Job) -> sqlx::Result<()> {
    if job.mark != Mark::None {
        marks::remove(&mut tx, &shared.settings.receiver, &job.message.envelope).await?;
    }
    tx.commit().await
}

/// The error's text stays out of the log, since it may quote the payload.
fn observe(shared: &Shared, job: &Job, entry: &Entry<'_>, recorded: &Recorded) {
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
