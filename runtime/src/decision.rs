//! The append-only log of people's decisions. Each is written in the transaction that carries it out.

use onceward_protocol::{Time, text};
use serde::Serialize;
use sqlx::{PgConnection, QueryBuilder};

use crate::job::Job;
use crate::row::column;

/// Who decides, and why.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The person's name.
    pub by: String,
    /// Their note.
    pub note: Option<String>,
    /// The number of the job that the decision is part of.
    pub job: Option<i64>,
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
    /// For a delivery that had stopped: why.
    pub former_reason: Option<&'static str>,
    /// For a delivery that was waiting for a retry: until when.
    pub former_due_at: Option<Time>,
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
    let (first, last) = insert(tx, signature, action, subjects).await?;
    if let Some(job) = signature.job.filter(|_| !subjects.is_empty()) {
        let count = sqlx::query(
            "update onceward.job set matched = matched + $2, changed = changed + $2,
                first_decision = coalesce(first_decision, $3), last_decision = $4
             where number = $1",
        );
        count.bind(job).bind(subjects.len() as i64).bind(first).bind(last).execute(tx).await?;
    }
    Ok(())
}

/// The same, for a job that counts its members itself. Returns the keys of the first and the last row.
pub(crate) async fn insert(
    tx: &mut PgConnection,
    signature: &Signature,
    action: &str,
    subjects: &[Subject],
) -> sqlx::Result<(Option<i64>, Option<i64>)> {
    sqlx::query_as(
        "with logged as (
            insert into onceward.decision
                (action, decided_by, note, job, service, sender, id, operation, route, record, detail,
                former_reason, former_due_at)
            select $1, $2, $3, $13, * from unnest($4::text[], $5::text[], $6::text[], $7::bigint[],
                $8::integer[], $9::bigint[], $10::text[], $11::text[], $12::timestamptz[])
            returning key
         )
         select min(key), max(key) from logged",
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
    .bind(column(subjects, |subject| subject.former_reason))
    .bind(column(subjects, |subject| subject.former_due_at))
    .bind(signature.job)
    .fetch_one(tx)
    .await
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
    /// The key of the bulk decision that it belongs to, and how many that has changed.
    #[sqlx(rename = "job_key")]
    pub job: Option<String>,
    pub members: Option<i64>,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub decision: Decision,
}

/// Which lines of the log.
#[derive(Clone, Copy)]
pub enum Lines<'a> {
    /// One for each thing that was decided on.
    All,
    /// Only one for each bulk decision: that of its first member.
    Collapsed,
    /// Those about the operation with this ID.
    About(&'a str),
    /// The members of a bulk decision.
    Of(&'a Job),
}

/// Up to `limit` decisions of one service or all, newest first, from those whose key is below `before`.
pub async fn list(
    db: &mut PgConnection,
    service: Option<&str>,
    lines: Lines<'_>,
    before: Option<i64>,
    limit: i64,
) -> sqlx::Result<Vec<Entry>> {
    let mut query = QueryBuilder::new(
        "select c.*, j.key as job_key, j.changed as members from (select * from onceward.decision where key < ",
    );
    query.push_bind(before.unwrap_or(i64::MAX));
    if let Some(service) = service {
        query.push(" and service = ").push_bind(service);
    }
    match lines {
        Lines::All => &mut query,
        Lines::Collapsed => {
            query.push(" and (job is null or key in (select first_decision from onceward.job))")
        }
        Lines::About(id) => query.push(" and id = ").push_bind(id),
        Lines::Of(job) => (query.push(" and job = ").push_bind(job.number))
            .push(" and key > ")
            .push_bind(job.members_after(0))
            .push(" and key <= ")
            .push_bind(job.last_decision),
    };
    query.push(" order by key desc limit ").push_bind(limit);
    query.push(
        ") c left join onceward.job j on j.number = c.job and j.changed > 1 order by c.key desc",
    );
    query.build_query_as().persistent(false).fetch_all(db).await
}
