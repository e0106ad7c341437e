-- The waiting operations that no terms in force cover.
-- $1 sender or null
with unagreed_types as materialized (
    select sender, type from onceward.unrouted where sender = coalesce($1, sender)
    group by 1, 2 having onceward._terms_in_force(sender, type) is null
), unagreed_routes as materialized (
    select key, destination from onceward.route r
    where sender = coalesce($1, sender) and not coalesce(onceward._route_is_agreed(r), false)
)
select o.sender, o.id, o.type, waiting.destination from (
    select operation, null as destination from onceward.unrouted join unagreed_types using (sender, type)
    union all
    select operation, destination from onceward.delivery join unagreed_routes r on r.key = route
    where state in ('pending', 'sent')
) waiting join onceward.operation o on o.key = waiting.operation order by o.key
