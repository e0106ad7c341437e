//! What a person's command does to a delivery.

use strum::{EnumString, VariantNames};

use super::{DeliveryState, Phase, Rule, State, StateReason};
use crate::policy::{DestinationKind, Replay};

/// What a person can decide about a delivery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperatorCommand {
    /// Send a stopped delivery again, with a new budget and deadline. For a delivery that is
    /// waiting to be retried, skip the wait.
    Replay {
        /// Send it even if the destination might apply it a second time.
        despite_risk: bool,
    },
    /// Make sure that the delivery is never applied. This is refused if it may be too late.
    Cancel,
    /// Record what became of an unfinished delivery, or correct a wrong rejection.
    Resolve {
        /// What the person says became of it.
        resolution: Resolution,
        /// Do not wait for an attempt's outcome, or for a receiver's promise never to apply it.
        force: bool,
    },
    /// Send a rejected delivery again.
    Reopen,
}

/// What a person says became of a delivery.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    EnumString,
    VariantNames,
    serde::Serialize,
    serde::Deserialize,
)]
#[strum(serialize_all = "snake_case")]
pub enum Resolution {
    /// It has taken effect, or the person has brought the effect about by hand.
    Applied,
    /// It has not taken effect, and is no longer wanted.
    Cancelled,
}

impl Resolution {
    /// The reason that a delivery shows while its receiver is being asked for a tombstone.
    pub(super) fn while_waiting(self) -> StateReason {
        match self {
            Self::Applied => StateReason::Resolving,
            Self::Cancelled => StateReason::Cancelling,
        }
    }
}

impl OperatorCommand {
    /// The command's name in the decision log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Replay { .. } => "replay",
            Self::Cancel => "cancel",
            Self::Resolve { resolution, force } => match (resolution, force) {
                (Resolution::Applied, false) => "resolve as applied",
                (Resolution::Applied, true) => "force as applied",
                (Resolution::Cancelled, false) => "resolve as cancelled",
                (Resolution::Cancelled, true) => "force as cancelled",
            },
            Self::Reopen => "reopen",
        }
    }
}

/// The delivery's new state, or a sentence that tells the person why the command does not apply.
type Decided = Result<DeliveryState, &'static str>;

impl Rule<'_> {
    /// Applies a person's command, or says why it does not apply. These reasons are also the keys
    /// of `skipped` in JSON, so programs may rely on their wording.
    pub fn on_command(&self, delivery: &DeliveryState, command: OperatorCommand) -> Decided {
        match (command, self.phase(delivery)) {
            (OperatorCommand::Reopen, Phase::Rejected) => Ok(DeliveryState {
                reopened_after: delivery.attempt,
                ..self.requeue(delivery, StateReason::Operator)
            }),
            (OperatorCommand::Reopen, _) => Err("it is not rejected"),
            // No further attempt can run after a rejection, so there is no promise to wait for.
            (OperatorCommand::Resolve { resolution, .. }, Phase::Rejected) => {
                Ok(self.settle_by_hand(delivery, resolution, StateReason::ByHand))
            }
            _ if delivery.state.is_final() => Err("it is already final"),
            (OperatorCommand::Resolve { resolution, force: true }, _) => {
                Ok(self.settle_by_hand(delivery, resolution, StateReason::Unverified))
            }
            (_, Phase::AwaitingTombstone(_)) => {
                Err("its receiver is being asked for a tombstone; wait, or resolve it by force")
            }
            (OperatorCommand::Replay { despite_risk }, _) => self.replay(delivery, despite_risk),
            (OperatorCommand::Cancel, _) => self.cancel(delivery),
            (OperatorCommand::Resolve { resolution, .. }, _) => self.resolve(delivery, resolution),
        }
    }

    fn replay(&self, delivery: &DeliveryState, despite_risk: bool) -> Decided {
        let may_be_forgotten = delivery.reason == Some(StateReason::TooOld)
            || (delivery.in_doubt && self.is_past_dedup_window(delivery, self.now));
        match delivery.state {
            State::Sent => Err("an attempt is out"),
            State::Pending if delivery.attempt == 0 => Err("it has not been tried yet"),
            State::Pending => Ok(delivery.due(self.now)),
            _ if !despite_risk && self.replay_could_double(delivery) => {
                Err("it may have been applied, and its destination would not notice a repeat; \
                 check, then replay it by its ID")
            }
            _ if may_be_forgotten => Ok(self.requeue(delivery, StateReason::OperatorDespiteAge)),
            _ => Ok(self.requeue(delivery, StateReason::Operator)),
        }
    }

    /// Cancelling is resolving as cancelled, except that the person does not vouch for the outcome.
    fn cancel(&self, delivery: &DeliveryState) -> Decided {
        let cancelled = self.resolve(delivery, Resolution::Cancelled)?;
        match delivery.in_doubt && !cancelled.awaits_tombstone() {
            true => Err("it may have been applied; check at its destination, then resolve it"),
            false => Ok(cancelled),
        }
    }

    fn resolve(&self, delivery: &DeliveryState, resolution: Resolution) -> Decided {
        if self.may_be_with_receiver(delivery) {
            // A pending delivery becomes `sent`, so that relays check it and do not attempt it.
            let state = if delivery.state.is_stopped() { delivery.state } else { State::Sent };
            let waiting = delivery.because(resolution.while_waiting()).due(self.now);
            Ok(DeliveryState { state, ..waiting })
        } else if delivery.state == State::Sent {
            Err("an attempt is out; wait for its outcome, or resolve it by force")
        } else {
            Ok(self.settle_by_hand(delivery, resolution, StateReason::ByHand))
        }
    }

    /// Whether sending a stopped delivery again might make it take effect a second time.
    fn replay_could_double(&self, delivery: &DeliveryState) -> bool {
        // A restored database may not know when the first request left, and a new URL may not know
        // its key. In both cases the deduplication window is no protection.
        let is_window_known =
            !matches!(delivery.reason, Some(StateReason::SenderRestored | StateReason::UrlChanged));
        match self.policy.destination_kind {
            DestinationKind::Receiver => delivery.reason == Some(StateReason::TooOld),
            DestinationKind::Exchange => false,
            DestinationKind::Http { replay: Replay::Idempotent { .. }, .. } if is_window_known => {
                delivery.in_doubt && self.is_past_dedup_window(delivery, self.now)
            }
            DestinationKind::Http { .. } => delivery.in_doubt,
        }
    }

    /// Whether a copy may be in a receiver's queue or error store. Such a copy could still be
    /// applied, whatever the sender records.
    pub(super) fn may_be_with_receiver(&self, delivery: &DeliveryState) -> bool {
        let never_left = delivery.attempt == 0
            || (delivery.attempt == 1 && delivery.reason == Some(StateReason::Refused));
        self.is_to_receiver() && (delivery.in_doubt || !never_left)
    }

    pub(super) fn settle_by_hand(
        &self,
        delivery: &DeliveryState,
        resolution: Resolution,
        reason: StateReason,
    ) -> DeliveryState {
        let state = match (resolution, self.policy.destination_kind) {
            (Resolution::Cancelled, _) => State::Cancelled,
            (Resolution::Applied, DestinationKind::Exchange) => State::Published,
            (Resolution::Applied, _) => State::Completed,
        };
        delivery.finished(state, Some(reason))
    }
}
