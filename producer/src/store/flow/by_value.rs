//! Flow control under `limit_by`, where each value of a header has a flow and the values take turns.
//!
//! The deliveries' own index cannot find one value's deliveries without passing over the others. So
//! each due delivery is first put in its value's *queue*, which is the table `queued`. A round then
//! takes the values that have waited longest, and the first deliveries of each. Neither step reads
//! more as the backlog or the number of values grows.
//!
//! A queued delivery has the mark that `0006_relays.sql` describes as its due time. Whatever changes
//! the delivery gives it another due time, and its entry in the queue is then dropped when it is met.
//! An entry is never dropped without taking the mark away.

use std::collections::HashMap;
use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::flow::share_out;
use onceward_protocol::rule::State;
use onceward_runtime::row::column;
use sqlx::{PgConnection, Row};

use super::rows::{self, FlowRow};
use super::{Admitted, Scope, wait_until};
use crate::Tx;
use crate::store::deliveries::{Key, Selection};
use crate::store::routes::DueGroup;
use crate::store::transitions::LockedDeliveries;

/// How many deliveries one round puts in queues, and how many stale entries it drops.
pub(super) const ENTRIES_PER_ROUND: usize = 2000;
/// How many values a round looks at beyond those that it could serve, in case some cannot go.
const SPARE_VALUES: usize = 16;
/// About how many deliveries in flight one round counts at most.
const COUNTED_PER_ROUND: usize = 20_000;
/// How long to rest for each value that was counted again in vain. Without it, the values that wait
/// for a receiver that is down could keep the database busy.
const REST_PER_RECOUNT: Duration = Duration::from_micros(500);

/// A value whose turn may have come.
struct Turn {
    flow: FlowRow,
    was_full: bool,
    in_flight: Vec<Key>,
    queued_checks: usize,
}

/// How many entries to take from the front of a flow's queue of attempts, or of checks.
pub(super) struct Take {
    pub(super) flow: i64,
    pub(super) is_check: bool,
    pub(super) count: usize,
}

