-- The values that have waited longest to be looked at, of those that were full and those that were
-- not. Each comes with its deliveries that are still in flight, and the number of its queued checks.
-- $1 sender, $2 step, $3 destination key, $4 how many values of each kind, $5 how many checks to count
select f.key, f.post, f.ready_at, f.state, f.is_full, sent.*, (
    select count(*) from (
        select from onceward.queued q where q.flow = f.key and q.is_check order by q.due_at limit $5
    ) checks) as queued_checks
from unnest(array[false, true]) list (is_full), lateral (
    select * from onceward.flow f
    where (sender, step, lane, f.is_full) = ($1, $2, $3, list.is_full) and ready_at <= now()
    order by ready_at, key limit $4
) f, lateral (
    select array_agg(operation) as sent_operations, array_agg(route) as sent_routes
    from unnest(f.sent_operations, f.sent_routes) k (operation, route)
    where (select state = 'sent' and due_at is not null from onceward.delivery d
           where (d.operation, d.route) = (k.operation, k.route))
) sent
order by f.ready_at, f.key
