//! A decision on deliveries that is under way: counting what is left, and holding or stopping a replay.

use std::collections::HashMap;

use onceward_protocol::Time;
use onceward_protocol::rule::{DeliveryState, State, StateReason};
use onceward_runtime::job::{Counted, Job, WINDOW};
use sqlx::PgConnection;
use tracing::instrument::WithSubscriber;
use tracing::subscriber::NoSubscriber;

use super::decisions::subject;
use crate::store::deliveries::{Key, Selection};
use crate::store::transitions::LockedDeliveries;

/// Counts the next window of members after the decision `after`.
pub async fn count(db: &mut PgConnection, job: &Job, after: i64) -> sqlx::Result<Counted> {
    let count = sqlx::query_as(
        "select max(c.key) as last, count(*) as members, count(*) filter (where is_moving) as waiting,
            count(*) filter (where not is_moving and state in ('failed', 'uncertain')) as unsettled
         from (select key, operation, route from onceward.decision
               where key > $2 and key <= $3 and job = $1 order by key limit $4) c
         left join lateral (
            select state, state in ('pending', 'sent') or coalesce(why in ('cancelling', 'resolving'), false) as is_moving
            from onceward.delivery d where (d.operation, d.route) = (c.operation, c.route) limit 1) d on true",
    );
    let count = count.bind(job.number).bind(after).bind(job.last_decision).bind(WINDOW);
    count.persistent(false).fetch_one(db).await
}

#[derive(sqlx::FromRow)]
struct Member {
    key: i64,
    operation: i64,
    route: i32,
    /// These two are from before the first of the replays that it is still waiting for.
    former_reason: Option<String>,
    former_due_at: Option<Time>,
    /// A later decision has covered it, so it is left to that one.
    is_superseded: bool,
}

/// Whether a pending delivery is waiting because a person has sent it again.
pub(super) fn is_replay(delivery: &DeliveryState) -> bool {
    matches!(delivery.reason, Some(StateReason::Operator | StateReason::OperatorDespiteAge))
}

/// Holds or takes back the next window of members that have not been sent again yet. One that is
/// taken back stops for the reason that it had before, or waits for its retry as it did.
pub async fn sweep(db: &mut PgConnection, job: &Job) -> sqlx::Result<()> {
    let window = sqlx::query_as(
        "select key, operation, route, origin.*, exists (
            select from onceward.decision later
            where later.id = c.id and (later.operation, later.route) = (c.operation, c.route)
                and (later.key > c.key and later.job is not null) is true offset 0) as is_superseded
         from onceward.decision c left join lateral (
            select former_reason, former_due_at from onceward.decision earlier
            where earlier.id = c.id and (earlier.operation, earlier.route) = (c.operation, c.route)
                and (earlier.key <= c.key and (action <> 'replay' or former_reason is not null or former_due_at is not null)) is true
            order by earlier.key + 0 desc limit 1) origin on true
         where key > $2 and key <= $3 and job = $1 order by key limit $4",
    );
    let window = window.bind(job.number).bind(job.sweep_after()).bind(job.last_decision);
    let members: Vec<Member> = window.bind(WINDOW).persistent(false).fetch_all(&mut *db).await?;
    let former: HashMap<Key, &Member> = (members.iter())
        .filter(|member| !member.is_superseded)
        .map(|member| ((member.operation, member.route), member))
        .collect();

    let keys = Vec::from_iter(former.keys().copied());
    let mut locked = LockedDeliveries::open(db, Selection::Keys(&keys)).await?;
    let mut withdrawn = Vec::new();
    for index in 0..locked.deliveries.len() {
        let (key, before) =
            (locked.deliveries[index].key, locked.deliveries[index].current.clone());
        if before.state != State::Pending
            || !(is_replay(&before) || before.due_at == Some(job.mark))
        {
            continue;
        }
        let due = |at| DeliveryState { due_at: before.due_at.map(|_| at), ..before.clone() };
        let Member { former_reason, former_due_at, .. } = former[&key];
        match (job.is_stopping(), former_reason.as_ref().and_then(|it| it.parse().ok())) {
            (false, _) => locked.apply(index, |_, _| due(job.mark)),
            // It was only waiting for a retry, so there is no stop to go back to.
            (true, None) => {
                locked.apply(index, |_, _| due(former_due_at.unwrap_or(job.now).max(job.now)))
            }
            (true, Some(reason)) => {
                locked.apply(index, |rule, current| rule.stop(current, reason));
                withdrawn.push(subject(&locked.deliveries[index], &before));
            }
        }
    }
    let last = members.last().map(|member| member.key);
    match job.save_sweep(&mut locked.tx, last, &withdrawn).await? {
        // A relay logs each delivery that it stops, but these are no news to the person.
        true => locked.commit().with_subscriber(NoSubscriber::new()).await.map(drop),
        false => locked.tx.rollback().await,
    }
}