pub(super) async fn admit<'c, 'g>(
    mut tx: Tx<'c>,
    scope: &Scope,
    header: &str,
    groups: &'g [DueGroup],
    wanted: usize,
) -> sqlx::Result<Option<Admitted<'c, 'g>>> {
    let Some(now) = scope.try_lock(&mut tx).await? else {
        return tx.rollback().await.map(|()| None);
    };
    let control = scope.control(now);
    let has_queued = enqueue(&mut tx, scope, header, groups).await? > 0;
    let mut turns = next_turns(&mut tx, scope, wanted).await?;

    // For each value: how many checks may start, and how many requests in all.
    let allowed =
        Vec::from_iter(turns.iter().map(|Turn { flow, in_flight, queued_checks, .. }| {
            let requests = control.requests(&flow.state);
            let (checks, attempts) =
                (*queued_checks, control.attempts(&flow.state, in_flight.len()));
            (checks.min(requests), checks.saturating_add(attempts).min(requests))
        }));
    let shares = share_out(wanted, &column(&allowed, |(_, requests)| *requests));
    let (mut takes, mut probing_newest) = (Vec::new(), Vec::new());
    for ((turn, (checks, _)), share) in turns.iter().zip(&allowed).zip(&shares) {
        let (flow, checks) = (turn.flow.key.unwrap_or_default(), *checks.min(share));
        takes.push(Take { flow, is_check: true, count: checks });
        takes.push(Take { flow, is_check: false, count: share - checks });
        if *share > checks && turn.flow.state.breaker.probes_newest() {
            probing_newest.push(flow);
        }
    }
    if !probing_newest.is_empty() {
        let reorder = sqlx::query(include_str!("../sql/move_last_to_front.sql"));
        reorder.bind(probing_newest).execute(&mut *tx).await?;
    }
    takes.retain(|take| take.count > 0);
    let (flows, has_dropped) = take(&mut tx, scope, groups, takes).await?;

    let keys = Vec::from_iter(flows.keys().copied());
    let mut locked = LockedDeliveries::within(tx, Selection::Free(&keys)).await?;
    // If the terms have changed since the groups were found, the caller may not serve them now.
    locked.deliveries.retain(|delivery| delivery.route.post == Some(scope.post));
    let mut by_flow = HashMap::<_, Vec<_>>::new();
    for delivery in &mut locked.deliveries {
        by_flow.entry(flows.get(&delivery.key).copied()).or_default().push(delivery);
    }
    let (mut changed, mut put_off, mut still_full) = (Vec::new(), 0, 0);
    for ((turn, (_, allowed)), share) in turns.drain(..).zip(allowed).zip(shares) {
        let Turn { mut flow, was_full, mut in_flight, .. } = turn;
        if share == 0 && allowed > 0 {
            // It could have gone, so it keeps its place for the next round.
            flow.look_again(now);
            changed.extend(was_full.then_some(flow));
            continue;
        }
        put_off += u32::from(allowed == 0);
        still_full += u32::from(allowed == 0 && was_full);
        let (mut attempts, mut checks) = (Vec::new(), 0);
        for delivery in by_flow.remove(&flow.key).unwrap_or_default() {
            if delivery.current.state == State::Pending {
                delivery.current = control.excuse_wait(&flow.state, &delivery.current);
                attempts.push(delivery.key.0);
                in_flight.extend(scope.limits.max_in_flight.map(|_| delivery.key));
            } else {
                checks += 1;
            }
        }
        control.start(&mut flow.state, &attempts, checks);
        // It goes behind even the values that have joined in this very round.
        let last = now + Duration::from_micros(1);
        flow.attempt_at = Some(control.next_attempt_at(&flow.state, in_flight.len()).max(last));
        flow.check_at = Some(control.next_check_at(&flow.state).max(last));
        flow.is_full = control.is_full(in_flight.len());
        flow.sent_operations = Some(column(&in_flight, |key| key.0));
        flow.sent_routes = Some(column(&in_flight, |key| key.1));
        changed.push(flow);
    }
    if !changed.is_empty() {
        rows::save(&mut locked.tx, scope, &changed).await?;
    }
    let has_progressed = has_queued || !keys.is_empty() || has_dropped;
    let next_at = match (has_queued, wanted) {
        (true, _) => Some(now),
        (false, 0) => None,
        (false, _) => next_turn_at(&mut locked.tx, scope).await?,
    };
    let rest = if has_progressed { Duration::ZERO } else { REST_PER_RECOUNT * still_full };
    let wait = wait_until(next_at, now, has_progressed || put_off > 0).max(rest);
    Ok(Some(Admitted { locked, tried: Vec::new(), flows, wait }))
}

/// Puts due deliveries in their values' queues, and returns how many.
async fn enqueue(
    tx: &mut PgConnection,
    scope: &Scope,
    header: &str,
    groups: &[DueGroup],
) -> sqlx::Result<u64> {
    let enqueue = sqlx::query(include_str!("../sql/queue_by_value.sql"))
        .bind(&scope.sender)
        .bind(&scope.step)
        .bind(&scope.lane)
        .bind(scope.post)
        .bind(header)
        .bind(column(groups, |group| group.route))
        .bind(column(groups, |group| <&str>::from(group.state)))
        .bind(ENTRIES_PER_ROUND.div_ceil(groups.len().max(1)) as i64);
    Ok(enqueue.execute(tx).await?.rows_affected())
}

