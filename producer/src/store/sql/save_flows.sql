-- Writes flows back. A flow is next looked at when the first of its queues may go on, and not at all
-- if they are empty. The rows are looked up in JSON, because a join might read the whole table.
-- $1 keys, $2 a JSON object with the flow for each key, $3 post
update onceward.flow f
set (post, state, is_full, open_since, idle_since, sent_operations, sent_routes, ready_at) = (
    select $3, n.state, n.is_full, (n.state #>> '{breaker,open,since}')::timestamptz,
        greatest(now(), (n.state ->> 'rate_at')::timestamptz),
        coalesce(n.sent_operations, f.sent_operations), coalesce(n.sent_routes, f.sent_routes), (
            select min(coalesce(queue.at, f.ready_at, now()))
            from (values (false, n.attempt_at), (true, n.check_at)) queue (is_check, at), lateral (
                select from onceward.queued q where q.flow = f.key and q.is_check = queue.is_check
                -- Only the index queued_in_order has this order, so it is used whatever the statistics say.
                order by q.due_at limit 1
            ) first)
    from jsonb_to_record($2 -> f.key::text) n (state jsonb, is_full boolean,
        attempt_at timestamptz, check_at timestamptz, sent_operations bigint[], sent_routes integer[]))
where f.key = any($1)
