//! The relay: the one owner of a sender's retries.
//!
//! An operation's way: [`router`] gives it a delivery for each destination; [`dispatch`] or
//! [`http`] logs an attempt and sends it; [`receipts`] hears what became of it; and [`checks`]
//! asks when nothing is heard. The loops share nothing but the database.

mod checks;
mod dispatch;
mod gauges;
pub(crate) mod http;
mod purging;
mod receipts;
mod restores;
pub(crate) mod router;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use onceward_broker::{Broker, Publisher, Topology};
use onceward_protocol::terms::{Retention, Windows};
use onceward_runtime::presence::Presence;
use onceward_runtime::{Health, Session, StartError, Supervisor, TaskError, health, worker_name};
use sqlx::PgPool;
use tokio::sync::Notify;
use tracing::Instrument;

use crate::Step;
use crate::plan::{Plan, Target};
use crate::store::ledger::{Ledger, Unsaved};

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

/// What the loops of one relay share.
pub(crate) struct Shared {
    plan: Plan,
    /// Hints, to save a poll's wait. Nothing is lost if one is missed.
    wake_router: Notify,
    wake_dispatch: Notify,
    wake_http: Notify,
    wake_checks: Notify,
}

impl Shared {
    /// Records what a loop has learned. If that fails, `unsaved` is left for the next pass.
    async fn settle(&self, db: &mut Session, unsaved: &mut Vec<Unsaved>) -> Result<(), TaskError> {
        if !unsaved.is_empty()
            && Ledger::settle(db.connection().await?, unsaved).await?.has_work_for_router
        {
            self.wake_router.notify_one();
        }
        unsaved.clear();
        Ok(())
    }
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
    /// destination is HTTP.
    pub async fn run(self, amqp_url: &str, shutdown: impl Future) -> Result<(), StartError> {
        let span = tracing::info_span!("relay", service = self.service);
        self.serve(amqp_url, shutdown).instrument(span).await
    }

    async fn serve(self, amqp_url: &str, shutdown: impl Future) -> Result<(), StartError> {
        let mut plan = self.plan()?;
        if plan.steps.is_empty() {
            return Err(StartError::Config(
                "the relay has nothing to send; give it an agreement for a type".into(),
            ));
        }
        let broker = match plan.targets().all(|target| matches!(target, Target::Url(_))) {
            true => None,
            false => Some(
                Broker::parse(amqp_url).map_err(|error| StartError::Config(error.to_string()))?,
            ),
        };
        let (mut shutdown, proposals) = (pin!(shutdown), plan.proposals());
        let posts = tokio::select! {
            posts = onceward_runtime::start(&self.pool, &self.health, &proposals) => posts?,
            _ = &mut shutdown => return Ok(()),
        };
        plan.steps.values_mut().zip(posts).for_each(|(step, post)| step.post = post);
        self.supervisor(plan, broker).run(shutdown, GRACE).await;
        Ok(())
    }

    fn supervisor(&self, plan: Plan, broker: Option<Broker>) -> Supervisor {
        let topology = if self.declare { plan.topology() } else { Topology::default() };
        let [wake_router, wake_dispatch, wake_http, wake_checks] = Default::default();
        let shared = Arc::new(Shared { plan, wake_router, wake_dispatch, wake_http, wake_checks });
        let mut supervisor = Supervisor::new(&self.pool, &self.health);
        let mut outlet = None;
        if let Some(broker) = broker {
            let name = |job| format!("onceward {} {job} {}", self.service, worker_name());
            let publisher = |job| Publisher::new(broker.clone(), name(job), topology.clone());
            let (dispatch, its_outlet) = dispatch::Dispatch::new(&shared, publisher("operations"));
            outlet = Some(its_outlet);
            supervisor.spawn(dispatch);
            if shared.plan.targets().any(|target| matches!(target, Target::Receiver(_))) {
                supervisor.spawn(checks::Checks::new(&shared, publisher("checks")));
                supervisor.spawn(receipts::Listener::new(
                    &shared,
                    broker.clone(),
                    name("receipts"),
                    topology.clone(),
                ));
            }
        }
        supervisor.spawn(router::Router::new(&shared, outlet));
        if shared.plan.targets().any(|target| matches!(target, Target::Url(_))) {
            supervisor.spawn(http::Requests::new(&shared));
        }
        supervisor.spawn(restores::Restores::new(&shared));
        supervisor.spawn(purging::Purging::new(&shared));
        supervisor.spawn(gauges::Gauges::new(&shared));
        let posts = shared.plan.steps.values().map(|step| step.post);
        supervisor.spawn(Presence::new(&self.service, "relay", &self.health).under(posts));
        supervisor
    }

    pub(crate) fn plan(&self) -> Result<Plan, StartError> {
        let windows = Windows::of(&self.retention).map_err(StartError::Config)?;
        Plan::new(&self.service, &self.steps, windows).map_err(StartError::Config)
    }
}