/// The values that have waited longest. Those that were full have a quota of their own, so that any
/// number of them can be waiting to be counted again without holding up the others.
async fn next_turns(
    tx: &mut PgConnection,
    scope: &Scope,
    wanted: usize,
) -> sqlx::Result<Vec<Turn>> {
    if wanted == 0 {
        return Ok(Vec::new());
    }
    let affordable = COUNTED_PER_ROUND / scope.limits.max_in_flight.unwrap_or(1).max(1) as usize;
    let rows = sqlx::query(include_str!("../sql/next_turns.sql"))
        .bind(&scope.sender)
        .bind(&scope.step)
        .bind(&scope.lane)
        .bind((wanted.min(affordable) + SPARE_VALUES) as i64)
        .bind(wanted as i64)
        .fetch_all(tx)
        .await?;
    let turn = |row| {
        let flow = FlowRow::decode(row, scope)?;
        let operations: Option<Vec<i64>> = row.try_get("sent_operations")?;
        let routes: Option<Vec<i32>> = row.try_get("sent_routes")?;
        Ok(Turn {
            flow,
            was_full: row.try_get("is_full")?,
            in_flight: operations.into_iter().flatten().zip(routes.into_iter().flatten()).collect(),
            queued_checks: row.try_get::<i64, _>("queued_checks")? as usize,
        })
    };
    rows.iter().map(turn).collect()
}

async fn next_turn_at(tx: &mut PgConnection, scope: &Scope) -> sqlx::Result<Option<Time>> {
    let next = "select min(next.ready_at) from unnest(array[false, true]) list (is_full), lateral (
        select ready_at from onceward.flow f
        where (sender, step, lane, f.is_full) = ($1, $2, $3, list.is_full) and ready_at is not null
        order by ready_at limit 1) next";
    let next = sqlx::query_scalar(next).bind(&scope.sender).bind(&scope.step).bind(&scope.lane);
    next.fetch_one(tx).await
}

/// Takes deliveries out of their queues, and returns each with its flow. Also says whether it has
/// met stale entries.
async fn take(
    tx: &mut PgConnection,
    scope: &Scope,
    groups: &[DueGroup],
    mut takes: Vec<Take>,
) -> sqlx::Result<(HashMap<Key, i64>, bool)> {
    let (live, stale): (Vec<_>, Vec<_>) =
        dequeue(tx, &takes, scope.post, groups, true).await?.into_iter().partition(|it| it.is_live);
    // After a bulk cancellation there are many more, and a turn at a time would take too long.
    takes.retain(|take| stale.iter().any(|entry| entry.flow == take.flow));
    let count = ENTRIES_PER_ROUND.div_ceil(takes.len().max(1));
    takes.iter_mut().for_each(|take| take.count = count);
    dequeue(tx, &takes, scope.post, groups, false).await?;
    let flows = live.into_iter().map(|entry| ((entry.operation, entry.route), entry.flow));
    Ok((flows.collect(), !stale.is_empty()))
}

/// An entry that has been taken out of a queue. Its delivery is locked.
#[derive(sqlx::FromRow)]
pub(super) struct Entry {
    operation: i64,
    route: i32,
    flow: i64,
    /// Whether the delivery was still waiting for this turn, and is in one of the given groups.
    is_live: bool,
}

/// Removes entries from the front of queues. Without `with_live`, it leaves those that are live.
pub(super) async fn dequeue(
    tx: &mut PgConnection,
    takes: &[Take],
    post: i64,
    groups: &[DueGroup],
    with_live: bool,
) -> sqlx::Result<Vec<Entry>> {
    if takes.is_empty() {
        return Ok(Vec::new());
    }
    let routes = |is_check| {
        let groups = groups.iter().filter(|group| (group.state != State::Pending) == is_check);
        Vec::from_iter(groups.map(|group| group.route))
    };
    sqlx::query_as(include_str!("../sql/dequeue.sql"))
        .bind(column(takes, |take| take.flow))
        .bind(column(takes, |take| take.is_check))
        .bind(column(takes, |take| take.count as i64))
        .bind(post)
        .bind(routes(false))
        .bind(routes(true))
        .bind(with_live)
        .fetch_all(tx)
        .await
}
