-- Counts the waiting work that no running relay is configured for. A step that has been dropped
-- from the configuration keeps its thread, so this goes by the posts that the relays report.
-- $1 sender or null, $2 the silence after which a relay is gone
with relay as materialized (
    select service, posts, onceward._outcome_types(service) as outcome_types
    from onceward.worker where role = 'relay' and seen_at > now() - $2
), candidate as (
    select sender, type, null::integer as route, null as destination, count(*) as unrouted,
        onceward._terms_in_force(sender, type) is not null as is_agreed
    from onceward.unrouted where sender = coalesce($1, sender) group by 1, 2
    union all
    select sender, type, key, destination, null, coalesce(onceward._route_is_agreed(r), false)
    from onceward.route r where sender = coalesce($1, sender)
), uncovered as materialized (
    select * from candidate c
    where not exists (
        select from relay, lateral (
            select terms from onceward.agreement_post
            where key = any(relay.posts) and step in (c.type, '*') order by step = '*' limit 1
        ) step, lateral (
            -- An outcome goes to the sender itself, so a step `*` that goes elsewhere does not cover it.
            -- Nor does it cover a step with a function, which is never withdrawn in its favour.
            select coalesce(c.destination, case when c.type = any(outcome_types) then c.sender end,
                jsonb_path_query_first(onceward._terms_in_force(c.sender, c.type),
                    '$.destinations[*].destination ? (@ starts with "call:")') #>> '{}') as destination
        ) needed
        where relay.service = c.sender and (needed.destination is null
            or step.terms -> 'destinations' @> jsonb_build_array(jsonb_build_object('destination', needed.destination))))
), routed as (
    -- An unfinished delivery either has a due time or waits for its turn, and each kind has an index.
    select route, count(*) from (
        select d.route from uncovered u, lateral (
            select route from onceward.delivery
            where route = u.route and state in ('pending', 'sent') and due_at is not null offset 0) d
        union all
        select route from onceward.delivery
        where exists (select from uncovered where route is not null)
            and turn = 'waiting' and due_at is null and state in ('pending', 'sent')
    ) unfinished group by route
)
select sender, type, destination, coalesce(unrouted, routed.count) as count, is_agreed
from uncovered left join routed using (route)
where coalesce(unrouted, routed.count) > 0
order by count desc, type limit 100
