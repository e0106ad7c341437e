//! Reads the error store.

mod filter;

use base64::prelude::{BASE64_STANDARD, Engine};
use onceward_protocol::Time;
use onceward_protocol::properties::Arrival;
use onceward_runtime::decision::Decision;
use onceward_runtime::row::JsonText;
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::{FromRow, PgConnection};

pub use self::filter::{Filter, StateFilter};
use crate::store::errors::read_arrival;

#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema), schemars(rename = "Record"))]
pub struct Summary {
    pub key: i64,
    pub receiver: String,
    pub sender: String,
    pub id: Option<String>,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    pub sha256: String,
    /// `open`, `replaying`, `resolved` or `discarded`.
    pub state: String,
    /// Who may try it again.
    pub owner: String,
    pub reason: String,
    pub error: String,
    pub group: String,
    pub failure_count: i32,
    pub first_failed_at: Time,
    pub last_failed_at: Time,
    pub replay_at: Option<Time>,
    pub closed_at: Option<Time>,
    /// What discarded it: `discard`, `amend`, `erase` or `sender`.
    pub closed_by: Option<String>,
    /// The record that this one corrects.
    pub amends: Option<i64>,
    /// The record that corrects this one.
    pub amended_by: Option<i64>,
}

const SUMMARY: &str = "select key, receiver, sender, id, type, encode(sha256, 'hex') as sha256,
    case when replay_at is not null and owner = 'operator' then 'replaying' else state end as state,
    owner, reason, error, error_group as group, failures as failure_count, first_failed_at, last_failed_at,
    onceward._shown_due(replay_at) as replay_at, closed_at, closed_by, amends,
    (select max(a.key) from onceward.error_record a where a.amends = e.key) as amended_by";

/// Up to `limit` records, newest first, from those whose key is below `before`.
pub async fn list(
    db: &mut PgConnection,
    filter: &Filter,
    before: Option<i64>,
    limit: i64,
) -> sqlx::Result<Vec<Summary>> {
    let mut query = filter.query(SUMMARY);
    query
        .push(" and key < ")
        .push_bind(before.unwrap_or(i64::MAX))
        .push(" order by key desc limit ")
        .push_bind(limit);
    query.build_query_as().persistent(false).fetch_all(db).await
}

pub async fn count(db: &mut PgConnection, filter: &Filter) -> sqlx::Result<i64> {
    filter.query("select count(*)").build_query_scalar().persistent(false).fetch_one(db).await
}

pub(super) async fn last_key(db: &mut PgConnection) -> sqlx::Result<i64> {
    sqlx::query_scalar("select coalesce(max(key), 0) from onceward.error_record")
        .fetch_one(db)
        .await
}

/// A key above which there are at most `count` open records, or 0 if there are no more than that.
pub async fn open_floor(db: &mut PgConnection, count: i64) -> sqlx::Result<i64> {
    // The order is that of the index of open records, so closed ones are never read.
    let has_more = sqlx::query(
        "select from onceward.error_record where state = 'open' order by receiver, sender, id offset $1 limit 1",
    );
    match has_more.bind(count).persistent(false).fetch_optional(&mut *db).await? {
        Some(_) => Ok(last_key(db).await? - count),
        None => Ok(0),
    }
}

/// Whether an open record is one that nobody is going to try again.
const NEEDS_DECISION: &str = "state = 'open' and replay_at is null
    and not (owner = 'sender' and reason in ('transient', 'no_handler'))";

/// Records with one cause: the same type, reason and shape of error.
#[derive(Clone, Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Group {
    /// The service that was asked, unless the count covers a whole database.
    #[sqlx(skip)]
    pub receiver: Option<String>,
    pub group: String,
    pub count: i64,
    /// How many of them wait for a person, and how many are being replayed.
    pub needing_decision: i64,
    pub replaying: i64,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    pub reason: String,
    /// The error of the newest record, whose key is `example`.
    pub error: String,
    pub example: i64,
    pub first_failed_at: Time,
    pub last_failed_at: Time,
}

/// The largest groups.
pub async fn groups(
    db: &mut PgConnection,
    filter: &Filter,
    limit: i64,
) -> sqlx::Result<Vec<Group>> {
    let mut query = filter.query(&format!(
        "select g.*, newest.type, newest.reason, newest.error from (
            select error_group as group, count(*), max(key) as example,
                count(*) filter (where {NEEDS_DECISION}) as needing_decision, count(replay_at) as replaying,
                min(first_failed_at) as first_failed_at, max(last_failed_at) as last_failed_at"
    ));
    query.push(" group by 1 order by 2 desc, 3 desc limit ").push_bind(limit);
    query.push(") g join onceward.error_record newest on newest.key = g.example order by count desc, example desc");
    let groups: Vec<Group> = query.build_query_as().persistent(false).fetch_all(db).await?;
    Ok(groups.into_iter().map(|it| Group { receiver: filter.receiver.clone(), ..it }).collect())
}

