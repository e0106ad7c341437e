//! Operators on both sides. As `producer/src/admin` and `consumer/src/admin`.
//!
//! They give any order at any moment, and the code must refuse what is unsafe. Only where the
//! manual says to check first do they look at the real effects, and then they tell the truth.

use onceward_protocol::receipt::{Owner, Reason};
use onceward_protocol::rule::{DeliveryEvent, OperatorCommand, Resolution};
use onceward_protocol::terms::DestinationKind;

use super::inbox::{Closer, Kept};
use super::{Event, World};
use crate::history::{Cause, Decision, Deed, Fact, Op};
use crate::scenario::Fault;

const REPLAY: OperatorCommand = OperatorCommand::Replay { despite_risk: false };

impl World<'_> {
    pub(super) fn order_anything(&mut self, op: Op) {
        let resolution = if self.rng.bool() { Resolution::Applied } else { Resolution::Cancelled };
        match self.rng.u8(..12) {
            _ if self.now >= self.heals_at => false,
            0..5 => self.order(op, OperatorCommand::Reopen) || self.order(op, REPLAY),
            5..7 => self.order(op, REPLAY) || self.replay_at_own_risk(op),
            7..9 => self.order(op, OperatorCommand::Cancel),
            9..11 => self.resolve_by_hand(op, resolution),
            _ => self.order(op, OperatorCommand::Resolve { resolution, force: true }),
        };
        // Before any relay has seen the first.
        if self.rng.u8(..4) == 0 {
            self.order_anything(op);
        }
    }

    /// Returns whether the order was accepted.
    fn order(&mut self, op: Op, order: OperatorCommand) -> bool {
        let Ok(log) = self.rule().on_command(&self.log(op), order) else { return false };
        if log.awaits_tombstone() {
            self.check_now();
        }
        // A restore doubts only what is unfinished, so it could not notice a forgotten reopening.
        if order == OperatorCommand::Reopen {
            self.outbox.backup = None;
        }
        self.commit(op, Cause::Ordered(order), log);
        true
    }

    fn is_applied(&self, op: Op) -> bool {
        let mut facts = self.history.iter().map(|(_, fact)| fact);
        facts.any(|fact| matches!(fact, Fact::Befell(it, Deed::Applied(_)) if *it == op))
    }

    fn replay_at_own_risk(&mut self, op: Op) -> bool {
        let is_safe = !self.is_applied(op) && self.endpoint.keys[op].under_way == 0;
        let is_ordered = is_safe && self.order(op, OperatorCommand::Replay { despite_risk: true });
        if is_ordered {
            self.befall(op, Deed::Vouched);
        }
        is_ordered
    }

    /// A receiver is asked for its promise. At an endpoint, the person must look.
    fn resolve_by_hand(&mut self, op: Op, wish: Resolution) -> bool {
        let resolution = match self.scenario.terms.medium {
            DestinationKind::Receiver => wish,
            DestinationKind::Exchange => return false,
            DestinationKind::Http { .. } if self.endpoint.keys[op].under_way > 0 => return false,
            DestinationKind::Http { .. } if self.is_applied(op) => Resolution::Applied,
            DestinationKind::Http { .. } => wish,
        };
        self.order(op, OperatorCommand::Resolve { resolution, force: false })
    }

    pub(super) fn decide_anything(&mut self, op: Op) {
        let records = self.inbox.records.iter().filter(|kept| kept.message.op == op);
        let keys: Vec<usize> = records.map(|kept| kept.record.key as usize).collect();
        let Some(key) = self.rng.choice(keys).filter(|_| self.now < self.heals_at) else { return };
        if self.inbox.ids[op].is_locked {
            return self.later(None, Event::Decide(op));
        }
        let decision = match (self.inbox.records[key].closed_by, self.rng.u8(..8)) {
            (Some(_), _) => Decision::Restore,
            (None, 0..4) => Decision::Replay,
            (None, 4..7) => Decision::Discard,
            (None, _) => Decision::Amend,
        };
        if self.decide(key, decision) && self.strikes(Fault::ReceiversDecision) {
            self.later(None, Event::Decide(op));
        }
    }

    /// Returns whether the decision was made.
    fn decide(&mut self, key: usize, decision: Decision) -> bool {
        let Kept { message, ref record, closed_by } = self.inbox.records[key];
        let (op, is_rival) = (message.op, message.is_rival);
        let must_check = record.reason == Reason::TooOld
            && matches!(decision, Decision::Replay | Decision::Amend);
        let is_settled = self.inbox.ids[op].row.is_some_and(|row| row.message.is_rival == is_rival);
        let is_possible = match decision {
            Decision::Replay => !record.replaying,
            Decision::Discard => true,
            Decision::Amend => !is_settled,
            Decision::Restore => {
                closed_by == Some(Closer::Discard) && self.inbox.key_of(op, is_rival).is_none()
            }
        };
        if !is_possible || (must_check && (is_rival || self.is_applied(op))) {
            return false;
        }
        if must_check {
            self.befall(op, Deed::Vouched);
        }
        self.befall_own(message, Deed::Decided(decision));
        match decision {
            Decision::Replay => {
                let record = &mut self.inbox.records[key].record;
                (record.owner, record.replaying) = (Owner::Operator, true);
                self.later(None, Event::TakeReplay(op, key as i64));
            }
            Decision::Discard => self.discard(key, Closer::Discard),
            Decision::Amend => self.discard(key, Closer::Amendment),
            Decision::Restore => self.restore(key),
        }
        true
    }

    /// Deals with whatever waits for a person: by a replay in one round, and by hand in the next.
    /// Force is only for what a receiver says is too old. Returns whether anything is unfinished.
    pub(super) fn clear_up(&mut self, round: usize) -> bool {
        let mut is_unfinished = false;
        for op in 0..self.outbox.deliveries.len() {
            let log = self.log(op);
            is_unfinished |= !log.state.is_final();
            let is_too_old = self.outbox.deliveries[op].last_heard == Some(DeliveryEvent::TooOld);
            let resolution =
                if self.is_applied(op) { Resolution::Applied } else { Resolution::Cancelled };
            if log.awaits_tombstone() && is_too_old {
                self.order(op, OperatorCommand::Resolve { resolution, force: true });
            } else if log.state.is_stopped() {
                let record = self.inbox.key_of(op, false).filter(|_| self.rng.bool());
                let is_replayed = round.is_multiple_of(2)
                    && (record.is_some_and(|key| self.decide(key, Decision::Replay))
                        || self.order(op, REPLAY)
                        || self.replay_at_own_risk(op));
                if !is_replayed {
                    self.resolve_by_hand(op, resolution);
                }
            }
        }
        is_unfinished
    }
}
