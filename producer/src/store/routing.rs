//! Turns new operations into deliveries. One relay at a time does this for a sender, so nothing
//! else can race for a turn.
//!
//! Most operations are small, unordered and due at once. Their deliveries are born with the first
//! attempt logged, which saves locking and rewriting each of them a moment later.

use std::collections::HashMap;
use std::sync::Arc;

use onceward_protocol::Time;
use onceward_protocol::identity::Hash;
use onceward_protocol::rule::{Action, DeliveryState, Rule};
use onceward_runtime::row::column;
use onceward_runtime::worker_name;
use sqlx::{Connection, FromRow, PgConnection, Row};

use super::attempts::{Attempt, Content};
use super::routes::{Route, URL_LANE};
use super::{doubt, turns};
use crate::meters;

const BATCH: usize = 1000;
/// An operation with more in its payload and headers waits for a batch that is bounded by bytes.
const SMALL_BYTES: i32 = 8 << 10;

/// What there is to route.
#[derive(sqlx::FromRow)]
pub(crate) struct Backlog {
    /// The types that have unrouted operations.
    pub(crate) kinds: Vec<String>,
    /// For each, the key of the oldest.
    pub(crate) oldest: Vec<i64>,
    /// Whether some line may have a new head.
    pub(crate) keys_moved: bool,
}

/// Skips from type to type, so that a heap of operations with no agreement costs one probe.
pub(crate) async fn backlog(db: &mut PgConnection, sender: &str) -> sqlx::Result<Backlog> {
    sqlx::query_as(
        "with recursive head as (
            (select type, operation from onceward.unrouted where sender = $1 order by 1, 2 limit 1)
            union all
            select next.* from head, lateral (
                select type, operation from onceward.unrouted u
                where u.sender = $1 and u.type > head.type order by 1, 2 limit 1) next
        )
        select array(select type from head) as kinds, array(select operation from head) as oldest,
            (select min(key) from onceward.moved_key where sender = $1) is not null as keys_moved",
    )
    .bind(sender)
    .fetch_one(db)
    .await
}

/// One type's unrouted operations, from a key on.
pub(crate) struct Intake {
    pub(crate) kind: String,
    pub(crate) from: i64,
    pub(crate) routes: Vec<i32>,
    /// The post under which this relay would send them.
    pub(crate) post: i64,
}

/// What a batch has led to.
#[derive(Default)]
pub(crate) struct Routed {
    /// Another relay is at it.
    pub(crate) was_busy: bool,
    /// These are in the log, and must leave now.
    pub(crate) attempts: Vec<Attempt>,
    /// Some deliveries may have come due.
    pub(crate) has_pending: bool,
    /// The types that filled their share of the batch, with the last key that was taken.
    pub(crate) unfinished: HashMap<String, i64>,
}

/// Routes a batch of each type, and starts attempts through the broker if `may_start`.
pub(crate) async fn route(
    db: &mut PgConnection,
    sender: &str,
    intakes: &[Intake],
    may_start: bool,
) -> sqlx::Result<Routed> {
    let mut tx = db.begin().await?;
    // A relay that freezes here holds up the others, so it is not waited for long.
    let lock = "select pg_try_advisory_xact_lock(hashtextextended('onceward.route/' || $1, 0)),
                    set_config('idle_in_transaction_session_timeout', '5s', true)";
    if !sqlx::query_scalar::<_, bool>(lock).bind(sender).fetch_one(&mut *tx).await? {
        tx.rollback().await?;
        return Ok(Routed { was_busy: true, ..Routed::default() });
    }
    let ways = ways(&mut tx, intakes, may_start).await?;
    let (mut routed, ordering_keys) = take(&mut tx, sender, intakes, &ways).await?;
    if !ordering_keys.is_empty() {
        turns::advance(&mut tx, sender, &ordering_keys).await?;
        routed.has_pending = true;
    }
    doubt::add_headers(&mut tx, &mut routed.attempts).await?;
    if routed.attempts.is_empty() {
        // Losing this commit in a crash only means routing again, and no attempt leaves before a
        // later commit has flushed it.
        sqlx::raw_sql("set local synchronous_commit = off").execute(&mut *tx).await?;
    }
    tx.commit().await?;
    for Way { route, .. } in &ways {
        let started = routed.attempts.iter().filter(|attempt| attempt.key.1 == route.key).count();
        meters::attempts(sender, &route.kind, true).increment(started as u64);
    }
    Ok(routed)
}

struct Way {
    route: Arc<Route>,
    post: i64,
    /// What the rule makes of any new delivery, if attempts may start on this route.
    first: Option<DeliveryState>,
}

