//! The sender's metrics.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use metrics::{Counter, counter, describe_counter, describe_gauge, gauge};
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::rule::State;

/// Once a service has this many types in its metrics, further types under `*` are counted as `*`.
/// Every label costs memory for as long as the process runs.
const MOST_TYPES: usize = 500;

/// The types that have a label of their own, by service.
static LABELLED: Mutex<BTreeMap<String, BTreeSet<String>>> = Mutex::new(BTreeMap::new());

/// Gives each metric the line of help that a scrape shows.
pub(crate) fn describe() {
    describe_counter!("onceward_attempts_total", "Attempts made, as first ones and repeats.");
    describe_counter!("onceward_outcomes_total", "Deliveries that became final or stopped.");
    describe_counter!(
        "onceward_budgets_exhausted_total",
        "Deliveries that ran out of attempts or time."
    );
    describe_counter!("onceward_checks_total", "Status checks sent.");
    describe_gauge!("onceward_deliveries", "Deliveries that have not been purged, by state.");
    describe_gauge!(
        "onceward_oldest_unresolved_seconds",
        "Age of the oldest delivery that is not final."
    );
    describe_gauge!("onceward_breakers_open", "Open circuit breakers of a step.");
    describe_gauge!("onceward_lost_by_receiver", "Completed operations that a receiver has lost.");
    describe_gauge!("onceward_name_shared", "1 while two live databases use one service's name.");
}

pub(crate) fn attempts(service: &str, kind: &str, is_first: bool) -> Counter {
    let attempt = if is_first { "first" } else { "repeat" };
    counter!("onceward_attempts_total", "service" => service.to_owned(), "type" => type_label(service, kind), "attempt" => attempt)
}

pub(crate) fn outcomes(service: &str, kind: &str, state: State) -> Counter {
    let state: &str = state.into();
    counter!("onceward_outcomes_total", "service" => service.to_owned(), "type" => type_label(service, kind), "state" => state)
}

pub(crate) fn exhausted(service: &str, kind: &str) -> Counter {
    counter!("onceward_budgets_exhausted_total", "service" => service.to_owned(), "type" => type_label(service, kind))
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

pub(crate) fn breakers_open(service: &str, step: &str, count: i64) {
    gauge!("onceward_breakers_open", "service" => service.to_owned(), "type" => step.to_owned())
        .set(count as f64);
}

/// What is known of the database behind a receiver's name.
pub(crate) fn receiver_database(service: &str, destination: &str, lost: i64, is_doubled: bool) {
    let labels = [("service", service.to_owned()), ("destination", destination.to_owned())];
    gauge!("onceward_lost_by_receiver", &labels).set(lost as f64);
    gauge!("onceward_name_shared", &labels).set(u8::from(is_doubled));
}

/// Gives a type that has a step of its own a label, however many types there are.
pub(crate) fn register(service: &str, kind: &str) {
    if kind != ANY_TYPE {
        add_label(service, kind, usize::MAX);
    }
}

fn type_label(service: &str, kind: &str) -> String {
    if add_label(service, kind, MOST_TYPES) { kind } else { ANY_TYPE }.to_owned()
}

/// Returns whether the type has a label. A new one's counters all start at zero, because Prometheus
/// cannot see the step from no series to a count of one.
fn add_label(service: &str, kind: &str, limit: usize) -> bool {
    {
        let mut labelled = LABELLED.lock().unwrap_or_else(PoisonError::into_inner);
        let types = labelled.entry(service.to_owned()).or_default();
        if types.contains(kind) || types.len() >= limit {
            return types.contains(kind);
        }
        types.insert(kind.to_owned());
    }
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
    true
}
