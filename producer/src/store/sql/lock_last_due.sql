-- Like `lock_due.sql`, but takes the deliveries that came due last.
select due.* from unnest($1::integer[], $2::text[], $3::bigint[]) q (route, state, share), lateral (
    select * from onceward.delivery d
    where d.route = q.route and d.state = q.state and d.due_at <= now()
    order by d.due_at desc, d.operation desc limit q.share for update skip locked
) due
