//! Finds the types to which a service may still be subscribed. AMQP cannot list bindings.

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
