-- Completes the sent deliveries of one route whose receipts match their operations, and tells the
-- router which ordering keys may have a new head.
--
-- `= any` visits the rows in key order, which is the order in which everyone waits for their locks.
-- `route + 0` and `number + 0` hide those conditions from the indexes. Otherwise the planner may scan
-- all of a route's deliveries, or a whole index, instead of looking up each operation.
--
-- `not erased` is read before the lock, but a result cannot outlive an erasure here: an erasure is
-- refused while the delivery is `sent`, and that condition is checked again after waiting for the lock.
-- $1 sender, $2 type, $3 receiver, $4 to $7 each receipt's index, ID, hash and result
with route as (
    select key from onceward.route where sender = $1 and type = $2 and lane = $3 and on_outcome is null
), matched as (
    select array_agg(o.key) as operations, array_agg(receipt.index) as indexes,
        jsonb_object_agg(o.key, receipt.result) filter (where receipt.result is not null) as results
    from unnest($4::integer[], $5::text[], $6::bytea[], $7::text[]) receipt (index, id, sha256, result), lateral (
        select key from onceward.operation
        where sender = $1 and id = receipt.id and type = $2 and sha256 = receipt.sha256 and not erased
        limit 1
    ) o
    where exists (select from route)
), completed as (
    update onceward.delivery
    set state = 'completed', in_doubt = false, due_at = null, why = null, detail = null, turn = null,
        result = (select results from matched) ->> operation::text, changed_at = now()
    where operation = any((select operations from matched)::bigint[])
        and route + 0 = (select key from route) and state = 'sent'
    returning operation, line
), changed_keys as (
    -- The ordering key is the last part of `line`.
    insert into onceward.moved_key (sender, ordering_key)
    select distinct $1, substr(line, length($1) + length($3) + 3) from completed where line is not null
    returning true
), logged as (
    update onceward.attempt set outcome = 'completed', ended_at = now()
    where operation = any(array(select operation from completed))
        and route + 0 = (select key from route) and number + 0 = 1 and outcome is null
    returning operation
)
select (select count(*) from completed) as completed, operations, indexes,
    array(select operation from logged) as logged, exists (select from changed_keys) as has_changed_keys
from matched
