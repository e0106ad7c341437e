//! Finds out how many messages wait in this consumer's queues, for the console to show.
//!
//! The intake asks the broker on the connection that it has anyway, and does not wait for the
//! answer. The task that reports the consumer to the database stores it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use onceward_broker::Subscription;
use sqlx::PgConnection;

use crate::jobs::lock;

pub(crate) const COUNT_EVERY: Duration = Duration::from_secs(2);

/// The counts that have not been stored yet.
#[derive(Clone, Default)]
pub(crate) struct QueueDepths(Arc<Mutex<BTreeMap<String, u32>>>);

impl QueueDepths {
    /// A count that fails is left out. The intake notices by itself if the broker is in trouble.
    pub(crate) fn count(&self, subscription: &Subscription, queues: Vec<String>) {
        let (counts, depths) = (subscription.ready_in_each(queues), self.clone());
        tokio::spawn(async move {
            if let Ok(Ok(counts)) = tokio::time::timeout(COUNT_EVERY, counts).await {
                lock(&depths.0).extend(counts);
            }
        });
    }

    pub(super) async fn store(&self, db: &mut PgConnection, receiver: &str) -> sqlx::Result<()> {
        let counts = std::mem::take(&mut *lock(&self.0));
        if counts.is_empty() {
            return Ok(());
        }
        let (queues, ready): (Vec<String>, Vec<i64>) =
            counts.into_iter().map(|(queue, ready)| (queue, i64::from(ready))).unzip();
        // An unchanged count is written only now and then, so that an idle consumer stays quiet.
        let store = sqlx::query(
            "insert into onceward.queue_depth (receiver, queue, ready)
             select $1, * from unnest($2::text[], $3::bigint[]) counted (queue, ready)
             where not exists (
                select from onceward.queue_depth q
                where (q.receiver, q.queue, q.ready) = ($1, counted.queue, counted.ready)
                    and q.counted_at > now() - interval '20 seconds')
             on conflict (receiver, queue) do update set ready = excluded.ready, counted_at = now()",
        );
        store.bind(receiver).bind(queues).bind(ready).execute(db).await.map(drop)
    }
}
