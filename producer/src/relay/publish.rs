//! The publisher task: sends attempts to RabbitMQ, and records what the broker says about each.
//!
//! It publishes the first attempts that the router has logged. For repeats, and for operations that
//! are large, delayed or ordered, it logs and commits the attempt itself. No transaction is open
//! while it waits for the broker. If the relay dies after the commit, the attempts time out as
//! unknown, and another relay takes them up.

mod limited;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use onceward_broker::{BrokerError, Outgoing, PublishResult, Publisher, Topology};
use onceward_protocol::pack::Member;
use onceward_protocol::policy::DestinationKind;
use onceward_protocol::rule::{DeliveryEvent, State};
use onceward_protocol::{names, text};
use onceward_runtime::row::column;
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError, trace};
use sqlx::PgConnection;
use tokio::sync::mpsc;
use tracing::Span;

use super::router::PublisherChannel;
use super::{Shared, packs};
use crate::store::attempts::{Attempt, Via};
use crate::store::deliveries::{Key, Selection};
use crate::store::routes::{DueGroup, DueSearch, Route};
use crate::store::transitions::{AttemptReport, LockedDeliveries, Unsaved};

const BATCH: usize = 500;
/// How many deliveries a batch may add behind the heads of ordering keys, for each of its size.
const FOLLOWERS_PER_DELIVERY: usize = 4;
/// A batch ends with the payload that takes it past this many bytes.
const BATCH_BYTES: usize = 4 << 20;
/// How often to look for other due work while the router keeps sending first attempts.
const LOOK_EVERY: Duration = Duration::from_millis(20);

pub(super) struct PublishTask {
    shared: Arc<Shared>,
    publisher: Publisher,
    /// What each destination needs on the broker. Empty if the relay may not declare.
    topologies: BTreeMap<String, Topology>,
    /// The queue for receipts, which should exist before anything that asks for one is sent.
    receipts: Topology,
    /// What the broker has said that is not in the database yet.
    unsaved: Vec<Unsaved>,
    from_router: mpsc::Receiver<Vec<Attempt>>,
    /// Batches of attempts that are in the log and have not been published.
    logged: Vec<Vec<Attempt>>,
    search: DueSearch,
    /// Halved whenever a batch fails or runs out of time, so that some batch always gets through.
    batch_size: usize,
    /// When the task last found nothing due. None if it has been woken since.
    nothing_due_at: Option<Instant>,
    /// How soon the limits of some destination may let more go, as of the last look for due work.
    limits_allow_in: Duration,
    poll: Backoff,
}

impl Task for PublishTask {
    const NAME: &'static str = "publisher";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        self.shared.save_reports(db, &mut self.unsaved).await?;
        let ready = self.connect().await;
        if self.logged.is_empty() {
            self.logged.extend(self.from_router.try_recv());
        }
        let mut pace = Pace::After(LOOK_EVERY);
        if ready.is_ok() && self.nothing_due_at.is_none_or(|at| at.elapsed() >= LOOK_EVERY) {
            let attempts = self.start_attempts(db.connection().await?).await;
            let attempts = attempts.inspect_err(|error| self.shared.notice(error))?;
            self.nothing_due_at = attempts.is_none().then(Instant::now);
            pace = self.poll.pace(attempts.is_some());
            if let Pace::After(wait) = &mut pace {
                *wait = self.limits_allow_in.min(*wait);
                self.nothing_due_at.take_if(|_| *wait < LOOK_EVERY);
            }
            self.logged.extend(attempts);
        }
        self.publish().await;
        if ready.is_ok() {
            self.try_pack_paths().await;
        }
        self.shared.save_reports(db, &mut self.unsaved).await?;
        ready.map(|()| pace).map_err(TaskError::elsewhere)
    }

    async fn woken(&mut self) {
        tokio::select! {
            () = self.shared.wake_publisher.notified() => self.nothing_due_at = None,
            Some(attempts) = self.from_router.recv() => self.logged.push(attempts),
        }
    }

    async fn drain(&mut self, db: &mut Session) {
        self.from_router.close();
        while let Some(attempts) = self.from_router.recv().await {
            self.logged.push(attempts);
        }
        self.publish().await;
        let _ = self.shared.save_reports(db, &mut self.unsaved).await;
        self.publisher.close().await;
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(10)
    }
}

