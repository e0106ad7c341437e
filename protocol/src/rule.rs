//! The owner's rule: what becomes of a delivery, as a pure function of the agreement, the log
//! and the time.
//!
//! Two things hold throughout. An unknown outcome is never taken for a failure, and `failed` is
//! only ever said of what is proved not to have been applied.

mod operator;

use std::time::Duration;

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

pub use self::operator::{Order, Resolution};
use crate::Time;
use crate::receipt::{Answer, Reason, Status};
use crate::terms::{Medium, Replay, Terms, after, backoff};

/// The longest that a stopped delivery goes without being asked about.
const LONGEST_RECHECK: Duration = Duration::from_secs(3600);

/// Where a delivery stands.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// Waiting for its time, its turn or its next attempt.
    Pending,
    /// An attempt is out and its outcome is not known yet.
    Sent,
    /// An exchange took it and routed it.
    Published,
    /// The destination applied it.
    Completed,
    /// The destination's business said no.
    Rejected,
    /// It never left, or the receiver has promised not to apply it.
    Cancelled,
    /// Proved not applied, and no retry will follow.
    Failed,
    /// It may or may not have been applied, and no retry will follow.
    Uncertain,
}

impl State {
    /// Whether nothing more is to be done or decided.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Published | Self::Completed | Self::Rejected | Self::Cancelled)
    }

    /// Whether it waits for a person's decision.
    pub fn is_stopped(self) -> bool {
        matches!(self, Self::Failed | Self::Uncertain)
    }
}

/// Why a delivery is to be repeated, why it stopped, or how a person settled it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Why {
    /// The receiver failed for now.
    Transient,
    /// A check found no trace of the last attempt.
    Absent,
    /// The last attempt provably did not arrive.
    NeverArrived,
    /// The last outcome is unknown, and repeating is safe.
    Unknown,
    /// The receiver had completed it, and no longer knows of it.
    LostByReceiver,
    /// A person asked.
    Operator,
    /// A person asked, although the destination may have forgotten it.
    OperatorDespiteAge,
    /// The budget is spent.
    Exhausted,
    /// The next attempt would start past the deadline.
    Deadline,
    /// The outcome is unknown, and the agreement forbids a replay.
    ReplayNotAllowed,
    /// The destination may have forgotten the idempotency key.
    DedupWindowOver,
    /// The receiver keeps it in its error store.
    Parked,
    /// The receiver's operator has taken it over.
    Held,
    /// The receiver no longer remembers that far back.
    TooOld,
    /// The broker or the endpoint will not take it as it is, or as we are set up.
    Refused,
    /// The endpoint answered with a redirect that may follow an effect.
    Redirected,
    /// This database was restored, and its log may lack attempts that were made.
    SenderRestored,
    /// The step's URL has changed, and the new one may know nothing of a request to the old.
    UrlChanged,
    /// Its payload has been erased, so it cannot be sent again.
    Erased,
    /// A person has cancelled it, and the receiver is being asked for a tombstone.
    Cancelling,
    /// A person has applied it by hand, and the receiver is being asked for a tombstone.
    Resolving,
    /// A person settled it.
    ByHand,
    /// A person settled it without the receiver's promise.
    Unverified,
}

/// What the log says of a delivery so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    /// Where it stands.
    pub state: State,
    /// The number of its latest attempt, or 0.
    pub attempt: i32,
    /// The attempts that count against the budget.
    pub spent: i32,
    /// The last attempt whose rejection a person has reopened, or 0.
    pub reopened_after: i32,
    /// An attempt before the one that is out, if one is, may have been applied.
    pub in_doubt: bool,
    /// When the first attempt left.
    pub first_sent_at: Option<Time>,
    /// When the deadline began to run: the first attempt, or the first since a person's replay.
    pub budget_from: Option<Time>,
    /// When the relay that made the latest attempt had to give it up.
    pub lease_ends_at: Option<Time>,
    /// When the next attempt or check is due. On a completed delivery: a recheck is wanted.
    pub due_at: Option<Time>,
    /// Why it is to be repeated, or why it stopped.
    pub why: Option<Why>,
}

