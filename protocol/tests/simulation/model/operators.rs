//! The operators on both sides. This models `producer/src/admin` and `consumer/src/admin`.
//!
//! They give any command at any moment, and the code must refuse what is unsafe. They look at the
//! real effects only where the manual tells them to check first, and then they report the truth.

use onceward_protocol::policy::DestinationKind;
use onceward_protocol::receipt::{Owner, Reason};
use onceward_protocol::rule::{DeliveryEvent, OperatorCommand, Resolution};

use super::inbox::{ClosedBy, StoredRecord};
use super::{Event, World};
use crate::history::{Cause, Decision, Fact, Occurrence, Op};
use crate::scenario::Fault;

const REPLAY: OperatorCommand = OperatorCommand::Replay { despite_risk: false };

impl World<'_> {
    pub(super) fn give_random_command(&mut self, op: Op) {
        let resolution = if self.rng.bool() { Resolution::Applied } else { Resolution::Cancelled };
        match self.rng.u8(..12) {
            _ if self.now >= self.heals_at => false,
            0..5 => self.command(op, OperatorCommand::Reopen) || self.command(op, REPLAY),
            5..7 => self.command(op, REPLAY) || self.replay_at_own_risk(op),
            7..9 => self.command(op, OperatorCommand::Cancel),
            9..11 => self.resolve_by_hand(op, resolution),
            _ => self.command(op, OperatorCommand::Resolve { resolution, force: true }),
        };
        // Sometimes a second command follows before any relay has seen the first.
        if self.rng.u8(..4) == 0 {
            self.give_random_command(op);
        }
    }

    /// Gives a command, and returns whether it was accepted.
    fn command(&mut self, op: Op, command: OperatorCommand) -> bool {
        let Ok(stored) = self.rule().on_command(&self.stored(op), command) else { return false };
        if stored.awaits_tombstone() {
            self.check_now();
        }
        // A restore doubts only what is unfinished, so it could not notice a forgotten reopening.
        if command == OperatorCommand::Reopen {
            self.outbox.backup = None;
        }
        self.commit(op, Cause::Commanded(command), stored);
        true
    }

    fn is_applied(&self, op: Op) -> bool {
        let mut facts = self.history.iter().map(|(_, fact)| fact);
        facts.any(|fact| matches!(fact, Fact::Happened(it, Occurrence::Applied(_)) if *it == op))
    }

    fn replay_at_own_risk(&mut self, op: Op) -> bool {
        let is_safe = !self.is_applied(op) && self.endpoint.keys[op].open_requests == 0;
        let is_accepted =
            is_safe && self.command(op, OperatorCommand::Replay { despite_risk: true });
        if is_accepted {
            self.happen(op, Occurrence::Vouched);
        }
        is_accepted
    }

    /// Resolves a delivery. The rule itself asks a receiver for a tombstone, but at an endpoint the
    /// person has to look for the effect.
    fn resolve_by_hand(&mut self, op: Op, wish: Resolution) -> bool {
        let resolution = match self.scenario.policy.destination_kind {
            DestinationKind::Receiver => wish,
            DestinationKind::Exchange => return false,
            DestinationKind::Http { .. } if self.endpoint.keys[op].open_requests > 0 => {
                return false;
            }
            DestinationKind::Http { .. } if self.is_applied(op) => Resolution::Applied,
            DestinationKind::Http { .. } => wish,
        };
        self.command(op, OperatorCommand::Resolve { resolution, force: false })
    }

    pub(super) fn make_random_decision(&mut self, op: Op) {
        let records = self.inbox.records.iter().filter(|entry| entry.message.op == op);
        let keys: Vec<usize> = records.map(|entry| entry.record.key as usize).collect();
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
        if self.decide(key, decision) && self.inject(Fault::ReceiversDecision) {
            self.later(None, Event::Decide(op));
        }
    }

    /// Returns whether the decision was made.
    fn decide(&mut self, key: usize, decision: Decision) -> bool {
        let StoredRecord { message, ref record, closed_by } = self.inbox.records[key];
        let (op, is_rival) = (message.op, message.is_rival);
        let must_check = record.reason == Reason::TooOld
            && matches!(decision, Decision::Replay | Decision::Amend);
        let is_settled = self.inbox.ids[op].row.is_some_and(|row| row.message.is_rival == is_rival);
        let is_possible = match decision {
            Decision::Replay => !record.replaying,
            Decision::Discard => true,
            Decision::Amend => !is_settled,
            Decision::Restore => {
                closed_by == Some(ClosedBy::Discard) && self.inbox.key_of(op, is_rival).is_none()
            }
        };
        if !is_possible || (must_check && (is_rival || self.is_applied(op))) {
            return false;
        }
        if must_check {
            self.happen(op, Occurrence::Vouched);
        }
        self.happen_unless_rival(message, Occurrence::Decided(decision));
        match decision {
            Decision::Replay => {
                let record = &mut self.inbox.records[key].record;
                (record.owner, record.replaying) = (Owner::Operator, true);
                self.later(None, Event::TakeReplay(op, key as i64));
            }
            Decision::Discard => self.discard(key, ClosedBy::Discard),
            Decision::Amend => self.discard(key, ClosedBy::Amendment),
            Decision::Restore => self.restore(key),
        }
        true
    }

    /// Deals with every delivery that waits for a person, by replaying in even rounds and resolving
    /// in odd ones. It uses force only if a receiver has answered `too_old`. Returns whether
    /// anything was unfinished.
    pub(super) fn clean_up(&mut self, round: usize) -> bool {
        let mut is_unfinished = false;
        for op in 0..self.outbox.deliveries.len() {
            let stored = self.stored(op);
            is_unfinished |= !stored.state.is_final();
            let is_too_old = self.outbox.deliveries[op].last_event == Some(DeliveryEvent::TooOld);
            let resolution =
                if self.is_applied(op) { Resolution::Applied } else { Resolution::Cancelled };
            if stored.awaits_tombstone() && is_too_old {
                self.command(op, OperatorCommand::Resolve { resolution, force: true });
            } else if stored.state.is_stopped() {
                let record = self.inbox.key_of(op, false).filter(|_| self.rng.bool());
                let is_replayed = round.is_multiple_of(2)
                    && (record.is_some_and(|key| self.decide(key, Decision::Replay))
                        || self.command(op, REPLAY)
                        || self.replay_at_own_risk(op));
                if !is_replayed {
                    self.resolve_by_hand(op, resolution);
                }
            }
        }
        is_unfinished
    }
}
