//! A sender's agreements, checked and resolved into destinations.

mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use onceward_broker::Topology;
use onceward_protocol::identity::{check_name, check_service};
use onceward_protocol::names::{ANY_TYPE, TOPIC_EXCHANGE};
use onceward_protocol::terms::{self, DestinationKind, RetryPolicy, Windows};

use crate::Step;
use crate::relay::http::Endpoint;
use crate::store::routes::{EXCHANGE_LANE, URL_LANE};

/// All of one sender's steps.
pub(crate) struct Plan {
    pub(crate) sender: String,
    pub(crate) steps: BTreeMap<String, RouteConfig>,
    pub(crate) windows: Windows,
}

/// One step.
pub(crate) struct RouteConfig {
    /// A type, or `*`.
    pub(crate) name: String,
    pub(crate) destinations: Vec<Destination>,
    pub(crate) on_outcome: Option<String>,
    pub(crate) compensators: Vec<String>,
    /// The post in the step's thread that states these terms, once the relay has started.
    pub(crate) post: i64,
}

pub(crate) struct Destination {
    pub(crate) target: Target,
    pub(crate) terms: RetryPolicy,
}

pub(crate) enum Target {
    Receiver(String),
    Exchange { name: String, routing_key: Option<String> },
    Url(Arc<Endpoint>),
}

impl Target {
    pub(crate) fn lane(&self) -> &str {
        match self {
            Self::Receiver(name) => name,
            Self::Exchange { .. } => EXCHANGE_LANE,
            Self::Url(_) => URL_LANE,
        }
    }

    /// What people see. It holds no secret.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Receiver(name) => name.clone(),
            Self::Exchange { name, .. } => format!("exchange:{name}"),
            Self::Url(endpoint) => endpoint.label(),
        }
    }
}

impl Plan {
    pub(crate) fn new(
        sender: &str,
        steps: &[(String, Step)],
        windows: Windows,
    ) -> Result<Self, String> {
        check_service(sender)?;
        let mut agreed = BTreeMap::new();
        for (kind, step) in steps {
            let checked = RouteConfig::new(kind, step)
                .map_err(|problem| format!("send.{kind:?}: {problem}"))?;
            if agreed.insert(kind.clone(), checked).is_some() {
                return Err(format!(
                    "send.{kind:?} is given twice; list all its destinations in one step"
                ));
            }
        }
        // An outcome is an operation from this service to itself.
        for kind in steps.iter().filter_map(|(_, step)| step.on_outcome.as_ref()) {
            let to_itself = RouteConfig::new(kind, &Step::new().to(sender))
                .map_err(|problem| format!("on_outcome: {problem}"))?;
            let step = agreed.entry(kind.clone()).or_insert(to_itself);
            if kind == ANY_TYPE || step.on_outcome.is_some() || step.target(sender).is_none() {
                return Err(format!(
                    "on_outcome {kind:?} must be a type of its own, which goes to {sender:?} and has no on_outcome"
                ));
            }
        }
        Ok(Self { sender: sender.to_owned(), steps: agreed, windows })
    }

    /// The step that governs a type.
    pub(crate) fn step(&self, kind: &str) -> Option<&RouteConfig> {
        self.steps.get(kind).or_else(|| self.steps.get(ANY_TYPE))
    }

    pub(crate) fn targets(&self) -> impl Iterator<Item = &Target> {
        self.steps
            .values()
            .flat_map(|step| &step.destinations)
            .map(|destination| &destination.target)
    }

    /// The terms of each step that goes to a receiver.
    pub(crate) fn terms_for(&self, receiver: &str) -> impl Iterator<Item = &RetryPolicy> {
        let destinations = self.steps.values().flat_map(|step| &step.destinations);
        destinations.filter(move |it| it.target.lane() == receiver).map(|it| &it.terms)
    }

    /// What must exist on the broker. Other people's exchanges are theirs to declare.
    pub(crate) fn topology(&self) -> Topology {
        self.targets().fold(Topology::default(), |topology, target| match target {
            Target::Receiver(name) => topology.receipts(&self.sender).inbox(name),
            Target::Exchange { name, .. } if name == TOPIC_EXCHANGE => topology.topic(),
            _ => topology,
        })
    }
}

impl RouteConfig {
    fn new(kind: &str, step: &Step) -> Result<Self, String> {
        check_name("type", kind)?;
        if kind.is_empty() || kind.starts_with("onceward.") {
            return Err("a type cannot be empty or start with \"onceward.\"".to_owned());
        }
        terms::check_retry(&step.retry)?;
        terms::check_span("timeout", step.timeout)?;
        let mut destinations = Vec::new();
        let mut add = |target, medium| {
            let terms = RetryPolicy { medium, retry: step.retry.clone(), timeout: step.timeout };
            destinations.push(Destination { target, terms });
        };
        for (place, receiver) in step.receivers.iter().enumerate() {
            check_service(receiver)?;
            if !step.receivers[..place].contains(receiver) {
                add(Target::Receiver(receiver.clone()), DestinationKind::Receiver);
            }
        }
        match (&step.exchange, &step.routing_key) {
            (Some(name), routing_key) => {
                check_name("exchange", name)?;
                check_name("routing_key", routing_key.as_deref().unwrap_or_default())?;
                add(
                    Target::Exchange { name: name.clone(), routing_key: routing_key.clone() },
                    DestinationKind::Exchange,
                );
            }
            (None, Some(_)) => return Err("routing_key needs an exchange".to_owned()),
            (None, None) => {}
        }
        if let Some(http) = &step.http {
            let medium = DestinationKind::Http {
                replay: http.replay,
                status_url: http.status_url.is_some(),
            };
            add(Target::Url(Arc::new(Endpoint::new(http, step.timeout)?)), medium);
        }
        if destinations.is_empty() {
            return Err("there is no destination; give `to`, `exchange` or `url`".to_owned());
        }
        let (on_outcome, compensators) = (step.on_outcome.clone(), step.compensators.clone());
        Ok(Self { name: kind.to_owned(), destinations, on_outcome, compensators, post: 0 })
    }

    /// The destination in a lane, if the step still has one there.
    pub(crate) fn target(&self, lane: &str) -> Option<&Target> {
        self.destinations
            .iter()
            .map(|destination| &destination.target)
            .find(|target| target.lane() == lane)
    }
}
