-- Removes operations with their deliveries and logs. An operation goes only if every one of its
-- deliveries is final, old enough and locked by this statement, and no receiver may have lost it.
-- One that had more than one clean attempt for each destination is kept for the longer window.
-- `= any(array)` makes each delete a lookup by key, whatever the planner believes about the table.
-- $1 operation keys, $2 the window for operations, $3 the window for attempt logs
with finished as materialized (
    select operation, changed_at from onceward.delivery d
    where operation = any($1) and state in ('published', 'completed', 'rejected', 'cancelled')
        and due_at is null and turn is null and changed_at < now() - $2
        and not exists (
            select from onceward.recheck c
            where (c.operation, c.route, c.completed_at) = (d.operation, d.route, d.changed_at))
    for update skip locked
), expired as materialized (
    select array_agg(operation) as keys from (
        select operation, count(*) as deliveries, max(changed_at) as finished_at from finished group by 1
    ) f
    where deliveries = (select count(*) from onceward.delivery d where d.operation = f.operation)
        and (finished_at < now() - $3 or (
            select count(*) = f.deliveries and bool_and(coalesce(a.outcome in ('published', 'completed', 'rejected'), false))
            from onceward.attempt a where a.operation = f.operation))
), deliveries as (
    delete from onceward.delivery where operation = any((select keys from expired)::bigint[])
), attempts as (
    delete from onceward.attempt where operation = any((select keys from expired)::bigint[])
), unannounced as (
    delete from onceward.unannounced u using onceward.operation o
    where o.key = any((select keys from expired)::bigint[]) and (u.sender, u.type, u.operation) = (o.sender, o.type, o.key)
), evidence as (
    delete from onceward.evidence where operation = any((select keys from expired)::bigint[])
)
delete from onceward.operation where key = any((select keys from expired)::bigint[])
