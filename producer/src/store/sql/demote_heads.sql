-- A head with no attempt in flight goes back to waiting if an earlier delivery has been reopened,
-- because it may be failing for lack of that delivery's effect.
overtaken as materialized (
    -- promote_heads.sql says why these two lookups are written as ranges.
    select partition.ordering_key, head.operation, head.route from partition, lateral (
        select d.operation, d.route, d.state from onceward.delivery d
        where d.turn = 'holding' and d.line between partition.name and partition.name
        order by d.line limit 1
    ) head
    where head.state in ('pending', 'failed', 'uncertain') and head.operation > (
        select d.operation from onceward.delivery d
        where d.turn = 'waiting' and d.line between partition.name and partition.name
        order by d.line, d.operation limit 1)
), locked as materialized (
    -- The router never waits for a delivery, because an application that is cancelling one holds its
    -- lock until its own transaction ends. `|| ''` leaves the planner only the primary key.
    select overtaken.ordering_key, free.* from overtaken left join lateral (
        select d.operation, d.route from onceward.delivery d
        where (d.operation, d.route) = (overtaken.operation, overtaken.route) and d.turn || '' = 'holding'
            and d.state in ('pending', 'failed', 'uncertain')
        for update skip locked
    ) free on true
), changed as (
    update onceward.delivery d
    set turn = 'waiting', due_at = null
    -- promote_heads.sql says why this is no join.
    where d.operation = any(array(select operation from locked))
        and ((d.operation, d.route) in (select operation, route from locked where operation is not null)) is true
)
-- A key whose delivery was locked is looked at again.
insert into onceward.moved_key (sender, ordering_key)
select distinct $1, ordering_key from locked where operation is null
