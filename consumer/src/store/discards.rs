//! Discards records and takes discards back. The caller holds their operations' locks.
//!
//! Each leaves a notice for the sender, so that it learns the outcome without having to ask.

use onceward_protocol::envelope::Envelope;
use onceward_runtime::decision::Subject;
use sqlx::PgConnection;

/// A record that has been changed.
#[derive(sqlx::FromRow)]
pub(crate) struct Changed {
    key: i64,
    receiver: String,
    sender: String,
    id: Option<String>,
}

impl From<Changed> for Subject {
    fn from(Changed { key, receiver, sender, id }: Changed) -> Self {
        Self { service: receiver, sender: Some(sender), id, record: Some(key), ..Self::default() }
    }
}

/// Closes open records, each with a tombstone that keeps its copies out.
///
/// A conflict gets none: its ID belongs to another payload, whose row is kept for longer instead.
/// Nor does one that is too old: it may have been applied, so "cancelled" could be untrue, and the
/// purge mark keeps it out. But whoever amends it has found that it was not.
pub(crate) async fn discard(
    tx: &mut PgConnection,
    keys: &[i64],
    closed_by: &str,
) -> sqlx::Result<Vec<Subject>> {
    let discarded = sqlx::query_as::<_, Changed>(
        "with discarded as (
            update onceward.error_record
            set state = 'discarded', owner = 'operator', closed_at = now(), closed_by = $2, replay_at = null
            where key = any($1) and state = 'open'
            returning *
        ), tombstones as (
            insert into onceward.inbox (receiver, sender, id, type, sha256, first_sent_at, state)
            select receiver, sender, id, type, sha256, first_sent_at, 'cancelled' from discarded
            where identified and reason <> 'conflict' and (reason <> 'too_old' or $2 = 'amend')
            on conflict do nothing
            returning receiver, sender, id, sha256
        ), rivals as (
            update onceward.inbox i set settled_at = now(), first_sent_at = greatest(i.first_sent_at, d.first_sent_at)
            from discarded d
            where (i.receiver, i.sender, i.id) = (d.receiver, d.sender, d.id) and d.reason = 'conflict' and d.identified
        ), notices as (
            insert into onceward.notice (receiver, sender, id, type, sha256, attempt, action)
            select receiver, sender, id, type, sha256, attempt, $2 from discarded
            where wants_receipts and (reason = 'conflict' or (receiver, sender, id, sha256) in (select * from tombstones))
        )
        select key, receiver, sender, id from discarded",
    );
    Ok(discarded
        .bind(keys)
        .bind(closed_by)
        .fetch_all(tx)
        .await?
        .into_iter()
        .map(Into::into)
        .collect())
}

/// Keeps another payload's row for as long as a tombstone of this operation would have stayed.
pub(crate) async fn keep_rival(
    tx: &mut PgConnection,
    receiver: &str,
    operation: &Envelope,
) -> sqlx::Result<()> {
    sqlx::query(
        "update onceward.inbox set settled_at = now(), first_sent_at = greatest(first_sent_at, $4)
         where (receiver, sender, id) = ($1, $2, $3)",
    )
    .bind(receiver)
    .bind(&operation.sender)
    .bind(&operation.id)
    .bind(operation.first_sent)
    .execute(tx)
    .await?;
    Ok(())
}

/// Makes an operation's discards permanent.
pub(crate) async fn seal(
    tx: &mut PgConnection,
    receiver: &str,
    operation: &Envelope,
) -> sqlx::Result<()> {
    sqlx::query(
        "update onceward.error_record set closed_by = 'sender'
         where (receiver, sender, id, sha256) = ($1, $2, $3, $4) and closed_by = 'discard'",
    )
    .bind(receiver)
    .bind(&operation.sender)
    .bind(&operation.id)
    .bind(operation.fingerprint.sha256.0)
    .execute(tx)
    .await?;
    Ok(())
}

/// Opens discarded records again, held for the operator. One that was amended, erased or resolved
/// by its sender stays closed: something else has taken its place.
pub(crate) async fn restore(tx: &mut PgConnection, keys: &[i64]) -> sqlx::Result<Vec<Subject>> {
    let restored = sqlx::query_as::<_, Changed>(
        "with restored as (
            update onceward.error_record set state = 'open', closed_at = null, closed_by = null
            where key in (
                select max(key) from onceward.error_record e
                where key = any($1) and closed_by = 'discard' and not exists (
                    select from onceward.error_record twin
                    where (twin.receiver, twin.sender, twin.id, twin.type, twin.sha256, twin.identified)
                        = (e.receiver, e.sender, e.id, e.type, e.sha256, e.identified) and twin.state = 'open')
                group by receiver, sender, coalesce(id, key::text), type, sha256, identified)
            returning *
        ), tombstones as (
            delete from onceward.inbox i using restored r
            where (i.receiver, i.sender, i.id, i.type, i.sha256) = (r.receiver, r.sender, r.id, r.type, r.sha256)
                and i.state = 'cancelled' and r.identified
        ), notices as (
            insert into onceward.notice (receiver, sender, id, type, sha256, attempt, action)
            select receiver, sender, id, type, sha256, attempt, 'restore' from restored where wants_receipts
        )
        select key, receiver, sender, id from restored",
    );
    Ok(restored.bind(keys).fetch_all(tx).await?.into_iter().map(Into::into).collect())
}
