//! RabbitMQ at its worst: any message may be lost, duplicated or overtaken, and any queue purged.

use onceward_protocol::Time;
use onceward_protocol::envelope::Envelope;
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::policy::DestinationKind;
use onceward_protocol::receipt::{Question, Receipt};
use onceward_protocol::rule::DeliveryEvent;

use super::{CONSUMERS, Event, Pid, RELAYS, World};
use crate::history::{Occurrence, Op, RunBy};
use crate::scenario::Fault;

/// One attempt of an operation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Message {
    pub(super) op: Op,
    /// Whether this is the rival, which has the operation's ID but another payload.
    pub(super) is_rival: bool,
    pub(super) attempt: i32,
    pub(super) first_sent: Time,
    pub(super) despite_age: bool,
    pub(super) reopens: i32,
}

#[derive(Clone, Debug)]
pub(super) enum BrokerMessage {
    Operation { message: Message, redelivered: bool },
    Pack { runs: Vec<Vec<Message>>, redelivered: bool },
    Check { number: i64, is_cancel: bool, about: Vec<Message> },
    Receipts { check: Option<i64>, receipts: Vec<(Op, Receipt)> },
}

pub(super) fn fingerprint(is_rival: bool) -> Fingerprint {
    Fingerprint { kind: "t".to_owned(), sha256: Hash([is_rival.into(); 32]) }
}

impl Message {
    pub(super) fn question(&self) -> Question {
        let Self { attempt, first_sent, reopens, .. } = *self;
        let fingerprint = fingerprint(self.is_rival);
        Question { id: String::new(), fingerprint, attempt, first_sent, reopens }
    }

    pub(super) fn envelope(&self) -> Envelope {
        Envelope { despite_age: self.despite_age, ..Envelope::asked_about("", &self.question()) }
    }
}

impl BrokerMessage {
    fn queue(&self) -> usize {
        matches!(self, Self::Receipts { .. }).into()
    }
}

impl World<'_> {
    /// What the relay learns of a message that it publishes, and whether the message arrives.
    pub(super) fn broker_answer(&mut self) -> (DeliveryEvent, bool) {
        if self.inject(Fault::NeverArrived) {
            (DeliveryEvent::NeverArrived, false)
        } else if self.inject(Fault::Refused) {
            (DeliveryEvent::Refused, false)
        } else if self.inject(Fault::ConfirmLost) {
            (DeliveryEvent::Interrupted, self.rng.bool())
        } else {
            (DeliveryEvent::Published, true)
        }
    }

    /// Publishes an attempt, and reports the broker's answer as a relay does.
    pub(super) fn publish(&mut self, relay: Pid, message: Message) {
        let (result, arrives) = self.broker_answer();
        let is_for_exchange = self.scenario.policy.destination_kind == DestinationKind::Exchange;
        if arrives && is_for_exchange {
            self.happen(message.op, Occurrence::Applied(RunBy::Attempt(message.attempt)));
        } else if arrives {
            self.post(BrokerMessage::Operation { message, redelivered: false });
        }
        if is_for_exchange || result != DeliveryEvent::Published {
            self.soon(Some(relay), Event::Report(message.op, message.attempt, result));
        }
    }

    pub(super) fn post(&mut self, queued: BrokerMessage) {
        if self.inject(Fault::QueuePurged) {
            self.purges[queued.queue()] += 1;
        } else if !self.inject(Fault::Lost) {
            if self.inject(Fault::Duplicated) {
                self.requeue(queued.clone());
            }
            self.push_to_queue(queued);
        }
    }

    /// Requeues a message that was delivered and not acknowledged.
    pub(super) fn requeue(&mut self, mut queued: BrokerMessage) {
        if let BrokerMessage::Operation { redelivered, .. }
        | BrokerMessage::Pack { redelivered, .. } = &mut queued
        {
            *redelivered = true;
        }
        self.push_to_queue(queued);
    }

    fn push_to_queue(&mut self, queued: BrokerMessage) {
        let purges = self.purges[queued.queue()];
        match self.inject(Fault::Late) {
            true => self.later(None, Event::Deliver(queued, purges)),
            false => self.soon(None, Event::Deliver(queued, purges)),
        }
    }

    pub(super) fn deliver(&mut self, queued: BrokerMessage, purges: u32) {
        if purges != self.purges[queued.queue()] {
            return;
        }
        let pid = self.pick([CONSUMERS, RELAYS][queued.queue()]);
        self.soon(Some(pid), Event::Take(queued));
    }

    pub(super) fn take(&mut self, pid: Pid, queued: BrokerMessage) {
        match queued {
            BrokerMessage::Operation { message, redelivered } => {
                self.intake(pid, message, redelivered, None)
            }
            BrokerMessage::Pack { runs, redelivered } => self.unpack(pid, runs, redelivered),
            BrokerMessage::Check { number, is_cancel, about } => {
                self.answer_check(pid, number, is_cancel, &about);
            }
            BrokerMessage::Receipts { check, receipts } => self.apply_receipts(check, &receipts),
        }
    }
}
