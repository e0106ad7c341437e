//! What the owner has written down about a delivery.

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::Time;

/// Where a delivery stands.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// Waiting for its time, its turn or its next attempt.
    Pending,
    /// An attempt is out and its outcome is not known yet.
    Sent,
    /// An exchange took it and routed it.
    Published,
    /// The destination applied it.
    Completed,
    /// The destination's business said no.
    Rejected,
    /// It never left, or the receiver has promised not to apply it.
    Cancelled,
    /// Proved not applied, and no retry will follow.
    Failed,
    /// It may or may not have been applied, and no retry will follow.
    Uncertain,
}

impl State {
    /// Whether nothing more is to be done or decided.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Published | Self::Completed | Self::Rejected | Self::Cancelled)
    }

    /// Whether it waits for a person's decision.
    pub fn is_stopped(self) -> bool {
        matches!(self, Self::Failed | Self::Uncertain)
    }
}

/// Why a delivery is to be repeated, why it stopped, or how a person settled it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum StateReason {
    /// The receiver failed for now.
    Transient,
    /// A check found no trace of the last attempt.
    Absent,
    /// The last attempt provably did not arrive.
    NeverArrived,
    /// The last outcome is unknown, and repeating is safe.
    Unknown,
    /// The receiver had completed it, and no longer knows of it.
    LostByReceiver,
    /// A person asked.
    Operator,
    /// A person asked, although the destination may have forgotten it.
    OperatorDespiteAge,
    /// The budget is spent.
    Exhausted,
    /// The next attempt would start past the deadline.
    Deadline,
    /// The outcome is unknown, and the agreement forbids a replay.
    ReplayNotAllowed,
    /// The destination may have forgotten the idempotency key.
    DedupWindowOver,
    /// The receiver keeps it in its error store.
    Parked,
    /// The receiver's operator has taken it over.
    Held,
    /// The receiver no longer remembers that far back.
    TooOld,
    /// The broker or the endpoint will not take it as it is, or as we are set up.
    Refused,
    /// The endpoint answered with a redirect that may follow an effect.
    Redirected,
    /// This database was restored, and its log may lack attempts that were made.
    SenderRestored,
    /// The step's URL has changed, and the new one may know nothing of a request to the old.
    UrlChanged,
    /// Its payload has been erased, so it cannot be sent again.
    Erased,
    /// A person has cancelled it, and the receiver is being asked for a tombstone.
    Cancelling,
    /// A person has applied it by hand, and the receiver is being asked for a tombstone.
    Resolving,
    /// A person settled it.
    ByHand,
    /// A person settled it without the receiver's promise.
    Unverified,
}

/// What the log says of a delivery so far.
#[derive(Clone, Debug, PartialEq)]
pub struct DeliveryState {
    /// Where it stands.
    pub state: State,
    /// The number of its latest attempt, or 0.
    pub attempt: i32,
    /// The attempts that count against the budget.
    pub spent: i32,
    /// The last attempt whose rejection a person has reopened, or 0.
    pub reopened_after: i32,
    /// An attempt before the one that is out, if one is, may have been applied.
    pub in_doubt: bool,
    /// When the first attempt left.
    pub first_sent_at: Option<Time>,
    /// When the deadline began to run: the first attempt, or the first since a person's replay.
    pub budget_from: Option<Time>,
    /// When the relay that made the latest attempt had to give it up.
    pub lease_ends_at: Option<Time>,
    /// When the next attempt or check is due. On a completed delivery: a recheck is wanted.
    pub due_at: Option<Time>,
    /// Why it is to be repeated, or why it stopped.
    pub why: Option<StateReason>,
}

impl DeliveryState {
    /// The log of a delivery that has never been tried.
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
            why: None,
        }
    }

    /// Whether a person waits for the receiver's promise never to apply it.
    pub fn awaits_tombstone(&self) -> bool {
        matches!(self.why, Some(StateReason::Cancelling | StateReason::Resolving))
    }
}
