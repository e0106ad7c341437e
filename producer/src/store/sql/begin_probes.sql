-- Takes the right to probe each receiver whose turn has come, and says whether another database
-- has answered for it lately. If so it is probed every second, to learn whether both are alive.
-- A receiver that is away gets five probes at growing intervals, and then one every ten minutes.
-- The intervals vary a little. Two senders under one name could otherwise take turns so evenly that
-- each always gets its own answers, and never learns of the other.
--   $1 sender
with due as (
    select name, exists (
        select from onceward.receiver_database b
        where b.sender = $1 and b.receiver = r.name and b.incarnation <> r.incarnation
            and b.last_heard_at > now() - interval '30 seconds') as has_changed
    from onceward.receiver r
    where sender = $1 and incarnation is not null and next_probe_at <= now()
    for update skip locked
), taken as (
    update onceward.receiver r
    set unanswered_probes = unanswered_probes + (not has_changed)::integer,
        next_probe_at = now() + interval '1 second' * (1 - random() / 4) * case
            when has_changed then 1
            else coalesce((array[10, 20, 30, 45, 45])[unanswered_probes + 1], 600) end
    from due where r.sender = $1 and r.name = due.name
    returning r.name, has_changed
)
select name, has_changed from taken
where exists (
    select from onceward.route where sender = $1 and lane = taken.name and onceward._route_is_agreed(route))
