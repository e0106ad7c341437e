//! The tasks that run beside live traffic: the purge, and the counting for gauges.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_runtime::{Pace, Session, Task, TaskError};

use super::Shared;
use crate::admin::breakers;
use crate::meters;
use crate::store::flow;
use crate::store::purge::PurgeCursor;
use crate::store::tally::tally;
use crate::store::terms::Destination;

/// Removes idle flows and finished operations, in small batches.
pub(super) struct PurgeTask {
    shared: Arc<Shared>,
    /// The flow after which the sweep goes on, or None if this round's sweep is done.
    sweep_after: Option<i64>,
    cursor: PurgeCursor,
}

impl PurgeTask {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), sweep_after: Some(0), cursor: PurgeCursor::default() }
    }
}

impl Task for PurgeTask {
    const NAME: &'static str = "purge";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let config = &self.shared.config;
        if let Some(after) = self.sweep_after {
            let Some(current) = self.shared.current_terms() else {
                return Ok(Pace::After(Duration::from_millis(100)));
            };
            let db = db.connection().await?;
            self.sweep_after = flow::sweep(db, &config.sender, &current.terms, after).await?;
            return Ok(Pace::Again);
        }
        if self.cursor.advance(db.connection().await?, &config.sender, config.windows).await? {
            return Ok(Pace::Again);
        }
        (self.sweep_after, self.cursor) = (Some(0), PurgeCursor::default());
        Ok(Pace::for_purge(db, config.windows.operations).await)
    }
}

/// Keeps the gauges of deliveries up to date.
pub(super) struct GaugesTask(Arc<Shared>);

impl GaugesTask {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self(shared.clone())
    }
}

impl Task for GaugesTask {
    const NAME: &'static str = "gauges";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let (sender, db) = (&self.0.config.sender, db.connection().await?);
        let started = Instant::now();
        let tally = tally(db, Some(sender)).await?;
        for (state, count) in tally.states {
            meters::deliveries(sender, state, count);
        }
        meters::oldest_unresolved(sender, tally.oldest_unresolved_seconds.unwrap_or_default());
        let config = &self.0.config;
        let open = match config.destinations().any(Destination::is_http) {
            true => breakers::open(db, Some(sender)).await?,
            false => Vec::new(),
        };
        for step in config.steps.keys() {
            let of_step = open.iter().filter(|it| it.kind == *step);
            meters::breakers_open(sender, step, of_step.map(|it| it.open).sum());
        }
        Ok(Pace::for_count(started))
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(60)
    }
}
