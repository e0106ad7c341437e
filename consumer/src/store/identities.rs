//! Changes a record's identity when a changed `[[listen]]` reads its message differently.
//!
//! Admission finds a record by its identity, so that must be right before a replay can run.

use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::Owner;
use sqlx::{Connection, PgConnection};

use super::errors::{self, Replay};
use super::inbox;

/// What came of giving a record another identity.
pub(crate) enum Change {
    Made,
    /// Somebody is working on it, or on a copy of it. It is due again when its lease ends.
    NotNow,
    /// The open record with this key already holds the same operation.
    Duplicate(i64),
}

pub(crate) async fn change(
    db: &mut PgConnection,
    receiver: &str,
    replay: &Replay,
    new: &Envelope,
) -> sqlx::Result<Change> {
    let mut tx = db.begin_with(super::BEGIN).await?;
    let change = change_under_locks(&mut tx, receiver, replay, new).await?;
    tx.commit().await?;
    Ok(change)
}

async fn change_under_locks(
    tx: &mut PgConnection,
    receiver: &str,
    replay: &Replay,
    new: &Envelope,
) -> sqlx::Result<Change> {
    if let Some((sender, id, _)) = replay.identity.clone()
        && inbox::lock(tx, receiver, &Envelope { sender, id, ..new.clone() }).await?.is_none()
    {
        return Ok(Change::NotNow);
    }
    let Some(known) = inbox::lock(tx, receiver, new).await? else { return Ok(Change::NotNow) };
    if let Some(other) =
        known.record_of(&new.fingerprint).filter(|other| other.key != replay.record.key)
    {
        let is_about_to_run = other.replaying && other.owner == Owner::Operator;
        return Ok(if is_about_to_run { Change::NotNow } else { Change::Duplicate(other.key) });
    }
    if !errors::lock_version(tx, &replay.record).await? {
        return Ok(Change::NotNow);
    }
    sqlx::query(
        "update onceward.error_record
         set sender = $2, id = $3, type = $4, sha256 = $5, identified = true, wants_receipts = $6
         where key = $1",
    )
    .bind(replay.record.key)
    .bind(&new.sender)
    .bind(&new.id)
    .bind(&new.fingerprint.kind)
    .bind(new.fingerprint.sha256.0)
    .bind(new.sender_owns_retries)
    .execute(tx)
    .await?;
    Ok(Change::Made)
}

/// Whether the record stands for another operation than this one.
pub(crate) async fn differs(
    tx: &mut PgConnection,
    key: i64,
    envelope: &Envelope,
) -> sqlx::Result<bool> {
    sqlx::query_scalar(
        "select identified and (sender, id, type, sha256) <> ($2, $3, $4, $5)
         from onceward.error_record where key = $1",
    )
    .bind(key)
    .bind(&envelope.sender)
    .bind(&envelope.id)
    .bind(&envelope.fingerprint.kind)
    .bind(envelope.fingerprint.sha256.0)
    .fetch_one(tx)
    .await
}
