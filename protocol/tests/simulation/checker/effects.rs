//! Tracks what really became of an operation, and checks that its sender's state agrees.

use onceward_protocol::policy::DestinationKind;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, OperatorCommand, State, StateReason};

use super::{Verdict, ensure};
use crate::history::{Cause, Decision, Occurrence, RunBy};

#[derive(Default)]
pub(super) struct Effects {
    pub(super) count: u32,
    pub(super) is_forgotten: bool,
    is_applied_by_operator: bool,
    is_rejected: bool,
    /// The highest attempt whose failure is in an open record.
    fence: i32,
    is_held: bool,
    is_amended: bool,
    is_restored: bool,
    /// Whether the sender learned of the restore after it learned of the discard.
    knows_of_restore: bool,
    pub(super) is_reopened: bool,
    is_forced: bool,
    is_vouched_for: bool,
    is_left_to_rival: bool,
    /// The inbox has an effect of the other payload under this ID.
    has_applied_rival: bool,
}

impl Effects {
    pub(super) fn learn(&mut self, cause: Cause) {
        match cause {
            Cause::Commanded(OperatorCommand::Reopen) => self.is_reopened = true,
            Cause::Commanded(OperatorCommand::Resolve { force: true, .. }) => self.is_forced = true,
            Cause::Learned(_, DeliveryEvent::Restored) => self.knows_of_restore = true,
            Cause::Learned(_, DeliveryEvent::Cancelled) => self.knows_of_restore = false,
            _ => {}
        }
    }

    pub(super) fn follow(
        &mut self,
        destination_kind: DestinationKind,
        occurrence: Occurrence,
        stored: Option<&DeliveryState>,
    ) -> Verdict {
        match occurrence {
            Occurrence::Ran(RunBy::Attempt(attempt)) => {
                ensure(attempt > self.fence, "an attempt ran although its failure was on record")?;
                ensure(!self.is_held, "its sender retried it beside the receiver's operator")?;
            }
            Occurrence::Ran(RunBy::Operator) => {
                ensure(self.is_held, "it was replayed although no person asked")?
            }
            Occurrence::Applied(by) => {
                self.count += 1;
                self.is_applied_by_operator |= by == RunBy::Operator;
                let may_repeat = destination_kind == DestinationKind::Exchange
                    || (self.is_forgotten && self.is_outside_guarantee());
                ensure(self.count == 1 || may_repeat, "it took effect twice")?;
                if !self.is_outside_guarantee() {
                    ensure(!self.is_amended, "it took effect beside its amendment")?;
                    let is_by_hand =
                        stored.is_some_and(|stored| stored.reason == Some(StateReason::ByHand));
                    ensure(!is_by_hand, "it took effect after it was settled by hand")?;
                }
                ensure(!self.has_applied_rival, "two payloads took effect under one ID")?;
            }
            Occurrence::RivalApplied => {
                self.has_applied_rival = true;
                ensure(
                    self.count == 0 || self.is_forgotten,
                    "two payloads took effect under one ID",
                )?;
            }
            Occurrence::LeftToRival => self.is_left_to_rival |= self.count == 0,
            Occurrence::RivalForgotten => self.has_applied_rival = false,
            Occurrence::Rejected => self.is_rejected = true,
            Occurrence::Failed(attempt) => self.fence = self.fence.max(attempt),
            Occurrence::Closed => (self.fence, self.is_held) = (0, false),
            Occurrence::Decided(Decision::Replay) => self.is_held = true,
            Occurrence::Decided(Decision::Restore) => {
                (self.is_held, self.is_restored, self.knows_of_restore) = (true, true, false);
            }
            Occurrence::Decided(Decision::Amend) => self.is_amended = true,
            Occurrence::Decided(Decision::Discard) | Occurrence::Followed | Occurrence::Skipped => {
            }
            Occurrence::Forgotten => self.is_forgotten = true,
            Occurrence::Vouched => self.is_vouched_for = true,
        }
        Ok(())
    }

    /// Checks that the sender's state is true. `is_at_rest` says that every receipt has had time to
    /// arrive.
    pub(super) fn confirm(
        &self,
        destination_kind: DestinationKind,
        stored: &DeliveryState,
        is_at_rest: bool,
    ) -> Verdict {
        let is_unapplied = self.count == 0 || self.is_outside_guarantee();
        match (stored.state, stored.reason) {
            (_, Some(StateReason::Unverified)) => {
                ensure(self.is_forced, "it is `unverified`, and nobody used force")
            }
            (State::Completed, Some(StateReason::ByHand)) => ensure(
                is_unapplied || destination_kind != DestinationKind::Receiver,
                "its receiver applied it, and so did a person on that receiver's promise",
            ),
            (State::Completed | State::Published, _) => ensure(self.count > 0, "it is lost"),
            (State::Rejected, _) => {
                ensure(self.is_rejected, "it is `rejected`, and nobody rejected it")?;
                ensure(is_unapplied, "it is `rejected`, and took effect")
            }
            // The receiver reports a restored discard only once, so the report can be lost, and the
            // sender never asks about a cancelled delivery.
            (State::Cancelled, None) if self.is_restored && !self.knows_of_restore => Ok(()),
            (State::Cancelled, _) => ensure(is_unapplied, "it is `cancelled`, and took effect"),
            // The receiver's operator can replay it without asking, and the sender learns of that
            // later.
            (State::Failed, _) if self.is_applied_by_operator && !is_at_rest => Ok(()),
            (State::Failed, _) if stored.due_at.is_none() && self.is_applied_by_operator => Ok(()),
            (State::Failed, _) => ensure(is_unapplied, "it is `failed`, and took effect"),
            (State::Pending | State::Sent | State::Uncertain, _) => Ok(()),
        }
    }

    /// Whether a person made one of the decisions that come with a warning about order.
    pub(super) fn may_be_out_of_order(&self) -> bool {
        self.is_reopened || self.is_restored || self.is_forced || self.is_outside_guarantee()
    }

    /// The two known limits of a receiver's promise not to apply an operation. In one, the inbox
    /// has forgotten the operation and a person has overridden the purge mark. In the other, it has
    /// no tombstone, and is kept out only while another payload holds its ID.
    fn is_outside_guarantee(&self) -> bool {
        (self.is_forgotten && self.is_vouched_for) || self.is_left_to_rival
    }
}
