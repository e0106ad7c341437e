//! A step's rate limit, which all relays share through the database.

use std::time::Duration;

use sqlx::PgConnection;

/// How many seconds of unused rate can be made up for. Enough to cover a pass of the loop.
const CATCH_UP: f64 = 0.05;

/// Takes up to `wanted` of the requests that are allowed by now. Also returns the wait for the next.
pub(super) async fn take(
    db: &mut PgConnection,
    sender: &str,
    step: &str,
    spacing: Duration,
    wanted: usize,
) -> sqlx::Result<(usize, Duration)> {
    let allowed: Option<(i64, f64)> = sqlx::query_as(
        "with created as (
            insert into onceward.rate_limit (sender, step) values ($1, $2) on conflict do nothing
        ), slot as (
            select greatest(next_at, now() - make_interval(secs => $5)) as at
            from onceward.rate_limit where sender = $1 and step = $2 for update
        ), allowed as (
            select at, greatest(0, least($4, floor(extract(epoch from now() - at)::float8 / $3) + 1))::bigint as count
            from slot
        ), spent as (
            update onceward.rate_limit set next_at = at + make_interval(secs => count * $3)
            from allowed where sender = $1 and step = $2 and count > 0
        )
        select count, extract(epoch from at - now())::float8 + count * $3 from allowed",
    )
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
