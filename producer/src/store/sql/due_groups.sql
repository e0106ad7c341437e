-- Finds the routes and states that have a due delivery, with one index probe for each pair.
-- A last row with no key names the type at which the next page starts, if this page was full.
-- $1 sender, $2 states, $3 the types that are always searched, $4 first type of the page, $5 page size
with page as materialized (
    select r as route, type from onceward.route r
    where sender = $1 and type >= $4 order by type, lane limit $5
), searched as (
    select route from page
    union all
    select named.route from unnest($3::text[]) wanted (type), lateral (
        -- `offset 0` stops the planner from flattening this into a join that reads every route.
        select r as route from onceward.route r where r.sender = $1 and r.type = wanted.type offset 0
    ) named
    where ($4 <> '' or (select count(*) from page) = $5)
        and (named.route).key not in (select (route).key from page)
)
select (route).key, (route).type, (route).destination, (route).post, s.state
from searched, unnest($2::text[]) s (state), lateral (
    select from onceward.delivery d
    where d.route = (searched.route).key and d.state = s.state and d.due_at <= now()
    -- Only the index delivery_due has this order, so it is used whatever the statistics say.
    order by d.due_at limit 1
) due
where not (s.state = 'pending' and onceward._route_is_paused(route))
union all
select null, max(type), null, null, null from page having count(*) = $5
