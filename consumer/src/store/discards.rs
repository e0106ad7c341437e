//! Discards records and undoes discards. The caller holds their operations' locks.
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

/// Closes open records, each with a tombstone in the inbox that keeps its copies out.
pub(crate) async fn discard(
    tx: &mut PgConnection,
    keys: &[i64],
    closed_by: &str,
) -> sqlx::Result<Vec<Subject>> {
    let discard = sqlx::query_as::<_, Changed>(include_str!("sql/discard.sql"));
    Ok(discard
        .bind(keys)
        .bind(closed_by)
        .fetch_all(tx)
        .await?
        .into_iter()
        .map(Into::into)
        .collect())
}

/// When another payload has the operation's ID, its inbox row stands in for a tombstone. This keeps
/// that row for as long as a tombstone would have stayed.
pub(crate) async fn keep_conflicting_row(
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

/// Makes an operation's discards permanent, so that they cannot be restored.
pub(crate) async fn make_permanent(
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

/// Opens discarded records again, with the operator as their owner. A record that was amended,
/// erased or cancelled by its sender stays closed, because something else has taken its place.
pub(crate) async fn restore(tx: &mut PgConnection, keys: &[i64]) -> sqlx::Result<Vec<Subject>> {
    let restore = sqlx::query_as::<_, Changed>(include_str!("sql/undo_discard.sql"));
    Ok(restore.bind(keys).fetch_all(tx).await?.into_iter().map(Into::into).collect())
}
