//! What a receiver holds of given operations, for traces, erasures and audits.

use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::{Time, pack};
use onceward_runtime::row::{JsonText, column};
use serde::Serialize;
use sqlx::{AssertSqlSafe, FromRow, PgConnection};

use super::RECEIVERS;

/// One operation at one receiver.
#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Reception {
    pub receiver: String,
    #[serde(skip)]
    pub sender: String,
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    #[sqlx(rename = "type")]
    pub kind: String,
    /// `completed`, `rejected` or `cancelled` once it is settled. Until then `replaying`, `open`
    /// or `discarded` for its error record, or `set_aside` while it waits behind a pause.
    pub state: String,
    /// When it was settled, or when it last failed.
    pub at: Option<Time>,
    #[sqlx(try_from = "Option<String>")]
    #[cfg_attr(feature = "_schema", schemars(with = "serde_json::Value"))]
    pub result: JsonText,
    /// The key of its error record. An open one is chosen before a closed one.
    pub record: Option<i64>,
    /// The reason for that record's latest failure.
    pub reason: Option<String>,
    pub error: Option<String>,
    pub failure_count: Option<i32>,
    /// Whether that record waits for a person.
    pub needs_decision: bool,
    /// The ID of the corrected operation that took its place.
    pub amended_as: Option<String>,
    /// How many of its error records have not been erased, and how many of those are open.
    #[serde(skip)]
    pub records: i64,
    #[serde(skip)]
    pub open_records: i64,
    #[serde(skip)]
    pub is_set_aside: bool,
}

/// The receptions of these operations, each given as its sender and ID. With `in_packs`, the
/// records of damaged packs that hold an operation count as its own.
pub async fn find(
    db: &mut PgConnection,
    receiver: Option<&str>,
    operations: &[(String, String)],
    in_packs: bool,
) -> sqlx::Result<Vec<Reception>> {
    let find = format!("with receiver as ({RECEIVERS}) {}", include_str!("sql/receptions.sql"));
    sqlx::query_as(AssertSqlSafe(find))
        .bind(receiver)
        .bind(column(operations, |(sender, _)| sender))
        .bind(column(operations, |(_, id)| id))
        .bind(in_packs.then_some(pack::TYPE))
        .fetch_all(db)
        .await
}

/// How far a receiver has got with what is sent to it.
#[derive(FromRow)]
pub struct Progress {
    pub receiver: String,
    types: Vec<String>,
    caught_up_to: Option<Time>,
}

impl Progress {
    /// Whether it has ever had a handler for this type.
    pub fn handles(&self, kind: &str) -> bool {
        self.types.iter().any(|it| it == kind || it == ANY_TYPE)
    }

    /// Whether a message that was sent at this time may still be in its queues.
    pub fn may_lack(&self, sent_at: Time) -> bool {
        self.caught_up_to.is_none_or(|at| at < sent_at)
    }
}

/// The progress of one receiver, or of all.
pub async fn progress(
    db: &mut PgConnection,
    receiver: Option<&str>,
) -> sqlx::Result<Vec<Progress>> {
    let read = format!("with receiver as ({RECEIVERS}) {}", include_str!("sql/progress.sql"));
    sqlx::query_as(AssertSqlSafe(read)).bind(receiver).fetch_all(db).await
}

/// An operation's inbox row, as far as an audit compares it.
#[derive(FromRow)]
pub struct Settlement {
    /// None if the inbox does not have the operation.
    pub state: Option<String>,
    pub sha256: Option<Vec<u8>>,
    /// Operations first sent up to this time may have been purged.
    pub purged_up_to: Option<Time>,
}

/// One answer for each ID, in the same order.
pub async fn settlements(
    db: &mut PgConnection,
    receiver: &str,
    sender: &str,
    ids: &[&str],
) -> sqlx::Result<Vec<Settlement>> {
    sqlx::query_as(
        "select i.state, i.sha256,
            (select first_sent_at from onceward.purge_mark where (receiver, sender) = ($1, $2)) as purged_up_to
         from unnest($3::text[]) with ordinality asked (id, place) left join lateral (
            select * from onceward.inbox where (receiver, sender, id) = ($1, $2, asked.id) limit 1) i on true
         order by place",
    )
    .bind(receiver)
    .bind(sender)
    .bind(ids)
    .fetch_all(db)
    .await
}
