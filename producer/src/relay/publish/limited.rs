//! Starts the attempts at receivers and exchanges that have limits. The router logs no first attempt
//! for those, so all their deliveries come this way.

use std::time::Duration;

use sqlx::PgConnection;

use super::{BATCH, BATCH_BYTES, PublishTask};
use crate::store::flow::{self, Admitted, Scope};
use crate::store::routes::{DueGroup, Route};

impl PublishTask {
    /// Commits as many attempts for the groups as their limits allow, and sets `limits_allow_in`.
    /// Returns whether any delivery was admitted.
    pub(super) async fn start_limited(
        &mut self,
        db: &mut PgConnection,
        groups: Vec<DueGroup>,
    ) -> sqlx::Result<bool> {
        self.limits_allow_in = Duration::MAX;
        let shared = self.shared.clone();
        let pack_size = |route: &Route| shared.pack_size(route);
        let scopes = Scope::split(&shared.config.sender, groups);
        let (count, mut found_any) = (scopes.len(), false);
        for (scope, groups) in scopes {
            let size = self.batch_size;
            self.batch_size = (size / 2).max(1);
            let mut allowed_in = flow::WHEN_BUSY;
            if let Some(Admitted { mut locked, tried, wait, .. }) =
                flow::admit(db, &scope, &groups, size.div_ceil(count)).await?
            {
                shared.stalls.record_groups(&tried, &locked.deliveries);
                (allowed_in, found_any) = (wait, found_any || !locked.deliveries.is_empty());
                let mut bytes = 0;
                for index in 0..locked.deliveries.len() {
                    bytes += locked.deliveries[index].payload_bytes;
                    locked.apply_due(index);
                    if bytes >= BATCH_BYTES / count {
                        break;
                    }
                }
                // The limits have not counted any followers, so there are packs but no runs.
                locked.pack(&pack_size, 0).await?;
                self.logged.push(locked.commit().await?.attempts);
            }
            self.batch_size = (size * 2).min(BATCH);
            self.limits_allow_in = self.limits_allow_in.min(allowed_in);
        }
        Ok(found_any)
    }
}