impl Log {
    /// Whether a person waits for the receiver's promise never to apply it.
    pub fn awaits_tombstone(&self) -> bool {
        matches!(self.why, Some(Why::Cancelling | Why::Resolving))
    }
}

/// What the owner has learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum News {
    /// Applied.
    Completed,
    /// The business said no.
    Rejected,
    /// The receiver will never apply it.
    Cancelled,
    /// The broker confirmed it and did not return it.
    Published,
    /// It failed for now, and the receiver will run no attempt up to this one.
    Transient {
        /// The wait that the receiver asks for.
        retry_after: Option<Duration>,
    },
    /// It is in the receiver's error store.
    Parked,
    /// The receiver's operator owns it.
    Held,
    /// The receiver's operator has taken a discard back.
    Restored,
    /// The receiver cannot tell any more.
    TooOld,
    /// It is being worked on.
    InProgress,
    /// The destination has no trace of it.
    Absent {
        /// A moment before the destination looked.
        as_of: Time,
    },
    /// The connection was refused, or the broker nacked or returned it.
    NeverArrived,
    /// It was turned away in a way that repeating will not change.
    Refused,
    /// See [`Why::Redirected`].
    Redirected,
    /// A timeout, a 5xx, a dead relay or a check that failed.
    Unknown {
        /// The wait that the destination asks for.
        retry_after: Option<Duration>,
    },
    /// The broker's confirm was lost: unknown, through no fault of this message.
    #[strum(serialize = "unknown")]
    Interrupted,
}

impl News {
    /// What a receiver's answer tells the sender.
    pub fn from_answer(answer: &Answer, now: Time) -> Self {
        match answer.status {
            Status::Completed => Self::Completed,
            Status::Rejected => Self::Rejected,
            Status::Cancelled => Self::Cancelled,
            Status::Transient => Self::Transient { retry_after: answer.retry_after },
            // An operator's hold does not make an operation that is too old any less uncertain.
            Status::Parked | Status::Held if answer.reason == Some(Reason::TooOld) => Self::TooOld,
            Status::Parked => Self::Parked,
            Status::Held => Self::Held,
            Status::InProgress => Self::InProgress,
            Status::Absent => Self::Absent { as_of: now },
        }
    }
}

/// What to do for a delivery that has come due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Log an attempt and send it.
    Attempt,
    /// Ask the destination what became of it.
    Check,
    /// Nothing leaves; only the log changes.
    None,
}

/// Everything that the rule depends on, besides the log.
#[derive(Clone, Copy, Debug)]
pub struct Rule<'a> {
    /// The agreement.
    pub terms: &'a Terms,
    /// The time, by the database.
    pub now: Time,
    /// A random number from 0 to 1.
    pub jitter: f64,
}

