//! What the consumer and an app say to each other. `docs/apps.md` is the specification.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use onceward_protocol::identity::Hash;
use onceward_protocol::{Time, text};
use onceward_runtime::TaskError;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use sqlx::PgConnection;

use crate::Failure;
use crate::failure::SqlError;
use crate::message::Incoming;

#[derive(Serialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub(crate) enum Request<'a> {
    Check {
        ticket: String,
    },
    Handle {
        ticket: String,
        /// The same fields as a SQL handler's `$3`.
        #[serde(flatten)]
        metadata: Value,
        traceparent: Option<&'a str>,
        body: String,
    },
}

impl<'a> Request<'a> {
    pub(crate) fn handle(ticket: &Ticket<'a>, message: &Incoming) -> Self {
        Self::Handle {
            ticket: ticket.encode(),
            metadata: crate::sql::metadata(message),
            traceparent: ticket.message.as_ref().and_then(|message| message.traceparent),
            body: BASE64_STANDARD.encode(message.payload()),
        }
    }
}

/// The database that an app must be connected to.
#[derive(Clone, PartialEq, Serialize, sqlx::FromRow)]
pub(crate) struct Target {
    database: String,
    /// Not every server can watch a client's connection. A handler's session has found out.
    check_interval: String,
}

impl Target {
    pub(super) async fn read(db: &mut PgConnection) -> sqlx::Result<Self> {
        let read = "select onceward._database() as database,
            current_setting('client_connection_check_interval') as check_interval";
        sqlx::query_as(read).fetch_one(db).await
    }
}

/// The argument of `onceward.begin_handler`. `0009_handlers.sql` explains the fields.
#[derive(Serialize)]
pub(crate) struct Ticket<'a> {
    #[serde(flatten)]
    pub(crate) target: &'a Target,
    #[serde(flatten)]
    pub(crate) message: Option<TicketMessage<'a>>,
    #[serde(flatten)]
    pub(crate) admitted: Option<&'a Admitted>,
}

#[derive(Serialize)]
pub(crate) struct TicketMessage<'a> {
    pub(crate) receiver: &'a str,
    pub(crate) sender: &'a str,
    pub(crate) id: &'a str,
    #[serde(rename = "type")]
    pub(crate) kind: &'a str,
    pub(crate) sha256: Hash,
    pub(crate) first_sent: Option<Time>,
    pub(crate) cause: String,
    pub(crate) traceparent: Option<&'a str>,
    pub(crate) tracestate: Option<&'a str>,
    /// In milliseconds.
    pub(crate) timeout: u128,
}

/// The grounds on which the consumer has admitted a message of which something was known.
#[derive(Serialize)]
pub(crate) struct Admitted {
    pub(crate) state: String,
    pub(crate) record: Option<i64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_run_mark: bool,
}

impl<'a> Ticket<'a> {
    pub(super) fn without_message(target: &'a Target) -> Self {
        Self { target, message: None, admitted: None }
    }

    pub(super) fn encode(&self) -> String {
        let json = serde_json::to_vec(self).expect("a ticket holds only text, numbers and times");
        BASE64_STANDARD.encode(json)
    }
}

#[derive(Deserialize)]
pub(crate) struct Answer {
    #[serde(rename = "answer")]
    pub(crate) kind: AnswerKind,
    pub(crate) step: Option<Step>,
    error: Option<String>,
    pub(super) sql: Option<SqlError>,
    result: Option<Box<RawValue>>,
    wait_ms: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AnswerKind {
    Committed,
    Skipped,
    Rejected,
    RetryLater,
    Invalid,
    Error,
    ConnectionLost,
}

/// Where in the transaction something failed.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Begin,
    Handler,
    Complete,
}

impl Answer {
    /// The cause of a failure at [`Step::Begin`], on one line. No handler had run, so it is safe to log.
    pub(crate) fn cause(&self) -> String {
        let cause = self.sql.as_ref().map(|error| &error.message).or(self.error.as_ref());
        let words = cause.map_or("it gave no cause", String::as_str).split_whitespace();
        text::storable(&Vec::from_iter(words).join(" "), 500)
    }

    /// Why the message did not complete, given that the inbox does not have it.
    pub(crate) fn into_failure(self) -> Failure {
        let error = self.error.as_deref().unwrap_or("the app gave no cause");
        match (self.kind, &self.sql) {
            (AnswerKind::Committed | AnswerKind::Skipped, _) => Failure::error(
                "the app said that it had committed, but the inbox has no row for the operation; \
                 its transaction was rolled back in silence",
            ),
            (AnswerKind::Rejected, _) => match self.result {
                Some(result) => Failure::reject_with(result),
                None => Failure::reject("rejected"),
            },
            (AnswerKind::RetryLater, _) => match self.wait_ms {
                Some(wait) => Failure::retry_later(error, Duration::from_millis(wait)),
                None => Failure::transient(error),
            },
            (AnswerKind::Invalid, _) => Failure::invalid(error),
            (AnswerKind::ConnectionLost, _) => Failure::connection_lost(TaskError::new(
                "the app lost its connection to PostgreSQL",
            )),
            (AnswerKind::Error, None) => Failure::error(error),
            (AnswerKind::Error, Some(sql)) if self.step == Some(Step::Complete) => {
                Failure::of_own_sql(sql)
            }
            (AnswerKind::Error, Some(sql)) => {
                let mut failure = Failure::from_sql(sql, self.error.as_deref());
                if failure.is_refused_write {
                    let note = "A write is refused in this way after a handler has ended its own \
                                transaction, or made it read-only.";
                    failure.text = text::error(&format!("{}\n{note}", failure.text));
                }
                failure
            }
        }
    }
}
