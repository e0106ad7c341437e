//! The loops of a running consumer.
//!
//! A message's way: [`intake`] takes it from the broker, or [`replays`] from the error store; a
//! [`worker`] settles it and acknowledges it; [`receipts`] tells its sender. [`checks`] answers
//! senders that have heard nothing.

mod cancellations;
mod checks;
mod housekeeping;
mod intake;
mod job;
mod notices;
mod receipts;
mod record;
pub(crate) mod rehearsal;
mod replays;
mod suspects;
mod transaction;
mod worker;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use onceward_broker::{Broker, Publisher, Topology};
use onceward_protocol::listen::Listens;
use onceward_protocol::names::{self, ANY_TYPE};
use onceward_protocol::terms::Windows;
use onceward_runtime::presence::Presence;
use onceward_runtime::{Crew, Health, Session, worker_name};
use sqlx::PgPool;
use tokio::sync::mpsc;

use self::job::Jobs;
use crate::Receive;
use crate::handler::Run;
use crate::meters::Meters;

/// How long a shutdown goes on starting handlers for messages that are already here.
const DRAIN: Duration = Duration::from_secs(3);
/// Receipts beyond this many unsent are dropped, to be recovered by checks.
const UNSENT_RECEIPTS: usize = 2048;

/// A handler and its terms.
pub(crate) struct Step {
    pub(crate) handler: Box<dyn Run>,
    pub(crate) terms: Receive,
}

/// A consumer's configuration, checked.
pub(crate) struct Settings {
    pub(crate) receiver: String,
    pub(crate) steps: BTreeMap<String, Arc<Step>>,
    pub(crate) listens: Listens,
    pub(crate) own_queue: bool,
    pub(crate) concurrency: usize,
    pub(crate) handler_timeout: Duration,
    pub(crate) windows: Windows,
}

impl Settings {
    fn step(&self, kind: &str) -> Option<&Arc<Step>> {
        self.steps.get(kind).or_else(|| self.steps.get(ANY_TYPE))
    }
}

/// What the loops of one consumer share.
struct Shared {
    settings: Settings,
    jobs: Jobs,
    meters: Meters,
}

pub(crate) async fn run(
    settings: Settings,
    pool: &PgPool,
    broker: Broker,
    topology: Topology,
    health: &Health,
    shutdown: impl Future,
) {
    let shared = Arc::new(Shared {
        meters: Meters::new(&settings.receiver),
        jobs: Jobs::default(),
        settings,
    });
    let Settings { receiver, concurrency, handler_timeout, .. } = &shared.settings;
    let name = |job| format!("onceward {receiver} {job} {}", worker_name());
    let (receipts, unsent) = mpsc::channel(UNSENT_RECEIPTS);
    // The prefetch count bounds this one.
    let (checks, unanswered) = mpsc::unbounded_channel();

    let mut crew = Crew::new(pool, health);
    let intake = |queues, topology| {
        intake::Intake::new(
            &shared,
            broker.clone(),
            name("deliveries"),
            queues,
            topology,
            checks.clone(),
        )
    };
    if shared.settings.own_queue {
        crew.spawn(intake(vec![names::inbox(receiver), names::dead_letters(receiver)], topology));
    }
    for queue in shared.settings.listens.queues() {
        crew.spawn(intake(vec![queue.to_owned()], Topology::default()));
    }
    crew.spawn(replays::Replays::new(&shared));
    crew.spawn(notices::Notices::new(
        &shared,
        Publisher::new(broker.clone(), name("notices"), Topology::default()),
    ));
    for _ in 0..*concurrency {
        let session =
            Session::with_settings(pool, &transaction::session_settings(*handler_timeout));
        crew.spawn_with(session, worker::Worker::new(&shared, receipts.clone()));
    }
    crew.spawn(checks::Checks::new(&shared, unanswered, receipts));
    crew.spawn(receipts::Sender::new(
        &shared,
        Publisher::new(broker, name("receipts"), Topology::default()),
        unsent,
    ));
    crew.spawn(housekeeping::Purging::new(&shared));
    crew.spawn(housekeeping::Gauges::new(&shared));
    crew.spawn(Presence::new(receiver, "consumer", health));
    crew.run(shutdown, *handler_timeout + DRAIN + Duration::from_secs(5)).await;
}
