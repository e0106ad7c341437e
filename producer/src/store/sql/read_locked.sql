-- Reads the deliveries `d` that one of the lock_*.sql statements has locked. The columns are named,
-- so that a later migration can add one while this statement is prepared.
select now(), d.operation, d.route, d.state, d.attempt, d.spent, d.in_doubt, d.first_sent_at,
    d.budget_from, d.lease_ends_at, d.due_at, d.why, d.detail, d.outcomes, d.turn, d.reopened_after, o.*
from d, lateral (
    select id, ordering_key, was_escaped, octet_length(payload) as payload_bytes,
        -- A damaged hash in an old row must not fail the whole batch.
        case when octet_length(sha256) = 32 then sha256 else sha256(payload) end as sha256
    -- The limit keeps this a lookup by key for each row, and not a join.
    from onceward.operation where key = d.operation limit 1
) o
