-- Cancels scheduled retries that the terms of no running consumer allow, because the consumer that
-- scheduled them has gone. $1 receiver, $2 how long a silent worker counts as running, $3 how many.
with running as materialized (
    select posts from onceward.worker where service = $1 and role = 'consumer' and seen_at > now() - $2
), allowed as materialized (
    select step, make_interval(secs => (terms #>> '{retry,backoff_max,secs}')::float8) as longest_wait,
        (terms #>> '{retry,max_attempts}')::bigint as max_attempts
    from onceward.agreement_post
    where key = any(array(select unnest(posts) from running))
        and service = $1 and side = 'receive' and terms -> 'retry' <> 'null'
)
update onceward.error_record set owner = 'nobody', replay_at = null
where key = any(array(
    select key from onceward.error_record e
    where receiver = $1 and replay_at is not null and owner = 'receiver'
        -- A consumer of release 0.1.0 reports no posts, so its terms could allow anything.
        and (select bool_and(posts <> '{}') from running)
        and not exists (
            select from allowed a
            where a.step in (e.type, '*') and (e.failures < a.max_attempts or e.reason = 'no_handler')
                -- The ten seconds leave room for the lease of a replay that is under way.
                and e.replay_at <= greatest(now() + a.longest_wait, e.retry_not_before) + interval '10 seconds')
    order by replay_at limit $3 for update skip locked))
    and pg_try_advisory_xact_lock(onceward._operation_lock(receiver, sender, id))
