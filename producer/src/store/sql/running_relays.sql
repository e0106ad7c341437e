-- The running relays of a sender, and the silent ones that still have time to reconnect.
-- $1 sender, $2 the silence allowed once a relay's session has ended, $3 the silence allowed otherwise
select instance, posts, false as is_legacy, not is_alive as is_awaited from onceward.relay, lateral (
    select seen_at > now() - $2 or seen_at > now() - $3
        and (backend is null or exists (select from pg_stat_get_activity(backend))) as is_alive
) judged
where sender = $1 and not has_stopped and (is_alive or grace_until > now())
union all
-- A relay of release 0.1.0 reports only as a worker.
select instance, posts, true, false from onceward.worker w
where service = $1 and role = 'relay' and seen_at > now() - $3
    and not exists (select from onceward.relay r where r.instance = w.instance)
union all
-- It does so a moment after it has posted its terms, which are those without the key `on_outcome`.
select 0, array_agg(key order by key), true, false
from (select * from onceward.agreement_post order by key desc limit 1000) recent
where service = $1 and side = 'send' and at > now() - $2
    and terms is not null and terms -> 'on_outcome' is null and reply_to is null
having count(*) > 0
