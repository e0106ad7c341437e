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
use sqlx::{FromRow, PgConnection, Row};

use crate::message::{DAMAGED_PROPERTIES, Incoming};

/// A record keeps its first failure and this many of the latest.
const FAILURES_KEPT: i32 = 99;
/// How long a message from the database is left to the consumer that took it, before another may.
pub(super) const LEASE: Duration = Duration::from_secs(5);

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

/// A record, and what its retries depend on.
#[derive(Clone, Copy, sqlx::FromRow)]
pub(crate) struct Recorded {
    pub(crate) key: i64,
    pub(crate) failures: i32,
    pub(crate) first_failed_at: Time,
    pub(crate) last_failed_at: Time,
}

/// Adds a failure to a message's record. `existing` gives that record's key and number of failures,
/// and without it a new record is made. Returns `None` if the existing record has changed since.
pub(crate) async fn record(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Incoming,
    existing: Option<(i64, i32)>,
    entry: &Entry<'_>,
) -> sqlx::Result<Option<Recorded>> {
    let (key, failures) = match existing {
        Some(existing) => existing,
        None => (insert(tx, receiver, message, message.defect.is_none()).await?, 0),
    };
    let error = text::error(entry.error);
    sqlx::query_as(include_str!("sql/record_failure.sql"))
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

/// Stores a message under a record that has no failure yet. Unless the record `is_identified`, its
/// ID is only for display, and admission does not see it.
pub(crate) async fn insert(
    tx: &mut PgConnection,
    receiver: &str,
    Incoming { arrival, envelope, .. }: &Incoming,
    is_identified: bool,
) -> sqlx::Result<i64> {
    sqlx::query_scalar(include_str!("sql/insert_error_record.sql"))
        .bind(receiver)
        .bind(&envelope.sender)
        .bind(&envelope.id)
        .bind(&envelope.fingerprint.kind)
        .bind(envelope.fingerprint.sha256.0)
        .bind(is_identified)
        .bind(is_identified && envelope.sender_owns_retries)
        .bind(envelope.first_sent)
        .bind(&arrival.queue)
        .bind(arrival.exchange.as_bytes())
        .bind(arrival.routing_key.as_bytes())
        .bind(arrival.properties.to_json())
        .bind(&arrival.undecodable)
        .bind(&arrival.body)
        .fetch_one(tx)
        .await
}

/// The name of the error group, which all records with the same cause share.
fn group(kind: &str, reason: Reason, error: &str) -> String {
    let cause = format!("{kind}\0{reason}\0{}", text::shape(error));
    Hash::of(cause.as_bytes()).to_string()[..10].to_owned()
}

/// Finds the open record of an earlier copy of a defective message. A message without an ID never
/// has one, because two equal bodies may be two separate requests.
pub(crate) async fn find_unidentified(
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

/// Makes this receiver the record's owner, and schedules its next try.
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

/// A record as it was when it was read.
#[derive(Clone, Copy, PartialEq, sqlx::FromRow)]
pub(crate) struct RecordVersion {
    pub(crate) key: i64,
    /// A higher number shows that the message has run since.
    pub(crate) failures: i32,
    /// Another time shows that a failover has given the key to another record.
    first_failed_at: Time,
}

/// Locks a record's row. Returns false unless the record is open and is still that version.
pub(crate) async fn lock_version(
    tx: &mut PgConnection,
    record: &RecordVersion,
) -> sqlx::Result<bool> {
    let lock = sqlx::query(
        "select from onceward.error_record
         where key = $1 and (failures, first_failed_at) = ($2, $3) and closed_at is null for update",
    );
    let lock = lock.bind(record.key).bind(record.failures).bind(record.first_failed_at);
    Ok(lock.execute(tx).await?.rows_affected() > 0)
}

/// A record that is due to be replayed.
pub(crate) struct Replay {
    pub(crate) record: RecordVersion,
    pub(crate) position: ReplayCursor,
    pub(crate) attempt: Option<i32>,
    /// The sender, ID and fingerprint that it is filed under, if its message named an operation.
    pub(crate) identity: Option<(String, String, Fingerprint)>,
}

/// A place in the order of replays: a due time and a key.
pub(crate) type ReplayCursor = (Time, i64);

/// Leases due replays of the given types, or of any type. The lease only saves work. If two
/// consumers take one record, the second finds under the operation's lock that it has run since.
pub(crate) async fn lease_replays(
    db: &mut PgConnection,
    receiver: &str,
    kinds: Option<&[&str]>,
    listens: bool,
    after: Option<ReplayCursor>,
    limit: usize,
) -> sqlx::Result<Vec<(Replay, Arrival)>> {
    let read = |row: PgRow| {
        let identity = || -> sqlx::Result<_> {
            let sha256 = Hash(row.try_get("sha256")?);
            let fingerprint = Fingerprint { kind: row.try_get("type")?, sha256 };
            Ok((row.try_get("sender")?, row.try_get("id")?, fingerprint))
        };
        let record = RecordVersion::from_row(&row)?;
        let replay = Replay {
            record,
            position: (row.try_get("due_at")?, record.key),
            attempt: row.try_get("attempt")?,
            // An identity that cannot be read counts as none. The message itself then decides.
            identity: if row.try_get("identified")? { identity().ok() } else { None },
        };
        Ok((replay, read_arrival(&row)?))
    };
    sqlx::query(include_str!("sql/lease_replays.sql"))
        .bind(receiver)
        .bind(kinds)
        .bind(listens)
        .bind(after.map(|(due_at, _)| due_at))
        .bind(after.map_or(0, |(_, key)| key))
        .bind(limit as i64)
        .bind(interval(LEASE))
        .try_map(read)
        .fetch_all(db)
        .await
}

/// Reads a row of `error_message` or `deferred`. If the row is missing or its properties cannot be
/// read, the message is undecodable. It is then parked like any other, and holds up nothing else.
pub(crate) fn read_arrival(row: &PgRow) -> sqlx::Result<Arrival> {
    let bytes = |column| row.try_get::<Option<Vec<u8>>, _>(column).map(Option::unwrap_or_default);
    let name = |column| bytes(column).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let properties =
        row.try_get::<Option<&str>, _>("properties")?.and_then(|it| Properties::from_json(it).ok());
    Ok(Arrival {
        queue: row.try_get::<Option<String>, _>("queue")?.unwrap_or_default(),
        exchange: name("exchange")?,
        routing_key: name("routing_key")?,
        redelivered: true,
        undecodable: match properties {
            Some(_) => row.try_get("undecodable")?,
            None => Some(DAMAGED_PROPERTIES.to_vec()),
        },
        properties: properties.unwrap_or_default(),
        body: bytes("body")?,
    })
}
