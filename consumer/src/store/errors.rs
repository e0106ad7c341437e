//! Writes to the error store. It accepts anything, and never alters a message that it has kept.

use std::time::Duration;

use onceward_protocol::envelope::Envelope;
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::properties::{Arrival, Properties};
use onceward_protocol::receipt::{Owner, Reason};
use onceward_protocol::{Time, text};
use onceward_runtime::row::interval;
use onceward_runtime::worker_name;
use sqlx::postgres::PgRow;
use sqlx::{PgConnection, Row};

use crate::message::Incoming;

/// A record keeps its first failure and this many of the latest.
const FAILURES_KEPT: i32 = 99;
/// How long a replay that has been taken is left to its consumer before another may take it.
pub(super) const REPLAY_LEASE: Duration = Duration::from_secs(5);

/// One failure, to be recorded.
pub(crate) struct Entry<'a> {
    pub(crate) reason: Reason,
    pub(crate) error: &'a str,
    pub(crate) retry_after: Option<Duration>,
    /// Who may try again.
    pub(crate) owner: Owner,
    /// Who made this try.
    pub(crate) tried_by: Owner,
}

#[derive(sqlx::FromRow)]
pub(crate) struct Recorded {
    pub(crate) key: i64,
    pub(crate) failures: i32,
    pub(crate) first_failed_at: Time,
    pub(crate) last_failed_at: Time,
}

/// Adds a failure to the message's record, which is made unless `existing` gives its key and its
/// number of failures. None if that record has changed since.
pub(crate) async fn record(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Incoming,
    existing: Option<(i64, i32)>,
    entry: &Entry<'_>,
) -> sqlx::Result<Option<Recorded>> {
    let (key, failures) = match existing {
        Some(existing) => existing,
        None => (keep(tx, receiver, message).await?, 0),
    };
    let error = text::error(entry.error);
    sqlx::query_as(
        "with record as (
            update onceward.error_record
            set failures = failures + 1, reason = $3, error = $4, error_group = $5, attempt = greatest(attempt, $6),
                owner = case when owner = 'operator' then owner else $7 end,
                last_failed_at = now(), retry_not_before = now() + $8, replay_at = null
            where key = $1 and failures = $2 and state = 'open'
            returning *
        ), logged as (
            insert into onceward.failure (record, number, attempt, tried_by, reason, error, worker)
            select key, failures, $6, $9, reason, error, $10 from record
        ), trimmed as (
            delete from onceward.failure where record = $1 and number = (select failures from record) - $11 and number > 1
        )
        select key, failures, first_failed_at, last_failed_at from record",
    )
    .bind(key)
    .bind(failures)
    .bind(<&str>::from(entry.reason))
    .bind(&error)
    .bind(group(&message.envelope.fingerprint.kind, entry.reason, &error))
    .bind(message.envelope.attempt)
    .bind(<&str>::from(entry.owner))
    .bind(entry.retry_after.map(interval))
    .bind(<&str>::from(entry.tried_by))
    .bind(worker_name())
    .bind(FAILURES_KEPT)
    .fetch_optional(tx)
    .await
}

/// Stores the message under a record that has no failure yet.
pub(crate) async fn keep(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Incoming,
) -> sqlx::Result<i64> {
    let Incoming { arrival, envelope, defect, .. } = message;
    sqlx::query_scalar(
        "with record as (
            insert into onceward.error_record
                (receiver, sender, id, type, sha256, identified, wants_receipts, first_sent_at,
                 failures, owner, reason, error, error_group)
            values ($1, $2, nullif($3, ''), $4, $5, $6, $13, $14, 0, 'nobody', '', '', '')
            returning key
        )
        insert into onceward.error_message (record, queue, exchange, routing_key, properties, undecodable, body)
        select key, $7, $8, $9, $10, $11, $12 from record
        returning record",
    )
    .bind(receiver)
    .bind(&envelope.sender)
    .bind(&envelope.id)
    .bind(&envelope.fingerprint.kind)
    .bind(envelope.fingerprint.sha256.0)
    .bind(defect.is_none())
    .bind(&arrival.queue)
    .bind(arrival.exchange.as_bytes())
    .bind(arrival.routing_key.as_bytes())
    .bind(arrival.properties.to_json())
    .bind(&arrival.undecodable)
    .bind(&arrival.body)
.bind(envelope.sender_owns_retries).bind(envelope.first_sent)
    .fetch_one(tx)
    .await
}

/// The name that records with one cause share.
fn group(kind: &str, reason: Reason, error: &str) -> String {
    let cause = format!("{kind}\0{reason}\0{}", text::shape(error));
    Hash::of(cause.as_bytes()).to_string()[..10].to_owned()
}

