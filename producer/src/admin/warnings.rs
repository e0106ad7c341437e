//! What needs a person's attention on the sending side.

use onceward_runtime::Warning;
use onceward_runtime::presence::GONE_AFTER;
use onceward_runtime::row::interval;
use sqlx::PgConnection;

/// The warnings of one service, or of every service in the database.
pub async fn all(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<Warning>> {
    let mut warnings = stalled_relays(db, service).await?;
    warnings.extend(refused_destinations(db, service).await?);
    Ok(warnings)
}

async fn stalled_relays(
    db: &mut PgConnection,
    service: Option<&str>,
) -> sqlx::Result<Vec<Warning>> {
    let stalled: Vec<(String, String, String)> =
        sqlx::query_as(include_str!("sql/stalled_relays.sql"))
            .bind(service)
            .bind(interval(GONE_AFTER))
            .fetch_all(db)
            .await?;
    let warning = |(relay, sender, problems)| {
        Warning::failure(
            format!(
                "operations of {sender} are overdue, and its relay {relay} is not making progress ({problems})"
            ),
            "remove that cause, and the relay will go on by itself",
        )
    };
    Ok(stalled.into_iter().map(warning).collect())
}

async fn refused_destinations(
    db: &mut PgConnection,
    service: Option<&str>,
) -> sqlx::Result<Vec<Warning>> {
    let refused: Vec<(String, String, String)> = sqlx::query_as(
        "select sender, key, max(value) from onceward.relay, jsonb_each_text(refused)
         where sender = coalesce($1, sender) and not has_stopped and seen_at > now() - $2
         group by 1, 2 order by 1, 2",
    )
    .bind(service)
    .bind(interval(GONE_AFTER))
    .fetch_all(db)
    .await?;
    let warning = |(sender, destination, reason)| {
        Warning::failure(
            format!(
                "deliveries from {sender} to {destination} wait, because RabbitMQ refuses to declare its queue or exchange ({reason})"
            ),
            "if it exists with other arguments, empty and delete it, and the relay will declare it again; \
             if the account may not declare, set `declare = false` and run `onceward topology` with one that may",
        )
    };
    Ok(refused.into_iter().map(warning).collect())
}
