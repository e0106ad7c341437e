//! What the sender stores about a delivery, and the phase that those columns stand for.

use std::time::Duration;

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::Resolution;
use crate::Time;
use crate::policy::{Replay, RetryPolicy};

/// A delivery's state, as it is stored and shown to people.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    serde::Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// It waits for its `not_before` time, for its ordering key, or for its next attempt.
    Pending,
    /// An attempt has left, and its outcome is not known yet.
    Sent,
    /// An exchange accepted it and routed it to a queue.
    Published,
    /// The destination applied it.
    Completed,
    /// The destination's business logic declined it.
    Rejected,
    /// It never left, its receiver has promised not to apply it, or a person has called it off.
    Cancelled,
    /// It is proved not to have been applied, and no retry will follow.
    Failed,
    /// It may or may not have been applied, and no retry will follow.
    Uncertain,
}

impl State {
    /// Whether nothing more needs to be done or decided.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Published | Self::Completed | Self::Rejected | Self::Cancelled)
    }

    /// Whether the delivery waits for a person's decision.
    pub fn is_stopped(self) -> bool {
        matches!(self, Self::Failed | Self::Uncertain)
    }
}

/// Why a delivery is to be repeated, why it stopped, or how a person settled it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum StateReason {
    /// The receiver's handler failed in a way that may pass.
    Transient,
    /// A status check found no trace of the last attempt.
    Absent,
    /// The last attempt is proved not to have arrived.
    NeverArrived,
    /// The outcome of the last request is unknown, and the policy allows a repeat or a check.
    Unknown,
    /// The receiver had completed it, but was restored to a time before that.
    LostByReceiver,
    /// A person asked for another attempt.
    Operator,
    /// A person asked for another attempt, although the destination may no longer recognise a
    /// repeat.
    OperatorDespiteAge,
    /// It has had its `max_attempts`.
    Exhausted,
    /// The next attempt would start past the deadline.
    Deadline,
    /// The outcome is unknown, and the step's `replay` rule forbids a repeat.
    ReplayNotAllowed,
    /// The destination may have forgotten the idempotency key.
    DedupWindowOver,
    /// The receiver has put it in its error store.
    Parked,
    /// The receiver's operator has taken it over.
    Held,
    /// The receiver's inbox no longer reaches back far enough to say whether it was applied.
    TooOld,
    /// The broker or the endpoint turned the request away, and would do the same to a repeat.
    Refused,
    /// The endpoint answered with a redirect that servers also send after applying a request.
    Redirected,
    /// A database went back in time, so requests may have been made that the attempt log lacks.
    SenderRestored,
    /// The step's URL has changed, and the new URL may know nothing of a request to the old one.
    UrlChanged,
    /// Its payload has been erased, so it cannot be sent again.
    Erased,
    /// A person has cancelled it, and the receiver is being asked for a tombstone.
    Cancelling,
    /// A person has applied it by hand, and the receiver is being asked for a tombstone.
    Resolving,
    /// A person recorded its outcome.
    ByHand,
    /// A person recorded its outcome by force, so it may still be applied.
    Unverified,
}

/// The columns of a delivery that the rule reads and writes.
#[derive(Clone, Debug, PartialEq)]
pub struct DeliveryState {
    /// The state that people see.
    pub state: State,
    /// The number of its latest attempt, or 0 if it has had none.
    pub attempt: i32,
    /// How many of its attempts count towards `max_attempts`.
    pub spent: i32,
    /// The last attempt whose rejection a person has reopened, or 0 if there is none.
    pub reopened_after: i32,
    /// Whether it may have been applied already. An attempt that is still in flight does not count.
    pub in_doubt: bool,
    /// When its first request left, or may have left.
    pub first_sent_at: Option<Time>,
    /// When its deadline began to run: at its first attempt, or at the first since a person's
    /// replay.
    pub budget_from: Option<Time>,
    /// The time by which the relay that made the latest attempt must give it up.
    pub lease_ends_at: Option<Time>,
    /// When its next attempt or check is due. A completed delivery has one only while its receiver
    /// is to be asked about it again.
    pub due_at: Option<Time>,
    /// Why it is to be repeated, why it stopped, or how a person settled it.
    pub reason: Option<StateReason>,
}

impl DeliveryState {
    /// The state of a delivery that has never been tried.
    pub fn new(due_at: Time) -> Self {
        Self {
            state: State::Pending,
            attempt: 0,
            spent: 0,
            reopened_after: 0,
            in_doubt: false,
            first_sent_at: None,
            budget_from: None,
            lease_ends_at: None,
            due_at: Some(due_at),
            reason: None,
        }
    }