/// The open record of the same defective message. One without an ID has no twin: two equal bodies
/// may be two intentions.
pub(crate) async fn unidentified_twin(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Envelope,
) -> sqlx::Result<Option<(i64, i32)>> {
    sqlx::query_as(
        "select key, failures from onceward.error_record
         where (receiver, sender, id, type, sha256) = ($1, $2, $3, $4, $5) and state = 'open' and not identified
         for update",
    )
    .bind(receiver)
    .bind(&message.sender)
    .bind(&message.id)
    .bind(&message.fingerprint.kind)
    .bind(message.fingerprint.sha256.0)
    .fetch_optional(tx)
    .await
}

/// Closes a record whose operation has been settled.
pub(crate) async fn resolve(tx: &mut PgConnection, key: i64) -> sqlx::Result<()> {
    let close = "update onceward.error_record set state = 'resolved', closed_at = now(), replay_at = null where key = $1";
    sqlx::query(close).bind(key).execute(tx).await?;
    Ok(())
}

/// Has this receiver try the record again.
pub(crate) async fn schedule_retry(tx: &mut PgConnection, key: i64, at: Time) -> sqlx::Result<()> {
    let schedule =
        "update onceward.error_record set owner = 'receiver', replay_at = $2 where key = $1";
    sqlx::query(schedule).bind(key).bind(at).execute(tx).await?;
    Ok(())
}

/// Leaves a record to the sender that has claimed its retries, unless a person has taken it.
pub(crate) async fn yield_to_sender(tx: &mut PgConnection, key: i64) -> sqlx::Result<()> {
    let update = "update onceward.error_record set owner = 'sender', replay_at = null
        where key = $1 and owner in ('receiver', 'nobody')";
    sqlx::query(update).bind(key).execute(tx).await?;
    Ok(())
}

/// A record that is due to be replayed.
pub(crate) struct Replay {
    pub(crate) key: i64,
    pub(crate) failures: i32,
    pub(crate) attempt: Option<i32>,
    /// The sender, ID and fingerprint that it is filed under, if its message named an operation.
    pub(crate) identity: Option<(String, String, Fingerprint)>,
}

/// Takes due replays of the given types, or of any. The lease only spares work: if two consumers
/// take one record, the second finds it stale under the operation's lock.
///
/// A consumer that `listens` also takes those whose type it may read differently.
pub(crate) async fn take_replays(
    db: &mut PgConnection,
    receiver: &str,
    kinds: Option<&[&str]>,
    listens: bool,
    limit: usize,
) -> sqlx::Result<Vec<(Replay, Arrival)>> {
    sqlx::query(
        "with taken as (
            update onceward.error_record set replay_at = now() + $4
            where key = any(array(
                select key from onceward.error_record
                where receiver = $1 and replay_at <= now()
                    and ($2::text[] is null or type = any($2) or not identified
                        or $5 and reason in ('no_handler', 'imported'))
                    and not array[type, '*'] && array(
                        select p.type from onceward.pause p where p.service = $1 and p.side = 'receive')
                order by replay_at, key limit $3 for update skip locked))
            returning key, failures, attempt, identified, sender, id, type, sha256
        )
        select * from taken, lateral (select * from onceward.error_message where record = key limit 1) message order by key",
    )
    .bind(receiver)
    .bind(kinds)
    .bind(limit as i64)
    .bind(interval(REPLAY_LEASE))
    .bind(listens)
    .try_map(|row: PgRow| {
        let identity = || -> sqlx::Result<_> {
            let fingerprint = Fingerprint { kind: row.try_get("type")?, sha256: Hash(row.try_get("sha256")?) };
            Ok((row.try_get("sender")?, row.try_get("id")?, fingerprint))
        };
        let replay = Replay {
            key: row.try_get("key")?,
            failures: row.try_get("failures")?,
            attempt: row.try_get("attempt")?,
            identity: row.try_get::<bool, _>("identified")?.then(identity).transpose()?,
        };
        Ok((replay, read_arrival(&row)?))
    })
    .fetch_all(db)
    .await
}

/// Reads a row of `error_message`.
pub(crate) fn read_arrival(row: &PgRow) -> sqlx::Result<Arrival> {
    let name = |column| {
        row.try_get::<&[u8], _>(column).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    };
    Ok(Arrival {
        queue: row.try_get("queue")?,
        exchange: name("exchange")?,
        routing_key: name("routing_key")?,
        redelivered: true,
        properties: Properties::from_json(row.try_get("properties")?)
            .map_err(|error| sqlx::Error::Decode(error.into()))?,
        undecodable: row.try_get("undecodable")?,
        body: row.try_get("body")?,
    })
}
