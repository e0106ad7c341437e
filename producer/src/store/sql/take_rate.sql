-- Takes requests from a step's rate limit. Returns how many are allowed now, and the seconds until
-- the next one is. The first call for a step only creates its row, and returns nothing.
-- $1 sender, $2 step, $3 seconds between requests, $4 requests wanted, $5 seconds that may be caught up
with created as (
    insert into onceward.rate_limit (sender, step) values ($1, $2) on conflict do nothing
), slot as (
    select greatest(next_at, now() - make_interval(secs => $5)) as at
    from onceward.rate_limit where sender = $1 and step = $2 for update
), allowed as (
    select at, greatest(0, least($4, floor(extract(epoch from now() - at)::float8 / $3) + 1))::bigint as count
    from slot
), spent as (
    update onceward.rate_limit set next_at = at + make_interval(secs => count * $3)
    from allowed where sender = $1 and step = $2 and count > 0
)
select count, extract(epoch from at - now())::float8 + count * $3 from allowed
