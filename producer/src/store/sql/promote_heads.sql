-- Makes the first waiting delivery the head of each partition that has none, and gives it a due
-- time. An earlier operation with the same key that is still unrouted holds up every partition of
-- that key, because it may turn out to go to the same destination.
--
-- Each lookup says `between x and x`, not `= x`. With `=`, the planner drops that column from the
-- `order by`. If ANALYZE has seen one key with most of the rows, it then expects a match at once
-- and walks the primary key, which reads the whole table for every other key. With the range, only
-- the index that was made for the lookup can give the order.
head as materialized (
    select partition.ordering_key, first.* from partition, lateral (
        select d.operation, d.route from onceward.delivery d
        where d.turn = 'waiting' and d.line between partition.name and partition.name
        order by d.line, d.operation limit 1
    ) first
    where (select true from onceward.delivery d
           where d.turn = 'holding' and d.line between partition.name and partition.name
           order by d.line limit 1) is null
        and first.operation < coalesce((
            select u.operation from onceward.unrouted u
            where u.sender = $1 and u.ordering_key between partition.ordering_key and partition.ordering_key
            order by u.ordering_key, u.operation limit 1), first.operation + 1)
), locked as materialized (
    -- The router never waits for a delivery, because an application that is cancelling one holds its
    -- lock until its own transaction ends. `|| ''` leaves the planner only the primary key.
    select head.ordering_key, free.* from head left join lateral (
        select d.operation, d.route from onceward.delivery d
        where (d.operation, d.route) = (head.operation, head.route) and d.turn || '' = 'waiting'
        for update skip locked
    ) free on true
), changed as (
    update onceward.delivery d
    set turn = 'holding',
        -- One that has left in a run has a due time already, at which its receipt is overdue.
        due_at = coalesce(
            d.due_at, greatest(now(), (select not_before from onceward.operation where key = d.operation)))
    -- `is true` makes the second condition a lookup in a hash table. As a join it would be a nested
    -- loop, whose time grows with the square of the number of keys.
    where d.operation = any(array(select operation from locked))
        and ((d.operation, d.route) in (select operation, route from locked where operation is not null)) is true
)
-- A key whose delivery was locked is looked at again.
insert into onceward.moved_key (sender, ordering_key)
select distinct $1, ordering_key from locked where operation is null
