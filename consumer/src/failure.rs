//! The ways in which a handler can fail. Its effects roll back in every one.

use std::fmt;
use std::time::Duration;

use onceward_migrations::enqueue_error::EnqueueError;
use onceward_protocol::receipt::Reason;
use onceward_protocol::result::StoredResult;
use onceward_protocol::{policy, text};
use onceward_runtime::TaskError;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgDatabaseError;

const MADE_READ_ONLY: &str = "the handler made its transaction read-only, so the operation cannot be \
    recorded in the inbox; do not set transaction_read_only, or set it in a savepoint that you roll back";

/// Why a handler did not complete.
///
/// `?` classifies errors from sqlx and `enqueue` by their SQLSTATE, and those from serde_json as
/// [`invalid`](Self::invalid). Only you can say what any other error means, so map it to one of
/// the constructors. The text is stored and sent to the sender, and never logged.
///
/// Pass errors from sqlx on with `?`. That lets Onceward recognise trouble with the server, such as a
/// full disk, for which the message spends no attempt.
#[derive(Clone, Debug)]
pub struct Failure {
    /// `None` for a rejection, which is an outcome and not an error.
    pub(crate) reason: Option<Reason>,
    pub(crate) text: String,
    /// A rejection's result, if that is not its text.
    pub(crate) body: Option<StoredResult>,
    pub(crate) retry_after: Option<Duration>,
    /// The connection that it happened on should not be used again.
    pub(crate) spoils_connection: bool,
    /// A write was refused as read-only, which is also what one gets after ending the transaction.
    pub(crate) is_refused_write: bool,
    pub(crate) delay: Option<Delay>,
    pub(crate) outage: Option<Outage>,
}

/// What follows from a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The business says no, and that is final.
    Rejected,
    /// It may work later, and is tried again.
    Transient,
    /// The message is at fault, and is parked.
    Invalid,
    /// The handler is at fault, and the message is parked.
    Error,
}

/// A failure that came from waiting. In a group, it may say more about the group than about the
/// message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Delay {
    /// A deadlock, or a lock that was not granted in time.
    Contention,
    /// The handler finished, but took too long for a member of a group.
    Slow,
    /// The handler took far too long for a member of a group, and its statement may still be running.
    Abandoned,
    /// The handler timeout passed.
    TimedOut,
}

/// Says that the database, and not the message, is the cause. The text is safe to log.
#[derive(Clone, Debug)]
pub(crate) enum Outage {
    /// The server cannot write, which never counts against a message.
    Certain(String),
    /// A handler can bring this error about too. `executor::outages` finds out which it was.
    Possible(String),
}

/// An error from PostgreSQL, whether it came through sqlx or from an app's own driver.
#[derive(Deserialize)]
pub(crate) struct SqlError {
    pub(crate) code: String,
    pub(crate) message: String,
    detail: Option<String>,
    hint: Option<String>,
    data_type: Option<String>,
    routine: Option<String>,
}

impl SqlError {
    fn of(error: &sqlx::Error) -> Option<Self> {
        let error: &PgDatabaseError = error.as_database_error()?.try_downcast_ref()?;
        Some(Self {
            code: error.code().to_owned(),
            message: error.message().to_owned(),
            detail: error.detail().map(Into::into),
            hint: error.hint().map(Into::into),
            data_type: error.data_type().map(Into::into),
            routine: error.routine().map(Into::into),
        })
    }
}

impl Failure {
    /// The business says no. This is final: it is stored, and every repeat gets the same answer.
    pub fn reject(why: impl fmt::Display) -> Self {
        Self {
            reason: None,
            text: text::error(&why.to_string()),
            body: None,
            retry_after: None,
            spoils_connection: false,
            is_refused_write: false,
            delay: None,
            outage: None,
        }
    }

    /// Like [`reject`](Self::reject), but the sender gets this value as JSON, and so can act on a
    /// code or an amount in it.
    pub fn reject_with(body: impl Serialize) -> Self {
        match serde_json::to_string(&body) {
            Ok(json) => Self::reject_with_json(json),
            Err(error) => Self::error(format!("the rejection's body has no JSON form: {error}")),
        }
    }

    /// It may work later. The owner of retries tries again after its backoff.
    pub fn transient(why: impl fmt::Display) -> Self {
        Self::new(Reason::Transient, why)
    }

    /// Like [`transient`](Self::transient), but the next attempt waits at least this long.
    pub fn retry_later(why: impl fmt::Display, wait: Duration) -> Self {
        Self { retry_after: Some(wait.min(policy::LONGEST)), ..Self::transient(why) }
    }

    /// The message is at fault. It is parked for a person.
    pub fn invalid(why: impl fmt::Display) -> Self {
        Self::new(Reason::Invalid, why)
    }

    /// The handler is at fault. The message is parked, to be replayed once that is fixed.
    pub fn error(why: impl fmt::Display) -> Self {
        Self::new(Reason::HandlerError, why)
    }

    /// What follows from it.
    pub fn kind(&self) -> FailureKind {
        match self.reason {
            None => FailureKind::Rejected,
            Some(reason) if reason.is_transient() => FailureKind::Transient,
            Some(Reason::Invalid) => FailureKind::Invalid,
            Some(_) => FailureKind::Error,
        }
    }

