//! Checks that every attempt keeps to the limits and the circuit breaker of its flow.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::rule::State;

use super::{Verdict, ensure};
use crate::history::{Cause, Fact, Op};
use crate::scenario::Scenario;

/// How far the rate limit may catch up.
const SLACK: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Flows([Flow; 2]);

#[derive(Default)]
struct Flow {
    /// Each operation's state, and the number of its latest attempt.
    deliveries: BTreeMap<Op, (State, i32)>,
    last_attempt_at: Option<Time>,
    /// The operations that have failed since the last answer.
    failing: BTreeSet<Op>,
    /// The attempt that is out as a probe, and when it started.
    probe: Option<(Op, Time)>,
}

impl Flows {
    pub(super) fn follow(&mut self, scenario: &Scenario, now: Time, fact: &Fact) -> Verdict {
        match *fact {
            Fact::Stored(op, cause, ref stored) => {
                let flow = &mut self.0[scenario.flow_of(op)];
                let before = flow.deliveries.insert(op, (stored.state, stored.attempt));
                if cause == Cause::Due && before.is_some_and(|(_, it)| it != stored.attempt) {
                    return flow.may_attempt(scenario, now, op);
                }
            }
            Fact::Judged(op, has_failed) => {
                let flow = &mut self.0[scenario.flow_of(op)];
                flow.probe.take_if(|(probe, _)| *probe == op || !has_failed);
                match has_failed {
                    true => drop(flow.failing.insert(op)),
                    false => flow.failing.clear(),
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Flow {
    fn may_attempt(&mut self, scenario: &Scenario, now: Time, op: Op) -> Verdict {
        let limits = &scenario.limits;
        let in_flight = self.deliveries.values().filter(|(state, _)| *state == State::Sent).count();
        ensure(
            limits.max_in_flight.is_none_or(|most| in_flight <= most as usize),
            "more than max_in_flight are in flight",
        )?;
        if let Some((last, (_, spacing))) = self.last_attempt_at.replace(now).zip(limits.rate_limit)
        {
            ensure(now + SLACK >= last + spacing, "two attempts were closer than the rate allows")?;
        }
        if limits.breaker && self.failing.len() >= 5 {
            let earlier = self.probe.replace((op, now));
            ensure(
                earlier.is_none_or(|(_, at)| now >= at + scenario.policy.timeout),
                "a destination that keeps failing got a second probe while one was out",
            )?;
        }
        Ok(())
    }
}
