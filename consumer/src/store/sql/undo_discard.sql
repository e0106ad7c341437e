-- Opens the discarded error records $1 again, and removes their tombstones.
with restored as (
    update onceward.error_record set state = 'open', closed_at = null, closed_by = null
    where key in (
        -- A message may have only one open record, so of several copies the newest is opened.
        select max(key) from onceward.error_record e
        where key = any($1) and closed_by = 'discard' and not exists (
            select from onceward.error_record copy
            where (copy.receiver, copy.sender, copy.id, copy.type, copy.sha256, copy.identified)
                = (e.receiver, e.sender, e.id, e.type, e.sha256, e.identified) and copy.state = 'open')
        group by receiver, sender, coalesce(id, key::text), type, sha256, identified)
    returning *
), tombstones as (
    delete from onceward.inbox i using restored r
    where (i.receiver, i.sender, i.id, i.type, i.sha256) = (r.receiver, r.sender, r.id, r.type, r.sha256)
        and i.state = 'cancelled' and r.identified
), notices as (
    insert into onceward.notice (receiver, sender, id, type, sha256, attempt, action)
    select receiver, sender, id, type, sha256, attempt, 'restore' from restored where wants_receipts
)
select key, receiver, sender, id from restored
