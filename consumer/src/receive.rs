//! A receiver's terms for one type.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::policy::{self, DestinationKind, Retry, RetryPolicy, Windows};
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, Rule, State};
use onceward_runtime::agreement::{Proposal, Side};
use serde_json::json;

use crate::store::errors::Recorded;

/// Each member of a group takes a slot in PostgreSQL's shared table of locks.
const MAX_GROUP: usize = 1000;

/// A receiver's terms for one type. By default each message has its own transaction, and the
/// receiver retries nothing.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Receive {
    pub(crate) retry: Option<Retry>,
    pub(crate) group: Option<usize>,
    pub(crate) concurrency: Option<usize>,
}

impl Receive {
    /// The default terms.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes this receiver the owner of retries for messages whose sender owns none, such as
    /// another framework's. It replays their transient failures from its error store. Without
    /// this they wait for a person. It never applies to a sender that claims the retries.
    ///
    /// The consumer also takes over such messages that another consumer has parked, as an older
    /// one does during a deploy if it lacks the handler or these terms.
    pub fn own_retries(mut self, retry: Retry) -> Self {
        self.retry = Some(retry);
        self
    }

    /// Lets up to this many messages that have already arrived share a transaction, each with its
    /// own inbox row and result. It never waits to fill a group.
    ///
    /// Members share `now()`, `SET LOCAL`, locks and the handler timeout, and may run more than
    /// once before one commit. If one fails, the others run again without it, and that counts as no
    /// attempt of theirs. Groups run one at a time when they contend for rows, and shrink when they
    /// are slow.
    pub fn group(mut self, messages: usize) -> Self {
        self.group = Some(messages);
        self
    }

    /// Lets this type use at most this many of each consumer's handlers at a time. A group counts
    /// as one. By default it may use them all.
    pub fn concurrency(mut self, handlers: usize) -> Self {
        self.concurrency = Some(handlers);
        self
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if self.concurrency == Some(0) {
            return Err("concurrency must be at least 1; to hold a type back, pause it".to_owned());
        }
        if self.group.is_some_and(|group| !(1..=MAX_GROUP).contains(&group)) {
            return Err(format!("group must be between 1 and {MAX_GROUP}"));
        }
        self.retry.as_ref().map_or(Ok(()), policy::check_retry)
    }

    /// The terms in plain words, for the step's agreement thread.
    pub(crate) fn proposal(&self, service: &str, kind: &str, windows: Windows) -> Proposal {
        let subject =
            if kind == ANY_TYPE { "every type that has no handler of its own" } else { kind };
        let otherwise = match &self.retry {
            Some(retry) => format!(
                "{service} replays a transient failure from its error store. {}",
                policy::describe_retry(retry)
            ),
            None => "a failure waits for a person.".to_owned(),
        };
        let lines = [
            format!(
                "{service} applies {subject} at most once for each sender and ID, and answers status checks."
            ),
            "It never retries a message whose sender owns the retries.".to_owned(),
            format!("When the sender owns none, {otherwise}"),
            format!(
                "It remembers an ID for {}, and keeps a closed error record for {}.",
                policy::span(windows.inbox),
                policy::span(windows.attempt_logs),
            ),
        ];
        Proposal {
            service: service.to_owned(),
            side: Side::Receive,
            step: kind.to_owned(),
            terms: json!({
                "retry": self.retry.as_ref().map(policy::retry_as_json),
                "inbox_window_seconds": windows.inbox.as_secs(),
            }),
            words: lines.join("\n"),
        }
    }
}

/// When the receiver is to retry a record, or `None` if the budget is used up. This is the sender's
/// rule, with the error record standing in for a delivery. `jitter` is between 0 and 1.
pub(crate) fn next_try(
    retry: &Retry,
    record: &Recorded,
    retry_after: Option<Duration>,
    jitter: f64,
) -> Option<Time> {
    let policy = RetryPolicy {
        destination_kind: DestinationKind::Receiver,
        retry: retry.clone(),
        timeout: Duration::ZERO,
    };
    let delivery = DeliveryState {
        state: State::Sent,
        attempt: record.failures,
        spent: record.failures,
        reopened_after: 0,
        in_doubt: false,
        first_sent_at: Some(record.first_failed_at),
        budget_from: Some(record.first_failed_at),
        lease_ends_at: None,
        due_at: None,
        reason: None,
    };
    let rule = Rule { policy: &policy, now: record.last_failed_at, jitter };
    let next = rule.on_event(&delivery, delivery.attempt, DeliveryEvent::Transient { retry_after });
    next.due_at.filter(|_| next.state == State::Pending)
}
