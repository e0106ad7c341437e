//! Packs, and the runs of an ordering key in them. This models `producer/src/store/packs.rs` and
//! `consumer/src/intake/packs.rs`.

use std::cell::Cell;
use std::rc::Rc;

use onceward_protocol::receipt::{Answer, Status};
use onceward_protocol::rule::DeliveryEvent;

use super::broker::{BrokerMessage, Message};
use super::consumer::receipt;
use super::{Event, Pid, World};
use crate::history::{Occurrence, Op};
use crate::scenario::Fault;

/// How a delivery's latest attempt travelled.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Carriage {
    #[default]
    Alone,
    Pack,
    Run,
}

/// A job's place in a pack that a consumer holds.
#[derive(Debug)]
pub(super) struct Place {
    pack: Rc<Held>,
    run: usize,
    index: usize,
}

#[derive(Debug)]
struct Held {
    runs: Vec<Vec<Message>>,
    redelivered: bool,
    is_requeued: Cell<bool>,
}

impl Place {
    fn followers(&self) -> &[Message] {
        &self.pack.runs[self.run][self.index + 1..]
    }
}

impl World<'_> {
    /// Starts an attempt for each delivery that can follow this head, and returns the whole run.
    pub(super) fn start_run(&mut self, head: Message) -> Vec<Message> {
        let mut run = vec![head];
        for op in self.waiting_behind(head.op).into_iter().take(self.scenario.pack_size - 1) {
            if op < head.op || !self.rule().may_pack(&self.stored(op)) {
                break;
            }
            run.push(self.come_due(op).1);
            self.outbox.deliveries[op].carriage = Carriage::Run;
        }
        run
    }

    /// Sends the runs that one poll has started, in one pack unless there is only one operation.
    pub(super) fn send_runs(&mut self, relay: Option<Pid>, runs: Vec<Vec<Message>>) {
        match runs.concat()[..] {
            [] => {}
            [only] => self.soon(relay, Event::Publish(only)),
            _ => {
                runs.iter()
                    .for_each(|run| self.outbox.deliveries[run[0].op].carriage = Carriage::Pack);
                self.soon(relay, Event::PublishPack(runs));
            }
        }
    }

    pub(super) fn publish_pack(&mut self, relay: Pid, runs: Vec<Vec<Message>>) {
        let (result, arrives) = self.broker_answer();
        let event =
            if result == DeliveryEvent::Refused { DeliveryEvent::NeverArrived } else { result };
        for message in runs.iter().flatten().filter(|_| event != DeliveryEvent::Published) {
            self.soon(Some(relay), Event::Report(message.op, message.attempt, event));
        }
        if arrives {
            self.post(BrokerMessage::Pack { runs, redelivered: false });
        }
    }

    pub(super) fn unpack(&mut self, consumer: Pid, runs: Vec<Vec<Message>>, redelivered: bool) {
        let pack = Rc::new(Held { runs, redelivered, is_requeued: Cell::new(false) });
        for (run, messages) in pack.runs.iter().enumerate() {
            for follower in &messages[1..] {
                self.inbox.ids[follower.op].held_copies[consumer.process] += 1;
            }
            let place = Place { pack: pack.clone(), run, index: 0 };
            self.intake(consumer, messages[0], redelivered, Some(place));
        }
    }

    /// Starts the next member of a run if the last one is in the inbox, and else skips the rest.
    pub(super) fn go_on(&mut self, consumer: Pid, place: Place, answer: Option<&Answer>) {
        let Some(&next) = place.followers().first() else { return };
        if answer.is_some_and(|answer| answer.status.is_settled()) {
            self.inbox.ids[next.op].held_copies[consumer.process] -= 1;
            self.happen(next.op, Occurrence::Followed);
            let (redelivered, index) = (place.pack.redelivered, place.index + 1);
            return self.intake(consumer, next, redelivered, Some(Place { index, ..place }));
        }
        for skipped in place.followers() {
            self.inbox.ids[skipped.op].held_copies[consumer.process] -= 1;
            self.happen(skipped.op, Occurrence::Skipped);
            let receipts = vec![receipt(skipped, Status::Absent.into())];
            self.post(BrokerMessage::Receipts { check: None, receipts });
        }
    }

    /// The consumer has died, so the broker delivers the whole pack again, however much of it ran.
    pub(super) fn abandon_pack(&mut self, consumer: Pid, place: &Place) {
        for follower in place.followers() {
            self.inbox.ids[follower.op].held_copies[consumer.process] -= 1;
        }
        if !place.pack.is_requeued.replace(true) {
            self.requeue(BrokerMessage::Pack { runs: place.pack.runs.clone(), redelivered: true });
        }
    }

    /// Whether the answer "absent" means that this attempt was skipped.
    pub(super) fn was_skipped(&mut self, op: Op, attempt: i32) -> bool {
        match self.outbox.deliveries[op].carriage {
            _ if attempt != self.stored(op).attempt => false,
            Carriage::Alone => false,
            Carriage::Pack => self.inject(Fault::OldConsumerAnswered),
            Carriage::Run => true,
        }
    }
}
