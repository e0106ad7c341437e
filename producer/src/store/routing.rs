//! Turns new operations into deliveries, one for each destination in the terms in force.
//!
//! Only one relay at a time routes for a sender. It holds the routing lock, which also protects the
//! routes and the order within each ordering key.
//!
//! Most operations are small, unordered and due at once. Their deliveries are created with the
//! first attempt already logged, which saves locking and rewriting each of them a moment later.

use std::collections::HashMap;
use std::sync::Arc;

use onceward_protocol::Time;
use onceward_protocol::identity::Hash;
use onceward_protocol::rule::{Action, DeliveryState, Rule};
use onceward_runtime::row::column;
use sqlx::{Connection, FromRow, PgConnection, Row};

use super::attempts::{self, Attempt, Content};
use super::packs::PackSize;
use super::routes::{self, EXCHANGE_KEY, Route, URL_KEY};
use super::terms::{self, Destination, TermsInForce};
use crate::meters;

/// An operation with more bytes of payload and headers than this does not get its first attempt
/// here. It waits for the publisher, whose batches are bounded by bytes.
const SMALL_BYTES: i32 = 8 << 10;
/// How many types one look at the backlog finds, besides those that have a step of their own.
const TYPES_PER_BATCH: i64 = 100;
/// How many types have their routes brought up to date in one transaction.
const TYPES_PER_UPDATE: i64 = 500;

const DEMOTE_HEADS: &str =
    concat!(include_str!("sql/partitions.sql"), include_str!("sql/demote_heads.sql"));
const PROMOTE_HEADS: &str =
    concat!(include_str!("sql/partitions.sql"), include_str!("sql/promote_heads.sql"));

/// The operations that wait to be routed.
#[derive(sqlx::FromRow)]
pub(crate) struct Backlog {
    /// Types that have unrouted operations.
    pub(crate) kinds: Vec<String>,
    /// For each of those types, the key of its oldest unrouted operation.
    pub(crate) oldest: Vec<i64>,
    /// The type after which the next look should start, or "" if this one reached the end.
    pub(crate) resume_after: String,
    /// Whether some ordering key may have a new head.
    pub(crate) has_changed_keys: bool,
}

pub(crate) async fn backlog(
    db: &mut PgConnection,
    sender: &str,
    terms: &TermsInForce,
    after_type: &str,
) -> sqlx::Result<Backlog> {
    let backlog = sqlx::query_as(include_str!("sql/backlog.sql"));
    backlog
        .bind(sender)
        .bind(after_type)
        .bind(TYPES_PER_BATCH)
        .bind(terms.named_types())
        .fetch_one(db)
        .await
}

/// What to route in one transaction.
pub(crate) struct Batch<'a> {
    pub(crate) sender: &'a str,
    pub(crate) terms: &'a TermsInForce,
    /// Types, each with the key of the first operation to take.
    pub(crate) starts: &'a [(String, i64)],
    /// About how many deliveries to create at most.
    pub(crate) size: usize,
    /// Whether the caller will at once publish a first attempt of this type to this destination.
    pub(crate) will_publish: &'a (dyn Fn(&str, &Destination) -> bool + Sync),
    pub(crate) pack_size: PackSize<'a>,
}

/// Why a batch was not routed.
pub(crate) enum Skipped {
    /// Another session holds the routing lock.
    Locked,
    /// Terms have been posted since the caller read them.
    TermsChanged,
}

/// The result of routing a batch.
#[derive(Default)]
pub(crate) struct Routed {
    /// These attempts are in the log, and must be published now.
    pub(crate) attempts: Vec<Attempt>,
    /// Whether some deliveries may now be due for the publisher or the HTTP task to pick up.
    pub(crate) has_pending: bool,
    /// The types that filled their share of the batch, each with the last key that was taken.
    pub(crate) unfinished: HashMap<String, i64>,
}

