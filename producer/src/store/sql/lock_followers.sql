-- Locks the deliveries with these keys, and skips those that others have locked. The caller holds
-- other deliveries' locks already, so waiting here could deadlock.
-- $1 operation keys, $2 route keys
select one.* from unnest($1::bigint[], $2::integer[]) k (operation, route), lateral (
    select * from onceward.delivery d where d.operation = k.operation and d.route = k.route
    for update skip locked
) one
