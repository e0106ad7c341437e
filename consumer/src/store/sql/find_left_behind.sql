-- Finds receivers that seem to have been renamed without their inbox. $1 a service, or null for
-- all, $2 how long a silent worker counts as running, $3 the number at which counting stops.
with receiver as materialized (
    select service, min(at) as first_started_at, array_agg(distinct step) as steps,
        make_interval(secs => max((terms ->> 'inbox_window_seconds')::float8)) as inbox_window,
        exists (select from onceward.worker w
                where w.service = p.service and w.role = 'consumer' and w.seen_at > now() - $2) as is_running
    from onceward.agreement_post p where side = 'receive' and terms is not null group by service
), renamed as materialized (
    select old.service as old_name, new.service as new_name, old.inbox_window
    from receiver old join receiver new
        on old.service <> new.service and (old.steps && new.steps or '*' = any(old.steps || new.steps))
    where not old.is_running and coalesce($1 in (old.service, new.service), true) and case
        -- Two services may share a database and a type. A successor is known by starting at about
        -- the time when the other stopped working, or later.
        when new.first_started_at > old.first_started_at then coalesce(
            (select max(settled_at) from onceward.inbox where receiver = old.service and settled_at > '-infinity')
                < new.first_started_at + interval '1 hour', true)
        -- A deploy was rolled back to a name whose inbox has been moved away.
        else new.is_running and exists (
            select from onceward.decision d
            where d.action = 'rename' and d.service = old.service and d.sender = new.service)
    end
)
select * from (
    select old_name, new_name,
        (select count(*) from (
            select from onceward.inbox
            where receiver = old_name and settled_at > '-infinity' and settled_at > now() - inbox_window
            limit $3) rows) as inbox,
        (select count(*) from (
            select from onceward.error_record where receiver = old_name and state = 'open' limit $3) rows) as errors,
        (select count(*) from (
            select from onceward.deferred where receiver = old_name limit $3) rows) as deferred
    from renamed
) left_behind
where inbox + errors + deferred > 0 order by old_name, new_name
