//! Which operation caused which, as far as this outbox has recorded it.

use onceward_protocol::Time;
use onceward_runtime::row::column;
use sqlx::{FromRow, PgConnection};

/// An operation in this outbox, and one that caused it.
#[derive(Clone, Debug, FromRow)]
pub struct Link {
    pub cause_sender: String,
    pub cause_id: String,
    pub sender: String,
    pub id: String,
    /// `handler`, `batch`, `outcome` or `compensation`.
    pub via: String,
    /// Whether the operation has a delivery that waits for a decision. Only [`caused`] tells.
    #[sqlx(default)]
    pub is_stopped: bool,
}

/// What each of these operations has caused here, oldest first and at most `limit` for each. An
/// operation is given as its sender and ID.
pub async fn caused(
    db: &mut PgConnection,
    service: Option<&str>,
    operations: &[(String, String)],
    limit: i64,
) -> sqlx::Result<Vec<Link>> {
    sqlx::query_as(include_str!("sql/caused.sql"))
        .bind(service)
        .bind(column(operations, |(sender, _)| sender))
        .bind(column(operations, |(_, id)| id))
        .bind(limit)
        .fetch_all(db)
        .await
}

/// What caused an operation in this outbox. For a batch handler, that is the batch's first message.
pub async fn cause_of(db: &mut PgConnection, sender: &str, id: &str) -> sqlx::Result<Option<Link>> {
    sqlx::query_as(
        "select o.sender, o.id, coalesce(c.sender, o.sender) as cause_sender, coalesce(c.id, o.compensates) as cause_id,
            case when c.id is null then 'compensation' when c.receiver is null then 'outcome'
                when c.is_batch then 'batch' else 'handler' end as via
         from onceward.operation o left join onceward.cause c on c.operation = o.key
         where (o.sender, o.id) = ($1, $2) and coalesce(c.id, o.compensates) is not null",
    )
    .bind(sender)
    .bind(id)
    .fetch_optional(db)
    .await
}

/// For each sender that has purged any operation, the latest time at which one of those was enqueued.
pub async fn purge_marks(
    db: &mut PgConnection,
    sender: Option<&str>,
) -> sqlx::Result<Vec<(String, Time)>> {
    let marks = "select sender, enqueued_at from onceward.outbox_purge_mark where sender = coalesce($1, sender)";
    sqlx::query_as(marks).bind(sender).fetch_all(db).await
}
