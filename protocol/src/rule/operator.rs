//! What a person's order does to a delivery.

use strum::{EnumString, VariantNames};

use super::{Log, Rule, State, Why};
use crate::terms::{Medium, Replay};

/// A person's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Try a stopped delivery again, with a new budget and deadline, or a waiting one now.
    Replay {
        /// Also where the destination might apply it a second time.
        despite_risk: bool,
    },
    /// Make sure that it is never applied, where that can still be made sure.
    Cancel,
    /// Settle it by hand.
    Resolve {
        /// What the person says became of it.
        resolution: Resolution,
        /// Without waiting for a receiver's promise.
        force: bool,
    },
    /// Send a rejected delivery again.
    Reopen,
}

/// What a person says became of a delivery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Resolution {
    /// Its effect is there, by hand if need be.
    Applied,
    /// It is not wanted.
    Cancelled,
}

impl Order {
    /// Its name in the decision log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Replay { .. } => "replay",
            Self::Cancel => "cancel",
            Self::Resolve { resolution: Resolution::Applied, force: false } => "resolve as applied",
            Self::Resolve { resolution: Resolution::Applied, force: true } => "force as applied",
            Self::Resolve { resolution: Resolution::Cancelled, force: false } => {
                "resolve as cancelled"
            }
            Self::Resolve { resolution: Resolution::Cancelled, force: true } => {
                "force as cancelled"
            }
            Self::Reopen => "reopen",
        }
    }
}

impl Rule<'_> {
    /// The log after an order, or why the order does not apply.
    pub fn on_order(&self, log: &Log, order: Order) -> Result<Log, &'static str> {
        match (order, log.state) {
            (Order::Reopen, State::Rejected) => {
                Ok(Log { reopened_after: log.attempt, ..self.reopen(log, Why::Operator) })
            }
            (Order::Reopen, _) => Err("it is not rejected"),
            (_, state) if state.is_final() => Err("it is already final"),
            (Order::Resolve { resolution, force: true }, _) => {
                Ok(self.by_hand(log, resolution, Why::Unverified))
            }
            _ if log.awaits_tombstone() => {
                Err("its receiver is being asked for a tombstone; wait, or resolve it by force")
            }

            (Order::Replay { .. }, State::Sent) => Err("an attempt is out"),
            (Order::Replay { .. }, State::Pending) if log.attempt == 0 => {
                Err("it has not been tried yet")
            }
            (Order::Replay { .. }, State::Pending) => {
                Ok(Log { due_at: Some(self.now), ..log.clone() })
            }
            (Order::Replay { despite_risk: false }, _) if self.could_double(log) => Err(
                "it may have been applied, and its destination would not notice a repeat; check, then replay it by its ID",
            ),
            (Order::Replay { .. }, _)
                if log.why == Some(Why::TooOld)
                    || (log.in_doubt && self.is_key_forgotten(log, self.now)) =>
            {
                Ok(self.reopen(log, Why::OperatorDespiteAge))
            }
            (Order::Replay { .. }, _) => Ok(self.reopen(log, Why::Operator)),

            (Order::Cancel, _) if self.may_be_with_receiver(log) => {
                Ok(self.ask_for_tombstone(log, Resolution::Cancelled))
            }
            (Order::Resolve { resolution, .. }, _) if self.may_be_with_receiver(log) => {
                Ok(self.ask_for_tombstone(log, resolution))
            }
            (_, State::Sent) => {
                Err("an attempt is out; wait for its outcome, or resolve it by force")
            }
            (Order::Cancel, _) if log.in_doubt => {
                Err("it may have been applied; check at its destination, then resolve it")
            }
            (Order::Cancel, _) => Ok(self.by_hand(log, Resolution::Cancelled, Why::ByHand)),
            (Order::Resolve { resolution, .. }, _) => {
                Ok(self.by_hand(log, resolution, Why::ByHand))
            }
        }
    }

    /// Whether a replay might take effect a second time.
    fn could_double(&self, log: &Log) -> bool {
        match self.terms.medium {
            Medium::Receiver => log.why == Some(Why::TooOld),
            Medium::Exchange => false,
            // A restored log does not know when the first request left, nor a new URL its key.
            Medium::Http { replay: Replay::Idempotent { .. }, .. }
                if !matches!(log.why, Some(Why::SenderRestored | Why::UrlChanged)) =>
            {
                log.in_doubt && self.is_key_forgotten(log, self.now)
            }
            Medium::Http { .. } => log.in_doubt,
        }
    }

    /// A copy in a queue or an error store could still be applied, whatever we write down here.
    pub(super) fn may_be_with_receiver(&self, log: &Log) -> bool {
        let never_left = log.attempt == 0 || (log.attempt == 1 && log.why == Some(Why::Refused));
        self.terms.medium == Medium::Receiver && (log.in_doubt || !never_left)
    }

    fn ask_for_tombstone(&self, log: &Log, resolution: Resolution) -> Log {
        Log {
            state: if log.state.is_stopped() { log.state } else { State::Sent },
            due_at: Some(self.now),
            why: Some(if resolution == Resolution::Applied {
                Why::Resolving
            } else {
                Why::Cancelling
            }),
            ..log.clone()
        }
    }

    fn by_hand(&self, log: &Log, resolution: Resolution, why: Why) -> Log {
        let state = match (resolution, self.terms.medium) {
            (Resolution::Cancelled, _) => State::Cancelled,
            (Resolution::Applied, Medium::Exchange) => State::Published,
            (Resolution::Applied, _) => State::Completed,
        };
        Log { state, in_doubt: false, due_at: None, why: Some(why), ..log.clone() }
    }
}
