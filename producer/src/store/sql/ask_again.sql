-- Takes the next completions to ask a receiver about, so that at most $3 are out at a time.
--   $1 sender, $2 receiver
--
-- A question is repeated only once the receiver has answered a probe that was made well after it.
-- So nothing piles up in the queue of a receiver that is away.
with overdue as materialized (
    select coalesce(max(alive_at) - interval '15 seconds', '-infinity') as before
    from onceward.receiver_database where sender = $1 and receiver = $2
), chosen as materialized (
    select operation, route, completed_at, is_tombstone from onceward.recheck
    where sender = $1 and receiver = $2 and not is_answered and asked_at <= (select before from overdue)
    order by asked_at
    limit greatest(0, $3 - (
        select count(*) from onceward.recheck
        where sender = $1 and receiver = $2 and not is_answered and asked_at > (select before from overdue)))
    for update skip locked
), found as materialized (
    select chosen.operation, chosen.route, chosen.is_tombstone, question.* from chosen left join lateral (
        select o.id, o.type, d.attempt,
            coalesce(d.first_sent_at, d.changed_at) as first_sent_at, d.reopened_after,
            case when octet_length(o.sha256) = 32 then o.sha256 else sha256(o.payload) end as sha256
        from onceward.delivery d join onceward.operation o on o.key = d.operation
        where (d.operation, d.route) = (chosen.operation, chosen.route) and d.changed_at = chosen.completed_at
        limit 1
    ) question on true
), marked as (
    -- A delivery that has been purged or sent again meanwhile needs no answer.
    update onceward.recheck c
    set asked_at = now(), is_answered = found.id is null, is_lost = is_lost and found.id is not null
    from found where (c.operation, c.route) = (found.operation, found.route)
)
select id, type, sha256, attempt, first_sent_at, reopened_after, is_tombstone from found where id is not null
