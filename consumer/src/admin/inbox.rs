//! Shows the state of one operation at a receiver, and reopens an operation that was rejected.

mod list;

use onceward_protocol::identity::Hash;
use onceward_protocol::receipt::{Reason, Status};
use onceward_protocol::result::StoredResult;
use onceward_runtime::decision::{self, DecisionError, Signature, Subject, refuse};
use serde::Serialize;
use serde_json::value::RawValue;
use sqlx::{Connection, PgConnection};

pub use self::list::{Filter, Received, list};
use crate::store::{self, inbox};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Standing {
    pub receiver: String,
    pub sender: String,
    pub id: String,
    #[cfg_attr(feature = "_schema", schemars(with = "String"))]
    pub state: Status,
    pub result: Option<Box<RawValue>>,
    pub result_cut: bool,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    #[cfg_attr(feature = "_schema", schemars(with = "Option<String>"))]
    pub sha256: Option<Hash>,
    #[cfg_attr(feature = "_schema", schemars(with = "Option<String>"))]
    pub reason: Option<Reason>,
    pub error: Option<String>,
    /// The keys of its open error records.
    pub errors: Vec<i64>,
    /// Operations first sent up to this time may have been applied and since forgotten.
    pub purged_up_to: Option<onceward_protocol::Time>,
}

pub async fn show(
    db: &mut PgConnection,
    receiver: &str,
    sender: &str,
    id: &str,
) -> sqlx::Result<Standing> {
    let (is_free, known) = inbox::peek(db, receiver, sender, id).await?;
    let answer = known.status(!is_free);
    let settled = known.settled.as_ref().map(|(fingerprint, _)| fingerprint);
    let fingerprint = settled.or(known.records.first().map(|record| &record.fingerprint));
    Ok(Standing {
        receiver: receiver.to_owned(),
        sender: sender.to_owned(),
        id: id.to_owned(),
        state: answer.status,
        result: answer.result.as_ref().and_then(StoredResult::raw),
        result_cut: answer.result.is_some_and(|result| result.cut),
        kind: fingerprint.map(|fingerprint| fingerprint.kind.clone()),
        sha256: fingerprint.map(|fingerprint| fingerprint.sha256),
        reason: answer.reason,
        error: answer.error,
        errors: known.records.iter().map(|record| record.key).collect(),
        purged_up_to: known.purged_up_to,
    })
}

/// Forgets a rejection, so that the handler runs when the operation is next published.
pub async fn reopen(
    db: &mut PgConnection,
    receiver: &str,
    sender: &str,
    id: &str,
    signature: &Signature,
    dry_run: bool,
) -> Result<(), DecisionError> {
    let mut tx = db.begin_with(store::BEGIN).await?;
    inbox::wait_for_locks(&mut tx, &[(receiver, sender, id)]).await?;
    if !inbox::reopen(&mut tx, receiver, sender, id).await? {
        return refuse(format!("{id:?} is not rejected here, so there is nothing to reopen"));
    }
    decision::log(&mut tx, signature, "reopen", &[Subject::operation(receiver, sender, id)])
        .await?;
    Ok(if dry_run { tx.rollback().await } else { tx.commit().await }?)
}