/// A record with everything but its body.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema), schemars(rename = "RecordDetail"))]
pub struct Detail {
    #[serde(flatten)]
    pub summary: Summary,
    #[serde(flatten)]
    pub origin: Origin,
    pub failures: Vec<Failure>,
    pub decisions: Vec<Decision>,
}

#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Origin {
    pub queue: String,
    #[sqlx(try_from = "Vec<u8>")]
    #[cfg_attr(feature = "_schema", schemars(with = "String"))]
    pub exchange: Name,
    #[sqlx(try_from = "Vec<u8>")]
    #[cfg_attr(feature = "_schema", schemars(with = "String"))]
    pub routing_key: Name,
    /// The AMQP properties, with each header's type.
    #[sqlx(try_from = "String")]
    #[cfg_attr(feature = "_schema", schemars(with = "serde_json::Value"))]
    pub properties: JsonText,
    /// In hex: the AMQP frames ahead of the body, if they could not be decoded.
    pub undecodable: Option<String>,
    pub bytes: i32,
}

/// An AMQP name, which is stored as bytes because it may hold a NUL.
#[derive(Debug, Serialize)]
pub struct Name(pub String);

impl From<Vec<u8>> for Name {
    fn from(bytes: Vec<u8>) -> Self {
        Self(String::from_utf8_lossy(&bytes).into_owned())
    }
}

#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Failure {
    pub number: i32,
    pub at: Time,
    pub attempt: Option<i32>,
    pub tried_by: String,
    pub reason: String,
    pub error: String,
    pub worker: String,
}

pub async fn show(
    db: &mut PgConnection,
    receiver: Option<&str>,
    key: i64,
) -> sqlx::Result<Option<Detail>> {
    let filter = Filter {
        receiver: receiver.map(Into::into),
        keys: vec![key],
        state: StateFilter::All,
        ..Filter::default()
    };
    let Some(summary) = list(db, &filter, None, 1).await?.pop() else { return Ok(None) };
    let origin = "select queue, exchange, routing_key, properties, encode(undecodable, 'hex') as undecodable,
        octet_length(body) as bytes from onceward.error_message where record = $1";
    let failures = "select * from onceward.failure where record = $1 order by number";
    let decisions = "select * from onceward.decision where record = $1 order by key";
    Ok(Some(Detail {
        summary,
        origin: sqlx::query_as(origin).bind(key).fetch_one(&mut *db).await?,
        failures: sqlx::query_as(failures).bind(key).fetch_all(&mut *db).await?,
        decisions: sqlx::query_as(decisions).bind(key).fetch_all(db).await?,
    }))
}

/// A complete record, with its body.
#[derive(Debug, Serialize)]
pub struct Export {
    #[serde(flatten)]
    pub detail: Detail,
    pub body_base64: String,
}

pub async fn export(
    db: &mut PgConnection,
    receiver: Option<&str>,
    key: i64,
) -> sqlx::Result<Option<Export>> {
    let Some(detail) = show(db, receiver, key).await? else { return Ok(None) };
    let message = message(db, receiver, key).await?;
    Ok(message.map(|message| Export { detail, body_base64: BASE64_STANDARD.encode(message.body) }))
}

/// The message as it arrived.
pub async fn message(
    db: &mut PgConnection,
    receiver: Option<&str>,
    key: i64,
) -> sqlx::Result<Option<Arrival>> {
    sqlx::query(
        "select m.* from onceward.error_message m join onceward.error_record e on e.key = m.record
         where e.key = $1 and e.receiver = coalesce($2, e.receiver)",
    )
    .bind(key)
    .bind(receiver)
    .try_map(|row: PgRow| read_arrival(&row))
    .fetch_optional(db)
    .await
}

/// The open records.
#[derive(Clone, Copy, Debug, Default, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema), schemars(rename = "ErrorTally"))]
pub struct Tally {
    pub open: i64,
    /// Those that nobody is going to try again. A record that its sender was retrying is not
    /// counted: if the sender gives up, its delivery shows as `failed` there.
    pub needing_decision: i64,
    pub replaying: i64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.open += other.open;
        self.needing_decision += other.needing_decision;
        self.replaying += other.replaying;
    }
}

pub async fn tally(db: &mut PgConnection, receiver: Option<&str>) -> sqlx::Result<Tally> {
    tally_of(db, &Filter { receiver: receiver.map(Into::into), ..Filter::default() }).await
}

/// The same for the open records that match a filter.
pub async fn tally_of(db: &mut PgConnection, filter: &Filter) -> sqlx::Result<Tally> {
    let mut query = filter.query(&format!(
        "select count(*) as open, count(replay_at) as replaying,
            count(*) filter (where {NEEDS_DECISION}) as needing_decision"
    ));
    query.build_query_as().persistent(false).fetch_one(db).await
}
