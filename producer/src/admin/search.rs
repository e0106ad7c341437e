//! Finds operations by their sender and ID alone, for traces and erasures.

use onceward_protocol::Time;
use onceward_runtime::row::column;
use sqlx::{FromRow, PgConnection, QueryBuilder};

use super::operations::Filter;

/// The sender and ID of some operations whose ID starts with `text`, which needs only an index, or
/// else has it anywhere, which reads the outbox.
pub async fn ids(
    db: &mut PgConnection,
    sender: Option<&str>,
    text: &str,
    is_prefix: bool,
    limit: i64,
) -> sqlx::Result<Vec<(String, String)>> {
    let search = match is_prefix {
        // The recursion steps from sender to sender, because the index starts with the sender.
        true => {
            "with recursive known (sender) as (
                select min(sender) from onceward.operation
                union all
                select (select min(o.sender) from onceward.operation o where o.sender > known.sender)
                from known where known.sender is not null
             )
             select known.sender, found.id from known, lateral (
                select id from onceward.operation o
                where o.sender = known.sender and o.id >= $2 and o.id < $2 || '\u{10ffff}' order by id limit $3) found
             where known.sender = coalesce($1, known.sender) order by 2 limit $3"
        }
        false => {
            "select sender, id from onceward.operation
             where sender = coalesce($1, sender) and strpos(id, $2) > 0 limit $3"
        }
    };
    let search = sqlx::query_as(search).bind(sender).bind(text).bind(limit);
    search.persistent(false).fetch_all(db).await
}

/// The sender and ID of up to `limit` operations that match, whatever their deliveries.
pub async fn matching(
    db: &mut PgConnection,
    filter: &Filter,
    limit: i64,
) -> sqlx::Result<Vec<(String, String)>> {
    let mut query = QueryBuilder::new("select sender, id from onceward.operation o where true");
    filter.on_operation(&mut query);
    query.push(" limit ").push_bind(limit);
    query.build_query_as().persistent(false).fetch_all(db).await
}

/// What an erasure needs to know of an operation in the outbox.
#[derive(FromRow)]
pub struct Sent {
    pub sender: String,
    pub id: String,
    pub kind: String,
    pub erased: bool,
    /// When its latest attempt left.
    pub sent_at: Option<Time>,
    /// Whether an attempt has gone to an exchange.
    pub is_published: bool,
    /// A delivery is pending or sent, or it has none yet.
    pub is_moving: bool,
    /// A delivery waits for a decision.
    pub is_stopped: bool,
    /// The Onceward receivers to which an attempt has gone.
    pub receivers: Vec<String>,
    /// The URLs, functions and exchanges to which an attempt has gone.
    pub others: Vec<String>,
}

/// Those of the operations that this outbox has. Each is given as its sender and ID.
pub async fn sent(
    db: &mut PgConnection,
    service: Option<&str>,
    operations: &[(String, String)],
) -> sqlx::Result<Vec<Sent>> {
    sqlx::query_as(
        "select o.sender, o.id, o.type as kind, o.erased, d.*,
            (select max(at) from onceward.attempt where operation = o.key) as sent_at
         from unnest($2::text[], $3::text[]) asked (sender, id), lateral (
            select key, sender, id, type, erased from onceward.operation o where (o.sender, o.id) = (asked.sender, asked.id) limit 1
         ) o, lateral (
            select coalesce(bool_or(state in ('pending', 'sent')), true) as is_moving,
                coalesce(bool_or(state in ('failed', 'uncertain')), false) as is_stopped,
                coalesce(bool_or(attempt > 0 and lane = ':exchange'), false) as is_published,
                coalesce(array_agg(destination) filter (where attempt > 0 and lane not like ':%'), '{}') as receivers,
                coalesce(array_agg(destination) filter (where attempt > 0 and lane like ':%'), '{}') as others
            from onceward.delivery d join onceward.route r on r.key = d.route where d.operation = o.key
         ) d
         where asked.sender = coalesce($1, asked.sender)",
    )
    .bind(service)
    .bind(column(operations, |(sender, _)| sender))
    .bind(column(operations, |(_, id)| id))
    .fetch_all(db)
    .await
}
