//! A relay's own configuration, after it has been checked.
//!
//! The configuration is what the relay proposes, and it says which destinations the relay is
//! equipped to send to. Where an operation goes is decided only by the terms in force, which are
//! in the database: see [`crate::store::terms`].

mod limits;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use onceward_broker::Topology;
use onceward_protocol::flow::Limits;
use onceward_protocol::identity::{check_name, check_service};
use onceward_protocol::names::{ANY_TYPE, TOPIC_EXCHANGE};
use onceward_protocol::policy::{self, DestinationKind, RetryPolicy, Windows};

use crate::Step;
use crate::relay::http::Target;
use crate::store::routes::Route;
use crate::store::terms::{Destination, Setup};

/// All the steps in one relay's configuration.
pub(crate) struct RelayConfig {
    pub(crate) sender: String,
    /// By type, or `*`.
    pub(crate) steps: BTreeMap<String, RouteConfig>,
    pub(crate) windows: Windows,
}

/// The configuration of one step.
pub(crate) struct RouteConfig {
    pub(crate) destinations: Vec<Destination>,
    pub(crate) on_outcome: Option<String>,
    pub(crate) compensators: Vec<String>,
    /// The exchange's name on the broker, if one of the destinations is an exchange.
    pub(crate) exchange: Option<String>,
    pub(crate) routing_key: Option<String>,
    pub(crate) optional_subscribers: bool,
    pub(crate) may_pack: bool,
    /// The URL with its secrets, or the function, if one of the destinations is such.
    pub(crate) target: Option<Arc<Target>>,
}

impl RelayConfig {
    pub(crate) fn new(
        sender: &str,
        steps: &[(String, Step)],
        windows: Windows,
    ) -> Result<Self, String> {
        check_service(sender)?;
        let mut configs = BTreeMap::new();
        for (kind, step) in steps {
            let config = RouteConfig::new(kind, step)
                .map_err(|problem| format!("send.{kind:?}: {problem}"))?;
            if configs.insert(kind.clone(), config).is_some() {
                return Err(format!(
                    "send.{kind:?} is given twice; list all its destinations in one step"
                ));
            }
        }
        // An outcome is an operation from this service to itself, so its type needs a step too.
        for kind in steps.iter().filter_map(|(_, step)| step.on_outcome.as_ref()) {
            let to_itself = RouteConfig::new(kind, &Step::new().to(sender))
                .map_err(|problem| format!("on_outcome: {problem}"))?;
            let step = configs.entry(kind.clone()).or_insert(to_itself);
            let goes_to_sender = step.destinations.iter().any(|it| it.name == sender);
            if kind == ANY_TYPE || step.on_outcome.is_some() || !goes_to_sender {
                return Err(format!(
                    "on_outcome {kind:?} must be a type of its own, which goes to {sender:?} and has no on_outcome"
                ));
            }
        }
        Ok(Self { sender: sender.to_owned(), steps: configs, windows })
    }

    /// The step that this relay has for a type: the type's own, or else `*`.
    pub(crate) fn step(&self, kind: &str) -> Option<&RouteConfig> {
        self.steps.get(kind).or_else(|| self.steps.get(ANY_TYPE))
    }

    /// Whether this relay is equipped to send a type to a destination of the terms in force.
    pub(crate) fn can_serve(&self, kind: &str, agreed: &Destination) -> bool {
        self.step(kind).is_some_and(|step| step.destinations.iter().any(|own| own.matches(agreed)))
    }

    /// Whether a message on this route counts as published if no queue gets it.
    pub(crate) fn has_optional_subscribers(&self, route: &Route) -> bool {
        !route.is_to_receiver()
            && self.step(&route.kind).is_some_and(|step| step.optional_subscribers)
    }

    /// The limits that this relay's own step gives a destination of the terms in force.
    pub(crate) fn own_limits(&self, kind: &str, agreed: &Destination) -> Option<Limits> {
        self.step(kind)?.destinations.iter().find(|own| own.matches(agreed))?.limits.clone()
    }

    pub(crate) fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.steps.values().flat_map(|step| &step.destinations)
    }

    /// Everything that must exist on the broker.
    pub(crate) fn topology(&self) -> Topology {
        let parts = self.topology_by_destination().into_values();
        parts.fold(self.receipts_topology(), Topology::and)
    }

    /// The queue for this sender's receipts, if it sends to any receiver.
    pub(crate) fn receipts_topology(&self) -> Topology {
        match self.destinations().any(Destination::is_receiver) {
            true => Topology::default().receipts(&self.sender),
            false => Topology::default(),
        }
    }

    /// What each destination needs on the broker. Other people's exchanges are theirs to declare.
    pub(crate) fn topology_by_destination(&self) -> BTreeMap<String, Topology> {
        let mut parts = BTreeMap::new();
        for step in self.steps.values() {
            for destination in &step.destinations {
                let part = match destination.kind() {
                    DestinationKind::Receiver => Topology::default().inbox(&destination.name),
                    DestinationKind::Exchange
                        if step.exchange.as_deref() == Some(TOPIC_EXCHANGE) =>
                    {
                        Topology::default().topic()
                    }
                    _ => continue,
                };
                parts.insert(destination.name.clone(), part);
            }
        }
        parts
    }
}

impl RouteConfig {
    fn new(kind: &str, step: &Step) -> Result<Self, String> {
        check_name("type", kind)?;
        if kind.is_empty() || kind.starts_with("onceward.") {
            return Err("a type cannot be empty or start with \"onceward.\"".to_owned());
        }
        policy::check_retry(&step.retry)?;
        policy::check_span("timeout", step.timeout)?;
        let mut destinations = Vec::new();
        let mut add = |name, destination_kind, setup| {
            let policy =
                RetryPolicy { destination_kind, retry: step.retry.clone(), timeout: step.timeout };
            destinations.push(Destination { name, policy, limits: None, setup: Some(setup) });
        };
        for (index, receiver) in step.receivers.iter().enumerate() {
            check_service(receiver)?;
            if !step.receivers[..index].contains(receiver) {
                add(receiver.clone(), DestinationKind::Receiver, Setup::default());
            }
        }
        if let Some(exchange) = &step.exchange {
            check_name("exchange", exchange)?;
            check_name("routing_key", step.routing_key.as_deref().unwrap_or_default())?;
            let setup = Setup {
                routing_key: step.routing_key.clone(),
                optional_subscribers: step.optional_subscribers,
                ..Setup::default()
            };
            add(format!("exchange:{exchange}"), DestinationKind::Exchange, setup);
        } else if step.routing_key.is_some() {
            return Err("routing_key needs an exchange".to_owned());
        } else if step.optional_subscribers {
            return Err("subscribers needs an exchange".to_owned());
        }
        let (limits, concurrency) = limits::at_target(step)?;
        let target = Target::of(kind, step, concurrency)?.map(Arc::new);
        if let Some(Target { name, kind, setup, .. }) = target.as_deref() {
            add(name.clone(), *kind, setup.clone());
        }
        for destination in &mut destinations {
            let is_target = destination.is_http();
            destination.limits =
                Some(if is_target { limits.clone() } else { limits::at_broker(step)? });
        }
        if destinations.is_empty() {
            return Err(
                "there is no destination; give `to`, `exchange`, `url` or `call`".to_owned()
            );
        }
        Ok(Self {
            destinations,
            on_outcome: step.on_outcome.clone(),
            compensators: step.compensators.clone(),
            exchange: step.exchange.clone(),
            routing_key: step.routing_key.clone(),
            optional_subscribers: step.optional_subscribers,
            may_pack: step.may_pack,
            target,
        })
    }
}
