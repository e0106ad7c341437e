//! Finds operations, each with its whole log.

mod filter;
mod look_up;

use std::collections::HashMap;
use std::hash::Hash;

use onceward_protocol::Time;
use onceward_runtime::decision::Decision;
use onceward_runtime::row::JsonText;
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::{FromRow, PgConnection, QueryBuilder, Row};

pub use self::filter::Filter;
pub use self::look_up::LookUp;
use crate::store::routes::EXCHANGE_KEY;

#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Operation {
    /// Its position in the outbox, for paging.
    #[serde(skip)]
    pub key: i64,
    pub sender: String,
    pub id: String,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    pub sha256: String,
    pub bytes: i32,
    pub content_type: String,
    pub ordering_key: Option<String>,
    pub enqueued_at: Time,
    pub not_before: Option<Time>,
    pub erased: bool,
    /// The ID of the operation that this one makes up for.
    pub compensates: Option<String>,
    /// The IDs of those that make up for this one.
    pub compensated_by: Vec<String>,
    #[sqlx(skip)]
    pub deliveries: Vec<Delivery>,
}

#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Delivery {
    #[serde(skip)]
    route: i32,
    /// A receiver's name, or `:exchange`, `:url` or `:none`.
    #[serde(skip)]
    lane: Option<String>,
    /// None until a relay has routed the operation.
    pub destination: Option<String>,
    pub state: String,
    pub reason: Option<String>,
    pub detail: Option<String>,
    #[sqlx(try_from = "Option<String>")]
    #[cfg_attr(feature = "_schema", schemars(with = "serde_json::Value"))]
    pub result: JsonText,
    pub result_cut: bool,
    /// How many attempts count towards `max_attempts`.
    pub spent: i32,
    pub changed_at: Option<Time>,
    /// When the next attempt or check is due.
    pub due_at: Option<Time>,
    /// The ID of the earlier operation with the same ordering key that has to finish first.
    pub waiting_for: Option<String>,
    /// For an `uncertain` request: each key that its attempts carried, to look up at the destination.
    #[sqlx(skip)]
    pub look_up: Vec<LookUp>,
    #[sqlx(skip)]
    pub attempts: Vec<Attempt>,
    #[sqlx(skip)]
    pub checks: Vec<Evidence>,
    /// Answers that arrived after an attempt's outcome had been recorded.
    #[sqlx(skip)]
    pub late: Vec<Evidence>,
    #[sqlx(skip)]
    pub decisions: Vec<Decision>,
}

impl Delivery {
    /// Its destination, if that is an Onceward receiver.
    pub fn receiver(&self) -> Option<&str> {
        self.lane.as_deref().filter(|lane| !lane.starts_with(':'))
    }

    /// Whether it goes to an exchange, where any service may subscribe to it.
    pub fn is_event(&self) -> bool {
        self.lane.as_deref() == Some(EXCHANGE_KEY)
    }
}

#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Attempt {
    pub number: i32,
    pub at: Time,
    pub sha256: String,
    /// `sent` until an answer or a timeout is recorded.
    pub outcome: String,
    pub ended_at: Option<Time>,
    /// Why it was repeated.
    pub reason: Option<String>,
    pub detail: Option<String>,
    /// Where it went, for a URL or an exchange.
    pub destination: Option<String>,
    pub worker: String,
    /// The agreement post that governed it.
    pub post: i64,
}

#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Evidence {
    #[serde(skip)]
    is_check: bool,
    pub attempt: i32,
    #[sqlx(rename = "first_at")]
    pub at: Time,
    pub answer: String,
    pub detail: Option<String>,
    /// How often this answer was given.
    pub times: i32,
    pub last_at: Time,
}

/// Up to `limit` operations, newest first, from those whose key is below `before`.
pub async fn list(
    db: &mut PgConnection,
    filter: &Filter,
    before: Option<i64>,
    limit: i64,
) -> sqlx::Result<Vec<Operation>> {
    let mut query = QueryBuilder::new(
        "select key, sender, id, type, encode(sha256, 'hex') as sha256, octet_length(payload) as bytes,
            content_type, ordering_key, enqueued_at, not_before, erased, compensates,
            array(select c.id from onceward.operation c
                  where c.sender = o.sender and c.compensates = o.id order by c.key) as compensated_by
         from onceward.operation o where key < ",
    );
    query.push_bind(before.unwrap_or(i64::MAX));
    filter.on_operation(&mut query);
    if !filter.states.is_empty() || filter.reason.is_some() || filter.destination.is_some() {
        query.push(" and key in (select operation from onceward.delivery d join onceward.route r on r.key = d.route where true");
        filter.on_delivery(&mut query);
        if filter.takes_unrouted() {
            query.push(" union all select operation from onceward.unrouted");
        }
        query.push(")");
    }
    query.push(" order by key desc limit ").push_bind(limit);
    // The statement is not cached, so that it is planned for these values. A rare state is best
    // found through its index, and a common one by reading the newest rows.
    let mut operations: Vec<Operation> =
        query.build_query_as().persistent(false).fetch_all(&mut *db).await?;
    let mut deliveries = deliveries(db, &operations).await?;
    for operation in &mut operations {
        operation.deliveries = deliveries.remove(&operation.key).unwrap_or_default();
    }
    look_up::add(db, &mut operations).await?;
    Ok(operations)
}

