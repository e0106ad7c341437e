//! The part of a step's configuration that the sender's rule depends on: its limits and waits, and
//! the kind of its destination.

mod backoff;
mod retention;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use self::backoff::Backoff;
pub use self::retention::{Retention, Windows};
use crate::Time;

const HOUR: Duration = Duration::from_secs(3600);

/// The upper limit for every configured duration and every wait: a hundred years.
pub const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// How often and for how long an operation is retried.
///
/// The defaults are 25 attempts, waits that double from 1 second to 1 hour, and 72 hours in all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Retry {
    pub(crate) max_attempts: u32,
    backoff_min: Duration,
    backoff_max: Duration,
    deadline: Duration,
}

impl Default for Retry {
    fn default() -> Self {
        Self {
            max_attempts: 25,
            backoff_min: Duration::from_secs(1),
            backoff_max: HOUR,
            deadline: 72 * HOUR,
        }
    }
}

impl Retry {
    /// Starts from the defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many attempts are made, counting the first. An attempt that is proved never to have
    /// arrived does not count.
    pub fn max_attempts(mut self, attempts: u32) -> Self {
        self.max_attempts = attempts;
        self
    }

    /// Sets the wait after the first failure. The wait doubles with each further failure.
    pub fn backoff_min(mut self, wait: Duration) -> Self {
        self.backoff_min = wait;
        self
    }

    /// Sets the longest wait between attempts. Only a destination's own `Retry-After` can exceed
    /// it.
    pub fn backoff_max(mut self, wait: Duration) -> Self {
        self.backoff_max = wait;
        self
    }

    /// Sets how long after the first attempt the last one may start.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }
}

/// The JSON form of a [`Retry`]. It is a type of its own, so that serde stays out of the public
/// API.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Retry")]
struct StoredRetry {
    max_attempts: u32,
    backoff_min: Duration,
    backoff_max: Duration,
    deadline: Duration,
}

/// Writes the settings as JSON, in the same form that a stored [`RetryPolicy`] has.
pub fn retry_as_json(retry: &Retry) -> serde_json::Value {
    StoredRetry::serialize(retry, serde_json::value::Serializer).expect("it holds only numbers")
}

/// Checks the settings, and names the first one that is invalid.
pub fn check_retry(retry: &Retry) -> Result<(), String> {
    if retry.max_attempts == 0 {
        return Err("max_attempts counts the first attempt, so it must be at least 1".to_owned());
    }
    check_span("backoff_min", retry.backoff_min)?;
    check_span("backoff_max", retry.backoff_max)?;
    check_span("deadline", retry.deadline)
}

/// Checks that a configured duration is between a millisecond and [`LONGEST`].
pub fn check_span(setting: &str, span: Duration) -> Result<(), String> {
    match (Duration::from_millis(1)..=LONGEST).contains(&span) {
        true => Ok(()),
        false => Err(format!("{setting} must be between 1ms and 100 years")),
    }
}

/// Describes the waits and the limits in a sentence.
pub fn describe_retry(retry: &Retry) -> String {
    format!(
        "It waits from {} up to {} between attempts, and stops after {} attempts or {}, whichever comes first.",
        span(retry.backoff_min.min(retry.backoff_max)),
        span(retry.backoff_max),
        retry.max_attempts,
        span(retry.deadline),
    )
}

/// Writes a duration as the configuration file would spell it.
pub fn span(span: Duration) -> String {
    const DAY: u64 = 24 * 3600;
    match span.as_secs() {
        // humantime would write 35 days as a month and some days and hours.
        seconds if seconds > 0 && seconds % DAY == 0 && span.subsec_nanos() == 0 => {
            format!("{}d", seconds / DAY)
        }
        _ => humantime::format_duration(span).to_string(),
    }
}

/// Adds a wait to a time. It cannot overflow, however long a wait another party has asked for.
pub fn after(time: Time, wait: Duration) -> Time {
    time + wait.min(2 * LONGEST)
}

/// When an HTTP request whose outcome is unknown may be sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replay {
    /// The request is never repeated. A person decides what to do.
    Never,
    /// The request is repeated for as long as the endpoint deduplicates on its key.
    Idempotent {
        /// How long the endpoint remembers a key.
        dedup_window: Duration,
    },
    /// The request is repeated once the status URL says that the endpoint does not have it.
    IfAbsent {
        /// How long after the end of an attempt's lease that answer can be believed.
        settle: Duration,
    },
}

/// The kind of a destination, with the settings of that kind that the rule needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DestinationKind {
    /// An Onceward receiver, which sends receipts and answers checks.
    Receiver,
    /// A plain AMQP exchange.
    Exchange,
    /// An HTTP endpoint, or a function. The rule treats them alike, and so both are stored under this
    /// name, which relays of release 0.1.0 can read.
    Http {
        /// When a request may be repeated.
        replay: Replay,
        /// Whether it has a status URL or a status function.
        status_url: bool,
    },
}

/// How deliveries to one destination of one step are retried. It is stored as JSON with the route.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RetryPolicy {
    /// The destination's kind.
    #[serde(rename = "medium")]
    pub destination_kind: DestinationKind,
    /// The limits and the waits.
    #[serde(with = "StoredRetry")]
    pub retry: Retry,
    /// How long to wait for an answer before the outcome counts as unknown.
    pub timeout: Duration,
}

impl RetryPolicy {
    /// Whether the destination can be asked what became of an operation.
    pub(crate) fn can_be_checked(&self) -> bool {
        matches!(
            self.destination_kind,
            DestinationKind::Receiver | DestinationKind::Http { status_url: true, .. }
        )
    }

    /// The replay rule of an HTTP destination, or `None` for any other kind.
    pub(crate) fn replay(&self) -> Option<Replay> {
        match self.destination_kind {
            DestinationKind::Http { replay, .. } => Some(replay),
            DestinationKind::Receiver | DestinationKind::Exchange => None,
        }
    }

    pub(crate) fn backoff(&self) -> Backoff {
        Backoff { min: self.retry.backoff_min, max: self.retry.backoff_max, timeout: self.timeout }
    }

    /// How long after the first attempt the last one may start.
    pub fn deadline(&self) -> Duration {
        self.retry.deadline
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_read_as_they_are_configured() {
        assert_eq!(span(35 * 24 * HOUR), "35d");
        assert_eq!(span(HOUR + HOUR / 2), "1h 30m");
        assert_eq!(span(24 * HOUR + Duration::from_millis(5)), "1day 5ms");
    }
}
