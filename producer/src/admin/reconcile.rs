//! Has the running relays compare notes with their destinations now, and after a restore.

use onceward_protocol::Time;
use onceward_runtime::decision::{self, Signature, Subject};
use sqlx::{Connection, PgConnection};

use crate::plan::Plan;
use crate::relay::router::Routes;
use crate::store::deliveries::{Key, Pick};
use crate::store::ledger::Ledger;
use crate::store::receivers;
use crate::store::routes::URL_LANE;
use crate::store::turns;
use crate::{Relay, StartError};

const BATCH: i64 = 1000;

/// Which deliveries to have checked.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub sender: &'a str,
    /// One destination, or all.
    pub destination: Option<&'a str>,
    /// Also those completed since this time, for a receiver that was restored from a backup.
    pub completed_since: Option<Time>,
}

/// Marks deliveries for a check, and returns how many. An HTTP attempt whose lease still runs is
/// left alone, and so is one that its endpoint has asked us to wait with.
pub async fn request(
    db: &mut PgConnection,
    scope: Scope<'_>,
    signature: &Signature,
    dry_run: bool,
) -> sqlx::Result<i64> {
    let mut tx = db.begin().await?;
    turns::hold(&mut tx, scope.sender).await?;
    // Rechecks rejoin their line, so that lost effects come back in their old order. Whoever holds
    // that line gives way: it may be failing for want of those very effects. What a person
    // completed by hand was never in the inbox, and a replay would apply it a second time.
    let count: i64 = sqlx::query_scalar(
        "with locked as materialized (
            select d.operation, d.route, d.state, d.line
            from onceward.delivery d join onceward.route r on r.key = d.route
            where r.sender = $1 and r.destination = coalesce($2, r.destination) and case
                when r.lane like ':%' then d.state = 'uncertain' and d.due_at is not null
                else d.state in ('sent', 'failed', 'uncertain')
                    or (d.state = 'completed' and d.changed_at >= $3 and d.why is null)
                    or (d.state = 'pending' and d.turn = 'holding' and $3 is not null)
            end
            order by d.operation, d.route for update of d
        ), chosen as (
            select operation, route, state <> 'pending' as is_asked,
                line is not null and bool_or(state = 'completed') over (partition by line) as rejoins
            from locked
        ), marked as (
            update onceward.delivery d
            set turn = case when rejoins then 'waiting' else d.turn end,
                due_at = case when not rejoins and d.turn is distinct from 'waiting' then now() end
            from chosen
            where (d.operation, d.route) = (chosen.operation, chosen.route) and (is_asked or rejoins) and not $4
            returning d.operation, d.turn
        ), moved as (
            insert into onceward.moved_key (sender, ordering_key)
            select distinct $1, o.ordering_key from marked join onceward.operation o on o.key = marked.operation
            where marked.turn = 'waiting'
        )
        select count(*) from chosen where is_asked",
    )
    .bind(scope.sender)
    .bind(scope.destination)
    .bind(scope.completed_since)
    .bind(dry_run)
    .fetch_one(&mut *tx)
    .await?;
    if dry_run {
        return tx.rollback().await.map(|()| count);
    }
    receivers::check_now(&mut tx, scope.sender, scope.destination).await?;
    let since = scope
        .completed_since
        .map(|since| format!(", with those completed since {}", since.to_rfc3339()));
    let detail = format!(
        "{count} deliveries to {}{}",
        scope.destination.unwrap_or("any destination"),
        since.unwrap_or_default()
    );
    let subject =
        Subject { service: scope.sender.to_owned(), detail: Some(detail), ..Subject::default() };
    decision::log(&mut tx, signature, "reconcile", &[subject]).await?;
    tx.commit().await?;
    Ok(count)
}

