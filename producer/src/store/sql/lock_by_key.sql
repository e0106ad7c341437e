-- Locks deliveries in key order. Everyone who waits for these locks does, so no two can deadlock.
-- $1 operation keys, $2 route keys
select one.* from (
    select distinct * from unnest($1::bigint[], $2::integer[]) order by 1, 2
) k (operation, route), lateral (
    select * from onceward.delivery d where d.operation = k.operation and d.route = k.route for update
) one
