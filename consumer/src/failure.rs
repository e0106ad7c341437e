//! The ways in which a handler can fail. Its effects roll back in every one.

use std::fmt;
use std::time::Duration;

use onceward_migrations::enqueue_error::EnqueueError;
use onceward_protocol::receipt::Reason;
use onceward_protocol::{terms, text};
use sqlx::postgres::PgDatabaseError;

/// Why a handler did not complete.
///
/// `?` classifies errors from sqlx and `enqueue` by their SQLSTATE, and those from serde_json as
/// [`invalid`](Self::invalid). Only you can say what any other error means, so map it to one of
/// the constructors. The text is stored and sent to the sender, and never logged.
#[derive(Clone, Debug)]
pub struct Failure {
    /// None for a rejection, which is an outcome and not an error.
    pub(crate) reason: Option<Reason>,
    pub(crate) text: String,
    pub(crate) retry_after: Option<Duration>,
    /// The connection that it happened on should not be used again.
    pub(crate) spoils_connection: bool,
    pub(crate) holdup: Option<Holdup>,
}

/// A failure that says more about the company that a message was in than about the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holdup {
    /// A deadlock, or a lock that did not come in time.
    Contention,
    /// It took too long for a member of a group.
    Slow,
    /// The same, and its statement may still be running.
    Abandoned,
}

impl Failure {
    /// The business says no. This is final: it is stored, and every repeat gets the same answer.
    pub fn reject(why: impl fmt::Display) -> Self {
        Self {
            reason: None,
            text: text::error(&why.to_string()),
            retry_after: None,
            spoils_connection: false,
            holdup: None,
        }
    }

    /// It may work later. The owner of retries tries again after its backoff.
    pub fn transient(why: impl fmt::Display) -> Self {
        Self::new(Reason::Transient, why)
    }

    /// Like [`transient`](Self::transient), but the next attempt waits at least this long.
    pub fn retry_later(why: impl fmt::Display, wait: Duration) -> Self {
        Self { retry_after: Some(wait.min(terms::LONGEST)), ..Self::transient(why) }
    }

    /// The message is at fault. It is parked for a person.
    pub fn invalid(why: impl fmt::Display) -> Self {
        Self::new(Reason::Invalid, why)
    }

    /// The handler is at fault. The message is parked, to be replayed once that is fixed.
    pub fn error(why: impl fmt::Display) -> Self {
        Self::new(Reason::HandlerError, why)
    }

    pub(crate) fn new(reason: Reason, why: impl fmt::Display) -> Self {
        Self { reason: Some(reason), ..Self::reject(why) }
    }

    pub(crate) fn held_up(holdup: Holdup) -> Self {
        Self { holdup: Some(holdup), ..Self::transient("it held up its group") }
    }

    fn ended_transaction() -> Self {
        let words = "the handler ended its own transaction; leave commit and rollback to Onceward";
        Self { spoils_connection: true, ..Self::error(words) }
    }

    fn from_postgres(error: &PgDatabaseError) -> Self {
        let notes = [error.detail(), error.hint()].into_iter().flatten();
        let words = notes
            .fold(format!("{} (SQLSTATE {})", error.message(), error.code()), |all, note| {
                all + "\n" + note
            });
        match error.code() {
            "OW010" => Self::reject(error.message()),
            "OW011" => match error.detail().and_then(|millis| millis.parse::<u128>().ok()) {
                Some(millis) => Self::retry_later(
                    error.message(),
                    Duration::from_millis(millis.try_into().unwrap_or(u64::MAX)),
                ),
                None => Self::transient(error.message()),
            },
            "25P02" => Self::error(
                "the handler went on after a failed SQL statement, which aborts the transaction; \
                 return that error, or run the statement in a savepoint",
            ),
            "25006" => Self::ended_transaction(),
            "34000" if error.message().contains("onceward_guard") => Self::ended_transaction(),
            // Text that does not decode into the type that it is cast to.
            "22P02" | "22P05" | "22007" | "22021" => Self::invalid(words),
            "40P01" | "55P03" => {
                Self { holdup: Some(Holdup::Contention), ..Self::transient(words) }
            }
            // An object that is in use.
            "55006" => Self::transient(words),
            // A prepared statement that a migration has outdated. A new connection prepares it anew.
            "0A000" if error.routine() == Some("RevalidateCachedQuery") => {
                Self { spoils_connection: true, ..Self::transient(words) }
            }
            // Connections, rollbacks, resources, cancellations and the server's own I/O.
            code if ["08", "40", "53", "57", "58"].iter().any(|class| code.starts_with(class)) => {
                Self::transient(words)
            }
            _ => Self::error(words),
        }
    }
}

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Tls};
        match error.as_database_error().and_then(|error| error.try_downcast_ref()) {
            Some(error) => Self::from_postgres(error),
            None if matches!(error, Io(_) | Tls(_) | PoolTimedOut | PoolClosed) => {
                Self::transient(error)
            }
            None => Self::error(error),
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::invalid(error)
    }
}

impl From<EnqueueError> for Failure {
    fn from(error: EnqueueError) -> Self {
        match error {
            EnqueueError::Database(error) => error.into(),
            refusal => Self::error(refusal),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reason.map_or("rejected", Into::into), self.text)
    }
}

impl std::error::Error for Failure {}
