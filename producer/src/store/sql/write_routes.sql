-- Creates routes, or copies the terms in force into those that exist. A relay of release 0.1.0
-- leaves a route alone if its `agreed_at` is later than that relay's own start.
-- $1 sender, and an array for each column of `wanted`
with wanted as (
    select * from unnest($2::text[], $3::text[], $4::bigint[], $5::text[], $6::jsonb[], $7::text[], $8::boolean[])
        w (type, lane, post, destination, terms, on_outcome, is_receiver)
), receivers as (
    insert into onceward.receiver (sender, name)
    select distinct $1, lane from wanted
    -- `on conflict` alone would wait for whoever is updating the receiver's row.
    where is_receiver and not exists (select from onceward.receiver where sender = $1 and name = lane)
    order by lane
    on conflict do nothing
)
insert into onceward.route as r (sender, type, lane, post, destination, terms, on_outcome, agreed_at)
select $1, type, lane, post, destination, terms, on_outcome, now() from wanted order by type, lane
on conflict (sender, type, lane) do update
set post = excluded.post, destination = excluded.destination, terms = excluded.terms,
    on_outcome = excluded.on_outcome, agreed_at = excluded.agreed_at
where r.post is distinct from excluded.post
