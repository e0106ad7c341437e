//! What a person's order does to a delivery.

use strum::{EnumString, VariantNames};

use super::{DeliveryState, Rule, State, StateReason};
use crate::terms::{DestinationKind, Replay};

/// A person's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperatorCommand {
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

impl OperatorCommand {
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
    pub fn on_command(
        &self,
        log: &DeliveryState,
        order: OperatorCommand,
    ) -> Result<DeliveryState, &'static str> {
        match (order, log.state) {
            (OperatorCommand::Reopen, State::Rejected) => Ok(DeliveryState {
                reopened_after: log.attempt,
                ..self.reopen(log, StateReason::Operator)
            }),
            (OperatorCommand::Reopen, _) => Err("it is not rejected"),
            // No attempt is out and none will follow, so there is no promise to wait for.
            (OperatorCommand::Resolve { resolution, .. }, State::Rejected) => {
                Ok(self.by_hand(log, resolution, StateReason::ByHand))
            }
            (_, state) if state.is_final() => Err("it is already final"),
            (OperatorCommand::Resolve { resolution, force: true }, _) => {
                Ok(self.by_hand(log, resolution, StateReason::Unverified))
            }
            _ if log.awaits_tombstone() => {
                Err("its receiver is being asked for a tombstone; wait, or resolve it by force")
            }

            (OperatorCommand::Replay { .. }, State::Sent) => Err("an attempt is out"),
            (OperatorCommand::Replay { .. }, State::Pending) if log.attempt == 0 => {
                Err("it has not been tried yet")
            }
            (OperatorCommand::Replay { .. }, State::Pending) => {
                Ok(DeliveryState { due_at: Some(self.now), ..log.clone() })
            }
            (OperatorCommand::Replay { despite_risk: false }, _) if self.could_double(log) => Err(
                "it may have been applied, and its destination would not notice a repeat; check, then replay it by its ID",
            ),
            (OperatorCommand::Replay { .. }, _)
                if log.why == Some(StateReason::TooOld)
                    || (log.in_doubt && self.is_key_forgotten(log, self.now)) =>
            {
                Ok(self.reopen(log, StateReason::OperatorDespiteAge))
            }
            (OperatorCommand::Replay { .. }, _) => Ok(self.reopen(log, StateReason::Operator)),

            (OperatorCommand::Cancel, _) if self.may_be_with_receiver(log) => {
                Ok(self.ask_for_tombstone(log, Resolution::Cancelled))
            }
            (OperatorCommand::Resolve { resolution, .. }, _) if self.may_be_with_receiver(log) => {
                Ok(self.ask_for_tombstone(log, resolution))
            }
            (_, State::Sent) => {
                Err("an attempt is out; wait for its outcome, or resolve it by force")
            }
            (OperatorCommand::Cancel, _) if log.in_doubt => {
                Err("it may have been applied; check at its destination, then resolve it")
            }
            (OperatorCommand::Cancel, _) => {
                Ok(self.by_hand(log, Resolution::Cancelled, StateReason::ByHand))
            }
            (OperatorCommand::Resolve { resolution, .. }, _) => {
                Ok(self.by_hand(log, resolution, StateReason::ByHand))
            }
        }
    }

    /// Whether a replay might take effect a second time.
    fn could_double(&self, log: &DeliveryState) -> bool {
        match self.terms.medium {
            DestinationKind::Receiver => log.why == Some(StateReason::TooOld),
            DestinationKind::Exchange => false,
            // A restored log does not know when the first request left, nor a new URL its key.
            DestinationKind::Http { replay: Replay::Idempotent { .. }, .. }
                if !matches!(
                    log.why,
                    Some(StateReason::SenderRestored | StateReason::UrlChanged)
                ) =>
            {
                log.in_doubt && self.is_key_forgotten(log, self.now)
            }
            DestinationKind::Http { .. } => log.in_doubt,
        }
    }

    /// A copy in a queue or an error store could still be applied, whatever we write down here.
    pub(super) fn may_be_with_receiver(&self, log: &DeliveryState) -> bool {
        let never_left =
            log.attempt == 0 || (log.attempt == 1 && log.why == Some(StateReason::Refused));
        self.terms.medium == DestinationKind::Receiver && (log.in_doubt || !never_left)
    }

    fn ask_for_tombstone(&self, log: &DeliveryState, resolution: Resolution) -> DeliveryState {
        DeliveryState {
            state: if log.state.is_stopped() { log.state } else { State::Sent },
            due_at: Some(self.now),
            why: Some(if resolution == Resolution::Applied {
                StateReason::Resolving
            } else {
                StateReason::Cancelling
            }),
            ..log.clone()
        }
    }

    fn by_hand(
        &self,
        log: &DeliveryState,
        resolution: Resolution,
        why: StateReason,
    ) -> DeliveryState {
        let state = match (resolution, self.terms.medium) {
            (Resolution::Cancelled, _) => State::Cancelled,
            (Resolution::Applied, DestinationKind::Exchange) => State::Published,
            (Resolution::Applied, _) => State::Completed,
        };
        DeliveryState { state, in_doubt: false, due_at: None, why: Some(why), ..log.clone() }
    }
}
