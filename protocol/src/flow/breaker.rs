//! The circuit breaker, which keeps an outage from using up every delivery's attempts.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::policy::{RetryPolicy, after};
use crate::rule::DeliveryEvent;

/// How many different operations must fail, with no answer in between, to open the breaker.
const FAILURES_TO_OPEN: usize = 5;
/// The longest wait between two probes, unless the step's `backoff_max` is shorter.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// What an attempt has shown of its destination's health.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The destination gave a definite answer, even if that was no.
    Answered,
    /// The destination could not be reached, or could not do the work.
    Failed {
        /// Whether the operation had been tried before, so that the fault may be its own.
        is_repeat: bool,
    },
    /// The destination was not tried after all.
    NotTried,
}

impl Verdict {
    /// The verdict on an attempt that was made, given its number and what came of it.
    pub fn of(attempt: i32, event: DeliveryEvent) -> Self {
        match event {
            DeliveryEvent::Unknown { .. }
            | DeliveryEvent::NeverArrived
            | DeliveryEvent::NotApplied { .. } => Self::Failed { is_repeat: attempt > 1 },
            _ => Self::Answered,
        }
    }
}

/// A circuit breaker. While it is open, it lets one attempt through at a time, as a probe.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breaker {
    /// While it is closed, the operations that have failed since the last answer.
    failing: Vec<i64>,
    open: Option<Open>,
    /// When it last closed.
    closed_at: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Open {
    since: Time,
    /// When the next probe may start.
    probe_at: Time,
    /// The operation whose attempt is out as the probe.
    probe: Option<i64>,
    /// How often the wait between probes has doubled.
    doublings: i32,
    /// See [`Breaker::probes_newest`].
    #[serde(default)]
    probes_newest: bool,
}

impl Breaker {
    /// When it opened, or None if it is closed.
    pub fn open_since(&self) -> Option<Time> {
        self.open.as_ref().map(|open| open.since)
    }

    /// Whether the next probe is the delivery that came due last, and not the one that came due
    /// first. The two alternate, so that a row of bad operations does not look like an outage.
    pub fn probes_newest(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.probes_newest)
    }

    pub(super) fn probe_at(&self) -> Option<Time> {
        self.open.as_ref().map(|open| open.probe_at)
    }

    pub(super) fn was_open_after(&self, time: Time) -> bool {
        self.open.is_some() || self.closed_at > Some(time)
    }

    /// How many attempts may start now.
    pub(super) fn allows(&self, now: Time) -> usize {
        self.probe_at().map_or(usize::MAX, |at| usize::from(at <= now))
    }

    pub(super) fn on_attempt(&mut self, operation: i64, policy: &RetryPolicy, now: Time) {
        if let Some(open) = &mut self.open {
            // This is when to probe again if the relay dies, and so never gives its verdict.
            open.probe_at = after(now, policy.timeout + wait(policy, open.doublings));
            open.probe = Some(operation);
            open.probes_newest = !open.probes_newest;
        }
    }

    pub(super) fn on_verdict(
        &mut self,
        operation: i64,
        verdict: Verdict,
        policy: &RetryPolicy,
        now: Time,
    ) {
        match (verdict, &mut self.open) {
            (Verdict::Answered, Some(_)) => {
                *self = Self { closed_at: Some(now), ..Self::default() }
            }
            (Verdict::Answered, None) => self.failing.clear(),
            (Verdict::Failed { .. }, None) if !self.failing.contains(&operation) => {
                self.failing.push(operation);
                if self.failing.len() >= FAILURES_TO_OPEN {
                    let probe_at = after(now, wait(policy, 0));
                    let (probe, doublings, probes_newest) = (None, 0, true);
                    self.open =
                        Some(Open { since: now, probe_at, probe, doublings, probes_newest });
                }
            }
            (Verdict::Failed { is_repeat }, Some(open)) if open.probe == Some(operation) => {
                // A few bad operations that keep failing must not make a good one wait for minutes.
                open.doublings = open.doublings.saturating_add((!is_repeat).into());
                (open.probe, open.probe_at) = (None, after(now, wait(policy, open.doublings)));
            }
            (Verdict::NotTried, Some(open)) if open.probe == Some(operation) => {
                (open.probe, open.probe_at) = (None, now);
            }
            // An operation has failed again, or an attempt from before the breaker opened has ended.
            _ => {}
        }
    }
}

fn wait(policy: &RetryPolicy, doublings: i32) -> Duration {
    policy.backoff().before_retry(doublings.saturating_add(1), 1.0).min(LONGEST_WAIT)
}
