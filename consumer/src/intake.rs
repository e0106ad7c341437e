//! Takes messages from the broker and turns them into jobs. [`replays`] does the same for messages
//! that wait in the database.
//!
//! During a database outage the intake keeps the messages that it has, and does not subscribe
//! again. Handing them back would count against their delivery limit at the broker.
//!
//! Each existing queue has an intake and a broker connection of its own, so that a missing queue
//! stops no other.

pub(crate) mod replays;

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_broker::{Broker, Delivery, Subscription, Topology};
use onceward_protocol::admission::Source;
use onceward_protocol::envelope::Defect;
use onceward_protocol::names;
use onceward_protocol::receipt::{CANCEL_TYPE, CHECK_TYPE, Check, Reason};
use onceward_runtime::{Pace, Session, Task, TaskError, lineage};
use tokio::sync::mpsc::UnboundedSender;

use crate::checks::PendingCheck;
use crate::executor::cause;
use crate::jobs::JobSource;
use crate::message::Incoming;
use crate::shared::Shared;

const PING_EVERY: Duration = Duration::from_secs(1);
const PREFETCH_PER_HANDLER: usize = 8;
/// The subscription also limits the total size of the messages that it holds.
const MAX_PREFETCH: usize = 2048;

pub(crate) struct Intake {
    shared: Arc<Shared>,
    broker: Broker,
    connection_name: String,
    queues: Vec<String>,
    topology: Topology,
    checks: UnboundedSender<PendingCheck>,
    subscription: Option<Subscription>,
    pinged_at: Instant,
}

impl Task for Intake {
    const NAME: &'static str = "intake";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        if self.subscription.is_none() || self.pinged_at.elapsed() >= PING_EVERY {
            // A restore is noted here, before any message is taken, so that new ones are not in doubt.
            let identity = lineage::identify(db.connection().await?).await?;
            self.shared.jobs.set_database(identity.database);
            self.pinged_at = Instant::now();
        }
        let mut subscription = match self.subscription.take() {
            Some(subscription) => subscription,
            None => self.subscribe().await?,
        };
        for delivery in subscription.take(usize::MAX).map_err(TaskError::elsewhere)? {
            self.accept(delivery);
        }
        self.subscription = Some(subscription);
        Ok(Pace::After(PING_EVERY))
    }

    async fn woken(&mut self) {
        if let Some(subscription) = &mut self.subscription {
            subscription.wait().await;
        }
    }

    async fn drain(&mut self, _: &mut Session) {
        if let Some(subscription) = self.subscription.take() {
            subscription.close().await;
        }
    }
}

impl Intake {
    pub(crate) fn new(
        shared: &Arc<Shared>,
        broker: Broker,
        connection_name: String,
        queues: Vec<String>,
        topology: Topology,
        checks: UnboundedSender<PendingCheck>,
    ) -> Self {
        let (shared, subscription, pinged_at) = (shared.clone(), None, Instant::now());
        Self { shared, broker, connection_name, queues, topology, checks, subscription, pinged_at }
    }

    async fn subscribe(&mut self) -> Result<Subscription, TaskError> {
        let Self { shared, broker, connection_name, topology, queues, .. } = &*self;
        let sizes = shared.settings.handlers.values().map(|config| config.grouping.max_size);
        let at_once = sizes.fold(shared.settings.concurrency, usize::max);
        let prefetch = (at_once * PREFETCH_PER_HANDLER).min(MAX_PREFETCH) as u16;
        Subscription::open(broker, connection_name, topology, queues, prefetch)
            .await
            .map_err(TaskError::elsewhere)
    }

    /// Passes a status check to the task that answers it, and makes any other message a job.
    fn accept(&self, Delivery { arrival, ack }: Delivery) {
        let Shared { settings, jobs, .. } = &*self.shared;
        // A message that the broker has dead-lettered has usually been delivered before.
        let redelivered =
            arrival.redelivered || arrival.queue == names::dead_letters(&settings.receiver);
        let mut message = Incoming::read(arrival, &settings.listens);
        if let kind @ (CHECK_TYPE | CANCEL_TYPE) = message.envelope.fingerprint.kind.as_str() {
            match Check::parse(&message.arrival.body) {
                Ok(check) => {
                    let is_cancel = kind == CANCEL_TYPE;
                    let pending = PendingCheck::new(check, is_cancel, ack, jobs.next_sequence());
                    return drop(self.checks.send(pending));
                }
                Err(problem) => {
                    let error = format!("a status check that cannot be answered: {problem}");
                    message.defect = Some(Defect { reason: Reason::Invalid, error });
                }
            }
        }
        // A redelivered message may be what crashed the last process, so it joins no group.
        let grouping = (settings.handler_for(&message.envelope.fingerprint.kind))
            .map(|config| config.grouping)
            .filter(|grouping| grouping.max_size > 1 && !redelivered && message.defect.is_none());
        // A batch is in doubt as a whole, so one doubtful message would put new ones in doubt too.
        let grouping = grouping.filter(|it| !it.is_batch || cause::doubt_since(&message).is_none());
        jobs.push(message, Source::Broker { redelivered }, JobSource::Broker(ack), grouping);
    }
}
