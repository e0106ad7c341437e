//! A step's rate limit, which all relays share through the database.

use std::time::Duration;

use sqlx::PgConnection;

/// How many seconds of unused rate may be caught up. This covers the time between two runs of the task.
const CATCH_UP: f64 = 0.05;

/// Takes up to `wanted` requests. Returns how many are allowed now, and the wait until the next is.
pub(crate) async fn take(
    db: &mut PgConnection,
    sender: &str,
    step: &str,
    spacing: Duration,
    wanted: usize,
) -> sqlx::Result<(usize, Duration)> {
    let allowed: Option<(i64, f64)> = sqlx::query_as(include_str!("sql/take_rate.sql"))
        .bind(sender)
        .bind(step)
        .bind(spacing.as_secs_f64())
        .bind(wanted as i64)
        .bind(CATCH_UP)
        .fetch_optional(db)
        .await?;
    let (count, wait) = allowed.unwrap_or_default();
    Ok((count as usize, Duration::from_secs_f64(wait.max(0.001))))
}
