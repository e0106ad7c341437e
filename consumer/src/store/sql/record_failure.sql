-- Adds a failure to the open error record $1, unless it no longer has exactly $2 failures.
-- $3 reason, $4 error, $5 error group, $6 the sender's attempt, $7 the new owner, $8 the wait that
-- the handler asked for, $9 who made this try, $10 this worker, $11 how many failures to keep.
with record as (
    update onceward.error_record
    set failures = failures + 1, reason = $3, error = $4, error_group = $5,
        attempt = greatest(attempt, $6),
        owner = case when owner = 'operator' then owner else $7 end,
        last_failed_at = now(), retry_not_before = now() + $8, replay_at = null
    where key = $1 and failures = $2 and state = 'open'
    returning *
), logged as (
    insert into onceward.failure (record, number, attempt, tried_by, reason, error, worker)
    select key, failures, $6, $9, reason, error, $10 from record
), trimmed as (
    delete from onceward.failure
    where record = $1 and number = (select failures from record) - $11 and number > 1
)
select key, failures, first_failed_at, last_failed_at from record
