-- Whether anything in the database has this type, and whether anything has this destination.
-- $1 service, $2 side or null, $3 type or null, $4 destination or null
with post as (
    select * from onceward.agreement_post
    where service = $1 and side = coalesce($2, side) and terms is not null)
select $3::text is null or $3 = '*'
        or exists (select from post where step = $3 or (side, step) = ('receive', '*'))
        or exists (select from onceward.route where sender = $1 and type = $3)
        or exists (select from onceward.unrouted where sender = $1 and type = $3),
    $4::text is null or $4 = '*'
        or exists (select from onceward.route where sender = $1 and destination = $4)
        or exists (select from post where terms -> 'destinations'
            @> jsonb_build_array(jsonb_build_object('destination', $4)))
