-- The wanted routes that exist and carry the wanted post, in the order in which they were asked for.
-- $1 sender, $2 types, $3 destination keys, $4 posts
select route.*
from unnest($2::text[], $3::text[], $4::bigint[]) with ordinality wanted (type, lane, post, index), lateral (
    select *, onceward._route_is_paused(r) as is_paused,
        (select members from onceward.pack_size where route = r.key) as pack_size
    from onceward.route r
    where r.sender = $1 and r.type = wanted.type and r.lane = wanted.lane
    -- The limit stops the planner from flattening this into a join that reads every route.
    limit 1
) route
where route.post = wanted.post
order by wanted.index
