-- Deletes the given flows if they are still idle, and have nothing queued or in flight.
-- $1 keys
delete from onceward.flow f
where key = any($1) and idle_since < now() - interval '1 hour'
    and (select true from onceward.queued q where q.flow = f.key order by q.is_check, q.due_at limit 1) is null
    and not exists (
        select from unnest(f.sent_operations, f.sent_routes) k (operation, route)
        where (select state = 'sent' and due_at is not null from onceward.delivery d
           where (d.operation, d.route) = (k.operation, k.route)))
