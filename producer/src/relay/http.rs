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
pub(crate) mod url;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use onceward_protocol::flow::Verdict;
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
use crate::store::flow::{self, Admitted, Ended, Scope};
use crate::store::requests;
use crate::store::routes::{DueGroup, DueSearch};
use crate::store::transitions::Unsaved;

const SERVED: [State; 4] = [State::Pending, State::Sent, State::Failed, State::Uncertain];

pub(super) struct HttpTask {
    shared: Arc<Shared>,
    open: JoinSet<(Unsaved, Ended)>,
    /// The scope of each open request. Each step has its own limit, so a slow endpoint holds up no other.
    scopes: HashMap<task::Id, Arc<Scope>>,
    /// What destinations have said that is not in the database yet.
    unsaved: Vec<Unsaved>,
    /// For each step, what its flows have not been told yet.
    unrecorded: BTreeMap<String, (Arc<Scope>, Vec<Ended>)>,
    search: DueSearch,
    poll: Backoff,
}

impl Task for HttpTask {
    const NAME: &'static str = "http";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        while let Some(ended) = self.open.try_join_next_with_id() {
            self.collect(ended);
        }
        self.save(db).await?;
        let (shared, db) = (self.shared.clone(), db.connection().await?);
        let mut groups = shared.due_groups(db, &mut self.search, &SERVED).await?;
        groups.retain(|group| group.destination.is_http());
        let mut wait = self.poll.wait();
        for (scope, groups) in Scope::split(&shared.config.sender, groups) {
            // What has not been recorded may be about to open the breaker.
            if !self.unrecorded.contains_key(&scope.step)
                && let Some(target) =
                    shared.config.step(&scope.step).and_then(|it| it.target.as_ref())
            {
                let started = self.start(db, Arc::new(scope), target, &groups).await;
                wait = wait.min(started.inspect_err(|error| shared.notice(error))?);
            }
        }
        Ok(Pace::After(if self.unrecorded.is_empty() { wait } else { flow::WHEN_BUSY }))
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
            if let Err(error) = self.save(db).await {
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
        let (open, scopes, unsaved, unrecorded, search) = Default::default();
        let (shared, poll) = (shared.clone(), Backoff::millis(20, 250));
        Self { shared, open, scopes, unsaved, unrecorded, search, poll }
    }

    /// Records what has ended, first for each delivery and then for its flow.
    async fn save(&mut self, db: &mut Session) -> Result<(), TaskError> {
        self.shared.save_reports(db, &mut self.unsaved).await?;
        for step in Vec::from_iter(self.unrecorded.keys().cloned()) {
            let (scope, ended) = &self.unrecorded[&step];
            if flow::record(db.connection().await?, scope, ended).await? {
                self.unrecorded.remove(&step);
            }
        }
        Ok(())
    }

    /// Starts as many requests as the step's limits allow, and returns how soon more may be allowed.
    async fn start(
        &mut self,
        db: &mut PgConnection,
        scope: Arc<Scope>,
        target: &Arc<Target>,
        groups: &[DueGroup],
    ) -> sqlx::Result<Duration> {
        let in_use = self.scopes.values().filter(|it| it.step == scope.step).count();
        let mut wanted = target.concurrency.saturating_sub(in_use);
        // An attempt is logged only once a process is there to take it. So a call has its whole
        // timeout, and an app that cannot start costs no attempt.
        if let Some(app) = target.app() {
            wanted = app.room(self.open_in_app(), wanted);
        }
        // Under `limit_by`, new deliveries join their values' queues even while none can start.
        if wanted == 0 && scope.limits.limit_by.is_none() {
            return Ok(Duration::MAX);
        }
        // The lease starts here before it does in the database, so this relay gives up a request
        // before any other relay takes it for timed out.
        let lease = Lease::now().lasting(scope.policy.timeout);
        let Some(Admitted { mut locked, tried, flows, wait }) =
            flow::admit(db, &scope, groups, wanted).await?
        else {
            return Ok(flow::WHEN_BUSY);
        };
        self.shared.stalls.record_groups(&tried, &locked.deliveries);
        let sent_elsewhere = requests::sent_elsewhere(&mut locked.tx, &locked.deliveries).await?;
        let (mut checks, mut untried) = (Vec::new(), Vec::new());
        for index in 0..locked.deliveries.len() {
            let key = locked.deliveries[index].key;
            let has_stopped = sent_elsewhere.contains(&key) && locked.stop_if_in_doubt(index);
            match if has_stopped { Action::None } else { locked.apply_due(index) } {
                Action::Attempt => {}
                Action::Check => checks.push(index),
                Action::None => untried.push(key),
            }
        }
        let checks = Vec::from_iter(checks.into_iter().map(|index| &locked.deliveries[index]));
        let subjects = requests::subjects(&mut locked.tx, &checks).await?;
        let checks = Vec::from_iter(checks.iter().map(|it| (it.key, it.current.attempt)));
        let (now, found_any) = (locked.now, !locked.deliveries.is_empty());
        let attempts = locked.commit().await?.attempts;

        let ended = |key| Ended {
            flow: flows.get(&key).copied(),
            operation: key.0,
            verdict: Verdict::NotTried,
        };
        untried.into_iter().for_each(|key| self.note(&scope, ended(key)));
        let mut tasks = Vec::new();
        for attempt in attempts {
            let (key, id, number) = (attempt.key, attempt.envelope.id.clone(), attempt.number);
            let (target, mut ended) = (target.clone(), ended(key));
            tasks.push(self.open.spawn(async move {
                let answer = target.attempt(attempt, lease).await;
                if answer.was_tried {
                    ended.verdict = Verdict::of(number, answer.event);
                }
                ((key, id, answer.report(number, Via::Attempt)), ended)
            }));
        }
        for ((key, number), subject) in checks.into_iter().zip(subjects) {
            meters::checks(&self.shared.config.sender, &target.name).increment(1);
            let (target, id, ended) = (target.clone(), subject.id.clone(), ended(key));
            tasks.push(self.open.spawn(async move {
                let answer = target.check(subject, now, lease).await;
                ((key, id, answer.report(number, Via::Check)), ended)
            }));
        }
        self.scopes.extend(tasks.iter().map(|task| (task.id(), scope.clone())));
        if !found_any {
            return Ok(wait);
        }
        self.poll.reset();
        Ok(wait.min(self.poll.wait()))
    }

    /// How many of the open requests, of any step, each have a process of the app.
    fn open_in_app(&self) -> usize {
        let target = |scope: &Scope| self.shared.config.step(&scope.step)?.target.as_ref();
        self.scopes
            .values()
            .filter(|scope| target(scope).is_some_and(|it| it.app().is_some()))
            .count()
    }

    /// A request whose task panicked reports nothing, and so times out as unknown.
    fn collect(&mut self, joined: Result<(task::Id, (Unsaved, Ended)), JoinError>) {
        let scope =
            self.scopes.remove(&joined.as_ref().map_or_else(JoinError::id, |(task, _)| *task));
        if let (Ok((_, (report, ended))), Some(scope)) = (joined, scope) {
            self.unsaved.push(report);
            self.note(&scope, ended);
        }
    }

    /// Keeps what a flow should be told. An attempt under earlier terms says nothing of those in force.
    fn note(&mut self, scope: &Arc<Scope>, ended: Ended) {
        let is_in_force =
            self.shared.current_terms().is_some_and(|it| scope.is_in_force(&it.terms));
        if is_in_force && (scope.limits.breaker || scope.limits.limit_by.is_some()) {
            let unrecorded = self.unrecorded.entry(scope.step.clone());
            unrecorded.or_insert_with(|| (scope.clone(), Vec::new())).1.push(ended);
        }
    }
}
