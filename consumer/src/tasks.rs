//! Starts the tasks of a consumer, and holds what they share.
//!
//! A message goes from the [`intake`](crate::intake) to the [`scheduler`](crate::scheduler), and
//! from there to an [`executor`](crate::executor), which runs its handler and acknowledges it. Then
//! [`receipts`](crate::receipts) tells its sender. Senders that have heard nothing get their
//! answers from [`checks`](crate::checks), and the rest is [`maintenance`](crate::maintenance).

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use onceward_broker::{Broker, Publisher, Topology};
use onceward_protocol::listen::Listens;
use onceward_protocol::names::{self, ANY_TYPE};
use onceward_protocol::policy::{Retry, Windows};
use onceward_runtime::{Health, Supervisor, worker_name};
use sqlx::PgPool;
use tokio::sync::mpsc;

use crate::Receive;
use crate::checks::Checks;
use crate::executor::{self, Executor, LastingErrors};
use crate::handler::ErasedHandler;
use crate::intake::Intake;
use crate::intake::replays::Replays;
use crate::jobs::Jobs;
use crate::maintenance::{ErrorStoreReview, Notices, ProgressMonitor, Purge, TermsReport};
use crate::receipts::{ReceiptBuffer, ReceiptPublisher};
use crate::scheduler::Grouping;
use crate::telemetry::Meters;

/// The size of a batch whose terms give none.
const DEFAULT_BATCH_SIZE: usize = 256;

/// The handler for one type, and its terms.
pub(crate) struct Step {
    pub(crate) kind: String,
    pub(crate) handler: ErasedHandler,
    pub(crate) terms: Receive,
    pub(crate) grouping: Grouping,
    /// Set once the handler has enqueued something in a group. From then on the database is told
    /// the cause before each member, which costs a round trip that other handlers are spared.
    pub(crate) enqueues: AtomicBool,
    pub(crate) lasting_errors: LastingErrors,
}

impl Step {
    /// `index` tells the step from the consumer's others.
    pub(crate) fn new(index: usize, kind: String, handler: ErasedHandler, terms: Receive) -> Self {
        let is_batch = matches!(handler, ErasedHandler::Batch(_));
        let max_size = terms.group.unwrap_or(if is_batch { DEFAULT_BATCH_SIZE } else { 1 });
        let grouping = Grouping { handler: index, max_size, is_batch };
        let lasting_errors = LastingErrors::default();
        Self { kind, handler, terms, grouping, enqueues: false.into(), lasting_errors }
    }
}

/// A consumer's configuration, after it has been checked.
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
    pub(crate) fn step(&self, kind: &str) -> Option<&Arc<Step>> {
        self.steps.get(kind).or_else(|| self.steps.get(ANY_TYPE))
    }

    /// How this consumer retries a type, if it owns that type's retries.
    pub(crate) fn retry(&self, kind: &str) -> Option<&Retry> {
        self.step(kind)?.terms.retry.as_ref()
    }
}

/// What the tasks of one consumer share.
pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) jobs: Jobs,
    pub(crate) meters: Meters,
}

impl Shared {
    pub(crate) fn new(settings: Settings) -> Arc<Self> {
        Arc::new(Self { meters: Meters::new(&settings.receiver), jobs: Jobs::default(), settings })
    }
}

/// Starts the tasks, and says how long they may take to shut down.
pub(crate) fn start(
    settings: Settings,
    terms: TermsReport,
    pool: &PgPool,
    broker: Broker,
    topology: Topology,
    health: &Health,
) -> (Supervisor, Duration) {
    let shared = Shared::new(settings);
    let Settings { receiver, concurrency, handler_timeout, .. } = &shared.settings;
    let name = |purpose| format!("onceward {receiver} {purpose} {}", worker_name());
    let publisher = |purpose| Publisher::new(broker.clone(), name(purpose), Topology::default());
    let (receipts, unsent) = ReceiptBuffer::new();
    // The prefetch count bounds this channel.
    let (checks, unanswered) = mpsc::unbounded_channel();
    let intake = |queues, topology| {
        Intake::new(&shared, broker.clone(), name("deliveries"), queues, topology, checks.clone())
    };

    let mut supervisor = Supervisor::new(pool, health);
    if shared.settings.own_queue {
        // The busy queue comes last, so that a failure to subscribe is seen before any work starts.
        let queues = vec![names::dead_letters(receiver), names::inbox(receiver)];
        supervisor.spawn(intake(queues, topology));
    }
    for queue in shared.settings.listens.queues() {
        supervisor.spawn(intake(vec![queue.to_owned()], Topology::default()));
    }
    supervisor.spawn(Replays::new(&shared));
    for _ in 0..*concurrency {
        let session = executor::session(pool, *handler_timeout);
        supervisor.spawn_with(session, Executor::new(&shared, receipts.clone()));
    }
    supervisor.spawn(Checks::new(&shared, unanswered, receipts));
    supervisor.spawn(ReceiptPublisher::new(&shared, publisher("receipts"), unsent));
    supervisor.spawn(Notices::new(&shared, publisher("notices")));
    supervisor.spawn(Purge::new(&shared));
    supervisor.spawn(ErrorStoreReview::new(&shared));
    supervisor.spawn(ProgressMonitor(shared.clone()));
    supervisor.spawn(terms);
    (supervisor, *handler_timeout + executor::DRAIN + Duration::from_secs(5))
}
