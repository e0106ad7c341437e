-- Finds open error records whose last failure was temporary, and that nobody is going to retry.
-- $1 receiver, $2 the types to look for (null for all), $3 to $6 the record to go on after,
-- $7 how many.
select key, failures, first_failed_at, last_failed_at, retry_not_before, now() as found_at,
    reason = 'no_handler' as lacked_handler, sender, id, type, sha256
from onceward.error_record
where receiver = $1 and state = 'open' and (sender, id, type, sha256) > ($3, $4, $5, $6)
    and identified and owner = 'nobody' and replay_at is null
    and reason in ('no_handler', 'transient') and ($2::text[] is null or type = any($2))
-- This is the order of the index `error_record_open`, so closed records are never read.
order by sender, id, type, sha256 limit $7
