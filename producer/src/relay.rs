//! The relay, which delivers a sender's operations and is the only owner of their retries.
//!
//! It is a set of tasks. Each works from the database, so any number of relays can run side by side
//! and take over from each other. `Relay::start_tasks` tells the whole way of an operation.

mod checks;
pub(crate) mod http;
mod maintenance;
mod packs;
mod publish;
mod receipts;
mod restores;
pub(crate) mod router;
mod stalls;
mod terms;

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use onceward_broker::{Broker, Publisher, Topology};
use onceward_protocol::policy::{Retention, Windows};
use onceward_protocol::rule::State;
use onceward_runtime::{Health, Session, StartError, Supervisor, TaskError, health, worker_name};
use sqlx::{PgConnection, PgPool};
use tokio::sync::{Notify, watch};
use tracing::Instrument;

use self::packs::PackPaths;
use self::stalls::Stalls;
use self::terms::CurrentTerms;
use crate::config::RelayConfig;
use crate::store::routes::{DueGroup, DueSearch, Route};
use crate::store::terms::Destination;
use crate::store::transitions::{LockedDeliveries, Unsaved};
use crate::store::unreadable;
use crate::{Step, app, meters};

/// How long a shutdown waits for confirms and responses. Within Kubernetes' default of 30 seconds.
const GRACE: Duration = Duration::from_secs(25);

/// Delivers a service's operations. Any number can run side by side.
///
/// It takes up to nine connections from the pool and keeps them, outside the pool's count.
///
/// ```no_run
/// use onceward_producer::{Relay, Step};
///
/// # async fn example(pool: sqlx::PgPool, shutdown: impl Future) -> Result<(), Box<dyn std::error::Error>> {
/// Relay::new("orders", pool)
///     .send("order.submit", Step::new().to("billing"))
///     .run("amqp://localhost", shutdown)
///     .await?;
/// # Ok(()) }
/// ```
#[derive(Debug)]
#[must_use]
pub struct Relay {
    service: String,
    pool: PgPool,
    steps: Vec<(String, Step)>,
    retention: Retention,
    declare: bool,
    health: Health,
}

impl Relay {
    /// A relay for the named service's outbox.
    pub fn new(service: impl Into<String>, pool: PgPool) -> Self {
        let (retention, health) = (Retention::default(), health::starting());
        Self { service: service.into(), pool, steps: Vec::new(), retention, declare: true, health }
    }

    /// Sends a type under the given agreement. `"*"` takes every type that has none of its own.
    /// An operation whose type has no agreement stays `pending`.
    pub fn send(mut self, kind: impl Into<String>, step: Step) -> Self {
        self.steps.push((kind.into(), step));
        self
    }

    /// How long finished operations are kept.
    pub fn retention(mut self, retention: Retention) -> Self {
        self.retention = retention;
        self
    }

    /// Whether to declare queues and exchanges. Turn it off for an account that may not, and run
    /// `onceward topology` with one that may.
    pub fn declare(mut self, declare: bool) -> Self {
        self.declare = declare;
        self
    }

    /// A handle that reports on this relay once it runs.
    pub fn health(&self) -> Health {
        self.health.clone()
    }

    /// Runs until `shutdown` resolves, then finishes what is in flight. It waits out any outage.
    ///
    /// `amqp_url` may list several addresses, separated by commas. It is unused if every
    /// destination is a URL or a function.
    pub async fn run(self, amqp_url: &str, shutdown: impl Future) -> Result<(), StartError> {
        let span = tracing::info_span!("relay", service = self.service);
        self.serve(amqp_url, shutdown).instrument(span).await
    }

