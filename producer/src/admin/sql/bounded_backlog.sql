-- Groups the deliveries that are pending or sent by route, state and reason. It reads them through
-- the indexes of due and waiting deliveries, and stops counting at a limit.
-- $1 sender or null, $2 the limit for each route and state
with route as materialized (
    select r.key, r.sender, r.type, r.destination, onceward._route_hold(r) as hold
    from onceward.route r
    where sender = coalesce($1, sender) and exists (
        select from onceward.delivery d
        where d.route = r.key and d.state in ('pending', 'sent') and d.due_at is not null offset 0)
), due as (
    select route.sender, route.type, route.destination, s.state, d.reason, d.detail
    from route, unnest(array['pending', 'sent']) s (state), lateral (
        -- The constant argument lets PostgreSQL inline the function in the usual case.
        select d.detail, case when route.hold is null then onceward._delivery_reason(d, null)
            else onceward._delivery_reason(d, route.hold) end as reason
        from onceward.delivery d
        where d.route = route.key and d.state = s.state and d.due_at is not null
        order by d.due_at limit $2
    ) d
    limit 3 * $2
)
select sender, type, destination, state, coalesce(reason, '') collate "default" as reason,
    max(detail collate "C") collate "default" as detail, count(*)
from due group by 1, 2, 3, 4, 5
union all
select r.sender, r.type, r.destination, 'pending',
    coalesce(nullif(onceward._route_hold(r), 'held_back'), 'waiting_for_turn') collate "default", null, waiting.count
from (
    select route, count(*) from (
        select route from onceward.delivery where turn = 'waiting' and due_at is null and state = 'pending'
        order by line limit $2
    ) d group by route
) waiting
join onceward.route r on r.key = waiting.route where r.sender = coalesce($1, r.sender)
union all
select sender, type, null, 'pending',
    case when onceward._terms_in_force(sender, type) is null then 'no_agreement' else '' end, null, count(*)
from (select sender, type from onceward.unrouted where sender = coalesce($1, sender) limit $2) u
group by sender, type
order by count desc, type limit 200
