//! Erases what a receiver holds of an operation: bodies, properties, results and error text. Its
//! ID, type and hash stay, so that a repeat is still dropped.

use onceward_protocol::pack;
use onceward_runtime::decision::{self, DecisionError, Signature, Subject, refuse};
use serde::Serialize;
use sqlx::PgConnection;

use crate::store::{discards, inbox};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Erased {
    pub inbox: u64,
    pub errors: u64,
    /// How many of the error records were open. They are discarded, since they cannot be replayed
    /// without their body.
    pub discarded: u64,
}

/// Erases within the caller's transaction.
pub async fn erase(
    tx: &mut PgConnection,
    receiver: &str,
    sender: &str,
    id: &str,
    signature: &Signature,
) -> Result<Erased, DecisionError> {
    inbox::wait_for_locks(tx, &[(receiver, sender, id)]).await?;
    if inbox::peek(tx, receiver, sender, id).await?.1.deferred {
        return refuse(format!(
            "{id:?} waits for a pause to end, or in the backlog of a slow type; erase it once it has run"
        ));
    }
    let forget_result = "update onceward.inbox set result = null, result_cut = false where (receiver, sender, id) = ($1, $2, $3)";
    let inbox = sqlx::query(forget_result)
        .bind(receiver)
        .bind(sender)
        .bind(id)
        .execute(&mut *tx)
        .await?
        .rows_affected();
    // A damaged pack cannot be taken apart, so one that has the ID anywhere in it is erased whole.
    let find = sqlx::query_scalar(
        "select key from onceward.error_record where (receiver, sender, id) = ($1, $2, $3)
         union
         select key from onceward.error_record e where (receiver, sender, id) = ($1, $2, $4) and (
            select position(convert_to($3, 'UTF8') in body) > 0 from onceward.error_message where record = e.key)",
    );
    let find = find.bind(receiver).bind(sender).bind(id).bind(pack::TYPE);
    let keys: Vec<i64> = find.fetch_all(&mut *tx).await?;
    let discarded = empty_records(tx, &keys).await?;
    let records = keys.iter().copied().map(Some).chain((inbox > 0).then_some(None));
    let subjects: Vec<_> = records
        .map(|record| Subject { record, ..Subject::operation(receiver, sender, id) })
        .collect();
    decision::log(tx, signature, "erase", &subjects).await?;
    Ok(Erased { inbox, errors: keys.len() as u64, discarded })
}

/// Erases a record whose message had no ID, within the caller's transaction.
pub async fn erase_unnamed(
    tx: &mut PgConnection,
    key: i64,
    signature: &Signature,
) -> sqlx::Result<()> {
    let lock =
        sqlx::query_scalar("select receiver from onceward.error_record where key = $1 for update");
    let Some(service) = lock.bind(key).fetch_optional(&mut *tx).await? else { return Ok(()) };
    empty_records(tx, &[key]).await?;
    let subject = Subject { service, record: Some(key), ..Subject::default() };
    decision::log(tx, signature, "erase", &[subject]).await
}

/// Returns how many of the records were open, and so had to be discarded.
async fn empty_records(tx: &mut PgConnection, keys: &[i64]) -> sqlx::Result<u64> {
    let discarded = discards::discard(tx, keys, "erase").await?.len() as u64;
    sqlx::query(
        r#"with messages as (
            update onceward.error_message set body = '', properties = '{"headers":{}}', undecodable = null
            where record = any($1)
        ), failures as (
            update onceward.failure set error = '(erased)' where record = any($1)
        )
        update onceward.error_record
        set error = '(erased)', closed_by = case when state = 'discarded' then 'erase' end where key = any($1)"#,
    )
    .bind(keys)
    .execute(&mut *tx)
    .await?;
    Ok(discarded)
}

/// The IDs of an operation's amendments. They hold its data too, so they must be erased with it.
pub async fn amendments(
    tx: &mut PgConnection,
    receiver: &str,
    sender: &str,
    id: &str,
) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar(
        "with recursive copy as (
            select key, id from onceward.error_record where (receiver, sender, id) = ($1, $2, $3)
            union select e.key, e.id from onceward.error_record e join copy on e.amends = copy.key
        )
        select distinct id from copy where id <> $3",
    )
    .bind(receiver)
    .bind(sender)
    .bind(id)
    .fetch_all(tx)
    .await
}
