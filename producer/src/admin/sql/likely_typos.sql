-- Describes signs of a mistyped sender or receiver. The recursion skips from sender to sender, so
-- it costs one index probe for each.
-- $1 sender or null
with recursive waiting (sender) as (
    select min(sender) from onceward.unrouted
    union all
    select (select min(u.sender) from onceward.unrouted u where u.sender > waiting.sender)
    from waiting where waiting.sender is not null
)
select format('operations of %s wait in this database, and no relay has ever run under that name', sender) as problem,
    'check the name''s spelling' as remedy
from waiting where sender <> $1 and not exists (select from onceward.agreement_post where service = sender and side = 'send')
union all
select format('%s has never answered', name), 'is its consumer running, and is that its name?'
from onceward.receiver c
where sender = coalesce($1, sender) and unanswered > 1 and answered_at is null and inbox_window is null
    and exists (select from onceward.route r join onceward.delivery d on d.route = r.key
                where (r.sender, r.lane) = (c.sender, c.name) and d.state = 'sent' and d.due_at is not null)
