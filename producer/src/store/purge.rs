//! Removes finished operations, with their logs, once their window has passed.

use onceward_protocol::terms::Windows;
use onceward_runtime::row::interval;
use sqlx::{Connection, PgConnection};

const BATCH: i64 = 1000;

/// One walk from the oldest operation to the first that is too young to go. It needs no index of
/// its own, and a cursor is safe here: what it passes over is met again on the next walk.
#[derive(Default)]
pub(crate) struct Sweep {
    after: i64,
    pub(crate) purged: u64,
}

impl Sweep {
    /// Purges the next batch, and returns whether there may be more.
    pub(crate) async fn advance(
        &mut self,
        db: &mut PgConnection,
        sender: &str,
        windows: Windows,
    ) -> sqlx::Result<bool> {
        let mut tx = db.begin().await?;
        // Replicas would only get in each other's way.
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

/// An operation goes only if every one of its deliveries is final, old enough and locked by us,
/// and if no receiver may have lost it.
async fn purge(tx: &mut PgConnection, operations: &[i64], windows: Windows) -> sqlx::Result<u64> {
    let deleted = sqlx::query(
        "with finished as materialized (
            select operation, changed_at from onceward.delivery d
            where operation = any($1) and state in ('published', 'completed', 'rejected', 'cancelled')
                and due_at is null and turn is null and changed_at < now() - $2
                and not exists (
                    select from onceward.recheck c
                    where (c.operation, c.route, c.completed_at) = (d.operation, d.route, d.changed_at))
            for update skip locked
        ), expired as materialized (
            select array_agg(operation) as keys from (
                select operation, count(*) as deliveries, max(changed_at) as finished_at from finished group by 1
            ) f
            where deliveries = (select count(*) from onceward.delivery d where d.operation = f.operation)
                and (finished_at < now() - $3 or (
                    select count(*) = f.deliveries and bool_and(coalesce(a.outcome in ('published', 'completed', 'rejected'), false))
                    from onceward.attempt a where a.operation = f.operation))
        ), deliveries as (
            delete from onceward.delivery where operation = any((select keys from expired)::bigint[])
        ), attempts as (
            delete from onceward.attempt where operation = any((select keys from expired)::bigint[])
        ), evidence as (
            delete from onceward.evidence where operation = any((select keys from expired)::bigint[])
        )
        delete from onceward.operation where key = any((select keys from expired)::bigint[])",
    )
    .bind(operations)
    .bind(interval(windows.operations))
    .bind(interval(windows.attempt_logs))
    .execute(tx)
    .await?;
    Ok(deleted.rows_affected())
}
