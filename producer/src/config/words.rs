//! Puts a step's terms into plain words, for its agreement thread.

use onceward_protocol::flow::Limits;
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::policy::{DestinationKind, Replay, describe_retry, span};
use onceward_runtime::agreement::{Proposal, Side};

use super::{RelayConfig, RouteConfig};
use crate::store::terms::{self, Destination, RequestForm, Setup};

impl RelayConfig {
    /// The terms that this relay proposes, one proposal for each step.
    pub(crate) fn proposals(&self) -> Vec<Proposal> {
        self.steps.iter().map(|(name, step)| self.proposal(name, step)).collect()
    }

    fn proposal(&self, name: &str, step: &RouteConfig) -> Proposal {
        let sender = &self.sender;
        let subject =
            if name == ANY_TYPE { "every type that has no step of its own" } else { name };
        let mut lines = vec![
            format!("The relay of {sender} owns the retries of {subject}. Nobody else retries."),
            format!(
                "Every attempt carries the ID that {sender} gave the operation and the same bytes, and is logged before it leaves."
            ),
        ];
        for destination in &step.destinations {
            lines.push(describe(destination));
            lines.extend(destination.setup.iter().flat_map(describe_setup));
            lines.extend(destination.limits.iter().flat_map(describe_limits));
        }
        lines.extend(step.destinations.first().map(|it| describe_retry(&it.policy.retry)));
        lines.push(
            "It then marks the delivery failed or uncertain, and a person decides.".to_owned(),
        );
        if let Some(kind) = &step.on_outcome {
            lines.push(format!("Each outcome goes to the handler that {sender} has for {kind}."));
        }
        lines.push(match step.compensators.as_slice() {
            [] => "Nobody may authorise a compensation.".to_owned(),
            names => format!("A compensation needs the authority of {}.", names.join(" or ")),
        });
        lines.push(format!(
            "A finished operation is kept for {}. One that was repeated, timed out or needed a person is kept for {}.",
            span(self.windows.operations),
            span(self.windows.attempt_logs.max(self.windows.operations)),
        ));
        Proposal {
            service: sender.clone(),
            side: Side::Send,
            step: name.to_owned(),
            terms: terms::encode(step),
            words: lines.join("\n"),
        }
    }
}

fn describe(destination: &Destination) -> String {
    let (name, timeout) = (&destination.name, span(destination.policy.timeout));
    match destination.kind() {
        DestinationKind::Receiver => format!(
            "A delivery to {name} is done when its receipt says so. After {timeout} of silence the relay asks for \
             the status, and replays only if the operation is absent or has failed for now."
        ),
        DestinationKind::Exchange => format!(
            "A delivery to {name} is done when the broker has confirmed and routed the message. If the confirm is \
             lost, the relay replays it, so the exchange's consumers must deduplicate."
        ),
        DestinationKind::Http { replay, status_url } => {
            let (success, doubt, asked, absence) = match destination.is_function() {
                true => (
                    "when it answers applied",
                    "an unknown outcome",
                    "function",
                    "an answer of absent",
                ),
                false => ("on a 2xx", "a 5xx", "URL", "a 404"),
            };
            let check =
                if status_url { format!("asks the status {asked}, and ") } else { String::new() };
            let rule = match replay {
                Replay::Never => "never replays".to_owned(),
                Replay::Idempotent { dedup_window } => format!(
                    "replays with the same key within {} of the first attempt",
                    span(dedup_window)
                ),
                Replay::IfAbsent { settle } => format!(
                    "replays only on {absence} that comes at least {} after the timeout",
                    span(settle)
                ),
            };
            format!(
                "A delivery to {name} is done {success}. After {doubt} or {timeout} of silence the relay {check}{rule}."
            )
        }
    }
}

fn describe_setup(setup: &Setup) -> impl Iterator<Item = String> {
    let Setup { routing_key, optional_subscribers, headers, status_url, request, responses } =
        setup;
    let meanings =
        Vec::from_iter(responses.iter().map(|(status, it)| format!("{status} means {it}")));
    let sentences = [
        routing_key.as_ref().map(|key| format!("The routing key is {key:?}.")),
        optional_subscribers
            .then(|| "It is also done if nobody subscribes, so that no queue gets it.".to_owned()),
        (!headers.is_empty())
            .then(|| format!("Each request carries these headers: {}.", headers.join(", "))),
        request.as_ref().map(|RequestForm { method, key_header, key, .. }| {
            format!("Each request is a {method}, with the key {key} in the header {key_header}.")
        }),
        (!meanings.is_empty()).then(|| format!("At this endpoint, {}.", meanings.join(", and "))),
        status_url.as_ref().map(|url| format!("The status URL is {url}.")),
    ];
    sentences.into_iter().flatten()
}

fn describe_limits(limits: &Limits) -> impl Iterator<Item = String> {
    let Limits { max_in_flight, rate_limit, limit_by, breaker } = limits;
    let sentences = [
        max_in_flight
            .map(|most| format!("At most {most} attempts there are without an outcome at a time.")),
        rate_limit.map(|(requests, per)| {
            format!("All relays together make at most {requests} requests in {}.", span(per))
        }),
        breaker.then(|| {
            "While it keeps failing, a circuit breaker holds its deliveries back.".to_owned()
        }),
        limit_by.as_ref().map(|header| {
            format!("The values of the header {header} take turns, and each has limits of its own.")
        }),
    ];
    sentences.into_iter().flatten()
}
