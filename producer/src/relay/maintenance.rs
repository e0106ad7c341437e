//! The tasks that run beside live traffic: the purge, and the counting for gauges.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_runtime::{Pace, Session, Task, TaskError};

use super::Shared;
use crate::meters;
use crate::store::purge::PurgeCursor;
use crate::store::tally::tally;

/// Removes finished operations in small batches.
pub(super) struct PurgeTask {
    shared: Arc<Shared>,
    cursor: PurgeCursor,
}

impl PurgeTask {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), cursor: PurgeCursor::default() }
    }
}

impl Task for PurgeTask {
    const NAME: &'static str = "purge";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let config = &self.shared.config;
        if self.cursor.advance(db.connection().await?, &config.sender, config.windows).await? {
            return Ok(Pace::Again);
        }
        self.cursor = PurgeCursor::default();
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
        Ok(Pace::for_count(started))
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(60)
    }
}