/// How many deliveries are still to be answered for, or to be sent again, after a request.
/// Those behind a delivery that has stopped wait for a person, and are not counted.
pub async fn outstanding(
    db: &mut PgConnection,
    scope: Scope<'_>,
    requested_at: Time,
) -> sqlx::Result<i64> {
    sqlx::query_scalar(
        "select count(*) from onceward.delivery d join onceward.route r on r.key = d.route
         where r.sender = $1 and r.destination = coalesce($2, r.destination) and case
            when d.state in ('failed', 'uncertain') then d.due_at is not null and d.changed_at < $3 and not exists (
                select from onceward.evidence e
                where (e.operation, e.route) = (d.operation, d.route) and e.is_check and e.last_at >= $3)
            when r.lane like ':%' then false
            when d.state = 'completed' then d.due_at is not null or d.turn is not null
            when d.state = 'pending' then d.first_sent_at < $3 and d.why in ('absent', 'lost_by_receiver')
            when d.state = 'sent' then d.first_sent_at < $3
         end and (d.turn is distinct from 'waiting' or not exists (
            select from onceward.delivery h
            where h.turn = 'holding' and h.line = d.line and h.state in ('failed', 'uncertain')))",
    )
    .bind(scope.sender)
    .bind(scope.destination)
    .bind(requested_at)
    .fetch_one(db)
    .await
}

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error(transparent)]
    Config(#[from] StartError),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// After this sender's own database was restored: marks its unfinished HTTP deliveries
/// `uncertain`, since requests made after the backup are in no log. Returns how many.
pub async fn doubt_unfinished_requests(
    db: &mut PgConnection,
    relay: &Relay,
    signature: &Signature,
    dry_run: bool,
) -> Result<usize, RestoreError> {
    let plan = relay.plan()?;
    if !dry_run {
        return Ok(doubt(db, &plan, Some(signature)).await?);
    }
    let mut tx = db.begin().await?;
    let count = doubt(&mut tx, &plan, None).await?;
    tx.rollback().await?;
    Ok(count)
}

/// Commits a batch at a time, since each outcome takes a lock. With no signature, it only counts.
async fn doubt(
    db: &mut PgConnection,
    plan: &Plan,
    signature: Option<&Signature>,
) -> sqlx::Result<usize> {
    // What was unrouted in the backup may have been sent since, too.
    let mut routes = Routes::default();
    while routes.route(db, plan, false).await?.is_some() {}
    // These carry on by themselves, but cancelling one now needs its receiver's promise.
    sqlx::query(
        "update onceward.delivery d set in_doubt = true from onceward.route r
         where r.key = d.route and r.sender = $1 and r.lane not like ':%' and d.state = 'pending' and $2",
    )
    .bind(&plan.sender)
    .bind(signature.is_some())
    .execute(&mut *db)
    .await?;
    let (mut count, mut after) = (0, (0, 0));
    loop {
        let keys: Vec<Key> = sqlx::query_as(
            "select d.operation, d.route from onceward.delivery d join onceward.route r on r.key = d.route
             where r.sender = $1 and r.lane = $2 and d.state in ('pending', 'sent', 'failed')
                and (d.operation, d.route) > ($3, $4)
                and not (d.attempt = 0 and coalesce(d.due_at > now(), false))
             order by 1, 2 limit $5",
        )
        .bind(&plan.sender)
        .bind(URL_LANE)
        .bind(after.0)
        .bind(after.1)
        .bind(BATCH)
        .fetch_all(&mut *db)
        .await?;
        let Some(last) = keys.last() else { break };
        (count, after) = (count + keys.len(), *last);
        if let Some(signature) = signature {
            let mut ledger = Ledger::open(db, Pick::Keys(&keys)).await?;
            ledger.deliveries.retain(|delivery| !delivery.log.state.is_final());
            (0..ledger.deliveries.len())
                .for_each(|place| ledger.apply(place, |rule, log| rule.on_restore(log)));
            ledger.log_decision(signature, "doubt_after_restore").await?;
            ledger.commit().await?;
        }
    }
    Ok(count)
}
