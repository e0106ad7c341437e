-- The deliveries with one ordering key and one destination form a partition, which the column
-- `line` names. Only its head (`turn = 'holding'`) may be sent.
--
-- A head with no attempt in flight goes back to waiting if an earlier delivery has been reopened,
-- because it may be failing for lack of that delivery's effect.
-- $1 sender, $2 ordering keys, $3 the destination keys that are not receivers' names
with partition as (
    select $1 || '/' || lane || '/' || ordering_key as name
    from unnest($2::text[]) ordering_key,
        unnest($3::text[] || array(select name collate "default" from onceward.receiver where sender = $1)) lane
), overtaken as materialized (
    -- promote_heads.sql says why these two lookups are written as ranges.
    select head.operation, head.route from partition, lateral (
        select d.operation, d.route from onceward.delivery d
        where d.turn = 'holding' and d.line between partition.name and partition.name
        order by d.line limit 1
    ) head
    where head.operation > (
        select d.operation from onceward.delivery d
        where d.turn = 'waiting' and d.line between partition.name and partition.name
        order by d.line, d.operation limit 1)
)
update onceward.delivery d set turn = 'waiting', due_at = null
from overtaken
-- `= any` and `|| ''` leave the planner only the primary key, as in promote_heads.sql.
where d.operation = any(array(select operation from overtaken))
    and (d.operation, d.route) = (overtaken.operation, overtaken.route)
    and d.turn || '' = 'holding' and d.state in ('pending', 'failed', 'uncertain')
