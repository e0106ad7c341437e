-- Reads the whole history of each delivery in one page of keys. Only a repeated delivery has its
-- payload hashed again, and an erased payload does not count as changed.
-- $1 sender or null, $2 start of the period, $3 and $4 the key before the page, $5 and $6 its last key
select d.route, o.sender, o.id, o.type, r.destination, d.state, d.why,
    d.attempt as attempts_made, encode(o.sha256, 'hex') as sha256,
    case when d.attempt > 1 and sha256(o.payload) <> o.sha256 then not exists (
        select from onceward.decision x where (x.id, x.sender, x.action) = (o.id, o.sender, 'erase')
    ) else false end as is_payload_changed,
    (select coalesce(json_agg(json_build_object(
        'number', number, 'post', post, 'at', at, 'ended_at', ended_at, 'reason', reason,
        'outcome', outcome, 'sha256', encode(a.sha256, 'hex')) order by number), '[]')
    from onceward.attempt a where (a.operation, a.route) = (d.operation, d.route)) as attempts,
    (select min(number) from onceward.attempt a
     where (a.operation, a.route) = (d.operation, d.route) and coalesce(a.retry_owner = 'receiver',
        -- Release 0.1.0 had no such column, and wrote the owner only at the end of the detail.
        a.detail like '%owner: receiver' or exists (
            select from onceward.evidence e
            where (e.operation, e.route, e.attempt) = (a.operation, a.route, a.number)
                and e.detail like '%owner: receiver'))) as retried_by_receiver,
    (select coalesce(json_agg(e), '[]')
    from onceward.evidence e where (e.operation, e.route) = (d.operation, d.route)) as evidence,
    (select coalesce(json_agg(json_build_object('at', at, 'action', action)), '[]')
    from onceward.decision x where (x.id, x.operation, x.route) = (o.id, d.operation, d.route)) as decisions
from (
    select * from onceward.delivery d
    where operation between $3 and $5 and (operation, route) > ($3, $4) and (operation, route) <= ($5, $6)
        and attempt > 0
        and route = any(array(select key from onceward.route where sender = coalesce($1, sender)))
        and (changed_at >= $2 or state in ('pending', 'sent'))
) d
join onceward.route r on r.key = d.route,
lateral (select * from onceward.operation where key = d.operation limit 1) o
order by d.operation, d.route