impl Rule<'_> {
    /// What to do now that `log.due_at` has come, and the log to commit before doing it.
    pub fn on_due(&self, log: &Log) -> (Action, Log) {
        match log.state {
            State::Pending => match self.obstacle(log, self.now) {
                // An outage expires nothing: only an answer from the receiver may.
                Some(why) if self.terms.medium != Medium::Receiver => {
                    (Action::None, self.stop(log, why))
                }
                _ => (Action::Attempt, self.start_attempt(log)),
            },
            _ if self.terms.has_check() => {
                let due_at = match (log.state, self.terms.medium) {
                    (State::Failed | State::Uncertain, _) => self.recheck_at(log),
                    // Still overdue, but behind the others: the least recently asked go first.
                    (_, Medium::Receiver) => self.now,
                    _ => self.lease_expiry(),
                };
                (Action::Check, Log { due_at: Some(due_at), ..log.clone() })
            }
            State::Sent => (Action::None, self.on_news(log, log.attempt, News::Interrupted)),
            _ => (Action::None, Log { due_at: None, ..log.clone() }),
        }
    }

    /// The log after news about the given attempt. The caller has matched the fingerprint.
    pub fn on_news(&self, log: &Log, attempt: i32, news: News) -> Log {
        let finish = |state| Log { state, in_doubt: false, due_at: None, why: None, ..log.clone() };
        let proved_unapplied = Log { in_doubt: false, ..log.clone() };
        let maybe_applied = Log { in_doubt: true, ..log.clone() };
        match (log.state, news) {
            // What was applied stays applied, whichever attempt did it and however late we hear.
            (_, News::Completed) => finish(State::Completed),
            (State::Completed, _) if log.due_at.is_some() && attempt == log.attempt => {
                self.on_recheck(log, news)
            }
            (State::Completed, _) => log.clone(),
            (_, News::Rejected) if attempt <= log.reopened_after => log.clone(),
            (_, News::Rejected) => finish(State::Rejected),
            (State::Cancelled, News::Restored) => self.stop(&proved_unapplied, Why::Held),
            (state, _) if state.is_final() => log.clone(),
            (_, News::Cancelled) => match log.why {
                Some(Why::Resolving) => Log { why: Some(Why::ByHand), ..finish(State::Completed) },
                Some(Why::Cancelling) => Log { why: Some(Why::ByHand), ..finish(State::Cancelled) },
                _ => finish(State::Cancelled),
            },
            // The person owns it now, and only a final answer ends their request.
            _ if log.awaits_tombstone() => {
                Log { due_at: Some(self.recheck_at(log)), ..log.clone() }
            }
            (_, News::Restored) => log.clone(),
            (_, News::Published) => finish(State::Published),
            _ if attempt != log.attempt => log.clone(),

            // Late evidence may turn a doubt into a proof, but it restarts nothing.
            (State::Uncertain, News::Transient { .. }) => {
                Log { state: State::Failed, ..proved_unapplied }
            }
            (State::Uncertain, News::Parked) => self.stop(&proved_unapplied, Why::Parked),
            (State::Uncertain | State::Failed, News::Held) => {
                self.stop(&proved_unapplied, Why::Held)
            }
            (State::Uncertain | State::Failed, _) => log.clone(),
            // A person has asked for another attempt, knowing how this one ended.
            (State::Pending, _) if log.budget_from.is_none() => log.clone(),

            (_, News::Parked) => self.stop(&proved_unapplied, Why::Parked),
            (_, News::Held) => self.stop(&proved_unapplied, Why::Held),
            (_, News::TooOld) => self.stop(&maybe_applied, Why::TooOld),
            (State::Pending, News::Transient { .. }) if !log.in_doubt => log.clone(),
            (_, News::Transient { retry_after }) => {
                self.repeat(&proved_unapplied, Why::Transient, retry_after)
            }
            (State::Pending, _) => log.clone(),

            (_, News::NeverArrived) => self.repeat(&refunded(log), Why::NeverArrived, None),
            (_, News::Refused) => self.stop(log, Why::Refused),
            (_, News::Redirected) => self.stop(&maybe_applied, Why::Redirected),
            (_, News::InProgress) => {
                self.check_again(log, self.terms.timeout.min(self.backoff_by_age(log)))
            }
            (_, News::Absent { as_of }) => self.on_absent(&maybe_applied, as_of),
            (_, News::Unknown { retry_after }) => self.on_unknown(log, retry_after),
            (_, News::Interrupted) => self.on_unknown(&refunded(log), None),
        }
    }

    /// The log of a delivery whose last request went to a URL that its step no longer has. Neither
    /// the new one's memory of keys nor its status can be trusted about that request.
    pub fn on_new_url(&self, log: &Log) -> Log {
        let is_asked_for = log.state == State::Pending && log.budget_from.is_none();
        match (log.in_doubt || log.state == State::Sent) && !is_asked_for {
            true => Log {
                due_at: None,
                ..self.stop(&Log { in_doubt: true, ..log.clone() }, Why::UrlChanged)
            },
            false => log.clone(),
        }
    }

    /// The log of a delivery that was unfinished in a backup which has now been restored.
    pub fn on_restore(&self, log: &Log) -> Log {
        self.stop(&Log { in_doubt: true, ..log.clone() }, Why::SenderRestored)
    }

    fn start_attempt(&self, log: &Log) -> Log {
        Log {
            state: State::Sent,
            attempt: log.attempt.saturating_add(1),
            spent: log.spent.saturating_add(1),
            reopened_after: log.reopened_after,
            in_doubt: log.in_doubt,
            first_sent_at: log.first_sent_at.or(Some(self.now)),
            budget_from: log.budget_from.or(Some(self.now)),
            lease_ends_at: Some(after(self.now, self.terms.timeout)),
            due_at: Some(self.lease_expiry()),
            why: None,
        }
    }

    /// When silence counts as unknown. An HTTP relay reports its own timeouts, so others give it
    /// a moment to do so.
    fn lease_expiry(&self) -> Time {
        let grace = if matches!(self.terms.medium, Medium::Http { .. }) { 1 } else { 0 };
        after(self.now, self.terms.timeout + Duration::from_secs(grace))
    }

    fn on_unknown(&self, log: &Log, retry_after: Option<Duration>) -> Log {
        let maybe_applied = Log { in_doubt: true, ..log.clone() };
        match self.terms.medium {
            Medium::Receiver => Log { due_at: Some(self.now), ..log.clone() },
            Medium::Http { status_url: true, .. } => {
                self.check_again(log, self.backoff_by_age(log).max(retry_after.unwrap_or_default()))
            }
            Medium::Exchange | Medium::Http { replay: Replay::Idempotent { .. }, .. } => {
                self.repeat(&maybe_applied, Why::Unknown, retry_after)
            }
            Medium::Http { .. } => self.stop(&maybe_applied, Why::ReplayNotAllowed),
        }
    }

    fn on_absent(&self, log: &Log, as_of: Time) -> Log {
        match self.terms.medium {
            Medium::Http { replay: Replay::Never, .. } => self.stop(log, Why::ReplayNotAllowed),
            Medium::Http { replay: Replay::IfAbsent { settle }, .. } => {
                // Until then the request may still be on its way, or a paused relay may write it.
                let believable = after(log.lease_ends_at.unwrap_or(self.now), settle);
                match as_of >= believable {
                    true => self.repeat(log, Why::Absent, None),
                    false => {
                        self.check_again(log, (believable - self.now).to_std().unwrap_or_default())
                    }
                }
            }
            _ => self.repeat(log, Why::Absent, None),
        }
    }

    /// The answer about a completed delivery, after its receiver was restored from a backup.
    fn on_recheck(&self, log: &Log, news: News) -> Log {
        match news {
            News::InProgress => {
                Log { due_at: Some(after(self.now, self.terms.timeout)), ..log.clone() }
            }
            News::Absent { .. } | News::Transient { .. } | News::Parked | News::Held => {
                self.reopen(log, Why::LostByReceiver)
            }
            // Too old means purged before the backup was taken, so its effects are in the backup.
            _ => Log { due_at: None, ..log.clone() },
        }
    }

    fn reopen(&self, log: &Log, why: Why) -> Log {
        Log {
            state: State::Pending,
            spent: 0,
            budget_from: None,
            due_at: Some(self.now),
            why: Some(why),
            ..log.clone()
        }
    }

    fn repeat(&self, log: &Log, why: Why, retry_after: Option<Duration>) -> Log {
        let wait = backoff(&self.terms.retry, log.attempt, self.jitter)
            .max(retry_after.unwrap_or_default());
        let at = after(self.now, wait);
        let unanswered = self.terms.medium == Medium::Receiver && why == Why::NeverArrived;
        match self.obstacle(log, at) {
            Some(obstacle) if !unanswered => self.stop(log, obstacle),
            _ => Log { state: State::Pending, due_at: Some(at), why: Some(why), ..log.clone() },
        }
    }

    /// What forbids an attempt at the given time, if anything.
    fn obstacle(&self, log: &Log, at: Time) -> Option<Why> {
        if log.why == Some(Why::OperatorDespiteAge) {
            None
        } else if log.why == Some(Why::Operator) {
            // It was safe when the person asked, but it has had to wait since.
            (log.in_doubt && self.is_key_forgotten(log, at)).then_some(Why::DedupWindowOver)
        } else if self.is_replay_withdrawn(log) {
            Some(Why::ReplayNotAllowed)
        } else if log.in_doubt && self.is_key_forgotten(log, at) {
            Some(Why::DedupWindowOver)
        } else if i64::from(log.spent) >= i64::from(self.terms.retry.max_attempts) {
            Some(Why::Exhausted)
        } else {
            self.is_past_deadline(log, at).then_some(Why::Deadline)
        }
    }

    /// Whether a replay is waiting that earlier terms allowed, and these do not.
    fn is_replay_withdrawn(&self, log: &Log) -> bool {
        let Medium::Http { replay, .. } = self.terms.medium else { return false };
        matches!(
            (log.why, replay),
            (Some(Why::Unknown), Replay::Never | Replay::IfAbsent { .. })
                | (Some(Why::Absent), Replay::Never)
        )
    }

    fn is_key_forgotten(&self, log: &Log, at: Time) -> bool {
        match (self.terms.medium, log.first_sent_at) {
            // The request must also have arrived by then, which can take until its timeout.
            (Medium::Http { replay: Replay::Idempotent { dedup_window }, .. }, Some(first)) => {
                after(at, self.terms.timeout) > after(first, dedup_window)
            }
            _ => false,
        }
    }

    fn is_past_deadline(&self, log: &Log, at: Time) -> bool {
        log.budget_from.is_some_and(|from| at > after(from, self.terms.deadline()))
    }

    fn check_again(&self, log: &Log, wait: Duration) -> Log {
        let at = after(self.now, wait);
        if self.terms.medium != Medium::Receiver && self.is_past_deadline(log, at) {
            return self.stop(&Log { in_doubt: true, ..log.clone() }, Why::Deadline);
        }
        Log { due_at: Some(at), ..log.clone() }
    }

    /// A wait that grows with the time since the lease ended, so that repeated checks thin out.
    fn backoff_by_age(&self, log: &Log) -> Duration {
        let retry = &self.terms.retry;
        self.overdue_by(log).min(retry.backoff_max).max(backoff(retry, 1, self.jitter))
    }

    fn overdue_by(&self, log: &Log) -> Duration {
        log.lease_ends_at.and_then(|ended| (self.now - ended).to_std().ok()).unwrap_or_default()
    }

    fn recheck_at(&self, log: &Log) -> Time {
        after(self.now, (self.overdue_by(log) / 2).min(LONGEST_RECHECK).max(self.terms.timeout))
    }

    /// The log of a delivery that now waits for a person.
    pub fn stop(&self, log: &Log, why: Why) -> Log {
        // An operator at a receiver can still replay what failed there; an endpoint has none.
        let worth_asking =
            self.terms.has_check() && (log.in_doubt || self.terms.medium == Medium::Receiver);
        Log {
            state: if log.in_doubt { State::Uncertain } else { State::Failed },
            due_at: worth_asking.then(|| self.recheck_at(log)),
            why: Some(why),
            ..log.clone()
        }
    }
}

/// The log with the latest attempt taken off the budget.
fn refunded(log: &Log) -> Log {
    Log { spent: (log.spent - 1).max(0), ..log.clone() }
}

#[cfg(test)]
mod tests;
