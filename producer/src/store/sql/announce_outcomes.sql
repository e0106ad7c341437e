-- Enqueues an outcome for each of these locked deliveries, and notes the state that it reports.
--   $1 operations, $2 routes, $3 the outcomes' types, $4 their IDs, $5 payloads, $6 ordering keys, $7 states
--
-- A delivery that its receiver lost becomes `completed` a second time. The handler has already
-- acted on that, so it is not told again. Release 0.1.0 did not note what it had announced.
with noted as (
    update onceward.delivery d set announced_state = o.state
    from unnest($1::bigint[], $2::integer[], $3::text[], $4::text[], $5::bytea[], $6::text[], $7::text[])
        o (operation, route, type, id, payload, ordering_key, state)
    where (d.operation, d.route) = (o.operation, o.route) and (o.state <> 'completed' or case
        when d.announced_state is null then onceward._lost_since(d.operation, d.route) is null
        else d.announced_state <> 'completed' end)
    returning o.*
)
select onceward._enqueue_outcome(operation, route, type, id, payload, ordering_key) from noted
