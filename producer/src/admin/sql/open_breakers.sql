-- The open circuit breakers under the terms in force, in one row for each step and destination.
-- $1 sender or null
with open as materialized (
    select sender, step, lane, post, count(*) as open, min(open_since) as since,
        min((state #>> '{breaker,open,probe_at}')::timestamptz) as next_probe_at,
        (array_agg(value order by open_since) filter (where value <> ''))[:10] as values
    from onceward.flow where open_since is not null and sender = coalesce($1, sender)
    group by 1, 2, 3, 4
)
select sender, step as type, destination, open, since, next_probe_at, is_holding,
    array(select onceward._readable(value) from unnest(open.values) value) as values
from open, lateral (
    select min(destination) as destination, bool_or((
        select true from onceward.delivery d
        where d.route = r.key and d.state = 'pending' and d.due_at is not null order by d.due_at limit 1
    )) is true as is_holding
    from onceward.route r where (r.sender, r.lane, r.post) = (open.sender, open.lane, open.post)
) routes
where destination is not null
order by sender, step
