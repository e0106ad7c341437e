//! The sender's tables, with its deliveries and their ordering keys. This models
//! `producer/src/store`.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::flow::Flow;
use onceward_protocol::policy::DestinationKind;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, Rule, State};

use super::broker::{BrokerMessage, Message};
use super::packs::Carriage;
use super::{Event, RELAYS, World};
use crate::history::{Cause, Fact, Op};
use crate::scenario::Fault;

#[derive(Default)]
pub(super) struct Outbox {
    pub(super) deliveries: Vec<Delivery>,
    pub(super) flows: [Flow; 2],
    pub(super) next_poll_at: Time,
    pub(super) check_number: i64,
    pub(super) unanswered: u32,
    pub(super) next_check_at: Time,
    /// The backup that is going to be restored: when it was taken, and what it holds.
    pub(super) backup: Option<(Time, Vec<Delivery>)>,
}

#[derive(Clone)]
pub(super) struct Delivery {
    pub(super) stored: DeliveryState,
    /// The last event in its attempt log, which is what a person would look at.
    pub(super) last_event: Option<DeliveryEvent>,
    pub(super) carriage: Carriage,
    key_status: Option<KeyStatus>,
}

impl Delivery {
    fn new(now: Time) -> Self {
        let stored = DeliveryState::new(now);
        Self { stored, last_event: None, carriage: Carriage::Alone, key_status: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum KeyStatus {
    Waiting,
    Holding,
}

impl<'a> World<'a> {
    pub(super) fn rule(&mut self) -> Rule<'a> {
        Rule { policy: &self.scenario.policy, now: self.now, jitter: self.rng.f64() }
    }

    pub(super) fn stored(&self, op: Op) -> DeliveryState {
        self.outbox.deliveries[op].stored.clone()
    }

    pub(super) fn enqueue(&mut self, op: Op) {
        self.outbox.deliveries.push(Delivery::new(self.now));
        self.commit(op, Cause::Enqueued, self.stored(op));
        if self.scenario.policy.destination_kind == DestinationKind::Receiver
            && self.inject(Fault::ReusedId)
        {
            let first_sent = self.now - Duration::from_millis(self.rng.u64(1..30_000));
            let message = Message {
                op,
                is_rival: true,
                attempt: 1,
                first_sent,
                despite_age: false,
                reopens: 0,
            };
            self.post(BrokerMessage::Operation { message, redelivered: false });
        }
        if op + 1 < self.scenario.keys.len() {
            let longest =
                if self.rng.bool() { 100 } else { self.scenario.faulty_for.as_secs() * 200 };
            let at = self.in_millis(0..=longest);
            self.at(at, None, Event::Enqueue(op + 1));
        }
    }

    pub(super) fn learn(&mut self, op: Op, attempt: i32, event: DeliveryEvent) {
        let stored = self.rule().on_event(&self.stored(op), attempt, event);
        self.outbox.deliveries[op].last_event = Some(event);
        self.commit(op, Cause::Learned(attempt, event), stored);
    }

    /// Saves a state. A final delivery releases its ordering key, and a reopened one waits for it
    /// again.
    pub(super) fn commit(&mut self, op: Op, cause: Cause, mut stored: DeliveryState) {
        let delivery = &mut self.outbox.deliveries[op];
        let has_left = stored.state.is_final() && stored.due_at.is_none();
        let needs_key = self.scenario.keys[op].is_some() && !has_left;
        let key_status = needs_key.then(|| delivery.key_status.unwrap_or(KeyStatus::Waiting));
        let has_stopped = stored.state.is_stopped() && !delivery.stored.state.is_stopped();
        let must_route = key_status != delivery.key_status || (has_stopped && key_status.is_some());
        let has_changed = stored.state != delivery.stored.state || cause == Cause::Enqueued;
        if key_status == Some(KeyStatus::Waiting) && !stored.is_checked_out_of_turn() {
            stored.due_at = None;
        }
        (delivery.stored, delivery.key_status) = (stored.clone(), key_status);
        self.note(Fact::Stored(op, cause, stored));
        if must_route {
            self.soon(None, Event::Route);
        }
        if has_changed && self.inject(Fault::SendersCommand) {
            self.later(None, Event::OperatorCommand(op));
        }
        let is_http = matches!(self.scenario.policy.destination_kind, DestinationKind::Http { .. });
        let may_back_up = is_http && cause != Cause::WentBack && self.outbox.backup.is_none();
        if may_back_up && self.inject(Fault::SenderRestored) {
            self.outbox.backup = Some((self.now, self.outbox.deliveries.clone()));
            self.later(None, Event::RestoreSender);
        }
    }

    /// Goes back to the backup and restarts the relays. Requests that have left are still served.
    /// Operations that the backup lacks are enqueued again, as if their handlers ran a second time.
    pub(super) fn restore_sender(&mut self) {
        let Some((since, mut deliveries)) = self.outbox.backup.take() else { return };
        deliveries.resize(self.outbox.deliveries.len(), Delivery::new(self.now));
        self.outbox.deliveries = deliveries;
        for relay in RELAYS {
            self.processes[relay].generation += 1;
        }
        for op in 0..self.outbox.deliveries.len() {
            let stored = self.rule().on_doubt(&self.stored(op), since);
            assert_eq!(self.rule().on_doubt(&stored, since), stored, "a second doubt changed it");
            self.commit(op, Cause::WentBack, stored);
        }
        self.soon(None, Event::Route);
    }

    /// Gives each free ordering key to the earliest delivery that waits for it. A holder with no
    /// attempt in flight first gives the key up to an earlier delivery.
    pub(super) fn route(&mut self) {
        for key in [Some(0), Some(1)] {
            let find = |world: &Self, key_status| {
                let mut all = world.outbox.deliveries.iter().zip(&world.scenario.keys);
                all.position(|(delivery, its)| {
                    *its == key && delivery.key_status == Some(key_status)
                })
            };
            let Some(head) = find(self, KeyStatus::Waiting) else { continue };
            if let Some(holder) = find(self, KeyStatus::Holding) {
                if holder < head || self.stored(holder).state == State::Sent {
                    continue;
                }
                self.set_key_status(holder, KeyStatus::Waiting);
            }
            self.set_key_status(head, KeyStatus::Holding);
        }
    }

    fn set_key_status(&mut self, op: Op, key_status: KeyStatus) {
        self.outbox.deliveries[op].key_status = Some(key_status);
        let stored = self.stored(op);
        let due_at = stored.due_at.or(Some(self.now));
        self.commit(op, Cause::OrderingKey, DeliveryState { due_at, ..stored });
    }

    /// The deliveries that wait for the ordering key which this one holds, in commit order.
    pub(super) fn waiting_behind(&self, holder: Op) -> Vec<Op> {
        let Outbox { deliveries, .. } = &self.outbox;
        let waits = |op: &Op| {
            self.scenario.keys[*op] == self.scenario.keys[holder]
                && deliveries[*op].key_status == Some(KeyStatus::Waiting)
        };
        (0..deliveries.len()).filter(waits).collect()
    }
}
