//! What a consumer does with a message, a check and a request for tombstones. This models the
//! workers in `consumer/src`.

use onceward_protocol::admission::{Admission, Cancellation, Source};
use onceward_protocol::receipt::{Answer, Reason, Receipt, Status};

use super::broker::{BrokerMessage, Message, fingerprint};
use super::inbox::{ClosedBy, StoredRecord};
use super::packs::Place;
use super::{CONSUMERS, Event, Pid, World};
use crate::history::{Occurrence, Op, RunBy};
use crate::scenario::Fault;

#[derive(Debug)]
pub(super) struct Job {
    message: Message,
    source: Source,
    is_deferred: bool,
    place: Option<Place>,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    Admit,
    /// The job holds the operation's lock, and its handler runs.
    Handle,
    /// The job has rolled back and released the lock, so another copy may get in first.
    Record(Option<Failure>),
    /// The job has committed, but has not sent its receipt or acknowledged its message.
    Acknowledge(Option<Answer>),
}

#[derive(Clone, Copy, Debug)]
enum Failure {
    Rejection,
    /// The number is the wait that the handler asks for, in milliseconds.
    Error(Reason, Option<u64>),
}

impl World<'_> {
    pub(super) fn intake(
        &mut self,
        consumer: Pid,
        message: Message,
        redelivered: bool,
        place: Option<Place>,
    ) {
        if self.inbox.paused_until <= self.now && self.inject(Fault::TypePaused) {
            self.inbox.paused_until = self.much_later();
        }
        self.push_job(consumer, message, Source::Broker { redelivered }, false, place);
    }

    /// Takes a record that is marked for replay, and takes it again whenever the lease on it ends.
    pub(super) fn take_replay(&mut self, op: Op, key: i64) {
        let consumer = self.pick(CONSUMERS);
        let StoredRecord { message, record, .. } = &self.inbox.records[key as usize];
        if !record.replaying {
            return;
        }
        let message = Message { attempt: record.attempt.unwrap_or(0), ..*message };
        let source = Source::Replay { key, failures: record.failures };
        if self.inbox.ids[op].held_copies[consumer.process] == 0 {
            self.push_job(consumer, message, source, false, None);
        }
        let lease_end = self.in_millis(5000..=20_000).max(self.inbox.paused_until);
        self.at(lease_end, None, Event::TakeReplay(op, key));
    }

    pub(super) fn take_deferred(&mut self, message: Message) {
        let consumer = self.pick(CONSUMERS);
        self.push_job(consumer, message, Source::Broker { redelivered: true }, true, None);
    }

    fn push_job(
        &mut self,
        consumer: Pid,
        message: Message,
        source: Source,
        is_deferred: bool,
        place: Option<Place>,
    ) {
        self.inbox.ids[message.op].held_copies[consumer.process] += 1;
        let job = Job { message, source, is_deferred, place, stage: Stage::Admit };
        self.soon(Some(consumer), Event::Work(job));
    }

    /// Rolls back the job of a dead consumer, and returns its message to where it came from.
    pub(super) fn abandon(&mut self, consumer: Pid, job: Job) {
        let Job { message, source, is_deferred, place, stage } = job;
        let id = &mut self.inbox.ids[message.op];
        id.held_copies[consumer.process] -= 1;
        id.is_locked &= !matches!(stage, Stage::Handle);
        if let Some(place) = place {
            return self.abandon_pack(consumer, &place);
        }
        match source {
            _ if is_deferred => self.soon(None, Event::TakeDeferred(message)),
            Source::Broker { redelivered } => {
                self.requeue(BrokerMessage::Operation { message, redelivered })
            }
            Source::Replay { .. } => {}
        }
    }

    pub(super) fn work(&mut self, consumer: Pid, job: Job) {
        let Job { message, source, .. } = job;
        let op = message.op;
        let by = match source {
            Source::Broker { .. } => RunBy::Attempt(message.attempt),
            Source::Replay { .. } => RunBy::Operator,
        };
        let admit = |world: &Self| world.look_up(op).admit(&message.envelope(), source);
        let stage = match job.stage {
            Stage::Admit | Stage::Record(_) if self.inbox.ids[op].is_locked => {
                return self.later(Some(consumer), Event::Work(job));
            }
            Stage::Admit if admit(self) == Admission::Run => {
                self.inbox.ids[op].is_locked = true;
                self.happen_unless_rival(message, Occurrence::Ran(by));
                Stage::Handle
            }
            Stage::Admit => Stage::Record(None),
            Stage::Handle => self.handle(message, by),
            Stage::Record(failure) => self.record(message, by, admit(self), failure),
            Stage::Acknowledge(answer) => {
                self.inbox.ids[op].held_copies[consumer.process] -= 1;
                self.inbox.ids[op].deferred -= u32::from(job.is_deferred);
                if let Some(place) = job.place {
                    self.go_on(consumer, place, answer.as_ref());
                }
                if let Some(answer) = answer {
                    let receipts = vec![receipt(&message, answer)];
                    self.post(BrokerMessage::Receipts { check: None, receipts });
                }
                return;
            }
        };
        match matches!(stage, Stage::Handle) && self.inject(Fault::SlowHandler) {
            true => self.later(Some(consumer), Event::Work(Job { stage, ..job })),
            false => self.soon(Some(consumer), Event::Work(Job { stage, ..job })),
        }
    }

    fn handle(&mut self, message: Message, by: RunBy) -> Stage {
        self.inbox.ids[message.op].is_locked = false;
        let failure = if self.inject(Fault::TransientFailure) {
            Failure::Error(Reason::Transient, self.rng.bool().then(|| self.rng.u64(..90_000)))
        } else if self.inject(Fault::HandlerError) {
            Failure::Error(Reason::HandlerError, None)
        } else if self.inject(Fault::Rejection) {
            Failure::Rejection
        } else {
            let occurrence =
                if message.is_rival { Occurrence::RivalApplied } else { Occurrence::Applied(by) };
            self.happen(message.op, occurrence);
            self.settle(message, Status::Completed);
            return self.resolve(message, Status::Completed.into());
        };
        Stage::Record(Some(failure))
    }

    fn record(
        &mut self,
        message: Message,
        by: RunBy,
        verdict: Admission,
        failure: Option<Failure>,
    ) -> Stage {
        Stage::Acknowledge(match (verdict, failure) {
            (Admission::Run, None) => return Stage::Admit,
            (Admission::Run, Some(Failure::Error(reason, wait))) => {
                Some(self.park(message, reason, wait))
            }
            (Admission::Park(reason, _), _) => Some(self.park(message, reason, None)),
            (Admission::Run, Some(Failure::Rejection)) => {
                self.happen_unless_rival(message, Occurrence::Rejected);
                self.settle(message, Status::Rejected);
                return self.resolve(message, Status::Rejected.into());
            }
            (Admission::Duplicate(answer), _) => return self.resolve(message, answer),
            (Admission::Recorded(answer), _) => Some(answer),
            (Admission::Reopen, _) => {
                self.forget_rejection(message.op);
                return failure.map_or(Stage::Admit, |failure| Stage::Record(Some(failure)));
            }
            (Admission::Defer, _) if by != RunBy::Operator => {
                self.inbox.ids[message.op].deferred += 1;
                self.at(self.inbox.paused_until, None, Event::TakeDeferred(message));
                None
            }
            (Admission::Defer | Admission::Stale, _) => None,
        })
    }

    fn resolve(&mut self, message: Message, answer: Answer) -> Stage {
        if let Some(key) = self.inbox.key_of(message.op, message.is_rival) {
            self.close(key, ClosedBy::Outcome);
        }
        Stage::Acknowledge(Some(answer))
    }

    pub(super) fn answer_check(
        &mut self,
        consumer: Pid,
        number: i64,
        is_cancel: bool,
        about: &[Message],
    ) {
        let answer = |message: &Message| {
            let id = &self.inbox.ids[message.op];
            let is_in_progress = id.is_locked || id.held_copies[consumer.process] > 0;
            let answer = match is_cancel {
                true if id.is_locked => Status::InProgress.into(),
                true => self.cancel(*message),
                false => self.look_up(message.op).answer(&message.question(), is_in_progress),
            };
            receipt(message, answer)
        };
        let receipts = about.iter().map(answer).collect();
        self.post(BrokerMessage::Receipts { check: Some(number), receipts });
    }

    fn cancel(&mut self, message: Message) -> Answer {
        match self.look_up(message.op).cancellation(&message.question()) {
            Cancellation::TooLate(answer) if answer.status != Status::Cancelled => return answer,
            Cancellation::AlreadyBarred if self.inbox.has_rival(message.op) => {
                self.happen(message.op, Occurrence::LeftToRival);
            }
            Cancellation::TooLate(_) | Cancellation::AlreadyBarred => {}
            Cancellation::Tombstone => {
                self.forget_rejection(message.op);
                self.settle(message, Status::Cancelled);
            }
        }
        self.seal(message.op);
        if let Some(key) = self.inbox.key_of(message.op, false) {
            self.discard(key, ClosedBy::Sender);
        }
        Status::Cancelled.into()
    }
}

pub(super) fn receipt(message: &Message, answer: Answer) -> (Op, Receipt) {
    (message.op, Receipt::new("", &fingerprint(message.is_rival), message.attempt, answer))
}
