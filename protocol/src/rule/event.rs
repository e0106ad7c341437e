//! What a sender can learn about a delivery.

use std::time::Duration;

use strum::IntoStaticStr;

use crate::Time;
use crate::receipt::{Answer, Reason, Status};

/// Something that the sender has learned about an attempt. The attempt log stores it by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum DeliveryEvent {
    /// The destination applied the operation.
    Completed,
    /// The destination's business logic declined the operation, so no attempt so far was applied.
    Rejected,
    /// An endpoint declined this one request. That settles the operation only if no earlier request
    /// can have been applied.
    #[strum(serialize = "rejected")]
    RequestRejected,
    /// The receiver will never apply the operation.
    Cancelled,
    /// The broker confirmed the message, and did not return it as unroutable.
    Published,
    /// The handler failed in a way that may pass. The receiver will not run this attempt again, nor
    /// any earlier one.
    Transient {
        /// The wait that the receiver asks for.
        retry_after: Option<Duration>,
    },
    /// The receiver has put the operation in its error store.
    Parked,
    /// The receiver's operator has taken the operation over.
    Held,
    /// The receiver's operator had discarded the operation, and has taken that back.
    Restored,
    /// The receiver's inbox no longer reaches back far enough to say whether it was applied.
    TooOld,
    /// The destination is working on the operation.
    InProgress,
    /// The destination has no trace of the operation.
    Absent {
        /// A time just before the destination looked.
        as_of: Time,
    },
    /// The receiver has no trace of an attempt that was in a pack, and the operation is not the
    /// cause: it was behind one that did not settle, or the consumer that answers reads no packs.
    #[strum(serialize = "absent")]
    Skipped,
    /// The connection was refused, or the broker nacked or returned the message.
    NeverArrived,
    /// An endpoint or a function did not apply this request, but may apply a later one. Unlike
    /// [`Transient`](Self::Transient), this says nothing of earlier requests.
    NotApplied {
        /// The wait that the destination asks for.
        retry_after: Option<Duration>,
    },
    /// The request was turned away, and a repeat would be too.
    Refused,
    /// See [`StateReason::Redirected`](super::StateReason::Redirected).
    Redirected,
    /// The outcome is unknown because of a timeout, a 5xx, or a check that failed.
    Unknown {
        /// The wait that the destination asks for.
        retry_after: Option<Duration>,
    },
    /// The outcome is unknown because the broker's confirm was lost or the relay died. That is no
    /// fault of the message, so it does not count towards `max_attempts`.
    #[strum(serialize = "unknown")]
    Interrupted,
}

impl DeliveryEvent {
    /// Translates a receiver's answer into an event.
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
