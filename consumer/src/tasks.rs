//! Starts the tasks of a consumer.
//!
//! A message goes from the [`intake`](crate::intake) to the [`scheduler`](crate::scheduler), and
//! from there to an [`executor`](crate::executor), which runs its handler and acknowledges it. Then
//! [`receipts`](crate::receipts) tells its sender. Senders that have heard nothing get their
//! answers from [`checks`](crate::checks), and the rest is [`maintenance`](crate::maintenance).

use std::time::Duration;

use onceward_broker::{Broker, Publisher, Topology};
use onceward_runtime::{Health, Supervisor, worker_name};
use sqlx::PgPool;
use tokio::sync::mpsc;

use crate::checks::Checks;
use crate::executor::{self, Executor};
use crate::intake::replays::Replays;
use crate::intake::{Intake, Queues, prefetch};
use crate::maintenance::{ErrorStoreReview, Notices, ProgressMonitor, Purge, TermsReport};
use crate::receipts::{ReceiptBuffer, ReceiptPublisher};
use crate::shared::{Settings, Shared};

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
    prefetch::warn_of_long_timeout(*handler_timeout, shared.settings.queues());
    let name = |purpose| format!("onceward {receiver} {purpose} {}", worker_name());
    let publisher = |purpose| Publisher::new(broker.clone(), name(purpose), Topology::default());
    let (receipts, unsent) = ReceiptBuffer::new();
    // The prefetch count bounds this channel.
    let (checks, unanswered) = mpsc::unbounded_channel();
    let intake = |queues| {
        let (name, depths) = (name("deliveries"), terms.queue_depths.clone());
        Intake::new(&shared, broker.clone(), name, queues, checks.clone(), depths)
    };

    let mut supervisor = Supervisor::new(pool, health);
    if shared.settings.own_queue {
        supervisor.spawn(intake(Queues::Own(topology)));
    }
    for queue in shared.settings.listens.queues() {
        supervisor.spawn(intake(Queues::Existing(queue.to_owned())));
    }
    supervisor.spawn(Replays::new(&shared, receipts.clone()));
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