const DELIVERIES: &str = "
    select d.operation, d.route, r.destination, d.state, d.detail, d.result, d.result_cut, d.spent,
        d.changed_at, case when onceward._is_queued_mark(d.due_at) then (
            select q.due_at from onceward.queued q where (q.operation, q.route) = (d.operation, d.route)
        ) else onceward._shown_due(d.due_at) end as due_at, r.lane,
        onceward._delivery_reason(d, onceward._route_hold(r)) as reason,
        case when d.turn = 'waiting' then (
            select first.id from onceward.operation first where first.key = coalesce(
                (select h.operation from onceward.delivery h where h.turn = 'holding' and h.line = d.line),
                (select min(u.operation) from onceward.unrouted u, onceward.operation own
                 where own.key = d.operation and u.sender = own.sender and u.ordering_key = own.ordering_key))
        ) end as waiting_for
    from onceward.delivery d join onceward.route r on r.key = d.route where d.operation = any($1)
    union all
    select o.key, 0, null, 'pending', null, null, false, 0, null, null, null,
        case when onceward._terms_in_force(o.sender, o.type) is null then 'no_agreement' end, null
    from onceward.operation o
    where o.key = any($1) and not exists (select from onceward.delivery d where d.operation = o.key)
    order by destination";

const ATTEMPTS: &str = "
    select operation, route, number, at, encode(sha256, 'hex') as sha256, coalesce(outcome, 'sent') as outcome,
        ended_at, reason, detail, destination, worker, post
    from onceward.attempt where operation = any($1) order by number";

const EVIDENCE: &str =
    "select * from onceward.evidence where operation = any($1) order by first_at";

const DECISIONS: &str = "
    select c.operation, coalesce(c.route, 0) as route, c.at, c.action, c.decided_by, c.note, c.detail
    from onceward.operation o join onceward.decision c on c.id = o.id and c.operation = o.key
    where o.key = any($1) order by c.key";

async fn deliveries(
    db: &mut PgConnection,
    operations: &[Operation],
) -> sqlx::Result<HashMap<i64, Vec<Delivery>>> {
    let keys: Vec<i64> = operations.iter().map(|operation| operation.key).collect();
    let of_delivery =
        |row: &PgRow| Ok((row.try_get::<i64, _>("operation")?, row.try_get::<i32, _>("route")?));
    let mut deliveries: HashMap<i64, Vec<Delivery>> =
        grouped(db, DELIVERIES, &keys, |row| row.try_get("operation")).await?;
    let mut attempts = grouped(db, ATTEMPTS, &keys, of_delivery).await?;
    let mut evidence: HashMap<_, Vec<Evidence>> = grouped(db, EVIDENCE, &keys, of_delivery).await?;
    let mut decisions = grouped(db, DECISIONS, &keys, of_delivery).await?;
    for (operation, deliveries) in &mut deliveries {
        for delivery in deliveries {
            let key = (*operation, delivery.route);
            delivery.attempts = attempts.remove(&key).unwrap_or_default();
            delivery.decisions = decisions.remove(&key).unwrap_or_default();
            (delivery.checks, delivery.late) =
                evidence.remove(&key).into_iter().flatten().partition(|it| it.is_check);
        }
    }
    Ok(deliveries)
}

async fn grouped<K: Eq + Hash, T: for<'r> FromRow<'r, PgRow>>(
    db: &mut PgConnection,
    sql: &'static str,
    operations: &[i64],
    key: impl Fn(&PgRow) -> sqlx::Result<K>,
) -> sqlx::Result<HashMap<K, Vec<T>>> {
    let mut groups = HashMap::<K, Vec<T>>::new();
    for row in sqlx::query(sql).bind(operations).fetch_all(db).await? {
        groups.entry(key(&row)?).or_default().push(T::from_row(&row)?);
    }
    Ok(groups)
}

/// Every reason that `onceward._delivery_reason` can give.
pub fn reasons() -> impl Iterator<Item = &'static str> {
    let holdups = ["no_agreement", "paused", "waiting_for_turn", "held_back", "overdue", "delayed"];
    <onceward_protocol::rule::StateReason as strum::VariantNames>::VARIANTS
        .iter()
        .copied()
        .chain(holdups)
}
