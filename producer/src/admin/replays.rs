//! A decision on deliveries that is under way: counting what is left, and holding or stopping a replay.

use std::collections::HashMap;

use onceward_protocol::rule::{DeliveryState, State, StateReason};
use onceward_runtime::job::{Counted, Job, WINDOW};
use sqlx::PgConnection;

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
    former_reason: Option<String>,
    /// A later decision has covered it, so it is left to that one.
    is_superseded: bool,
}

/// Holds or takes back the next window of members that have not been sent again yet. One that is
/// taken back stops for the reason that it had before.
pub async fn sweep(db: &mut PgConnection, job: &Job) -> sqlx::Result<()> {
    let window = sqlx::query_as(
        "select key, operation, route, former_reason, exists (
            select from onceward.decision later
            where later.id = c.id and (later.operation, later.route) = (c.operation, c.route)
                and (later.key > c.key and later.job is not null) is true offset 0) as is_superseded
         from onceward.decision c where key > $2 and key <= $3 and job = $1 order by key limit $4",
    );
    let window = window.bind(job.number).bind(job.sweep_after()).bind(job.last_decision);
    let members: Vec<Member> = window.bind(WINDOW).persistent(false).fetch_all(&mut *db).await?;
    let former: HashMap<Key, Option<StateReason>> = (members.iter())
        .filter(|member| !member.is_superseded)
        .map(|it| {
            ((it.operation, it.route), it.former_reason.as_ref().and_then(|it| it.parse().ok()))
        })
        .collect();

    let keys = Vec::from_iter(former.keys().copied());
    let mut locked = LockedDeliveries::open(db, Selection::Keys(&keys)).await?;
    let mut withdrawn = Vec::new();
    for index in 0..locked.deliveries.len() {
        let (key, before) =
            (locked.deliveries[index].key, locked.deliveries[index].current.clone());
        let is_replay =
            matches!(before.reason, Some(StateReason::Operator | StateReason::OperatorDespiteAge));
        if before.state != State::Pending || !(is_replay || before.due_at == Some(job.mark)) {
            continue;
        }
        let due = |at| DeliveryState { due_at: before.due_at.map(|_| at), ..before.clone() };
        match (job.is_stopping(), former[&key]) {
            (false, _) => locked.apply(index, |_, _| due(job.mark)),
            // It was only waiting for a retry, so there is no stop to go back to.
            (true, None) => locked.apply(index, |_, _| due(job.now)),
            (true, Some(reason)) => {
                locked.apply(index, |rule, current| rule.stop(current, reason));
                withdrawn.push(subject(&locked.deliveries[index], &before));
            }
        }
    }
    let last = members.last().map(|member| member.key);
    match job.save_sweep(&mut locked.tx, last, &withdrawn).await? {
        true => locked.commit().await.map(drop),
        false => locked.tx.rollback().await,
    }
}
