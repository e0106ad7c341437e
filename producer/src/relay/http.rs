//! The HTTP task: sends due deliveries to their URLs and functions, and asks for their status.
//!
//! An attempt is committed before its request starts, and the request is abandoned when the
//! attempt's lease ends, so no two attempts of one delivery overlap.

mod body;
mod client;
mod endpoint;
mod function;
mod lease;
mod proxy;
mod target;
mod url;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use onceward_protocol::rule::{Action, State};
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError};
use sqlx::PgConnection;
use tokio::task::{self, JoinError, JoinSet};

use self::lease::Lease;
pub use self::proxy::Proxy;
pub(crate) use self::target::{Outbound, Target};
use super::Shared;
use crate::meters;
use crate::store::attempts::Via;
use crate::store::deliveries::Selection;
use crate::store::routes::{DueGroup, DueSearch};
use crate::store::transitions::{LockedDeliveries, Unsaved};
use crate::store::{rate_limit, requests};

const SERVED: [State; 4] = [State::Pending, State::Sent, State::Failed, State::Uncertain];

pub(super) struct HttpTask {
    shared: Arc<Shared>,
    open: JoinSet<Unsaved>,
    /// The step of each open request. Each step has its own limit, so a slow endpoint holds up no other.
    steps: HashMap<task::Id, String>,
    /// What endpoints have said that is not in the database yet.
    unsaved: Vec<Unsaved>,
    search: DueSearch,
    poll: Backoff,
}

impl Task for HttpTask {
    const NAME: &'static str = "http";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        while let Some(ended) = self.open.try_join_next_with_id() {
            self.collect(ended);
        }
        self.shared.save_reports(db, &mut self.unsaved).await?;
        let (shared, db) = (self.shared.clone(), db.connection().await?);
        let mut by_step = BTreeMap::<String, Vec<DueGroup>>::new();
        for group in shared.due_groups(db, &mut self.search, &SERVED).await? {
            if group.destination.is_http() {
                by_step.entry(group.step.clone()).or_default().push(group);
            }
        }
        let mut wait = self.poll.wait();
        for (step, groups) in by_step {
            if let Some(target) = shared.config.step(&step).and_then(|it| it.target.as_ref()) {
                let started = self.start(db, &step, target, groups).await;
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
        // Open requests are waited for, because one whose outcome is not recorded may end as `uncertain`.
        loop {
            if let Err(error) = self.shared.save_reports(db, &mut self.unsaved).await {
                tracing::warn!(%error, "could not record an HTTP outcome");
                db.reset();
            }
            let Some(ended) = self.open.join_next_with_id().await else { return };
            self.collect(ended);
        }
    }
}

impl HttpTask {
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

    /// Starts as many requests as the step's limits allow, and returns how soon more may be allowed.
    async fn start(
        &mut self,
        db: &mut PgConnection,
        step: &str,
        target: &Arc<Target>,
        mut groups: Vec<DueGroup>,
    ) -> sqlx::Result<Duration> {
        let sender = &self.shared.config.sender;
        let in_use = self.steps.values().filter(|name| *name == step).count();
        let (mut allowed, mut wait) = (target.concurrency.saturating_sub(in_use), Duration::MAX);
        if let Some((requests, per)) = target.rate_limit.filter(|_| allowed > 0) {
            let spacing = (per / requests).max(Duration::from_micros(1));
            (allowed, wait) = rate_limit::take(db, sender, step, spacing, allowed).await?;
        }
        if allowed == 0 {
            return Ok(wait);
        }
        fastrand::shuffle(&mut groups);
        groups.truncate(allowed);
        let shares: Vec<_> = groups.iter().map(|group| (group, allowed / groups.len())).collect();

        // The lease starts here before it does in the database, so this relay gives up a request
        // before any other relay takes it for timed out.
        let started = Lease::now();
        let mut locked = LockedDeliveries::open(db, Selection::Due(&shares)).await?;
        self.shared.stalls.record_groups(&shares, &locked.deliveries);
        let sent_elsewhere = requests::sent_elsewhere(&mut locked.tx, &locked.deliveries).await?;
        let mut checks = Vec::new();
        for index in 0..locked.deliveries.len() {
            if sent_elsewhere.contains(&locked.deliveries[index].key)
                && locked.stop_if_in_doubt(index)
            {
                continue;
            }
            if locked.apply_due(index) == Action::Check {
                checks.push(index);
            }
        }
        let checks = Vec::from_iter(checks.into_iter().map(|index| &locked.deliveries[index]));
        let subjects = requests::subjects(&mut locked.tx, &checks).await?;
        let checks = Vec::from_iter(checks.iter().map(|it| (it.key, it.current.attempt)));
        let (now, found_any) = (locked.now, !locked.deliveries.is_empty());
        let attempts = locked.commit().await?.attempts;

        let (mut tasks, lease) =
            (Vec::new(), started.lasting(groups[0].destination.policy.timeout));
        for attempt in attempts {
            let target = target.clone();
            let (key, id, number) = (attempt.key, attempt.envelope.id.clone(), attempt.number);
            tasks.push(self.open.spawn(async move {
                (key, id, target.attempt(attempt, lease).await.report(number, Via::Attempt))
            }));
        }
        for ((key, number), subject) in checks.into_iter().zip(subjects) {
            meters::checks(sender, &target.name).increment(1);
            let (target, id) = (target.clone(), subject.id.clone());
            tasks.push(self.open.spawn(async move {
                (key, id, target.check(subject, now, lease).await.report(number, Via::Check))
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
