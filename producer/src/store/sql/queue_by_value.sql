-- Puts due deliveries in the queues of their values, and has those values looked at.
-- It searches on both sides of this post's mark, so it never meets what it has queued before. It
-- does meet what was queued under other terms, and queues that again.
-- $1 sender, $2 step, $3 destination key, $4 post, $5 header, $6 routes, $7 states, $8 how many of each
with due as materialized (
    select d.*, g.state <> 'pending' as is_check, coalesce((
        -- An index cannot hold a very long value.
        select case when octet_length(value) <= 255 then value
            else left(value, 50) || '~' || to_hex(hashtextextended(value, 0)) end
        from onceward.operation, lateral (select headers ->> $5 as value) header where key = d.operation
    ), '') as value
    from unnest($6::integer[], $7::text[]) g (route, state), (values
        (timestamptz '-infinity', onceward._queued_mark($4) - interval '1 microsecond'),
        (onceward._queued_mark($4) + interval '1 microsecond', now())
    ) span (first, last), lateral (
        select operation, route, due_at from onceward.delivery d
        where d.route = g.route and d.state = g.state and d.due_at between span.first and span.last
        order by d.due_at, d.operation limit $8 for update skip locked
    ) d
), flows as (
    insert into onceward.flow as f (value, sender, step, lane, post, ready_at)
    select value, $1, $2, $3, $4, now() from due group by value order by min(operation)
    on conflict (value, sender, step, lane) do update set ready_at = least(f.ready_at, now()), is_full = false
    returning value, key
), entries as (
    insert into onceward.queued as q (operation, route, is_check, due_at, flow)
    -- A join of two subqueries would compare every pair of rows, so the keys are looked up in JSON.
    select operation, route, is_check, case when onceward._is_queued_mark(due_at) then now() else due_at end,
        ((select jsonb_object_agg(value, key) from flows) ->> value)::bigint
    from due
    on conflict (operation, route) do update
    -- What is queued again under new terms keeps the time at which it came due.
    set flow = excluded.flow, is_check = excluded.is_check,
        due_at = case when excluded.due_at = now() then q.due_at else excluded.due_at end
)
update onceward.delivery d set due_at = onceward._queued_mark($4)
-- An operation has only one delivery on these routes. `+ 0` leaves the planner only the primary key.
where d.operation = any(array(select operation from due)) and d.route + 0 = any($6)
