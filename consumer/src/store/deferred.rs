//! Messages of a paused type. They wait here, so that the queue moves on for the other types.

use onceward_protocol::properties::Arrival;
use onceward_runtime::row::interval;
use sqlx::postgres::PgRow;
use sqlx::{Connection, PgConnection, Row};

use super::errors::{REPLAY_LEASE, read_arrival};
use crate::message::Incoming;

pub(crate) async fn put(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Incoming,
    redelivered: bool,
) -> sqlx::Result<()> {
    let Incoming { arrival, envelope, .. } = message;
    sqlx::query(
        "insert into onceward.deferred (receiver, sender, id, type, taken, queue, exchange, routing_key, properties, body)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    )
    .bind(receiver)
    .bind(&envelope.sender)
    .bind(&envelope.id)
    .bind(&envelope.fingerprint.kind)
    .bind(i32::from(redelivered))
    .bind(&arrival.queue)
    .bind(arrival.exchange.as_bytes())
    .bind(arrival.routing_key.as_bytes())
    .bind(arrival.properties.to_json())
    .bind(&arrival.body)
    .execute(tx)
    .await?;
    Ok(())
}

/// Takes those whose pause has ended, oldest first. It skips from type to type, so that a heap
/// that is still paused costs one probe.
pub(crate) async fn take(
    db: &mut PgConnection,
    receiver: &str,
    limit: usize,
) -> sqlx::Result<Vec<(i64, Arrival)>> {
    sqlx::query(
        "with recursive kind (type) as (
            select min(type) from onceward.deferred where receiver = $1 and due_at > '-infinity'
            union all
            select (select min(w.type) from onceward.deferred w where w.receiver = $1 and w.type > kind.type
                        and w.due_at > '-infinity')
            from kind where kind.type is not null
        ), leased as (
            update onceward.deferred set due_at = now() + $3, taken = taken + 1
            where key = any(array(
                select due.key from kind, lateral (
                    select key from onceward.deferred w where w.receiver = $1 and w.type = kind.type
                        and w.due_at > '-infinity' and w.due_at <= now()
                    order by w.due_at, w.key limit $2 for update skip locked
                ) due
                where not array[kind.type, '*'] && array(
                    select p.type from onceward.pause p where p.service = $1 and p.side = 'receive')
                limit $2))
            returning *
        )
        select *, null::bytea as undecodable from leased order by key",
    )
    .bind(receiver)
    .bind(limit as i64)
    .bind(interval(REPLAY_LEASE))
    .try_map(|row: PgRow| {
        let redelivered = row.try_get::<i32, _>("taken")? > 1;
        Ok((row.try_get("key")?, Arrival { redelivered, ..read_arrival(&row)? }))
    })
    .fetch_all(db)
    .await
}

/// The counterpart of an ack.
pub(crate) async fn remove(db: &mut PgConnection, key: i64) -> sqlx::Result<()> {
    let mut tx = db.begin_with(super::BEGIN).await?;
    sqlx::query("delete from onceward.deferred where key = $1").bind(key).execute(&mut *tx).await?;
    tx.commit().await
}
