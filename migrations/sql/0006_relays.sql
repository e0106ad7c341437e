-- What relays share: their agreement on a sender's terms, the sizes of packs, and flow control. It
-- also has the database check state columns. Nothing here reads or rewrites the rows of an existing
-- table.

-- Each relay updates its row every second. The row stays for a day after the relay has stopped, so
-- that a relay which restarts in the middle of a deploy is not mistaken for a new deploy.
create table onceward.relay (
    -- The same number as in onceward.worker. A relay of release 0.1.0 has a row only there.
    instance bigint primary key,
    sender text collate "C" not null,
    -- For each step in its configuration, the agreement post that first stated its terms.
    posts bigint[] not null,
    seen_at timestamptz not null default now(),
    -- The server process of its session. When that is gone, the relay has probably been killed.
    -- Null while the relay is short of connections, and so gives up its session between reports.
    backend integer default pg_backend_pid(),
    -- Until then its terms stay in force although it is silent, because it may be reconnecting.
    -- Other relays set this, and its own next report clears it.
    grace_until timestamptz,
    has_stopped boolean not null default false,
    -- The destinations whose queue or exchange RabbitMQ refused to declare, each with the reason.
    refused jsonb not null default '{}'
);

-- Deliveries that were cancelled before they were routed, or by `onceward.cancel`. A relay removes
-- each row when it has handed the cancellation to `on_outcome`, or has found that there is none.
create table onceward.unannounced (
    sender text collate "C" not null,
    type text collate "C" not null,
    operation bigint not null,
    route integer not null,
    primary key (sender, type, operation, route)
);

-- True if the operation's text was not valid UTF-8, and a relay has replaced it with escapes.
alter table onceward.operation add column was_escaped boolean;

-- Who owns the retries, if the receiver has said of this attempt that it is not the sender.
alter table onceward.attempt add column retry_owner text;

-- The terms for a type are the latest in its own thread. If it has no thread, or its step has been
-- withdrawn, they are the latest in the thread of '*'.
create or replace function onceward._terms_in_force(sender text, type text) returns jsonb
language sql stable as $$
    select latest.terms from (values (1, $2), (2, '*')) thread (rank, step), lateral (
        select terms from onceward.agreement_post p
        where p.service = $1 and p.side = 'send' and p.step = thread.step and p.terms is not null
        order by p.key desc limit 1
    ) latest
    where latest.terms -> 'withdrawn' is null
    order by thread.rank limit 1
$$;

-- The types that a sender's terms have ever named in `on_outcome`. Release 0.1.0 recorded that only
-- in the text of the post.
create function onceward._outcome_types(sender text) returns text[]
language sql stable as $$
    select coalesce(array_agg(distinct type), '{}') from (
        select case when terms -> 'on_outcome' is not null then terms ->> 'on_outcome'
            else substring(body from '(?n)^Each outcome goes to its own handler for (.*)[.]$') end as type
        from onceward.agreement_post where service = $1 and side = 'send' and terms is not null
    ) named where type is not null
$$;

-- The kind of a route's destination: 'receiver', 'exchange' or 'http'.
create function onceward._destination_kind(route onceward.route) returns text
language sql immutable as $$
    select case when $1.terms -> 'medium' -> 'http' is not null then 'http' else $1.terms ->> 'medium' end
$$;

-- A SQL_ASCII database stores any bytes, but refuses to send invalid UTF-8 to a UTF-8 client.
-- Returns valid text unchanged, and other text with each byte above 127 as an octal escape.
create function onceward._readable(value text) returns text
language plpgsql stable strict as $$
begin
    perform convert_to(value, 'UTF8');
    return value;
exception when character_not_in_repertoire then
    return encode(convert_to(value, 'SQL_ASCII'), 'escape');
end
$$;

-- Only the enqueue functions insert operations, and they write nothing of this kind. A check
-- constraint would be parsed and planned anew for every insert, so this looks only at updates.
create function onceward._refuse_damage() returns trigger
language plpgsql as $$
begin
    -- An older row whose hash is damaged can still be erased.
    if octet_length(new.sha256) <> 32 and not new.erased then
        raise check_violation using message = 'an operation''s sha256 must have 32 bytes';
    elsif jsonb_typeof(new.headers) <> 'object' or new.headers @? 'strict $.* ? (@.type() != "string")' then
        raise check_violation using message = 'an operation''s headers must be a JSON object of strings';
    end if;
    return new;
end
$$;

create trigger refuse_damage before update of sha256, headers on onceward.operation
    for each row execute function onceward._refuse_damage();

-- `not valid` means that only rows written from now on are checked, so no table is scanned.
alter table onceward.delivery
    add constraint delivery_state_is_known check (state in (
        'pending', 'sent', 'published', 'completed', 'rejected', 'cancelled', 'failed', 'uncertain'
    )) not valid,
    add constraint delivery_why_is_known check (why in (
        'transient', 'absent', 'never_arrived', 'unknown', 'lost_by_receiver', 'operator',
        'operator_despite_age', 'exhausted', 'deadline', 'replay_not_allowed', 'dedup_window_over',
        'parked', 'held', 'too_old', 'refused', 'redirected', 'sender_restored', 'url_changed',
        'erased', 'cancelling', 'resolving', 'by_hand', 'unverified'
    )) not valid,
    add constraint delivery_turn_is_known check (turn in ('waiting', 'holding')) not valid;

alter table onceward.inbox
    add constraint inbox_state_is_known check (state in ('completed', 'rejected', 'cancelled')) not valid;

alter table onceward.error_record
    add constraint error_record_state_is_known check (state in ('open', 'resolved', 'discarded')) not valid,
    add constraint error_record_owner_is_known
        check (owner in ('sender', 'receiver', 'operator', 'nobody')) not valid;

alter table onceward.agreement_post
    add constraint agreement_post_side_is_known check (side in ('send', 'receive')) not valid;

alter table onceward.pause
    add constraint pause_side_is_known check (side in ('send', 'receive')) not valid;

-- A pack is one broker message that carries many operations. This is how many a route's receiver
-- has said that it wants in one. Without a row it gets no packs, because it may not be able to
-- read them.
create table onceward.pack_size (
    route integer primary key,
    members integer not null
);

-- Null if the attempt travelled alone, 'pack' if it was in a pack, and 'run' if it was in a pack
-- and followed an earlier operation with its ordering key.
alter table onceward.attempt add column carriage text;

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
