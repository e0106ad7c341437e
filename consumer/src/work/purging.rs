//! Purges what has passed its window, beside live traffic.

use std::sync::Arc;

use onceward_runtime::{Pace, Session, Task, TaskError};

use super::Shared;
use crate::store::purge;

pub(super) struct Purging(Arc<Shared>);

impl Purging {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self(shared.clone())
    }
}

impl Task for Purging {
    const NAME: &'static str = "purge";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let settings = &self.0.settings;
        let purged =
            purge::batch(db.connection().await?, &settings.receiver, settings.windows).await?;
        if purged.inbox + purged.errors > 0 {
            return Ok(Pace::Again);
        }
        Ok(Pace::for_purge(db, settings.windows.inbox.min(settings.windows.attempt_logs)).await)
    }
}
