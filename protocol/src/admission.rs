//! The receiver's rule: whether a message may run its handler, and what a status check is told.
//!
//! Both are pure functions of what the database showed under the operation's lock. Once a failure
//! is recorded for an attempt, no attempt up to that one runs: that is what lets a sender take
//! `transient` or `parked` as proof that nothing was applied.

use std::time::Duration;

use serde::Deserialize;

use crate::Time;
use crate::envelope::Envelope;
use crate::identity::Fingerprint;
use crate::names::ANY_TYPE;
use crate::receipt::{Answer, Owner, Question, Reason, Status};

/// What a receiver has stored under one sender and ID.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// The inbox row: what was settled under this ID, and how.
    pub settled: Option<(Fingerprint, Answer)>,
    /// The open error records, one for each fingerprint.
    pub records: Vec<Record>,
    /// The latest first-sent time that was purged from the inbox for this sender.
    pub purged_up_to: Option<Time>,
    /// If it was rejected: the attempt that met the rejection.
    pub rejected_attempt: Option<i32>,
    /// The types that are paused at this receiver.
    pub paused: Vec<String>,
    /// Whether a message with this ID waits for a pause to end.
    pub deferred: bool,
}

/// An open error record.
#[derive(Clone, Debug, Deserialize)]
pub struct Record {
    /// Its key in the error store.
    pub key: i64,
    /// What it holds.
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    /// The reason of its latest failure.
    pub reason: Reason,
    /// The text of its latest failure.
    pub error: String,
    /// The highest of the sender's attempts that has failed.
    pub attempt: Option<i32>,
    /// Who may retry it.
    pub owner: Owner,
    /// How many failures it has had.
    pub failures: i32,
    /// Whether a replay is wanted.
    pub replaying: bool,
    /// What is left of the wait that the handler asked for.
    pub retry_after_ms: Option<u64>,
}

impl Record {
    /// What the sender is told about it.
    pub fn answer(&self) -> Answer {
        let answer = Answer::failed(
            self.reason,
            &self.error,
            self.retry_after_ms.map(Duration::from_millis),
        );
        match self.owner {
            Owner::Operator => Answer { status: Status::Held, ..answer },
            owner => Answer { is_retried_here: owner == Owner::Receiver, ..answer },
        }
    }

    /// Whether it proves that its message has not been applied.
    fn proves_unapplied(&self) -> bool {
        !matches!(self.reason, Reason::TooOld | Reason::Imported)
    }
}

/// How a message reached the worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// From the broker.
    Broker {
        /// Whether it was handed out before.
        redelivered: bool,
    },
    /// From the error store.
    Replay {
        /// The record's key.
        key: i64,
        /// Its number of failures when it was taken. Another number means that it has run since.
        failures: i32,
    },
}

/// What to do with a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Admission {
    /// Run the handler.
    Run,
    /// The operation is settled: hand back what was stored.
    Duplicate(Answer),
    /// Its record already says all that there is to say.
    Recorded(Answer),
    /// Keep it in the error store, for this reason.
    Park(Reason, &'static str),
    /// Its type is paused: set it aside.
    Defer,
    /// Forget the rejection that it reopens, and admit it afresh.
    Reopen,
    /// Somebody else has dealt with this replay.
    Stale,
}

/// What to do with a sender's request for a tombstone.
#[derive(Clone, Debug, PartialEq)]
pub enum Cancellation {
    /// Leave one, and answer `cancelled`.
    Tombstone,
    /// Answer `cancelled`: it can never be applied as things are.
    AlreadyBarred,
    /// No promise can be made, and this is why.
    TooLate(Answer),
}

const CONFLICT: &str = "this ID was first used with another type or payload; the first stands, so send \
                        this one under a new ID if it is meant as well";
const TOO_OLD: &str = "it was first sent before the oldest operation that the inbox remembers, so it may \
                       have been applied; check, and replay it only if it was not";

