-- Lists routes, each with its attempts a second over the last minute. No index has the time of an
-- attempt, so this reads those of the newest operations. If all of them are less than a minute old,
-- the rate is taken over the time that they span.
-- $1 sender or null, $2 how many attempts to read
with newest as materialized (
    select route, at from onceward.attempt order by operation desc limit $2
), span as (
    select case when count(*) = $2 then least(60, greatest(0.1, extract(epoch from now() - min(at))))
        else 60 end as seconds
    from newest
), recent as (
    select route, count(*) from newest where at > now() - interval '1 minute' group by route
)
select r.sender, r.type, r.destination,
    case r.lane when ':url' then 'http' when ':exchange' then 'exchange' else 'receiver' end as destination_kind,
    coalesce(onceward._route_is_agreed(r), false) as is_agreed,
    (coalesce(recent.count, 0) / span.seconds)::float8 as per_second
from unnest(array(
    select r from onceward.route r where sender = coalesce($1, sender) and lane <> ':none'
    order by key desc limit 500
)) r
cross join span left join recent on recent.route = r.key
order by r.sender, r.destination, r.type
