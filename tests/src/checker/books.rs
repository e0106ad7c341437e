//! Reads the checker's evidence.

use sqlx::FromRow;

use super::Fate;
use crate::Service;

/// Creates the sender's own record, to be written in each transaction that enqueues. `place` rises
/// in commit order.
pub const INTENTIONS: &str = "
    create table intention (
        op text collate \"C\" primary key,
        total int not null,
        fate text not null,
        ordering_key text,
        place bigint not null
    )";

#[derive(FromRow)]
pub(super) struct Intention {
    pub(super) op: String,
    pub(super) total: i32,
    pub(super) fate: Fate,
    pub(super) ordering_key: Option<String>,
}

/// A row of `ledger`.
#[derive(FromRow)]
pub(super) struct Effect {
    pub(super) id: i64,
    pub(super) op: String,
    pub(super) total: Option<i32>,
}

pub(super) struct Books {
    /// In commit order.
    pub(super) intentions: Vec<Intention>,
    /// In the order of writing.
    pub(super) effects: Vec<Effect>,
    /// The ID of each open error record.
    pub(super) parked: Vec<String>,
}

impl Books {
    pub(super) async fn read(sender: &Service, receiver: &Service) -> Self {
        let (intentions, effects, records) = tokio::join!(
            sqlx::query_as("select * from intention order by place").fetch_all(sender.pool()),
            sqlx::query_as("select * from ledger order by id").fetch_all(receiver.pool()),
            receiver.errors(),
        );
        let id = |record: &serde_json::Value| record["id"].as_str().unwrap_or("(no ID)").to_owned();
        Self {
            intentions: intentions.expect("the intentions"),
            effects: effects.expect("the ledger"),
            parked: records.iter().map(id).collect(),
        }
    }
}
