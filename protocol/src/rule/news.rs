//! What the owner can learn about a delivery.

use std::time::Duration;

use strum::IntoStaticStr;

use crate::Time;
use crate::receipt::{Answer, Reason, Status};

/// What the owner has learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum DeliveryEvent {
    /// Applied.
    Completed,
    /// The business said no.
    Rejected,
    /// An endpoint said no to this one request. That settles the operation only if no earlier
    /// request can have been applied.
    #[strum(serialize = "rejected")]
    RequestRejected,
    /// The receiver will never apply it.
    Cancelled,
    /// The broker confirmed it and did not return it.
    Published,
    /// It failed for now, and the receiver will run no attempt up to this one.
    Transient {
        /// The wait that the receiver asks for.
        retry_after: Option<Duration>,
    },
    /// It is in the receiver's error store.
    Parked,
    /// The receiver's operator owns it.
    Held,
    /// The receiver's operator has taken a discard back.
    Restored,
    /// The receiver cannot tell any more.
    TooOld,
    /// It is being worked on.
    InProgress,
    /// The destination has no trace of it.
    Absent {
        /// A moment before the destination looked.
        as_of: Time,
    },
    /// The connection was refused, or the broker nacked or returned it.
    NeverArrived,
    /// It was turned away in a way that repeating will not change.
    Refused,
    /// See [`StateReason::Redirected`](super::StateReason::Redirected).
    Redirected,
    /// A timeout, a 5xx, a dead relay or a check that failed.
    Unknown {
        /// The wait that the destination asks for.
        retry_after: Option<Duration>,
    },
    /// The broker's confirm was lost: unknown, through no fault of this message.
    #[strum(serialize = "unknown")]
    Interrupted,
}

impl DeliveryEvent {
    /// What a receiver's answer tells the sender.
    pub fn from_answer(answer: &Answer, now: Time) -> Self {
        match answer.status {
            Status::Completed => Self::Completed,
            Status::Rejected => Self::Rejected,
            Status::Cancelled => Self::Cancelled,
            Status::Transient => Self::Transient { retry_after: answer.retry_after },
            // An operator's hold does not make an operation that is too old any less uncertain.
            Status::Parked | Status::Held if answer.reason == Some(Reason::TooOld) => Self::TooOld,
            Status::Parked => Self::Parked,
            Status::Held => Self::Held,
            Status::InProgress => Self::InProgress,
            Status::Absent => Self::Absent { as_of: now },
        }
    }
}
