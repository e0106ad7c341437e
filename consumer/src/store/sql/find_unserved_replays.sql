-- Counts the overdue replays whose type no running consumer handles, for each receiver that has a
-- consumer running. $1 a service, or null for all, $2 how long a silent worker counts as running,
-- $3 the number at which counting stops.
with running as materialized (
    select service, array_agg(post) as posts from onceward.worker left join unnest(posts) post on true
    where service = coalesce($1, service) and role = 'consumer' and seen_at > now() - $2
    -- A consumer of release 0.1.0 reports no posts, so it could have any handler.
    group by service having bool_and(post is not null)
)
select running.service, overdue.type, count(*) from running, lateral (
    select type, identified from onceward.error_record
    where receiver = running.service and replay_at < now() - interval '5 seconds'
    order by replay_at limit $3
) overdue
where overdue.identified and not array[overdue.type, '*'] && (
    array(select step from onceward.agreement_post where key = any(running.posts))
    || array(select type from onceward.pause p where p.service = running.service and p.side = 'receive'))
group by 1, 2 order by 3 desc, 1, 2 limit 20
