//! Turns new operations into deliveries, and gives each line of ordered deliveries its next head.
//!
//! One relay at a time does this for a sender, so nothing else can race for a turn.

use onceward_runtime::row::column;
use sqlx::{Connection, PgConnection};

const BATCH: i64 = 2000;

/// What there is to route.
#[derive(sqlx::FromRow)]
pub(crate) struct Backlog {
    /// The types that have unrouted operations.
    pub(crate) kinds: Vec<String>,
    /// Whether some line may have a new head.
    pub(crate) keys_moved: bool,
}

/// Skips from type to type, so that a heap of operations with no agreement costs one probe.
pub(crate) async fn backlog(db: &mut PgConnection, sender: &str) -> sqlx::Result<Backlog> {
    sqlx::query_as(
        "with recursive kind (type) as (
            select min(type) from onceward.unrouted where sender = $1
            union all
            select (select min(u.type) from onceward.unrouted u where u.sender = $1 and u.type > kind.type)
            from kind where kind.type is not null
        )
        select array(select type from kind where type is not null) as kinds,
            (select min(key) from onceward.moved_key where sender = $1) is not null as keys_moved",
    )
    .bind(sender)
    .fetch_one(db)
    .await
}

/// Routes a batch of each type along its routes. Returns false if another relay is at it.
pub(crate) async fn route(
    db: &mut PgConnection,
    sender: &str,
    routes: &[(&str, i32)],
) -> sqlx::Result<bool> {
    let mut tx = db.begin().await?;
    // Losing this commit in a crash only means routing again, and no attempt leaves before a
    // later commit has flushed it.
    let lock = "select pg_try_advisory_xact_lock(hashtextextended('onceward.route/' || $1, 0)),
                    set_config('synchronous_commit', 'off', true)";
    if !sqlx::query_scalar::<_, bool>(lock).bind(sender).fetch_one(&mut *tx).await? {
        tx.rollback().await?;
        return Ok(false);
    }
    let keys: Vec<String> = sqlx::query_scalar(
        "with taken as (
            delete from onceward.unrouted where ctid = any(array(
                select oldest.ctid from (select distinct unnest($2::text[]) as type) kind, lateral (
                    select u.ctid from onceward.unrouted u
                    where u.sender = $1 and u.type = kind.type order by u.operation limit $4
                ) oldest))
            returning *
        ), created as (
            insert into onceward.delivery (operation, route, due_at, line, turn)
            select t.operation, r.key,
                case when t.ordering_key is null then greatest(now(), t.not_before) end,
                $1 || '/' || r.lane || '/' || t.ordering_key,
                case when t.ordering_key is not null then 'waiting' end
            from taken t join onceward.route r on r.type = t.type and r.key = any($3)
        ), moved as (
            delete from onceward.moved_key where ctid = any(array(
                select ctid from onceward.moved_key where sender = $1 order by key limit $4))
            returning ordering_key
        )
        select ordering_key from taken where ordering_key is not null union select ordering_key from moved",
    )
    .bind(sender)
    .bind(column(routes, |(kind, _)| *kind))
    .bind(column(routes, |(_, route)| *route))
    .bind(BATCH)
    .fetch_all(&mut *tx)
    .await?;
    if !keys.is_empty() {
        give_way(&mut tx, sender, &keys).await?;
        pass_turns(&mut tx, sender, &keys).await?;
    }
    tx.commit().await?;
    Ok(true)
}

/// Keeps every relay from passing a turn until the transaction ends.
pub(crate) async fn hold_turns(tx: &mut PgConnection, sender: &str) -> sqlx::Result<()> {
    let lock = "select pg_advisory_xact_lock(hashtextextended('onceward.route/' || $1, 0))";
    sqlx::query(lock).bind(sender).execute(tx).await?;
    Ok(())
}

/// A holder that is not on the wire gives way to an earlier delivery that has been reopened: it may
/// be failing for want of that very effect.
async fn give_way(tx: &mut PgConnection, sender: &str, keys: &[String]) -> sqlx::Result<()> {
    sqlx::query(
        "update onceward.delivery d set turn = 'waiting', due_at = null
         where d.turn = 'holding' and d.line = any(array(
                select $1 || '/' || lane || '/' || ordering_key
                from unnest($2::text[]) ordering_key, (select distinct lane from onceward.route where sender = $1) lanes))
            and d.state in ('pending', 'failed', 'uncertain') 
            and d.operation > (select min(w.operation) from onceward.delivery w where w.turn = 'waiting' and w.line = d.line)",
    )
    .bind(sender)
    .bind(keys)
    .execute(tx)
    .await?;
    Ok(())
}

/// An earlier operation that is still unrouted holds its key in every lane: it may turn out to
/// go there too.
async fn pass_turns(tx: &mut PgConnection, sender: &str, keys: &[String]) -> sqlx::Result<()> {
    sqlx::query(
        "with line as (
            select ordering_key, $1 || '/' || lane || '/' || ordering_key as name
            from unnest($2::text[]) ordering_key, (select distinct lane from onceward.route where sender = $1) lanes
        ), head as materialized (
            select first.* from line, lateral (
                select d.operation, d.route from onceward.delivery d
                where d.turn = 'waiting' and d.line = line.name order by d.operation limit 1
            ) first
            where (select true from onceward.delivery d where d.turn = 'holding' and d.line = line.name) is null
                and first.operation < coalesce((
                    select min(u.operation) from onceward.unrouted u
                    where u.sender = $1 and u.ordering_key = line.ordering_key), first.operation + 1)
        )
        update onceward.delivery d
        set turn = 'holding',
            due_at = greatest(now(), (select not_before from onceward.operation where key = d.operation))
        from head
        where d.operation = any(array(select operation from head))
            and (d.operation, d.route) = (head.operation, head.route) and d.turn || '' = 'waiting'",
    )
    .bind(sender)
    .bind(keys)
    .execute(tx)
    .await?;
    Ok(())
}