async fn ways(
    tx: &mut PgConnection,
    intakes: &[Intake],
    may_start: bool,
) -> sqlx::Result<Vec<Way>> {
    let posts: HashMap<i32, i64> = (intakes.iter())
        .flat_map(|intake| intake.routes.iter().map(|route| (*route, intake.post)))
        .collect();
    if posts.is_empty() {
        return Ok(Vec::new());
    }
    sqlx::query("select *, now(), onceward._route_is_paused(r) as paused from onceward.route r where key = any($1)")
        .bind(Vec::from_iter(posts.keys().copied()))
        .try_map(|row| {
            let (route, now): (Route, Time) = (FromRow::from_row(&row)?, row.try_get("now")?);
            let is_open = may_start && route.lane != URL_LANE && !row.try_get("paused")?;
            let (action, log) = Rule { terms: &route.terms, now, jitter: 0.0 }.on_due(&DeliveryState::new(now));
            let first = Some(log).filter(|_| is_open && action == Action::Attempt);
            // In a rolling deploy, the terms that were just applied are a newer relay's.
            let post = route.post.unwrap_or(posts[&route.key]);
            Ok(Way { route: Arc::new(route), post, first })
        })
        .fetch_all(tx)
        .await
}

/// Also returns the ordering keys whose lines have changed.
async fn take(
    tx: &mut PgConnection,
    sender: &str,
    intakes: &[Intake],
    ways: &[Way],
) -> sqlx::Result<(Routed, Vec<String>)> {
    let share = (BATCH / ways.len().max(1)).max(10);
    let rows = sqlx::query(
        "with taken as (
            delete from onceward.unrouted where ctid = any(array(
                select oldest.ctid from unnest($2::text[], $3::bigint[]) kind (type, first), lateral (
                    select u.ctid from onceward.unrouted u
                    where u.sender = $1 and u.type = kind.type and u.operation >= kind.first
                    order by u.operation limit $4
                ) oldest))
            returning *
        ), placed as materialized (
            select t.operation, t.not_before, t.ordering_key, way.*, o.*, o.id is not null as leaves
            from unnest($5::integer[], $6::text[], $7::text[], $8::text[], $9::bigint[], $10::timestamptz[], $11::timestamptz[])
                way (route, type, lane, destination, post, lease_ends_at, due_at)
            join taken t using (type)
            left join lateral (
                select id, sha256, enqueued_at, content_type, headers, payload from onceward.operation
                where key = t.operation and not erased
                    and octet_length(payload) + coalesce(octet_length(headers::text), 0) <= $12
                    and way.due_at is not null and t.ordering_key is null and t.not_before is null
                limit 1
            ) o on true
        ), waiting as (
            insert into onceward.delivery (operation, route, due_at, line, turn)
            select operation, route, case when ordering_key is null then greatest(now(), not_before) end,
                $1 || '/' || lane || '/' || ordering_key, case when ordering_key is not null then 'waiting' end
            from placed where not leaves
        ), sent as (
            insert into onceward.delivery
                (operation, route, state, attempt, spent, first_sent_at, budget_from, lease_ends_at, due_at)
            select operation, route, 'sent', 1, 1, now(), now(), lease_ends_at, due_at from placed where leaves
        ), logged as (
            insert into onceward.attempt (operation, route, number, post, at, sha256, worker, destination)
            select operation, route, 1, post, now(), sha256, $13, destination from placed where leaves
        ), moved as (
            delete from onceward.moved_key where ctid = any(array(
                select ctid from onceward.moved_key where sender = $1 order by key limit $4))
            returning ordering_key
        )
        select enqueued_at, content_type, headers, payload, operation, route, id, sha256, ordering_key from placed
        union all
        select null, null, null, null, null, null, null, null, ordering_key from moved",
    )
    .bind(sender)
    .bind(column(intakes, |intake| &intake.kind))
    .bind(column(intakes, |intake| intake.from))
    .bind(share as i64)
    .bind(column(ways, |way| way.route.key))
    .bind(column(ways, |way| &way.route.kind))
    .bind(column(ways, |way| &way.route.lane))
    .bind(column(ways, |way| way.route.logged_destination()))
    .bind(column(ways, |way| way.post))
    .bind(column(ways, |way| way.first.as_ref()?.lease_ends_at))
    .bind(column(ways, |way| way.first.as_ref()?.due_at))
    .bind(SMALL_BYTES)
    .bind(worker_name())
    .fetch_all(tx)
    .await?;

    let (mut routed, mut ordering_keys) = (Routed::default(), Vec::new());
    let mut taken = vec![(0, 0); ways.len()];
    for row in rows {
        ordering_keys.extend(row.try_get::<Option<String>, _>("ordering_key")?);
        let route: Option<i32> = row.try_get("route")?;
        let Some(place) = ways.iter().position(|way| Some(way.route.key) == route) else {
            continue;
        };
        let operation: i64 = row.try_get("operation")?;
        taken[place] = (taken[place].0 + 1, operation.max(taken[place].1));
        match (&ways[place], row.try_get("id")?) {
            (Way { route, first: Some(log), .. }, Some(id)) => {
                let (sha256, content) = (Hash(row.try_get("sha256")?), Content::from_row(&row)?);
                routed.attempts.push(Attempt::new(operation, route, (id, sha256), log, content));
            }
            _ => routed.has_pending = true,
        }
    }
    let full = ways.iter().zip(taken).filter(|(_, (count, _))| *count == share);
    routed.unfinished = full.map(|(way, (_, last))| (way.route.kind.clone(), last)).collect();
    ordering_keys.sort_unstable();
    ordering_keys.dedup();
    Ok((routed, ordering_keys))
}
