//! The receiver's metrics and spans. No metric's label comes from a message, so a publisher cannot
//! multiply the number of series.

use metrics::{Counter, Gauge, Histogram, counter, gauge, histogram};
use metrics::{describe_counter, describe_gauge, describe_histogram};
use onceward_protocol::Time;
use onceward_protocol::receipt::Reason;
use onceward_runtime::trace::{self, TraceContext};
use strum::VariantNames;
use tracing::Span;

use crate::Failure;
use crate::message::Incoming;

pub(crate) struct Meters {
    service: String,
    completed: Counter,
    pub(crate) rejected: Counter,
    pub(crate) duplicates: Counter,
    pub(crate) exhausted: Counter,
    conflicts: Counter,
    enqueue_to_effect: Histogram,
    pub(crate) errors_open: Gauge,
    pub(crate) errors_undecided: Gauge,
}

impl Meters {
    /// Starts every counter at zero, because Prometheus sees no increase in a series that starts at one.
    pub(crate) fn new(service: &str) -> Self {
        describe();
        let name = || service.to_owned();
        let meters = Self {
            service: name(),
            completed: counter!("onceward_handled_total", "service" => name(), "state" => "completed"),
            rejected: counter!("onceward_handled_total", "service" => name(), "state" => "rejected"),
            duplicates: counter!("onceward_duplicates_dropped_total", "service" => name()),
            exhausted: counter!("onceward_receiver_budgets_exhausted_total", "service" => name()),
            conflicts: counter!("onceward_conflicts_total", "service" => name()),
            enqueue_to_effect: histogram!("onceward_enqueue_to_effect_seconds", "service" => name()),
            errors_open: gauge!("onceward_errors_open", "service" => name()),
            errors_undecided: gauge!("onceward_errors_needing_decision", "service" => name()),
        };
        Reason::VARIANTS.iter().for_each(|reason| meters.failures(reason).increment(0));
        meters
    }

    /// The latency is measured between two machines' clocks, so it is only as exact as they agree.
    pub(crate) fn count_effect(&self, enqueued: Option<Time>) {
        self.completed.increment(1);
        if let Some(enqueued) = enqueued {
            self.enqueue_to_effect
                .record((chrono::Utc::now() - enqueued).to_std().unwrap_or_default());
        }
    }

    pub(crate) fn count_failure(&self, reason: Reason) {
        self.failures(reason.into()).increment(1);
        if reason == Reason::Conflict {
            self.conflicts.increment(1);
        }
    }

    fn failures(&self, reason: &'static str) -> Counter {
        counter!("onceward_failures_total", "service" => self.service.clone(), "reason" => reason)
    }
}

/// Gives each metric the line of help that a scrape shows.
fn describe() {
    describe_counter!("onceward_handled_total", "Operations settled by a handler.");
    describe_counter!("onceward_failures_total", "Failures written to the error store.");
    describe_counter!("onceward_duplicates_dropped_total", "Repeats answered from the inbox.");
    describe_counter!(
        "onceward_conflicts_total",
        "Known IDs that came with another type or payload."
    );
    describe_counter!(
        "onceward_receiver_budgets_exhausted_total",
        "Messages that this receiver has given up retrying."
    );
    describe_gauge!("onceward_errors_open", "Open error records.");
    describe_gauge!(
        "onceward_errors_needing_decision",
        "Open error records that nobody will retry."
    );
    describe_histogram!(
        "onceward_enqueue_to_effect_seconds",
        "Time from an enqueue to the commit of its effect."
    );
}

/// The span for handling a message, and the trace context that its follow-ups are to carry.
pub(crate) fn span(message: &Incoming) -> (Span, Option<TraceContext>) {
    let Incoming { arrival, envelope, .. } = message;
    let destination =
        format_args!("{}:{}:{}", arrival.exchange, arrival.routing_key, arrival.queue);
    let span = tracing::info_span!(
        target: "onceward::span",
        parent: None,
        "process",
        otel.name = format_args!("process {destination}"),
        otel.kind = "consumer",
        otel.status_code = tracing::field::Empty,
        "error.type" = tracing::field::Empty,
        messaging.system = "rabbitmq",
        messaging.operation.name = "process",
        "messaging.operation.type" = "process",
        messaging.destination.name = destination,
        messaging.rabbitmq.destination.routing_key = arrival.routing_key,
        messaging.message.id = arrival.properties.message_id,
        onceward.id = envelope.id,
        onceward.attempt = envelope.attempt,
    );
    let context = trace::continue_in(&span, message.trace());
    (span, context)
}

/// Marks the span as failed, unless the failure is a rejection.
pub(crate) fn record_failure(span: &Span, failure: &Failure) {
    if let Some(reason) = failure.reason {
        span.record("error.type", <&str>::from(reason)).record("otel.status_code", "error");
    }
}
