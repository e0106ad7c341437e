-- Finds the operations that each of the given ones has caused in this outbox.
-- The limits keep every lookup on its index, whatever the statistics say.
-- $1 service or null, $2 senders, $3 IDs, $4 the most for each
with asked as materialized (
    select * from unnest($2::text[], $3::text[]) asked (sender, id)
), handled as materialized (
    select asked.*, r.receiver, i.settled_at
    from asked, (
        select distinct service as receiver from onceward.agreement_post
        where side = 'receive' and service = coalesce($1, service)
    ) r, lateral (
        select settled_at from onceward.inbox i
        where (i.receiver, i.sender, i.id) = (r.receiver, asked.sender, asked.id) and state = 'completed' limit 1
    ) i
), batch as materialized (
    -- A batch handler's follow-ups name only the first message of its batch. The others are the
    -- inbox rows that were settled at the same instant.
    select t.*, peers.size, c.operation
    from (select distinct receiver, settled_at from handled) t, lateral (
        select count(*) as size, array_agg(sender) as senders, array_agg(id) as ids from onceward.inbox i
        where i.receiver = t.receiver and i.settled_at = t.settled_at and i.settled_at > '-infinity'
    ) peers, unnest(peers.senders, peers.ids) peer (sender, id), lateral (
        select operation from onceward.cause c
        where (c.sender, c.id) = (peer.sender, peer.id) and c.is_batch
            and (c.receiver, c.handled_at) = (t.receiver, t.settled_at)
        order by operation limit $4
    ) c
), found as (
    select asked.*, c.operation, c.receiver, case when c.receiver is null then 'outcome' else 'handler' end as via
    from asked, lateral (
        select * from onceward.cause c where (c.sender, c.id) = (asked.sender, asked.id) and not c.is_batch
        -- If there are too many, those that need a decision are the ones to show.
        order by (select bool_or(state in ('failed', 'uncertain')) from onceward.delivery
                  where operation = c.operation) is not true, c.operation + 0
        limit $4
    ) c
    union all
    select handled.sender, handled.id, batch.operation, receiver, case when size > 1 then 'batch' else 'handler' end
    from handled join batch using (receiver, settled_at)
    union all
    select asked.*, o.key, null, 'compensation' from asked, lateral (
        select key from onceward.operation o where (o.sender, o.compensates) = (asked.sender, asked.id) limit $4
    ) o
)
select found.sender as cause_sender, found.id as cause_id, o.sender, o.id, via,
    (select bool_or(state in ('failed', 'uncertain')) from onceward.delivery
     where operation = found.operation) is true as is_stopped
from found, lateral (select sender, id from onceward.operation where key = found.operation limit 1) o
where $1::text is null or $1 in (o.sender, found.receiver)
order by found.operation
