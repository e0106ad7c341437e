-- Databases that go back in time: by a restore, or by a failover to a standby that lacked commits.
--
-- A database notices by itself that it is no longer the one that wrote its rows. What it may have
-- done and forgotten is then in doubt, and so is everything that this causes. Its senders notice
-- too, and count the completed operations that it has lost.

-- Every lineage that this data has lived in. A lineage is one line of history, in which no commit
-- is ever lost. Rows are only added, so that noting a restore never waits for a lock.
create table onceward.lineage (
    lineage text not null,
    -- How many other lineages the table held. Rows that are copied in later change that number.
    others integer not null,
    -- Whatever was forgotten happened before this time. Null if nothing can have been forgotten.
    went_back_at timestamptz,
    -- A person said so. Otherwise a session noticed it.
    is_declared boolean not null default false
);

-- Which operation's handler, or whose outcome, enqueued an operation.
create table onceward.cause (
    operation bigint primary key,
    -- When the handler's transaction began, which is also the `settled_at` of its inbox rows.
    handled_at timestamptz not null default now(),
    -- A batch handler got many messages in one call. The row names the first of them, and the
    -- others are the inbox rows that were settled at the same instant.
    is_batch boolean not null,
    -- The service whose handler ran. Null for an outcome, which the relay enqueues.
    receiver text collate "C",
    sender text collate "C" not null,
    id text collate "C" not null
);

create index cause_by_id on onceward.cause (sender, id);

alter table onceward.delivery
    -- When the rule was last told that a forgotten history may have made the request.
    add column doubted_at timestamptz,
    -- The state that `on_outcome` was last told of.
    add column announced_state text;

alter table onceward.receiver
    -- The incarnation of its database that was heard from last.
    add column incarnation text,
    -- A probe is a status check with no questions. Its answer names the receiver's database.
    add column next_probe_at timestamptz not null default '-infinity',
    add column unanswered_probes integer not null default 0,
    -- These three are set while completions are being rechecked. All that completed at or after
    -- `recheck_cursor` have been listed, and the recheck must reach back past `recheck_floor`.
    add column recheck_started_at timestamptz,
    add column recheck_cursor timestamptz,
    add column recheck_floor timestamptz,
    -- When it last answered a probe from another database that uses this sender's name.
    add column other_sender_heard_at timestamptz,
    -- When it last applied an operation that this sender had already settled otherwise.
    add column overruled_at timestamptz;

-- The databases that have answered under a receiver's name. An incarnation is a lineage from one
-- start of its server to the next.
create table onceward.receiver_database (
    sender text collate "C" not null,
    receiver text collate "C" not null,
    incarnation text not null,
    lineage text not null,
    first_heard_at timestamptz not null default now(),
    last_heard_at timestamptz not null default now(),
    -- It was running at this time or later: it answered a check that was made then.
    alive_at timestamptz,
    primary key (sender, receiver, incarnation)
);

