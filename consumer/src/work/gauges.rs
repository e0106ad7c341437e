//! Keeps the gauges of the error store up to date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_runtime::{Pace, Session, Task, TaskError};

use super::Shared;
use crate::admin::records;

pub(super) struct Gauges(Arc<Shared>);

impl Gauges {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self(shared.clone())
    }
}

impl Task for Gauges {
    const NAME: &'static str = "gauges";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let (Shared { settings, meters, .. }, db) = (&*self.0, db.connection().await?);
        let started = Instant::now();
        let tally = records::tally(db, Some(&settings.receiver)).await?;
        meters.errors_open.set(tally.open as f64);
        meters.errors_undecided.set(tally.needing_decision as f64);
        Ok(Pace::for_count(started))
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(60)
    }
}
