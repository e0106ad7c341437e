//! Keeps the gauges of deliveries up to date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_runtime::{Pace, Session, Task, TaskError};

use super::Shared;
use crate::admin::status::tally;
use crate::meters;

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
