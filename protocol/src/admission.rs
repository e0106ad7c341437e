//! The receiver's rule: whether a message may run its handler, and how a status check is answered.
//!
//! Both are pure functions of what the database held while the operation was locked. Once a failure
//! is recorded for an attempt, neither that attempt nor any earlier one can run. That is why a
//! sender may take `transient` or `parked` as proof that nothing was applied.

use std::time::Duration;

use serde::Deserialize;

use crate::Time;
use crate::envelope::Envelope;
use crate::identity::Fingerprint;
use crate::names::ANY_TYPE;
use crate::receipt::{Answer, Owner, Question, Reason, Status};

/// What a receiver has stored under one sender and ID.
#[derive(Clone, Debug, Default)]
pub struct InboxState {
    /// The inbox row, if there is one: the fingerprint that was settled under this ID, and its
    /// outcome.
    pub settled: Option<(Fingerprint, Answer)>,
    /// The open error records, one for each fingerprint.
    pub records: Vec<Record>,
    /// The purge mark: the latest first-sent time of any row that was purged from the inbox for
    /// this sender. An operation that is no newer than this may have been applied and forgotten.
    pub purged_up_to: Option<Time>,
    /// The number of the attempt that was rejected, if the inbox row is a rejection.
    pub rejected_attempt: Option<i32>,
    /// The types that are paused at this receiver.
    pub paused: Vec<String>,
    /// Whether a message with this ID has been set aside until a pause ends.
    pub deferred: bool,
}

/// An open error record.
#[derive(Clone, Debug, Deserialize)]
pub struct Record {
    /// Its key in the error store.
    pub key: i64,
    /// The fingerprint of the message that it holds.
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    /// The reason of its latest failure.
    pub reason: Reason,
    /// The text of its latest failure.
    pub error: String,
    /// The highest-numbered attempt that has failed, if its sender numbers them.
    pub attempt: Option<i32>,
    /// Who may retry it.
    pub owner: Owner,
    /// How many failures it has had.
    pub failures: i32,
    /// Whether it is marked to be replayed.
    pub replaying: bool,
    /// What is left of the wait that the handler asked for.
    pub retry_after_ms: Option<u64>,
}

impl Record {
    /// The answer that the sender gets about this record's message.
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

    /// Whether this record proves that its message has not been applied.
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
        /// The record's number of failures when the worker took it. If that number has changed,
        /// another worker has run it since.
        failures: i32,
    },
}

/// What to do with a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Admission {
    /// Run the handler.
    Run,
    /// The operation is settled already, so answer with the stored outcome.
    Duplicate(Answer),
    /// The message's error record already covers this attempt, so answer from the record.
    Recorded(Answer),
    /// Put it in the error store, with this reason and this explanation.
    Park(Reason, &'static str),
    /// Set it aside, because its type is paused.
    Defer,
    /// A person has reopened its rejection. Delete that rejection, and then decide again.
    Reopen,
    /// Do nothing, because another worker or a person has dealt with this replay.
    Stale,
}

/// What to do with a sender's request for a tombstone, which is an inbox row that keeps an
/// operation from ever being applied.
#[derive(Clone, Debug, PartialEq)]
pub enum Cancellation {
    /// Write a tombstone, and answer `cancelled`.
    Tombstone,
    /// Answer `cancelled` without a tombstone, because another payload under its ID keeps it out.
    AlreadyBarred,
    /// The receiver cannot promise anything. Send this answer, which says why.
    TooLate(Answer),
}

const CONFLICT: &str = "this ID was first used with another type or payload, and the first stands; \
                        if this message is meant to take effect too, send it under a new ID";
const TOO_OLD: &str = "it was first sent before the oldest operation that the inbox remembers, so it \
                       may have been applied; look for its effect, and replay it only if \
                       there is none";

impl InboxState {
    /// Decides what to do with a message.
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
        // Check the age first. A sender takes a conflict as proof that its payload was never
        // applied, and we cannot know that of an operation that is too old.
        if self.is_too_old(own, message.first_sent) && !by_operator && !message.despite_age {
            return Admission::Park(Reason::TooOld, TOO_OLD);
        }
        // An operator's replay may choose between two payloads, as long as neither has been
        // applied.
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

