-- Removes entries from the front of queues, locks their deliveries, and gives those their own due
-- times back. An entry stays if another session has locked its delivery, as a cancellation does until
-- it commits. Up to 1,000 of those are passed over, so that they do not hold up their queue.
--
-- An entry is live if its delivery still has this post's mark and the caller can serve its route. A
-- delivery that is marked but not live, because its type is paused for example, is queued again later.
-- $1 flows, $2 whether the queue is that of checks, $3 how many entries of each, $4 post,
-- $5 the routes with due attempts, $6 those with due checks, $7 whether to remove live entries too
with entry as materialized (
    select unlocked.* from unnest($1::bigint[], $2::boolean[], $3::bigint[]) take (flow, is_check, count)
    cross join lateral (
        select q.*, onceward._is_queued_mark(d.due_at) as is_marked, coalesce(
            d.due_at = onceward._queued_mark($4)
                and q.route = any(case when q.is_check then $6::integer[] else $5::integer[] end),
            false) as is_live
        from (
            select q.ctid, q.operation, q.route, q.flow, q.is_check, q.due_at from onceward.queued q
            where q.flow = take.flow and q.is_check = take.is_check
            order by q.due_at, q.operation limit take.count + 1000
        ) q
        left join lateral (
            select operation, due_at from onceward.delivery d
            where (d.operation, d.route) = (q.operation, q.route) for update skip locked
        ) d on true
        where d.operation is not null
            or (select true from onceward.delivery d where (d.operation, d.route) = (q.operation, q.route)) is null
        order by q.due_at, q.operation limit take.count
    ) unlocked
    where $7 or not is_live
), removed as (
    delete from onceward.queued where ctid = any(array(select ctid from entry))
), unmarked as (
    update onceward.delivery d
    set due_at = ((select jsonb_object_agg(operation, due_at) from entry) ->> d.operation::text)::timestamptz
    -- The flows have one destination, so an operation has only one delivery on their routes. `+ 0`
    -- leaves the planner only the primary key.
    where d.operation = any(array(select operation from entry where is_marked))
        and d.route + 0 = any(array(select distinct route from entry))
)
select operation, route, flow, is_live from entry
