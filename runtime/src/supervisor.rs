//! Runs a worker's background tasks. A task is one short run, repeated for as long as the worker
//! lives. An error, a panic or a hang ends only that run, and the next one starts after a backoff.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use sqlx::PgPool;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::health::{Phase, TaskHealth};
use crate::session::ConnectionQueue;
use crate::{Backoff, Health, Pace, Session, TaskError};

/// How long a run may go on after it has been reported as stalled, before it is cancelled.
const OVERTIME: Duration = Duration::from_secs(10);

/// A background task. A run can be cancelled at any await, so a task keeps in `self` whatever it
/// must not lose, including how far it has got.
pub trait Task: Send + 'static {
    /// Its name in logs and health reports.
    const NAME: &'static str;

    /// Does a bounded amount of work, and says when to run next.
    fn run_once(
        &mut self,
        db: &mut Session,
    ) -> impl Future<Output = Result<Pace, TaskError>> + Send;

    /// Resolves when work may have arrived before the next run is due. It must be safe to cancel.
    fn woken(&mut self) -> impl Future<Output = ()> + Send {
        std::future::pending()
    }

    /// Finishes the work in progress at shutdown, after the last run.
    fn drain(&mut self, _db: &mut Session) -> impl Future<Output = ()> + Send {
        async {}
    }

    /// How long a run may take before the worker reports it as stalled.
    fn timeout(&self) -> Duration {
        Duration::from_secs(5)
    }
}

/// The tasks of one worker. Dropping the supervisor aborts them.
pub struct Supervisor {
    pool: PgPool,
    connection_queue: Arc<ConnectionQueue>,
    health: Health,
    tasks: JoinSet<()>,
    stop: CancellationToken,
}

impl Supervisor {
    /// A supervisor with no tasks yet.
    pub fn new(pool: &PgPool, health: &Health) -> Self {
        Self {
            pool: pool.clone(),
            connection_queue: Arc::default(),
            health: health.clone(),
            tasks: JoinSet::new(),
            stop: CancellationToken::new(),
        }
    }

    /// Starts a task, with a session for Onceward's own statements.
    pub fn spawn(&mut self, task: impl Task) {
        self.spawn_with(Session::new(&self.pool), task);
    }

    /// Starts a task with the given session.
    pub fn spawn_with<T: Task>(&mut self, mut db: Session, task: T) {
        db.queue = self.connection_queue.clone();
        let supervised = supervise(task, db, self.health.register_task(T::NAME), self.stop.clone());
        self.tasks.spawn(supervised.in_current_span());
    }

    /// Runs until `shutdown` resolves, and then gives the tasks up to `grace` to finish their work.
    pub async fn run(mut self, shutdown: impl Future, grace: Duration) {
        self.health.enter(Phase::Running);
        tracing::info!("running");
        shutdown.await;
        self.health.enter(Phase::Draining);
        tracing::info!("draining");
        self.stop.cancel();
        match timeout(grace, async { while self.tasks.join_next().await.is_some() {} }).await {
            Ok(()) => tracing::info!("stopped"),
            Err(_) => {
                tracing::warn!("stopped with unfinished work, which the next worker will take up")
            }
        }
    }
}

async fn supervise(
    mut task: impl Task,
    mut db: Session,
    health: TaskHealth,
    stop: CancellationToken,
) {
    let mut backoff = Backoff::millis(50, 2000);
    while !stop.is_cancelled() {
        let limit = task.timeout();
        health.begin(limit);
        let outcome = bounded(limit, task.run_once(&mut db)).await;
        health.end(outcome.as_ref().err());
        if outcome.as_ref().is_err_and(|error| error.spoils_connection) {
            db.reset();
        }
        db.share().await;
        match outcome {
            Ok(Pace::Again) => {
                backoff.reset();
                tokio::task::yield_now().await;
            }
            Ok(Pace::After(wait)) => {
                backoff.reset();
                tokio::select! {
                    _ = timeout(wait, task.woken()) => {}
                    () = stop.cancelled() => {}
                    () = db.share_while_idle() => {}
                }
            }
            Err(_) => {
                stop.run_until_cancelled(sleep(backoff.wait())).await;
            }
        }
    }
    task.drain(&mut db).await;
    db.close().await;
}

/// Turns a hang or a panic into an error.
pub(crate) async fn bounded<T>(
    limit: Duration,
    run: impl Future<Output = Result<T, TaskError>>,
) -> Result<T, TaskError> {
    let deadline = limit + OVERTIME;
    match timeout(deadline, AssertUnwindSafe(run).catch_unwind()).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(_)) => Err(TaskError::new("the task panicked, which is a bug in Onceward")),
        Err(_) => Err(TaskError::new(format!("a server gave no answer within {deadline:?}"))),
    }
}
