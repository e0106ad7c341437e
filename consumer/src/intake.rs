//! Takes messages from the broker and turns them into jobs. [`replays`] does the same for messages
//! that wait in the database.
//!
//! During a database outage the intake keeps the messages that it has, and does not subscribe
//! again. Handing them back would count against their delivery limit at the broker.
//!
//! Each existing queue has an intake and a broker connection of its own, so that a missing queue
//! stops no other.

pub(crate) mod packs;
pub(crate) mod prefetch;
pub(crate) mod replays;
mod set_aside;

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use onceward_broker::{Broker, BrokerError, Delivery, Subscription, Topology};
use onceward_protocol::admission::Source;
use onceward_protocol::envelope::Defect;
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::{CANCEL_TYPE, CHECK_TYPE, Check, Reason};
use onceward_protocol::{names, pack};
use onceward_runtime::{Pace, Session, Task, TaskError, lineage};
use tokio::sync::mpsc::UnboundedSender;

use crate::checks::PendingCheck;
use crate::jobs::{JobSource, NewJob};
use crate::maintenance::queue_depths::{COUNT_EVERY, QueueDepths};
use crate::message::Incoming;
use crate::shared::{Settings, Shared};

const PING_EVERY: Duration = Duration::from_secs(1);
/// How many packs are prefetched beyond one for each handler. A pack has up to a tenth of a second's
/// work for all the handlers together, but a run in it keeps only one of them busy.
const SPARE_PACKS: usize = 8;

type Subscribed = Result<Subscription, BrokerError>;

/// What an intake subscribes to.
#[derive(Clone)]
pub(crate) enum Queues {
    /// The service's own queues, with whatever this consumer is to declare.
    Own(Topology),
    Existing(String),
}

pub(crate) struct Intake {
    shared: Arc<Shared>,
    broker: Broker,
    connection_name: String,
    queues: Queues,
    checks: UnboundedSender<PendingCheck>,
    /// The broker confirms a subscription only behind its first deliveries, and large ones can take
    /// longer than a run may. So the wait is kept here, and the next run goes on with it.
    subscribing: Option<Pin<Box<dyn Future<Output = Subscribed> + Send>>>,
    subscription: Option<Subscription>,
    pinged_at: Instant,
    depths: QueueDepths,
    counted_at: Option<Instant>,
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
            None => self.subscribe().await.map_err(TaskError::elsewhere)?,
        };
        for delivery in subscription.take(usize::MAX).map_err(TaskError::elsewhere)? {
            self.accept(delivery);
        }
        if self.counted_at.is_none_or(|at| at.elapsed() >= COUNT_EVERY) {
            self.counted_at = Some(Instant::now());
            self.depths.count(&subscription, self.queue_names());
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
        queues: Queues,
        checks: UnboundedSender<PendingCheck>,
        depths: QueueDepths,
    ) -> Self {
        let (shared, subscription, pinged_at) = (shared.clone(), None, Instant::now());
        Self {
            shared,
            broker,
            connection_name,
            queues,
            checks,
            subscribing: None,
            subscription,
            pinged_at,
            depths,
            counted_at: None,
        }
    }

    /// The queues in which work waits for this intake.
    fn queue_names(&self) -> Vec<String> {
        let Shared { settings: Settings { receiver, .. }, reads_packs, .. } = &*self.shared;
        match &self.queues {
            Queues::Existing(queue) => vec![queue.clone()],
            Queues::Own(_) if reads_packs.load(Ordering::Relaxed) => {
                vec![names::inbox(receiver), names::packs(receiver)]
            }
            Queues::Own(_) => vec![names::inbox(receiver)],
        }
    }

    async fn subscribe(&mut self) -> Subscribed {
        let Self { shared, broker, connection_name: name, queues, subscribing, .. } = self;
        let start = || {
            Box::pin(subscribe(shared.clone(), broker.clone(), name.clone(), queues.clone())) as _
        };
        let subscribed = subscribing.get_or_insert_with(start).await;
        *subscribing = None;
        subscribed
    }

    /// Passes a status check to the task that answers it, and makes jobs of any other message.
    fn accept(&self, Delivery { arrival, ack }: Delivery) {
        let Shared { settings, jobs, reads_packs, .. } = &*self.shared;
        let is_from_packs = arrival.queue == names::packs(&settings.receiver);
        if is_from_packs
            && arrival.properties.kind.as_deref() == Some(pack::TYPE)
            && let Ok(members) = pack::read(&arrival.properties, &arrival.body)
        {
            for run in packs::unpack(&settings.receiver, members, arrival.redelivered, ack) {
                let job = |(member, share)| self.job(self.read(member), JobSource::Pack(share));
                jobs.push_run(Vec::from_iter(run.into_iter().map(job)));
            }
            return;
        }
        let mut message = self.read(arrival);
        if let kind @ (CHECK_TYPE | CANCEL_TYPE) = message.envelope.fingerprint.kind.as_str() {
            match Check::parse(&message.arrival.body) {
                Ok(check) if check.is_copy && reads_packs.load(Ordering::Relaxed) => {
                    return ack.send();
                }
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
        jobs.push(self.job(message, JobSource::Broker(ack)));
    }

    fn read(&self, arrival: Arrival) -> Incoming {
        Incoming::read(arrival, &self.shared.settings.listens)
    }

    fn job(&self, message: Incoming, origin: JobSource) -> NewJob {
        let (settings, arrival) = (&self.shared.settings, &message.arrival);
        // A message that the broker has dead-lettered has usually been delivered before.
        let redelivered =
            arrival.redelivered || arrival.queue == names::dead_letters(&settings.receiver);
        settings.job(message, Source::Broker { redelivered }, origin).groupable()
    }
}

async fn subscribe(
    shared: Arc<Shared>,
    broker: Broker,
    name: String,
    queues: Queues,
) -> Subscribed {
    let (broker, name) = (&broker, &name);
    let Shared { settings, reads_packs, .. } = &*shared;
    let limits = Vec::from_iter(settings.handlers.values().map(|config| config.limits));
    let Settings { concurrency, handler_timeout, .. } = settings;
    let prefetch = prefetch::size(&limits, *concurrency, *handler_timeout, settings.queues());
    let topology = match &queues {
        Queues::Own(topology) => topology,
        Queues::Existing(queue) => {
            let queue = [(queue.clone(), prefetch)];
            return Subscription::open(broker, name, &Topology::default(), &queue).await;
        }
    };
    let receiver = &settings.receiver;
    let packs = (names::packs(receiver), (concurrency + SPARE_PACKS) as u16);
    let [dead_letters, inbox] =
        [names::dead_letters, names::inbox].map(|name| (name(receiver), prefetch));
    // The busy queues come last, so that a failure to subscribe is seen before any work starts.
    let all = [dead_letters.clone(), packs, inbox.clone()];
    let why = match Subscription::open(broker, name, topology, &all).await {
        Err(BrokerError::Refused(why)) => why,
        other => return other.inspect(|_| reads_packs.store(true, Ordering::Relaxed)),
    };
    // Permissions that were set for an earlier release do not cover the queue of packs.
    let topology = topology.clone().without(&Topology::default().packs(receiver));
    let subscription = Subscription::open(broker, name, &topology, &[dead_letters, inbox]).await?;
    if reads_packs.swap(false, Ordering::Relaxed) {
        tracing::info!(
            queue = names::packs(receiver),
            "the queue of packs is missing or closed to this account, so operations will come alone, which is slower"
        );
        tracing::debug!(why, "RabbitMQ's reason for refusing the queue of packs");
    }
    Ok(subscription)
}
