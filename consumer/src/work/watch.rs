//! Runs a handler's transaction against the clock.
//!
//! Only a slow handler is charged with a timeout. One that an outage has held up must cost its
//! message nothing.

use std::sync::Arc;
use std::time::Duration;

use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::Reason;
use onceward_runtime::{Session, TaskError};
use sqlx::{Connection, PgConnection};
use tokio::sync::oneshot;
use tokio::task::JoinError;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::Settings;
use super::transaction::{Outcome, Phase, Transaction};
use crate::Failure;
use crate::store::inbox;

/// How long a task, or a connection with nothing to do, may take to answer.
pub(super) const ANSWER: Duration = Duration::from_secs(2);

/// How the task that owns the connection ended.
enum Ended {
    /// By itself. It gives the connection back if that is fit to be used again.
    Finished(sqlx::Result<Outcome>, Option<PgConnection>),
    /// When told to. Nobody knows what state the connection is in.
    Interrupted(PgConnection),
    /// Not at all: a handler that blocks its thread does not hear us.
    Deaf,
}

/// Runs a transaction under the clock, and says how it ended and how far it got.
///
/// It has a task of its own, so that neither a panic nor a blocked thread gets past the timeout.
pub(super) async fn run(
    settings: &Settings,
    db: &mut Session,
    transaction: Transaction,
) -> Result<(Outcome, Phase), TaskError> {
    let transaction = Arc::new(transaction);
    let (interrupt, interrupted) = oneshot::channel();
    let work = interruptible(transaction.clone(), db.take().await?, interrupted);
    let mut task = AbortOnDropHandle::new(tokio::spawn(work));
    let in_time = within(settings.handler_timeout, &mut task).await;
    let (phase, is_late) = (transaction.phase(), in_time.is_none());
    let ended = match in_time {
        Some(ended) => ended,
        None => {
            drop(interrupt);
            timeout(ANSWER, task).await.unwrap_or(Ok(Ended::Deaf))
        }
    };
    let outcome = match (ended, phase) {
        (Err(panic), _) => Outcome::Failed(panicked(panic)),
        // It blocked its thread until the server ended its session.
        (Ok(Ended::Finished(Ok(Outcome::ConnectionLost(_)), _)), Phase::Handling(_)) if is_late => {
            Outcome::TimedOut
        }
        (Ok(Ended::Finished(outcome, connection)), _) => {
            connection.into_iter().for_each(|connection| db.put(connection));
            outcome?
        }
        (Ok(_), Phase::Admitting) => {
            return Err(TaskError::new("PostgreSQL gave no answer within the handler timeout"));
        }
        (Ok(_), Phase::Committing { .. }) => Outcome::ConnectionLost(TaskError::new(
            "a commit gave no answer within the handler timeout",
        )),
        (Ok(ended), Phase::Handling(_)) => match (ended, transaction.lone_message()) {
            (Ended::Interrupted(connection), Some(message)) => {
                let checked = check_connection(db, connection, &settings.receiver, message).await;
                checked.map_or_else(Outcome::ConnectionLost, |()| Outcome::TimedOut)
            }
            _ => Outcome::TimedOut,
        },
    };
    Ok((outcome, phase))
}

async fn interruptible(
    transaction: Arc<Transaction>,
    mut connection: PgConnection,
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

/// Waits in two halves, so that a freeze of this process, however long, uses up only one.
async fn within<F: Future + Unpin>(limit: Duration, work: &mut F) -> Option<F::Output> {
    for _ in 0..2 {
        if let Ok(output) = timeout(limit / 2, &mut *work).await {
            return Some(output);
        }
    }
    None
}

/// Fails if the connection of a handler that ran out of time had gone silent.
async fn check_connection(
    db: &mut Session,
    mut handlers: PgConnection,
    receiver: &str,
    message: &Envelope,
) -> Result<(), TaskError> {
    // An error is an answer too: the server ends the session of a handler that overruns.
    if timeout(ANSWER, handlers.ping()).await.is_ok() {
        return Ok(());
    }
    // A statement that is still running keeps the ping waiting too.
    match inbox::is_at_work(db.connection().await?, receiver, message).await? {
        true => Ok(()),
        false => Err(TaskError::new("a handler's connection to PostgreSQL went silent")),
    }
}

fn panicked(error: JoinError) -> Failure {
    let payload = error.try_into_panic().ok();
    let words = payload.as_ref().and_then(|payload| {
        payload
            .downcast_ref::<&str>()
            .copied()
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
    });
    Failure::new(Reason::Panic, format!("the handler panicked: {}", words.unwrap_or("no message")))
}
