//! The checker's only input: what really happened, and what the sender stored.

use onceward_protocol::Time;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, OperatorCommand};
use strum::{IntoStaticStr, VariantArray};

use crate::scenario::Fault;

/// An operation's index in commit order.
pub(crate) type Op = usize;

pub(crate) type History = Vec<(Time, Fact)>;

#[derive(Debug, PartialEq)]
pub(crate) enum Fact {
    /// The sender committed this state.
    Stored(Op, Cause, DeliveryState),
    /// This happened to the operation, whether or not its sender ever learns of it.
    Happened(Op, Occurrence),
    /// A relay has told the breaker whether its attempt at the operation failed.
    Judged(Op, bool),
    /// The breaker has opened or closed. Only the coverage reads this.
    Breaker(&'static str),
    Injected(Fault),
    /// The faults stopped hours ago, and no person has done anything since.
    Healed,
    /// People have since dealt with whatever was waiting for them.
    CleanedUp,
    /// The run was abandoned because its work never ended.
    Livelock,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Enqueued,
    Due,
    /// The sender learned of this event about the attempt with this number.
    Learned(i32, DeliveryEvent),
    Commanded(OperatorCommand),
    /// The delivery got its ordering key, or gave it up to an earlier one.
    OrderingKey,
    /// The sender's database has gone back to a backup, and the delivery has been put in doubt.
    WentBack,
}

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr)]
pub(crate) enum Occurrence {
    /// The receiver's handler started.
    Ran(RunBy),
    Applied(RunBy),
    Rejected,
    /// Its turn came in a run, because the operation before it was in the inbox.
    Followed,
    /// It was in a run, behind an operation that did not settle.
    Skipped,
    /// The receiver committed a failure of this attempt.
    Failed(i32),
    /// The receiver's operator made a decision on its record.
    Decided(Decision),
    /// Its error record was closed.
    Closed,
    /// Its inbox row was purged.
    Forgotten,
    /// A person looked, found no effect, and had it run again or amended despite a warning.
    Vouched,
    /// It was discarded or cancelled without a tombstone, because another payload has its ID.
    LeftToRival,
    /// The other payload under its ID took effect.
    RivalApplied,
    /// The inbox row of that other payload was purged.
    RivalForgotten,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RunBy {
    Attempt(i32),
    Operator,
}

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr, VariantArray)]
pub(crate) enum Decision {
    Replay,
    Discard,
    Restore,
    Amend,
}
