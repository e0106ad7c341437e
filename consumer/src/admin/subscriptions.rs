//! Finds the types to which a service may still be subscribed. AMQP cannot list bindings.

use onceward_runtime::presence::GONE_AFTER;
use onceward_runtime::row::interval;
use sqlx::PgConnection;

/// The types that any consumer of this service has ever handled, and those that are parked for lack
/// of a handler. The latter reveal a binding that was declared but that no consumer ever used.
pub async fn known_types(db: &mut PgConnection, receiver: &str) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar(
        "select step from onceward.agreement_post
         where service = $1 and side = 'receive' and terms is not null
         union
         select type from onceward.error_record
         where receiver = $1 and state = 'open' and reason = 'no_handler'
            and octet_length(type) between 1 and 255
         order by 1",
    )
    .bind(receiver)
    .fetch_all(db)
    .await
}

/// The types that the service's running consumers handle. Returns `None` if one of them is of
/// release 0.1.0, which does not report its types.
pub async fn running_types(
    db: &mut PgConnection,
    receiver: &str,
) -> sqlx::Result<Option<Vec<String>>> {
    sqlx::query_scalar(
        "with running as (
            select posts from onceward.worker
            where service = $1 and role = 'consumer' and seen_at > now() - $2
         )
         select array(
            select distinct step from onceward.agreement_post
            where key in (select unnest(posts) from running) and service = $1 and side = 'receive'
            order by step)
         where not exists (select from running where posts = '{}')",
    )
    .bind(receiver)
    .bind(interval(GONE_AFTER))
    .fetch_optional(db)
    .await
}