    /// Why it failed, or the JSON of a rejection's body, up to 4 KiB. It may quote the payload.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The wait that it asks for before the next attempt.
    pub fn retry_after(&self) -> Option<Duration> {
        self.retry_after
    }

    /// What is stored, and sent back, if this is a rejection.
    pub(crate) fn result(&self) -> StoredResult {
        self.body.clone().unwrap_or_else(|| StoredResult::string(&self.text))
    }

    fn reject_with_json(json: String) -> Self {
        let rejection = Self::reject(&json);
        Self { body: Some(StoredResult::new(json)), ..rejection }
    }

    pub(crate) fn new(reason: Reason, why: impl fmt::Display) -> Self {
        Self { reason: Some(reason), ..Self::reject(why) }
    }

    pub(crate) fn delayed_group(delay: Delay) -> Self {
        Self { delay: Some(delay), ..Self::transient("the handler held up its group") }
    }

    pub(crate) fn timed_out(limit: Duration) -> Self {
        let failure = Self::transient(format!("the handler timed out after {limit:?}"));
        Self { delay: Some(Delay::TimedOut), ..failure }
    }

    pub(crate) fn connection_lost(cause: TaskError) -> Self {
        let text = "the database connection was lost each time that the handler ran";
        Self { outage: Some(Outage::Possible(cause.to_string())), ..Self::transient(text) }
    }

    /// Classifies the error of one of Onceward's own statements in a handler's transaction.
    pub(crate) fn of_own_statement(error: sqlx::Error) -> Self {
        match SqlError::of(&error) {
            Some(error) => Self::of_own_sql(&error),
            None => {
                let cause = format!("PostgreSQL: {error}");
                Self::from(error).or_outage(cause)
            }
        }
    }

    pub(crate) fn of_own_sql(error: &SqlError) -> Self {
        match error.code.as_str() {
            // These only show what the handler did earlier: it swallowed an error, ended the
            // transaction, or made it read-only.
            "25P02" | "34000" => Self::from_sql(error, None),
            "25001" | "25006" => Self::error(MADE_READ_ONLY),
            _ => Self::from_sql(error, None).or_outage(format!("PostgreSQL: {}", error.message)),
        }
    }

    fn or_outage(mut self, cause: String) -> Self {
        // Only a handler can reject, and here none has.
        self.reason.get_or_insert(Reason::HandlerError);
        self.outage.get_or_insert(Outage::Possible(cause));
        self
    }

    pub(crate) fn ended_transaction() -> Self {
        let text = "the handler ended its own transaction; leave commit and rollback to Onceward";
        Self { spoils_connection: true, ..Self::error(text) }
    }

    /// Classifies an error by its SQLSTATE. An app gives its own `account`, with a traceback.
    pub(crate) fn from_sql(error: &SqlError, account: Option<&str>) -> Self {
        let SqlError { code, message, detail, hint, data_type, routine } = error;
        let notes = [detail, hint].into_iter().flatten();
        let text = account.map_or_else(
            || notes.fold(format!("{message} (SQLSTATE {code})"), |all, note| all + "\n" + note),
            str::to_owned,
        );
        let cause = || format!("PostgreSQL: {message}");
        match code.as_str() {
            "OW010" if data_type.as_deref() == Some("json") => {
                Self::reject_with_json(message.clone())
            }
            "OW010" => Self::reject(message),
            "OW011" => match detail.as_ref().and_then(|millis| millis.parse::<u128>().ok()) {
                Some(millis) => Self::retry_later(
                    message,
                    Duration::from_millis(millis.try_into().unwrap_or(u64::MAX)),
                ),
                None => Self::transient(message),
            },
            "25P02" => Self::error(
                "the handler went on after a failed SQL statement, which aborts the transaction; \
                 return that error, or run the statement in a savepoint",
            ),
            "25006" => Self { is_refused_write: true, ..Self::error(text) },
            // The handler has deallocated the statement. A new connection prepares it again.
            "26000" if message.contains("onceward_handler") => {
                Self { spoils_connection: true, ..Self::transient(text) }
            }
            "34000" if message.contains("onceward_guard") => Self::ended_transaction(),
            // Text that does not decode into the type that it is cast to.
            "22P02" | "22P05" | "22007" | "22021" => Self::invalid(text),
            "40P01" | "55P03" => Self { delay: Some(Delay::Contention), ..Self::transient(text) },
            // The disk is full, or has failed.
            "53100" | "58030" => {
                Self { outage: Some(Outage::Certain(cause())), ..Self::transient(text) }
            }
            // A limit for each session, such as `temp_file_limit`, which no other session can use up.
            "53400" => Self::transient(text),
            // The server lacks a resource, such as memory, or a file is missing.
            code if code.starts_with("53") || code.starts_with("58") => {
                Self { outage: Some(Outage::Possible(cause())), ..Self::transient(text) }
            }
            // An object that is in use.
            "55006" => Self::transient(text),
            // A migration has outdated a prepared statement. A new connection prepares it again.
            "0A000" if routine.as_deref() == Some("RevalidateCachedQuery") => {
                Self { spoils_connection: true, ..Self::transient(text) }
            }
            // The classes for connections, rolled-back transactions and cancelled statements.
            code if ["08", "40", "57"].iter().any(|class| code.starts_with(class)) => {
                Self::transient(text)
            }
            _ => Self::error(text),
        }
    }
}

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Tls};
        match SqlError::of(&error) {
            Some(error) => Self::from_sql(&error, None),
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
