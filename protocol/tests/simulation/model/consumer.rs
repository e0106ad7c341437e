//! A consumer's way with a message, a check and a request for tombstones. As `consumer/src/work`.

use onceward_protocol::admission::{Admission, Cancellation, Source};
use onceward_protocol::receipt::{Answer, Reason, Receipt, Status};

use super::broker::{Letter, Message, fingerprint};
use super::inbox::{Closer, Kept};
use super::{CONSUMERS, Event, Pid, World};
use crate::history::{Deed, Op, Try};
use crate::scenario::Fault;

#[derive(Debug)]
pub(super) struct Job {
    message: Message,
    source: Source,
    is_deferred: bool,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    Admit,
    /// It holds the operation's lock.
    Handle,
    /// It has rolled back and let the lock go, so a twin may get in first.
    Record(Option<Failure>),
    /// It has committed, and neither told the sender nor acknowledged.
    LetGo(Option<Answer>),
}

#[derive(Clone, Copy, Debug)]
enum Failure {
    Rejection,
    /// With the milliseconds that the handler asks to be left alone.
    Error(Reason, Option<u64>),
}

impl World<'_> {
    pub(super) fn intake(&mut self, consumer: Pid, message: Message, redelivered: bool) {
        if self.inbox.paused_until <= self.now && self.strikes(Fault::TypePaused) {
            self.inbox.paused_until = self.much_later();
        }
        self.push_job(consumer, message, Source::Broker { redelivered }, false);
    }

    /// Takes a marked record, and again whenever the lease on it ends.
    pub(super) fn take_replay(&mut self, op: Op, key: i64) {
        let consumer = self.pick(CONSUMERS);
        let Kept { message, record, .. } = &self.inbox.records[key as usize];
        if !record.replaying {
            return;
        }
        let message = Message { attempt: record.attempt.unwrap_or(0), ..*message };
        let source = Source::Replay { key, failures: record.failures };
        if self.inbox.ids[op].in_hand[consumer.process] == 0 {
            self.push_job(consumer, message, source, false);
        }
        let lease_end = self.in_millis(5000..=20_000).max(self.inbox.paused_until);
        self.at(lease_end, None, Event::TakeReplay(op, key));
    }

    pub(super) fn take_deferred(&mut self, message: Message) {
        let consumer = self.pick(CONSUMERS);
        self.push_job(consumer, message, Source::Broker { redelivered: true }, true);
    }

    fn push_job(&mut self, consumer: Pid, message: Message, source: Source, is_deferred: bool) {
        self.inbox.ids[message.op].in_hand[consumer.process] += 1;
        let job = Job { message, source, is_deferred, stage: Stage::Admit };
        self.soon(Some(consumer), Event::Work(job));
    }

    /// The job of a consumer that has died rolls back, and goes back to whoever lent it.
    pub(super) fn abandon(&mut self, consumer: Pid, job: Job) {
        let Job { message, source, is_deferred, stage } = job;
        let id = &mut self.inbox.ids[message.op];
        id.in_hand[consumer.process] -= 1;
        id.is_locked &= !matches!(stage, Stage::Handle);
        match source {
            _ if is_deferred => self.soon(None, Event::TakeDeferred(message)),
            Source::Broker { redelivered } => {
                self.requeue(Letter::Operation { message, redelivered })
            }
            Source::Replay { .. } => {}
        }
    }

    pub(super) fn work(&mut self, consumer: Pid, job: Job) {
        let Job { message, source, .. } = job;
        let op = message.op;
        let by = match source {
            Source::Broker { .. } => Try::Attempt(message.attempt),
            Source::Replay { .. } => Try::ByOperator,
        };
        let admit = |world: &Self| world.look_up(op).admit(&message.envelope(), source);
        let stage = match job.stage {
            Stage::Admit | Stage::Record(_) if self.inbox.ids[op].is_locked => {
                return self.later(Some(consumer), Event::Work(job));
            }
            Stage::Admit if admit(self) == Admission::Run => {
                self.inbox.ids[op].is_locked = true;
                self.befall_own(message, Deed::Ran(by));
                Stage::Handle
            }
            Stage::Admit => Stage::Record(None),
            Stage::Handle => self.handle(message, by),
            Stage::Record(failure) => self.record(message, by, admit(self), failure),
            Stage::LetGo(answer) => {
                self.inbox.ids[op].in_hand[consumer.process] -= 1;
                self.inbox.ids[op].deferred -= u32::from(job.is_deferred);
                if let Some(answer) = answer {
                    let receipts = vec![receipt(&message, answer)];
                    self.post(Letter::Receipts { check: None, receipts });
                }
                return;
            }
        };
        match matches!(stage, Stage::Handle) && self.strikes(Fault::SlowHandler) {
            true => self.later(Some(consumer), Event::Work(Job { stage, ..job })),
            false => self.soon(Some(consumer), Event::Work(Job { stage, ..job })),
        }
    }

    fn handle(&mut self, message: Message, by: Try) -> Stage {
        self.inbox.ids[message.op].is_locked = false;
        let failure = if self.strikes(Fault::TransientFailure) {
            Failure::Error(Reason::Transient, self.rng.bool().then(|| self.rng.u64(..90_000)))
        } else if self.strikes(Fault::HandlerError) {
            Failure::Error(Reason::HandlerError, None)
        } else if self.strikes(Fault::Rejection) {
            Failure::Rejection
        } else {
            let deed = if message.is_rival { Deed::RivalApplied } else { Deed::Applied(by) };
            self.befall(message.op, deed);
            self.settle(message, Status::Completed);
            return self.resolve(message, Status::Completed.into());
        };
        Stage::Record(Some(failure))
    }

    fn record(
        &mut self,
        message: Message,
        by: Try,
        verdict: Admission,
        failure: Option<Failure>,
    ) -> Stage {
        Stage::LetGo(match (verdict, failure) {
            (Admission::Run, None) => return Stage::Admit,
            (Admission::Run, Some(Failure::Error(reason, wait))) => {
                Some(self.park(message, reason, wait))
            }
            (Admission::Park(reason, _), _) => Some(self.park(message, reason, None)),
            (Admission::Run, Some(Failure::Rejection)) => {
                self.befall_own(message, Deed::Rejected);
                self.settle(message, Status::Rejected);
                return self.resolve(message, Status::Rejected.into());
            }
            (Admission::Duplicate(answer), _) => return self.resolve(message, answer),
            (Admission::Recorded(answer), _) => Some(answer),
            (Admission::Reopen, _) => {
                self.forget_rejection(message.op);
                return failure.map_or(Stage::Admit, |failure| Stage::Record(Some(failure)));
            }
            (Admission::Defer, _) if by != Try::ByOperator => {
                self.inbox.ids[message.op].deferred += 1;
                self.at(self.inbox.paused_until, None, Event::TakeDeferred(message));
                None
            }
            (Admission::Defer | Admission::Stale, _) => None,
        })
    }

    fn resolve(&mut self, message: Message, answer: Answer) -> Stage {
        if let Some(key) = self.inbox.key_of(message.op, message.is_rival) {
            self.close(key, Closer::Outcome);
        }
        Stage::LetGo(Some(answer))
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
            let in_hand = id.is_locked || id.in_hand[consumer.process] > 0;
            let answer = match is_cancel {
                true if id.is_locked => Status::InProgress.into(),
                true => self.cancel(*message),
                false => self.look_up(message.op).answer(&message.question(), in_hand),
            };
            receipt(message, answer)
        };
        let receipts = about.iter().map(answer).collect();
        self.post(Letter::Receipts { check: Some(number), receipts });
    }

    fn cancel(&mut self, message: Message) -> Answer {
        match self.look_up(message.op).cancellation(&message.question()) {
            Cancellation::TooLate(answer) if answer.status != Status::Cancelled => return answer,
            Cancellation::AlreadyBarred if self.inbox.has_rival(message.op) => {
                self.befall(message.op, Deed::LeftToRival);
            }
            Cancellation::TooLate(_) | Cancellation::AlreadyBarred => {}
            Cancellation::Tombstone => {
                self.forget_rejection(message.op);
                self.settle(message, Status::Cancelled);
            }
        }
        self.seal(message.op);
        if let Some(key) = self.inbox.key_of(message.op, false) {
            self.discard(key, Closer::Sender);
        }
        Status::Cancelled.into()
    }
}

fn receipt(message: &Message, answer: Answer) -> (Op, Receipt) {
    (message.op, Receipt::new("", &fingerprint(message.is_rival), message.attempt, answer))
}
