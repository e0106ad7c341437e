//! What a receiver can say of an operation, apart from how that is written on the wire.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::result::StoredResult;

/// Why a message is in the error store.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    /// The handler cannot use the message.
    Invalid,
    /// The message has no ID to deduplicate on.
    NoId,
    /// No handler takes its type.
    NoHandler,
    /// Its ID is known, with another type or payload.
    Conflict,
    /// It may have been applied, and since purged from the inbox.
    TooOld,
    /// The handler failed for now.
    Transient,
    /// The handler failed.
    HandlerError,
    /// The handler panicked.
    Panic,
    /// The process died each time that the handler ran.
    Crash,
    /// Its AMQP properties cannot be decoded.
    Undecodable,
    /// It came from another system's dead-letter queue.
    Imported,
}

impl Reason {
    /// Whether trying again later may succeed. A handler can be missing while a deploy rolls.
    pub fn is_transient(self) -> bool {
        matches!(self, Self::Transient | Self::NoHandler)
    }
}

/// What a receiver knows of an operation.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// Its effects are committed.
    Completed,
    /// The business said no.
    Rejected,
    /// The receiver has promised never to apply it.
    Cancelled,
    /// It failed for now.
    Transient,
    /// It failed, and trying again unchanged will not help.
    Parked,
    /// The receiver's operator has taken it over.
    Held,
    /// A worker has it.
    InProgress,
    /// There is no trace of it, which proves nothing.
    Absent,
}

impl Status {
    /// Whether the inbox has the operation, so that the next one with its ordering key may run.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Completed | Self::Rejected | Self::Cancelled)
    }
}

/// Who retries a failed message.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Owner {
    /// The sender's relay.
    Sender,
    /// The consumer, from its error store.
    Receiver,
    /// A person at the receiver, who has made a decision on it.
    Operator,
    /// Nobody: it waits for a person.
    Nobody,
}

/// A receiver's word on one operation.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// Where the operation stands.
    pub status: Status,
    /// The stored result of a completed or rejected operation.
    pub result: Option<StoredResult>,
    /// Why it is in the error store.
    pub reason: Option<Reason>,
    /// The failure, in words.
    pub error: Option<String>,
    /// How long the handler asked to be left alone.
    pub retry_after: Option<Duration>,
    /// The receiver retries it by itself, as it does when a message reaches it without the
    /// sender's claim. A sender that hears this is one of two owners.
    pub is_retried_here: bool,
}

impl From<Status> for Answer {
    fn from(status: Status) -> Self {
        Self {
            status,
            result: None,
            reason: None,
            error: None,
            retry_after: None,
            is_retried_here: false,
        }
    }
}

impl Answer {
    /// The answer for a failure that is in the error store.
    pub fn failed(reason: Reason, error: &str, retry_after: Option<Duration>) -> Self {
        let status = if reason.is_transient() { Status::Transient } else { Status::Parked };
        Self { reason: Some(reason), error: Some(error.to_owned()), retry_after, ..status.into() }
    }
}
