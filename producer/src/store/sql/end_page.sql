-- Clears an answered page of the recheck, but for what is lost. Returns how large the page was,
-- and how many of its completions are intact and older than both the floor and every loss in it.
--   $1 sender, $2 receiver, $3 the floor, $4 when the page's oldest completed
with lost as materialized (
    select count(*) as count, min(completed_at) as oldest from onceward.recheck
    where sender = $1 and receiver = $2 and is_lost and completed_at >= $4
), intact as (
    delete from onceward.recheck where sender = $1 and receiver = $2 and not is_lost
    returning completed_at
)
select count(*) + (select count from lost),
    count(*) filter (where completed_at < least($3, (select oldest from lost)))
from intact