    async fn serve(mut self, amqp_url: &str, shutdown: impl Future) -> Result<(), StartError> {
        let config = self.config()?;
        if config.steps.is_empty() {
            return Err(StartError::Config(
                "the relay has nothing to send; give it an agreement for a type".into(),
            ));
        }
        let needs_broker = !config.destinations().all(Destination::is_http);
        let broker = needs_broker.then(|| Broker::parse(amqp_url)).transpose();
        let broker = broker.map_err(|error| StartError::Config(error.to_string()))?;
        let mut shutdown = pin!(shutdown);
        tokio::select! {
            // This only checks the database. The terms task posts the relay's terms.
            checked = onceward_runtime::start(&self.pool, &self.health, &[]) => drop(checked?),
            _ = &mut shutdown => return Ok(()),
        }
        let Some(app) = app::of(&self.steps) else {
            self.start_tasks(config, broker).run(shutdown, GRACE).await;
            return Ok(());
        };
        let start = app::start(app, &mut self.steps, &self.pool, &self.health, &mut shutdown);
        let Some(running) = start.await? else { return Ok(()) };
        // Only now is it known which of the app's destinations have a status function.
        let config = self.config()?;
        self.start_tasks(config, broker).run(shutdown, GRACE).await;
        running.stop().await;
        Ok(())
    }

    /// Starts the tasks in the order in which an operation meets them. Before this, the caller's
    /// transaction has written the operation with `onceward.enqueue`.
    fn start_tasks(&self, config: RelayConfig, broker: Option<Broker>) -> Supervisor {
        let shared = &Arc::new(Shared::new(config));
        let (config, mut tasks) = (&shared.config, Supervisor::new(&self.pool, &self.health));
        let name = |job| format!("onceward {} {job} {}", self.service, worker_name());
        let publisher =
            |broker: &Broker, job| Publisher::new(broker.clone(), name(job), Topology::default());
        let (publish_task, channel) = (broker.as_ref())
            .map(|it| publish::PublishTask::new(shared, publisher(it, "operations"), self.declare))
            .unzip();

        // 1. The terms in force say which destinations the operation's type has.
        tasks.spawn(terms::TermsTask::new(shared, &self.health));
        // 2. The router creates a delivery for each destination, most with a first attempt logged.
        tasks.spawn(router::RouterTask::new(shared, channel));
        // 3. The attempt is published to RabbitMQ, or made to a URL or a function. A confirm from
        //    the broker finishes a delivery to an exchange, and an answer finishes one to the others.
        if let Some(task) = publish_task {
            tasks.spawn(task);
        }
        if config.destinations().any(Destination::is_http) {
            tasks.spawn(http::HttpTask::new(shared));
        }
        if let Some(broker) = broker.filter(|_| config.destinations().any(Destination::is_receiver))
        {
            // 4. A receiver answers with a receipt. That finishes the delivery, or makes it due for
            //    another attempt at step 3, or stops it for a person.
            let topology =
                if self.declare { config.receipts_topology() } else { Topology::default() };
            tasks.spawn(receipts::ReceiptsTask::new(
                shared,
                broker.clone(),
                name("receipts"),
                topology,
            ));
            // 5. If no receipt comes in time, the relay asks. The answer arrives at step 4.
            tasks.spawn(checks::ChecksTask::new(shared, publisher(&broker, "checks")));
        }
        // 6. If a receiver's database or our own goes back in time, the affected work is found.
        tasks.spawn(restores::RestoresTask::new(shared));
        // 7. The finished operation is counted, and purged when its retention window has passed.
        tasks.spawn(maintenance::GaugesTask::new(shared));
        tasks.spawn(maintenance::PurgeTask::new(shared));
        tasks
    }

    pub(crate) fn config(&self) -> Result<RelayConfig, StartError> {
        let windows = Windows::of(&self.retention).map_err(StartError::Config)?;
        RelayConfig::new(&self.service, &self.steps, windows).map_err(StartError::Config)
    }
}

