//! The owner's rule: what becomes of a delivery, as a pure function of the agreement, the log
//! and the time.
//!
//! Two things hold throughout. An unknown outcome is never taken for a failure, and `failed` is
//! only ever said of what is proved not to have been applied.

mod log;
mod news;
mod operator;

use std::time::Duration;

pub use self::log::{DeliveryState, State, StateReason};
pub use self::news::DeliveryEvent;
pub use self::operator::{OperatorCommand, Resolution};
use crate::Time;
use crate::terms::{DestinationKind, Replay, RetryPolicy, after, backoff};

/// The longest that a stopped delivery goes without being asked about.
const LONGEST_RECHECK: Duration = Duration::from_secs(3600);

/// What to do for a delivery that has come due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Log an attempt and send it.
    Attempt,
    /// Ask the destination what became of it.
    Check,
    /// Nothing leaves; only the log changes.
    None,
}

/// Everything that the rule depends on, besides the log.
#[derive(Clone, Copy, Debug)]
pub struct Rule<'a> {
    /// The agreement.
    pub terms: &'a RetryPolicy,
    /// The time, by the database.
    pub now: Time,
    /// A random number from 0 to 1.
    pub jitter: f64,
}

impl Rule<'_> {
    /// What to do now that `log.due_at` has come, and the log to commit before doing it.
    pub fn on_due(&self, log: &DeliveryState) -> (Action, DeliveryState) {
        match log.state {
            State::Pending if self.must_ask_first(log) => {
                let budget_from = log.budget_from.or(Some(self.now));
                self.on_due(&DeliveryState { state: State::Sent, budget_from, ..log.clone() })
            }
            State::Pending => match self.obstacle(log, self.now) {
                // An outage expires nothing: only an answer from the receiver may.
                Some(why) if self.terms.medium != DestinationKind::Receiver => {
                    (Action::None, self.stop(log, why))
                }
                _ => (Action::Attempt, self.start_attempt(log)),
            },
            _ if self.terms.has_check() => {
                let due_at = match (log.state, self.terms.medium) {
                    (State::Failed | State::Uncertain, _) => self.recheck_at(log),
                    // Still overdue, but behind the others: the least recently asked go first.
                    (_, DestinationKind::Receiver) => self.now,
                    _ => self.lease_expiry(),
                };
                (Action::Check, DeliveryState { due_at: Some(due_at), ..log.clone() })
            }
            State::Sent => {
                (Action::None, self.on_event(log, log.attempt, DeliveryEvent::Interrupted))
            }
            _ => (Action::None, DeliveryState { due_at: None, ..log.clone() }),
        }
    }

    /// The log after news about the given attempt. The caller has matched the fingerprint.
    pub fn on_event(
        &self,
        log: &DeliveryState,
        attempt: i32,
        news: DeliveryEvent,
    ) -> DeliveryState {
        let finish = |state| DeliveryState {
            state,
            in_doubt: false,
            due_at: None,
            why: None,
            ..log.clone()
        };
        let proved_unapplied = DeliveryState { in_doubt: false, ..log.clone() };
        let maybe_applied = DeliveryState { in_doubt: true, ..log.clone() };
        match (log.state, news) {
            // What was applied stays applied, whichever attempt did it and however late we hear.
            (_, DeliveryEvent::Completed) => finish(State::Completed),
            (State::Completed, _) if log.due_at.is_some() && attempt == log.attempt => {
                self.on_recheck(log, news)
            }
            (State::Completed, _) => log.clone(),
            (_, DeliveryEvent::RequestRejected) if !log.in_doubt && !log.state.is_final() => {
                self.on_event(log, attempt, DeliveryEvent::Rejected)
            }
            (_, DeliveryEvent::Rejected)
                if self.must_ask_first(log)
                    || matches!(
                        log.why,
                        Some(StateReason::SenderRestored | StateReason::ByHand)
                    ) =>
            {
                log.clone()
            }
            (_, DeliveryEvent::Rejected) if attempt <= log.reopened_after => log.clone(),
            // Only a receiver keeps later attempts out. An endpoint may yet apply one.
            (_, DeliveryEvent::Rejected)
                if attempt != log.attempt && self.terms.medium != DestinationKind::Receiver =>
            {
                log.clone()
            }
            (_, DeliveryEvent::Rejected) => finish(State::Rejected),
            // Nobody proved what a person cancelled by force, and a restore does not either.
            (State::Cancelled, DeliveryEvent::Restored)
                if log.why == Some(StateReason::Unverified) =>
            {
                self.stop(&maybe_applied, StateReason::Held)
            }
            (State::Cancelled, DeliveryEvent::Restored) => {
                self.stop(&proved_unapplied, StateReason::Held)
            }
            (state, _) if state.is_final() => log.clone(),
            (_, DeliveryEvent::Cancelled) => match log.why {
                Some(StateReason::Resolving) => {
                    DeliveryState { why: Some(StateReason::ByHand), ..finish(State::Completed) }
                }
                Some(StateReason::Cancelling) => {
                    DeliveryState { why: Some(StateReason::ByHand), ..finish(State::Cancelled) }
                }
                _ => finish(State::Cancelled),
            },
            // The record that was our proof has gone, and its operator may have replayed it.
            (State::Failed, DeliveryEvent::TooOld)
                if attempt == log.attempt && self.may_be_with_receiver(log) =>
            {
                let request = log.why.filter(|_| log.awaits_tombstone());
                self.stop(&maybe_applied, request.unwrap_or(StateReason::TooOld))
            }
            // The person owns it now, and only a final answer ends their request.
            _ if log.awaits_tombstone() => {
                DeliveryState { due_at: Some(self.recheck_at(log)), ..log.clone() }
            }
            (_, DeliveryEvent::Restored) => log.clone(),
            (_, DeliveryEvent::Published) => finish(State::Published),
            _ if attempt != log.attempt => log.clone(),

            // Late evidence may turn a doubt into a proof, but it restarts nothing.
            (State::Uncertain, DeliveryEvent::Transient { .. }) => {
                DeliveryState { state: State::Failed, ..proved_unapplied }
            }
            (State::Uncertain, DeliveryEvent::Parked) => {
                self.stop(&proved_unapplied, StateReason::Parked)
            }
            (State::Uncertain | State::Failed, DeliveryEvent::Held) => {
                self.stop(&proved_unapplied, StateReason::Held)
            }
            (State::Uncertain | State::Failed, _) => log.clone(),
            // A person has asked for another attempt, knowing how this one ended.
            (State::Pending, _) if log.budget_from.is_none() => log.clone(),

            (_, DeliveryEvent::Parked) => self.stop(&proved_unapplied, StateReason::Parked),
            (_, DeliveryEvent::Held) => self.stop(&proved_unapplied, StateReason::Held),
            (_, DeliveryEvent::TooOld) => self.stop(&maybe_applied, StateReason::TooOld),
            (State::Pending, DeliveryEvent::Transient { .. }) if !log.in_doubt => log.clone(),
            (_, DeliveryEvent::Transient { retry_after }) => {
                self.repeat(&proved_unapplied, StateReason::Transient, retry_after)
            }
            (State::Pending, _) => log.clone(),

            (_, DeliveryEvent::NeverArrived | DeliveryEvent::RequestRejected)
                if self.must_ask_first(log) =>
            {
                self.on_unknown(log, None)
            }
            (_, DeliveryEvent::RequestRejected) if self.terms.has_check() => self.check_again(
                &DeliveryState { why: Some(StateReason::Refused), ..log.clone() },
                Duration::ZERO,
            ),
            (_, DeliveryEvent::RequestRejected) => self.stop(log, StateReason::Refused),
            (_, DeliveryEvent::Absent { .. }) if log.why == Some(StateReason::Refused) => {
                self.stop(&maybe_applied, StateReason::Refused)
            }
            (_, DeliveryEvent::NeverArrived) => {
                self.repeat(&refunded(log), StateReason::NeverArrived, None)
            }
            (_, DeliveryEvent::Refused) => self.stop(log, StateReason::Refused),
            (_, DeliveryEvent::Redirected) => self.stop(&maybe_applied, StateReason::Redirected),
            (_, DeliveryEvent::InProgress) => {
                self.check_again(log, self.terms.timeout.min(self.backoff_by_age(log)))
            }
            (_, DeliveryEvent::Absent { as_of }) => self.on_absent(&maybe_applied, as_of),
            (_, DeliveryEvent::Unknown { retry_after }) => self.on_unknown(log, retry_after),
            (_, DeliveryEvent::Interrupted) => self.on_unknown(&refunded(log), None),
        }
    }

    /// The log of a delivery whose last request went to a URL that its step no longer has. Neither
    /// the new one's memory of keys nor its status can be trusted about that request.
    pub fn on_new_url(&self, log: &DeliveryState) -> DeliveryState {
        let is_asked_for = log.state == State::Pending
            && log.budget_from.is_none()
            && log.why != Some(StateReason::Unknown);
        match (log.in_doubt || log.state == State::Sent) && !is_asked_for {
            true => DeliveryState {
                due_at: None,
                ..self
                    .stop(&DeliveryState { in_doubt: true, ..log.clone() }, StateReason::UrlChanged)
            },
            false => log.clone(),
        }
    }

    /// The log of a delivery that was unfinished in a backup which has now been restored.
    pub fn on_restore(&self, log: &DeliveryState) -> DeliveryState {
        self.stop(&DeliveryState { in_doubt: true, ..log.clone() }, StateReason::SenderRestored)
    }

    /// Puts an unfinished HTTP delivery in doubt because a database has gone back in time. A
    /// forgotten history may have sent its request at any time from `since` on.
    ///
    /// That is treated like a request whose answer was lost. A delivery that may go on keeps its
    /// due time, so it still waits for its `not_before` time and for its ordering key. Applying
    /// this twice gives the same state as applying it once.
    pub fn on_doubt(&self, log: &DeliveryState, since: Time) -> DeliveryState {
        let DestinationKind::Http { replay, .. } = self.terms.medium else { return log.clone() };
        if log.state.is_final() {
            return log.clone();
        }
        let doubted = DeliveryState {
            in_doubt: true,
            first_sent_at: Some(log.first_sent_at.unwrap_or(self.now).min(since)),
            // The forgotten request may have started just now, and still be on its way.
            lease_ends_at: log.lease_ends_at.max(Some(after(self.now, self.terms.timeout))),
            ..log.clone()
        };
        let next_step_at = log.due_at.map_or(self.now, |due_at| due_at.max(self.now));
        if log.state.is_stopped()
            || replay == Replay::Never
            || self.is_key_forgotten(&doubted, next_step_at)
        {
            return self.stop(&doubted, StateReason::SenderRestored);
        }
        DeliveryState { why: Some(StateReason::Unknown), ..doubted }
    }

    /// Whether the status URL has to be asked about an unknown outcome before anything is sent.
    fn must_ask_first(&self, log: &DeliveryState) -> bool {
        log.why == Some(StateReason::Unknown)
            && matches!(
                self.terms.medium,
                DestinationKind::Http { status_url: true, replay } if replay != Replay::Never
            )
    }

    fn start_attempt(&self, log: &DeliveryState) -> DeliveryState {
        DeliveryState {
            state: State::Sent,
            attempt: log.attempt.saturating_add(1),
            spent: log.spent.saturating_add(1),
            reopened_after: log.reopened_after,
            in_doubt: log.in_doubt,
            first_sent_at: log.first_sent_at.or(Some(self.now)),
            budget_from: log.budget_from.or(Some(self.now)),
            lease_ends_at: Some(after(self.now, self.terms.timeout)),
            due_at: Some(self.lease_expiry()),
            why: None,
        }
    }

    /// When silence counts as unknown. An HTTP relay reports its own timeouts, so others give it
    /// a moment to do so.
    fn lease_expiry(&self) -> Time {
        let grace = if matches!(self.terms.medium, DestinationKind::Http { .. }) { 1 } else { 0 };
        after(self.now, self.terms.timeout + Duration::from_secs(grace))
    }

    fn on_unknown(&self, log: &DeliveryState, retry_after: Option<Duration>) -> DeliveryState {
        let maybe_applied = DeliveryState { in_doubt: true, ..log.clone() };
        match self.terms.medium {
            DestinationKind::Receiver => DeliveryState { due_at: Some(self.now), ..log.clone() },
            DestinationKind::Http { status_url: true, .. } => {
                self.check_again(log, self.backoff_by_age(log).max(retry_after.unwrap_or_default()))
            }
            DestinationKind::Exchange
            | DestinationKind::Http { replay: Replay::Idempotent { .. }, .. } => {
                self.repeat(&maybe_applied, StateReason::Unknown, retry_after)
            }
            DestinationKind::Http { .. } => {
                self.stop(&maybe_applied, StateReason::ReplayNotAllowed)
            }
        }
    }

    fn on_absent(&self, log: &DeliveryState, as_of: Time) -> DeliveryState {
        let asked = &DeliveryState { why: None, ..log.clone() };
        match self.terms.medium {
            DestinationKind::Http { replay: Replay::Never, .. } => {
                self.stop(log, StateReason::ReplayNotAllowed)
            }
            DestinationKind::Http { replay: Replay::IfAbsent { settle }, .. } => {
                // Until then the request may still be on its way, or a paused relay may write it.
                let believable = after(log.lease_ends_at.unwrap_or(self.now), settle);
                match as_of >= believable {
                    true => self.repeat(asked, StateReason::Absent, None),
                    false => {
                        self.check_again(log, (believable - self.now).to_std().unwrap_or_default())
                    }
                }
            }
            _ => self.repeat(asked, StateReason::Absent, None),
        }
    }

    /// The answer about a completed delivery, after its receiver was restored from a backup.
    fn on_recheck(&self, log: &DeliveryState, news: DeliveryEvent) -> DeliveryState {
        match news {
            DeliveryEvent::InProgress => {
                DeliveryState { due_at: Some(after(self.now, self.terms.timeout)), ..log.clone() }
            }
            DeliveryEvent::Absent { .. }
            | DeliveryEvent::Transient { .. }
            | DeliveryEvent::Parked
            | DeliveryEvent::Held => self.reopen(log, StateReason::LostByReceiver),
            // Too old means purged before the backup was taken, so its effects are in the backup.
            _ => DeliveryState { due_at: None, ..log.clone() },
        }
    }

    fn reopen(&self, log: &DeliveryState, why: StateReason) -> DeliveryState {
        DeliveryState {
            state: State::Pending,
            spent: 0,
            budget_from: None,
            due_at: Some(self.now),
            why: Some(why),
            ..log.clone()
        }
    }

    fn repeat(
        &self,
        log: &DeliveryState,
        why: StateReason,
        retry_after: Option<Duration>,
    ) -> DeliveryState {
        let wait = backoff(&self.terms.retry, log.attempt, self.jitter)
            .max(retry_after.unwrap_or_default());
        let at = after(self.now, wait);
        let unanswered =
            self.terms.medium == DestinationKind::Receiver && why == StateReason::NeverArrived;
        match self.obstacle(log, at) {
            Some(obstacle) if !unanswered => self.stop(log, obstacle),
            _ => DeliveryState {
                state: State::Pending,
                due_at: Some(at),
                why: Some(why),
                ..log.clone()
            },
        }
    }

    /// What forbids an attempt at the given time, if anything.
    fn obstacle(&self, log: &DeliveryState, at: Time) -> Option<StateReason> {
        if log.why == Some(StateReason::OperatorDespiteAge) {
            None
        } else if log.why == Some(StateReason::Operator) {
            // It was safe when the person asked, but it has had to wait since.
            (log.in_doubt && self.is_key_forgotten(log, at)).then_some(StateReason::DedupWindowOver)
        } else if self.is_replay_withdrawn(log) {
            Some(StateReason::ReplayNotAllowed)
        } else if log.in_doubt && self.is_key_forgotten(log, at) {
            Some(StateReason::DedupWindowOver)
        } else if i64::from(log.spent) >= i64::from(self.terms.retry.max_attempts) {
            Some(StateReason::Exhausted)
        } else {
            self.is_past_deadline(log, at).then_some(StateReason::Deadline)
        }
    }

    /// Whether a replay is waiting that earlier terms allowed, and these do not.
    fn is_replay_withdrawn(&self, log: &DeliveryState) -> bool {
        let DestinationKind::Http { replay, .. } = self.terms.medium else { return false };
        matches!(
            (log.why, replay),
            (Some(StateReason::Unknown), Replay::Never | Replay::IfAbsent { .. })
                | (Some(StateReason::Absent), Replay::Never)
        )
    }

    fn is_key_forgotten(&self, log: &DeliveryState, at: Time) -> bool {
        match (self.terms.medium, log.first_sent_at) {
            // The request must also have arrived by then, which can take until its timeout.
            (
                DestinationKind::Http { replay: Replay::Idempotent { dedup_window }, .. },
                Some(first),
            ) => after(at, self.terms.timeout) > after(first, dedup_window),
            _ => false,
        }
    }

    fn is_past_deadline(&self, log: &DeliveryState, at: Time) -> bool {
        log.budget_from.is_some_and(|from| at > after(from, self.terms.deadline()))
    }

    fn check_again(&self, log: &DeliveryState, wait: Duration) -> DeliveryState {
        let at = after(self.now, wait);
        if self.terms.medium != DestinationKind::Receiver && self.is_past_deadline(log, at) {
            return self
                .stop(&DeliveryState { in_doubt: true, ..log.clone() }, StateReason::Deadline);
        }
        DeliveryState { due_at: Some(at), ..log.clone() }
    }

    /// A wait that grows with the time since the lease ended, so that repeated checks thin out.
    fn backoff_by_age(&self, log: &DeliveryState) -> Duration {
        let retry = &self.terms.retry;
        self.overdue_by(log).min(retry.backoff_max).max(backoff(retry, 1, self.jitter))
    }

    fn overdue_by(&self, log: &DeliveryState) -> Duration {
        log.lease_ends_at.and_then(|ended| (self.now - ended).to_std().ok()).unwrap_or_default()
    }

    fn recheck_at(&self, log: &DeliveryState) -> Time {
        after(self.now, (self.overdue_by(log) / 2).min(LONGEST_RECHECK).max(self.terms.timeout))
    }

    /// The log of a delivery that now waits for a person.
    pub fn stop(&self, log: &DeliveryState, why: StateReason) -> DeliveryState {
        // An operator at a receiver can still replay what failed there; an endpoint has none.
        let worth_asking = self.terms.has_check()
            && (log.in_doubt || self.terms.medium == DestinationKind::Receiver);
        DeliveryState {
            state: if log.in_doubt { State::Uncertain } else { State::Failed },
            due_at: worth_asking.then(|| self.recheck_at(log)),
            why: Some(why),
            ..log.clone()
        }
    }
}

/// The log with the latest attempt taken off the budget.
fn refunded(log: &DeliveryState) -> DeliveryState {
    DeliveryState { spent: (log.spent - 1).max(0), ..log.clone() }
}

#[cfg(test)]
mod tests;