    /// Whether a person is waiting for a tombstone, which is the receiver's promise never to apply
    /// the operation.
    pub fn awaits_tombstone(&self) -> bool {
        matches!(self.reason, Some(StateReason::Cancelling | StateReason::Resolving))
    }

    /// Whether it keeps its due time while it is behind another delivery with its ordering key.
    /// It then starts no attempt, but the receiver is still asked about a copy that has left.
    pub fn is_checked_out_of_turn(&self) -> bool {
        self.state == State::Sent || self.awaits_tombstone()
    }

    /// How long ago the lease of the latest attempt ended.
    pub(super) fn overdue_by(&self, now: Time) -> Duration {
        self.lease_ends_at.and_then(|ended| (now - ended).to_std().ok()).unwrap_or_default()
    }

    pub(super) fn due(&self, at: Time) -> Self {
        Self { due_at: Some(at), ..self.clone() }
    }

    pub(super) fn because(&self, reason: StateReason) -> Self {
        Self { reason: Some(reason), ..self.clone() }
    }

    pub(super) fn doubted(&self) -> Self {
        Self { in_doubt: true, ..self.clone() }
    }

    /// Only a receiver can prove this, because its error record keeps all earlier attempts out too.
    pub(super) fn proved_unapplied(&self) -> Self {
        Self { in_doubt: false, ..self.clone() }
    }

    /// Stops counting the latest attempt towards `max_attempts`.
    pub(super) fn refunded(&self) -> Self {
        Self { spent: (self.spent - 1).max(0), ..self.clone() }
    }

    pub(super) fn finished(&self, state: State, reason: Option<StateReason>) -> Self {
        Self { state, in_doubt: false, due_at: None, reason, ..self.clone() }
    }
}

/// The states of the rule's state machine, which are finer than the stored [`State`].
///
/// A phase is never stored. It is decoded from the columns, whose values must stay ones that older
/// relays can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// It is `pending` with a fresh budget: new, skipped in a run, replayed by a person, or lost by
    /// its receiver.
    Queued,
    /// It is `pending` between two attempts.
    BackingOff,
    /// It is `pending`, but a request may have been applied, so the status URL is asked first.
    QueuedForCheck,
    /// It is `sent`, and waits for an answer to the attempt or to a check of it.
    InFlight,
    /// It is `sent`, and the status URL is being asked about a request that may not be in the log.
    CheckingDoubt,
    /// It is `sent`, a repeat was rejected, and the status URL is being asked about earlier ones.
    CheckingRejection,
    /// A person has cancelled or resolved it, and its receiver has yet to confirm that. Meanwhile
    /// it is `sent`, `failed` or `uncertain`.
    AwaitingTombstone(Resolution),
    Failed,
    Uncertain,
    Published,
    Completed,
    /// It is `completed`, and its receiver is being asked whether it still has the effect.
    Rechecking,
    Rejected,
    Cancelled,
}

impl Phase {
    pub(super) fn of(delivery: &DeliveryState, policy: &RetryPolicy) -> Self {
        use StateReason::{Cancelling, Refused, Resolving, Unknown};
        let checks_before_repeat =
            policy.can_be_checked() && policy.replay().is_some_and(|rule| rule != Replay::Never);
        match (delivery.state, delivery.reason) {
            (_, Some(Cancelling)) => Self::AwaitingTombstone(Resolution::Cancelled),
            (_, Some(Resolving)) => Self::AwaitingTombstone(Resolution::Applied),
            (State::Pending, Some(Unknown)) if checks_before_repeat => Self::QueuedForCheck,
            (State::Pending, Some(Unknown)) => Self::BackingOff,
            (State::Pending, _) if delivery.budget_from.is_none() => Self::Queued,
            (State::Pending, _) => Self::BackingOff,
            (State::Sent, Some(Unknown)) if checks_before_repeat => Self::CheckingDoubt,
            // The reason says `refused` although the repeat was rejected. This phase has no stored
            // value of its own, because the columns must stay as release 0.1.0 reads them.
            (State::Sent, Some(Refused)) => Self::CheckingRejection,
            (State::Sent, _) => Self::InFlight,
            (State::Failed, _) => Self::Failed,
            (State::Uncertain, _) => Self::Uncertain,
            (State::Published, _) => Self::Published,
            (State::Completed, _) if delivery.due_at.is_some() => Self::Rechecking,
            (State::Completed, _) => Self::Completed,
            (State::Rejected, _) => Self::Rejected,
            (State::Cancelled, _) => Self::Cancelled,
        }
    }
}
