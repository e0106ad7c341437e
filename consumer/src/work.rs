//! The loops of a running consumer.
//!
//! A message's way: [`intake`] takes it from the broker, or [`replays`] from the error store; a
//! [`worker`] settles it and acknowledges it; [`receipts`] tells its sender. [`checks`] answers
//! senders that have heard nothing.

mod cancellations;
pub(crate) mod cause;
mod checks;
mod gauges;
mod group;
mod handling;
mod intake;
mod job;
mod notices;
mod pacing;
mod purging;
mod receipts;
mod record;
pub(crate) mod rehearsal;
mod replays;
mod suspects;
mod transaction;
mod waiting;
mod watch;
mod worker;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use onceward_broker::{Broker, Publisher, Topology};
use onceward_protocol::listen::Listens;
use onceward_protocol::names::{self, ANY_TYPE};
use onceward_protocol::terms::Windows;
use onceward_runtime::presence::Presence;
use onceward_runtime::{Health, Session, Supervisor, worker_name};
use sqlx::PgPool;
use tokio::sync::mpsc;

use self::job::Jobs;
use crate::handler::Code;
use crate::meters::Meters;
use crate::{Failure, Receive};

/// How long a shutdown goes on starting handlers for messages that are already here.
const DRAIN: Duration = Duration::from_secs(3);
/// The size of a batch whose terms name none.
const BATCH: usize = 256;

/// A handler and its terms.
pub(crate) struct Step {
    pub(crate) kind: String,
    pub(crate) code: Code,
    pub(crate) terms: Receive,
    /// Set once its handler has enqueued something in a group. From then on the database is told
    /// the cause before each member, which costs a round trip that other handlers are spared.
    pub(crate) enqueues: AtomicBool,
}

impl Step {
    fn is_batch(&self) -> bool {
        matches!(self.code, Code::Batch(_))
    }

    /// How many messages may share a transaction.
    fn group(&self) -> usize {
        self.terms.group.unwrap_or(if self.is_batch() { BATCH } else { 1 })
    }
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

    fn timeout_failure(&self) -> Failure {
        Failure::transient(format!("the handler timed out after {:?}", self.handler_timeout))
    }
}

/// What the loops of one consumer share.
struct Shared {
    settings: Settings,
    jobs: Jobs,
    meters: Meters,
}

/// Starts the loops, and says how long they may take to wind down.
pub(crate) fn start(
    settings: Settings,
    pool: &PgPool,
    broker: Broker,
    topology: Topology,
    health: &Health,
) -> (Supervisor, Duration) {
    let shared = Arc::new(Shared {
        meters: Meters::new(&settings.receiver),
        jobs: Jobs::default(),
        settings,
    });
    let Settings { receiver, concurrency, handler_timeout, .. } = &shared.settings;
    let name = |job| format!("onceward {receiver} {job} {}", worker_name());
    let (receipts, unsent) = receipts::ReceiptBuffer::new();
    // The prefetch count bounds this one.
    let (checks, unanswered) = mpsc::unbounded_channel();

    let mut supervisor = Supervisor::new(pool, health);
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
        // The busy queue comes last, so that a failure to subscribe is seen before any work starts.
        supervisor
            .spawn(intake(vec![names::dead_letters(receiver), names::inbox(receiver)], topology));
    }
    for queue in shared.settings.listens.queues() {
        supervisor.spawn(intake(vec![queue.to_owned()], Topology::default()));
    }
    supervisor.spawn(replays::Replays::new(&shared));
    supervisor.spawn(notices::Notices::new(
        &shared,
        Publisher::new(broker.clone(), name("notices"), Topology::default()),
    ));
    for _ in 0..*concurrency {
        let session =
            Session::with_settings(pool, &transaction::session_settings(*handler_timeout));
        supervisor.spawn_with(session, worker::Worker::new(&shared, receipts.clone()));
    }
    supervisor.spawn(checks::Checks::new(&shared, unanswered, receipts));
    supervisor.spawn(receipts::Sender::new(
        &shared,
        Publisher::new(broker, name("receipts"), Topology::default()),
        unsent,
    ));
    supervisor.spawn(purging::Purging::new(&shared));
    supervisor.spawn(gauges::Gauges::new(&shared));
    supervisor.spawn(Presence::new(receiver, "consumer", health));
    (supervisor, *handler_timeout + DRAIN + Duration::from_secs(5))
}
