//! The terms of a retry agreement: all that the owner's rule needs to know of the configuration.

mod retention;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::retention::{Retention, Windows};
use crate::Time;

const HOUR: Duration = Duration::from_secs(3600);

/// The longest span of time that anything is set to or waits for: a hundred years.
pub const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// How often and for how long the owner of a step tries.
///
/// The defaults are 25 attempts, waits that double from 1 second to 1 hour, and 72 hours in all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Retry {
    pub(crate) max_attempts: u32,
    pub(crate) backoff_min: Duration,
    pub(crate) backoff_max: Duration,
    pub(crate) deadline: Duration,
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
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The budget, counting the first attempt. Attempts that provably never arrived are free.
    pub fn max_attempts(mut self, attempts: u32) -> Self {
        self.max_attempts = attempts;
        self
    }

    /// The wait after the first failure. It doubles with each further one.
    pub fn backoff_min(mut self, wait: Duration) -> Self {
        self.backoff_min = wait;
        self
    }

    /// The cap on the wait. Only a destination's own `Retry-After` goes beyond it.
    pub fn backoff_max(mut self, wait: Duration) -> Self {
        self.backoff_max = wait;
        self
    }

    /// How long after the first attempt the last one may start.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }
}

/// How a [`Retry`] is stored, which is no part of its public surface.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Retry")]
struct StoredRetry {
    max_attempts: u32,
    backoff_min: Duration,
    backoff_max: Duration,
    deadline: Duration,
}

/// The stored form, as [`RetryPolicy`] holds it too.
pub fn retry_as_json(retry: &Retry) -> serde_json::Value {
    StoredRetry::serialize(retry, serde_json::value::Serializer).expect("it holds only numbers")
}

/// Says which setting makes no sense.
pub fn check_retry(retry: &Retry) -> Result<(), String> {
    if retry.max_attempts == 0 {
        return Err("max_attempts counts the first attempt, so it must be at least 1".to_owned());
    }
    check_span("backoff_min", retry.backoff_min)?;
    check_span("backoff_max", retry.backoff_max)?;
    check_span("deadline", retry.deadline)
}

/// Checks a configured span of time.
pub fn check_span(setting: &str, span: Duration) -> Result<(), String> {
    match (Duration::from_millis(1)..=LONGEST).contains(&span) {
        true => Ok(()),
        false => Err(format!("{setting} must be between 1ms and 100 years")),
    }
}

/// When the retrying stops, in plain words.
pub fn describe_retry(retry: &Retry) -> String {
    format!(
        "It waits from {} up to {} between attempts, and stops after {} attempts or {}, whichever comes first.",
        span(retry.backoff_min.min(retry.backoff_max)),
        span(retry.backoff_max),
        retry.max_attempts,
        span(retry.deadline),
    )
}

/// A span of time as the configuration file would spell it.
pub fn span(span: Duration) -> String {
    const DAY: u64 = 24 * 3600;
    match span.as_secs() {
        // Left to itself, humantime turns 35 days into a month and some hours.
        seconds if seconds > 0 && seconds % DAY == 0 && span.subsec_nanos() == 0 => {
            format!("{}d", seconds / DAY)
        }
        _ => humantime::format_duration(span).to_string(),
    }
}

/// The wait after the given number of tries: capped exponential, with `jitter` (0 to 1) spreading
/// it over the upper half.
pub fn backoff(retry: &Retry, tries: i32, jitter: f64) -> Duration {
    let doublings = tries.saturating_sub(1).clamp(0, 64);
    let ceiling = (retry.backoff_min.as_secs_f64() * 2f64.powi(doublings))
        .min(retry.backoff_max.as_secs_f64());
    Duration::from_secs_f64(ceiling * (1.0 + jitter.clamp(0.0, 1.0)) / 2.0).min(retry.backoff_max)
}

/// `time + wait`, for a wait of any length that another party may have asked for.
pub fn after(time: Time, wait: Duration) -> Time {
    time + wait.min(2 * LONGEST)
}

/// When an HTTP request whose outcome is unknown may be sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replay {
    /// Never: a person decides.
    Never,
    /// For as long as the destination deduplicates on the key.
    Idempotent {
        /// How long it remembers a key.
        dedup_window: Duration,
    },
    /// Once the status URL says that it has no such request.
    IfAbsent {
        /// How long after an attempt's lease ended that answer can be believed.
        settle: Duration,
    },
}

/// The kind of a destination, with what the rule needs to know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DestinationKind {
    /// An Onceward receiver, which sends receipts and answers checks.
    Receiver,
    /// A plain AMQP exchange.
    Exchange,
    /// An HTTP endpoint.
    Http {
        /// When a request may be repeated.
        replay: Replay,
        /// Whether it has a status URL.
        status_url: bool,
    },
}

/// The terms for one destination of one step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RetryPolicy {
    /// The destination's kind.
    pub medium: DestinationKind,
    /// The budget.
    #[serde(with = "StoredRetry")]
    pub retry: Retry,
    /// The silence after which an outcome counts as unknown.
    pub timeout: Duration,
}

impl RetryPolicy {
    /// Whether the destination can be asked what became of an operation.
    pub(crate) fn has_check(&self) -> bool {
        matches!(
            self.medium,
            DestinationKind::Receiver | DestinationKind::Http { status_url: true, .. }
        )
    }

    /// How long after the first attempt the last may start.
    pub fn deadline(&self) -> Duration {
        self.retry.deadline
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_the_cap_and_never_overflows() {
        let retry = Retry::default();
        assert_eq!([1, 2, 3].map(|tries| backoff(&retry, tries, 1.0).as_secs()), [1, 2, 4]);
        for tries in [31, 64, 310, i32::MAX] {
            assert_eq!(backoff(&retry, tries, 0.0), HOUR / 2);
            assert_eq!(backoff(&retry, tries, 1.0), HOUR);
        }
    }

    #[test]
    fn spans_read_as_they_are_configured() {
        assert_eq!(span(35 * 24 * HOUR), "35d");
        assert_eq!(span(HOUR + HOUR / 2), "1h 30m");
        assert_eq!(span(24 * HOUR + Duration::from_millis(5)), "1day 5ms");
    }
}