impl Routed {
    /// False if all that the batch found was locked by other sessions.
    pub(crate) fn has_progressed(&self) -> bool {
        self.has_pending || !self.attempts.is_empty()
    }
}

/// Routes one batch, and commits it.
pub(crate) async fn route(
    db: &mut PgConnection,
    batch: &Batch<'_>,
) -> sqlx::Result<Result<Routed, Skipped>> {
    let mut tx = db.begin().await?;
    let lock = sqlx::query_as(include_str!("sql/try_routing_lock.sql")).bind(batch.sender);
    let (is_locked, version, now): (bool, i64, Time) = lock.fetch_one(&mut *tx).await?;
    if !is_locked || version != batch.terms.version {
        tx.rollback().await?;
        return Ok(Err(if is_locked { Skipped::TermsChanged } else { Skipped::Locked }));
    }
    let kinds = column(batch.starts, |(kind, _)| kind.as_str());
    let mut routes = Vec::new();
    for (route, destination) in routes::ensure(&mut tx, batch.sender, batch.terms, &kinds).await? {
        let rule = Rule { policy: &route.policy, now, jitter: 0.0 };
        let (action, sent) = rule.on_due(&DeliveryState::new(now));
        let may_start = !route.is_paused && (batch.will_publish)(&route.kind, destination);
        routes.push((Arc::new(route), (may_start && action == Action::Attempt).then_some(sent)));
    }
    let (mut routed, ordering_keys) = create_deliveries(&mut tx, batch, &routes).await?;
    if !ordering_keys.is_empty() {
        let mut locked_keys = 0;
        for statement in [DEMOTE_HEADS, PROMOTE_HEADS] {
            let query = sqlx::query(statement).bind(batch.sender).bind(&ordering_keys);
            let done = query.bind([EXCHANGE_KEY, URL_KEY]).execute(&mut *tx).await?;
            locked_keys += done.rows_affected() as usize;
        }
        routed.has_pending |= locked_keys < ordering_keys.len();
    }
    if !routed.attempts.is_empty() {
        for attempt in &mut routed.attempts {
            let rule = Rule { policy: &attempt.route.policy, now, jitter: 0.0 };
            attempt.may_be_packed = rule.may_pack(&DeliveryState::new(now));
        }
        attempts::log(&mut tx, &mut routed.attempts, batch.pack_size).await?;
    } else {
        // If a crash loses this commit, the batch is simply routed again. No attempt leaves before
        // a later, synchronous commit has flushed this one too.
        sqlx::raw_sql("set local synchronous_commit = off").execute(&mut *tx).await?;
    }
    tx.commit().await?;
    for attempts in routed.attempts.chunk_by(|a, b| a.route.key == b.route.key) {
        meters::attempts(batch.sender, &attempts[0].route.kind, true)
            .increment(attempts.len() as u64);
    }
    Ok(Ok(routed))
}

