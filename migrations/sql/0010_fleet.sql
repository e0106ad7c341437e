-- What operators need to follow bulk decisions, workers and traces. Nothing here reads or rewrites
-- the rows of an existing table.

-- A decision on any number of error records or deliveries, and how far it has come. Its members
-- are the rows of `decision` that name it.
create table onceward.job (
    number bigint generated always as identity primary key,
    -- Random, so that a link never shows another job, in another database or after a restore.
    key text not null unique,
    at timestamptz not null default now(),
    -- The services whose records or deliveries it covers.
    services text[] not null,
    side text not null check (side in ('send', 'receive')),
    action text not null,
    decided_by text not null,
    note text,
    -- Its filter as names and values, without any text that was searched for.
    filter jsonb not null,
    error text,
    finished_at timestamptz,

    -- First the decision is saved, a batch at a time. `request` lets a server go on with that
    -- after a restart, and is cleared afterwards because it may quote personal data.
    is_saving boolean not null default true,
    request text,
    after_key bigint not null default 0,
    after_route integer not null default 0,
    touched_at timestamptz not null default now(),
    matched bigint not null,
    changed bigint not null default 0,
    asking_receiver bigint not null default 0,
    skipped jsonb not null,
    -- The range of keys in `decision` that holds its members, so that they need no index.
    first_decision bigint,
    last_decision bigint,

    -- The members of a paced replay are held at `_job_mark` until `_release_replays` lets them go.
    spacing_seconds double precision not null,
    is_paced boolean not null,
    has_held_members boolean not null default false,
    next_at timestamptz not null default now(),
    -- The records or operations that were released lately, and may not have been taken yet.
    released bigint[] not null default '{}',

    -- A sweep goes through the members that still wait, to hold them or to take them back.
    sweep text check (sweep in ('hold', 'stop')),
    swept_to bigint not null default 0,
    stopped_by text,
    withdrawn bigint not null default 0,

    -- No member up to `counted_to` waits any longer, so those are not counted again.
    counted_to bigint not null default 0,
    counted bigint not null default 0,
    counted_unsettled bigint not null default 0
);

create index job_unfinished on onceward.job (number) where finished_at is null;
create index job_holding on onceward.job (number) where has_held_members;

alter table onceward.decision
    add column job bigint,
    -- Why a replayed delivery had stopped, or else when its retry was due, so that stopping the
    -- replay can put it back. Both are null if it was already waiting for an earlier replay.
    add column former_reason text,
    add column former_due_at timestamptz;

-- Null for a worker of release 0.1.0.
alter table onceward.worker add column version text;

-- The token was stored in every database of a fleet.
alter table onceward.token add column has_copies boolean not null default false;

-- How many messages each of a receiver's queues held when a consumer last asked the broker.
create table onceward.queue_depth (
    receiver text collate "C" not null,
    queue text not null,
    ready bigint not null,
    counted_at timestamptz not null default now(),
    primary key (receiver, queue)
);

-- The operations that an unfinished erasure has matched by their text. Once a match is erased, that
-- text is gone, and only this can lead the next run to what the match caused.
create table onceward.erasure_match (
    -- The SHA-256 of the erasure's filter.
    filter bytea not null,
    service text collate "C" not null,
    sender text collate "C" not null,
    id text collate "C" not null,
    primary key (filter, service, sender, id)
);

-- The latest enqueue that has been purged, so that a trace can say where it may be incomplete.
create table onceward.outbox_purge_mark (
    sender text collate "C" primary key,
    enqueued_at timestamptz not null
);

create function onceward._mark_outbox_purge() returns trigger
language plpgsql as $$
begin
    insert into onceward.outbox_purge_mark as m (sender, enqueued_at)
    select sender, max(enqueued_at) from purged group by sender order by sender
    on conflict (sender) do update set enqueued_at = greatest(m.enqueued_at, excluded.enqueued_at);
    return null;
end
$$;

create trigger mark_purge after delete on onceward.operation referencing old table as purged
    for each statement execute function onceward._mark_outbox_purge();

-- The due time of the members that a job holds: a moment in the year 9000. No worker finds them
-- due, and the indexes on due times keep each job's members together and in order.
create function onceward._job_mark(job bigint) returns timestamptz
language sql immutable as $$
    select to_timestamp(221845392000 + $1)