    /// Decides how to answer a sender's request never to apply an operation.
    pub fn cancellation(&self, question: &Question) -> Cancellation {
        self.decide_on_tombstone(question, true)
    }

    /// The same for a tombstone that was granted once. That promise overrides a waiting replay.
    pub fn renewal(&self, question: &Question) -> Cancellation {
        self.decide_on_tombstone(question, false)
    }

    fn decide_on_tombstone(&self, question: &Question, replay_wins: bool) -> Cancellation {
        let own = self.record_of(&question.fingerprint);
        match &self.settled {
            Some((first, answer)) if *first == question.fingerprint => {
                // After a rejection has been reopened, the sender may cancel before it makes
                // another attempt. So the request counts as that next attempt.
                match self.is_reopened(question.reopens, question.attempt.checked_add(1)) {
                    true => Cancellation::Tombstone,
                    false => Cancellation::TooLate(answer.clone()),
                }
            }
            _ if self.is_too_old(own, Some(question.first_sent)) => {
                Cancellation::TooLate(Answer::failed(Reason::TooOld, TOO_OLD, None))
            }
            // Another payload has this ID, which keeps this one out until the inbox row is purged.
            Some(_) => Cancellation::AlreadyBarred,
            None => {
                match own.filter(|it| replay_wins && it.owner == Owner::Operator && it.replaying) {
                    Some(own) => Cancellation::TooLate(own.answer()),
                    None if self.is_taken_by_another(&question.fingerprint) => {
                        Cancellation::AlreadyBarred
                    }
                    None => Cancellation::Tombstone,
                }
            }
        }
    }

    /// Answers a status check. `is_in_progress` says that a worker holds the message or its lock.
    pub fn answer(&self, question: &Question, is_in_progress: bool) -> Answer {
        let own = self.record_of(&question.fingerprint);
        match (&self.settled, own) {
            // Only a row with the same fingerprint counts. Another payload's row proves nothing,
            // because it may be purged before this message arrives.
            (Some((first, answer)), _)
                if *first == question.fingerprint
                    && !self.is_reopened(question.reopens, Some(question.attempt)) =>
            {
                answer.clone()
            }
            _ if is_in_progress || self.deferred => Status::InProgress.into(),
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

    /// The status of the ID, for a caller that has no fingerprint to compare.
    pub fn status(&self, is_in_progress: bool) -> Answer {
        let first = self
            .records
            .iter()
            .min_by_key(|record| (record.reason == Reason::Conflict, record.key));
        match (&self.settled, first) {
            (Some((_, answer)), _) => answer.clone(),
            _ if is_in_progress || self.deferred => Status::InProgress.into(),
            (_, Some(record)) => record.answer(),
            _ => Status::Absent.into(),
        }
    }

    /// The open error record that holds the message with this fingerprint.
    pub fn record_of(&self, fingerprint: &Fingerprint) -> Option<&Record> {
        self.records.iter().find(|record| record.fingerprint == *fingerprint)
    }

    /// Whether an attempt overrides the stored rejection. It must be later than the reopened
    /// attempt, so that a redelivery of a rejected attempt does not run again.
    fn is_reopened(&self, reopens: i32, attempt: Option<i32>) -> bool {
        attempt > Some(reopens) && self.rejected_attempt.is_some_and(|rejected| rejected <= reopens)
    }

    fn is_taken_by_another(&self, fingerprint: &Fingerprint) -> bool {
        let claims = || self.records.iter().filter(|record| record.reason != Reason::Conflict);
        claims().next().is_some() && claims().all(|record| record.fingerprint != *fingerprint)
    }

    fn is_too_old(&self, own: Option<&Record>, first_sent: Option<Time>) -> bool {
        let is_behind_purge_mark = first_sent.is_some() && first_sent <= self.purged_up_to;
        // A message that was set aside by a pause passed this test when it arrived.
        is_behind_purge_mark && !self.deferred && !own.is_some_and(Record::proves_unapplied)
    }
}

#[cfg(test)]
mod tests;
