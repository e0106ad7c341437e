-- Stores the pack size that a receiver wants for each type. A size that is known already takes no
-- lock and writes nothing. The others are written in key order, so that two relays cannot deadlock.
-- $1 sender, $2 receiver, $3 types, $4 sizes
insert into onceward.pack_size (route, members)
select route.key, wanted.members from unnest($3::text[], $4::integer[]) wanted (type, members), lateral (
    -- The limit stops the planner from flattening this into a join that reads every route.
    select key from onceward.route where sender = $1 and type = wanted.type and lane = $2 limit 1
) route
where wanted.members is distinct from (select members from onceward.pack_size where route = route.key)
order by route.key
on conflict (route) do update set members = excluded.members
