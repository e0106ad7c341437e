//! Enforces the handler timeout, and catches a handler's panic.
//!
//! A timeout counts as a failure only if the handler was slow. If an outage held the transaction
//! up, the message spends no attempt.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::Reason;
use onceward_runtime::{Session, TaskError, Wrapper};
use sqlx::Connection;
use tokio::sync::oneshot;
use tokio::task::JoinError;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::connection::HandlerConnection;
use super::transaction::{Outcome, Phase, Transaction};
use crate::Failure;
use crate::shared::Settings;
use crate::store::inbox;

/// How long a task, or an idle connection, may take to reply.
pub(super) const REPLY_TIMEOUT: Duration = Duration::from_secs(2);

/// How the Tokio task that runs the transaction ended.
enum Ended {
    /// It ended by itself, and gives the connection back if that can be used again.
    Finished(sqlx::Result<Outcome>, Option<Box<HandlerConnection>>),
    /// It stopped when it was told to. The state of the connection is unknown.
    Interrupted(Box<HandlerConnection>),
    /// It did not stop, because the handler is blocking its thread.
    Blocked,
}

/// Runs a transaction, and returns its outcome and the phase that it reached.
///
/// The transaction has a Tokio task of its own, so that the timeout also works on a handler that
/// blocks its thread.
pub(super) async fn run(
    settings: &Settings,
    db: &mut Session,
    transaction: Transaction,
) -> Result<(Outcome, Phase), TaskError> {
    let (transaction, limit) = (Arc::new(transaction), settings.handler_timeout);
    let (interrupt, interrupted) = oneshot::channel();
    let connection = HandlerConnection::take(db, limit).await?;
    let work = interruptible(transaction.clone(), connection, interrupted);
    let (started, mut task) = (Instant::now(), AbortOnDropHandle::new(tokio::spawn(work)));
    let mut in_time = within(limit, &mut task).await;
    if let (None, Some(admitted_at)) = (&in_time, transaction.admitted_at()) {
        // The time that our own statements took before the handler started is not the handler's.
        in_time = within((admitted_at - started).min(limit), &mut task).await;
    }
    let (phase, is_late) = (transaction.phase(), in_time.is_none());
    let ended = match in_time {
        Some(ended) => ended,
        None => {
            drop(interrupt);
            timeout(REPLY_TIMEOUT, task).await.unwrap_or(Ok(Ended::Blocked))
        }
    };
    let failure = match (ended, phase) {
        (Err(panic), _) => panicked(panic),
        // The handler blocked its thread until the server ended its session.
        (Ok(Ended::Finished(Ok(Outcome::Failed(failure)), None)), Phase::Handling(_))
            if is_late && failure.outage.is_some() =>
        {
            Failure::timed_out(limit)
        }
        (Ok(Ended::Finished(outcome, connection)), _) => {
            connection.into_iter().for_each(|connection| db.put_wrapped(connection));
            return Ok((outcome?, phase));
        }
        (Ok(_), Phase::Admitting) => {
            return Err(TaskError::new("PostgreSQL gave no answer within the handler timeout"));
        }
        (Ok(_), Phase::Committing { .. }) => Failure::connection_lost(TaskError::new(
            "a commit gave no answer within the handler timeout",
        )),
        (Ok(ended), Phase::Handling(_)) => match (ended, transaction.only_message()) {
            (Ended::Interrupted(connection), Some(message)) => {
                let (is_one_call, receiver) = (transaction.is_in_one_call(), &settings.receiver);
                let checked =
                    check_connection(db, connection, is_one_call, receiver, message).await;
                checked.map_or_else(Failure::connection_lost, |()| Failure::timed_out(limit))
            }
            _ => Failure::timed_out(limit),
        },
    };
    Ok((Outcome::Failed(failure), phase))
}

async fn interruptible(
    transaction: Arc<Transaction>,
    mut connection: Box<HandlerConnection>,
    interrupted: oneshot::Receiver<()>,
) -> Ended {
    tokio::select! {
        biased;
        _ = interrupted => Ended::Interrupted(connection),
        ran = transaction.run(&mut connection) => match ran {
            Ok((outcome, is_reusable)) => Ended::Finished(Ok(outcome), is_reusable.then_some(connection)),
            Err(error) => Ended::Finished(Err(error), None),
        },
    }
}

/// Waits for half of the limit, twice. If this process is suspended, even for longer than the
/// limit, only one half runs out, so the handler still has time when the process resumes.
pub(super) async fn within<F: Future + Unpin>(limit: Duration, work: &mut F) -> Option<F::Output> {
    for _ in 0..2 {
        if let Ok(output) = timeout(limit / 2, &mut *work).await {
            return Some(output);
        }
    }
    None
}

/// Fails if a handler ran out of time only because its connection had gone silent, or because our
/// own statements, which were part of the same call, could not go on.
async fn check_connection(
    db: &mut Session,
    mut handler_connection: Box<HandlerConnection>,
    is_one_call: bool,
    receiver: &str,
    message: &Envelope,
) -> Result<(), TaskError> {
    if is_one_call
        && let Ok(other) = db.connection().await
        && inbox::is_waiting_for_own_table(other, receiver, message).await?
    {
        return Err(TaskError::new("another session holds a lock on one of Onceward's tables"));
    }
    // An error counts as a reply too, because the server ends the session of a handler that overruns.
    if timeout(REPLY_TIMEOUT, handler_connection.connection().ping()).await.is_ok() {
        return Ok(());
    }
    // The ping also waits behind a statement that is still running, so ask on another connection.
    match inbox::is_running_statement(db.connection().await?, receiver, message).await? {
        true => Ok(()),
        false => Err(TaskError::new("a handler's connection to PostgreSQL went silent")),
    }
}

fn panicked(error: JoinError) -> Failure {
    let payload = error.try_into_panic().ok();
    let text = payload.as_ref().and_then(|payload| {
        let literal = payload.downcast_ref::<&str>().copied();
        literal.or_else(|| payload.downcast_ref::<String>().map(String::as_str))
    });
    Failure::new(Reason::Panic, format!("the handler panicked: {}", text.unwrap_or("no message")))
}
