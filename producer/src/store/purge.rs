//! Removes finished operations, with their logs, once their window has passed.

use onceward_protocol::policy::Windows;
use onceward_runtime::row::interval;
use sqlx::{Connection, PgConnection};

const BATCH: i64 = 1000;

/// One walk along the primary key, from the oldest operation to the first that is too young to
/// purge. Whatever the walk passes over, the next walk meets again.
#[derive(Default)]
pub(crate) struct PurgeCursor {
    after: i64,
    pub(crate) purged: u64,
}

impl PurgeCursor {
    /// Purges the next batch, and returns whether there may be more.
    pub(crate) async fn advance(
        &mut self,
        db: &mut PgConnection,
        sender: &str,
        windows: Windows,
    ) -> sqlx::Result<bool> {
        let mut tx = db.begin().await?;
        // One relay purges at a time, since two would only wait for each other's locks.
        let lock = "select pg_try_advisory_xact_lock(hashtextextended('onceward.purge/' || $1, 0))";
        if !sqlx::query_scalar::<_, bool>(lock).bind(sender).fetch_one(&mut *tx).await? {
            tx.rollback().await?;
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
            return Ok(true);
        }
        let old: Vec<(i64, bool)> = sqlx::query_as(
            "select key, sender = $1 from (
                select key, sender, enqueued_at from onceward.operation where key > $2 order by key limit $3
             ) oldest where enqueued_at < now() - $4 order by key",
        )
        .bind(sender)
        .bind(self.after)
        .bind(BATCH)
        .bind(interval(windows.operations))
        .fetch_all(&mut *tx)
        .await?;
        let ours: Vec<i64> =
            old.iter().filter(|(_, is_ours)| *is_ours).map(|(key, _)| *key).collect();
        let purged = if ours.is_empty() { 0 } else { purge(&mut tx, &ours, windows).await? };
        tx.commit().await?;
        self.purged += purged;
        self.after = old.last().map_or(self.after, |(key, _)| *key);
        Ok(!old.is_empty())
    }
}

/// Removes those of the operations that have expired, and returns how many.
async fn purge(tx: &mut PgConnection, operations: &[i64], windows: Windows) -> sqlx::Result<u64> {
    let deleted = sqlx::query(include_str!("sql/purge.sql"))
        .bind(operations)
        .bind(interval(windows.operations))
        .bind(interval(windows.attempt_logs))
        .execute(tx)
        .await?;
    Ok(deleted.rows_affected())
}
