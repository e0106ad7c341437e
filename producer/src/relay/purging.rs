//! Purges finished operations in small batches, beside live traffic.

use std::sync::Arc;

use onceward_runtime::{Pace, Session, Task, TaskError};

use super::Shared;
use crate::store::purge::Sweep;

pub(super) struct Purging {
    shared: Arc<Shared>,
    sweep: Sweep,
}

impl Purging {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), sweep: Sweep::default() }
    }
}

impl Task for Purging {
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
