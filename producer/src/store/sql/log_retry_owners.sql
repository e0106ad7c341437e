-- Records who a receiver says owns the retries, for the audit. 'receiver' is never overwritten,
-- because that is the breach which the audit looks for.
-- $1 operation keys, $2 route keys, $3 attempt numbers, $4 owners
update onceward.attempt a set retry_owner = said.owner
from (
    select distinct on (operation, route, number) * from unnest($1, $2, $3, $4) s (operation, route, number, owner)
    order by operation, route, number, owner <> 'receiver'
) said
where a.operation = any($1) and (a.operation, a.route, a.number) = (said.operation, said.route, said.number)
    and a.retry_owner is distinct from 'receiver'
