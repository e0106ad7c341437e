//! Starts an app's processes: one before the worker begins, more whenever work waits for one,
//! and a new one if all have died. An app that cannot start makes its worker unhealthy.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, join_all};
use sqlx::PgPool;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use super::{Announcement, App, Process};
use crate::health::set_problem;
use crate::presence::Presence;
use crate::{Backoff, Health, Session, StartError, Task};

/// The app's name in health reports.
const NAME: &str = "app";
const RETRY: Backoff = Backoff::millis(250, 5000);
/// How soon it is noticed that an idle process has died.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// More at once could keep each other from starting in time.
const MAX_STARTING: usize = 8;
const REPORT_TIMEOUT: Duration = Duration::from_secs(5);

/// Why a new process cannot be used.
#[derive(Debug)]
pub enum Unfit {
    /// Another try may work.
    ForNow(String),
    /// The set-up is wrong. A worker that has not begun exits.
    ForGood(String),
}

/// What a worker asks of each new process before it uses it.
pub type Check =
    Arc<dyn Fn(Process, &Announcement) -> BoxFuture<'static, Result<Process, Unfit>> + Send + Sync>;

/// Keeps an app running. Dropping this kills its idle processes, and starts no more.
#[derive(Debug)]
pub struct Running {
    /// What the first process announced.
    pub announcement: Announcement,
    app: App,
    keeper: JoinSet<()>,
}

impl App {
    /// Starts the first process, and tries again until that works. Returns None if `shutdown`
    /// resolves first.
    ///
    /// The worker cannot begin without knowing what the app has. So that `status` shows why it
    /// waits, it meanwhile reports itself under `role`, which must not be that of a running worker.
    pub async fn start(
        &self,
        database: &PgPool,
        health: &Health,
        role: &'static str,
        check: Option<Check>,
        shutdown: impl Future,
    ) -> Result<Option<Running>, StartError> {
        let (mut db, mut backoff) = (Session::new(database), RETRY);
        let mut presence = None::<Presence>;
        let try_until_started = async {
            loop {
                match self.start_process(check.as_ref()).await {
                    Ok(started) => break Ok(started),
                    Err(Unfit::ForGood(why)) => break Err(StartError::Config(why)),
                    Err(Unfit::ForNow(why)) => set_problem(health, NAME, Some(&why)),
                }
                let presence =
                    presence.get_or_insert_with(|| Presence::new(&self.0.service, role, health));
                if !matches!(timeout(REPORT_TIMEOUT, presence.run_once(&mut db)).await, Ok(Ok(_))) {
                    db.reset();
                }
                sleep(backoff.wait()).await;
            }
        };
        let started = tokio::select! {
            started = try_until_started => Some(started),
            _ = shutdown => None,
        };
        if let Some(mut presence) = presence {
            presence.drain(&mut db).await;
            db.close().await;
        }
        let Some((process, announcement)) = started.transpose()? else { return Ok(None) };
        set_problem(health, NAME, None);
        self.add(process);
        let mut keeper = JoinSet::new();
        let keep = self.clone().keep(announcement.clone(), health.clone(), check);
        keeper.spawn(keep.in_current_span());
        Ok(Some(Running { announcement, app: self.clone(), keeper }))
    }

    async fn start_process(&self, check: Option<&Check>) -> Result<(Process, Announcement), Unfit> {
        let (process, announcement) = Process::start(&self.0.service, &self.0.command).await?;
        match check {
            Some(check) => Ok((check(process, &announcement).await?, announcement)),
            None => Ok((process, announcement)),
        }
    }

    fn add(&self, mut process: Process) {
        process.token = self.pool().token.clone();
        self.put(process);
    }

    /// Starts processes as they are needed.
    async fn keep(self, first: Announcement, health: Health, check: Option<Check>) {
        let (mut starting, mut backoff) = (JoinSet::new(), RETRY);
        loop {
            for _ in starting.len()..self.shortfall().min(MAX_STARTING) {
                let (app, check) = (self.clone(), check.clone());
                starting.spawn(async move { app.start_process(check.as_ref()).await });
            }
            let started = tokio::select! {
                Some(Ok(started)) = starting.join_next() => started,
                _ = timeout(LOOK_EVERY, self.0.wanted.notified()) => continue,
            };
            let problem = match started {
                Ok((process, announcement)) => match missing(&first, &announcement) {
                    Some(kind) => Some(format!(
                        "the app has changed, and no longer has {kind:?}; restart this worker"
                    )),
                    None => {
                        self.add(process);
                        None
                    }
                },
                Err(Unfit::ForNow(why) | Unfit::ForGood(why)) => Some(why),
            };
            set_problem(&health, NAME, problem.as_deref());
            self.pool().problem.clone_from(&problem);
            match problem {
                None => backoff.reset(),
                Some(_) => {
                    self.0.offered.notify_waiters();
                    if starting.is_empty() {
                        sleep(backoff.wait()).await;
                    }
                }
            }
        }
    }

    /// How many processes should be starting now.
    fn shortfall(&self) -> usize {
        let mut pool = self.pool();
        let count = pool.count();
        // After a failure, one process at a time finds out whether the app can start again.
        if pool.problem.is_some() {
            return 1;
        }
        pool.waiting.saturating_sub(pool.idle.len()).max(pool.least.max(1).saturating_sub(count))
    }
}

/// A type that the worker counts on, and that a later process lacks because the code was replaced.
fn missing<'a>(first: &'a Announcement, later: &'a Announcement) -> Option<&'a String> {
    (first.handlers.difference(&later.handlers))
        .chain(first.destinations.difference(&later.destinations))
        .chain(first.status_functions.difference(&later.status_functions))
        .next()
}

impl Running {
    /// Lets the processes exit by themselves. Call it once the worker's tasks have ended.
    pub async fn stop(mut self) {
        self.keeper.shutdown().await;
        let idle = std::mem::take(&mut self.app.pool().idle);
        join_all(idle.into_iter().map(Process::stop)).await;
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.app.pool().idle.clear();
    }
}
