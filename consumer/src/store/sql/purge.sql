-- Deletes one batch each of old inbox rows, closed error records and abandoned run marks.
-- $1 receiver, $2 the inbox window, $3 how long closed records are kept, $4 the size of a batch.
with forgotten as (
    -- Deleting by ctid reads each row directly, whatever the planner believes about the table.
    delete from onceward.inbox where ctid = any(array(
        select ctid from onceward.inbox i
        -- `settled_at > '-infinity'` is always true, and lets the planner use `inbox_by_age`.
        where receiver = $1 and settled_at > '-infinity' and settled_at < now() - $2
            -- Otherwise one wrong clock could move the purge mark past a sender's live traffic.
            and coalesce(first_sent_at < now() - $2, true)
            -- A row stays while a parked or paused message has its ID. These are scalar subqueries
            -- because the planner could turn `not exists` into a scan of the whole other table.
            and (select true from onceward.error_record e
                 where (e.receiver, e.sender, e.id) = (i.receiver, i.sender, i.id) and e.state = 'open'
                 limit 1) is null
            and (select true from onceward.deferred w
                 where (w.receiver, w.sender, w.id) = (i.receiver, i.sender, i.id) limit 1) is null
        order by settled_at limit $4 for update skip locked))
    returning sender, first_sent_at
), marked as (
    -- The purge mark advances in the same statement, so a purged ID is never taken for a new one.
    insert into onceward.purge_mark as m (receiver, sender, first_sent_at)
    select $1, sender, max(first_sent_at) from forgotten where first_sent_at is not null
    group by sender order by sender
    on conflict (receiver, sender) do update set first_sent_at = greatest(m.first_sent_at, excluded.first_sent_at)
), closed as (
    delete from onceward.error_record where key = any(array(
        select key from onceward.error_record where receiver = $1 and closed_at < now() - $3
        order by closed_at limit $4 for update skip locked))
    returning key
), abandoned as (
    delete from onceward.run_mark where ctid = any(array(
        select ctid from onceward.run_mark where receiver = $1 and marked_at < now() - interval '7 days'
        limit $4 for update skip locked))
)
select (select count(*) from forgotten) as inbox, (select count(*) from closed) as errors
