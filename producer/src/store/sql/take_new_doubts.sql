-- Marks the given deliveries whose doubt is new, and returns since when each may have been sent.
--   $1 operations, $2 routes
--
-- A doubt that an operation has inherited from its cause is returned only once. A doubt that comes
-- from this database going back in time is returned once for each time that it does.
with restore as materialized (
    select onceward._went_back_at() as at
), doubted as materialized (
    select k.operation, k.route, (
        select onceward._doubt_of_operation(
            o,
            case when d.doubted_at is null or d.doubted_at < restore.at then restore.at end,
            ignore_inherited => d.doubted_at is not null)
        from onceward.operation o, onceward.delivery d
        where o.key = k.operation and (d.operation, d.route) = (k.operation, k.route)
    ) as since
    from restore, unnest($1::bigint[], $2::integer[]) k (operation, route)
)
update onceward.delivery d set doubted_at = clock_timestamp()
from doubted
where (d.operation, d.route) = (doubted.operation, doubted.route) and doubted.since is not null
returning d.operation, d.route, doubted.since
