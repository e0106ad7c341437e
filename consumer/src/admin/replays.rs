//! A replay of error records that is under way: counting what is left, and holding or stopping it.

use onceward_runtime::decision::Subject;
use onceward_runtime::job::{Counted, Job, WINDOW};
use sqlx::{Connection, PgConnection};

use crate::store::discards::Changed;

/// Counts the next window of members after the decision `after`. A stopped job has no due members,
/// but a handler that was already running holds its operation's lock, and is waited for.
pub async fn count(db: &mut PgConnection, job: &Job, after: i64) -> sqlx::Result<Counted> {
    let count = sqlx::query_as(
        "select max(c.key) as last, count(*) as members, count(*) filter (where is_waiting) as waiting,
            count(*) filter (where e.state = 'open' and not is_waiting) as unsettled
         from (select key, record from onceward.decision
               where key > $2 and key <= $3 and job = $1 order by key limit $4) c
         left join lateral (
            select state, case when replay_at is null and $5 and state = 'open' and identified
                then not pg_try_advisory_xact_lock_shared(onceward._operation_lock(receiver, sender, id))
                else replay_at is not null end as is_waiting
            from onceward.error_record where key = c.record limit 1) e on true",
    );
    let count = count.bind(job.number).bind(after).bind(job.last_decision).bind(WINDOW);
    count.bind(job.stopped_by.is_some()).persistent(false).fetch_one(db).await
}

/// Holds or takes back the next window of members that still wait. One that a later decision has
/// covered is left to that decision. One whose handler is running will not start again, but may
/// still finish, so it does not count as taken back.
pub async fn sweep(db: &mut PgConnection, job: &Job) -> sqlx::Result<()> {
    let mut tx = db.begin().await?;
    let window = sqlx::query_as(
        "select max(key), coalesce(array_agg(record) filter (where key = (
            select max(later.key) from onceward.decision later where later.record = c.record)), '{}')
         from (select key, record from onceward.decision
               where key > $2 and key <= $3 and job = $1 order by key limit $4) c",
    );
    let window = window.bind(job.number).bind(job.sweep_after()).bind(job.last_decision);
    let (last, records): (Option<i64>, Vec<i64>) =
        window.bind(WINDOW).persistent(false).fetch_one(&mut *tx).await?;
    let change = sqlx::query_as::<_, Changed>(
        "with changed as (
            update onceward.error_record set replay_at = $2
            where key = any($1) and (replay_at is not null and owner = 'operator') is true
            returning key, receiver, sender, id, identified
         )
         select * from changed where $2 is null and (not identified
            or pg_try_advisory_xact_lock_shared(onceward._operation_lock(receiver, sender, id)))",
    );
    let change = change.bind(records).bind((!job.is_stopping()).then_some(job.mark));
    let withdrawn =
        Vec::from_iter(change.fetch_all(&mut *tx).await?.into_iter().map(Subject::from));
    match job.save_sweep(&mut tx, last, &withdrawn).await? {
        true => tx.commit().await,
        false => tx.rollback().await,
    }
}
