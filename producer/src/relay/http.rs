//! Sends what is due to HTTP endpoints, and asks their status URLs.
//!
//! An attempt is committed before its request starts, and the request is abandoned when the
//! attempt's lease ends, so no two attempts of one delivery overlap.

mod endpoint;
mod lease;
mod rate;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use onceward_protocol::rule::{Action, State};
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError};
use sqlx::PgConnection;
use tokio::task::{self, JoinError, JoinSet};

pub(crate) use self::endpoint::Endpoint;
use self::lease::Lease;
use super::Shared;
use crate::meters;
use crate::store::attempts;
use crate::store::deliveries::Pick;
use crate::store::ledger::{Ledger, Unsaved};
use crate::store::routes::{DueSearch, Queue};

const SERVED: [State; 4] = [State::Pending, State::Sent, State::Failed, State::Uncertain];

pub(super) struct Requests {
    shared: Arc<Shared>,
    open: JoinSet<Unsaved>,
    /// The step of each open request, so that a slow endpoint holds up no other.
    steps: HashMap<task::Id, String>,
    /// What endpoints have said and the database does not have yet.
    unsaved: Vec<Unsaved>,
    search: DueSearch,
    poll: Backoff,
}

impl Task for Requests {
    const NAME: &'static str = "http";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        while let Some(ended) = self.open.try_join_next_with_id() {
            self.collect(ended);
        }
        self.shared.settle(db, &mut self.unsaved).await?;
        let (shared, db) = (self.shared.clone(), db.connection().await?);
        let mut by_step = BTreeMap::<String, Vec<Queue>>::new();
        for queue in shared.due_queues(db, &mut self.search, &SERVED).await? {
            if queue.destination.is_http() {
                by_step.entry(queue.step.clone()).or_default().push(queue);
            }
        }
        let mut wait = self.poll.wait();
        for (step, queues) in by_step {
            if let Some(endpoint) = shared.plan.step(&step).and_then(|it| it.endpoint.as_ref()) {
                let started = self.start(db, &step, endpoint, queues).await;
                wait = wait.min(started.inspect_err(|error| shared.notice(error))?);
            }
        }
        Ok(Pace::After(wait))
    }

    async fn woken(&mut self) {
        tokio::select! {
            Some(ended) = self.open.join_next_with_id() => self.collect(ended),
            () = self.shared.wake_http.notified() => {}
        }
    }

    async fn drain(&mut self, db: &mut Session) {
        // Worth the wait: an outcome that is not recorded may end as `uncertain`.
        loop {
            if let Err(trouble) = self.shared.settle(db, &mut self.unsaved).await {
                tracing::warn!(%trouble, "could not record an HTTP outcome");
                db.reset();
            }
            let Some(ended) = self.open.join_next_with_id().await else { return };
            self.collect(ended);
        }
    }
}

impl Requests {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        let (open, steps, unsaved, search) = Default::default();
        Self {
            shared: shared.clone(),
            open,
            steps,
            unsaved,
            search,
            poll: Backoff::millis(20, 250),
        }
    }

    /// Starts what the step's limits allow, and returns how soon more may be allowed.
    async fn start(
        &mut self,
        db: &mut PgConnection,
        step: &str,
        endpoint: &Arc<Endpoint>,
        mut queues: Vec<Queue>,
    ) -> sqlx::Result<Duration> {
        let sender = &self.shared.plan.sender;
        let in_use = self.steps.values().filter(|name| *name == step).count();
        let (mut room, mut wait) = (endpoint.concurrency.saturating_sub(in_use), Duration::MAX);
        if let Some(spacing) = endpoint.spacing.filter(|_| room > 0) {
            (room, wait) = rate::take(db, sender, step, spacing, room).await?;
        }
        if room == 0 {
            return Ok(wait);
        }
        fastrand::shuffle(&mut queues);
        queues.truncate(room);
        let shares: Vec<_> = queues.iter().map(|queue| (queue, room / queues.len())).collect();

        // Taken before the database starts its own, so ours ends first.
        let started = Lease::now();
        let mut ledger = Ledger::open(db, Pick::Due(&shares)).await?;
        self.shared.stalls.record_queues(&shares, &ledger.deliveries);
        let moved = attempts::sent_elsewhere(&mut ledger.tx, &ledger.deliveries).await?;
        let mut checks = Vec::new();
        for place in 0..ledger.deliveries.len() {
            if moved.contains(&ledger.deliveries[place].key) && ledger.stop_if_in_doubt(place) {
                continue;
            }
            if ledger.come_due(place) == Action::Check {
                let delivery = &ledger.deliveries[place];
                checks.push((delivery.key, delivery.id.clone(), delivery.log.attempt));
            }
        }
        let (now, found_any) = (ledger.now, !ledger.deliveries.is_empty());
        let attempts = ledger.commit().await?.attempts;

        let mut tasks = Vec::new();
        for attempt in attempts {
            let (endpoint, lease) =
                (endpoint.clone(), started.lasting(attempt.route.terms.timeout));
            tasks.push(self.open.spawn(async move {
                (attempt.key, attempt.envelope.id.clone(), endpoint.post(attempt, lease).await)
            }));
        }
        for (key, id, attempt) in checks {
            meters::checks(sender, &endpoint.label()).increment(1);
            let endpoint = endpoint.clone();
            tasks
                .push(self.open.spawn(async move {
                    (key, id.clone(), endpoint.ask(&id, attempt, now).await)
                }));
        }
        self.steps.extend(tasks.iter().map(|task| (task.id(), step.to_owned())));
        if found_any {
            self.poll.reset();
            wait = wait.min(self.poll.wait());
        }
        Ok(wait)
    }

    /// A request whose task panicked reports nothing, and so times out as unknown.
    fn collect(&mut self, ended: Result<(task::Id, Unsaved), JoinError>) {
        self.steps.remove(&ended.as_ref().map_or_else(JoinError::id, |(task, _)| *task));
        self.unsaved.extend(ended.map(|(_, report)| report));
    }
}
