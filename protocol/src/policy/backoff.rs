//! How long a sender waits before its next attempt or status check.

use std::time::Duration;

use super::HOUR;

/// The waits of one retry policy. It knows nothing of a delivery's states or limits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Backoff {
    pub(super) min: Duration,
    pub(super) max: Duration,
    pub(super) timeout: Duration,
}

impl Backoff {
    /// The wait after the given number of attempts. It doubles from `min` up to `max`, and `jitter`
    /// (0 to 1) picks a point between half of that and the whole.
    pub(crate) fn before_retry(self, attempts: i32, jitter: f64) -> Duration {
        let doublings = attempts.saturating_sub(1).clamp(0, 64);
        let ceiling = (self.min.as_secs_f64() * 2f64.powi(doublings)).min(self.max.as_secs_f64());
        Duration::from_secs_f64(ceiling * (1.0 + jitter.clamp(0.0, 1.0)) / 2.0).min(self.max)
    }

    /// The wait before asking again about an attempt whose outcome is overdue. Waiting for as long
    /// as it has been overdue doubles the gaps, without a stored count of the checks.
    pub(crate) fn before_check(self, overdue_by: Duration, jitter: f64) -> Duration {
        overdue_by.min(self.max).max(self.before_retry(1, jitter))
    }

    /// The wait before asking again about a delivery that waits for a person. It grows to an hour,
    /// but is never shorter than the timeout.
    pub(crate) fn before_recheck(self, overdue_by: Duration) -> Duration {
        (overdue_by / 2).min(HOUR).max(self.timeout)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BACKOFF: Backoff =
        Backoff { min: Duration::from_secs(1), max: HOUR, timeout: Duration::from_secs(30) };

    #[test]
    fn the_wait_doubles_up_to_the_cap_and_never_overflows() {
        assert_eq!([1, 2, 3].map(|tries| BACKOFF.before_retry(tries, 1.0).as_secs()), [1, 2, 4]);
        for tries in [31, 64, 310, i32::MAX] {
            assert_eq!(BACKOFF.before_retry(tries, 0.0), HOUR / 2);
            assert_eq!(BACKOFF.before_retry(tries, 1.0), HOUR);
        }
    }

    #[test]
    fn checks_grow_rarer_as_an_outcome_gets_more_overdue() {
        let overdue = [0, 100, 100_000].map(Duration::from_secs);
        assert_eq!(overdue.map(|by| BACKOFF.before_check(by, 1.0).as_secs()), [1, 100, 3600]);
        assert_eq!(overdue.map(|by| BACKOFF.before_recheck(by).as_secs()), [30, 50, 3600]);
    }
}
