//! What happens to a delivery when the record of its HTTP requests can no longer be trusted.

use super::{DeliveryState, Phase, Rule, State, StateReason};
use crate::Time;
use crate::policy::{Replay, after};

impl Rule<'_> {
    /// Puts an unfinished HTTP delivery in doubt because a database has gone back in time. A
    /// forgotten history may have sent its request at any time from `since` on.
    ///
    /// That is treated like a request whose answer was lost. A delivery that may go on keeps its
    /// due time, so it still waits for its `not_before` time and for its ordering key. Applying
    /// this twice gives the same state as applying it once.
    pub fn on_doubt(&self, delivery: &DeliveryState, since: Time) -> DeliveryState {
        let Some(replay) = self.policy.replay().filter(|_| !delivery.state.is_final()) else {
            return delivery.clone();
        };
        let doubted = DeliveryState {
            first_sent_at: Some(delivery.first_sent_at.unwrap_or(self.now).min(since)),
            // The forgotten request may have started just now, and still be on its way.
            lease_ends_at: delivery.lease_ends_at.max(Some(after(self.now, self.policy.timeout))),
            ..delivery.doubted()
        };
        let next_step_at = delivery.due_at.map_or(self.now, |due_at| due_at.max(self.now));
        let must_stop = delivery.state.is_stopped()
            || replay == Replay::Never
            || self.is_past_dedup_window(&doubted, next_step_at);
        match must_stop {
            true => self.stop(&doubted, StateReason::SenderRestored),
            false => doubted.because(StateReason::Unknown),
        }
    }

    /// Stops a delivery if its last request may have been applied at a URL that its step no longer
    /// has. The new URL may not know that request's key, so it is neither sent to nor asked.
    pub fn on_new_url(&self, delivery: &DeliveryState) -> DeliveryState {
        let may_be_applied = delivery.in_doubt || delivery.state == State::Sent;
        // A person who has asked for a replay has accepted that risk.
        if !may_be_applied || self.phase(delivery) == Phase::Queued {
            return delivery.clone();
        }
        DeliveryState { due_at: None, ..self.stop(&delivery.doubted(), StateReason::UrlChanged) }
    }
}
