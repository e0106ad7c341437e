//! A receiver's failures over time.

use std::time::Duration;

use onceward_protocol::Time;
use sqlx::PgConnection;

/// For each period of length `width` since `start`: its start, how many messages failed for the
/// first time, and how many failed again.
pub async fn failures(
    db: &mut PgConnection,
    receiver: Option<&str>,
    start: Time,
    width: Duration,
) -> sqlx::Result<Vec<(Time, i64, i64)>> {
    // The record holds the time of its first failure, so only repeated failures need the join.
    let sql = "select slice, sum(first)::bigint, sum(again)::bigint from (
            select date_bin($3, first_failed_at, $2) as slice, count(*) as first, 0 as again
            from onceward.error_record
            where first_failed_at >= $2 and ($1::text is null or receiver = $1) group by 1
            union all
            select date_bin($3, f.at, $2), 0, count(*)
            from onceward.error_record e join onceward.failure f on f.record = e.key
            where e.failures > 1 and f.number > 1 and f.at >= $2 and ($1::text is null or e.receiver = $1)
            group by 1
        ) counts group by slice";
    sqlx::query_as(sql).bind(receiver).bind(start).bind(width).persistent(false).fetch_all(db).await
}
