-- Deletes the rows of an answered page of the recheck, except those that the receiver has lost.
-- Returns the size of the page, and how many of its intact completions are older than both
-- `recheck_floor` and every loss in the page. Tombstones are not counted, because the renewal
-- itself may have just written them.
--   $1 sender, $2 receiver, $3 `recheck_floor`, $4 when the oldest delivery of the page completed
with lost as materialized (
    select count(*) as count, min(completed_at) as oldest from onceward.recheck
    where sender = $1 and receiver = $2 and is_lost and completed_at >= $4
), intact as (
    delete from onceward.recheck where sender = $1 and receiver = $2 and not is_lost
    returning completed_at, is_tombstone
)
select count(*) + (select count from lost),
    count(*) filter (where not is_tombstone and completed_at < least($3, (select oldest from lost)))
from intact
