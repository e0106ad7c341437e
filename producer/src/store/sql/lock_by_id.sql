-- Locks the deliveries that receipts name, in key order as lock_by_key.sql does.
-- Each `limit 1` keeps its subquery a lookup by unique key, and not a join.
-- $1 sender, $2 operation IDs, $3 receivers
select one.* from (
    select distinct found.key, r.key
    from unnest($2::text[], $3::text[]) asked (id, lane), lateral (
        select key, type from onceward.operation where sender = $1 and id = asked.id limit 1
    ) found, lateral (
        select key from onceward.route where sender = $1 and type = found.type and lane = asked.lane limit 1
    ) r
    order by 1, 2
) k (operation, route), lateral (
    select * from onceward.delivery d where d.operation = k.operation and d.route = k.route for update
) one
