//! Finds an ID in the inbox when its sender is not known.

use sqlx::PgConnection;

/// The receiver and sender of each settled operation with this ID.
pub async fn settled(
    db: &mut PgConnection,
    receiver: Option<&str>,
    id: &str,
) -> sqlx::Result<Vec<(String, String)>> {
    // The primary key is (receiver, sender, id). This steps through its distinct pairs of receiver
    // and sender and looks the ID up under each, so the inbox needs no second index.
    sqlx::query_as(
        "with recursive pair as (
            (select receiver, sender from onceward.inbox order by 1, 2 limit 1)
            union all
            select next.* from pair, lateral (
                select receiver, sender from onceward.inbox i
                where (i.receiver, i.sender) > (pair.receiver, pair.sender) order by 1, 2 limit 1) next
         )
         select receiver, sender from pair, lateral (
            select from onceward.inbox i
            where (i.receiver, i.sender, i.id) = (pair.receiver, pair.sender, $2) limit 1) found
         where receiver = coalesce($1, receiver) limit 50",
    )
    .bind(receiver)
    .bind(id)
    .fetch_all(db)
    .await
}
