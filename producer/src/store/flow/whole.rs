//! Flow control for a step without `limit_by`, whose deliveries to one destination are one flow.
//! They wait where they are, in the order in which they came due.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::flow::{Flow, share_out};
use onceward_protocol::rule::State;
use sqlx::PgConnection;

use super::{Admitted, Scope, rows, wait_until};
use crate::Tx;
use crate::store::deliveries::Selection;
use crate::store::rate_limit;
use crate::store::routes::{DueGroup, URL_KEY};
use crate::store::transitions::LockedDeliveries;

pub(super) async fn admit<'c, 'g>(
    mut tx: Tx<'c>,
    scope: &Scope,
    groups: &'g [DueGroup],
    wanted: usize,
) -> sqlx::Result<Option<Admitted<'c, 'g>>> {
    if !scope.limits.are_set() {
        let (flow, now) = rows::read_whole(&mut tx, scope).await?;
        if flow.state.breaker.open_since().is_none() {
            // Nothing holds these deliveries, so relays need not take turns.
            return lock(tx, scope, (&flow.state, now), shares(groups, wanted, wanted))
                .await
                .map(Some);
        }
    }
    let Some(now) = scope.try_lock(&mut tx).await? else {
        return tx.rollback().await.map(|()| None);
    };
    let (mut flow, _) = rows::read_whole(&mut tx, scope).await?;
    let has_shared_rate = scope.lane == URL_KEY && scope.limits.rate_limit.is_some();
    if has_shared_rate {
        flow.state.rate_at = Some(rate_limit::lock(&mut tx, &scope.sender, &scope.step).await?);
    }
    let (control, before) = (scope.control(now), flow.state.clone());
    let in_flight = count_in_flight(&mut tx, scope).await?;
    let requests = control.requests(&before).min(wanted);
    let shares = shares(groups, requests, control.attempts(&before, in_flight));
    let mut admitted = lock(tx, scope, (&before, now), shares).await?;

    let LockedDeliveries { tx, deliveries, .. } = &mut admitted.locked;
    let attempts = deliveries.iter().filter(|delivery| delivery.current.state == State::Pending);
    let attempts = Vec::from_iter(attempts.map(|delivery| delivery.key.0));
    control.start(&mut flow.state, &attempts, deliveries.len() - attempts.len());
    let next_at = groups.iter().map(|group| match group.state {
        State::Pending => control.next_attempt_at(&flow.state, in_flight + attempts.len()),
        _ => control.next_check_at(&flow.state),
    });
    admitted.wait = wait_until(next_at.min(), now, !deliveries.is_empty());
    if flow.state != before {
        if let Some(next_at) = flow.state.rate_at.filter(|_| has_shared_rate) {
            rate_limit::save(tx, &scope.sender, &scope.step, next_at).await?;
        }
        rows::save(tx, scope, &[flow]).await?;
    }
    Ok(Some(admitted))
}

/// Divides the requests among the groups. Those that are `pending` get at most `attempts` of them.
fn shares(groups: &[DueGroup], requests: usize, attempts: usize) -> Vec<(&DueGroup, usize)> {
    // There may be more groups than requests, so they take turns at coming first.
    let mut groups = Vec::from_iter(groups);
    fastrand::shuffle(&mut groups);
    let is_pending = |group: &&DueGroup| group.state == State::Pending;
    let caps = Vec::from_iter(groups.iter().map(|it| if is_pending(it) { requests } else { 0 }));
    let attempts = share_out(attempts.min(requests), &caps);
    let caps =
        groups.iter().zip(attempts).map(|(it, cap)| if is_pending(it) { cap } else { requests });
    let shares = share_out(requests, &Vec::from_iter(caps));
    groups.into_iter().zip(shares).filter(|(_, share)| *share > 0).collect()
}

async fn lock<'c, 'g>(
    tx: Tx<'c>,
    scope: &Scope,
    (flow, now): (&Flow, Time),
    tried: Vec<(&'g DueGroup, usize)>,
) -> sqlx::Result<Admitted<'c, 'g>> {
    let select = if flow.breaker.probes_newest() { Selection::LastDue } else { Selection::Due };
    let mut locked = LockedDeliveries::within(tx, select(&tried)).await?;
    for delivery in &mut locked.deliveries {
        delivery.current = scope.control(now).excuse_wait(flow, &delivery.current);
    }
    Ok(Admitted { locked, tried, flows: Default::default(), wait: Duration::MAX })
}

/// How many of the scope's deliveries are `sent`, up to its `max_in_flight`.
async fn count_in_flight(tx: &mut PgConnection, scope: &Scope) -> sqlx::Result<usize> {
    let Some(most) = scope.limits.max_in_flight else { return Ok(0) };
    let count: i64 = sqlx::query_scalar(include_str!("../sql/count_in_flight.sql"))
        .bind(&scope.sender)
        .bind(&scope.step)
        .bind(&scope.lane)
        .bind(i64::from(most))
        .fetch_one(tx)
        .await?;
    Ok(count as usize)
}
