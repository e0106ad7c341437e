-- Counts the deliveries that a command has changed: those under way, and those that have stopped again.
-- $1 when the command started, $2 its action in the decision log, $3 its operation IDs, if it has any
select count(*) filter (where is_moving), count(*) filter (where not is_moving)
from onceward.delivery d,
    lateral (select d.state in ('pending', 'sent') or coalesce(d.why in ('cancelling', 'resolving'), false)) m (is_moving)
where d.state in ('pending', 'sent', 'failed', 'uncertain') and (d.operation, d.route) in (
    select operation, route from onceward.decision
    where at >= $1 and action = $2 and (cardinality($3::text[]) = 0 or id = any($3)))
