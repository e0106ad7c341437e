//! How a sender's deliveries stand, and what holds up those that are not moving.

use std::collections::BTreeMap;
use std::time::Duration;

use onceward_protocol::rule::State;
use onceward_protocol::terms::{self, RetryPolicy};
use serde::Serialize;
use sqlx::PgConnection;
use sqlx::types::Json;
use strum::VariantNames;

/// Deliveries by state. An operation that has no destination yet counts as one that is pending.
#[derive(Debug, Serialize)]
pub struct Tally {
    #[serde(flatten)]
    pub states: BTreeMap<&'static str, i64>,
    #[serde(skip)]
    pub oldest_unresolved_seconds: Option<f64>,
}

/// A delayed operation's age runs from when it is due. Only the first operation in each state is
/// looked up, since a bad deploy can leave a million.
pub async fn tally(db: &mut PgConnection, sender: Option<&str>) -> sqlx::Result<Tally> {
    let rows: Vec<(String, i64, Option<f64>)> = sqlx::query_as(
        "with counted as (
            select state, count(*), min(coalesce(first_sent_at, due_at)) as due,
                min(operation) filter (where attempt > 0 or coalesce(due_at <= now(), true)) as first
            from onceward.delivery
            where route = any(array(select key from onceward.route where sender = coalesce($1, sender)))
            group by state
            union all
            select 'pending', count(*), min(not_before), min(operation) filter (where not_before is null)
            from onceward.unrouted where sender = coalesce($1, sender)
        )
        select state, sum(count)::bigint, extract(epoch from now() - min(least(due, (
                select greatest(enqueued_at, not_before) from onceward.operation where key = first)))
            filter (where state in ('pending', 'sent', 'failed', 'uncertain')))::float8
        from counted group by state",
    )
    .bind(sender)
    .fetch_all(db)
    .await?;
    let count = |state: &str| rows.iter().find(|row| row.0 == state).map_or(0, |row| row.1);
    Ok(Tally {
        states: State::VARIANTS.iter().map(|state| (*state, count(state))).collect(),
        oldest_unresolved_seconds: rows
            .iter()
            .filter_map(|row| row.2)
            .filter(|age| *age >= 0.0)
            .reduce(f64::max),
    })
}

/// Deliveries that wait or have stopped for one reason.
#[derive(Debug, Serialize, sqlx::FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Holdup {
    pub sender: String,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    pub destination: Option<String>,
    pub state: String,
    pub reason: String,
    /// From one of them.
    pub detail: Option<String>,
    pub count: i64,
}

pub async fn holdups(db: &mut PgConnection, sender: Option<&str>) -> sqlx::Result<Vec<Holdup>> {
    sqlx::query_as(
        r#"with route as materialized (
            select *, onceward._route_hold(r) as hold from onceward.route r where sender = coalesce($1, sender)
         )
         select sender, type, destination, state, reason, detail collate "default", count from route, (
            select d.route, d.state, onceward._delivery_reason(d, hold) as reason, max(d.detail collate "C") as detail, count(*)
            from route r join onceward.delivery d on d.route = r.key
            where d.state in ('pending', 'sent', 'failed', 'uncertain')
            group by 1, 2, 3
         ) held
         where held.route = route.key and reason is not null
         union all
         select sender, type, null, 'pending', 'no_agreement', null, count(*)
         from onceward.unrouted where sender = coalesce($1, sender)
         group by sender, type having onceward._terms_in_force(sender, type) is null
         order by count desc, type limit 100"#,
    )
    .bind(sender)
    .fetch_all(db)
    .await
}

/// Receivers that forget an ID while this sender may still be retrying it, in words.
pub async fn short_windows(
    db: &mut PgConnection,
    sender: Option<&str>,
) -> sqlx::Result<Vec<String>> {
    let routes: Vec<(String, String, Json<RetryPolicy>, i64)> = sqlx::query_as(
        "select r.type, r.lane, r.terms, extract(epoch from c.inbox_window)::bigint
         from onceward.route r join onceward.receiver c on (c.sender, c.name) = (r.sender, r.lane)
         where r.sender = coalesce($1, r.sender) and c.inbox_window is not null order by 1, 2",
    )
    .bind(sender)
    .fetch_all(db)
    .await?;
    let warning = |(kind, receiver, terms, seconds): (String, String, Json<RetryPolicy>, i64)| {
        let window = Duration::from_secs(seconds.unsigned_abs());
        (window < terms.deadline()).then(|| {
            format!(
                "{receiver} has an inbox window of {}, shorter than the deadline of {} for {kind}; \
                 raise its retention.inbox or lower the deadline",
                terms::span(window),
                terms::span(terms.deadline()),
            )
        })
    };
    Ok(routes.into_iter().filter_map(warning).collect())
}

/// Signs of a mistyped name, in words: a receiver that has never answered, and operations under a
/// sender for which no relay has ever started.
pub async fn likely_typos(
    db: &mut PgConnection,
    sender: Option<&str>,
) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar(
        "with recursive waiting (sender) as (
            select min(sender) from onceward.unrouted
            union all
            select (select min(u.sender) from onceward.unrouted u where u.sender > waiting.sender)
            from waiting where waiting.sender is not null
        )
        select format('operations of %s wait in this database, and no relay has ever run under that name', sender)
        from waiting where sender <> $1 and not exists (select from onceward.agreement_post where service = sender and side = 'send')
        union all
        select format('%s has never answered; is its consumer running, and is that its name?', name)
        from onceward.receiver c
        where sender = coalesce($1, sender) and unanswered > 1 and answered_at is null and inbox_window is null
            and exists (select from onceward.route r join onceward.delivery d on d.route = r.key
                        where (r.sender, r.lane) = (c.sender, c.name) and d.state = 'sent' and d.due_at is not null)",
    )
    .bind(sender)
    .fetch_all(db)
    .await
}
