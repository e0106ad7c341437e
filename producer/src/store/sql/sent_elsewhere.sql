-- Finds the deliveries whose latest attempt had another destination than their route has now, or
-- was made under terms that give the request another form.
-- $1 operations, $2 routes, $3 attempt numbers, $4 the routes' destinations, $5 the routes' posts
select a.operation, a.route
from unnest($1::bigint[], $2::integer[], $3::integer[], $4::text[], $5::bigint[])
    d (operation, route, number, destination, post)
join onceward.attempt a using (operation, route, number)
where a.destination <> d.destination or a.post <> d.post and (
    select count(distinct jsonb_path_query_array(terms, '$.destinations[*].setup.request')) > 1
    from onceward.agreement_post where key in (a.post, d.post))
