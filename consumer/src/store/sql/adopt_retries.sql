-- Makes the receiver the owner of the records $1, and schedules them for the times in $3. A record
-- is skipped if it no longer has the number of failures in $2, or if somebody is working on it.
update onceward.error_record
set owner = 'receiver', replay_at = ($3::timestamptz[])[array_position($1, key)]
where key = any($1) and failures = ($2::integer[])[array_position($1, key)]
    and closed_at is null and owner = 'nobody' and replay_at is null
    and pg_try_advisory_xact_lock(onceward._operation_lock(receiver, sender, id))
