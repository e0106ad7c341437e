-- Reads the inbox row, the error records and any set-aside copy of each operation at each receiver.
-- The limits keep every lookup on its index, whatever the statistics say.
-- $2 senders, $3 IDs, $4 the ID under which damaged packs are filed, or null to leave those out
select receiver.name as receiver, asked.sender, asked.id, coalesce(i.type, e.type, w.type, '') as type,
    coalesce(i.state, case when w.type is not null then 'set_aside'
        when e.replay_at is not null then 'replaying' else e.state::text end, 'open') collate "default" as state,
    coalesce(i.settled_at, e.last_failed_at) as at, i.result,
    e.key as record, e.reason, e.error, e.failures as failure_count,
    coalesce(e.state = 'open' and e.replay_at is null
        and not (e.owner = 'sender' and e.reason in ('transient', 'no_handler')), false) as needs_decision,
    (select a.id from onceward.error_record a where a.amends = e.key order by a.key desc limit 1) as amended_as,
    held.records, held.open_records, w.type is not null as is_set_aside
from receiver cross join unnest($2::text[], $3::text[]) asked (sender, id)
left join lateral (
    select * from onceward.inbox i
    where (i.receiver, i.sender, i.id) = (receiver.name, asked.sender, asked.id) limit 1
) i on true
left join lateral (
    select * from (select * from onceward.error_record e where e.id = asked.id limit 1000) e
    where (e.receiver, e.sender) = (receiver.name, asked.sender)
    order by e.state = 'open' desc, e.key desc limit 1
) e on true
left join lateral (
    select w.type from onceward.deferred w
    where (w.receiver, w.sender, w.id) = (receiver.name, asked.sender, asked.id) limit 1
) w on true
cross join lateral (
    select count(*) as records, count(*) filter (where r.state = 'open') as open_records
    from (select * from onceward.error_record r where r.id in (asked.id, $4) offset 0) r
    where (r.receiver, r.sender) = (receiver.name, asked.sender) and r.error <> '(erased)'
        and (r.id = asked.id or (
            select position(convert_to(asked.id, 'UTF8') in body) > 0
            from onceward.error_message where record = r.key))
) held
where i.state is not null or e.key is not null or w.type is not null or held.records > 0
order by 1
