//! The sender's rule: the state machine of a delivery, as pure functions of its retry policy, its
//! stored state and the time.
//!
//! [`Rule::on_due`] says what to do when a delivery's time has come, [`Rule::on_event`] applies
//! what the sender has learned, and [`Rule::on_command`] applies a person's decision.
//!
//! The rule never takes an unknown outcome for a failure. A delivery becomes `failed` or `rejected`
//! only with proof that none of its attempts was applied.

mod command;
mod doubt;
mod event;
mod state;

use std::time::Duration;

pub use self::command::{OperatorCommand, Resolution};
pub use self::event::DeliveryEvent;
use self::state::Phase;
pub use self::state::{DeliveryState, State, StateReason};
use crate::Time;
use crate::policy::{DestinationKind, Replay, RetryPolicy, after};

const MOST_PACKED_ATTEMPTS: i32 = 3;

/// What to do for a delivery that has come due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Log an attempt, and then send it.
    Attempt,
    /// Ask the destination what became of the delivery.
    Check,
    /// Send nothing. Only the stored state changes.
    None,
}

/// Everything that the rule depends on, besides the delivery's own state.
#[derive(Clone, Copy, Debug)]
pub struct Rule<'a> {
    /// The retry policy of the delivery's route.
    pub policy: &'a RetryPolicy,
    /// The current time, by the database's clock.
    pub now: Time,
    /// A random number from 0 to 1, which keeps the retries of many deliveries apart.
    pub jitter: f64,
}

