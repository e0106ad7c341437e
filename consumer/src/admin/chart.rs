//! A receiver's failures over time.

use onceward_runtime::chart::Slices;
use sqlx::PgConnection;

/// Messages that failed for the first time, and those that failed again, in each slice.
pub async fn failures(
    db: &mut PgConnection,
    receiver: Option<&str>,
    slices: Slices,
) -> sqlx::Result<Vec<[i64; 2]>> {
    // A first failure's time is on its record, which spares most rows a join.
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
    slices.count(db, sql, receiver).await
}
