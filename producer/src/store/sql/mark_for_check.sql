-- Makes deliveries due for a status check, and counts them. The caller holds the routing lock.
-- A completed delivery with an ordering key joins its partition again, so that lost effects come back
-- in their old order. The head of that partition goes back to waiting, because it may be failing for
-- lack of those effects. What a person completed by hand is left out: it was never in the inbox, and
-- a replay would apply it a second time.
-- $1 sender, $2 destination or null, $3 completed since or null, $4 whether only to count
with locked as materialized (
    select d.operation, d.route, d.state, d.line
    from onceward.delivery d join onceward.route r on r.key = d.route
    where r.sender = $1 and r.destination = coalesce($2, r.destination) and case
        when onceward._destination_kind(r) <> 'receiver' then d.state = 'uncertain' and d.due_at is not null
        else d.state in ('sent', 'failed', 'uncertain')
            or (d.state = 'completed' and d.changed_at >= $3 and d.why is null)
            or (d.state = 'completed' and $2 is not null and exists (
                select from onceward.recheck c
                where (c.operation, c.route, c.completed_at) = (d.operation, d.route, d.changed_at) and c.is_lost))
            or (d.state = 'pending' and d.turn = 'holding' and ($3 is not null or exists (
                select from onceward.recheck where sender = $1 and receiver = $2 and is_lost)))
    end
    order by d.operation, d.route for update of d
), chosen as (
    select operation, route, state <> 'pending' as is_asked,
        line is not null and bool_or(state = 'completed') over (partition by line) as rejoins
    from locked
), marked as (
    update onceward.delivery d
    set turn = case when rejoins then 'waiting' else d.turn end,
        due_at = case when not rejoins and d.turn is distinct from 'waiting' then now() end
    from chosen
    where (d.operation, d.route) = (chosen.operation, chosen.route) and (is_asked or rejoins) and not $4
    returning d.operation, d.route, d.turn
), moved as (
    insert into onceward.moved_key (sender, ordering_key)
    select distinct $1, o.ordering_key from marked join onceward.operation o on o.key = marked.operation
    where marked.turn = 'waiting'
), unlisted as (
    delete from onceward.recheck c using marked
    where (c.operation, c.route) = (marked.operation, marked.route) and c.is_lost
)
select count(*) from chosen where is_asked
