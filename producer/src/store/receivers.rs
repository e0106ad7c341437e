//! What a sender knows of each receiver, and when it may send that receiver the next check.

use std::time::Duration;

use onceward_runtime::row::interval;
use sqlx::PgConnection;

/// The cap on the wait for an answer before a check is repeated.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

/// Returns the number of the next check, or None if one is still outstanding. Each unanswered check
/// doubles the wait, so a receiver that has been away finds only a few in its queue.
pub(crate) async fn begin_check(
    tx: &mut PgConnection,
    sender: &str,
    receiver: &str,
    timeout: Duration,
) -> sqlx::Result<Option<i64>> {
    sqlx::query_scalar(
        "update onceward.receiver
         set check_number = check_number + 1, unanswered = unanswered + 1,
            next_check_at = now() + greatest($3, least(least($3, $4) * power(2, least(unanswered, 20)), $4))
         where sender = $1 and name = $2 and next_check_at <= now()
         returning check_number",
    )
    .bind(sender)
    .bind(receiver)
    .bind(interval(timeout))
    .bind(interval(LONGEST_SILENCE))
    .fetch_optional(tx)
    .await
}

/// Records a message from a receiver. If it answers the latest check, the next may be sent at once.
pub(crate) async fn heard_from(
    tx: &mut PgConnection,
    sender: &str,
    receiver: &str,
    check: Option<i64>,
    inbox_window: Option<Duration>,
) -> sqlx::Result<()> {
    sqlx::query(
        "update onceward.receiver
         set inbox_window = coalesce($4, inbox_window),
            answered_at = case when $3 is null then answered_at else now() end,
            unanswered = case when $3 is null then unanswered else 0 end,
            next_check_at = case when $3 = check_number then now() else next_check_at end
         where sender = $1 and name = $2",
    )
    .bind(sender)
    .bind(receiver)
    .bind(check)
    .bind(inbox_window.map(interval))
    .execute(tx)
    .await?;
    Ok(())
}

/// Lets the next check be sent at once, without waiting for an outstanding one. None means all receivers.
pub(crate) async fn check_now(
    tx: &mut PgConnection,
    sender: &str,
    receiver: Option<&str>,
) -> sqlx::Result<()> {
    sqlx::query(
        "update onceward.receiver set next_check_at = now(), unanswered = 0, check_number = check_number + 1
         where sender = $1 and name = coalesce($2, name)",
    )
    .bind(sender)
    .bind(receiver)
    .execute(tx)
    .await?;
    Ok(())
}

/// The number of each receiver's latest check.
pub(crate) async fn latest_checks(
    tx: &mut PgConnection,
    sender: &str,
) -> sqlx::Result<Vec<(String, i64)>> {
    let latest = "select name, check_number from onceward.receiver where sender = $1";
    sqlx::query_as(latest).bind(sender).fetch_all(tx).await
}
