//! The append-only log of people's decisions. Each is written in the transaction that carries it out.

use onceward_protocol::{Time, text};
use serde::Serialize;
use sqlx::PgConnection;

use crate::row::column;

/// Who decides, and why.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The person's name.
    pub by: String,
    /// Their note.
    pub note: Option<String>,
}

/// Why a decision was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum DecisionError {
    /// It does not fit the state of things. The text gives the cause and the remedy.
    #[error("{0}")]
    Refused(String),
    /// The database failed.
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// Refuses a decision.
pub fn refuse<T>(why: impl Into<String>) -> Result<T, DecisionError> {
    Err(DecisionError::Refused(why.into()))
}

/// What a decision is about.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// The service at which it is made.
    pub service: String,
    /// The operation's sender.
    pub sender: Option<String>,
    /// The operation's ID.
    pub id: Option<String>,
    /// At a sender: the delivery's operation and route.
    pub delivery: Option<(i64, i32)>,
    /// At a receiver: the error record.
    pub record: Option<i64>,
    /// Anything else that a reader of the log needs.
    pub detail: Option<String>,
}

impl Subject {
    /// An operation, as the given service knows it.
    pub fn operation(service: &str, sender: &str, id: &str) -> Self {
        Self {
            service: service.to_owned(),
            sender: Some(sender.to_owned()),
            id: Some(id.to_owned()),
            ..Self::default()
        }
    }
}

/// A logged decision.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
#[allow(missing_docs)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Decision {
    pub at: Time,
    pub action: String,
    #[sqlx(rename = "decided_by")]
    pub by: String,
    pub note: Option<String>,
    pub detail: Option<String>,
}

/// Logs one action on each subject.
pub async fn log(
    tx: &mut PgConnection,
    signature: &Signature,
    action: &str,
    subjects: &[Subject],
) -> sqlx::Result<()> {
    sqlx::query(
        "insert into onceward.decision
            (action, decided_by, note, service, sender, id, operation, route, record, detail)
         select $1, $2, $3, *
         from unnest($4::text[], $5::text[], $6::text[], $7::bigint[], $8::integer[], $9::bigint[], $10::text[])",
    )
    .bind(action)
    .bind(text::error(&signature.by))
    .bind(signature.note.as_deref().map(text::error))
    .bind(column(subjects, |subject| &subject.service))
    .bind(column(subjects, |subject| subject.sender.as_deref()))
    .bind(column(subjects, |subject| subject.id.as_deref()))
    .bind(column(subjects, |subject| subject.delivery.map(|(operation, _)| operation)))
    .bind(column(subjects, |subject| subject.delivery.map(|(_, route)| route)))
    .bind(column(subjects, |subject| subject.record))
    .bind(column(subjects, |subject| subject.detail.as_deref()))
    .execute(tx)
    .await?;
    Ok(())
}

/// A decision with what it was about.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
#[allow(missing_docs)]
pub struct Entry {
    pub key: i64,
    pub service: String,
    pub sender: Option<String>,
    pub id: Option<String>,
    pub record: Option<i64>,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub decision: Decision,
}

/// Up to `limit` decisions of one service or all, newest first, from those whose key is below `before`.
pub async fn list(
    db: &mut PgConnection,
    service: Option<&str>,
    id: Option<&str>,
    before: Option<i64>,
    limit: i64,
) -> sqlx::Result<Vec<Entry>> {
    let page = "select * from onceward.decision
        where ($1::text is null or service = $1) and ($2::text is null or id = $2) and key < $3 order by key desc limit $4";
    sqlx::query_as(page)
        .bind(service)
        .bind(id)
        .bind(before.unwrap_or(i64::MAX))
        .bind(limit)
        .persistent(false)
        .fetch_all(db)
        .await
}
