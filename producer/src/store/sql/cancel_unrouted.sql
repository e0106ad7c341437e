-- Gives each of these operations that is still unrouted one cancelled delivery to "nowhere".
-- $1 operation keys, $2 the destination key of "nowhere", $3 a policy for its route
with taken as (
    delete from onceward.unrouted u using onceward.operation o
    where o.key = any($1) and (u.sender, u.type, u.operation) = (o.sender, o.type, o.key)
    returning u.*, o.id
), routes as (
    insert into onceward.route (sender, type, lane, destination, terms)
    select distinct sender, type, $2, 'nowhere', $3::jsonb from taken
    -- The update changes nothing. It makes `returning` include the routes that exist already.
    on conflict (sender, type, lane) do update set lane = excluded.lane
    returning key as route, sender, type
), cancelled as (
    select * from taken join routes using (sender, type)
), changed_keys as (
    insert into onceward.moved_key (sender, ordering_key)
    select distinct sender, ordering_key from taken where ordering_key is not null
), deliveries as (
    insert into onceward.delivery (operation, route, state, why)
    select operation, route, 'cancelled', 'by_hand' from cancelled
), notes as (
    insert into onceward.unannounced (sender, type, operation, route)
    select sender, type, operation, route from cancelled
)
select operation, route, sender, id from cancelled
