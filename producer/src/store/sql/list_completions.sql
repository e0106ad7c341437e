-- Lists the next page of a receiver's completions for the recheck, newest first, and returns when
-- the oldest of them completed. A delivery with no attempt counts too: a receipt from a forgotten
-- history can have completed it. The page also has the deliveries that were sent and then settled
-- by a person. Their tombstones are renewed, and `completed_at` is when they were settled.
--   $1 sender, $2 receiver, $3 completed before, $4 page size
with page as materialized (
    select operation, route, changed_at, why is not null as is_tombstone from onceward.delivery
    where route = any(array(select key from onceward.route where sender = $1 and lane = $2))
        and state in ('completed', 'cancelled') and changed_at < $3
        and ((state = 'completed' and why is null) or (why = 'by_hand' and (attempt > 0 or doubted_at is not null)))
    order by changed_at desc fetch first ($4) rows with ties
), listed as (
    insert into onceward.recheck as c (operation, route, completed_at, is_tombstone, sender, receiver)
    select *, $1, $2 from page
    on conflict (operation, route) do update
    set completed_at = excluded.completed_at, is_tombstone = excluded.is_tombstone,
        asked_at = excluded.asked_at, is_answered = false, is_lost = false
    where c.completed_at <> excluded.completed_at
)
select min(changed_at) from page
