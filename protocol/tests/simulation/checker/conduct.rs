//! Whether each change to a delivery's log keeps to the agreement.

use onceward_protocol::Time;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, OperatorCommand, State, StateReason};
use onceward_protocol::terms::{DestinationKind, Replay};

use super::{Verdict, can_be_asked, ensure, is_final, is_stopped};
use crate::history::Cause;
use crate::scenario::Scenario;

/// The checker's own books on one budget. A person's replay opens new ones.
#[derive(Default)]
pub(super) struct Conduct {
    first_attempt_at: Option<Time>,
    /// The attempts made, less those that an outage has provably cost.
    charged: u32,
    not_before: Option<Time>,
}

impl Conduct {
    pub(super) fn follow(
        &mut self,
        scenario: &Scenario,
        now: Time,
        before: &DeliveryState,
        cause: Cause,
        after: &DeliveryState,
    ) -> Verdict {
        if cause == Cause::WentBack {
            // The budget goes back too. `Truth` judges whether what follows doubles an effect.
            let charged = after.spent.unsigned_abs();
            *self = Self { first_attempt_at: after.budget_from, charged, not_before: None };
            return Ok(());
        }
        let medium = scenario.terms.medium;
        // What it has just learned of the attempt that is out.
        let news = match cause {
            _ if before.state != State::Sent => None,
            Cause::Heard(attempt, news) => Some(news).filter(|_| attempt == before.attempt),
            Cause::Due if !can_be_asked(medium) => Some(DeliveryEvent::Interrupted),
            _ => None,
        };
        let is_settled_by_hand =
            matches!(before.why, Some(StateReason::Cancelling | StateReason::Resolving));
        if matches!(news, Some(DeliveryEvent::NeverArrived | DeliveryEvent::Interrupted))
            && !is_settled_by_hand
        {
            self.charged -= 1;
        }
        if after.attempt != before.attempt {
            self.may_attempt(scenario, now, before, cause, after)?;
        }
        ensure(
            before.first_sent_at.is_none() || after.first_sent_at == before.first_sent_at,
            "its first-sent time changed",
        )?;
        if let Cause::Heard(_, DeliveryEvent::Completed) = cause {
            ensure(after.state == State::Completed, "news of its effect was not taken")?;
        }
        if matches!(cause, Cause::Ordered(_) | Cause::Turn) {
            self.not_before = None;
        }

        match (before.state, after.state, cause) {
            (from, to, _) if from == to => Ok(()),
            (State::Rejected, State::Pending, Cause::Ordered(OperatorCommand::Reopen))
            | (
                State::Failed | State::Uncertain,
                State::Pending,
                Cause::Ordered(OperatorCommand::Replay { .. }),
            ) => {
                *self = Self::default();
                Ok(())
            }
            (
                State::Cancelled,
                State::Failed | State::Uncertain,
                Cause::Heard(_, DeliveryEvent::Restored),
            )
            | (_, State::Completed, Cause::Heard(_, DeliveryEvent::Completed))
            | (
                State::Rejected,
                State::Completed | State::Cancelled,
                Cause::Ordered(OperatorCommand::Resolve { .. }),
            )
            | (State::Cancelled, State::Rejected, Cause::Heard(_, DeliveryEvent::Rejected)) => {
                Ok(())
            }
            (from, ..) if is_final(from) => Err("it left a final state"),
            (from, to, _) if is_stopped(from) => {
                ensure(is_stopped(to) || is_final(to), "it started again unasked")
            }
            (State::Sent, State::Pending, _) => {
                if let Some(
                    DeliveryEvent::Transient { retry_after }
                    | DeliveryEvent::Unknown { retry_after },
                ) = news
                {
                    self.not_before = retry_after.map(|wait| now + wait);
                }
                ensure(
                    news.is_some_and(|news| may_repeat(medium, news)),
                    "it is repeated on no grounds",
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
            scenario.terms.medium == DestinationKind::Receiver
                || now <= first + scenario.terms.deadline(),
            "an attempt started past the deadline",
        )
    }

    fn may_stop(&self, scenario: &Scenario, cause: Cause, after: &DeliveryState) -> Verdict {
        ensure(
            after.why != Some(StateReason::Exhausted) || self.charged >= scenario.max_attempts,
            "it paid for an outage from its budget",
        )?;
        let is_outage = matches!(
            cause,
            Cause::Due | Cause::Heard(_, DeliveryEvent::NeverArrived | DeliveryEvent::Interrupted)
        );
        ensure(
            scenario.terms.medium != DestinationKind::Receiver || !is_outage,
            "an outage stopped it, with no word from its receiver",
        )
    }
}

/// Silence is grounds only where nobody can be asked, and a repeat does no harm.
fn may_repeat(medium: DestinationKind, news: DeliveryEvent) -> bool {
    match (news, medium) {
        (DeliveryEvent::NeverArrived | DeliveryEvent::Transient { .. }, _) => true,
        (_, DestinationKind::Http { replay: Replay::Never, .. }) => false,
        (DeliveryEvent::Absent { .. }, _) => true,
        (DeliveryEvent::Unknown { .. } | DeliveryEvent::Interrupted, _) => !can_be_asked(medium),
        _ => false,
    }
}
