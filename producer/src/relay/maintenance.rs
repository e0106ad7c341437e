//! The tasks that run beside live traffic: the purge, and the counting for gauges.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_runtime::{Pace, Session, Task, TaskError};

use super::Shared;
use crate::admin::status::tally;
use crate::meters;
use crate::store::purge::Sweep;

/// Removes finished operations in small batches.
pub(super) struct Purge {
    shared: Arc<Shared>,
    sweep: Sweep,
}

impl Purge {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), sweep: Sweep::default() }
    }
}

impl Task for Purge {
    const NAME: &'static str = "purge";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let plan = &self.shared.plan;
        if self.sweep.advance(db.connection().await?, &plan.sender, plan.windows).await? {
            return Ok(Pace::Again);
        }
        self.sweep = Sweep::default();
        Ok(Pace::for_purge(db, plan.windows.operations).await)
    }
}

/// Keeps the gauges of deliveries up to date.
pub(super) struct Gauges(Arc<Shared>);

impl Gauges {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self(shared.clone())
    }
}

impl Task for Gauges {
    const NAME: &'static str = "gauges";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let (sender, db) = (&self.0.plan.sender, db.connection().await?);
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
