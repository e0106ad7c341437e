//! Gives each line of ordered deliveries its next head.

use sqlx::PgConnection;

/// Keeps every relay from passing a turn until the transaction ends.
pub(crate) async fn hold(tx: &mut PgConnection, sender: &str) -> sqlx::Result<()> {
    let lock = "select pg_advisory_xact_lock(hashtextextended('onceward.route/' || $1, 0))";
    sqlx::query(lock).bind(sender).execute(tx).await?;
    Ok(())
}

/// Gives each line of these keys its next head. The caller holds the sender's routing lock.
pub(super) async fn advance(
    tx: &mut PgConnection,
    sender: &str,
    keys: &[String],
) -> sqlx::Result<()> {
    give_way(tx, sender, keys).await?;
    pass_turns(tx, sender, keys).await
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
