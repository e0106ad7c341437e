//! Which due deliveries the limits and the breaker let go. This models `producer/src/store/flow`.

use onceward_protocol::Time;
use onceward_protocol::flow::{Control, Verdict};
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, State};

use super::World;
use crate::history::{Fact, Op};

impl<'a> World<'a> {
    fn control(&self) -> Control<'a> {
        Control { limits: &self.scenario.limits, policy: &self.scenario.policy, now: self.now }
    }

    fn in_flight(&self, flow: usize) -> usize {
        let is_sent = |op: &Op| self.outbox.deliveries[*op].stored.state == State::Sent;
        let ops = 0..self.outbox.deliveries.len();
        ops.filter(|op| self.scenario.flow_of(*op) == flow).filter(is_sent).count()
    }

    /// When flow control will let a delivery go, or None while its flow is full.
    pub(super) fn admits_at(&self, op: Op) -> Option<Time> {
        let (control, index) = (self.control(), self.scenario.flow_of(op));
        let (flow, in_flight) = (&self.outbox.flows[index], self.in_flight(index));
        match self.outbox.deliveries[op].stored.state {
            State::Pending if control.is_full(in_flight) => None,
            State::Pending => Some(control.next_attempt_at(flow, in_flight)),
            _ => Some(control.next_check_at(flow)),
        }
    }

    /// Counts a due delivery against its limits, if they let it go now.
    pub(super) fn admit(&mut self, op: Op) -> bool {
        let (control, index) = (self.control(), self.scenario.flow_of(op));
        let (stored, in_flight) = (self.stored(op), self.in_flight(index));
        let flow = &mut self.outbox.flows[index];
        match stored.state {
            State::Pending if control.attempts(flow, in_flight) > 0 => {
                let DeliveryState { budget_from, .. } = control.excuse_wait(flow, &stored);
                control.start(flow, &[op as i64], 0);
                self.outbox.deliveries[op].stored.budget_from = budget_from;
            }
            State::Pending => return false,
            _ if control.requests(flow) > 0 => control.start(flow, &[], 1),
            _ => return false,
        }
        true
    }

    /// Records the answer to an HTTP attempt, for its delivery and then for its breaker.
    pub(super) fn learn_answer(&mut self, op: Op, attempt: i32, event: DeliveryEvent) {
        self.learn(op, attempt, event);
        let (control, verdict) = (self.control(), Verdict::of(attempt, event));
        let flow = &mut self.outbox.flows[self.scenario.flow_of(op)];
        let was_open = flow.breaker.open_since().is_some();
        control.learn(flow, op as i64, verdict);
        if flow.breaker.open_since().is_some() != was_open {
            self.note(Fact::Breaker(if was_open { "closed" } else { "opened" }));
        }
        self.note(Fact::Judged(op, verdict != Verdict::Answered));
    }

    /// Tells the breaker that an admitted delivery got no attempt after all.
    pub(super) fn give_back(&mut self, op: Op) {
        let control = self.control();
        let flow = &mut self.outbox.flows[self.scenario.flow_of(op)];
        control.learn(flow, op as i64, Verdict::NotTried);
    }
}
