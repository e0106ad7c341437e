-- Leases the error records that are due to be replayed, and returns them with their messages.
-- $1 receiver, $2 the types that have a handler (null for all), $3 whether the consumer listens to
-- existing queues, $4 and $5 the position to go on from, $6 how many, $7 the length of the lease.
with due as materialized (
    select key, replay_at from onceward.error_record
    where receiver = $1 and replay_at <= now()
        and (replay_at, key) > (coalesce($4, '-infinity'::timestamptz), $5)
        -- A consumer that listens may read a message as another type than it was filed under.
        and ($2::text[] is null or type = any($2) or not identified
            or $3 and reason in ('no_handler', 'imported'))
        and not array[type, '*'] && array(
            select p.type from onceward.pause p where p.service = $1 and p.side = 'receive')
    order by replay_at, key limit $6 for update skip locked
), leased as (
    -- `= any(array(...))` is a lookup by primary key whatever the statistics say. A join may not be.
    update onceward.error_record set replay_at = now() + $7
    where key = any(array(select key from due))
    returning key, failures, first_failed_at, attempt, identified, sender, id, type, sha256
)
select leased.*, due.replay_at as due_at, message.*
from leased join due using (key)
-- The limit keeps the planner from turning this lookup into a join.
left join lateral (select * from onceward.error_message where record = key limit 1) message on true
order by due.replay_at, key