impl Rule<'_> {
    /// Decides what to do now that the delivery is due. Commit the new state before doing it.
    pub fn on_due(&self, delivery: &DeliveryState) -> (Action, DeliveryState) {
        let check = |next_at| (Action::Check, delivery.due(next_at));
        match self.phase(delivery) {
            Phase::Queued | Phase::BackingOff => match self.stop_reason(delivery, self.now) {
                // Only a receiver's answer may stop its delivery, so an outage expires nothing.
                Some(reason) if !self.is_to_receiver() => {
                    (Action::None, self.stop(delivery, reason))
                }
                _ => (Action::Attempt, self.start_attempt(delivery)),
            },
            Phase::QueuedForCheck => {
                let budget_from = delivery.budget_from.or(Some(self.now));
                let checking = delivery.due(self.answer_overdue_at());
                (Action::Check, DeliveryState { state: State::Sent, budget_from, ..checking })
            }
            _ if !self.policy.can_be_checked() => match delivery.state {
                // The relay that made the attempt never reported, so it has probably died.
                State::Sent => {
                    let event = DeliveryEvent::Interrupted;
                    (Action::None, self.on_event(delivery, delivery.attempt, event))
                }
                _ => (Action::None, DeliveryState { due_at: None, ..delivery.clone() }),
            },
            _ if delivery.state.is_stopped() => check(self.recheck_at(delivery)),
            // It stays overdue, but goes behind the deliveries that have waited longer for a check.
            _ if self.is_to_receiver() => check(self.now),
            _ => check(self.answer_overdue_at()),
        }
    }

    /// Whether the next attempt of a pending delivery may travel in a pack. One that has failed
    /// travels alone, and so does one that has been skipped three times, which keeps its log short.
    ///
    /// With `max_attempts = 1` nothing is packed. A relay of release 0.1.0 would count a skipped
    /// attempt, and stop the delivery.
    pub fn may_pack(&self, delivery: &DeliveryState) -> bool {
        self.is_to_receiver()
            && self.policy.retry.max_attempts > 1
            && delivery.state == State::Pending
            && delivery.spent == 0
            && delivery.attempt < MOST_PACKED_ATTEMPTS
            && matches!(
                delivery.reason,
                None | Some(StateReason::Absent | StateReason::NeverArrived)
            )
    }

    /// Applies an event about the given attempt. The caller has checked that the event is about
    /// this delivery's fingerprint.
    pub fn on_event(
        &self,
        delivery: &DeliveryState,
        attempt: i32,
        event: DeliveryEvent,
    ) -> DeliveryState {
        if let Some(finished) = self.final_outcome(delivery, attempt, event) {
            return finished;
        }
        let is_latest = attempt == delivery.attempt;
        // Each of these functions returns `None` for an event that changes nothing in its phase.
        let next = match self.phase(delivery) {
            Phase::Cancelled => self.when_cancelled(delivery, event),
            Phase::AwaitingTombstone(resolution) => {
                self.when_awaiting_tombstone(delivery, resolution, is_latest, event)
            }
            // In the remaining phases, an event about an earlier attempt is out of date.
            _ if !is_latest => None,
            Phase::InFlight => self.when_in_flight(delivery, event),
            Phase::CheckingDoubt => self.when_checking_doubt(delivery, event),
            Phase::CheckingRejection => self.when_checking_rejection(delivery, event),
            Phase::BackingOff => self.when_backing_off(delivery, event),
            Phase::Failed => self.when_failed(delivery, event),
            Phase::Uncertain => self.when_uncertain(delivery, event),
            Phase::Rechecking => Some(self.when_rechecking(delivery, event)),
            // The next step was chosen with the last attempt's outcome already known.
            Phase::Queued | Phase::QueuedForCheck => None,
            Phase::Published | Phase::Completed | Phase::Rejected => None,
        };
        next.unwrap_or_else(|| delivery.clone())
    }

    /// The final state that the event proves, if any. These events can count in any phase.
    fn final_outcome(
        &self,
        delivery: &DeliveryState,
        attempt: i32,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        let is_open = !delivery.state.is_final();
        let (state, is_proved) = match event {
            // An effect stands, whichever attempt caused it and however late we hear of it.
            DeliveryEvent::Completed => (State::Completed, true),
            DeliveryEvent::Rejected => (State::Rejected, self.rejection_counts(delivery, attempt)),
            DeliveryEvent::RequestRejected => (
                State::Rejected,
                is_open && !delivery.in_doubt && self.rejection_counts(delivery, attempt),
            ),
            DeliveryEvent::Cancelled => (State::Cancelled, is_open && !delivery.awaits_tombstone()),
            DeliveryEvent::Published => (State::Published, is_open && !delivery.awaits_tombstone()),
            _ => return None,
        };
        is_proved.then(|| delivery.finished(state, None))
    }

    /// Whether a rejection of the given attempt still speaks for the whole delivery.
    fn rejection_counts(&self, delivery: &DeliveryState, attempt: i32) -> bool {
        let is_overruled = delivery.state == State::Completed
            || delivery.reason == Some(StateReason::ByHand)
            || attempt <= delivery.reopened_after;
        // A receiver keeps later attempts out once it has rejected one, but an endpoint may still
        // apply a later request. After a restore, there may be one that the database has forgotten.
        let may_have_later_request = (attempt != delivery.attempt && !self.is_to_receiver())
            || delivery.reason == Some(StateReason::SenderRestored)
            || matches!(self.phase(delivery), Phase::QueuedForCheck | Phase::CheckingDoubt);
        !is_overruled && !may_have_later_request
    }

    fn when_in_flight(
        &self,
        delivery: &DeliveryState,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        Some(match event {
            DeliveryEvent::Transient { retry_after } => {
                self.repeat(&delivery.proved_unapplied(), StateReason::Transient, retry_after)
            }
            DeliveryEvent::Parked | DeliveryEvent::Held | DeliveryEvent::TooOld => {
                return self.stopped_by_receiver(delivery, event);
            }
            DeliveryEvent::InProgress => {
                self.check_again(delivery, self.policy.timeout.min(self.wait_for_check(delivery)))
            }
            DeliveryEvent::Absent { as_of } => self.after_absence(&delivery.doubted(), as_of),
            // Only a delivery that had spent nothing is packed, so a new budget is a refund. It
            // stays in doubt, because a second copy of the pack could still run it.
            DeliveryEvent::Skipped => self.requeue(&delivery.doubted(), StateReason::Absent),
            DeliveryEvent::NeverArrived => {
                self.repeat(&delivery.refunded(), StateReason::NeverArrived, None)
            }
            DeliveryEvent::NotApplied { retry_after } => {
                self.repeat(delivery, StateReason::Transient, retry_after)
            }
            DeliveryEvent::Refused => self.stop(delivery, StateReason::Refused),
            DeliveryEvent::Redirected => self.stop(&delivery.doubted(), StateReason::Redirected),
            DeliveryEvent::Unknown { retry_after } => self.after_unknown(delivery, retry_after),
            DeliveryEvent::Interrupted => self.after_unknown(&delivery.refunded(), None),
            // An earlier request is in doubt, and this one may have been rejected because of it.
            DeliveryEvent::RequestRejected => match self.policy.can_be_checked() {
                true => self.check_again(&delivery.because(StateReason::Refused), Duration::ZERO),
                false => self.stop(delivery, StateReason::Refused),
            },
            DeliveryEvent::Completed
            | DeliveryEvent::Rejected
            | DeliveryEvent::Cancelled
            | DeliveryEvent::Published
            | DeliveryEvent::Restored => return None,
        })
    }

    fn when_checking_doubt(
        &self,
        delivery: &DeliveryState,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        match event {
            // A late report on the logged attempt says nothing about a forgotten request.
            DeliveryEvent::NeverArrived
            | DeliveryEvent::NotApplied { .. }
            | DeliveryEvent::RequestRejected => Some(self.after_unknown(delivery, None)),
            _ => self.when_in_flight(delivery, event),
        }
    }

    fn when_checking_rejection(
        &self,
        delivery: &DeliveryState,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        match event {
            // Another repeat would be rejected too, and the earlier request may yet be applied.
            DeliveryEvent::Absent { .. } => {
                Some(self.stop(&delivery.doubted(), StateReason::Refused))
            }
            _ => self.when_in_flight(delivery, event),
        }
    }

    fn when_backing_off(
        &self,
        delivery: &DeliveryState,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        match event {
            // The attempt that seemed lost did arrive, and failed. That removes the doubt.
            DeliveryEvent::Transient { retry_after } if delivery.in_doubt => {
                Some(self.repeat(&delivery.proved_unapplied(), StateReason::Transient, retry_after))
            }
            _ => self.stopped_by_receiver(delivery, event),
        }
    }

    fn when_failed(&self, delivery: &DeliveryState, event: DeliveryEvent) -> Option<DeliveryState> {
        match event {
            DeliveryEvent::Held => self.stopped_by_receiver(delivery, event),
            // The error record that was our proof has gone, and an operator may have replayed it.
            DeliveryEvent::TooOld if self.may_be_with_receiver(delivery) => {
                self.stopped_by_receiver(delivery, event)
            }
            _ => None,
        }
    }

    /// Late evidence can prove that nothing was applied, but only a person restarts the delivery.
    fn when_uncertain(
        &self,
        delivery: &DeliveryState,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        match event {
            DeliveryEvent::Transient { .. } => {
                Some(DeliveryState { state: State::Failed, ..delivery.proved_unapplied() })
            }
            DeliveryEvent::Parked | DeliveryEvent::Held => {
                self.stopped_by_receiver(delivery, event)
            }
            _ => None,
        }
    }

    /// A person has taken the delivery over, so nothing is sent until the receiver's final answer.
    fn when_awaiting_tombstone(
        &self,
        delivery: &DeliveryState,
        resolution: Resolution,
        is_latest: bool,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        let rests_on_error_record =
            delivery.state == State::Failed && self.may_be_with_receiver(delivery);
        match event {
            DeliveryEvent::Cancelled => {
                Some(self.settle_by_hand(delivery, resolution, StateReason::ByHand))
            }
            // As in `when_failed`, the proof has gone. The person's request still stands.
            DeliveryEvent::TooOld if is_latest && rests_on_error_record => {
                Some(self.stop(&delivery.doubted(), resolution.while_waiting()))
            }
            DeliveryEvent::Rejected => None,
            _ => Some(delivery.due(self.recheck_at(delivery))),
        }
    }

    fn when_cancelled(
        &self,
        delivery: &DeliveryState,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        // A forced cancellation never had proof, and taking a discard back supplies none.
        let in_doubt = delivery.reason == Some(StateReason::Unverified);
        // A person here cancelled it for good. Only a receiver that has forgotten that can restore it.
        (event == DeliveryEvent::Restored && delivery.reason != Some(StateReason::ByHand))
            .then(|| self.stop(&DeliveryState { in_doubt, ..delivery.clone() }, StateReason::Held))
    }

    fn when_rechecking(&self, delivery: &DeliveryState, event: DeliveryEvent) -> DeliveryState {
        match event {
            DeliveryEvent::InProgress => delivery.due(after(self.now, self.policy.timeout)),
            DeliveryEvent::Absent { .. }
            | DeliveryEvent::Skipped
            | DeliveryEvent::Transient { .. }
            | DeliveryEvent::Parked
            | DeliveryEvent::Held => self.requeue(delivery, StateReason::LostByReceiver),
            // `TooOld` means that it was purged before the backup, so the backup has its effect.
            _ => DeliveryState { due_at: None, ..delivery.clone() },
        }
    }

    /// Stops the delivery if the event is a receiver's word that another attempt would not run.
    fn stopped_by_receiver(
        &self,
        delivery: &DeliveryState,
        event: DeliveryEvent,
    ) -> Option<DeliveryState> {
        Some(match event {
            DeliveryEvent::Parked => self.stop(&delivery.proved_unapplied(), StateReason::Parked),
            DeliveryEvent::Held => self.stop(&delivery.proved_unapplied(), StateReason::Held),
            DeliveryEvent::TooOld => self.stop(&delivery.doubted(), StateReason::TooOld),
            _ => return None,
        })
    }

    /// After an unknown outcome: asks if the destination can be asked, and else repeats if that
    /// is safe.
    fn after_unknown(
        &self,
        delivery: &DeliveryState,
        retry_after: Option<Duration>,
    ) -> DeliveryState {
        match self.policy.destination_kind {
            DestinationKind::Receiver => delivery.due(self.now),
            DestinationKind::Http { status_url: true, .. } => {
                let wait = self.wait_for_check(delivery).max(retry_after.unwrap_or_default());
                self.check_again(delivery, wait)
            }
            DestinationKind::Exchange
            | DestinationKind::Http { replay: Replay::Idempotent { .. }, .. } => {
                self.repeat(&delivery.doubted(), StateReason::Unknown, retry_after)
            }
            DestinationKind::Http { .. } => {
                self.stop(&delivery.doubted(), StateReason::ReplayNotAllowed)
            }
        }
    }

    /// After a check that started at `as_of` found no trace of the delivery.
    fn after_absence(&self, delivery: &DeliveryState, as_of: Time) -> DeliveryState {
        // Before this time, the request may be on its way, or a paused relay may still write it.
        let settled_at = |settle| after(delivery.lease_ends_at.unwrap_or(self.now), settle);
        match self.policy.replay() {
            Some(Replay::Never) => self.stop(delivery, StateReason::ReplayNotAllowed),
            Some(Replay::IfAbsent { settle }) if as_of < settled_at(settle) => {
                let wait = (settled_at(settle) - self.now).to_std().unwrap_or_default();
                self.check_again(delivery, wait)
            }
            // The check has answered whatever reason there was to make it.
            _ => {
                let checked = DeliveryState { reason: None, ..delivery.clone() };
                self.repeat(&checked, StateReason::Absent, None)
            }
        }
    }

    fn start_attempt(&self, delivery: &DeliveryState) -> DeliveryState {
        DeliveryState {
            state: State::Sent,
            attempt: delivery.attempt.saturating_add(1),
            spent: delivery.spent.saturating_add(1),
            first_sent_at: delivery.first_sent_at.or(Some(self.now)),
            budget_from: delivery.budget_from.or(Some(self.now)),
            lease_ends_at: Some(after(self.now, self.policy.timeout)),
            reason: None,
            ..delivery.due(self.answer_overdue_at())
        }
    }

    /// Schedules another attempt, or stops the delivery now if that attempt would be forbidden.
    fn repeat(
        &self,
        delivery: &DeliveryState,
        reason: StateReason,
        retry_after: Option<Duration>,
    ) -> DeliveryState {
        let backoff = self.policy.backoff().before_retry(delivery.attempt, self.jitter);
        let at = after(self.now, backoff.max(retry_after.unwrap_or_default()));
        let is_outage = self.is_to_receiver() && reason == StateReason::NeverArrived;
        match self.stop_reason(delivery, at) {
            Some(stop_reason) if !is_outage => self.stop(delivery, stop_reason),
            _ => DeliveryState { state: State::Pending, reason: Some(reason), ..delivery.due(at) },
        }
    }

    /// Schedules another check, or stops the delivery if that check would be past the deadline.
    fn check_again(&self, delivery: &DeliveryState, wait: Duration) -> DeliveryState {
        let at = after(self.now, wait);
        match !self.is_to_receiver() && self.is_past_deadline(delivery, at) {
            true => self.stop(&delivery.doubted(), StateReason::Deadline),
            false => delivery.due(at),
        }
    }

    /// Makes the delivery due now, with a new budget and deadline.
    fn requeue(&self, delivery: &DeliveryState, reason: StateReason) -> DeliveryState {
        let queued = delivery.because(reason).due(self.now);
        DeliveryState { state: State::Pending, spent: 0, budget_from: None, ..queued }
    }

    /// Leaves the delivery to a person: as `uncertain` if it is in doubt, and else as `failed`.
    pub fn stop(&self, delivery: &DeliveryState, reason: StateReason) -> DeliveryState {
        // A failure at a receiver is still checked, because the operator there can replay it.
        let is_worth_checking =
            self.policy.can_be_checked() && (delivery.in_doubt || self.is_to_receiver());
        DeliveryState {
            state: if delivery.in_doubt { State::Uncertain } else { State::Failed },
            due_at: is_worth_checking.then(|| self.recheck_at(delivery)),
            ..delivery.because(reason)
        }
    }

    /// Why no attempt may start at the given time, or `None` if one may.
    fn stop_reason(&self, delivery: &DeliveryState, at: Time) -> Option<StateReason> {
        let could_double = delivery.in_doubt && self.is_past_dedup_window(delivery, at);
        let is_exhausted = i64::from(delivery.spent) >= i64::from(self.policy.retry.max_attempts);
        match (delivery.reason, self.policy.replay()) {
            (Some(StateReason::OperatorDespiteAge), _) => None,
            // The replay was safe when the person asked for it, but it may have had to wait.
            (Some(StateReason::Operator), _) => {
                could_double.then_some(StateReason::DedupWindowOver)
            }
            // An earlier policy allowed this repeat, and the policy now in force does not.
            (Some(StateReason::Unknown), Some(Replay::Never | Replay::IfAbsent { .. }))
            | (Some(StateReason::Absent), Some(Replay::Never)) => {
                Some(StateReason::ReplayNotAllowed)
            }
            _ if could_double => Some(StateReason::DedupWindowOver),
            _ if is_exhausted => Some(StateReason::Exhausted),
            _ => self.is_past_deadline(delivery, at).then_some(StateReason::Deadline),
        }
    }

    /// Whether a request that starts at the given time may arrive after its key was forgotten.
    fn is_past_dedup_window(&self, delivery: &DeliveryState, at: Time) -> bool {
        match (self.policy.replay(), delivery.first_sent_at) {
            (Some(Replay::Idempotent { dedup_window }), Some(first)) => {
                after(at, self.policy.timeout) > after(first, dedup_window)
            }
            _ => false,
        }
    }

    fn is_past_deadline(&self, delivery: &DeliveryState, at: Time) -> bool {
        delivery.budget_from.is_some_and(|from| at > after(from, self.policy.deadline()))
    }

    /// When the answer to something sent now is overdue. The relay that makes an HTTP request
    /// reports the timeout itself, so the other relays give it one more second to do so.
    fn answer_overdue_at(&self) -> Time {
        let grace = Duration::from_secs(self.policy.replay().is_some().into());
        after(self.now, self.policy.timeout + grace)
    }

    fn wait_for_check(&self, delivery: &DeliveryState) -> Duration {
        self.policy.backoff().before_check(delivery.overdue_by(self.now), self.jitter)
    }

    fn recheck_at(&self, delivery: &DeliveryState) -> Time {
        after(self.now, self.policy.backoff().before_recheck(delivery.overdue_by(self.now)))
    }

    fn phase(&self, delivery: &DeliveryState) -> Phase {
        Phase::of(delivery, self.policy)
    }

    fn is_to_receiver(&self) -> bool {
        self.policy.destination_kind == DestinationKind::Receiver
    }
}

#[cfg(test)]
mod tests;
