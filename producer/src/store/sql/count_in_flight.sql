-- Counts the `sent` deliveries of one step to one destination, and stops at the limit.
-- $1 sender, $2 step, $3 destination key, $4 the limit
with route as materialized (
    select key from onceward.route where sender = $1 and type = $2 and lane = $3
    union all
    -- The step `*` has the routes whose terms were copied from its thread.
    select key from onceward.route r
    where $2 = '*' and sender = $1 and type <> '*' and lane = $3
        and (select step from onceward.agreement_post where key = r.post) = '*'
)
select count(*) from (
    select from route, lateral (
        select from onceward.delivery d
        where d.route = route.key and d.state = 'sent' and d.due_at is not null
        -- Only the index delivery_due has this order, so it is used whatever the statistics say.
        order by d.due_at limit $4
    ) sent
    limit $4
) counted
