-- The running relays that report a problem while work of their sender is more than 5 seconds overdue.
-- $1 sender or null, $2 the silence after which a relay is gone
select name, service, array_to_string(problems, '; ') from onceward.worker w
where role = 'relay' and service = coalesce($1, service) and seen_at > now() - $2 and problems <> '{}'
    and (exists (
        select from (select operation from onceward.unrouted where sender = w.service limit 1000) u
        where (select enqueued_at from onceward.operation where key = u.operation) < now() - interval '5s'
    ) or exists (
        select from onceward.route r, unnest(array['pending', 'sent']) s (state), lateral (
            select from onceward.delivery d
            where d.route = r.key and d.state = s.state and d.due_at < now() - interval '5s'
            order by d.due_at limit 1
        ) due
        where r.sender = w.service and coalesce(onceward._route_hold(r) = 'held_back', true)))
order by service, name
