-- Counts deliveries by state, with the age in seconds of the oldest one in each unresolved state.
-- A delayed operation's age runs from when it is due. Only the first operation in each state is
-- looked up, because a bad deploy can leave a million.
-- $1 sender or null
with counted as (
    select state, count(*),
        min(coalesce(first_sent_at, case when not onceward._is_queued_mark(due_at) then due_at end)) as due,
        min(operation) filter (where attempt > 0 or coalesce(due_at <= now(), true)) as first
    from onceward.delivery
    where route = any(array(select key from onceward.route where sender = coalesce($1, sender)))
    group by state
    union all
    select 'pending', count(*), min(not_before), min(operation) filter (where not_before is null)
    from onceward.unrouted where sender = coalesce($1, sender)
)
select state, sum(count)::bigint, extract(epoch from now() - min(least(due, (
        select greatest(enqueued_at, not_before) from onceward.operation where key = first)))
    filter (where state in ('pending', 'sent', 'failed', 'uncertain')))::float8
from counted group by state
