//! Checks that each change to a delivery's stored state keeps to the retry policy.

use chrono::TimeDelta;
use onceward_protocol::Time;
use onceward_protocol::policy::{DestinationKind, Replay};
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, OperatorCommand, State, StateReason};

use super::{Verdict, can_be_asked, ensure, is_final, is_stopped};
use crate::history::Cause;
use crate::scenario::Scenario;

/// The checker's own count of a delivery's budget. A person's replay starts it afresh.
#[derive(Default)]
pub(super) struct Transitions {
    first_attempt_at: Option<Time>,
    /// The number of attempts, leaving out those that were provably lost to an outage.
    charged: u32,
    not_before: Option<Time>,
    /// How long its attempts have waited after they were due. A breaker's hold excuses that time.
    waited: TimeDelta,
}

impl Transitions {
    pub(super) fn follow(
        &mut self,
        scenario: &Scenario,
        now: Time,
        before: &DeliveryState,
        cause: Cause,
        after: &DeliveryState,
    ) -> Verdict {
        if cause == Cause::WentBack {
            // The budget goes back too. `Effects` checks that what follows doubles no effect.
            let charged = after.spent.unsigned_abs();
            *self = Self { first_attempt_at: after.budget_from, charged, ..Self::default() };
            return Ok(());
        }
        let destination_kind = scenario.policy.destination_kind;
        // What the sender has just learned about the attempt in flight, if anything.
        let event = match cause {
            _ if before.state != State::Sent => None,
            Cause::Learned(attempt, event) => Some(event).filter(|_| attempt == before.attempt),
            Cause::Due if !can_be_asked(destination_kind) => Some(DeliveryEvent::Interrupted),
            _ => None,
        };
        let is_settled_by_hand =
            matches!(before.reason, Some(StateReason::Cancelling | StateReason::Resolving));
        match event.filter(|_| !is_settled_by_hand) {
            Some(DeliveryEvent::NeverArrived | DeliveryEvent::Interrupted) => self.charged -= 1,
            Some(DeliveryEvent::Skipped) => {
                ensure(self.charged <= 1, "it was packed although it had spent an attempt")?;
                ensure(after.spent == 0, "it was skipped, and that cost it an attempt")?;
                *self = Self::default();
            }
            _ => {}
        }
        if scenario.limits.breaker && cause == Cause::Due && before.state == State::Pending {
            self.waited += now - before.due_at.unwrap_or(now);
        }
        if after.attempt != before.attempt {
            self.may_attempt(scenario, now, before, cause, after)?;
        }
        ensure(
            before.first_sent_at.is_none() || after.first_sent_at == before.first_sent_at,
            "its first-sent time changed",
        )?;
        if let Cause::Learned(_, DeliveryEvent::Completed) = cause {
            ensure(after.state == State::Completed, "the report of its effect was ignored")?;
        }
        if matches!(cause, Cause::Commanded(_) | Cause::OrderingKey) {
            self.not_before = None;
        }

        match (before.state, after.state, cause) {
            (from, to, _) if from == to => Ok(()),
            (State::Rejected, State::Pending, Cause::Commanded(OperatorCommand::Reopen))
            | (
                State::Failed | State::Uncertain,
                State::Pending,
                Cause::Commanded(OperatorCommand::Replay { .. }),
            ) => {
                *self = Self::default();
                Ok(())
            }
            (
                State::Cancelled,
                State::Failed | State::Uncertain,
                Cause::Learned(_, DeliveryEvent::Restored),
            )
            | (_, State::Completed, Cause::Learned(_, DeliveryEvent::Completed))
            | (
                State::Rejected,
                State::Completed | State::Cancelled,
                Cause::Commanded(OperatorCommand::Resolve { .. }),
            )
            | (State::Cancelled, State::Rejected, Cause::Learned(_, DeliveryEvent::Rejected)) => {
                Ok(())
            }
            (from, ..) if is_final(from) => Err("it left a final state"),
            (from, to, _) if is_stopped(from) => {
                ensure(is_stopped(to) || is_final(to), "it restarted although no person asked")
            }
            (State::Sent, State::Pending, _) => {
                if let Some(
                    DeliveryEvent::Transient { retry_after }
                    | DeliveryEvent::NotApplied { retry_after }
                    | DeliveryEvent::Unknown { retry_after },
                ) = event
                {
                    self.not_before = retry_after.map(|wait| now + wait);
                }
                ensure(
                    event.is_some_and(|event| may_repeat(destination_kind, event)),
                    "it is repeated for no valid reason",
                )
            }
            (_, to, _) if is_stopped(to) => self.may_stop(scenario, cause, after),
            _ => Ok(()),
        }
    }

    fn may_attempt(
        &mut self,
        scenario: &Scenario,
        now: Time,
        before: &DeliveryState,
        cause: Cause,
        after: &DeliveryState,
    ) -> Verdict {
        let first = *self.first_attempt_at.get_or_insert(now);
        self.charged += 1;
        ensure(cause == Cause::Due && before.state == State::Pending, "two attempts overlap")?;
        ensure(after.attempt == before.attempt + 1, "its attempts are not numbered in order")?;
        ensure(self.charged <= scenario.max_attempts, "it overspent its budget")?;
        ensure(self.not_before <= Some(now), "it did not wait as it was asked to")?;
        ensure(
            scenario.policy.destination_kind == DestinationKind::Receiver
                || now <= first + scenario.policy.deadline() + self.waited,
            "an attempt started past the deadline",
        )
    }

    fn may_stop(&self, scenario: &Scenario, cause: Cause, after: &DeliveryState) -> Verdict {
        ensure(
            after.reason != Some(StateReason::Exhausted) || self.charged >= scenario.max_attempts,
            "an outage used up its budget",
        )?;
        let is_outage = matches!(
            cause,
            Cause::Due
                | Cause::Learned(
                    _,
                    DeliveryEvent::NeverArrived
                        | DeliveryEvent::Interrupted
                        | DeliveryEvent::Skipped
                )
        );
        ensure(
            scenario.policy.destination_kind != DestinationKind::Receiver || !is_outage,
            "an outage stopped it, with no word from its receiver",
        )
    }
}

/// Whether the event justifies a repeat. An unknown outcome does so only if nobody can be asked and
/// a repeat does no harm.
fn may_repeat(destination_kind: DestinationKind, event: DeliveryEvent) -> bool {
    match (event, destination_kind) {
        (
            DeliveryEvent::NeverArrived
            | DeliveryEvent::NotApplied { .. }
            | DeliveryEvent::Transient { .. },
            _,
        ) => true,
        (_, DestinationKind::Http { replay: Replay::Never, .. }) => false,
        (DeliveryEvent::Absent { .. } | DeliveryEvent::Skipped, _) => true,
        (DeliveryEvent::Unknown { .. } | DeliveryEvent::Interrupted, _) => {
            !can_be_asked(destination_kind)
        }
        _ => false,
    }
}
