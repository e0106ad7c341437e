//! Sends what is due to RabbitMQ: log the attempts, commit, publish, record the confirms. It also
//! publishes the first attempts that the router has logged.
//!
//! No transaction is open while the broker is waited for. If the relay dies in between, the
//! attempts time out as unknown, and another relay takes them up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_broker::{Outgoing, PublishResult, Publisher};
use onceward_protocol::names;
use onceward_protocol::rule::{DeliveryEvent, State};
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError, trace};
use sqlx::PgConnection;
use tokio::sync::mpsc;
use tracing::Span;

use super::Shared;
use super::router::Outlet;
use crate::plan::Target;
use crate::store::attempts::{Attempt, Via};
use crate::store::deliveries::Pick;
use crate::store::ledger::{Ledger, Report, Unsaved};
use crate::store::routes::{self, Queue};

const BATCH: usize = 500;
/// A batch ends with the payload that takes it past this.
const BATCH_BYTES: usize = 4 << 20;
/// While first attempts keep coming, how often to look for other work.
const LOOK_EVERY: Duration = Duration::from_millis(20);

pub(super) struct Dispatch {
    shared: Arc<Shared>,
    publisher: Publisher,
    /// What the broker has said and the database does not have yet.
    unsaved: Vec<Unsaved>,
    from_router: mpsc::Receiver<Vec<Attempt>>,
    /// Attempts that are in the log and have not left.
    logged: Vec<Attempt>,
    /// When it last found nothing due, unless it has been told otherwise since.
    nothing_due_at: Option<Instant>,
    poll: Backoff,
}

impl Task for Dispatch {
    const NAME: &'static str = "publisher";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        self.shared.settle(db, &mut self.unsaved).await?;
        let ready = self.publisher.ready().await;
        if self.logged.is_empty() {
            self.logged.extend(self.from_router.try_recv().into_iter().flatten());
        }
        let mut pace = Pace::After(LOOK_EVERY);
        if ready.is_ok() && self.nothing_due_at.is_none_or(|at| at.elapsed() >= LOOK_EVERY) {
            let attempts = self.start_attempts(db.connection().await?).await?;
            self.nothing_due_at = attempts.is_none().then(Instant::now);
            pace = self.poll.pace(attempts.is_some());
            self.logged.extend(attempts.into_iter().flatten());
        }
        self.publish().await;
        self.shared.settle(db, &mut self.unsaved).await?;
        ready.map(|()| pace).map_err(TaskError::elsewhere)
    }

    async fn woken(&mut self) {
        tokio::select! {
            () = self.shared.wake_dispatch.notified() => self.nothing_due_at = None,
            Some(attempts) = self.from_router.recv() => self.logged.extend(attempts),
        }
    }

    async fn drain(&mut self, db: &mut Session) {
        self.from_router.close();
        while let Some(attempts) = self.from_router.recv().await {
            self.logged.extend(attempts);
        }
        self.publish().await;
        let _ = self.shared.settle(db, &mut self.unsaved).await;
        self.publisher.close().await;
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(10)
    }
}

impl Dispatch {
    pub(super) fn new(shared: &Arc<Shared>, publisher: Publisher) -> (Self, Outlet) {
        // The router logs one batch while the one before is published.
        let (attempts, from_router) = mpsc::channel(1);
        let outlet = Outlet { attempts, readiness: publisher.readiness() };
        let dispatch = Self {
            shared: shared.clone(),
            publisher,
            unsaved: Vec::new(),
            from_router,
            logged: Vec::new(),
            nothing_due_at: None,
            poll: Backoff::millis(20, 250),
        };
        (dispatch, outlet)
    }

    /// Commits an attempt for each delivery in the next batch, if anything is due.
    async fn start_attempts(&self, db: &mut PgConnection) -> sqlx::Result<Option<Vec<Attempt>>> {
        let plan = &self.shared.plan;
        // Looking among the sent means passing over the dead rows of all that completed lately.
        let states = match plan.targets().any(|target| matches!(target, Target::Exchange { .. })) {
            true => &[State::Pending, State::Sent][..],
            false => &[State::Pending],
        };
        let mut queues = routes::with_due_work(db, &plan.sender, states).await?;
        queues.retain(|queue| self.serves(queue));
        // Whichever comes first may fill the batch with large payloads.
        fastrand::shuffle(&mut queues);
        queues.truncate(BATCH);
        if queues.is_empty() {
            return Ok(None);
        }
        let shares: Vec<_> = queues.iter().map(|queue| (queue, BATCH / queues.len())).collect();
        let mut ledger = Ledger::open(db, Pick::Due(&shares)).await?;
        let (found_any, mut bytes) = (!ledger.deliveries.is_empty(), 0);
        for place in 0..ledger.deliveries.len() {
            let delivery = &ledger.deliveries[place];
            let Some(step) = plan.step(&delivery.route.kind).filter(|_| bytes < BATCH_BYTES) else {
                break;
            };
            bytes += delivery.payload_bytes;
            ledger.come_due(place, step.post);
        }
        let attempts = ledger.commit().await?.attempts;
        Ok(found_any.then_some(attempts))
    }

    /// A receiver's silence is for the checks to look into. An exchange cannot be asked.
    fn serves(&self, queue: &Queue) -> bool {
        match self.target(&queue.kind, &queue.lane) {
            Some(Target::Receiver(_)) => queue.state == State::Pending,
            Some(Target::Exchange { .. }) => true,
            Some(Target::Url(_)) | None => false,
        }
    }

    fn target(&self, kind: &str, lane: &str) -> Option<&Target> {
        self.shared.plan.step(kind)?.target(lane)
    }

    async fn publish(&mut self) {
        let (overdue, attempts): (Vec<_>, Vec<_>) =
            self.logged.drain(..).partition(Attempt::is_overdue);
        for Attempt { key, number, envelope, .. } in overdue {
            let why = Some("the relay was held up until the attempt had timed out".to_owned());
            self.unsaved.push((
                key,
                envelope.id,
                Report::new(number, Via::Attempt, DeliveryEvent::NeverArrived, why),
            ));
        }
        let sent: Vec<_> = attempts
            .iter()
            .map(|it| (it.key, it.envelope.id.clone(), it.number, it.envelope.sender_owns_retries))
            .collect();
        let (messages, _spans): (Vec<_>, Vec<_>) =
            attempts.into_iter().map(|attempt| self.message(attempt)).unzip();
        let fates = self.publisher.publish(&messages).await;
        for ((key, id, attempt, awaits_receipt), fate) in sent.into_iter().zip(fates) {
            let (news, detail) = match fate {
                // A confirm is not the proof that we wait for, so it costs no write.
                PublishResult::Confirmed if awaits_receipt => continue,
                PublishResult::Confirmed => (DeliveryEvent::Published, None),
                PublishResult::NeverArrived(why) => (DeliveryEvent::NeverArrived, Some(why)),
                PublishResult::Refused(why) => (DeliveryEvent::Refused, Some(why)),
                PublishResult::Unknown(why) => (DeliveryEvent::Interrupted, Some(why)),
            };
            self.unsaved.push((key, id, Report::new(attempt, Via::Attempt, news, detail)));
        }
    }

    fn message(&self, attempt: Attempt) -> (Outgoing, Span) {
        let Attempt { route, envelope, content, .. } = attempt;
        let (exchange, routing_key) = match self.target(&route.kind, &route.lane) {
            Some(Target::Exchange { name, routing_key }) => (name.clone(), routing_key.as_ref()),
            _ => (names::inbox(&route.lane), None),
        };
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
