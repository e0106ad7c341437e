-- Limits how much is sent to a destination, and remembers which destinations keep failing.
-- Nothing here reads or rewrites the rows of an existing table.

-- The deliveries that share limits and a circuit breaker: those of one step to one destination, and
-- under `limit_by` those with one value. A flow that has been idle for an hour is deleted.
create table onceward.flow (
    key bigint generated always as identity primary key,
    -- The agreement post under which the row was last written.
    post bigint not null,
    -- Its place in the round of turns: when it is next to be looked at. Null if nothing is queued.
    ready_at timestamptz,
    idle_since timestamptz not null default now(),
    -- When its circuit breaker opened. Null while that is closed.
    open_since timestamptz,
    -- Whether it had reached `max_in_flight` when it was last looked at.
    is_full boolean not null default false,
    sender text collate "C" not null,
    step text collate "C" not null,
    lane text collate "C" not null,
    -- Empty without `limit_by`, and for operations that lack its header.
    value text collate "C" not null,
    -- Its use of the rate limit, and its breaker.
    state jsonb not null default '{}',
    -- The keys of the deliveries that may still be `sent`, if the value has a `max_in_flight`.
    sent_operations bigint[] not null default '{}',
    sent_routes integer[] not null default '{}',
    -- `value` comes first, so that a search for the next turns cannot choose this index.
    unique (value, sender, step, lane)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

create index flow_ready on onceward.flow (sender, step, lane, is_full, ready_at, key) where ready_at is not null;
create index flow_open on onceward.flow (post) where open_since is not null;

-- Under `limit_by`, the due deliveries that wait for their value's turn.
create table onceward.queued (
    operation bigint not null,
    flow bigint not null,
    -- When the delivery came due. Its own row has `_queued_mark` in that column meanwhile.
    due_at timestamptz not null,
    route integer not null,
    -- Whether it is due for a status check, and not for an attempt.
    is_check boolean not null,
    primary key (operation, route)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

create index queued_in_order on onceward.queued (flow, is_check, due_at, operation);

-- The due time of a delivery that was queued under the terms of a post: a moment early in 1970.
-- The search for deliveries to queue skips that moment in the index, so it never passes over a
-- backlog. To a relay with other terms, or of release 0.1.0, the delivery is simply due. So no
-- change of terms, and no rollback, can strand it.
create function onceward._queued_mark(post bigint) returns timestamptz
language sql immutable as $$
    select to_timestamp($1)
$$;

create function onceward._is_queued_mark(due_at timestamptz) returns boolean
language sql immutable as $$
    select $1 < timestamptz '2000-01-01 00:00Z'
$$;

-- Adds 'held_back': the route has limits, or an open breaker.
create or replace function onceward._route_hold(route onceward.route) returns text
language sql stable as $$
    select case
        when not onceward._route_is_agreed($1) then 'no_agreement'
        when onceward._route_is_paused($1) then 'paused'
        when jsonb_path_exists(onceward._terms_in_force($1.sender, $1.type),
                '$.destinations[*] ? (@.lane == $lane).limits
                    ? (exists(@.max_in_flight) || exists(@.rate_limit) || exists(@.limit_by))',
                jsonb_build_object('lane', $1.lane))
            or exists (select from onceward.flow where post = $1.post and lane = $1.lane and open_since is not null)
            then 'held_back'
    end
$$;

create or replace function onceward._delivery_reason(d onceward.delivery, route_hold text) returns text
language sql stable as $$
    select case
        when d.state not in ('pending', 'sent') or (d.state = 'sent' and d.why is not null) then d.why
        when route_hold = 'no_agreement' or (route_hold = 'paused' and d.state = 'pending') then route_hold
        when d.turn = 'waiting' and (d.state = 'pending' or d.due_at is null) then 'waiting_for_turn'
        when route_hold = 'held_back' and d.state = 'pending' and d.due_at <= now() then route_hold
        when d.state = 'sent' and d.lease_ends_at < now() then 'overdue'
        when d.attempt = 0 and d.due_at > now() then 'delayed'
        else d.why
    end
$$;
