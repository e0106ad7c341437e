//! The receiver's metrics. No label comes from a message, so a publisher cannot multiply series.

use metrics::{Counter, Gauge, Histogram, counter, gauge, histogram};
use onceward_protocol::Time;
use onceward_protocol::receipt::Reason;
use strum::VariantNames;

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
    /// Starts every counter at zero: Prometheus cannot see the step from nothing to one.
    pub(crate) fn new(service: &str) -> Self {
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

    /// The time is across two machines' clocks, so it is only as good as they agree.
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
