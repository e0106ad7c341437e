//! The loops that run beside live traffic: the purge, and the gauges of the error store.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_runtime::{Pace, Pass, Session, Trouble};

use super::Shared;
use crate::admin::records;
use crate::store::purge;

pub(super) struct Purging(Arc<Shared>);

impl Purging {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self(shared.clone())
    }
}

impl Pass for Purging {
    const NAME: &'static str = "purge";

    async fn pass(&mut self, db: &mut Session) -> Result<Pace, Trouble> {
        let settings = &self.0.settings;
        let purged =
            purge::batch(db.connection().await?, &settings.receiver, settings.windows).await?;
        if purged.inbox + purged.errors > 0 {
            return Ok(Pace::Again);
        }
        Ok(Pace::for_purge(db, settings.windows.inbox.min(settings.windows.attempt_logs)).await)
    }
}

pub(super) struct Gauges(Arc<Shared>);

impl Gauges {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self(shared.clone())
    }
}

impl Pass for Gauges {
    const NAME: &'static str = "gauges";

    async fn pass(&mut self, db: &mut Session) -> Result<Pace, Trouble> {
        let (Shared { settings, meters, .. }, db) = (&*self.0, db.connection().await?);
        let started = Instant::now();
        let tally = records::tally(db, Some(&settings.receiver)).await?;
        meters.errors_open.set(tally.open as f64);
        meters.errors_undecided.set(tally.needing_decision as f64);
        Ok(Pace::for_count(started))
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(60)
    }
}
