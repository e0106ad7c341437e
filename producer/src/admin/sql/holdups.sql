-- Groups the unfinished work that waits or has stopped, by route, state and reason.
-- $1 sender or null
with route as materialized (
    select *, onceward._route_hold(r) as hold from onceward.route r where sender = coalesce($1, sender)
)
select sender, type, destination, state, reason, detail collate "default", count from route, (
    select d.route, d.state, onceward._delivery_reason(d, hold) as reason, max(d.detail collate "C") as detail, count(*)
    from route r join onceward.delivery d on d.route = r.key
    where d.state in ('pending', 'sent', 'failed', 'uncertain')
    group by 1, 2, 3
) held
where held.route = route.key and reason is not null
union all
select sender, type, null, 'pending', 'no_agreement', null, count(*)
from onceward.unrouted where sender = coalesce($1, sender)
group by sender, type having onceward._terms_in_force(sender, type) is null
order by count desc, type limit 100
