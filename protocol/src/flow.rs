//! Flow control: how many attempts and checks may start now, as pure functions of a flow's stored
//! state and the time.
//!
//! A *flow* is the deliveries that share limits and a circuit breaker: those of one step to one
//! destination, and under `limit_by` those with one value. Flow control only ever delays a due
//! delivery. What happens to that delivery is still for [the rule](crate::rule) to say.

mod breaker;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::breaker::{Breaker, Verdict};
use crate::Time;
use crate::policy::{RetryPolicy, after};
use crate::rule::{DeliveryState, State};

/// How much unused rate may be caught up. This covers the time between two looks at a flow.
const CATCH_UP: Duration = Duration::from_millis(50);
/// The shortest and the longest wait before a flow at its `max_in_flight` is counted again.
const RECOUNT: (Duration, Duration) = (Duration::from_millis(5), Duration::from_secs(2));

/// The limits of one destination of one step. They are stored as JSON with its terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    /// The most deliveries that may be `sent` at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_in_flight: Option<u32>,
    /// The most attempts and checks in a period. They are spaced evenly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate_limit: Option<(u32, Duration)>,
    /// The header of which each value has a flow of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_by: Option<String>,
    /// Whether it has a circuit breaker.
    pub breaker: bool,
}

impl Limits {
    /// Whether a delivery may have to wait even while its destination is healthy.
    pub fn are_set(&self) -> bool {
        self.max_in_flight.is_some() || self.rate_limit.is_some() || self.limit_by.is_some()
    }

    /// The shortest time between two requests.
    fn spacing(&self) -> Option<Duration> {
        let (requests, per) = self.rate_limit?;
        Some((per / requests.max(1)).max(Duration::from_micros(1)))
    }
}

/// What is stored about a flow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Flow {
    /// When the rate limit allows the next request.
    pub rate_at: Option<Time>,
    /// When its latest attempt or check started.
    started_at: Option<Time>,
    /// Its circuit breaker.
    pub breaker: Breaker,
}

/// Everything that flow control depends on, besides the flow's own state.
#[derive(Clone, Copy, Debug)]
pub struct Control<'a> {
    /// The limits in force.
    pub limits: &'a Limits,
    /// The retry policy in force, which also sets the waits between a breaker's probes.
    pub policy: &'a RetryPolicy,
    /// The current time, by the database's clock.
    pub now: Time,
}

impl Control<'_> {
    /// How many requests the rate limit allows now, attempts and checks together.
    pub fn requests(&self, flow: &Flow) -> usize {
        let Some(spacing) = self.limits.spacing() else { return usize::MAX };
        match (self.now - self.request_at(flow)).to_std() {
            Ok(unused) => (unused.as_nanos() / spacing.as_nanos()) as usize + 1,
            Err(_) => 0,
        }
    }

    /// How many of those requests may be attempts. Only the rate limit holds up a check, because a
    /// check spends no budget, and may be what ends an attempt in flight.
    pub fn attempts(&self, flow: &Flow, in_flight: usize) -> usize {
        self.requests(flow).min(self.room(in_flight)).min(flow.breaker.allows(self.now))
    }

    /// Whether the flow has reached its `max_in_flight`.
    pub fn is_full(&self, in_flight: usize) -> bool {
        self.room(in_flight) == 0
    }

    /// Records that attempts at these operations, and this many checks, start now. Call it also if
    /// none does, because it is what brings the flow in line with a rate limit that has been raised.
    pub fn start(&self, flow: &mut Flow, operations: &[i64], checks: usize) {
        let requests = u32::try_from(operations.len() + checks).unwrap_or(u32::MAX);
        let used = self.limits.spacing().map(|spacing| spacing.saturating_mul(requests));
        flow.rate_at = used.map(|used| after(self.request_at(flow), used));
        flow.started_at = flow.started_at.max((requests > 0).then_some(self.now));
        if let Some(&operation) = operations.first() {
            flow.breaker.on_attempt(operation, self.policy, self.now);
        }
    }

    /// Tells the breaker what came of an attempt at an operation.
    pub fn learn(&self, flow: &mut Flow, operation: i64, verdict: Verdict) {
        if self.limits.breaker {
            flow.breaker.on_verdict(operation, verdict, self.policy, self.now);
        }
    }

    /// When the next check may start.
    pub fn next_check_at(&self, flow: &Flow) -> Time {
        self.request_at(flow).max(self.now)
    }

    /// When the next attempt may start. For a full flow, this is when to count it again: the longer
    /// it has been full, the less often that is done.
    pub fn next_attempt_at(&self, flow: &Flow, in_flight: usize) -> Time {
        let recount_at = self.is_full(in_flight).then(|| {
            let full_for = flow.started_at.and_then(|at| (self.now - at).to_std().ok());
            after(self.now, (full_for.unwrap_or(RECOUNT.1) / 4).clamp(RECOUNT.0, RECOUNT.1))
        });
        recount_at.max(flow.breaker.probe_at()).unwrap_or(self.now).max(self.next_check_at(flow))
    }

    /// Moves the deadline of a due delivery that the breaker has held, by as long as it has waited.
    pub fn excuse_wait(&self, flow: &Flow, delivery: &DeliveryState) -> DeliveryState {
        let held_since = delivery.due_at.filter(|due_at| {
            delivery.state == State::Pending && flow.breaker.was_open_after(*due_at)
        });
        let waited = held_since.and_then(|since| (self.now - since).to_std().ok());
        let budget_from = delivery.budget_from.map(|from| after(from, waited.unwrap_or_default()));
        DeliveryState { budget_from, ..delivery.clone() }
    }

    fn room(&self, in_flight: usize) -> usize {
        self.limits.max_in_flight.map_or(usize::MAX, |max| (max as usize).saturating_sub(in_flight))
    }

    /// When the rate limit allows the next request, which may be a moment ago.
    fn request_at(&self, flow: &Flow) -> Time {
        // `now` is when the caller's transaction began, and another may have started a request since.
        let latest = flow.started_at.unwrap_or(self.now).max(self.now);
        match (self.limits.spacing(), flow.rate_at) {
            (Some(spacing), Some(at)) => at.clamp(self.now - CATCH_UP, after(latest, spacing)),
            _ => self.now,
        }
    }
}

/// Divides `total` as evenly as possible among those who can each take up to their cap. What cannot
/// be divided evenly goes to the first.
pub fn share_out(mut total: usize, caps: &[usize]) -> Vec<usize> {
    let mut shares = vec![0; caps.len()];
    loop {
        let hungry = shares.iter().zip(caps).filter(|(share, cap)| share < cap).count();
        if total == 0 || hungry == 0 {
            return shares;
        }
        let each = (total / hungry).max(1);
        for (share, cap) in shares.iter_mut().zip(caps) {
            let more = each.min(cap - *share).min(total);
            (*share, total) = (*share + more, total - more);
        }
    }
}

#[cfg(test)]
mod tests;