-- Finished deliveries that are being asked about again, and those that were found to be lost.
create table onceward.recheck (
    operation bigint not null,
    route integer not null,
    completed_at timestamptz not null,
    asked_at timestamptz not null default '-infinity',
    is_answered boolean not null default false,
    is_lost boolean not null default false,
    -- A person settled the delivery, so the receiver is asked for its tombstone again.
    is_tombstone boolean not null,
    sender text collate "C" not null,
    receiver text collate "C" not null,
    primary key (operation, route)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

create index recheck_by_receiver on onceward.recheck (sender, receiver, is_answered, asked_at);

-- These rows go with their operation, also when a relay of release 0.1.0 purges it. Foreign keys
-- would cost a lookup for each operation, where this takes two statements for a whole batch.
create function onceward._forget_operations() returns trigger
language plpgsql as $$
begin
    delete from onceward.cause where operation = any(array(select key from purged));
    delete from onceward.recheck where operation = any(array(select key from purged));
    return null;
end
$$;

create trigger forget after delete on onceward.operation referencing old table as purged
    for each statement execute function onceward._forget_operations();

-- Whether two databases are alive under one receiver's name. After a restart or a failover the
-- old one is never shown to be running later than the new one was first heard.
create function onceward._receiver_is_doubled(sender text, receiver text) returns boolean
language sql stable as $$
    with recent as (
        select * from onceward.receiver_database
        where sender = $1 and receiver = $2 and last_heard_at > now() - interval '30 seconds')
    select exists (
        select from recent a, recent b
        where a.incarnation < b.incarnation and a.alive_at > b.first_heard_at and b.alive_at > a.first_heard_at)
$$;

-- Names this database's lineage. A promotion or a recovery to a point in time changes the
-- timeline. A restored dump or a logical copy changes the cluster, the database or the table.
create function onceward._lineage() returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
    cluster text;
    timeline text;
begin
    -- Some managed servers withhold one of these functions. The other parts still tell a lot.
    begin
        cluster := (pg_control_system()).system_identifier;
    exception when others then null;
    end;
    begin
        timeline := left(pg_walfile_name(pg_current_wal_lsn()), 8);
    exception when others then null;
    end;
    return left(encode(sha256(convert_to(format('%s/%s/%s/%s', cluster, timeline,
        (select oid from pg_database where datname = current_database()),
        'onceward.lineage'::regclass::oid), 'UTF8')), 'hex'), 16);
end
$$;

-- Names this database's incarnation. Besides the lineage, it changes with every start of the
-- server, as after a disk snapshot was restored, and when the tables are emptied and refilled.
create function onceward._incarnation() returns text
language sql as $$
    select left(encode(sha256(convert_to(format('%s/%s/%s', onceward._lineage(),
        extract(epoch from pg_postmaster_start_time()), pg_relation_filenode('onceward.inbox')),
        'UTF8')), 'hex'), 16)
$$;

-- Records the present lineage as known. Logical replication copies rows but not sequences, and a
-- sequence that is behind would put new operations ahead of old ones, so each is moved up.
create function onceward._note_lineage(went_back_at timestamptz, is_declared boolean) returns void
language plpgsql as $$
declare
    present constant text := onceward._lineage();
begin
    insert into onceward.lineage
    select present, count(distinct lineage), _note_lineage.went_back_at, _note_lineage.is_declared
    from onceward.lineage where lineage <> present;
    perform onceward._advance_sequences();
end
$$;

create function onceward._advance_sequences() returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
    numbered record;
begin
    for numbered in
        select a.attrelid::regclass as relation, a.attname as name,
            pg_get_serial_sequence(a.attrelid::regclass::text, a.attname) as sequence
        from pg_class c join pg_attribute a on a.attrelid = c.oid
        where c.relnamespace = 'onceward'::regnamespace and c.relkind = 'r' and a.attidentity <> ''
    loop
        execute format(
            'select setval($1, max(%1$I)) from %2$s having max(%1$I) > coalesce(pg_sequence_last_value($1), 0)',
            numbered.name, numbered.relation) using numbered.sequence::regclass;
    end loop;
end
$$;

create function onceward._lineage_is_known() returns boolean
language plpgsql as $$
declare
    present constant text := onceward._lineage();
begin
    return exists (
        select from onceward.lineage where lineage = present
            and others = (select count(distinct lineage) from onceward.lineage where lineage <> present));
end
$$;

-- When this database last went back in time, or null if it never has. The first caller in a new
-- lineage records the present time, so that what comes later is not in doubt.
create function onceward._went_back_at() returns timestamptz
language plpgsql security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
begin
    if not onceward._lineage_is_known() then
        if current_setting('transaction_read_only')::boolean then
            return clock_timestamp();
        end if;
        perform onceward._note_lineage(clock_timestamp(), false);
    end if;
    -- Several sessions may have noticed the same restore, and the first of them counts.
    return (
        select min(went_back_at) from onceward.lineage
        group by lineage, others, case when is_declared then went_back_at end
        order by 1 desc nulls last limit 1);
end
$$;

insert into onceward.lineage values (onceward._lineage(), 0, null);

-- The headers that put an operation in doubt, or null if the handler that enqueues it is surely
-- running for the first time. The consumer describes the run in the setting `onceward.cause`:
--   doubt_since   The message itself is in doubt, from this time on.
--   doubt_until   Only this database can have handled the message before, and only until this time.
--   sent_at       When the message was first sent. For a batch, it is the earliest of those times.
--   is_undated    The message, or one in the batch, has no such time. Only an Onceward sender gives one.
--   may_repeat    Something shows that a consumer may have had the message before.
--   held_seconds  How long this consumer had held it when the transaction began.
create function onceward._doubt_headers(cause jsonb, not_before timestamptz) returns jsonb
language plpgsql as $$
declare
    went_back_at constant timestamptz := onceward._went_back_at();
    sent_at constant timestamptz := cause ->> 'sent_at';
    is_undated constant boolean := cause -> 'is_undated' is not null;
    may_repeat constant boolean := cause ->> 'may_repeat';
    since timestamptz := cause ->> 'doubt_since';
    until timestamptz := cause ->> 'doubt_until';
    stamp constant text := 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"';
    was_here_before boolean;
begin
    was_here_before := case
        when went_back_at is null then false
        when now() - make_interval(secs => (cause ->> 'held_seconds')::float8) <= went_back_at then true
        -- Even a first delivery of a first attempt may be a late copy, which another has overtaken.
        -- Where there is a sign of a repeat, also allow for a sender's clock that is a little ahead.
        when sent_at <= went_back_at + make_interval(secs => case when may_repeat then 5 else 0 end) then true
        -- A repeat without a time is taken for an old one if it was met within a day of the restore.
        else may_repeat and is_undated and went_back_at + interval '1 day' >= coalesce((
            select min(e.first_failed_at) from onceward.error_record e
            where e.id = cause ->> 'id' and e.receiver = cause ->> 'receiver' and e.sender = cause ->> 'sender'
        ), now())
    end;
    if was_here_before then
        if since is null or until is not null then
            until := greatest(until, went_back_at + interval '5 seconds');
        end if;
        since := least(since, case when is_undated then 'epoch' else sent_at end);
    end if;
    -- The earlier run's operation was delayed too. If it had not come due when the history ended,
    -- it was forgotten without leaving. So a job that schedules its own next run gets out of doubt.
    until := until - greatest(not_before - now(), '0');
    if since is null or (not_before > now() and until < since) then
        return null;
    end if;
    return jsonb_strip_nulls(jsonb_build_object(
        'onceward-doubt-since', to_char(since at time zone 'UTC', stamp),
        'onceward-doubt-until',
        coalesce(cause ->> 'receiver', cause ->> 'sender') || ' ' || to_char(until at time zone 'UTC', stamp)));
end
$$;

-- In a database that is not UTF-8, text can hold bytes that no relay could read.
create function onceward._check_encoding(field text, value text) returns void
language plpgsql as $$
begin
    perform convert_to(value, 'UTF8');
exception when character_not_in_repertoire or untranslatable_character then
    perform onceward._refuse(field, 'cannot be read as UTF-8; have the client send its text in UTF-8');
end
$$;

-- The next six functions are the rules of enqueueing, which `enqueue` and `enqueue_many` share.
-- PL/pgSQL prepares each expression anew in every transaction, and each operator in it has a cost.
-- So the usual call meets only the first two, which the planner inlines.

-- True if `_check_call` would have nothing to do.
create function onceward._is_usual_call(
    sender text, type text, id text, payload bytea, not_before timestamptz, content_type text
) returns boolean
language sql stable
return octet_length(sender || type || id) <= 128 and '' <> all(array[sender, type, id])
    and sender !~ '[^A-Za-z0-9_-]' and type <> '*' and not starts_with(type, 'onceward.')
    and octet_length(payload) <= 8388608 and not_before is null
    and (content_type is null or content_type = 'application/json')
    and current_setting('onceward.session_is_checked', true) = 'on';

-- In a handler's transaction, the consumer has set the trace and the cause.
create function onceward._is_in_handler() returns boolean
language sql stable
return current_setting('onceward.traceparent', true) <> '' or current_setting('onceward.cause', true) <> '';

create function onceward._check_call(
    sender text, type text, id text, payload bytea,
    ordering_key text, not_before timestamptz, headers jsonb, content_type text
) returns void
language plpgsql as $$
begin
    if getdatabaseencoding() <> 'UTF8' then
        perform onceward._check_encoding('type', type), onceward._check_encoding('id', id),
            onceward._check_encoding('ordering_key', ordering_key),
            onceward._check_encoding('headers', headers::text);
    end if;
    perform onceward._check_operation(sender, type, id, payload, not_before, content_type);
    -- A restore or a failover ends every session. So a session's first call notes it, and what
    -- is enqueued from then on is known to be new, even if no worker is running yet.
    if current_setting('onceward.session_is_checked', true) is distinct from 'on' then
        perform onceward._went_back_at();
        perform set_config('onceward.session_is_checked', 'on', false)
        where getdatabaseencoding() = 'UTF8';
    end if;
end
$$;

-- Checks the caller's headers, and adds what an operation inherits from the handler that enqueues it.
create function onceward._headers_to_store(headers jsonb, not_before timestamptz) returns jsonb
language plpgsql as $$
declare
    all_headers jsonb := nullif(headers, 'null');
    cause jsonb;
    doubt jsonb;
begin
    if all_headers is not null then
        perform onceward._check_headers(all_headers);
    end if;
    if current_setting('onceward.traceparent', true) <> '' and all_headers -> 'traceparent' is null then
        all_headers := jsonb_strip_nulls(jsonb_build_object(
            'traceparent', current_setting('onceward.traceparent'),
            'tracestate', nullif(current_setting('onceward.tracestate', true), '')
        )) || coalesce(all_headers, '{}');
    end if;
    if current_setting('onceward.cause', true) <> '' then
        -- The consumer must know of this, and whether it came from one of a group's deferred triggers.
        perform set_config('onceward.enqueued_in',
            coalesce(nullif(current_setting('onceward.phase', true), ''), 'handler'), true);
        cause := current_setting('onceward.cause');
        -- The operation inherits these headers, unless it has its own of the same name.
        if cause ? 'headers' then
            all_headers := (cause -> 'headers') || coalesce(all_headers, '{}');
            -- A message's headers may be of any size. An outcome's were checked with its operation.
            if cause ? 'receiver' then
                perform onceward._check_headers(all_headers - array['traceparent', 'tracestate']);
            end if;
        end if;
        doubt := onceward._doubt_headers(cause, not_before);
        all_headers := coalesce(all_headers || doubt, doubt, all_headers);
    end if;
    return all_headers;
end
$$;

-- Checks an ordering key, and names its advisory lock. That lock is held until commit and taken
-- before the operation gets its number, so that within a key the numbers are in commit order.
create function onceward._ordering_lock(sender text, ordering_key text) returns bigint
language plpgsql as $$
begin
    if octet_length(convert_to(ordering_key, 'UTF8')) not between 1 and 255 then
        perform onceward._check_name('ordering_key', ordering_key);
    end if;
    return hashtextextended('onceward.order/' || sender || '/' || ordering_key, 0);
end
$$;

-- Records which handler or outcome has enqueued these new operations, if one has.
create function onceward._record_cause(operations bigint[]) returns void
language plpgsql as $$
declare
    cause constant jsonb := nullif(current_setting('onceward.cause', true), '');
begin
    if cause is not null then
        insert into onceward.cause (operation, is_batch, receiver, sender, id)
        values (unnest(operations), cause -> 'is_batch' is not distinct from 'true',
            cause ->> 'receiver', cause ->> 'sender', cause ->> 'id')
        -- A row is left over if the outbox was once emptied by hand.
        on conflict (operation) do update set (handled_at, is_batch, receiver, sender, id) =
            (now(), excluded.is_batch, excluded.receiver, excluded.sender, excluded.id);
    end if;
end
$$;

-- As before, and it also records an operation's cause and passes on the cause's doubt.
create or replace function onceward.enqueue(
    sender text, type text, id text, payload bytea,
    ordering_key text default null, not_before timestamptz default null,
    headers jsonb default null, content_type text default null
) returns boolean
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_column
declare
    all_headers jsonb;
    is_in_handler boolean;
    first record;
begin
    if onceward._is_usual_call(sender, type, id, payload, not_before, content_type) is not true then
        perform onceward._check_call(sender, type, id, payload, ordering_key, not_before, headers, content_type);
    end if;
    if headers is not null or ordering_key is not null or onceward._is_in_handler() then
        is_in_handler := onceward._is_in_handler();
        if headers is not null or is_in_handler then
            all_headers := onceward._headers_to_store(headers, not_before);
        end if;
        if ordering_key is not null then
            perform pg_advisory_xact_lock(onceward._ordering_lock(sender, ordering_key));
        end if;
    end if;

    loop
        with created as (
            insert into onceward.operation
                (sender, id, type, ordering_key, not_before, content_type, sha256, headers, payload)
            values (
                enqueue.sender, enqueue.id, enqueue.type, enqueue.ordering_key, enqueue.not_before,
                coalesce(enqueue.content_type, 'application/octet-stream'), sha256(enqueue.payload),
                all_headers, enqueue.payload)
            on conflict (sender, id) do nothing
            returning key
        )
        insert into onceward.unrouted (operation, not_before, sender, type, ordering_key)
        select key, enqueue.not_before, enqueue.sender, enqueue.type, enqueue.ordering_key from created;
        if found and is_in_handler is not true then
            return true;
        elsif found then
            perform onceward._record_cause(array[currval('onceward.operation_key_seq')]);
            return true;
        end if;

        select o.type, o.sha256 into first from onceward.operation o
        where o.sender = enqueue.sender and o.id = enqueue.id;
        -- Otherwise it was purged just now, and the ID is free again.
        exit when found;
    end loop;

    if first.type <> enqueue.type or first.sha256 <> sha256(enqueue.payload) then
        raise exception 'onceward.enqueue: the ID % was already enqueued with another %',
                to_json(enqueue.id), case when first.type <> enqueue.type then 'type' else 'payload' end
            using errcode = 'OW001', column = 'id',
                hint = 'An ID names one intention. Repeat it byte for byte, or use a new ID.';
    end if;
    return false;
end
$$;

-- Since when a forgotten history may have sent an operation, or null if none can have. That is so
-- if the operation inherited a doubt, or was already due when its own database went back.
create function onceward._doubt_of_operation(
    o onceward.operation, went_back_at timestamptz, ignore_inherited boolean default false
) returns timestamptz
language sql stable as $$
    select least(
        case when not $3 then ($1.headers ->> 'onceward-doubt-since')::timestamptz end,
        case when greatest($1.enqueued_at, $1.not_before) <= $2 then greatest($1.enqueued_at, $1.not_before) end)
$$;

-- When a delivery was first sent, if its receiver has since lost it. Otherwise null.
create function onceward._lost_since(operation bigint, route integer) returns timestamptz
language sql stable as $$
    select d.first_sent_at from onceward.delivery d
    where d.operation = $1 and d.route = $2 and exists (
        select from onceward.attempt a
        where a.operation = $1 and a.route = $2 and a.reason = 'lost_by_receiver')
$$;

-- Enqueues a delivery's outcome for `on_outcome`, with the operation's headers and with the operation
-- as its cause. The outcome is in doubt if its handler may have heard of the same state before.
create function onceward._enqueue_outcome(
    operation bigint, route integer, type text, id text, payload bytea, ordering_key text
) returns void
language plpgsql as $$
declare
    went_back_at constant timestamptz := onceward._went_back_at();
    lost_since constant timestamptz := onceward._lost_since(operation, route);
    ended record;
begin
    select o.sender, o.id, o.headers,
        least(onceward._doubt_of_operation(o, went_back_at), lost_since) as doubt_since,
        -- The doubt has an end if all of it comes from this database's own forgotten history.
        case when lost_since is null and (o.headers -> 'onceward-doubt-since' is null
                or split_part(o.headers ->> 'onceward-doubt-until', ' ', 1) = o.sender)
            then greatest(nullif(split_part(o.headers ->> 'onceward-doubt-until', ' ', 2), '')::timestamptz,
                case when onceward._doubt_of_operation(o, went_back_at, true) is not null then went_back_at end)
        end as doubt_until
    into ended from onceward.operation o where o.key = _enqueue_outcome.operation;
    perform set_config('onceward.cause', jsonb_strip_nulls(jsonb_build_object(
        'sender', ended.sender, 'id', ended.id, 'may_repeat', false,
        'doubt_since', ended.doubt_since, 'doubt_until', ended.doubt_until,
        -- An old row may have damaged headers, which must not stop the relay.
        'headers', (
            select jsonb_object_agg(key, value)
            from jsonb_each(case when jsonb_typeof(ended.headers) = 'object' then ended.headers end)
            where jsonb_typeof(value) = 'string' and not starts_with(key, 'onceward-'))))::text, true);
    perform onceward.enqueue(ended.sender, type, id, payload, ordering_key, content_type => 'application/json');
    perform set_config('onceward.cause', '', true);
end
$$;
