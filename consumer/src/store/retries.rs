//! Keeps the receiver's own retries in line with the terms of the consumers that are running.

use onceward_protocol::Time;
use onceward_runtime::presence::GONE_AFTER;
use onceward_runtime::row::{column, interval};
use sqlx::PgConnection;

use super::errors::Recorded;

/// Each record that is changed takes a slot in PostgreSQL's shared table of locks.
pub(crate) const BATCH: usize = 500;

/// An open record whose last failure was temporary, and that nobody is going to retry.
#[derive(sqlx::FromRow)]
pub(crate) struct Unowned {
    #[sqlx(flatten)]
    pub(crate) record: Recorded,
    /// The last consumer to take it had no handler for its type.
    pub(crate) lacked_handler: bool,
    pub(crate) retry_not_before: Option<Time>,
    pub(crate) found_at: Time,
    #[sqlx(flatten)]
    pub(crate) position: Position,
}

/// A record's place in the order of the search. The default comes before all records.
#[derive(Clone, Default, sqlx::FromRow)]
pub(crate) struct Position {
    sender: String,
    id: String,
    #[sqlx(rename = "type")]
    pub(crate) kind: String,
    sha256: Vec<u8>,
}

/// The next batch of unowned records of the given types, or of any type.
pub(crate) async fn find_unowned(
    db: &mut PgConnection,
    receiver: &str,
    kinds: Option<&[&str]>,
    after: &Position,
) -> sqlx::Result<Vec<Unowned>> {
    sqlx::query_as(include_str!("sql/find_unowned.sql"))
        .bind(receiver)
        .bind(kinds)
        .bind(&after.sender)
        .bind(&after.id)
        .bind(&after.kind)
        .bind(&after.sha256)
        .bind(BATCH as i64)
        .fetch_all(db)
        .await
}

/// Schedules each record for its time, and returns how many were changed. They must have been found
/// on this connection.
pub(crate) async fn adopt(db: &mut PgConnection, due: &[(&Recorded, Time)]) -> sqlx::Result<u64> {
    let adopt = sqlx::query(include_str!("sql/adopt_retries.sql"))
        .bind(column(due, |(record, _)| record.key))
        .bind(column(due, |(record, _)| record.failures))
        .bind(column(due, |(_, at)| *at));
    Ok(adopt.execute(db).await?.rows_affected())
}

/// Cancels one batch of the retries that no running consumer's terms allow, and returns how many.
pub(crate) async fn release(db: &mut PgConnection, receiver: &str) -> sqlx::Result<u64> {
    let release = sqlx::query(include_str!("sql/release_retries.sql"));
    let release = release.bind(receiver).bind(interval(GONE_AFTER)).bind(BATCH as i64);
    Ok(release.execute(db).await?.rows_affected())
}
