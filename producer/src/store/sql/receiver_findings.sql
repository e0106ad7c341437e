-- What is known of the database behind each receiver's name.
--   $1 sender, or null for all
select r.sender, r.name as receiver,
    (select count(*) from onceward.recheck c
     where c.sender = r.sender and c.receiver = r.name and c.is_lost and exists (
        select from onceward.delivery d
        where (d.operation, d.route) = (c.operation, c.route) and d.changed_at = c.completed_at)) as lost,
    r.recheck_started_at is not null as is_counting,
    -- A recheck usually ends within seconds, and the warning then waits for its count. We warn
    -- earlier if it has run for 20 seconds, or if the previous database is still answering.
    r.recheck_started_at is not null and exists (
        select from onceward.receiver_database present, onceward.receiver_database other
        where (present.sender, present.receiver, present.incarnation) = (r.sender, r.name, r.incarnation)
            and (other.sender, other.receiver) = (r.sender, r.name)
            and other.lineage <> present.lineage and other.last_heard_at >= r.recheck_floor
            and (r.recheck_started_at < now() - interval '20 seconds'
                or least(other.last_heard_at, present.last_heard_at)
                    > greatest(other.first_heard_at, present.first_heard_at))) as is_suspect,
    onceward._receiver_is_doubled(r.sender, r.name) as is_doubled,
    coalesce(r.other_sender_heard_at > now() - interval '90 seconds', false) as has_other_sender,
    case when r.overruled_at > now() - interval '3 days' then r.overruled_at end as overruled_at
from onceward.receiver r
where r.sender = coalesce($1, r.sender) and num_nonnulls(r.incarnation, r.other_sender_heard_at, r.overruled_at) > 0
order by 1, 2
