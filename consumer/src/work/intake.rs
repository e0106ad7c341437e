//! Takes deliveries from the broker, for as long as the database is there to settle them.
//!
//! During an outage it keeps what it has and does not subscribe again. Handing messages back would
//! count against them at the broker.
//!
//! Each existing queue has an intake and a connection of its own, so that its absence stops no other.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_broker::{Broker, Delivery, Subscription, Topology};
use onceward_protocol::admission::Source;
use onceward_protocol::envelope::Defect;
use onceward_protocol::names;
use onceward_protocol::receipt::{CANCEL_TYPE, CHECK_TYPE, Check, Reason};
use onceward_runtime::{Pace, Session, Task, TaskError, lineage};
use tokio::sync::mpsc::UnboundedSender;

use super::checks::Asked;
use super::job::Holder;
use super::{Shared, cause};
use crate::message::Incoming;

const PING_EVERY: Duration = Duration::from_secs(1);
const PREFETCH_PER_HANDLER: usize = 8;
/// The subscription also bounds what it has in hand by bytes.
const MAX_PREFETCH: usize = 2048;

pub(super) struct Intake {
    shared: Arc<Shared>,
    broker: Broker,
    name: String,
    queues: Vec<String>,
    topology: Topology,
    checks: UnboundedSender<Asked>,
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
    pub(super) fn new(
        shared: &Arc<Shared>,
        broker: Broker,
        name: String,
        queues: Vec<String>,
        topology: Topology,
        checks: UnboundedSender<Asked>,
    ) -> Self {
        Self {
            shared: shared.clone(),
            broker,
            name,
            queues,
            topology,
            checks,
            subscription: None,
            pinged_at: Instant::now(),
        }
    }

    async fn subscribe(&mut self) -> Result<Subscription, TaskError> {
        let settings = &self.shared.settings;
        let largest_group = settings.steps.values().map(|step| step.group()).max().unwrap_or(1);
        let prefetch = (settings.concurrency.max(largest_group) * PREFETCH_PER_HANDLER)
            .min(MAX_PREFETCH) as u16;
        Subscription::open(&self.broker, &self.name, &self.topology, &self.queues, prefetch)
            .await
            .map_err(TaskError::elsewhere)
    }

    fn accept(&self, Delivery { arrival, ack }: Delivery) {
        let jobs = &self.shared.jobs;
        // What a policy made the broker dead-letter has usually been handed out before.
        let redelivered = arrival.redelivered
            || arrival.queue == names::dead_letters(&self.shared.settings.receiver);
        let mut message = Incoming::read(arrival, &self.shared.settings.listens);
        if let kind @ (CHECK_TYPE | CANCEL_TYPE) = message.envelope.fingerprint.kind.as_str() {
            match Check::parse(&message.arrival.body) {
                Ok(check) => {
                    return drop(self.checks.send(Asked::new(
                        check,
                        kind == CANCEL_TYPE,
                        ack,
                        jobs.next_ticket(),
                    )));
                }
                Err(problem) => {
                    let error = format!("a status check that cannot be answered: {problem}");
                    message.defect = Some(Defect { reason: Reason::Invalid, error });
                }
            }
        }
        // One that has been handed out before may be what killed the last process.
        let step = self.shared.settings.step(&message.envelope.fingerprint.kind);
        let step = step.filter(|step| step.group() > 1 && !redelivered && message.defect.is_none());
        // A batch is in doubt as a whole, so one doubtful message would taint new ones.
        let step = step.filter(|step| !step.is_batch() || cause::doubt_since(&message).is_none());
        jobs.push_for_group(message, Source::Broker { redelivered }, Holder::Broker(ack), step);
    }
}
