-- Moves the last attempt in each of these flows' queues to the front. $1 flows
update onceward.queued q
set due_at = (select min(due_at) from onceward.queued where flow = q.flow and not is_check) - interval '1 microsecond'
where ctid = any(array(
    select last.ctid from unnest($1::bigint[]) f (flow), lateral (
        select ctid from onceward.queued where flow = f.flow and not is_check
        order by due_at desc, operation desc limit 1
    ) last))
