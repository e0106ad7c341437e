//! A sender's attempts over time.

use std::time::Duration;

use onceward_protocol::Time;
use sqlx::PgConnection;

/// For each period of length `width` since `start`: its start, its first attempts and its repeats.
pub async fn attempts(
    db: &mut PgConnection,
    sender: Option<&str>,
    start: Time,
    width: Duration,
) -> sqlx::Result<Vec<(Time, i64, i64)>> {
    let sql = "select date_bin($3, at, $2), count(*) filter (where number = 1), count(*) filter (where number > 1)
        from onceward.attempt
        where at >= $2 and route = any(array(select key from onceward.route where sender = coalesce($1, sender)))
        group by 1";
    sqlx::query_as(sql).bind(sender).bind(start).bind(width).persistent(false).fetch_all(db).await
}
