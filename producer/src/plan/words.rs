//! A step's terms in plain words, for its agreement thread.

use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::terms::{DestinationKind, Replay, describe_retry, span};
use onceward_runtime::agreement::{Proposal, Side};
use serde_json::json;

use super::{Destination, Plan, RouteConfig};

impl Plan {
    /// One for each step, in the order of `steps`.
    pub(crate) fn proposals(&self) -> Vec<Proposal> {
        self.steps.values().map(|step| self.proposal(step)).collect()
    }

    fn proposal(&self, step: &RouteConfig) -> Proposal {
        let sender = &self.sender;
        let subject = if step.name == ANY_TYPE {
            "every type that has no step of its own"
        } else {
            &step.name
        };
        let mut lines = vec![
            format!("The relay of {sender} owns the retries of {subject}. Nobody else retries."),
            format!(
                "Every attempt carries the ID that {sender} gave the operation and the same bytes, and is logged before it leaves."
            ),
        ];
        lines.extend(step.destinations.iter().map(describe));
        lines.extend(
            step.destinations.first().map(|destination| describe_retry(&destination.terms.retry)),
        );
        lines.push(
            "It then marks the delivery failed or uncertain, and a person decides.".to_owned(),
        );
        lines.extend(
            step.on_outcome
                .iter()
                .map(|kind| format!("Each outcome goes to its own handler for {kind}.")),
        );
        lines.push(match step.compensators.as_slice() {
            [] => "Nobody may authorise a compensation.".to_owned(),
            names => format!("A compensation needs the authority of {}.", names.join(" or ")),
        });
        lines.push(format!(
            "A finished operation is kept for {}; one that was repeated, timed out or escalated for {}.",
            span(self.windows.operations),
            span(self.windows.attempt_logs.max(self.windows.operations)),
        ));
        let destinations: Vec<_> = (step.destinations.iter())
            .map(|Destination { target, terms }| json!({"lane": target.lane(), "destination": target.label(), "terms": terms}))
            .collect();
        Proposal {
            service: sender.clone(),
            side: Side::Send,
            step: step.name.clone(),
            terms: json!({"destinations": destinations, "compensators": step.compensators}),
            words: lines.join("\n"),
        }
    }
}

fn describe(Destination { target, terms }: &Destination) -> String {
    let (name, timeout) = (target.label(), span(terms.timeout));
    match terms.medium {
        DestinationKind::Receiver => format!(
            "{name} is done when its receipt says so. After {timeout} of silence the relay asks it for the status, \
             and replays only if the operation is absent or failed for now."
        ),
        DestinationKind::Exchange => format!(
            "{name} is done when the broker has confirmed and routed the message. A lost confirm leads to a \
             replay, so its consumers must deduplicate."
        ),
        DestinationKind::Http { replay, status_url } => {
            let check = if status_url { "asks the status URL, and " } else { "" };
            let rule = match replay {
                Replay::Never => "never replays".to_owned(),
                Replay::Idempotent { dedup_window } => {
                    format!(
                        "replays with the same key within {} of the first attempt",
                        span(dedup_window)
                    )
                }
                Replay::IfAbsent { settle } => {
                    format!(
                        "replays only on a 404 that comes at least {} after the timeout",
                        span(settle)
                    )
                }
            };
            format!(
                "{name} is done on a 2xx. After a 5xx or {timeout} of silence the relay {check}{rule}."
            )
        }
    }
}
