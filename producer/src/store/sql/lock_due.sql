-- Locks the longest-due deliveries of each route and state, and skips those that others have locked.
-- $1 routes, $2 states, $3 how many to take of each
select due.* from unnest($1::integer[], $2::text[], $3::bigint[]) q (route, state, share), lateral (
    select * from onceward.delivery d
    where d.route = q.route and d.state = q.state and d.due_at <= now()
    order by d.due_at, d.operation limit q.share for update skip locked
) due
