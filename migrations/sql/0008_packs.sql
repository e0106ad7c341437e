-- Lets many operations travel in one broker message, which is called a pack.

-- How many operations a route's receiver has said that it wants in a pack. Without a row it gets
-- no packs, because it may not be able to read them.
create table onceward.pack_size (
    route integer primary key,
    members integer not null
);

-- Null if the attempt travelled alone, 'pack' if it was in a pack, and 'run' if it was in a pack
-- and followed an earlier operation with its ordering key.
alter table onceward.attempt add column carriage text;

-- As before, but a delivery that has left in a run is on its way, and does not wait for its turn.
create or replace function onceward._delivery_reason(d onceward.delivery, route_hold text) returns text
language sql stable as $$
    select case
        when d.state not in ('pending', 'sent') or (d.state = 'sent' and d.why is not null) then d.why
        when route_hold = 'no_agreement' or (route_hold = 'paused' and d.state = 'pending') then route_hold
        when d.turn = 'waiting' and (d.state = 'pending' or d.due_at is null) then 'waiting_for_turn'
        when d.state = 'sent' and d.lease_ends_at < now() then 'overdue'
        when d.attempt = 0 and d.due_at > now() then 'delayed'
        else d.why
    end
$$;