/// Each route comes with the state that the rule gives a first attempt, if one may start now.
/// Also returns the ordering keys that may have a new head.
async fn create_deliveries(
    tx: &mut PgConnection,
    batch: &Batch<'_>,
    routes: &[(Arc<Route>, Option<DeliveryState>)],
) -> sqlx::Result<(Routed, Vec<String>)> {
    let share = (batch.size / routes.len().max(1)).max(1);
    let rows = sqlx::query(include_str!("sql/create_deliveries.sql"))
        .bind(batch.sender)
        .bind(column(batch.starts, |(kind, _)| kind))
        .bind(column(batch.starts, |(_, first)| *first))
        .bind(share as i64)
        .bind(column(routes, |(route, _)| route.key))
        .bind(column(routes, |(route, _)| &route.kind))
        .bind(column(routes, |(route, _)| &route.destination_key))
        .bind(column(routes, |(_, sent)| sent.as_ref()?.lease_ends_at))
        .bind(column(routes, |(_, sent)| sent.as_ref()?.due_at))
        .bind(SMALL_BYTES)
        .bind(batch.size as i64)
        .fetch_all(tx)
        .await?;

    let (mut routed, mut ordering_keys) = (Routed::default(), Vec::new());
    // For each route: how many operations it got, and the key of the last.
    let mut taken = vec![(0, 0); routes.len()];
    for row in rows {
        ordering_keys.extend(row.try_get::<Option<String>, _>("ordering_key")?);
        let Some(number) = row.try_get::<Option<i64>, _>("route_number")? else { continue };
        let (index, operation): (usize, i64) = (number as usize - 1, row.try_get("operation")?);
        taken[index] = (taken[index].0 + 1, operation.max(taken[index].1));
        match (&routes[index], row.try_get("id")?) {
            ((route, Some(sent)), Some(id)) => {
                let (sha256, content) = (Hash(row.try_get("sha256")?), Content::from_row(&row)?);
                routed.attempts.push(Attempt::new(operation, route, (id, sha256), sent, content));
            }
            _ => routed.has_pending = true,
        }
    }
    let full = routes.iter().zip(taken).filter(|(_, (count, _))| *count == share);
    routed.unfinished = full.map(|((route, _), (_, last))| (route.kind.clone(), last)).collect();
    ordering_keys.sort_unstable();
    ordering_keys.dedup();
    Ok((routed, ordering_keys))
}

/// Waits for the routing lock, and holds it until the transaction ends. The lock has two parts,
/// which `try_routing_lock.sql` explains.
pub(crate) async fn lock(tx: &mut PgConnection, sender: &str) -> sqlx::Result<()> {
    let lock = "select pg_advisory_xact_lock_shared(hashtextextended('onceward.route/' || $1, 0)),
        pg_advisory_xact_lock(hashtextextended('onceward.routing/' || $1, 0))";
    sqlx::query(lock).bind(sender).execute(tx).await.map(drop)
}

/// Stops the relays of release 0.1.0 from routing, or lets them again. The lock belongs to the
/// session, which the server ends if this relay stops using it.
pub(crate) async fn lock_out_legacy_relays(
    db: &mut PgConnection,
    sender: &str,
    is_locked_out: bool,
) -> sqlx::Result<()> {
    let query = match is_locked_out {
        true => sqlx::query(
            "select pg_advisory_lock_shared(hashtextextended('onceward.route/' || $1, 0)),
                set_config('idle_session_timeout', '30s', false)",
        )
        .bind(sender),
        false => sqlx::query("select pg_advisory_unlock_all()"),
    };
    query.execute(db).await.map(drop)
}

/// Copies the terms in force into the routes of the next page of types, so that they also govern
/// the deliveries that are under way. Returns the type after which to go on, or None at the end.
pub(crate) async fn update_routes(
    db: &mut PgConnection,
    sender: &str,
    terms: &TermsInForce,
    after_type: &str,
) -> sqlx::Result<Option<String>> {
    let mut tx = db.begin().await?;
    sqlx::raw_sql(
        "set local lock_timeout = '1s'; set local idle_in_transaction_session_timeout = '5s'",
    )
    .execute(&mut *tx)
    .await?;
    let has_lock = match lock(&mut tx, sender).await {
        Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some("55P03") => false,
        other => other.map(|()| true)?,
    };
    if !has_lock || terms::version(&mut tx).await? != terms.version {
        return tx.rollback().await.map(|()| Some(after_type.to_owned()));
    }
    let page: Vec<String> = sqlx::query_scalar(
        "select distinct type from onceward.route where sender = $1 and type > $2 order by type limit $3",
    )
    .bind(sender)
    .bind(after_type)
    .bind(TYPES_PER_UPDATE)
    .fetch_all(&mut *tx)
    .await?;
    let mut kinds = column(&page, String::as_str);
    if after_type.is_empty() {
        kinds.extend(terms.named_types());
    }
    routes::ensure(&mut tx, sender, terms, &kinds).await?;
    tx.commit().await?;
    Ok(page.last().filter(|_| page.len() as i64 == TYPES_PER_UPDATE).cloned())
}
