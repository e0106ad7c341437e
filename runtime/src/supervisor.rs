//! Supervised loops. A loop is one pass, repeated: an error, a panic or a hang ends only that pass.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use sqlx::PgPool;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::health::{Phase, TaskHealth};
use crate::{Backoff, Health, Pace, Session, TaskError};

/// How long a pass may go on after it has been reported as stalled.
const OVERTIME: Duration = Duration::from_secs(10);

/// The body of a loop. A pass may be dropped at any await, so what it must not lose stays in `self`.
pub trait Task: Send + 'static {
    /// Its name in logs and health reports.
    const NAME: &'static str;

    /// Does a bounded amount of work.
    fn run_once(
        &mut self,
        db: &mut Session,
    ) -> impl Future<Output = Result<Pace, TaskError>> + Send;

    /// Resolves when there may be work before the pace says so. Must be safe to cancel.
    fn woken(&mut self) -> impl Future<Output = ()> + Send {
        std::future::pending()
    }

    /// Finishes what it has in hand, once no further pass will run.
    fn drain(&mut self, _db: &mut Session) -> impl Future<Output = ()> + Send {
        async {}
    }

    /// How long a pass may take before it counts as stalled.
    fn timeout(&self) -> Duration {
        Duration::from_secs(5)
    }
}

/// The loops of one worker. Dropping it aborts them.
pub struct Supervisor {
    pool: PgPool,
    health: Health,
    loops: JoinSet<()>,
    stop: CancellationToken,
}

impl Supervisor {
    /// A crew with no loops yet.
    pub fn new(pool: &PgPool, health: &Health) -> Self {
        Self {
            pool: pool.clone(),
            health: health.clone(),
            loops: JoinSet::new(),
            stop: CancellationToken::new(),
        }
    }

    /// Starts a loop.
    pub fn spawn(&mut self, body: impl Task) {
        self.spawn_with(Session::new(&self.pool), body);
    }

    /// Starts a loop on a session with settings of its own.
    pub fn spawn_with<P: Task>(&mut self, db: Session, body: P) {
        let supervised = supervise(body, db, self.health.pulse(P::NAME), self.stop.clone());
        self.loops.spawn(supervised.in_current_span());
    }

    /// Runs until `shutdown` resolves, and then gives the loops `grace` to wind down.
    pub async fn run(mut self, shutdown: impl Future, grace: Duration) {
        self.health.enter(Phase::Running);
        tracing::info!("running");
        shutdown.await;
        self.health.enter(Phase::Draining);
        tracing::info!("draining");
        self.stop.cancel();
        match timeout(grace, async { while self.loops.join_next().await.is_some() {} }).await {
            Ok(()) => tracing::info!("stopped"),
            Err(_) => {
                tracing::warn!("stopped with work in hand, which the next worker will take up")
            }
        }
    }
}

async fn supervise(
    mut body: impl Task,
    mut db: Session,
    pulse: TaskHealth,
    stop: CancellationToken,
) {
    let mut after_trouble = Backoff::millis(50, 2000);
    while !stop.is_cancelled() {
        let patience = body.timeout();
        pulse.begin(patience);
        let outcome = bounded(patience, body.run_once(&mut db)).await;
        pulse.end(outcome.as_ref().err());
        match outcome {
            Ok(Pace::Again) => {
                after_trouble.reset();
                tokio::task::yield_now().await;
            }
            Ok(Pace::After(wait)) => {
                after_trouble.reset();
                stop.run_until_cancelled(timeout(wait, body.woken())).await;
            }
            Err(trouble) => {
                if trouble.spoils_connection {
                    db.reset();
                }
                stop.run_until_cancelled(sleep(after_trouble.wait())).await;
            }
        }
    }
    body.drain(&mut db).await;
    db.close().await;
}

/// Turns a hang or a panic into trouble.
pub(crate) async fn bounded<T>(
    patience: Duration,
    pass: impl Future<Output = Result<T, TaskError>>,
) -> Result<T, TaskError> {
    let deadline = patience + OVERTIME;
    match timeout(deadline, AssertUnwindSafe(pass).catch_unwind()).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(_)) => Err(TaskError::new("panicked, which is a bug in Onceward")),
        Err(_) => Err(TaskError::new(format!("a server gave no answer within {deadline:?}"))),
    }
}
