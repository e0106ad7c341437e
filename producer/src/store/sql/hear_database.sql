-- Notes which database has answered for a receiver. If it differs from the last one, the recheck
-- of the newest completions starts afresh.
--   $1 sender, $2 receiver, $3 lineage, $4 incarnation, $5 when the check that it answers was made
with heard as (
    insert into onceward.receiver_database as b (sender, receiver, lineage, incarnation, alive_at)
    values ($1, $2, $3, $4, $5)
    on conflict (sender, receiver, incarnation)
    do update set last_heard_at = now(), alive_at = greatest(b.alive_at, excluded.alive_at)
), forgotten as (
    -- Deleting by ctid reads each row directly, whatever the planner believes about the table.
    delete from onceward.receiver_database where ctid = any(array(
        select ctid from onceward.receiver_database
        where sender = $1 and receiver = $2 and incarnation <> $4 and last_heard_at < now() - interval '7 days'
        for update skip locked))
)
update onceward.receiver r
set incarnation = $4,
    unanswered_probes = 0,
    next_probe_at = least(next_probe_at,
        now() + case when incarnation = $4 then interval '10 seconds' else interval '0' end),
    recheck_started_at = case when incarnation <> $4 then statement_timestamp() else recheck_started_at end,
    recheck_cursor = case when incarnation <> $4 then statement_timestamp() else recheck_cursor end,
    -- The new database may itself have made the completions after this time. Finding those intact
    -- does not show that nothing was lost, so the recheck must reach further back.
    recheck_floor = least(recheck_floor, (
        select coalesce(b.alive_at, b.first_heard_at) from onceward.receiver_database b
        where b.sender = $1 and b.receiver = $2 and b.incarnation = r.incarnation and r.incarnation <> $4))
where sender = $1 and name = $2
