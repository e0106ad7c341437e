//! RabbitMQ at its worst: any letter may be lost, doubled or overtaken, and any queue purged.

use onceward_protocol::Time;
use onceward_protocol::envelope::Envelope;
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::receipt::{Question, Receipt};
use onceward_protocol::rule::DeliveryEvent;
use onceward_protocol::terms::DestinationKind;

use super::{CONSUMERS, Event, Pid, RELAYS, World};
use crate::history::{Deed, Op, Try};
use crate::scenario::Fault;

/// One attempt of an operation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Message {
    pub(super) op: Op,
    /// It has the operation's ID, and another payload.
    pub(super) is_rival: bool,
    pub(super) attempt: i32,
    pub(super) first_sent: Time,
    pub(super) despite_age: bool,
    pub(super) reopens: i32,
}

#[derive(Clone, Debug)]
pub(super) enum Letter {
    Operation { message: Message, redelivered: bool },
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

impl Letter {
    fn queue(&self) -> usize {
        matches!(self, Self::Receipts { .. }).into()
    }
}

impl World<'_> {
    /// As `producer/src/relay/dispatch.rs`.
    pub(super) fn publish(&mut self, relay: Pid, message: Message) {
        let (fate, arrives) = if self.strikes(Fault::NeverArrived) {
            (DeliveryEvent::NeverArrived, false)
        } else if self.strikes(Fault::Refused) {
            (DeliveryEvent::Refused, false)
        } else if self.strikes(Fault::ConfirmLost) {
            (DeliveryEvent::Interrupted, self.rng.bool())
        } else {
            (DeliveryEvent::Published, true)
        };
        let is_for_exchange = self.scenario.terms.medium == DestinationKind::Exchange;
        if arrives && is_for_exchange {
            self.befall(message.op, Deed::Applied(Try::Attempt(message.attempt)));
        } else if arrives {
            self.post(Letter::Operation { message, redelivered: false });
        }
        if is_for_exchange || fate != DeliveryEvent::Published {
            self.soon(Some(relay), Event::Report(message.op, message.attempt, fate));
        }
    }

    pub(super) fn post(&mut self, letter: Letter) {
        if self.strikes(Fault::QueuePurged) {
            self.purges[letter.queue()] += 1;
        } else if !self.strikes(Fault::Lost) {
            if self.strikes(Fault::Duplicated) {
                self.requeue(letter.clone());
            }
            self.enqueue_letter(letter);
        }
    }

    /// Takes back what was handed out and not acknowledged.
    pub(super) fn requeue(&mut self, mut letter: Letter) {
        if let Letter::Operation { redelivered, .. } = &mut letter {
            *redelivered = true;
        }
        self.enqueue_letter(letter);
    }

    fn enqueue_letter(&mut self, letter: Letter) {
        let purges = self.purges[letter.queue()];
        match self.strikes(Fault::Late) {
            true => self.later(None, Event::Deliver(letter, purges)),
            false => self.soon(None, Event::Deliver(letter, purges)),
        }
    }

    pub(super) fn deliver(&mut self, letter: Letter, purges: u32) {
        if purges != self.purges[letter.queue()] {
            return;
        }
        let pid = self.pick([CONSUMERS, RELAYS][letter.queue()]);
        self.soon(Some(pid), Event::Take(letter));
    }

    pub(super) fn take(&mut self, pid: Pid, letter: Letter) {
        match letter {
            Letter::Operation { message, redelivered } => self.intake(pid, message, redelivered),
            Letter::Check { number, is_cancel, about } => {
                self.answer_check(pid, number, is_cancel, &about);
            }
            Letter::Receipts { check, receipts } => self.hear_receipts(check, &receipts),
        }
    }
}
