//! Follows up on databases that have gone back in time: this service's own, and its receivers'.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::Time;
use onceward_runtime::{Pace, Session, Task, TaskError, lineage};
use sqlx::PgConnection;

use super::Shared;
use crate::meters;
use crate::store::deliveries::Selection;
use crate::store::transitions::LockedDeliveries;
use crate::store::{doubt, rechecks};

pub(super) struct RestoresTask {
    shared: Arc<Shared>,
    /// When this database last went back, as far as this relay has seen.
    went_back_at: Option<Time>,
    /// The key of the last operation that the sweep of stopped deliveries has checked for a doubt.
    /// None if no sweep is under way.
    sweep_after: Option<i64>,
    /// The loss that was last logged for each receiver.
    logged: HashMap<String, i64>,
}

impl Task for RestoresTask {
    const NAME: &'static str = "restores";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let (started, db) = (Instant::now(), db.connection().await?);
        let is_sweeping = self.doubt_stopped_deliveries(db).await?;
        let is_counting = self.count_losses(db).await?;
        let wait = Duration::from_millis(if is_counting { 100 } else { 1000 });
        // Counting a large loss takes a while, and must not keep the database busy.
        Ok(if is_sweeping {
            Pace::Again
        } else {
            Pace::After(wait.max(started.elapsed().min(wait * 10) * 2))
        })
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(70)
    }
}

impl RestoresTask {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        for receiver in shared.config.destinations().filter(|it| it.is_receiver()) {
            meters::receiver_database(&shared.config.sender, &receiver.name, 0, false);
        }
        Self {
            shared: shared.clone(),
            went_back_at: None,
            sweep_after: None,
            logged: HashMap::new(),
        }
    }

    /// A doubt is applied whenever a delivery is locked, so locking a batch is all that it
    /// takes. Returns whether there is more to do.
    async fn doubt_stopped_deliveries(&mut self, db: &mut PgConnection) -> sqlx::Result<bool> {
        let lineage::Identity { went_back_at, now, .. } = lineage::identify(db).await?;
        if let Some(at) = went_back_at.filter(|at| Some(*at) != self.went_back_at) {
            if now - at < chrono::Duration::hours(1) {
                tracing::warn!(noticed_at = %at, "this database was restored, moved or promoted; requests that were due before then are in doubt");
            }
            (self.went_back_at, self.sweep_after) = (went_back_at, Some(0));
        }
        if let Some(after) = self.sweep_after {
            let keys = doubt::stopped_after(db, &self.shared.config.sender, after).await?;
            LockedDeliveries::open(db, Selection::Keys(&keys)).await?.commit().await?;
            self.sweep_after = keys.last().map(|(operation, _)| *operation);
        }
        Ok(self.sweep_after.is_some())
    }

    /// Moves each recheck on and reports what is known. Returns whether any is under way.
    async fn count_losses(&mut self, db: &mut PgConnection) -> sqlx::Result<bool> {
        let (sender, mut is_counting) = (&self.shared.config.sender, false);
        for found in rechecks::findings(db, Some(sender)).await? {
            let (receiver, lost) = (&found.receiver, found.lost);
            meters::receiver_database(
                sender,
                receiver,
                lost,
                found.is_doubled || found.has_other_sender,
            );
            if found.is_counting {
                rechecks::advance(db, sender, receiver).await?;
                self.shared.wake_checks.notify_one();
                is_counting = true;
            } else if self.logged.insert(receiver.clone(), lost) != Some(lost) && lost > 0 {
                tracing::warn!(
                    receiver,
                    lost,
                    "the receiver has lost completed operations; run `onceward reconcile --to` with its name"
                );
            }
        }
        Ok(is_counting)
    }
}
