//! The sender's tables: deliveries and their turns. As `producer/src/store`.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, Rule, State};
use onceward_protocol::terms::DestinationKind;

use super::broker::{Letter, Message};
use super::{Event, RELAYS, World};
use crate::history::{Cause, Fact, Op};
use crate::scenario::Fault;

#[derive(Default)]
pub(super) struct Outbox {
    pub(super) deliveries: Vec<Delivery>,
    pub(super) next_poll_at: Time,
    pub(super) check_number: i64,
    pub(super) unanswered: u32,
    pub(super) next_check_at: Time,
    /// The backup that is going to be restored: when it was taken, and what it holds.
    pub(super) backup: Option<(Time, Vec<Delivery>)>,
}

#[derive(Clone)]
pub(super) struct Delivery {
    pub(super) log: DeliveryState,
    /// What a person would find at the end of its attempt log.
    pub(super) last_heard: Option<DeliveryEvent>,
    turn: Option<Turn>,
}

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Waiting,
    Holding,
}

impl<'a> World<'a> {
    pub(super) fn rule(&mut self) -> Rule<'a> {
        Rule { terms: &self.scenario.terms, now: self.now, jitter: self.rng.f64() }
    }

    pub(super) fn log(&self, op: Op) -> DeliveryState {
        self.outbox.deliveries[op].log.clone()
    }

    pub(super) fn enqueue(&mut self, op: Op) {
        let log = DeliveryState::new(self.now);
        self.outbox.deliveries.push(Delivery { log: log.clone(), last_heard: None, turn: None });
        self.commit(op, Cause::Enqueued, log);
        if self.scenario.terms.medium == DestinationKind::Receiver && self.strikes(Fault::ReusedId)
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
            self.post(Letter::Operation { message, redelivered: false });
        }
        if op + 1 < self.scenario.keys.len() {
            let longest =
                if self.rng.bool() { 100 } else { self.scenario.faulty_for.as_secs() * 200 };
            let at = self.in_millis(0..=longest);
            self.at(at, None, Event::Enqueue(op + 1));
        }
    }

    pub(super) fn hear(&mut self, op: Op, attempt: i32, news: DeliveryEvent) {
        let log = self.rule().on_event(&self.log(op), attempt, news);
        self.outbox.deliveries[op].last_heard = Some(news);
        self.commit(op, Cause::Heard(attempt, news), log);
    }

    /// Saves a log. A final delivery leaves its line, and a reopened one rejoins it.
    pub(super) fn commit(&mut self, op: Op, cause: Cause, mut log: DeliveryState) {
        let delivery = &mut self.outbox.deliveries[op];
        let has_left = log.state.is_final() && log.due_at.is_none();
        let is_in_line = self.scenario.keys[op].is_some() && !has_left;
        let turn = is_in_line.then(|| delivery.turn.unwrap_or(Turn::Waiting));
        let has_stopped = log.state.is_stopped() && !delivery.log.state.is_stopped();
        let moves_line = turn != delivery.turn || (has_stopped && turn.is_some());
        let is_news = log.state != delivery.log.state || cause == Cause::Enqueued;
        if turn == Some(Turn::Waiting) {
            log.due_at = None;
        }
        (delivery.log, delivery.turn) = (log.clone(), turn);
        self.note(Fact::Logged(op, cause, log));
        if moves_line {
            self.soon(None, Event::Route);
        }
        if is_news && self.strikes(Fault::SendersOrder) {
            self.later(None, Event::OperatorCommand(op));
        }
        let is_http = matches!(self.scenario.terms.medium, DestinationKind::Http { .. });
        let may_back_up = is_http && cause != Cause::WentBack && self.outbox.backup.is_none();
        if may_back_up && self.strikes(Fault::SenderRestored) {
            self.outbox.backup = Some((self.now, self.outbox.deliveries.clone()));
            self.later(None, Event::RestoreSender);
        }
    }

    /// Goes back to the backup and restarts the relays. Requests that have left are still served.
    /// Operations that the backup lacks are enqueued again, as if their handlers ran a second time.
    pub(super) fn restore_sender(&mut self) {
        let Some((since, mut deliveries)) = self.outbox.backup.take() else { return };
        let new = Delivery { log: DeliveryState::new(self.now), last_heard: None, turn: None };
        deliveries.resize(self.outbox.deliveries.len(), new);
        self.outbox.deliveries = deliveries;
        for relay in RELAYS {
            self.processes[relay].life += 1;
        }
        for op in 0..self.outbox.deliveries.len() {
            let log = self.rule().on_doubt(&self.log(op), since);
            assert_eq!(self.rule().on_doubt(&log, since), log, "a second doubt changed it");
            self.commit(op, Cause::WentBack, log);
        }
        self.soon(None, Event::Route);
    }

    /// Gives each line that has no holder to its earliest delivery. A holder that is not on the
    /// wire first gives way to an earlier one.
    pub(super) fn route(&mut self) {
        for key in [Some(0), Some(1)] {
            let find = |world: &Self, turn| {
                let mut all = world.outbox.deliveries.iter().zip(&world.scenario.keys);
                all.position(|(delivery, its)| *its == key && delivery.turn == Some(turn))
            };
            let Some(head) = find(self, Turn::Waiting) else { continue };
            if let Some(holder) = find(self, Turn::Holding) {
                if holder < head || self.log(holder).state == State::Sent {
                    continue;
                }
                self.give_turn(holder, Turn::Waiting);
            }
            self.give_turn(head, Turn::Holding);
        }
    }

    fn give_turn(&mut self, op: Op, turn: Turn) {
        self.outbox.deliveries[op].turn = Some(turn);
        self.commit(op, Cause::Turn, DeliveryState { due_at: Some(self.now), ..self.log(op) });
    }
}
