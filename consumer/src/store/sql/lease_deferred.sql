-- Leases the messages that were set aside and whose type is not paused. The types take turns in a
-- random order, and within each the oldest go first.
-- $1 receiver, $2 how many, $3 the length of the lease, $4 types to leave out.
--
-- `due_at > '-infinity'` is always true. It is the condition of the index `deferred_due`, which the
-- planner may use only for statements that repeat it.
with recursive kind (type) as (
    -- Skips from one type to the next, so that a type that is still paused costs one index probe.
    select min(type) from onceward.deferred where receiver = $1 and due_at > '-infinity'
    union all
    select (select min(w.type) from onceward.deferred w
            where w.receiver = $1 and w.type > kind.type and w.due_at > '-infinity')
    from kind where kind.type is not null
), leased as (
    update onceward.deferred set due_at = now() + $3, taken = taken + 1
    where key = any(array(
        select due.key from (select type from kind order by random()) kind, lateral (
            select key from onceward.deferred w
            where w.receiver = $1 and w.type = kind.type and w.due_at > '-infinity' and w.due_at <= now()
            order by w.due_at, w.key limit $2 for update skip locked
        ) due
        where kind.type <> all($4::text[]) and not array[kind.type, '*'] && array(
            select p.type from onceward.pause p where p.service = $1 and p.side = 'receive')
        limit $2))
    returning *
)
select *, sha256(body) as body_sha256, null::bytea as undecodable from leased order by key
