//! Purges what has passed its retention, beside live traffic.

use std::sync::Arc;

use onceward_runtime::{Pace, Session, Task, TaskError};

use crate::shared::Shared;
use crate::store::purge;

pub(crate) struct Purge {
    shared: Arc<Shared>,
    batch_size: i64,
}

impl Purge {
    pub(crate) fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), batch_size: purge::BATCH }
    }
}

impl Task for Purge {
    const NAME: &'static str = "purge";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let (settings, connection) = (&self.shared.settings, db.connection().await?);
        // A batch that runs out of time is rolled back, and the same batch would do so again. The
        // size is lowered beforehand, because a run that is cancelled gets no chance to do it.
        let size = self.batch_size;
        self.batch_size = (size / 4).max(1);
        let purged = purge::batch(connection, &settings.receiver, settings.windows, size).await?;
        self.batch_size = (size + size / 4 + 1).min(purge::BATCH);
        if purged.inbox + purged.errors > 0 {
            return Ok(Pace::Again);
        }
        Ok(Pace::for_purge(db, settings.windows.inbox.min(settings.windows.attempt_logs)).await)
    }
}