/// What the tasks of one relay share.
pub(crate) struct Shared {
    config: RelayConfig,
    /// None until the terms task has read the terms in force.
    current_terms: watch::Sender<Option<Arc<CurrentTerms>>>,
    /// The destinations whose queue or exchange RabbitMQ refuses to declare, each with the reason.
    refusals: watch::Sender<BTreeMap<String, String>>,
    /// Whether the publisher has declared the destinations' queues since it last connected.
    is_declared: AtomicBool,
    stalls: Stalls,
    pack_paths: PackPaths,
    /// Whether the router should search for unreadable operations.
    suspects_unreadable: AtomicBool,
    // These save a task the wait for its next poll. Nothing is lost if a wake-up is missed.
    wake_terms: Notify,
    wake_router: Notify,
    wake_publisher: Notify,
    wake_http: Notify,
    wake_checks: Notify,
}

impl Shared {
    fn new(config: RelayConfig) -> Self {
        meters::describe();
        config.steps.keys().for_each(|kind| meters::register(&config.sender, kind));
        Self {
            config,
            current_terms: watch::Sender::default(),
            refusals: watch::Sender::default(),
            is_declared: AtomicBool::new(false),
            stalls: Stalls::default(),
            pack_paths: PackPaths::default(),
            suspects_unreadable: AtomicBool::new(true),
            wake_terms: Notify::new(),
            wake_router: Notify::new(),
            wake_publisher: Notify::new(),
            wake_http: Notify::new(),
            wake_checks: Notify::new(),
        }
    }

    fn current_terms(&self) -> Option<Arc<CurrentTerms>> {
        self.current_terms.borrow().clone()
    }

    fn set_current_terms(&self, current: Arc<CurrentTerms>) {
        self.current_terms.send_replace(Some(current));
    }

    fn refusals(&self) -> BTreeMap<String, String> {
        self.refusals.borrow().clone()
    }

    /// Whether this relay can send a type to a destination of the terms in force right now.
    fn can_send(&self, kind: &str, to: &Destination) -> bool {
        let is_declared = || {
            self.is_declared.load(Ordering::Relaxed)
                && !self.refusals.borrow().contains_key(&to.name)
        };
        self.config.can_serve(kind, to) && (to.is_http() || is_declared())
    }

    /// The most operations that this relay may put in one pack on a route.
    fn pack_size(&self, route: &Route) -> usize {
        let is_allowed = || self.config.step(&route.kind).is_some_and(|step| step.may_pack);
        let wanted = route.pack_size.filter(|size| *size > 1 && is_allowed());
        wanted.filter(|_| self.pack_paths.is_open(&route.destination)).unwrap_or(1) as usize
    }

    /// The groups of due deliveries that this relay can serve. The rest is left to other relays.
    async fn due_groups(
        &self,
        db: &mut PgConnection,
        search: &mut DueSearch,
        states: &[State],
    ) -> sqlx::Result<Vec<DueGroup>> {
        let Some(current) = self.current_terms() else { return Ok(Vec::new()) };
        let mut groups = search.next(db, &self.config.sender, &current.terms, states).await?;
        groups.retain(|group| self.can_send(&group.kind, &group.destination));
        for group in groups.iter_mut().filter(|group| group.destination.limits.is_none()) {
            // Release 0.1.0 did not record its rate limit in the terms.
            group.destination.limits = self.config.own_limits(&group.kind, &group.destination);
        }
        Ok(groups)
    }

    /// Records what a task has learned about its attempts. If that fails, `unsaved` keeps the
    /// reports for the task's next run.
    async fn save_reports(
        &self,
        db: &mut Session,
        unsaved: &mut Vec<Unsaved>,
    ) -> Result<(), TaskError> {
        if !unsaved.is_empty()
            && LockedDeliveries::save_reports(db.connection().await?, unsaved)
                .await?
                .has_work_for_router
        {
            self.wake_router.notify_one();
        }
        unsaved.clear();
        Ok(())
    }

    /// Has the router search for an unreadable operation, if one may have caused this error.
    fn notice(&self, error: &sqlx::Error) {
        self.suspects_unreadable.fetch_or(unreadable::is_cause_of(error), Ordering::Relaxed);
    }

    fn take_unreadable_suspicion(&self) -> bool {
        self.suspects_unreadable.swap(false, Ordering::Relaxed)
    }
}