$$;

-- A due time for people to read. For a held member, that is when its job next releases one.
create function onceward._shown_due(due timestamptz) returns timestamptz
language sql stable as $$
    select case when $1 > onceward._job_mark(0) then coalesce((
        select greatest(next_at, now()) from onceward.job
        where number = (extract(epoch from $1) - 221845392000)::bigint), $1) else $1 end
$$;

-- Every worker calls this once a second. It gives the next held members of each paced replay their
-- due times, a little over a second ahead. Time in which nothing could run is never made up for,
-- so the rate also holds after a pause or an outage. For the same reason, a type or a route whose
-- released members are overdue gets no more.
create function onceward._release_replays(service text, side text) returns void
language plpgsql
set enable_seqscan = off
set jit = off
as $$
declare
    horizon constant timestamptz := now() + interval '1250 milliseconds';
    overdue constant timestamptz := now() - interval '750 milliseconds';
    job onceward.job;
    mark timestamptz;
    first_due timestamptz;
    spacing interval;
    room integer;
    untaken bigint[];
    blocked_types text[];
    blocked_routes integer[];
    freed bigint[];
    holds_more boolean;
begin
    for job in
        select * from onceward.job j
        where j.has_held_members and j.side = $2 and $1 = any(j.services)
            and j.stopped_by is null and j.next_at < horizon
        for update skip locked
    loop
        mark := onceward._job_mark(job.number);
        first_due := greatest(job.next_at, now());
        spacing := make_interval(secs => job.spacing_seconds);
        room := least(10000, ceil(extract(epoch from horizon - first_due) / greatest(job.spacing_seconds, 1e-6)));

        if job.side = 'receive' then
            select array_agg(e.key), array_agg(distinct e.type) filter (where e.replay_at < overdue)
            into untaken, blocked_types
            from onceward.error_record e where e.key = any(job.released) and (e.replay_at < mark) is true;

            with chosen as materialized (
                select held.key from unnest(job.services) s (name), lateral (
                    -- The limit bounds how many records of a blocked type are passed over.
                    select e.key, e.type from onceward.error_record e
                    where e.receiver = s.name and e.replay_at = mark order by e.key limit room + 10000
                ) held
                where held.type <> all(coalesce(blocked_types, '{}')) limit room
            ), locked as materialized (
                select l.key, row_number() over () - 1 as place from chosen, lateral (
                    select e.key from onceward.error_record e
                    where e.key = chosen.key and (e.replay_at = mark) is true for update skip locked) l
            ), updated as (
                update onceward.error_record e set replay_at = first_due + spacing * locked.place
                from locked where e.key = locked.key and e.key = any(array(select key from locked))
            )
            select array_agg(key) into freed from locked;

            holds_more := exists (
                select from onceward.error_record e where e.receiver = any(job.services) and e.replay_at = mark);
        else
            select array_agg(d.operation), array_agg(distinct d.route) filter (where d.due_at < overdue)
            into untaken, blocked_routes
            from onceward.delivery d
            where d.operation = any(job.released) and (d.state = 'pending' and d.due_at < mark) is true;

            with locked as materialized (
                select chosen.*, row_number() over () - 1 as place from (
                    select held.* from onceward.route r, lateral (
                        select d.operation, d.route from onceward.delivery d
                        where d.route = r.key and d.state = 'pending' and d.due_at = mark
                        order by d.operation limit room for update skip locked
                    ) held
                    where r.sender = any(job.services) and r.key <> all(coalesce(blocked_routes, '{}'))
                    limit room
                ) chosen
            ), updated as (
                update onceward.delivery d set due_at = first_due + spacing * locked.place
                from locked where (d.operation, d.route) = (locked.operation, locked.route)
                    and d.operation = any(array(select operation from locked))
            )
            select array_agg(operation) into freed from locked;

            holds_more := exists (
                select from onceward.route r, lateral (
                    select from onceward.delivery d
                    where d.route = r.key and d.state = 'pending' and d.due_at = mark limit 1) held
                where r.sender = any(job.services));
        end if;

        update onceward.job j
        set next_at = first_due + spacing * coalesce(cardinality(freed), 0),
            released = coalesce(untaken || freed, '{}'), has_held_members = holds_more
        where j.number = job.number;
    end loop;
end
$$;
