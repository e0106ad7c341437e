//! Messages of a paused type, and the backlog of a slow one. They wait here, so that the queue
//! moves on for the other types.

use onceward_protocol::properties::Arrival;
use onceward_runtime::row::{column, interval};
use sqlx::postgres::PgRow;
use sqlx::{Connection, FromRow, PgConnection, Row};

use super::errors::{LEASE, read_arrival};
use crate::message::Incoming;

/// Stores messages, each with whether it may have been given to a handler before.
pub(crate) async fn insert(
    tx: &mut PgConnection,
    receiver: &str,
    messages: &[(&Incoming, bool)],
) -> sqlx::Result<()> {
    let (envelopes, arrivals) =
        (column(messages, |(it, _)| &it.envelope), column(messages, |(it, _)| &it.arrival));
    sqlx::query(
        "insert into onceward.deferred (receiver, sender, id, type, taken, queue, exchange, routing_key, properties, body)
         select $1, * from unnest($2, $3, $4, $5, $6, $7, $8, $9, $10)",
    )
    .bind(receiver)
    .bind(column(&envelopes, |envelope| &envelope.sender))
    .bind(column(&envelopes, |envelope| &envelope.id))
    .bind(column(&envelopes, |envelope| &envelope.fingerprint.kind))
    .bind(column(messages, |(_, redelivered)| i32::from(*redelivered)))
    .bind(column(&arrivals, |arrival| &arrival.queue))
    .bind(column(&arrivals, |arrival| arrival.exchange.as_bytes()))
    .bind(column(&arrivals, |arrival| arrival.routing_key.as_bytes()))
    .bind(column(&arrivals, |arrival| arrival.properties.to_json()))
    .bind(column(&arrivals, |arrival| arrival.body.as_slice()))
    .execute(tx)
    .await?;
    Ok(())
}

/// Identifies a row. The key alone would not do, because a failover can give it to another message.
#[derive(sqlx::FromRow)]
pub(crate) struct DeferredRow {
    pub(crate) key: i64,
    sender: String,
    id: String,
    #[sqlx(rename = "type")]
    kind: String,
    body_sha256: Vec<u8>,
}

/// Leases messages whose type is neither paused nor among `except`, each type's oldest first.
pub(crate) async fn lease(
    db: &mut PgConnection,
    receiver: &str,
    except: &[&str],
    limit: usize,
) -> sqlx::Result<Vec<(DeferredRow, Arrival)>> {
    sqlx::query(include_str!("sql/lease_deferred.sql"))
        .bind(receiver)
        .bind(limit as i64)
        .bind(interval(LEASE))
        .bind(except)
        .try_map(|row: PgRow| {
            let redelivered = row.try_get::<i32, _>("taken")? > 1;
            Ok((DeferredRow::from_row(&row)?, Arrival { redelivered, ..read_arrival(&row)? }))
        })
        .fetch_all(db)
        .await
}

/// Deletes the rows of messages that have been settled, as an acknowledgement does at the broker.
pub(crate) async fn remove(
    db: &mut PgConnection,
    receiver: &str,
    rows: &[&DeferredRow],
) -> sqlx::Result<()> {
    let mut tx = db.begin_with(super::BEGIN_IN_HANDLER_SESSION).await?;
    // `is true` hides the other columns from the planner, which leaves it only the primary key.
    sqlx::query(
        "delete from onceward.deferred
         where key = any($1) and (receiver = $2 and (key, sender, id, type, sha256(body)) in (
            select * from unnest($1, $3, $4, $5, $6))) is true",
    )
    .bind(column(rows, |row| row.key))
    .bind(receiver)
    .bind(column(rows, |row| &row.sender))
    .bind(column(rows, |row| &row.id))
    .bind(column(rows, |row| &row.kind))
    .bind(column(rows, |row| row.body_sha256.as_slice()))
    .execute(&mut *tx)
    .await?;
    tx.commit().await
}
