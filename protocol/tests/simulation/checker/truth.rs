//! What really became of an operation, and whether its sender's state says the same.

use onceward_protocol::rule::{DeliveryEvent, DeliveryState, OperatorCommand, State, StateReason};
use onceward_protocol::terms::DestinationKind;

use super::{Verdict, ensure};
use crate::history::{Cause, Decision, Deed, Try};

#[derive(Default)]
pub(super) struct Truth {
    pub(super) effects: u32,
    pub(super) is_forgotten: bool,
    is_applied_by_operator: bool,
    is_rejected: bool,
    /// The highest attempt whose failure is in an open record.
    fence: i32,
    is_held: bool,
    is_amended: bool,
    is_restored: bool,
    /// Of a discard and its restore, the sender has heard the restore last.
    knows_of_restore: bool,
    pub(super) is_reopened: bool,
    is_forced: bool,
    is_vouched_for: bool,
    is_left_to_rival: bool,
    /// The inbox has an effect of the other payload under this ID.
    has_applied_rival: bool,
}

impl Truth {
    pub(super) fn hear(&mut self, cause: Cause) {
        match cause {
            Cause::Ordered(OperatorCommand::Reopen) => self.is_reopened = true,
            Cause::Ordered(OperatorCommand::Resolve { force: true, .. }) => self.is_forced = true,
            Cause::Heard(_, DeliveryEvent::Restored) => self.knows_of_restore = true,
            Cause::Heard(_, DeliveryEvent::Cancelled) => self.knows_of_restore = false,
            _ => {}
        }
    }

    pub(super) fn follow(
        &mut self,
        medium: DestinationKind,
        deed: Deed,
        log: Option<&DeliveryState>,
    ) -> Verdict {
        match deed {
            Deed::Ran(Try::Attempt(attempt)) => {
                ensure(attempt > self.fence, "an attempt ran although its failure was on record")?;
                ensure(!self.is_held, "its sender retried it beside the receiver's operator")?;
            }
            Deed::Ran(Try::ByOperator) => ensure(self.is_held, "it was replayed unasked")?,
            Deed::Applied(by) => {
                self.effects += 1;
                self.is_applied_by_operator |= by == Try::ByOperator;
                let may_repeat = medium == DestinationKind::Exchange
                    || (self.is_forgotten && self.is_beyond_promises());
                ensure(self.effects == 1 || may_repeat, "it took effect twice")?;
                if !self.is_beyond_promises() {
                    ensure(!self.is_amended, "it took effect beside its amendment")?;
                    let is_by_hand = log.is_some_and(|log| log.why == Some(StateReason::ByHand));
                    ensure(!is_by_hand, "it took effect after it was settled by hand")?;
                }
                ensure(!self.has_applied_rival, "two payloads took effect under one ID")?;
            }
            Deed::RivalApplied => {
                self.has_applied_rival = true;
                ensure(
                    self.effects == 0 || self.is_forgotten,
                    "two payloads took effect under one ID",
                )?;
            }
            Deed::LeftToRival => self.is_left_to_rival |= self.effects == 0,
            Deed::RivalForgotten => self.has_applied_rival = false,
            Deed::Rejected => self.is_rejected = true,
            Deed::Failed(attempt) => self.fence = self.fence.max(attempt),
            Deed::Closed => (self.fence, self.is_held) = (0, false),
            Deed::Decided(Decision::Replay) => self.is_held = true,
            Deed::Decided(Decision::Restore) => {
                (self.is_held, self.is_restored, self.knows_of_restore) = (true, true, false);
            }
            Deed::Decided(Decision::Amend) => self.is_amended = true,
            Deed::Decided(Decision::Discard) => {}
            Deed::Forgotten => self.is_forgotten = true,
            Deed::Vouched => self.is_vouched_for = true,
        }
        Ok(())
    }

    /// Whether the sender's state is true. `is_at_rest` says that all news has had time to arrive.
    pub(super) fn bears_out(
        &self,
        medium: DestinationKind,
        log: &DeliveryState,
        is_at_rest: bool,
    ) -> Verdict {
        let is_unapplied = self.effects == 0 || self.is_beyond_promises();
        match (log.state, log.why) {
            (_, Some(StateReason::Unverified)) => {
                ensure(self.is_forced, "it is unverified, unforced")
            }
            (State::Completed, Some(StateReason::ByHand)) => ensure(
                is_unapplied || medium != DestinationKind::Receiver,
                "its receiver applied it, and so did a person on that receiver's promise",
            ),
            (State::Completed | State::Published, _) => ensure(self.effects > 0, "it is lost"),
            (State::Rejected, _) => {
                ensure(self.is_rejected, "it is `rejected`, and nobody rejected it")?;
                ensure(is_unapplied, "it is `rejected`, and took effect")
            }
            // A restore is told once, and nothing asks about a cancelled delivery.
            (State::Cancelled, None) if self.is_restored && !self.knows_of_restore => Ok(()),
            (State::Cancelled, _) => ensure(is_unapplied, "it is `cancelled`, and took effect"),
            // The receiver's operator needs no leave to replay it, and news of that takes time.
            (State::Failed, _) if self.is_applied_by_operator && !is_at_rest => Ok(()),
            (State::Failed, _) if log.due_at.is_none() && self.is_applied_by_operator => Ok(()),
            (State::Failed, _) => ensure(is_unapplied, "it is `failed`, and took effect"),
            (State::Pending | State::Sent | State::Uncertain, _) => Ok(()),
        }
    }

    /// The decisions that warn that order no longer holds.
    pub(super) fn has_lost_its_place(&self) -> bool {
        self.is_reopened || self.is_restored || self.is_forced || self.is_beyond_promises()
    }

    /// The known limits of a receiver's promise not to apply an operation. The inbox has forgotten
    /// it, and a person has lifted the mark that stood in for its row. Or it has no tombstone, and
    /// is kept out only for as long as the other payload holds its ID.
    fn is_beyond_promises(&self) -> bool {
        (self.is_forgotten && self.is_vouched_for) || self.is_left_to_rival
    }
}
