-- Closes the open error records $1. $2 says what discards them.
with discarded as (
    update onceward.error_record
    set state = 'discarded', owner = 'operator', closed_at = now(), closed_by = $2, replay_at = null
    where key = any($1) and state = 'open'
    returning *
), tombstones as (
    -- A conflict gets no tombstone, because its ID belongs to another payload. Nor does a message
    -- that is too old: it may have been applied, so "cancelled" could be untrue, and the purge mark
    -- keeps it out anyway. But a person who amends such a message has found that it was not applied.
    insert into onceward.inbox (receiver, sender, id, type, sha256, first_sent_at, state)
    select receiver, sender, id, type, sha256, first_sent_at, 'cancelled' from discarded
    where identified and reason <> 'conflict' and (reason <> 'too_old' or $2 = 'amend')
    on conflict do nothing
    returning receiver, sender, id, sha256
), conflicting as (
    -- For a conflict, the other payload's inbox row is kept for longer instead.
    update onceward.inbox i
    set settled_at = now(), first_sent_at = greatest(i.first_sent_at, d.first_sent_at)
    from discarded d
    where (i.receiver, i.sender, i.id) = (d.receiver, d.sender, d.id) and d.reason = 'conflict' and d.identified
), notices as (
    insert into onceward.notice (receiver, sender, id, type, sha256, attempt, action)
    select receiver, sender, id, type, sha256, attempt, $2 from discarded
    where wants_receipts
        and (reason = 'conflict' or (receiver, sender, id, sha256) in (select * from tombstones))
)
select key, receiver, sender, id from discarded
