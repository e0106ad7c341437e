//! All that the checker is told: what really happened, and what the sender wrote down.

use onceward_protocol::Time;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, OperatorCommand};
use strum::{IntoStaticStr, VariantArray};

use crate::scenario::Fault;

/// An operation's place in commit order.
pub(crate) type Op = usize;

pub(crate) type History = Vec<(Time, Fact)>;

#[derive(Debug, PartialEq)]
pub(crate) enum Fact {
    /// The sender committed this log.
    Logged(Op, Cause, DeliveryState),
    /// This befell the operation, whether or not its sender ever hears of it.
    Befell(Op, Deed),
    Struck(Fault),
    /// The faults stopped hours ago, and no person has done anything since.
    Healed,
    /// People have since dealt with whatever was waiting for them.
    ClearedUp,
    /// The run was given up, since its work never ended.
    Livelock,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Enqueued,
    Due,
    /// About this attempt.
    Heard(i32, DeliveryEvent),
    Ordered(OperatorCommand),
    /// It has been given its ordering key, or has given way.
    Turn,
    /// The sender's database has gone back to a backup, and the delivery has been put in doubt.
    WentBack,
}

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr)]
pub(crate) enum Deed {
    /// The receiver's handler started.
    Ran(Try),
    Applied(Try),
    Rejected,
    /// The receiver committed a failure of this attempt.
    Failed(i32),
    /// The receiver's operator made a decision on its record.
    Decided(Decision),
    /// Its record left the open ones.
    Closed,
    /// Its inbox row was purged.
    Forgotten,
    /// A person who was told `too_old` looked, found no effect, and had it run or amended.
    Vouched,
    /// It was discarded or cancelled with no tombstone, since another payload has its ID.
    LeftToRival,
    /// The other payload under its ID took effect.
    RivalApplied,
    /// The inbox row of that other payload was purged.
    RivalForgotten,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Try {
    Attempt(i32),
    ByOperator,
}

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr, VariantArray)]
pub(crate) enum Decision {
    Replay,
    Discard,
    Restore,
    Amend,
}