impl Known {
    /// Decides on a message.
    pub fn admit(&self, message: &Envelope, source: Source) -> Admission {
        let own = self.record_of(&message.fingerprint);
        let by_operator = match source {
            Source::Replay { key, failures } => match own {
                Some(own) if own.key == key && own.failures == failures && own.replaying => {
                    own.owner == Owner::Operator
                }
                _ => return Admission::Stale,
            },
            Source::Broker { .. } => false,
        };
        if let Some((_, answer)) =
            self.settled.as_ref().filter(|(first, _)| *first == message.fingerprint)
        {
            return if self.is_reopened(message.reopens, message.attempt) {
                Admission::Reopen
            } else {
                Admission::Duplicate(answer.clone())
            };
        }
        if let (Some(own), Source::Broker { redelivered }) = (own, source) {
            let is_later = match (message.attempt, own.attempt) {
                (Some(attempt), Some(failed)) => attempt > failed,
                _ => !redelivered,
            };
            if !is_later || own.owner == Owner::Operator {
                return Admission::Recorded(own.answer());
            }
        }
        // Age comes first, since a conflict is taken as proof that this payload was never applied.
        if self.is_too_old(own, message.first_sent) && !by_operator && !message.despite_age {
            return Admission::Park(Reason::TooOld, TOO_OLD);
        }
        // A person may choose between two payloads for as long as neither has been applied.
        if self.settled.is_some()
            || (self.is_taken_by_another(&message.fingerprint) && !by_operator)
        {
            return Admission::Park(Reason::Conflict, CONFLICT);
        }
        match self.paused.iter().any(|kind| kind == ANY_TYPE || *kind == message.fingerprint.kind) {
            true => Admission::Defer,
            false => Admission::Run,
        }
    }

    /// Decides on a sender's request never to apply an operation.
    pub fn cancellation(&self, question: &Question) -> Cancellation {
        let own = self.record_of(&question.fingerprint);
        match &self.settled {
            Some((first, answer)) if *first == question.fingerprint => {
                // The request takes the place of the next attempt, which may never leave.
                match self.is_reopened(question.reopens, question.attempt.checked_add(1)) {
                    true => Cancellation::Tombstone,
                    false => Cancellation::TooLate(answer.clone()),
                }
            }
            _ if self.is_too_old(own, Some(question.first_sent)) => {
                Cancellation::TooLate(Answer::failed(Reason::TooOld, TOO_OLD, None))
            }
            // Another payload has the ID, which keeps this one out while the inbox remembers it.
            Some(_) => Cancellation::AlreadyBarred,
            None => match own.filter(|own| own.owner == Owner::Operator && own.replaying) {
                Some(own) => Cancellation::TooLate(own.answer()),
                None if self.is_taken_by_another(&question.fingerprint) => {
                    Cancellation::AlreadyBarred
                }
                None => Cancellation::Tombstone,
            },
        }
    }

    /// Answers a status check. `in_hand` says that a worker holds the message or its lock.
    pub fn answer(&self, question: &Question, in_hand: bool) -> Answer {
        let own = self.record_of(&question.fingerprint);
        match (&self.settled, own) {
            // Another payload's row proves nothing: it may be purged before this one arrives.
            (Some((first, answer)), _)
                if *first == question.fingerprint
                    && !self.is_reopened(question.reopens, Some(question.attempt)) =>
            {
                answer.clone()
            }
            _ if in_hand || self.deferred => Status::InProgress.into(),
            (_, Some(own))
                if own.owner == Owner::Operator || own.attempt >= Some(question.attempt) =>
            {
                own.answer()
            }
            _ if self.is_too_old(own, Some(question.first_sent)) => {
                Answer::failed(Reason::TooOld, TOO_OLD, None)
            }
            // A failure of an earlier attempt says nothing about this one.
            _ => Answer {
                is_retried_here: own.is_some_and(|own| own.owner == Owner::Receiver),
                ..Status::Absent.into()
            },
        }
    }

    /// Where the ID stands, for somebody who has no fingerprint to compare.
    pub fn status(&self, in_hand: bool) -> Answer {
        let first = self
            .records
            .iter()
            .min_by_key(|record| (record.reason == Reason::Conflict, record.key));
        match (&self.settled, first) {
            (Some((_, answer)), _) => answer.clone(),
            _ if in_hand || self.deferred => Status::InProgress.into(),
            (_, Some(record)) => record.answer(),
            _ => Status::Absent.into(),
        }
    }

    /// The open record that holds this very message.
    pub fn record_of(&self, fingerprint: &Fingerprint) -> Option<&Record> {
        self.records.iter().find(|record| record.fingerprint == *fingerprint)
    }

    /// Only a later attempt can reopen a rejection, so none can reopen its own.
    fn is_reopened(&self, reopens: i32, attempt: Option<i32>) -> bool {
        attempt > Some(reopens) && self.rejected_attempt.is_some_and(|rejected| rejected <= reopens)
    }

    fn is_taken_by_another(&self, fingerprint: &Fingerprint) -> bool {
        let claims = || self.records.iter().filter(|record| record.reason != Reason::Conflict);
        claims().next().is_some() && claims().all(|record| record.fingerprint != *fingerprint)
    }

    fn is_too_old(&self, own: Option<&Record>, first_sent: Option<Time>) -> bool {
        let behind_mark = first_sent.is_some() && first_sent <= self.purged_up_to;
        // One that a pause has set aside passed this test when it arrived.
        behind_mark && !self.deferred && !own.is_some_and(Record::proves_unapplied)
    }
}

#[cfg(test)]
mod tests;