impl PublishTask {
    pub(super) fn new(
        shared: &Arc<Shared>,
        publisher: Publisher,
        declares: bool,
    ) -> (Self, PublisherChannel) {
        // The router logs one batch while the one before it is published.
        let (attempts, from_router) = mpsc::channel(1);
        let channel = PublisherChannel { attempts, readiness: publisher.readiness() };
        let task = Self {
            shared: shared.clone(),
            publisher,
            topologies: if declares {
                shared.config.topology_by_destination()
            } else {
                BTreeMap::new()
            },
            receipts: if declares {
                shared.config.receipts_topology()
            } else {
                Topology::default()
            },
            unsaved: Vec::new(),
            from_router,
            logged: Vec::new(),
            search: DueSearch::default(),
            batch_size: BATCH,
            nothing_due_at: None,
            limits_allow_in: Duration::MAX,
            poll: Backoff::millis(20, 250),
        };
        (task, channel)
    }

    /// Connects if need be, and declares whatever this connection has not declared yet. That is
    /// what brings a deleted queue back. A refusal holds up only the destination that it concerns.
    async fn connect(&mut self) -> Result<(), BrokerError> {
        if !self.publisher.readiness().is_ready() {
            self.shared.is_declared.store(false, Ordering::Relaxed);
        }
        self.publisher.ready().await?;
        match self.publisher.declare(&self.receipts).await {
            // The receipts task reports this. Checks recover the receipts once it has been mended.
            Err(BrokerError::Refused(_)) => {}
            other => other?,
        }
        let (known, mut refusals) = (self.shared.refusals(), BTreeMap::new());
        for (destination, topology) in &self.topologies {
            match self.publisher.declare(topology).await {
                Err(BrokerError::Refused(reason)) => {
                    if !known.contains_key(destination) {
                        tracing::warn!(
                            destination,
                            reason,
                            "RabbitMQ refused to declare what this destination needs, so its deliveries wait"
                        );
                    }
                    refusals.insert(destination.clone(), text::error(&reason));
                }
                other => other?,
            }
        }
        self.shared.refusals.send_replace(refusals);
        self.shared.is_declared.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// Commits an attempt for each delivery in the next batch. Returns None if nothing is due.
    async fn start_attempts(
        &mut self,
        db: &mut PgConnection,
    ) -> sqlx::Result<Option<Vec<Attempt>>> {
        // A sent delivery to a receiver is the business of the checks task, but an exchange cannot
        // be asked. Searching the sent ones passes over the dead rows of all that completed lately,
        // so it is done only if there is an exchange.
        let is_exchange = |kind| kind == DestinationKind::Exchange;
        let states = match self.shared.config.destinations().any(|it| is_exchange(it.kind())) {
            true => &[State::Pending, State::Sent][..],
            false => &[State::Pending],
        };
        let mut groups = self.shared.due_groups(db, &mut self.search, states).await?;
        groups.retain(|group| {
            is_exchange(group.destination.kind())
                || group.destination.is_receiver() && group.state == State::Pending
        });
        let is_limited =
            |it: &mut DueGroup| it.state == State::Pending && it.destination.is_limited();
        let limited = groups.extract_if(.., is_limited).collect();
        let found_limited = self.start_limited(db, limited).await?;
        if groups.is_empty() {
            return Ok(found_limited.then(Vec::new));
        }
        // Whichever group comes first may fill the batch with large payloads, so they take turns.
        let size = self.batch_size;
        fastrand::shuffle(&mut groups);
        groups.truncate(size);
        let shares: Vec<_> = groups.iter().map(|group| (group, size / groups.len())).collect();
        self.batch_size = (size / 2).max(1);
        let pack_size = |route: &Route| self.shared.pack_size(route);
        let mut locked = LockedDeliveries::open(db, Selection::Due(&shares)).await?;
        self.shared.stalls.record_groups(&shares, &locked.deliveries);
        let (found_any, mut bytes) = (!locked.deliveries.is_empty(), 0);
        for index in 0..locked.deliveries.len() {
            bytes += locked.deliveries[index].payload_bytes;
            locked.apply_due(index);
            if bytes >= BATCH_BYTES {
                break;
            }
        }
        locked.pack(&pack_size, size * FOLLOWERS_PER_DELIVERY).await?;
        let attempts = locked.commit().await?.attempts;
        self.batch_size = (size * 2).min(BATCH);
        Ok((found_any || found_limited).then_some(attempts))
    }

    /// Publishes what has been logged, and notes whatever the broker's answers prove.
    async fn publish(&mut self) {
        let (mut messages, mut contents, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        for attempts in std::mem::take(&mut self.logged).into_iter().flat_map(by_message) {
            let sent = column(&attempts, |it| (it.key, it.envelope.id.clone(), it.number));
            let (route, is_pack) = (attempts[0].route.clone(), attempts[0].pack.is_some());
            if attempts.iter().any(Attempt::is_overdue) {
                let why = "the relay was held up until the attempt had timed out".to_owned();
                self.report(sent, DeliveryEvent::NeverArrived, Some(why));
                continue;
            }
            let mut members = Vec::new();
            for attempt in attempts {
                let follows = attempt.follows;
                let (message, span) = self.message(attempt);
                spans.push(span);
                match is_pack {
                    true => members.push(Member {
                        properties: message.properties,
                        body: message.body,
                        follows,
                    }),
                    false => messages.push(message),
                }
            }
            if is_pack {
                messages.push(packs::message(&route.sender, &route.destination, &members));
            }
            contents.push((route, is_pack, sent));
        }
        let results = self.publisher.publish(&messages).await;
        for ((route, is_pack, sent), result) in contents.into_iter().zip(results) {
            if is_pack {
                self.record_pack(&route.destination, &result);
            }
            let (event, detail) = match result {
                // Only the receipt finishes such a delivery, so the confirm is not written down.
                PublishResult::Confirmed if route.is_to_receiver() => continue,
                PublishResult::Confirmed => (DeliveryEvent::Published, None),
                _ if result.is_unroutable()
                    && self.shared.config.has_optional_subscribers(&route) =>
                {
                    (DeliveryEvent::Published, Some("nobody subscribes to it".to_owned()))
                }
                PublishResult::NeverArrived(why) => (DeliveryEvent::NeverArrived, Some(why)),
                // The broker may well take each member when it comes alone.
                PublishResult::Refused(why) if is_pack => (DeliveryEvent::NeverArrived, Some(why)),
                PublishResult::Refused(why) => (DeliveryEvent::Refused, Some(why)),
                PublishResult::Unknown(why) => (DeliveryEvent::Interrupted, Some(why)),
            };
            self.report(sent, event, detail);
        }
    }

    /// Notes one event for all the attempts in a message, each given with its ID and number.
    fn report(
        &mut self,
        sent: Vec<(Key, String, i32)>,
        event: DeliveryEvent,
        detail: Option<String>,
    ) {
        for (key, id, attempt) in sent {
            let report = AttemptReport::new(attempt, Via::Attempt, event, detail.clone());
            self.unsaved.push((key, id, report));
        }
    }

    /// Sends an empty pack to each receiver that wants packs and is not known to be able to get them.
    async fn try_pack_paths(&mut self) {
        for receiver in self.shared.pack_paths.to_try() {
            let empty = [packs::message(&self.shared.config.sender, &receiver, &[])];
            for result in self.publisher.publish(&empty).await {
                self.record_pack(&receiver, &result);
            }
        }
    }

    fn record_pack(&self, receiver: &str, result: &PublishResult) {
        let is_connected = self.publisher.readiness().is_ready();
        self.shared.pack_paths.record(receiver, is_connected.then_some(result));
    }

    /// The message that would carry this attempt alone.
    fn message(&self, attempt: Attempt) -> (Outgoing, Span) {
        let Attempt { route, envelope, content, .. } = attempt;
        // The relay's own step has the exchange of the terms in force, or it would not be sending.
        let step = self.shared.config.step(&route.kind).filter(|_| !route.is_to_receiver());
        let exchange = step.and_then(|step| step.exchange.clone());
        let exchange = exchange.unwrap_or_else(|| names::inbox(&route.destination));
        let routing_key = step.and_then(|step| step.routing_key.as_ref());
        let routing_key = routing_key.unwrap_or(&route.kind).clone();
        let mut properties = envelope.write(&content.content_type);
        let span = tracing::info_span!(
            target: "onceward::span",
            parent: None,
            "send",
            otel.name = format_args!("send {exchange}:{routing_key}"),
            otel.kind = "producer",
            messaging.system = "rabbitmq",
            messaging.operation.name = "send",
            "messaging.operation.type" = "send",
            messaging.destination.name = format_args!("{exchange}:{routing_key}"),
            messaging.rabbitmq.destination.routing_key = routing_key,
            messaging.message.id = properties.message_id,
            onceward.id = envelope.id,
            onceward.attempt = envelope.attempt,
        );
        content.headers().for_each(|(name, value)| properties.set_header(name, value));
        if let Some(context) = trace::continue_in(&span, content.trace()) {
            context.headers().for_each(|(name, value)| properties.set_header(name, value));
        }
        (Outgoing { exchange, routing_key, properties, body: content.payload }, span)
    }
}

/// Splits a batch into the attempts of each message, and keeps their order within a pack.
fn by_message(attempts: Vec<Attempt>) -> Vec<Vec<Attempt>> {
    let (mut messages, mut packs) = (Vec::new(), BTreeMap::<usize, Vec<Attempt>>::new());
    for attempt in attempts {
        match attempt.pack {
            Some(number) => packs.entry(number).or_default().push(attempt),
            None => messages.push(vec![attempt]),
        }
    }
    messages.extend(packs.into_values());
    messages
}
