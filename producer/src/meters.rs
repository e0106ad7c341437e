//! The sender's metrics.

use metrics::{Counter, counter, gauge};
use onceward_protocol::rule::State;

pub(crate) fn attempts(service: &str, kind: &str, is_first: bool) -> Counter {
    let attempt = if is_first { "first" } else { "repeat" };
    counter!("onceward_attempts_total", "service" => service.to_owned(), "type" => kind.to_owned(), "attempt" => attempt)
}

pub(crate) fn outcomes(service: &str, kind: &str, state: State) -> Counter {
    let state: &str = state.into();
    counter!("onceward_outcomes_total", "service" => service.to_owned(), "type" => kind.to_owned(), "state" => state)
}

pub(crate) fn exhausted(service: &str, kind: &str) -> Counter {
    counter!("onceward_budgets_exhausted_total", "service" => service.to_owned(), "type" => kind.to_owned())
}

pub(crate) fn checks(service: &str, destination: &str) -> Counter {
    counter!("onceward_checks_total", "service" => service.to_owned(), "destination" => destination.to_owned())
}

pub(crate) fn deliveries(service: &str, state: &'static str, count: i64) {
    gauge!("onceward_deliveries", "service" => service.to_owned(), "state" => state)
        .set(count as f64);
}

pub(crate) fn oldest_unresolved(service: &str, seconds: f64) {
    gauge!("onceward_oldest_unresolved_seconds", "service" => service.to_owned()).set(seconds);
}

/// What is known of the database behind a receiver's name.
pub(crate) fn receiver_database(service: &str, destination: &str, lost: i64, is_doubled: bool) {
    let labels = [("service", service.to_owned()), ("destination", destination.to_owned())];
    gauge!("onceward_lost_by_receiver", &labels).set(lost as f64);
    gauge!("onceward_name_shared", &labels).set(u8::from(is_doubled));
}

/// Starts a type's counters at zero: Prometheus cannot see the step from nothing to one.
pub(crate) fn register(service: &str, kind: &str) {
    let states = [
        State::Published,
        State::Completed,
        State::Rejected,
        State::Cancelled,
        State::Failed,
        State::Uncertain,
    ];
    let counters =
        [attempts(service, kind, true), attempts(service, kind, false), exhausted(service, kind)];
    for counter in counters.into_iter().chain(states.map(|state| outcomes(service, kind, state))) {
        counter.increment(0);
    }
}
