//! The tables that the checker reads.

use sqlx::{AssertSqlSafe, FromRow};

use super::Expected;
use crate::Service;

/// Creates the table in which the sender's application records each operation, in the transaction
/// that enqueues it.
pub const INTENTIONS: &str = "
    create table intention (
        op text collate \"C\" primary key,
        total int not null,
        expected text not null,
        ordering_key text,
        position bigint not null,
        is_grouped boolean not null default true
    )";

/// An operation that was committed.
#[derive(Clone, Debug, FromRow)]
pub struct Intention {
    /// Its ID.
    pub op: String,
    /// The amount that its effect must have.
    pub total: i32,
    /// What should become of it.
    pub expected: Expected,
    /// Its ordering key.
    pub ordering_key: Option<String>,
    /// Rises in commit order.
    pub position: i64,
    /// Which of the load's two types it has.
    pub is_grouped: bool,
}

/// A row of a ledger.
#[derive(Clone, Debug, FromRow)]
pub struct Effect {
    /// Rises in the order of writing.
    pub id: i64,
    /// The ID of the operation that wrote it.
    pub op: String,
    /// The amount.
    pub total: Option<i32>,
}

/// In commit order.
pub(crate) async fn intentions(sender: &Service) -> Vec<Intention> {
    let query = sqlx::query_as("select * from intention order by position");
    query.fetch_all(sender.pool()).await.expect("the intentions")
}

/// In the order of writing.
pub(crate) async fn effects(receiver: &Service, table: &str) -> Vec<Effect> {
    let query = sqlx::query_as(AssertSqlSafe(format!("select * from {table} order by id")));
    query.fetch_all(receiver.pool()).await.expect("the ledger")
}
