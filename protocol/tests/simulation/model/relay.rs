//! What a relay does with due deliveries and with receipts. This models `producer/src/relay`.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::policy::DestinationKind;
use onceward_protocol::receipt::{Receipt, Status};
use onceward_protocol::rule::{Action, DeliveryEvent, DeliveryState, State, StateReason};

use super::broker::{BrokerMessage, Message, fingerprint};
use super::packs::Carriage;
use super::{Event, RELAYS, World};
use crate::history::{Cause, Op};

const POLL: Duration = Duration::from_millis(250);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

impl World<'_> {
    /// When a relay will next find something to do.
    pub(super) fn next_poll(&self) -> Option<Time> {
        let ready_at = |op: Op| {
            let stored = &self.outbox.deliveries[op].stored;
            match self.goes_in_check(stored) {
                true => Some(stored.due_at?.max(self.outbox.next_check_at)),
                false => Some(stored.due_at?.max(self.admits_at(op)?)),
            }
        };
        let due = (0..self.outbox.deliveries.len()).filter_map(ready_at).min()?;
        let [a, b] = RELAYS.map(|relay| self.processes[relay].down_until);
        Some(due.max(self.outbox.next_poll_at).max(a.min(b)))
    }

    fn goes_in_check(&self, stored: &DeliveryState) -> bool {
        matches!(self.scenario.policy.destination_kind, DestinationKind::Receiver)
            && stored.state != State::Pending
    }

    pub(super) fn poll(&mut self) {
        self.outbox.next_poll_at = self.now + POLL;
        let relay = Some(self.pick(RELAYS));
        let is_http = matches!(self.scenario.policy.destination_kind, DestinationKind::Http { .. });
        let (mut overdue, mut runs) = (Vec::new(), Vec::new());
        let mut longest_due_first = Vec::from_iter(0..self.outbox.deliveries.len());
        longest_due_first.sort_by_key(|op| self.stored(*op).due_at);
        for op in longest_due_first {
            let before = self.stored(op);
            let Some(due_at) = before.due_at.filter(|due| *due <= self.now) else { continue };
            if self.goes_in_check(&before) {
                overdue.push((due_at, op));
                continue;
            }
            if !self.admit(op) {
                continue;
            }
            let (action, message) = self.come_due(op);
            if action != Action::Attempt && before.state == State::Pending {
                self.give_back(op);
            }
            match action {
                Action::Attempt if is_http => {
                    self.endpoint.keys[op].open_requests += 1;
                    let lease = self.now + self.scenario.policy.timeout;
                    self.soon(relay, Event::Write(op, message.attempt, lease));
                }
                Action::Attempt if self.scenario.pack_size > 1 && self.rule().may_pack(&before) => {
                    // A destination with limits gets packs, but no runs.
                    let is_limited = self.scenario.limits.are_set();
                    runs.push(if is_limited { vec![message] } else { self.start_run(message) });
                }
                Action::Attempt => self.soon(relay, Event::Publish(message)),
                Action::Check => self.soon(relay, Event::Ask(op, message.attempt, self.now)),
                Action::None => {}
            }
        }
        self.send_runs(relay, runs);
        if !overdue.is_empty() && self.outbox.next_check_at <= self.now {
            overdue.sort();
            self.check(overdue.into_iter().map(|(_, op)| op).collect());
        }
    }

    pub(super) fn come_due(&mut self, op: Op) -> (Action, Message) {
        let before = self.stored(op);
        let (action, stored) = self.rule().on_due(&before);
        let message = Message {
            op,
            is_rival: false,
            attempt: stored.attempt,
            first_sent: stored.first_sent_at.unwrap_or(self.now),
            despite_age: before.reason == Some(StateReason::OperatorDespiteAge),
            reopens: stored.reopened_after,
        };
        if action == Action::Attempt {
            self.outbox.deliveries[op].carriage = Carriage::Alone;
        }
        self.commit(op, Cause::Due, stored);
        (action, message)
    }

    /// Asks about the deliveries that have been due the longest. Stopped ones have a quota of their
    /// own.
    fn check(&mut self, due: Vec<Op>) {
        let wait = self.scenario.policy.timeout * (1 << self.outbox.unanswered.min(20));
        self.outbox.next_check_at = self.now + wait.min(LONGEST_SILENCE);
        self.outbox.unanswered += 1;
        self.outbox.check_number += 1;
        let (stopped, overdue): (Vec<Op>, Vec<Op>) =
            due.into_iter().partition(|op| self.stored(*op).state.is_stopped());
        let share = self.scenario.questions_per_check;
        let mut questions = [Vec::new(), Vec::new()];
        for op in overdue.into_iter().take(share).chain(stopped.into_iter().take(share)) {
            let is_cancel = self.stored(op).awaits_tombstone();
            questions[usize::from(is_cancel)].push(self.come_due(op).1);
        }
        for (is_cancel, about) in [false, true].into_iter().zip(questions) {
            if !about.is_empty() {
                self.post(BrokerMessage::Check {
                    number: self.outbox.check_number,
                    is_cancel,
                    about,
                });
            }
        }
    }

    /// Allows a new check at once, which supersedes any that is still unanswered.
    pub(super) fn check_now(&mut self) {
        (self.outbox.next_check_at, self.outbox.unanswered) = (self.now, 0);
        self.outbox.check_number += 1;
    }

    pub(super) fn apply_receipts(&mut self, check: Option<i64>, receipts: &[(Op, Receipt)]) {
        let answers_latest = check == Some(self.outbox.check_number);
        for (op, receipt) in receipts {
            let answer = receipt.answer();
            let is_no_promise = self.stored(*op).awaits_tombstone()
                && answer.status == Status::Cancelled
                && !answers_latest;
            if !is_no_promise && receipt.sha256 == fingerprint(false).sha256 {
                let event = match receipt.restored {
                    true => DeliveryEvent::Restored,
                    false
                        if answer.status == Status::Absent
                            && self.was_skipped(*op, receipt.attempt) =>
                    {
                        DeliveryEvent::Skipped
                    }
                    false => DeliveryEvent::from_answer(&answer, self.now),
                };
                self.learn(*op, receipt.attempt, event);
            }
        }
        if check.is_some() {
            self.outbox.unanswered = 0;
        }
        if answers_latest {
            self.outbox.next_check_at = self.now;
        }
    }
}
