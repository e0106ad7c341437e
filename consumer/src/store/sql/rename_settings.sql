-- Moves the purge marks, pauses and run marks of the receiver $1 to $2. Returns every name that the
-- receiver has had before.
with purge_marks as (
    -- These are copied. They stay true of the old name, should a deploy be rolled back to it.
    insert into onceward.purge_mark as m (receiver, sender, first_sent_at)
    select $2, sender, first_sent_at from onceward.purge_mark where receiver = $1 order by sender
    on conflict (receiver, sender) do update set first_sent_at = greatest(m.first_sent_at, excluded.first_sent_at)
), old_pauses as (
    delete from onceward.pause where service = $1 and side = 'receive' returning *
), pauses as (
    insert into onceward.pause (service, side, type, destination, since, paused_by, note)
    select $2, side, type, destination, since, paused_by, note from old_pauses on conflict do nothing
), old_run_marks as (
    delete from onceward.run_mark where receiver = $1 returning *
), run_marks as (
    insert into onceward.run_mark (receiver, sender, id, runs, marked_at)
    select $2, sender, id, runs, marked_at from old_run_marks on conflict do nothing
)
select $1 union
select sender from onceward.decision where action = 'rename' and service = $1 and sender <> $2
