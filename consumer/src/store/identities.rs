//! Lets a record's identity follow its message, which a changed `[[listen]]` may read differently.
//!
//! Admission finds a record by its identity, so that must be right before a replay can run.

use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::Owner;
use sqlx::{Connection, PgConnection};

use super::errors::Replay;
use super::inbox;

/// What came of giving a record another identity.
pub(crate) enum Change {
    Made,
    /// Somebody is at work on it, or on its twin. The replay's lease will bring it back.
    NotNow,
    /// The open record with this key already holds the same operation.
    Twin(i64),
}

pub(crate) async fn change(
    db: &mut PgConnection,
    receiver: &str,
    record: &Replay,
    new: &Envelope,
) -> sqlx::Result<Change> {
    let mut tx = db.begin_with(super::BEGIN).await?;
    let change = change_under_locks(&mut tx, receiver, record, new).await?;
    tx.commit().await?;
    Ok(change)
}

async fn change_under_locks(
    tx: &mut PgConnection,
    receiver: &str,
    record: &Replay,
    new: &Envelope,
) -> sqlx::Result<Change> {
    if let Some((sender, id, _)) = record.identity.clone()
        && inbox::lock(tx, receiver, &Envelope { sender, id, ..new.clone() }).await?.is_none()
    {
        return Ok(Change::NotNow);
    }
    let Some(known) = inbox::lock(tx, receiver, new).await? else { return Ok(Change::NotNow) };
    if let Some(twin) = known.record_of(&new.fingerprint).filter(|twin| twin.key != record.key) {
        let is_about_to_run = twin.replaying && twin.owner == Owner::Operator;
        return Ok(if is_about_to_run { Change::NotNow } else { Change::Twin(twin.key) });
    }
    let changed = sqlx::query(
        "update onceward.error_record
         set sender = $3, id = $4, type = $5, sha256 = $6, identified = true, wants_receipts = $7
         where key = $1 and failures = $2 and state = 'open'",
    )
    .bind(record.key)
    .bind(record.failures)
    .bind(&new.sender)
    .bind(&new.id)
    .bind(&new.fingerprint.kind)
    .bind(new.fingerprint.sha256.0)
    .bind(new.sender_owns_retries)
    .execute(tx)
    .await?;
    Ok(if changed.rows_affected() > 0 { Change::Made } else { Change::NotNow })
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
