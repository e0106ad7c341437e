-- For each receiver, its types and the time up to which it has taken what was sent to it. That is
-- when its queues were last seen empty, or else when the latest operation that it settled was sent.
select name as receiver,
    array(select distinct step from onceward.agreement_post where (service, side) = (name, 'receive')) as types,
    greatest(
        (select min(counted_at) from onceward.queue_depth q where q.receiver = name having sum(ready) = 0),
        (select first_sent_at from onceward.inbox i where i.receiver = name and settled_at > '-infinity'
         order by settled_at desc limit 1)
    ) as caught_up_to
from receiver
