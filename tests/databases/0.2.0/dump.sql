--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: onceward; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA onceward;


--
-- Name: _text; Type: DOMAIN; Schema: onceward; Owner: -
--

CREATE DOMAIN onceward._text AS text;


--
-- Name: _advance_sequences(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._advance_sequences() RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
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
$_$;


--
-- Name: _apply(text, text, text, text, timestamp with time zone, bytea, text, text, text, text, integer, text, text, bytea, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._apply(receiver text, sender text, id text, type text, first_sent timestamp with time zone, hash bytea, cause text, traceparent text, tracestate text, command text, columns integer, payload text, metadata text, bytes bytea, own_role text) RETURNS text[]
    LANGUAGE plpgsql
    AS $$
declare
    result text;
    is_cut boolean;
    is_written boolean;
begin
    if not onceward._claim_one(receiver, sender, id, type, first_sent,
        case when columns = 0 then hash end, cause, traceparent, tracestate)
    then
        return null;
    end if;
    result := onceward._run_statement(command, columns, id, payload, metadata, bytes);
    if current_setting('role') <> own_role or current_setting('transaction_read_only') = 'on'
        or octet_length(result) > 65536
    then
        -- Deferred triggers run under the role that the handler chose, as they would at its commit.
        set constraints all immediate;
        perform set_config('role', own_role, false);
        -- This fails if the handler has made the transaction read-only.
        set transaction read write;
        if octet_length(result) > 65536 then
            is_cut := true;
            result := onceward._cut(result);
        end if;
    end if;
    if columns > 0 then
        is_written := onceward._complete_one(receiver, sender, id, type, first_sent, hash, result, is_cut is true);
    end if;
    return array[case when is_cut then 'cut' else 'applied' end, result,
        date_part('epoch', clock_timestamp() - statement_timestamp())::text];
end
$$;


--
-- Name: _apply_group(text, text, text[], timestamp with time zone[], bytea[], text, text, integer, text[], text[], text[], bytea[], text[], text[], text[], text, interval); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._apply_group(receiver text, sender text, types text[], first_sent timestamp with time zone[], hashes bytea[], first_cause text, command text, columns integer, ids text[], payloads text[], metadata text[], bytes bytea[], causes text[], traceparents text[], tracestates text[], own_role text, time_limit interval, OUT results text[], OUT cuts boolean[], OUT seconds double precision) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
    is_slow boolean;
begin
    perform set_config('lock_timeout', (extract(epoch from time_limit) * 1000)::integer::text, true),
        set_config('onceward.cause', first_cause, true);
    -- `_claim_one` says why these two settings are checked.
    if current_setting('transaction_isolation') <> 'read committed' or current_setting('transaction_read_only') = 'on'
        or not onceward._claim(receiver, sender, ids, (select min(moment) from unnest(first_sent) moment))
    then
        return;
    end if;
    select * into results, is_slow from onceward._run_group(
        command, columns, ids, payloads, metadata, bytes, causes, traceparents, tracestates, own_role, time_limit);
    if is_slow then
        raise exception using errcode = 'OW040', message = 'a member of a group was slow', detail = cardinality(results);
    end if;
    seconds := date_part('epoch', clock_timestamp() - statement_timestamp());
    -- Deferred triggers run under the role that the handler chose, as they would at its commit.
    set local onceward.phase = 'commit';
    set constraints all immediate;
    if current_setting('onceward.enqueued_in', true) = 'commit'
        or causes[1] is null and current_setting('onceward.enqueued_in', true) = 'handler'
    then
        raise exception using errcode = 'OW041', detail = current_setting('onceward.enqueued_in'),
            message = 'a group runs again, to record the cause of each enqueue';
    end if;
    perform set_config('role', own_role, false);

    select array_agg(case when octet_length(result) > 65536 then onceward._cut(result) else result end),
        array_agg(octet_length(result) > 65536 is true)
    into results, cuts from unnest(results) result;
    insert into onceward.inbox (receiver, sender, state, id, type, sha256, first_sent_at, result, result_cut)
    select _apply_group.receiver, _apply_group.sender, 'completed', *
    from unnest(ids, types, hashes, first_sent, results, cuts) limit cardinality(results);
end
$$;


--
-- Name: _cancel_unrouted(bigint[]); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._cancel_unrouted(operations bigint[]) RETURNS TABLE(operation bigint, route integer)
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_column
declare
    -- Every route needs a retry policy, but nothing is ever sent on this one.
    unused constant jsonb := '{"medium": "exchange", "timeout": {"secs": 0, "nanos": 0}, "retry": {
        "max_attempts": 1, "deadline": {"secs": 1, "nanos": 0},
        "backoff_min": {"secs": 1, "nanos": 0}, "backoff_max": {"secs": 1, "nanos": 0}}}';
    taken onceward.unrouted[];
begin
    with deleted as (
        delete from onceward.unrouted u using onceward.operation o
        where o.key = any(operations) and (u.sender, u.type, u.operation) = (o.sender, o.type, o.key)
        returning u
    )
    select array_agg(u) into taken from deleted;
    if taken is null then
        return;
    end if;

    -- A route that exists is not locked, so that callers who cancel do not wait for each other.
    insert into onceward.route (sender, type, lane, destination, terms)
    select distinct sender, type, ':none', 'nowhere', unused from unnest(taken) t
    where not exists (select from onceward.route r where (r.sender, r.type, r.lane) = (t.sender, t.type, ':none'))
    order by sender, type
    on conflict do nothing;

    return query
    with cancelled as (
        select t.*, (select key from onceward.route r
                     where (r.sender, r.type, r.lane) = (t.sender, t.type, ':none')) as route
        from unnest(taken) t
    ), changed_keys as (
        insert into onceward.moved_key (sender, ordering_key)
        select distinct sender, ordering_key from cancelled where ordering_key is not null
    ), deliveries as (
        insert into onceward.delivery (operation, route, state, why)
        select operation, route, 'cancelled', 'by_hand' from cancelled
    ), notes as (
        insert into onceward.unannounced (sender, type, operation, route)
        select sender, type, operation, route from cancelled
    )
    select operation, route from cancelled;
end
$$;


--
-- Name: _check_call(text, text, text, bytea, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._check_call(sender text, type text, id text, payload bytea, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: _check_encoding(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._check_encoding(field text, value text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    perform convert_to(value, 'UTF8');
exception when character_not_in_repertoire or untranslatable_character then
    perform onceward._refuse(field, 'cannot be read as UTF-8; have the client send its text in UTF-8');
end
$$;


--
-- Name: _check_headers(jsonb); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._check_headers(headers jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
    name text;
    value jsonb;
begin
    if jsonb_typeof(headers) <> 'object' then
        perform onceward._refuse('headers', 'must be a JSON object of strings');
    elsif octet_length(headers::text) > 32768 then
        perform onceward._refuse('headers', format(
            'are %s bytes as JSON; the limit is 32768, so move data into the payload',
            octet_length(headers::text)));
    end if;
    for name, value in select * from jsonb_each(headers) loop
        if octet_length(convert_to(name, 'UTF8')) not between 1 and 255 then
            perform onceward._refuse('headers', format(
                'have a name of %s bytes; a header name takes 1 to 255',
                octet_length(convert_to(name, 'UTF8'))));
        elsif name in ('CC', 'BCC', 'x-death', 'x-delivery-count') or name ilike 'onceward-%' then
            perform onceward._refuse('headers', format(
                'use the name %s, which the broker or Onceward reserves; rename it', to_json(name)));
        elsif jsonb_typeof(value) <> 'string' then
            perform onceward._refuse('headers', format(
                'give %s a value that is not a string; put it in quotes', to_json(name)));
        end if;
    end loop;
end
$$;


--
-- Name: _check_name(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._check_name(field text, name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
    bytes integer := octet_length(convert_to(name, 'UTF8'));
begin
    if coalesce(bytes, 0) = 0 then
        perform onceward._refuse(field, 'is missing or empty; give 1 to 255 bytes');
    elsif bytes > 255 then
        perform onceward._refuse(field, format('is %s bytes; the limit is 255', bytes));
    end if;
end
$$;


--
-- Name: _check_operation(text, text, text, bytea, timestamp with time zone, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._check_operation(sender text, type text, id text, payload bytea, not_before timestamp with time zone, content_type text) RETURNS void
    LANGUAGE plpgsql
    AS $_$
begin
    perform onceward._check_name('type', type), onceward._check_name('id', id);
    if (sender ~ '^[A-Za-z0-9_-]+$' and octet_length(sender) <= 128) is not true then
        perform onceward._refuse('sender', 'must be 1 to 128 letters, digits, - and _');
    elsif type = '*' or starts_with(type, 'onceward.') then
        perform onceward._refuse('type', 'is reserved: it cannot be "*" or start with "onceward."');
    elsif payload is null then
        perform onceward._refuse('payload', 'is null; pass an empty string for no payload');
    elsif octet_length(payload) > 8388608 then
        perform onceward._refuse('payload', format(
            'is %s bytes; the limit is 8388608 (8 MiB), so send a reference to the data',
            octet_length(payload)));
    elsif not_before not between '0001-01-02Z' and '9999-01-01Z' then
        perform onceward._refuse('not_before', 'must be a time before the year 9999');
    elsif content_type ~ '[^ -~]' or octet_length(content_type) not between 1 and 255 then
        perform onceward._refuse('content_type', 'must be 1 to 255 printable ASCII characters');
    end if;
end
$_$;


--
-- Name: _claim(text, text, text[], timestamp with time zone); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._claim(receiver text, sender text, ids text[], first_sent timestamp with time zone) RETURNS boolean
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
    each_id text;
begin
    foreach each_id in array ids loop
        if not pg_try_advisory_xact_lock(onceward._operation_lock(receiver, sender, each_id)) then
            return false;
        end if;
    end loop;
    -- With `= any` on a key's last column, PostgreSQL 15 may scan all of the sender's rows.
    return not exists (
        select from unnest(ids) asked (id), lateral (
            select from onceward.inbox i
            where i.receiver = _claim.receiver and i.sender = _claim.sender and i.id = asked.id
            limit 1) settled
        union all
        select from onceward.error_record e where e.id = any(ids)
        union all
        select from onceward.purge_mark m
        where m.receiver = _claim.receiver and m.sender = _claim.sender and m.first_sent_at >= first_sent
        union all
        select from onceward.pause p where p.service = _claim.receiver and p.side = 'receive');
end
$$;


--
-- Name: _claim_one(text, text, text, text, timestamp with time zone, bytea, text, text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._claim_one(receiver text, sender text, id text, type text, first_sent timestamp with time zone, hash bytea, cause text, traceparent text, tracestate text) RETURNS boolean
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
#variable_conflict use_variable
begin
    -- An earlier handler may have changed the session's defaults. The statements below need a
    -- snapshot from after the lock, which only this isolation level gives them.
    if current_setting('transaction_isolation') <> 'read committed' or current_setting('transaction_read_only') = 'on'
        or set_config('onceward.cause', cause, true) is null
        or (traceparent is not null and set_config('onceward.traceparent', traceparent, true)
            || set_config('onceward.tracestate', coalesce(tracestate, ''), true) is null)
        or not pg_try_advisory_xact_lock(onceward._operation_lock(receiver, sender, id))
    then
        return false;
    elsif hash is null then
        perform from onceward._obstacles(receiver, sender, id, type, first_sent);
        return not found;
    end if;
    insert into onceward.inbox (receiver, sender, id, type, sha256, first_sent_at, state)
    select receiver, sender, id, type, hash, first_sent, 'completed'
    where not exists (select from onceward._obstacles(receiver, sender, id, type, first_sent));
    return found;
end
$$;


--
-- Name: _complete(text, text[], text[], text[], bytea[], timestamp with time zone[], text[], boolean[]); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._complete(receiver text, senders text[], ids text[], types text[], hashes bytea[], first_sent timestamp with time zone[], results text[], cuts boolean[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
    guard refcursor := 'onceward_guard';
begin
    close guard;
    insert into onceward.inbox
        (receiver, state, sender, id, type, sha256, first_sent_at, result, result_cut)
    select _complete.receiver, 'completed', *
    from unnest(senders, ids, types, hashes, first_sent, results, cuts);
end
$$;


--
-- Name: _complete_one(text, text, text, text, timestamp with time zone, bytea, text, boolean); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._complete_one(receiver text, sender text, id text, type text, first_sent timestamp with time zone, hash bytea, result text, is_cut boolean) RETURNS boolean
    LANGUAGE plpgsql
    AS $_$
begin
    insert into onceward.inbox (receiver, sender, id, type, first_sent_at, sha256, result, result_cut, state)
    values ($1, $2, $3, $4, $5, $6, $7, $8, 'completed');
    return found;
end
$_$;


--
-- Name: _completed(text, text, text, text, bytea); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._completed(receiver text, sender text, id text, type text, hash bytea) RETURNS TABLE(result text, result_cut boolean)
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $_$
begin
    return query
    select i.result, i.result_cut from onceward.inbox i
    where i.receiver = $1 and i.sender = $2 and i.id = $3 and i.type = $4 and i.sha256 = $5 and i.state = 'completed';
end
$_$;


--
-- Name: _cut(text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._cut(result text) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
    kept text;
begin
    begin
        kept := left(case when starts_with(result, '"') then result::json #>> '{}' else result end, 65536);
    exception when data_exception then
        -- The string has an escape that text cannot hold, such as that of NUL, so its JSON is kept.
        kept := left(result, 65536);
    end;
    loop
        result := to_json(kept);
        exit when octet_length(result) <= 65536;
        kept := left(kept, (length(kept) * 65534::bigint / octet_length(result))::integer);
    end loop;
    return result;
end
$$;


--
-- Name: _database(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._database() RETURNS text
    LANGUAGE sql STABLE
    AS $$
    select extract(epoch from pg_catalog.pg_postmaster_start_time())::text
        || '/' || 'onceward.inbox'::regclass::oid::text || '/' || pg_catalog.current_database()::text
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: delivery; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.delivery (
    operation bigint NOT NULL,
    route integer NOT NULL,
    attempt integer DEFAULT 0 NOT NULL,
    spent integer DEFAULT 0 NOT NULL,
    reopened_after integer DEFAULT 0 NOT NULL,
    outcomes integer DEFAULT 0 NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone,
    first_sent_at timestamp with time zone,
    budget_from timestamp with time zone,
    lease_ends_at timestamp with time zone,
    in_doubt boolean DEFAULT false NOT NULL,
    result_cut boolean DEFAULT false NOT NULL,
    state text DEFAULT 'pending'::text NOT NULL COLLATE pg_catalog."C",
    why text,
    detail text,
    result text,
    line text COLLATE pg_catalog."C",
    turn text COLLATE pg_catalog."C",
    doubted_at timestamp with time zone,
    announced_state text
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


--
-- Name: _delivery_reason(onceward.delivery, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._delivery_reason(d onceward.delivery, route_hold text) RETURNS text
    LANGUAGE sql STABLE
    AS $$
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


--
-- Name: route; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.route (
    key integer NOT NULL,
    sender text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL,
    terms jsonb NOT NULL,
    post bigint,
    on_outcome text,
    agreed_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);


--
-- Name: _destination_kind(onceward.route); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._destination_kind(route onceward.route) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
    select case when $1.terms -> 'medium' -> 'http' is not null then 'http' else $1.terms ->> 'medium' end
$_$;


--
-- Name: _doubt_headers(jsonb, timestamp with time zone); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._doubt_headers(cause jsonb, not_before timestamp with time zone) RETURNS jsonb
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: operation; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.operation (
    key bigint NOT NULL,
    enqueued_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    not_before timestamp with time zone,
    sender text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    content_type text NOT NULL,
    sha256 bytea NOT NULL,
    headers jsonb,
    payload bytea NOT NULL,
    compensates text COLLATE pg_catalog."C",
    erased boolean DEFAULT false NOT NULL,
    was_escaped boolean
);


--
-- Name: _doubt_of_operation(onceward.operation, timestamp with time zone, boolean); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._doubt_of_operation(o onceward.operation, went_back_at timestamp with time zone, ignore_inherited boolean DEFAULT false) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $_$
    select least(
        case when not $3 then ($1.headers ->> 'onceward-doubt-since')::timestamptz end,
        case when greatest($1.enqueued_at, $1.not_before) <= $2 then greatest($1.enqueued_at, $1.not_before) end)
$_$;


--
-- Name: _enqueue_outcome(bigint, integer, text, text, bytea, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._enqueue_outcome(operation bigint, route integer, type text, id text, payload bytea, ordering_key text) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: _forbid_change(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._forbid_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    raise exception 'onceward.% is append-only; add a correction instead', tg_table_name
        using errcode = 'OW030';
end
$$;


--
-- Name: _forbid_commit(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._forbid_commit() RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
    raise exception 'a handler must not commit: Onceward commits its effects with the inbox row'
        using errcode = 'OW020';
end
$$;


--
-- Name: _forget_operations(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._forget_operations() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    delete from onceward.cause where operation = any(array(select key from purged));
    delete from onceward.recheck where operation = any(array(select key from purged));
    return null;
end
$$;


--
-- Name: _has_not_left(onceward.delivery); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._has_not_left(d onceward.delivery) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (((d).attempt = 0) AND ((d).state = ANY (ARRAY['pending'::text, 'failed'::text])) AND (NOT (d).in_doubt));


--
-- Name: _headers_to_store(jsonb, timestamp with time zone); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._headers_to_store(headers jsonb, not_before timestamp with time zone) RETURNS jsonb
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: _incarnation(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._incarnation() RETURNS text
    LANGUAGE sql
    AS $$
    select left(encode(sha256(convert_to(format('%s/%s/%s', onceward._lineage(),
        extract(epoch from pg_postmaster_start_time()), pg_relation_filenode('onceward.inbox')),
        'UTF8')), 'hex'), 16)
$$;


--
-- Name: _is_in_handler(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._is_in_handler() RETURNS boolean
    LANGUAGE sql STABLE
    RETURN ((current_setting('onceward.traceparent'::text, true) <> ''::text) OR (current_setting('onceward.cause'::text, true) <> ''::text));


--
-- Name: _is_queued_mark(timestamp with time zone); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._is_queued_mark(due_at timestamp with time zone) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $_$
    select $1 < timestamptz '2000-01-01 00:00Z'
$_$;


--
-- Name: _is_surely_cancelled(onceward.delivery); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._is_surely_cancelled(d onceward.delivery) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (((d).state = 'cancelled'::text) AND ((d).why IS DISTINCT FROM 'unverified'::text));


--
-- Name: _is_usual_call(text, text, text, bytea, timestamp with time zone, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._is_usual_call(sender text, type text, id text, payload bytea, not_before timestamp with time zone, content_type text) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN ((octet_length(((sender || type) || id)) <= 128) AND (''::text <> ALL (ARRAY[sender, type, id])) AND (sender !~ '[^A-Za-z0-9_-]'::text) AND (type <> '*'::text) AND (NOT starts_with(type, 'onceward.'::text)) AND (octet_length(payload) <= 8388608) AND (not_before IS NULL) AND ((content_type IS NULL) OR (content_type = 'application/json'::text)) AND (current_setting('onceward.session_is_checked'::text, true) = 'on'::text));


--
-- Name: _job_mark(bigint); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._job_mark(job bigint) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE
    AS $_$
    select to_timestamp(221845392000 + $1)
$_$;


--
-- Name: _lineage(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._lineage() RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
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


--
-- Name: _lineage_is_known(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._lineage_is_known() RETURNS boolean
    LANGUAGE plpgsql
    AS $$
declare
    present constant text := onceward._lineage();
begin
    return exists (
        select from onceward.lineage where lineage = present
            and others = (select count(distinct lineage) from onceward.lineage where lineage <> present));
end
$$;


--
-- Name: _look_up(text, text[], text[], boolean); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._look_up(receiver text, senders text[], ids text[], shared boolean) RETURNS TABLE(locked boolean, state text, type text, sha256 bytea, result text, result_cut boolean, attempt integer, paused text[], deferred boolean, purged_up_to timestamp with time zone, records json)
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
    locks boolean[];
begin
    locks := array(
        select case when shared then pg_try_advisory_xact_lock_shared(key)
                    else pg_try_advisory_xact_lock(key) end
        from (select onceward._operation_lock(receiver, sender, id) as key
              from unnest(senders, ids) asked (sender, id)) keys);
    return query
    select asked.locked, i.state, i.type collate "default", i.sha256, i.result, i.result_cut,
        i.attempt,
        array(select p.type collate "default" from onceward.pause p
              where p.service = _look_up.receiver and p.side = 'receive'),
        exists (select from onceward.deferred w
                where w.receiver = _look_up.receiver and w.sender = asked.sender and w.id = asked.id
                offset 0),
        (select m.first_sent_at from onceward.purge_mark m
         where m.receiver = _look_up.receiver and m.sender = asked.sender),
        (select json_agg(json_build_object(
            'key', e.key, 'type', e.type, 'sha256', encode(e.sha256, 'hex'), 'reason', e.reason,
            'error', e.error, 'attempt', e.attempt, 'owner', e.owner, 'failures', e.failures,
            'replaying', e.replay_at is not null,
            'retry_after_ms', case when e.retry_not_before > now()
                then ceil(extract(epoch from e.retry_not_before - now()) * 1000)::bigint end))
         from onceward.error_record e
         where e.receiver = _look_up.receiver and e.sender = asked.sender and e.id = asked.id
            and e.state = 'open' and e.identified)
    from unnest(senders, ids, locks) with ordinality as asked (sender, id, locked, place)
    left join lateral (
        select * from onceward.inbox i
        where i.receiver = _look_up.receiver and i.sender = asked.sender and i.id = asked.id
        limit 1
    ) i on true
    order by asked.place;
end
$$;


--
-- Name: _lost_since(bigint, integer); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._lost_since(operation bigint, route integer) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $_$
    select d.first_sent_at from onceward.delivery d
    where d.operation = $1 and d.route = $2 and exists (
        select from onceward.attempt a
        where a.operation = $1 and a.route = $2 and a.reason = 'lost_by_receiver')
$_$;


--
-- Name: _mark_outbox_purge(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._mark_outbox_purge() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    insert into onceward.outbox_purge_mark as m (sender, enqueued_at)
    select sender, max(enqueued_at) from purged group by sender order by sender
    on conflict (sender) do update set enqueued_at = greatest(m.enqueued_at, excluded.enqueued_at);
    return null;
end
$$;


--
-- Name: _note_lineage(timestamp with time zone, boolean); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._note_lineage(went_back_at timestamp with time zone, is_declared boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
    present constant text := onceward._lineage();
begin
    insert into onceward.lineage
    select present, count(distinct lineage), _note_lineage.went_back_at, _note_lineage.is_declared
    from onceward.lineage where lineage <> present;
    perform onceward._advance_sequences();
end
$$;


--
-- Name: _obstacles(text, text, text, text, timestamp with time zone); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._obstacles(receiver text, sender text, id text, type text, first_sent timestamp with time zone) RETURNS SETOF boolean
    LANGUAGE sql STABLE
    AS $_$
    select true from onceward.inbox i where i.receiver = $1 and i.sender = $2 and i.id = $3
    union all
    select true from onceward.error_record e where e.id = $3
    union all
    select true from onceward.purge_mark m where m.receiver = $1 and m.sender = $2 and m.first_sent_at >= $5
    union all
    select true from onceward.pause p
    where p.service = $1 and p.side = 'receive' and (p.type = $4 or p.type = '*')
$_$;


--
-- Name: _operation_lock(text, text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._operation_lock(receiver text, sender text, id text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    AS $_$
    select hashtextextended('onceward.inbox/' || $1 || '/' || length($2)::text || '/' || $2 || $3, 0)
$_$;


--
-- Name: _operation_state(text, text, text, timestamp with time zone); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._operation_state(receiver text, sender text, id text, first_sent timestamp with time zone) RETURNS text
    LANGUAGE sql
    AS $_$
    select encode(sha256(convert_to(jsonb_build_array(
        known.state, known.attempt, known.deferred, known.purged_up_to >= $4,
        array(select unnest(known.paused) order by 1),
        array(select r - 'retry_after_ms' from jsonb_array_elements(known.records::jsonb) r order by r -> 'key')
    )::text, 'UTF8')), 'hex')
    from onceward._look_up($1, array[$2], array[$3], false) known
    where known.locked
$_$;


--
-- Name: _ordering_lock(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._ordering_lock(sender text, ordering_key text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
begin
    if octet_length(convert_to(ordering_key, 'UTF8')) not between 1 and 255 then
        perform onceward._check_name('ordering_key', ordering_key);
    end if;
    return hashtextextended('onceward.order/' || sender || '/' || ordering_key, 0);
end
$$;


--
-- Name: _outcome_types(text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._outcome_types(sender text) RETURNS text[]
    LANGUAGE sql STABLE
    AS $_$
    select coalesce(array_agg(distinct type), '{}') from (
        select case when terms -> 'on_outcome' is not null then terms ->> 'on_outcome'
            else substring(body from '(?n)^Each outcome goes to its own handler for (.*)[.]$') end as type
        from onceward.agreement_post where service = $1 and side = 'send' and terms is not null
    ) named where type is not null
$_$;


--
-- Name: _queued_mark(bigint); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._queued_mark(post bigint) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE
    AS $_$
    select to_timestamp($1)
$_$;


--
-- Name: _readable(text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._readable(value text) RETURNS text
    LANGUAGE plpgsql STABLE STRICT
    AS $$
begin
    perform convert_to(value, 'UTF8');
    return value;
exception when character_not_in_repertoire then
    return encode(convert_to(value, 'SQL_ASCII'), 'escape');
end
$$;


--
-- Name: _receiver_is_doubled(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._receiver_is_doubled(sender text, receiver text) RETURNS boolean
    LANGUAGE sql STABLE
    AS $_$
    with recent as (
        select * from onceward.receiver_database
        where sender = $1 and receiver = $2 and last_heard_at > now() - interval '30 seconds')
    select exists (
        select from recent a, recent b
        where a.incarnation < b.incarnation and a.alive_at > b.first_heard_at and b.alive_at > a.first_heard_at)
$_$;


--
-- Name: _record_cause(bigint[]); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._record_cause(operations bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: _refuse(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._refuse(field text, problem text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    raise exception 'onceward.enqueue: % %', field, problem using errcode = 'OW002', column = field;
end
$$;


--
-- Name: _refuse_damage(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._refuse_damage() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$
begin
    -- An older row whose hash is damaged can still be erased.
    if octet_length(new.sha256) <> 32 and not new.erased then
        raise check_violation using message = 'an operation''s sha256 must have 32 bytes';
    elsif jsonb_typeof(new.headers) <> 'object' or new.headers @? 'strict $.* ? (@.type() != "string")' then
        raise check_violation using message = 'an operation''s headers must be a JSON object of strings';
    end if;
    return new;
end
$_$;


--
-- Name: _release_replays(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._release_replays(service text, side text) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $_$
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
$_$;


--
-- Name: _result_as_jsonb(text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._result_as_jsonb(result text) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT
    AS $$
begin
    return result::jsonb;
exception when data_exception or program_limit_exceeded or feature_not_supported then
    return to_jsonb(result);
end
$$;


--
-- Name: _route_hold(onceward.route); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._route_hold(route onceward.route) RETURNS text
    LANGUAGE sql STABLE
    AS $_$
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
$_$;


--
-- Name: _route_is_agreed(onceward.route); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._route_is_agreed(route onceward.route) RETURNS boolean
    LANGUAGE sql STABLE
    AS $_$
    select onceward._terms_in_force($1.sender, $1.type) -> 'destinations'
        @> jsonb_build_array(jsonb_build_object('lane', $1.lane))
$_$;


--
-- Name: _route_is_paused(onceward.route); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._route_is_paused(route onceward.route) RETURNS boolean
    LANGUAGE sql STABLE
    AS $_$
    select exists (
        select from onceward.pause
        where service = $1.sender and side = 'send'
            and type in ($1.type, '*') and destination in ($1.destination, '*'))
$_$;


--
-- Name: _run_group(text, integer, text[], text[], text[], bytea[], text[], text[], text[], text, interval); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._run_group(command text, columns integer, ids text[], payloads text[], metadata text[], bytes bytea[], causes text[], traceparents text[], tracestates text[], own_role text, time_limit interval, OUT results text[], OUT is_slow boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
    deadline constant timestamptz := clock_timestamp() + time_limit;
    started timestamptz;
begin
    for member in 1 .. cardinality(ids) loop
        if current_setting('role') <> own_role then
            perform set_config('role', own_role, true);
        end if;
        -- An assignment costs less than PERFORM. The count is never negative.
        started := case when num_nulls(
            case when causes[member] is not null then set_config('onceward.cause', causes[member], true) end,
            case when traceparents[member] is not null
                then set_config('onceward.traceparent', traceparents[member], true)
                    || set_config('onceward.tracestate', tracestates[member], true) end
        ) >= 0 then clock_timestamp() end;
        results[member] := onceward._run_statement(
            command || member, columns, ids[member], payloads[member], metadata[member], bytes[member]);
        exit when clock_timestamp() >= deadline;
    end loop;
    is_slow := clock_timestamp() - started >= time_limit;
end
$$;


--
-- Name: _run_statement(text, integer, text, text, text, bytea); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._run_statement(command text, columns integer, id text, payload text, metadata text, bytes bytea) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
    first_row record;
    result text;
begin
    if num_nulls(
        case when id is not null then set_config('onceward.id', id, true) end,
        case when payload is not null then set_config('onceward.payload', payload, true) end,
        case when metadata is not null then set_config('onceward.metadata', metadata, true) end,
        case when bytes is not null then set_config('onceward.bytes', encode(bytes, 'hex'), true) end
    ) >= 0 and columns = 0 then
        execute command;
        return null;
    end if;
    execute command into first_row;
    if columns = 1 then
        -- The row's JSON is {"name":value}, and the consumer has checked that the name has no colon.
        result := to_json(first_row);
        return nullif(left(substr(result, strpos(result, ':') + 1), -1), 'null');
    end if;
    return (select nullif(value::text, 'null') from json_each(to_json(first_row)) limit 1);
end
$$;


--
-- Name: _shown_due(timestamp with time zone); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._shown_due(due timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $_$
    select case when $1 > onceward._job_mark(0) then coalesce((
        select greatest(next_at, now()) from onceward.job
        where number = (extract(epoch from $1) - 221845392000)::bigint), $1) else $1 end
$_$;


--
-- Name: _take_turn(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._take_turn(receiver text, type text) RETURNS void
    LANGUAGE sql
    SET lock_timeout TO '1s'
    AS $_$
    select pg_advisory_xact_lock(hashtextextended('onceward.turn/' || $1 || '/' || $2, 0))
$_$;


--
-- Name: _terms_in_force(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._terms_in_force(sender text, type text) RETURNS jsonb
    LANGUAGE sql STABLE
    AS $_$
    select latest.terms from (values (1, $2), (2, '*')) thread (rank, step), lateral (
        select terms from onceward.agreement_post p
        where p.service = $1 and p.side = 'send' and p.step = thread.step and p.terms is not null
        order by p.key desc limit 1
    ) latest
    where latest.terms -> 'withdrawn' is null
    order by thread.rank limit 1
$_$;


--
-- Name: _text_payload(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._text_payload(payload text, content_type text) RETURNS bytea
    LANGUAGE plpgsql STABLE
    AS $_$
begin
    if starts_with(payload, E'\\x') and payload ~ '^..([0-9A-Fa-f]{2})*$'
        and (content_type is null or content_type not ilike 'text/%')
    then
        raise exception 'onceward.enqueue: payload looks like bytes that were sent as text; cast it with ::bytea, or give it a text/ content_type'
            using errcode = 'OW002', column = 'payload';
    end if;
    return convert_to(payload, 'UTF8');
end
$_$;


--
-- Name: _went_back_at(); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward._went_back_at() RETURNS timestamp with time zone
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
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


--
-- Name: begin_handler(text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.begin_handler(ticket text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
    given constant jsonb := convert_from(decode(ticket, 'base64'), 'UTF8');
    may_run boolean;
begin
    if given ->> 'database' is distinct from onceward._database() then
        raise exception 'the app is connected to another database than its consumer' using errcode = 'OW021';
    elsif current_setting('transaction_isolation') <> 'read committed' or current_setting('transaction_read_only') = 'on' then
        raise exception 'a handler''s transaction must be READ COMMITTED and READ WRITE' using errcode = 'OW021';
    elsif not given ? 'id' then
        return false;
    end if;

    may_run := onceward._claim_one(given ->> 'receiver', given ->> 'sender', given ->> 'id', given ->> 'type',
        (given ->> 'first_sent')::timestamptz, null, given ->> 'cause', given ->> 'traceparent', given ->> 'tracestate');
    if given ? 'state' then
        may_run := given ->> 'state' = onceward._operation_state(
            given ->> 'receiver', given ->> 'sender', given ->> 'id', (given ->> 'first_sent')::timestamptz);
    end if;
    if may_run is not true then
        return false;
    end if;

    -- See _forbid_commit(). PL/pgSQL cannot open a held cursor by itself.
    execute 'declare onceward_guard no scroll cursor with hold for select onceward._forbid_commit()';
    -- Limits that the application already has are left as they are. The count is never negative.
    return num_nulls(
        set_config('onceward.ticket', given::text, true),
        case when given ? 'timeout' and current_setting('statement_timeout') = '0'
            then set_config('statement_timeout', given ->> 'timeout', true) end,
        case when given ? 'timeout' and current_setting('idle_in_transaction_session_timeout') = '0'
            then set_config('idle_in_transaction_session_timeout', given ->> 'timeout', true) end,
        case when given ? 'check_interval'
            then set_config('client_connection_check_interval', given ->> 'check_interval', true) end
    ) >= 0;
end
$$;


--
-- Name: FUNCTION begin_handler(ticket text); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.begin_handler(ticket text) IS 'In an app: takes the lock of the ticket''s operation. True if its handler may run in this transaction.';


--
-- Name: cancel(onceward._text, anycompatible); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.cancel(sender onceward._text, id anycompatible) RETURNS boolean
    LANGUAGE sql
    AS $_$ select onceward.cancel($1::text, $2::text) $_$;


--
-- Name: cancel(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.cancel(sender text, id text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_column
declare
    wanted record;
    routes integer[];
begin
    -- A history that this database has forgotten may have sent it.
    select key, type, ordering_key, onceward._doubt_of_operation(o, onceward._went_back_at()) is not null as is_in_doubt
    into wanted from onceward.operation o where o.sender = cancel.sender and o.id = cancel.id;
    if not found then
        return false;
    end if;
    if not wanted.is_in_doubt then
        routes := array(select route from onceward._cancel_unrouted(array[wanted.key]));
    end if;

    if routes is null or routes = '{}' then
        -- An answer of false must leave no lock behind, which would hold up the receipts. So the
        -- deliveries are read first without one, and the block undoes any that it took too late.
        case (
            select case when bool_and(onceward._is_surely_cancelled(d)) then 'cancelled'
                when bool_and(onceward._is_surely_cancelled(d) or onceward._has_not_left(d)) then 'waiting' end
            from onceward.delivery d where operation = wanted.key)
        when 'cancelled' then
            return true;
        when 'waiting' then
            if wanted.is_in_doubt then
                return false;
            end if;
        else
            return false;
        end case;

        begin
            perform from onceward.delivery where operation = wanted.key order by route for update;
            if (select bool_and(onceward._is_surely_cancelled(d) or onceward._has_not_left(d))
                from onceward.delivery d where operation = wanted.key) is not true
            then
                raise object_not_in_prerequisite_state;
            end if;
        exception when object_not_in_prerequisite_state then
            return false;
        end;

        with cancelled as (
            update onceward.delivery
            set state = 'cancelled', why = 'by_hand', due_at = null, turn = null, changed_at = now()
            where operation = wanted.key and state <> 'cancelled'
            returning route
        ), changed_key as (
            insert into onceward.moved_key (sender, ordering_key)
            select cancel.sender, wanted.ordering_key where wanted.ordering_key is not null
        ), notes as (
            insert into onceward.unannounced (sender, type, operation, route)
            select cancel.sender, wanted.type, wanted.key, route from cancelled
        )
        select array_agg(route) into routes from cancelled;
    end if;

    insert into onceward.decision (service, action, decided_by, operation, route, sender, id, detail)
    select cancel.sender, 'cancel', 'database role ' || session_user, wanted.key, route,
        cancel.sender, cancel.id, 'in the application''s own transaction'
    from unnest(routes) route;
    return true;
end
$$;


--
-- Name: complete_handler(text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.complete_handler(result text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
    guard refcursor := 'onceward_guard';
    given jsonb;
    is_cut constant boolean := coalesce(octet_length(result) > 65536, false);
begin
    -- This fails unless the transaction is still the one that holds the operation's lock.
    close guard;
    given := current_setting('onceward.ticket');
    if given ? 'state' then
        update onceward.error_record set state = 'resolved', closed_at = now(), replay_at = null
        where key = (given ->> 'record')::bigint;
        delete from onceward.run_mark
        where given ? 'has_run_mark'
            and (receiver, sender, id) = (given ->> 'receiver', given ->> 'sender', given ->> 'id');
    end if;
    if is_cut then
        result := onceward._cut(result);
    end if;
    -- The consumer acknowledges the message once it sees the row, which must then be durable.
    if current_setting('synchronous_commit') in ('off', 'local') then
        perform set_config('synchronous_commit', 'on', true);
    end if;
    return onceward._complete_one(given ->> 'receiver', given ->> 'sender', given ->> 'id', given ->> 'type',
        (given ->> 'first_sent')::timestamptz, decode(given ->> 'sha256', 'hex'),
        nullif(result::json::text, 'null'), is_cut);
end
$$;


--
-- Name: FUNCTION complete_handler(result text); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.complete_handler(result text) IS 'In an app: writes the inbox row with this JSON as the result, and lets the transaction commit.';


--
-- Name: enqueue(onceward._text, onceward._text, anycompatible, bytea, anyelement, timestamp with time zone, json, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender onceward._text, type onceward._text, id anycompatible, payload bytea, ordering_key anyelement, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers json DEFAULT NULL::json, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(onceward._text, onceward._text, anycompatible, bytea, text, timestamp with time zone, json, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender onceward._text, type onceward._text, id anycompatible, payload bytea, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers json DEFAULT NULL::json, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(onceward._text, onceward._text, anycompatible, json, anyelement, timestamp with time zone, json, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender onceward._text, type onceward._text, id anycompatible, payload json, ordering_key anyelement, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers json DEFAULT NULL::json, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(onceward._text, onceward._text, anycompatible, json, text, timestamp with time zone, json, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender onceward._text, type onceward._text, id anycompatible, payload json, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers json DEFAULT NULL::json, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(onceward._text, onceward._text, anycompatible, jsonb, anyelement, timestamp with time zone, json, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender onceward._text, type onceward._text, id anycompatible, payload jsonb, ordering_key anyelement, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers json DEFAULT NULL::json, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(onceward._text, onceward._text, anycompatible, jsonb, text, timestamp with time zone, json, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender onceward._text, type onceward._text, id anycompatible, payload jsonb, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers json DEFAULT NULL::json, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(onceward._text, onceward._text, anycompatible, text, anyelement, timestamp with time zone, json, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender onceward._text, type onceward._text, id anycompatible, payload text, ordering_key anyelement, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers json DEFAULT NULL::json, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(onceward._text, onceward._text, anycompatible, text, text, timestamp with time zone, json, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender onceward._text, type onceward._text, id anycompatible, payload text, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers json DEFAULT NULL::json, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, onceward._text, anycompatible, bytea, anyelement, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type onceward._text, id anycompatible, payload bytea, ordering_key anyelement, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, onceward._text, anycompatible, bytea, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type onceward._text, id anycompatible, payload bytea, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, onceward._text, anycompatible, json, anyelement, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type onceward._text, id anycompatible, payload json, ordering_key anyelement, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, onceward._text, anycompatible, json, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type onceward._text, id anycompatible, payload json, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, onceward._text, anycompatible, jsonb, anyelement, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type onceward._text, id anycompatible, payload jsonb, ordering_key anyelement, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, onceward._text, anycompatible, jsonb, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type onceward._text, id anycompatible, payload jsonb, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, onceward._text, anycompatible, text, anyelement, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type onceward._text, id anycompatible, payload text, ordering_key anyelement, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, onceward._text, anycompatible, text, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type onceward._text, id anycompatible, payload text, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)$_$;


--
-- Name: enqueue(text, text, text, bytea, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type text, id text, payload bytea, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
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


--
-- Name: FUNCTION enqueue(sender text, type text, id text, payload bytea, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.enqueue(sender text, type text, id text, payload bytea, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text) IS 'Adds an operation to this transaction. True if it is new, false for a repeat.';


--
-- Name: enqueue(text, text, text, json, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type text, id text, payload json, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$
    select onceward.enqueue($1, $2, $3, convert_to($4::text, 'UTF8'), $5, $6, $7, coalesce($8, 'application/json'))
$_$;


--
-- Name: FUNCTION enqueue(sender text, type text, id text, payload json, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.enqueue(sender text, type text, id text, payload json, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text) IS 'Adds an operation to this transaction. True if it is new, false for a repeat.';


--
-- Name: enqueue(text, text, text, jsonb, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type text, id text, payload jsonb, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$
    select onceward.enqueue($1, $2, $3, convert_to($4::text, 'UTF8'), $5, $6, $7, coalesce($8, 'application/json'))
$_$;


--
-- Name: FUNCTION enqueue(sender text, type text, id text, payload jsonb, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.enqueue(sender text, type text, id text, payload jsonb, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text) IS 'Adds an operation to this transaction. True if it is new, false for a repeat.';


--
-- Name: enqueue(text, text, text, text, text, timestamp with time zone, jsonb, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue(sender text, type text, id text, payload text, ordering_key text DEFAULT NULL::text, not_before timestamp with time zone DEFAULT NULL::timestamp with time zone, headers jsonb DEFAULT NULL::jsonb, content_type text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE sql
    AS $_$
    select onceward.enqueue($1, $2, $3, onceward._text_payload($4, $8), $5, $6, $7, coalesce($8, 'application/json'))
$_$;


--
-- Name: FUNCTION enqueue(sender text, type text, id text, payload text, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.enqueue(sender text, type text, id text, payload text, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text) IS 'Adds an operation to this transaction. True if it is new, false for a repeat.';


--
-- Name: enqueue_many(text, text[], text[], bytea[], text[], timestamp with time zone[], jsonb[], text[]); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue_many(sender text, types text[], ids text[], payloads bytea[], ordering_keys text[] DEFAULT NULL::text[], not_before timestamp with time zone[] DEFAULT NULL::timestamp with time zone[], headers jsonb[] DEFAULT NULL::jsonb[], content_types text[] DEFAULT NULL::text[]) RETURNS boolean[]
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
#variable_conflict use_column
declare
    total constant integer := coalesce(cardinality(ids), 0);
    is_in_handler constant boolean := onceward._is_in_handler();
    all_headers jsonb[] := array_fill(null::jsonb, array[total]);
    locks bigint[];
    keys bigint[];
    created bigint[];
    is_new boolean[];
    given record;
    last_number bigint;
    last_headers jsonb;
    last_not_before timestamptz;
    field text;
    advice text;
begin
    perform onceward._refuse(name, format('has %s elements, but ids has %s', length, total))
    from (values
        ('types', coalesce(cardinality(types), 0)), ('payloads', coalesce(cardinality(payloads), 0)),
        ('ordering_keys', cardinality(ordering_keys)), ('not_before', cardinality(not_before)),
        ('headers', cardinality(headers)), ('content_types', cardinality(content_types))
    ) argument (name, length)
    where length <> total;

    -- The inserts stay outside this block, where each call would use up a subtransaction ID.
    begin
        for given in
            select * from unnest(types, ids, payloads, ordering_keys, not_before, headers, content_types)
                with ordinality g (type, id, payload, ordering_key, not_before, headers, content_type, number)
            where headers is not null or ordering_key is not null or is_in_handler
                or onceward._is_usual_call(sender, type, id, payload, not_before, content_type) is not true
        loop
            if onceward._is_usual_call(
                sender, given.type, given.id, given.payload, given.not_before, given.content_type) is not true
            then
                perform onceward._check_call(sender, given.type, given.id, given.payload,
                    given.ordering_key, given.not_before, given.headers, given.content_type);
            end if;
            -- Neighbours usually have the same headers, which then need working out only once.
            if (given.number - 1, given.headers, given.not_before)
                is not distinct from (last_number, last_headers, last_not_before)
            then
                all_headers[given.number] := all_headers[last_number];
            elsif given.headers is not null or is_in_handler then
                all_headers[given.number] := onceward._headers_to_store(given.headers, given.not_before);
            end if;
            last_number := given.number;
            last_headers := given.headers;
            last_not_before := given.not_before;
            if given.ordering_key is not null then
                locks := array_append(locks, onceward._ordering_lock(sender, given.ordering_key));
            end if;
        end loop;
    exception when sqlstate 'OW002' then
        get stacked diagnostics field = column_name;
        raise using errcode = sqlstate, message = sqlerrm, column = field,
            detail = format('Operation %s of %s.', given.number, total);
    end;

    -- Every call locks its ordering keys in the same order, and then inserts in the order of the
    -- IDs, where it may wait for another caller with the same ID. So two calls cannot deadlock.
    -- The operations' numbers, which order their effects, still follow the arrays.
    perform pg_advisory_xact_lock(lock) from (select distinct unnest(locks) as lock order by 1) sorted;
    keys := array(select nextval('onceward.operation_key_seq') from generate_series(1, total));
    with inserted as (
        insert into onceward.operation
            (key, sender, id, type, ordering_key, not_before, content_type, sha256, headers, payload)
        overriding system value
        select key, enqueue_many.sender, id, type, ordering_key, not_before,
            coalesce(content_type, 'application/octet-stream'), sha256(payload), headers, payload
        from unnest(keys, types, ids, payloads, ordering_keys, enqueue_many.not_before, all_headers, content_types)
            g (key, type, id, payload, ordering_key, not_before, headers, content_type)
        order by id collate "C", key
        on conflict (sender, id) do nothing
        returning key, not_before, sender, type, ordering_key
    ), waiting as (
        insert into onceward.unrouted (operation, not_before, sender, type, ordering_key)
        select * from inserted order by key
    )
    select array(select key from inserted) into created;
    perform onceward._record_cause(created);
    if cardinality(created) = total then
        return array_fill(true, array[total]);
    end if;

    -- Whatever is neither new nor an exact repeat is left to `enqueue`. It raises the conflict, or
    -- finds that the ID was purged just now.
    is_new := array(select key in (select unnest(created)) from unnest(keys) key order by key);
    for given in
        select * from unnest(is_new, types, ids, payloads, ordering_keys, not_before, headers, content_types)
            with ordinality g (was_added, type, id, payload, ordering_key, not_before, headers, content_type, number)
        where not was_added and (
            select o.type = g.type and o.sha256 = sha256(g.payload) from onceward.operation o
            where o.sender = enqueue_many.sender and o.id = g.id) is not true
    loop
        begin
            is_new[given.number] := onceward.enqueue(sender, given.type, given.id, given.payload,
                given.ordering_key, given.not_before, given.headers, given.content_type);
        exception when sqlstate 'OW001' then
            get stacked diagnostics field = column_name, advice = pg_exception_hint;
            raise using errcode = sqlstate, message = sqlerrm, column = field, hint = advice,
                detail = format('Operation %s of %s.', given.number, total);
        end;
    end loop;
    return is_new;
end
$$;


--
-- Name: enqueue_many(text, text[], text[], json[], text[], timestamp with time zone[], jsonb[], text[]); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue_many(sender text, types text[], ids text[], payloads json[], ordering_keys text[] DEFAULT NULL::text[], not_before timestamp with time zone[] DEFAULT NULL::timestamp with time zone[], headers jsonb[] DEFAULT NULL::jsonb[], content_types text[] DEFAULT NULL::text[]) RETURNS boolean[]
    LANGUAGE sql
    AS $_$ select onceward.enqueue_many($1, $2, $3, $4::text[], $5, $6, $7, $8) $_$;


--
-- Name: enqueue_many(text, text[], text[], jsonb[], text[], timestamp with time zone[], jsonb[], text[]); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue_many(sender text, types text[], ids text[], payloads jsonb[], ordering_keys text[] DEFAULT NULL::text[], not_before timestamp with time zone[] DEFAULT NULL::timestamp with time zone[], headers jsonb[] DEFAULT NULL::jsonb[], content_types text[] DEFAULT NULL::text[]) RETURNS boolean[]
    LANGUAGE sql
    AS $_$ select onceward.enqueue_many($1, $2, $3, $4::text[], $5, $6, $7, $8) $_$;


--
-- Name: enqueue_many(text, text[], text[], text[], text[], timestamp with time zone[], jsonb[], text[]); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.enqueue_many(sender text, types text[], ids text[], payloads text[], ordering_keys text[] DEFAULT NULL::text[], not_before timestamp with time zone[] DEFAULT NULL::timestamp with time zone[], headers jsonb[] DEFAULT NULL::jsonb[], content_types text[] DEFAULT NULL::text[]) RETURNS boolean[]
    LANGUAGE sql
    AS $_$
    select onceward.enqueue_many($1, $2, $3,
        array(select onceward._text_payload(payload, content_type)
              from unnest($4, $8) g (payload, content_type) limit coalesce(cardinality($4), 0)),
        $5, $6, $7,
        array(select coalesce(content_type, 'application/json')
              from unnest(coalesce($8, array_fill(null::text, array[coalesce(cardinality($3), 0)]))) content_type))
$_$;


--
-- Name: outcome(onceward._text, anycompatible); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.outcome(sender onceward._text, id anycompatible) RETURNS TABLE(destination text, state text, reason text, result jsonb, result_cut boolean)
    LANGUAGE sql STABLE
    AS $_$ select * from onceward.outcome($1::text, $2::text) $_$;


--
-- Name: outcome(text, text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.outcome(sender text, id text) RETURNS TABLE(destination text, state text, reason text, result jsonb, result_cut boolean)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_column
begin
    return query
    select r.destination, coalesce(d.state, 'pending') collate "default",
        case when d.operation is not null then onceward._delivery_reason(d, onceward._route_hold(r))
            when onceward._terms_in_force(o.sender, o.type) is null then 'no_agreement' end,
        onceward._result_as_jsonb(d.result), coalesce(d.result_cut, false)
    from onceward.operation o
        left join onceward.delivery d on d.operation = o.key
        left join onceward.route r on r.key = d.route
    where o.sender = outcome.sender and o.id = outcome.id
    order by 1;
end
$$;


--
-- Name: reject(json); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.reject(body json) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    raise exception using errcode = 'OW010', message = coalesce(body::text, '"rejected"'), datatype = 'json';
end
$$;


--
-- Name: FUNCTION reject(body json); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.reject(body json) IS 'In a handler: rejects the operation, with this body as its result.';


--
-- Name: reject(jsonb); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.reject(body jsonb) RETURNS void
    LANGUAGE sql
    AS $_$ select onceward.reject($1::json) $_$;


--
-- Name: FUNCTION reject(body jsonb); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.reject(body jsonb) IS 'In a handler: rejects the operation, with this body as its result.';


--
-- Name: reject(text); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.reject(why text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    raise exception using errcode = 'OW010', message = coalesce(why, 'rejected');
end
$$;


--
-- Name: FUNCTION reject(why text); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.reject(why text) IS 'In a handler: the business says no. The effects roll back, and the answer is final.';


--
-- Name: retry_later(text, interval); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.retry_later(why text, wait interval DEFAULT NULL::interval) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    raise exception using errcode = 'OW011', message = coalesce(why, 'retry later'),
        detail = coalesce(ceil(extract(epoch from wait) * 1000)::text, '');
end
$$;


--
-- Name: FUNCTION retry_later(why text, wait interval); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.retry_later(why text, wait interval) IS 'In a handler: not now. The effects roll back, and the owner of retries waits at least this long.';


--
-- Name: test_ticket(text, text, text, text, bytea); Type: FUNCTION; Schema: onceward; Owner: -
--

CREATE FUNCTION onceward.test_ticket(receiver text, sender text, type text, id text, payload bytea) RETURNS text
    LANGUAGE sql STABLE STRICT
    AS $_$
    select encode(convert_to(jsonb_build_object(
        'database', onceward._database(), 'receiver', $1, 'sender', $2, 'type', $3, 'id', $4,
        'sha256', encode(sha256($5), 'hex'),
        'cause', jsonb_build_object('receiver', $1, 'sender', $2, 'id', $4, 'may_repeat', false)::text
    )::text, 'UTF8'), 'base64')
$_$;


--
-- Name: FUNCTION test_ticket(receiver text, sender text, type text, id text, payload bytea); Type: COMMENT; Schema: onceward; Owner: -
--

COMMENT ON FUNCTION onceward.test_ticket(receiver text, sender text, type text, id text, payload bytea) IS 'For tests of an app: a ticket for the first delivery of this message.';


--
-- Name: handle(text, bytea); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.handle(id text, body bytea) RETURNS jsonb
    LANGUAGE plpgsql
    AS $$
    declare
        act text := (select act from script where op = handle.id);
    begin
        case act
            when 'reject' then perform onceward.reject('credit limit');
            when 'wait' then perform onceward.retry_later('stock locked');
            when 'break' then raise exception E'out of "paper"\n\tand ink';
            when 'misread' then perform act::int;
            else insert into ledger (op, body) values (handle.id, handle.body);
        end case;
        return case act when 'ramble' then to_jsonb(repeat('x', 66000))
            else jsonb_build_object('invoice', lastval()) end;
    end $$;


--
-- Name: agreement_post; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.agreement_post (
    key bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    service text NOT NULL COLLATE pg_catalog."C",
    side text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL,
    terms jsonb,
    reply_to bigint,
    body text NOT NULL
);


--
-- Name: agreement_post_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.agreement_post ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.agreement_post_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: attempt; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.attempt (
    operation bigint NOT NULL,
    route integer NOT NULL,
    number integer NOT NULL,
    post bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    sha256 bytea NOT NULL,
    worker text NOT NULL,
    destination text,
    reason text,
    outcome text,
    detail text,
    retry_owner text,
    carriage text
)
WITH (autovacuum_vacuum_scale_factor='0.05');


--
-- Name: cause; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.cause (
    operation bigint NOT NULL,
    handled_at timestamp with time zone DEFAULT now() NOT NULL,
    is_batch boolean NOT NULL,
    receiver text COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: decision; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.decision (
    key bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    service text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL,
    decided_by text NOT NULL,
    note text,
    operation bigint,
    route integer,
    record bigint,
    sender text COLLATE pg_catalog."C",
    id text COLLATE pg_catalog."C",
    detail text,
    job bigint,
    former_reason text,
    former_due_at timestamp with time zone
);


--
-- Name: decision_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.decision ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.decision_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: deferred; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.deferred (
    key bigint NOT NULL,
    receiver text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    taken integer NOT NULL,
    queue text NOT NULL,
    exchange bytea NOT NULL,
    routing_key bytea NOT NULL,
    properties text NOT NULL,
    body bytea NOT NULL
);


--
-- Name: deferred_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.deferred ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.deferred_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: erasure_match; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.erasure_match (
    filter bytea NOT NULL,
    service text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: error_message; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.error_message (
    record bigint NOT NULL,
    queue text NOT NULL,
    exchange bytea NOT NULL,
    routing_key bytea NOT NULL,
    properties text NOT NULL,
    undecodable bytea,
    body bytea NOT NULL
);


--
-- Name: error_record; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.error_record (
    key bigint NOT NULL,
    receiver text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    id text COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    sha256 bytea NOT NULL,
    identified boolean NOT NULL,
    wants_receipts boolean NOT NULL,
    first_sent_at timestamp with time zone,
    state text DEFAULT 'open'::text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL,
    reason text NOT NULL COLLATE pg_catalog."C",
    error text NOT NULL,
    error_group text NOT NULL COLLATE pg_catalog."C",
    failures integer DEFAULT 1 NOT NULL,
    attempt integer,
    first_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    retry_not_before timestamp with time zone,
    replay_at timestamp with time zone,
    closed_at timestamp with time zone,
    closed_by text,
    amends bigint
)
WITH (autovacuum_vacuum_scale_factor='0.02');


--
-- Name: error_record_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.error_record ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.error_record_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: evidence; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.evidence (
    operation bigint NOT NULL,
    route integer NOT NULL,
    attempt integer NOT NULL,
    first_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    times integer NOT NULL,
    is_check boolean NOT NULL,
    answer text NOT NULL,
    detail text
);


--
-- Name: failure; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.failure (
    record bigint NOT NULL,
    number integer NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    attempt integer,
    tried_by text NOT NULL,
    reason text NOT NULL,
    error text NOT NULL,
    worker text NOT NULL
);


--
-- Name: flow; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.flow (
    key bigint NOT NULL,
    post bigint NOT NULL,
    ready_at timestamp with time zone,
    idle_since timestamp with time zone DEFAULT now() NOT NULL,
    open_since timestamp with time zone,
    is_full boolean DEFAULT false NOT NULL,
    sender text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    state jsonb DEFAULT '{}'::jsonb NOT NULL,
    sent_operations bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    sent_routes integer[] DEFAULT '{}'::integer[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


--
-- Name: flow_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.flow ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.flow_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: inbox; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.inbox (
    settled_at timestamp with time zone DEFAULT now() NOT NULL,
    first_sent_at timestamp with time zone,
    attempt integer,
    result_cut boolean DEFAULT false NOT NULL,
    receiver text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    sha256 bytea NOT NULL,
    state text NOT NULL,
    result text
);


--
-- Name: job; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.job (
    number bigint NOT NULL,
    key text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    services text[] NOT NULL,
    side text NOT NULL,
    action text NOT NULL,
    decided_by text NOT NULL,
    note text,
    filter jsonb NOT NULL,
    error text,
    finished_at timestamp with time zone,
    is_saving boolean DEFAULT true NOT NULL,
    request text,
    after_key bigint DEFAULT 0 NOT NULL,
    after_route integer DEFAULT 0 NOT NULL,
    touched_at timestamp with time zone DEFAULT now() NOT NULL,
    matched bigint NOT NULL,
    changed bigint DEFAULT 0 NOT NULL,
    asking_receiver bigint DEFAULT 0 NOT NULL,
    skipped jsonb NOT NULL,
    first_decision bigint,
    last_decision bigint,
    spacing_seconds double precision NOT NULL,
    is_paced boolean NOT NULL,
    has_held_members boolean DEFAULT false NOT NULL,
    next_at timestamp with time zone DEFAULT now() NOT NULL,
    released bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    sweep text,
    swept_to bigint DEFAULT 0 NOT NULL,
    stopped_by text,
    withdrawn bigint DEFAULT 0 NOT NULL,
    counted_to bigint DEFAULT 0 NOT NULL,
    counted bigint DEFAULT 0 NOT NULL,
    counted_unsettled bigint DEFAULT 0 NOT NULL,
    CONSTRAINT job_side_check CHECK ((side = ANY (ARRAY['send'::text, 'receive'::text]))),
    CONSTRAINT job_sweep_check CHECK ((sweep = ANY (ARRAY['hold'::text, 'stop'::text])))
);


--
-- Name: job_number_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.job ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.job_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: lineage; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.lineage (
    lineage text NOT NULL,
    others integer NOT NULL,
    went_back_at timestamp with time zone,
    is_declared boolean DEFAULT false NOT NULL
);


--
-- Name: migration; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.migration (
    version integer NOT NULL,
    compatible_from integer NOT NULL,
    sha256 text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: moved_key; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.moved_key (
    key bigint NOT NULL,
    sender text NOT NULL COLLATE pg_catalog."C",
    ordering_key text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


--
-- Name: moved_key_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.moved_key ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.moved_key_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: notice; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.notice (
    key bigint NOT NULL,
    receiver text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL,
    type text NOT NULL,
    sha256 bytea NOT NULL,
    attempt integer,
    action text NOT NULL
);


--
-- Name: notice_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.notice ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.notice_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: operation_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.operation ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.operation_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: outbox_purge_mark; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.outbox_purge_mark (
    sender text NOT NULL COLLATE pg_catalog."C",
    enqueued_at timestamp with time zone NOT NULL
);


--
-- Name: pack_size; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.pack_size (
    route integer NOT NULL,
    members integer NOT NULL
);


--
-- Name: pass; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.pass (
    sha256 bytea NOT NULL,
    token bigint NOT NULL,
    kind text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT pass_kind_check CHECK ((kind = ANY (ARRAY['session'::text, 'link'::text])))
);


--
-- Name: pause; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.pause (
    service text NOT NULL COLLATE pg_catalog."C",
    side text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    paused_by text NOT NULL,
    note text
);


--
-- Name: purge_mark; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.purge_mark (
    receiver text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    first_sent_at timestamp with time zone NOT NULL
);


--
-- Name: queue_depth; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.queue_depth (
    receiver text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL,
    ready bigint NOT NULL,
    counted_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: queued; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.queued (
    operation bigint NOT NULL,
    flow bigint NOT NULL,
    due_at timestamp with time zone NOT NULL,
    route integer NOT NULL,
    is_check boolean NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


--
-- Name: rate_limit; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.rate_limit (
    sender text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    next_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: receiver; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.receiver (
    sender text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    check_number bigint DEFAULT 0 NOT NULL,
    next_check_at timestamp with time zone DEFAULT now() NOT NULL,
    unanswered integer DEFAULT 0 NOT NULL,
    answered_at timestamp with time zone,
    inbox_window interval,
    incarnation text,
    next_probe_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    unanswered_probes integer DEFAULT 0 NOT NULL,
    recheck_started_at timestamp with time zone,
    recheck_cursor timestamp with time zone,
    recheck_floor timestamp with time zone,
    other_sender_heard_at timestamp with time zone,
    overruled_at timestamp with time zone
);


--
-- Name: receiver_database; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.receiver_database (
    sender text NOT NULL COLLATE pg_catalog."C",
    receiver text NOT NULL COLLATE pg_catalog."C",
    incarnation text NOT NULL,
    lineage text NOT NULL,
    first_heard_at timestamp with time zone DEFAULT now() NOT NULL,
    last_heard_at timestamp with time zone DEFAULT now() NOT NULL,
    alive_at timestamp with time zone
);


--
-- Name: recheck; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.recheck (
    operation bigint NOT NULL,
    route integer NOT NULL,
    completed_at timestamp with time zone NOT NULL,
    asked_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    is_answered boolean DEFAULT false NOT NULL,
    is_lost boolean DEFAULT false NOT NULL,
    is_tombstone boolean NOT NULL,
    sender text NOT NULL COLLATE pg_catalog."C",
    receiver text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


--
-- Name: relay; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.relay (
    instance bigint NOT NULL,
    sender text NOT NULL COLLATE pg_catalog."C",
    posts bigint[] NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    backend integer DEFAULT pg_backend_pid(),
    grace_until timestamp with time zone,
    has_stopped boolean DEFAULT false NOT NULL,
    refused jsonb DEFAULT '{}'::jsonb NOT NULL
);


--
-- Name: route_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.route ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.route_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: run_mark; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.run_mark (
    receiver text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    runs integer DEFAULT 1 NOT NULL,
    marked_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: token; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.token (
    key bigint NOT NULL,
    service text COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    sha256 bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    used_at timestamp with time zone,
    revoked_at timestamp with time zone,
    has_copies boolean DEFAULT false NOT NULL,
    CONSTRAINT token_role_check CHECK ((role = ANY (ARRAY['sender'::text, 'reader'::text, 'operator'::text])))
);


--
-- Name: token_key_seq; Type: SEQUENCE; Schema: onceward; Owner: -
--

ALTER TABLE onceward.token ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME onceward.token_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: unannounced; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.unannounced (
    sender text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    operation bigint NOT NULL,
    route integer NOT NULL
);


--
-- Name: unrouted; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.unrouted (
    operation bigint NOT NULL,
    not_before timestamp with time zone,
    sender text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


--
-- Name: worker; Type: TABLE; Schema: onceward; Owner: -
--

CREATE TABLE onceward.worker (
    instance bigint NOT NULL,
    name text NOT NULL,
    service text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    problems text[] NOT NULL,
    posts bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    version text
);


--
-- Name: ledger; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger (
    id bigint NOT NULL,
    op text NOT NULL,
    body bytea
);


--
-- Name: ledger_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.ledger_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: ledger_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.ledger_id_seq OWNED BY public.ledger.id;


--
-- Name: script; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.script (
    op text NOT NULL,
    act text NOT NULL
);


--
-- Name: ledger id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger ALTER COLUMN id SET DEFAULT nextval('public.ledger_id_seq'::regclass);


--
-- Data for Name: agreement_post; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.agreement_post (key, at, service, side, step, author, terms, reply_to, body) FROM stdin;
1	2026-12-31 11:56:19.202809+00	bookshop	receive	order.submit	vm:27996	{"retry": null, "inbox_window_seconds": 1209600}	\N	bookshop applies order.submit at most once for each sender and ID, and answers status checks.\nIt never retries a message whose sender owns the retries.\nWhen the sender owns none, a failure waits for a person.\nIt remembers an ID for 14d, and keeps a closed error record for 35d.
2	2026-12-31 11:56:23.134404+00	bookshop	send	card.brief	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 259200, "nanos": 0}, "backoff_max": {"secs": 7200, "nanos": 0}, "backoff_min": {"secs": 7200, "nanos": 0}, "max_attempts": 25}, "medium": {"http": {"replay": {"idempotent": {"dedup_window": {"secs": 60, "nanos": 0}}}, "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}, "limits": {"breaker": true}, "destination": "http://127.0.0.1:45721/api"}]}	\N	The relay of bookshop owns the retries of card.brief. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to http://127.0.0.1:45721/api is done on a 2xx. After a 5xx or 30s of silence the relay replays with the same key within 1m of the first attempt.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nIt waits from 2h up to 2h between attempts, and stops after 25 attempts or 3d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
3	2026-12-31 11:56:23.134404+00	bookshop	send	card.charge	vm:28375	{"on_outcome": null, "compensators": ["finance"], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 2}, "medium": {"http": {"replay": {"idempotent": {"dedup_window": {"secs": 1555200000, "nanos": 0}}}, "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}, "limits": {"breaker": true, "rate_limit": [100, {"secs": 1, "nanos": 0}]}, "destination": "http://127.0.0.1:45721/api"}]}	\N	The relay of bookshop owns the retries of card.charge. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to http://127.0.0.1:45721/api is done on a 2xx. After a 5xx or 30s of silence the relay replays with the same key within 18000d of the first attempt.\nAll relays together make at most 100 requests in 1s.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nIt waits from 50ms up to 200ms between attempts, and stops after 2 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nA compensation needs the authority of finance.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
4	2026-12-31 11:56:23.134404+00	bookshop	send	card.refund	vm:28375	{"on_outcome": "card.refunded", "compensators": [], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": {"http": {"replay": {"idempotent": {"dedup_window": {"secs": 1555200000, "nanos": 0}}}, "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}, "limits": {"breaker": true}, "destination": "http://127.0.0.1:45721/api"}]}	\N	The relay of bookshop owns the retries of card.refund. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to http://127.0.0.1:45721/api is done on a 2xx. After a 5xx or 30s of silence the relay replays with the same key within 18000d of the first attempt.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nIt waits from 50ms up to 200ms between attempts, and stops after 25 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nEach outcome goes to the handler that bookshop has for card.refunded.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
5	2026-12-31 11:56:23.134404+00	bookshop	send	card.refunded	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": "bookshop", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 259200, "nanos": 0}, "backoff_max": {"secs": 3600, "nanos": 0}, "backoff_min": {"secs": 1, "nanos": 0}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 30, "nanos": 0}}, "limits": {"breaker": false}, "destination": "bookshop"}]}	\N	The relay of bookshop owns the retries of card.refunded. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to bookshop is done when its receipt says so. After 30s of silence the relay asks for the status, and replays only if the operation is absent or has failed for now.\nIt waits from 1s up to 1h between attempts, and stops after 25 attempts or 3d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
6	2026-12-31 11:56:23.134404+00	bookshop	send	card.urgent	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 60, "nanos": 0}, "backoff_max": {"secs": 7200, "nanos": 0}, "backoff_min": {"secs": 7200, "nanos": 0}, "max_attempts": 25}, "medium": {"http": {"replay": {"idempotent": {"dedup_window": {"secs": 86400, "nanos": 0}}}, "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}, "limits": {"breaker": true}, "destination": "http://127.0.0.1:45721/api"}]}	\N	The relay of bookshop owns the retries of card.urgent. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to http://127.0.0.1:45721/api is done on a 2xx. After a 5xx or 30s of silence the relay replays with the same key within 1d of the first attempt.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nIt waits from 2h up to 2h between attempts, and stops after 25 attempts or 1m, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
7	2026-12-31 11:56:23.134404+00	bookshop	send	hook.send	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 259200, "nanos": 0}, "backoff_max": {"secs": 7200, "nanos": 0}, "backoff_min": {"secs": 7200, "nanos": 0}, "max_attempts": 25}, "medium": {"http": {"replay": "never", "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}, "limits": {"breaker": true, "limit_by": "tenant", "max_in_flight": 8}, "destination": "http://127.0.0.1:45721/api"}]}	\N	The relay of bookshop owns the retries of hook.send. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to http://127.0.0.1:45721/api is done on a 2xx. After a 5xx or 30s of silence the relay never replays.\nAt most 8 attempts there are without an outcome at a time.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nThe values of the header tenant take turns, and each has limits of its own.\nIt waits from 2h up to 2h between attempts, and stops after 25 attempts or 3d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
8	2026-12-31 11:56:23.134404+00	bookshop	send	mail.send	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": {"http": {"replay": "never", "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}, "limits": {"breaker": true}, "destination": "http://127.0.0.1:45721/api"}]}	\N	The relay of bookshop owns the retries of mail.send. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to http://127.0.0.1:45721/api is done on a 2xx. After a 5xx or 30s of silence the relay never replays.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nIt waits from 50ms up to 200ms between attempts, and stops after 25 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
9	2026-12-31 11:56:23.134404+00	bookshop	send	order.deferred	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": "bookshop", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}, "limits": {"breaker": false}, "destination": "bookshop"}]}	\N	The relay of bookshop owns the retries of order.deferred. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to bookshop is done when its receipt says so. After 1s of silence the relay asks for the status, and replays only if the operation is absent or has failed for now.\nIt waits from 50ms up to 200ms between attempts, and stops after 25 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
10	2026-12-31 11:56:23.134404+00	bookshop	send	order.patient	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": "bookshop", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 7200, "nanos": 0}, "backoff_min": {"secs": 7200, "nanos": 0}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}, "limits": {"breaker": false}, "destination": "bookshop"}]}	\N	The relay of bookshop owns the retries of order.patient. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to bookshop is done when its receipt says so. After 1s of silence the relay asks for the status, and replays only if the operation is absent or has failed for now.\nIt waits from 2h up to 2h between attempts, and stops after 25 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
11	2026-12-31 11:56:23.134404+00	bookshop	send	order.paused	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": "bookshop", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}, "limits": {"breaker": false}, "destination": "bookshop"}]}	\N	The relay of bookshop owns the retries of order.paused. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to bookshop is done when its receipt says so. After 1s of silence the relay asks for the status, and replays only if the operation is absent or has failed for now.\nIt waits from 50ms up to 200ms between attempts, and stops after 25 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
12	2026-12-31 11:56:23.134404+00	bookshop	send	order.ship	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": "bookshop-warehouse", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}, "limits": {"breaker": false}, "destination": "bookshop-warehouse"}, {"lane": ":exchange", "setup": {"headers": [], "status_url": null, "routing_key": "bookshop.events"}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": "exchange", "timeout": {"secs": 1, "nanos": 0}}, "limits": {"breaker": false}, "destination": "exchange:amq.direct"}]}	\N	The relay of bookshop owns the retries of order.ship. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to bookshop-warehouse is done when its receipt says so. After 1s of silence the relay asks for the status, and replays only if the operation is absent or has failed for now.\nA delivery to exchange:amq.direct is done when the broker has confirmed and routed the message. If the confirm is lost, the relay replays it, so the exchange's consumers must deduplicate.\nThe routing key is "bookshop.events".\nIt waits from 50ms up to 200ms between attempts, and stops after 25 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
13	2026-12-31 11:56:23.134404+00	bookshop	send	order.submit	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": "bookshop", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 3}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}, "limits": {"breaker": false}, "destination": "bookshop"}]}	\N	The relay of bookshop owns the retries of order.submit. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to bookshop is done when its receipt says so. After 1s of silence the relay asks for the status, and replays only if the operation is absent or has failed for now.\nIt waits from 50ms up to 200ms between attempts, and stops after 3 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
14	2026-12-31 11:56:23.134404+00	bookshop	send	parcel.book	vm:28375	{"on_outcome": null, "compensators": [], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": "http://127.0.0.1:45721/first/{id}", "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": {"http": {"replay": {"if_absent": {"settle": {"secs": 1, "nanos": 0}}}, "status_url": true}}, "timeout": {"secs": 2, "nanos": 0}}, "limits": {"breaker": true}, "destination": "http://127.0.0.1:45721/first"}]}	\N	The relay of bookshop owns the retries of parcel.book. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to http://127.0.0.1:45721/first is done on a 2xx. After a 5xx or 2s of silence the relay asks the status URL, and replays only on a 404 that comes at least 1s after the timeout.\nThe status URL is http://127.0.0.1:45721/first/{id}.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nIt waits from 50ms up to 200ms between attempts, and stops after 25 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
15	2026-12-31 11:56:23.724887+00	bookshop	send	parcel.book	vm:28407	{"on_outcome": null, "compensators": [], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": "http://127.0.0.1:45721/second/{id}", "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": {"http": {"replay": {"if_absent": {"settle": {"secs": 1, "nanos": 0}}}, "status_url": true}}, "timeout": {"secs": 2, "nanos": 0}}, "limits": {"breaker": true}, "destination": "http://127.0.0.1:45721/second"}]}	\N	The relay of bookshop owns the retries of parcel.book. Nobody else retries.\nEvery attempt carries the ID that bookshop gave the operation and the same bytes, and is logged before it leaves.\nA delivery to http://127.0.0.1:45721/second is done on a 2xx. After a 5xx or 2s of silence the relay asks the status URL, and replays only on a 404 that comes at least 1s after the timeout.\nThe status URL is http://127.0.0.1:45721/second/{id}.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nIt waits from 50ms up to 200ms between attempts, and stops after 25 attempts or 18000d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 18000d. One that was repeated, timed out or needed a person is kept for 18000d.
16	2026-12-31 11:56:24.374053+00	bookshop-labels	send	label.buy	vm:27996	{"on_outcome": null, "compensators": [], "destinations": [{"lane": ":url", "setup": {"headers": [], "status_url": null, "routing_key": null}, "terms": {"retry": {"deadline": {"secs": 259200, "nanos": 0}, "backoff_max": {"secs": 3600, "nanos": 0}, "backoff_min": {"secs": 1, "nanos": 0}, "max_attempts": 25}, "medium": {"http": {"replay": "never", "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}, "limits": {"breaker": true}, "destination": "call:label.buy"}]}	\N	The relay of bookshop-labels owns the retries of label.buy. Nobody else retries.\nEvery attempt carries the ID that bookshop-labels gave the operation and the same bytes, and is logged before it leaves.\nA delivery to call:label.buy is done when it answers applied. After an unknown outcome or 30s of silence the relay never replays.\nWhile it keeps failing, a circuit breaker holds its deliveries back.\nIt waits from 1s up to 1h between attempts, and stops after 25 attempts or 3d, whichever comes first.\nIt then marks the delivery failed or uncertain, and a person decides.\nNobody may authorise a compensation.\nA finished operation is kept for 7d. One that was repeated, timed out or needed a person is kept for 35d.
17	2026-12-31 11:56:25.353066+00	bookshop	receive	card.refunded	vm:28489	{"retry": null, "inbox_window_seconds": 1555200000}	\N	bookshop applies card.refunded at most once for each sender and ID, and answers status checks.\nIt never retries a message whose sender owns the retries.\nWhen the sender owns none, a failure waits for a person.\nIt remembers an ID for 18000d, and keeps a closed error record for 18000d.
18	2026-12-31 11:56:25.353066+00	bookshop	receive	order.deferred	vm:28489	{"retry": null, "inbox_window_seconds": 1555200000}	\N	bookshop applies order.deferred at most once for each sender and ID, and answers status checks.\nIt never retries a message whose sender owns the retries.\nWhen the sender owns none, a failure waits for a person.\nIt remembers an ID for 18000d, and keeps a closed error record for 18000d.
19	2026-12-31 11:56:25.353066+00	bookshop	receive	order.patient	vm:28489	{"retry": null, "inbox_window_seconds": 1555200000}	\N	bookshop applies order.patient at most once for each sender and ID, and answers status checks.\nIt never retries a message whose sender owns the retries.\nWhen the sender owns none, a failure waits for a person.\nIt remembers an ID for 18000d, and keeps a closed error record for 18000d.
20	2026-12-31 11:56:25.353066+00	bookshop	receive	order.paused	vm:28489	{"retry": null, "inbox_window_seconds": 1555200000}	\N	bookshop applies order.paused at most once for each sender and ID, and answers status checks.\nIt never retries a message whose sender owns the retries.\nWhen the sender owns none, a failure waits for a person.\nIt remembers an ID for 18000d, and keeps a closed error record for 18000d.
21	2026-12-31 11:56:25.353066+00	bookshop	receive	order.ship	vm:28489	{"retry": null, "inbox_window_seconds": 1555200000}	\N	bookshop applies order.ship at most once for each sender and ID, and answers status checks.\nIt never retries a message whose sender owns the retries.\nWhen the sender owns none, a failure waits for a person.\nIt remembers an ID for 18000d, and keeps a closed error record for 18000d.
22	2026-12-31 11:56:25.353066+00	bookshop	receive	order.submit	vm:28489	{"retry": null, "inbox_window_seconds": 1555200000}	\N	bookshop applies order.submit at most once for each sender and ID, and answers status checks.\nIt never retries a message whose sender owns the retries.\nWhen the sender owns none, a failure waits for a person.\nIt remembers an ID for 18000d, and keeps a closed error record for 18000d.
23	2026-12-31 11:56:25.353066+00	bookshop	receive	stock.count	vm:28489	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 2}, "inbox_window_seconds": 1555200000}	\N	bookshop applies stock.count at most once for each sender and ID, and answers status checks.\nIt never retries a message whose sender owns the retries.\nWhen the sender owns none, bookshop replays a transient failure from its error store. It waits from 50ms up to 200ms between attempts, and stops after 2 attempts or 18000d, whichever comes first.\nIt remembers an ID for 18000d, and keeps a closed error record for 18000d.
24	2026-12-31 11:56:43.321215+00	bookshop	send	order.submit	on-call	\N	\N	Closed on the 1st.\n\n<b>*Really*</b> 🦀
25	2026-12-31 11:56:43.388935+00	bookshop	send	order.submit	on-call	\N	24	On the 2nd, rather.
\.


--
-- Data for Name: attempt; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.attempt (operation, route, number, post, at, ended_at, sha256, worker, destination, reason, outcome, detail, retry_owner, carriage) FROM stdin;
1	14	1	14	2026-12-31 11:56:23.354949+00	2026-12-31 11:56:23.387581+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28375	http://127.0.0.1:45721/first	\N	unknown	HTTP 503	\N	\N
4	29	1	16	2026-12-31 11:56:24.655999+00	2026-12-31 11:56:24.662254+00	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	vm:27996	call:label.buy	\N	completed	the function answered applied	\N	\N
5	29	1	16	2026-12-31 11:56:24.690493+00	2026-12-31 11:56:24.699824+00	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	vm:27996	call:label.buy	\N	unknown	the function answered unknown	\N	\N
9	13	1	13	2026-12-31 11:56:25.191457+00	2026-12-31 11:56:25.680395+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	completed	\N	\N	\N
7	13	1	13	2026-12-31 11:56:25.106183+00	2026-12-31 11:56:25.9169+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	too_old	too_old	\N	\N
8	13	1	13	2026-12-31 11:56:25.159071+00	2026-12-31 11:56:25.9169+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	too_old	too_old	\N	\N
11	13	1	13	2026-12-31 11:56:26.239307+00	2026-12-31 11:56:26.475176+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	unknown	no answer before the check	\N	\N
10	13	1	13	2026-12-31 11:56:26.213742+00	2026-12-31 11:56:27.397536+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	unknown	no answer within the timeout	\N	\N
10	13	2	13	2026-12-31 11:56:27.79325+00	2026-12-31 11:56:27.884824+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	absent	completed	\N	\N	\N
12	13	1	13	2026-12-31 11:56:28.579546+00	2026-12-31 11:56:28.701657+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	completed	\N	\N	\N
8	13	2	13	2026-12-31 11:56:28.586844+00	2026-12-31 11:56:28.704137+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	operator_despite_age	completed	\N	\N	\N
13	13	1	13	2026-12-31 11:56:28.756708+00	2026-12-31 11:56:28.815509+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	completed	\N	\N	\N
12	13	2	13	2026-12-31 11:56:29.691211+00	2026-12-31 11:56:29.764699+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	lost_by_receiver	completed	\N	\N	\N
14	13	1	13	2026-12-31 11:56:30.280145+00	2026-12-31 11:56:30.394145+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	completed	\N	\N	\N
15	13	1	13	2026-12-31 11:56:30.499004+00	2026-12-31 11:56:30.540478+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	completed	\N	\N	\N
16	13	1	13	2026-12-31 11:56:30.593666+00	2026-12-31 11:56:30.653315+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	completed	\N	\N	\N
17	13	1	13	2026-12-31 11:56:30.727305+00	2026-12-31 11:56:30.76253+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	rejected	\N	\N	\N
18	13	1	13	2026-12-31 11:56:30.830888+00	2026-12-31 11:56:30.897946+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	rejected	\N	\N	\N
19	13	1	13	2026-12-31 11:56:30.954701+00	2026-12-31 11:56:31.036678+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	transient	transient	\N	\N
19	13	2	13	2026-12-31 11:56:31.238779+00	2026-12-31 11:56:31.285832+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	transient	transient	transient	\N	\N
19	13	3	13	2026-12-31 11:56:31.413278+00	2026-12-31 11:56:31.459244+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	transient	transient	transient	\N	\N
20	13	1	13	2026-12-31 11:56:31.698578+00	2026-12-31 11:56:31.749336+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	invalid	\N	\N
21	13	1	13	2026-12-31 11:56:31.870994+00	2026-12-31 11:56:31.919395+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
22	13	1	13	2026-12-31 11:56:32.075346+00	2026-12-31 11:56:32.119746+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
23	13	1	13	2026-12-31 11:56:32.168051+00	2026-12-31 11:56:32.223115+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
24	13	1	13	2026-12-31 11:56:32.257104+00	2026-12-31 11:56:32.292978+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
25	13	1	13	2026-12-31 11:56:32.35133+00	2026-12-31 11:56:32.384596+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
26	13	1	13	2026-12-31 11:56:32.434789+00	2026-12-31 11:56:32.497057+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
27	13	1	13	2026-12-31 11:56:32.53022+00	2026-12-31 11:56:32.572701+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
28	13	1	13	2026-12-31 11:56:32.637179+00	2026-12-31 11:56:32.683544+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
29	13	1	13	2026-12-31 11:56:32.729681+00	2026-12-31 11:56:32.783021+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	parked	handler_error	\N	\N
18	13	2	13	2026-12-31 11:56:32.996508+00	2026-12-31 11:56:33.069738+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	operator	completed	\N	\N	\N
30	2	1	3	2026-12-31 11:56:38.30826+00	2026-12-31 11:56:38.332293+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	completed	HTTP 201	\N	\N
31	2	1	3	2026-12-31 11:56:38.429632+00	2026-12-31 11:56:38.458268+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	rejected	HTTP 402	\N	\N
32	2	1	3	2026-12-31 11:56:38.534939+00	2026-12-31 11:56:38.559534+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 503	\N	\N
32	2	2	3	2026-12-31 11:56:38.615271+00	2026-12-31 11:56:38.631475+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	unknown	completed	HTTP 201	\N	\N
33	2	1	3	2026-12-31 11:56:38.71017+00	2026-12-31 11:56:38.736124+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 503	\N	\N
33	2	2	3	2026-12-31 11:56:38.843962+00	2026-12-31 11:56:38.866114+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	unknown	unknown	HTTP 503	\N	\N
34	2	1	3	2026-12-31 11:56:38.905588+00	2026-12-31 11:56:38.923354+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	refused	HTTP 401	\N	\N
35	1	1	2	2026-12-31 11:56:38.995716+00	2026-12-31 11:56:39.007963+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 503	\N	\N
36	5	1	6	2026-12-31 11:56:39.094703+00	2026-12-31 11:56:39.10624+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 503	\N	\N
37	7	1	8	2026-12-31 11:56:39.212282+00	2026-12-31 11:56:39.23868+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	redirected	HTTP 303	\N	\N
38	7	1	8	2026-12-31 11:56:39.286322+00	2026-12-31 11:56:39.299573+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 500	\N	\N
39	7	1	8	2026-12-31 11:56:39.389865+00	2026-12-31 11:56:39.405257+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 502	\N	\N
40	7	1	8	2026-12-31 11:56:39.463076+00	2026-12-31 11:56:39.474429+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 504	\N	\N
41	13	1	13	2026-12-31 11:56:39.827296+00	2026-12-31 11:56:39.8749+00	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	vm:28461	\N	\N	completed	\N	\N	pack
42	13	1	13	2026-12-31 11:56:39.827296+00	2026-12-31 11:56:39.8749+00	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	vm:28461	\N	\N	completed	\N	\N	run
43	13	1	13	2026-12-31 11:56:39.928844+00	2026-12-31 11:56:39.96738+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	completed	\N	\N	\N
44	13	1	13	2026-12-31 11:56:40.041892+00	2026-12-31 11:56:40.07138+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	completed	\N	\N	\N
45	6	1	7	2026-12-31 11:56:41.16629+00	2026-12-31 11:56:41.203794+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 500	\N	\N
46	6	1	7	2026-12-31 11:56:41.355491+00	2026-12-31 11:56:41.392259+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 500	\N	\N
47	6	1	7	2026-12-31 11:56:41.44928+00	2026-12-31 11:56:41.473233+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 500	\N	\N
48	6	1	7	2026-12-31 11:56:41.56016+00	2026-12-31 11:56:41.579842+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 500	\N	\N
49	6	1	7	2026-12-31 11:56:41.674311+00	2026-12-31 11:56:41.699058+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	http://127.0.0.1:45721/api	\N	unknown	HTTP 500	\N	\N
51	2	1	3	2026-12-31 11:56:43.149762+00	2026-12-31 11:56:43.188473+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	completed	HTTP 201	\N	\N
52	3	1	4	2026-12-31 11:56:43.177204+00	2026-12-31 11:56:43.202245+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	http://127.0.0.1:45721/api	\N	completed	HTTP 201	\N	\N
53	4	1	5	2026-12-31 11:56:43.22837+00	2026-12-31 11:56:43.259583+00	\\x4f1d90c239a0bb44a5d0a0d6473ccd56d91b521ac6c51e584890f77d1ff7a6b4	vm:28461	\N	\N	completed	\N	\N	\N
56	9	1	10	2026-12-31 11:56:43.803555+00	2026-12-31 11:56:43.860514+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	\N	\N	transient	transient	\N	\N
57	8	1	9	2026-12-31 11:56:43.890975+00	2026-12-31 11:56:45.129322+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	\N	\N	unknown	no answer within the timeout	\N	\N
63	12	1	12	2026-12-31 11:56:45.807489+00	\N	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	\N	\N	\N	\N	\N	\N
63	11	1	12	2026-12-31 11:56:45.807489+00	2026-12-31 11:56:45.83413+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	exchange:amq.direct	\N	never_arrived	unroutable: no queue is bound to "amq.direct" for "bookshop.events"	\N	\N
59	13	1	13	2026-12-31 11:56:45.272907+00	2026-12-31 11:56:45.319044+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	\N	\N	parked	handler_error	\N	\N
61	13	1	13	2026-12-31 11:56:45.515158+00	2026-12-31 11:56:45.555254+00	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	vm:28461	\N	\N	parked	handler_error	\N	\N
63	11	2	12	2026-12-31 11:56:46.09906+00	2026-12-31 11:56:46.111877+00	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	vm:28461	exchange:amq.direct	never_arrived	published	\N	\N	\N
\.


--
-- Data for Name: cause; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.cause (operation, handled_at, is_batch, receiver, sender, id) FROM stdin;
53	2026-12-31 11:56:43.202245+00	f	\N	bookshop	refund
\.


--
-- Data for Name: decision; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.decision (key, at, service, action, decided_by, note, operation, route, record, sender, id, detail, job, former_reason, former_due_at) FROM stdin;
3	2026-12-31 11:56:24.197258+00	bookshop	declare_restored	on-call	see the runbook: «é»	\N	\N	\N	\N	\N	\N	\N	\N	\N
4	2026-12-31 11:56:24.217335+00	bookshop	doubt_after_restore	onceward on vm:28435	\N	2	7	\N	bookshop	mail-restored	to http://127.0.0.1:45721/api, which was pending	\N	\N	\N
5	2026-12-31 11:56:24.743372+00	bookshop-labels	cancel	database role postgres	\N	6	30	\N	bookshop-labels	label-called-off	in the application's own transaction	\N	\N	\N
6	2026-12-31 11:56:24.896743+00	bookshop	doubt_after_restore	onceward on vm:28461	\N	1	14	\N	bookshop	parcel-503	to http://127.0.0.1:45721/second, which was uncertain	\N	\N	\N
7	2026-12-31 11:56:25.269336+00	bookshop	pause	on-call	see the runbook: «é»	\N	\N	\N	\N	\N	sending every type	\N	\N	\N
8	2026-12-31 11:56:25.909432+00	bookshop	resume	on-call	see the runbook: «é»	\N	\N	\N	\N	\N	sending every type	\N	\N	\N
9	2026-12-31 11:56:26.339126+00	bookshop	cancel	on-call	see the runbook: «é»	11	13	\N	bookshop	overruled	to bookshop, which was sent	1	\N	\N
10	2026-12-31 11:56:26.580717+00	bookshop	cancel	bookshop	at the request of a person there, whom its own log names	\N	\N	\N	bookshop	overruled	\N	\N	\N	\N
11	2026-12-31 11:56:28.354671+00	bookshop	applied_after_all	onceward on vm:28461	\N	11	13	\N	bookshop	overruled	to bookshop, although it had been cancelled	\N	\N	\N
12	2026-12-31 11:56:28.502773+00	bookshop	replay	on-call	see the runbook: «é»	8	13	\N	bookshop	despite-age	to bookshop, which was uncertain	2	too_old	\N
13	2026-12-31 11:56:28.895084+00	bookshop	erase	on-call	see the runbook: «é»	13	13	\N	bookshop	lost-and-erased	\N	\N	\N	\N
14	2026-12-31 11:56:28.895084+00	bookshop	erase	on-call	see the runbook: «é»	\N	\N	\N	bookshop	lost-and-erased	\N	\N	\N	\N
15	2026-12-31 11:56:28.990259+00	bookshop	reconcile	on-call	see the runbook: «é»	\N	\N	\N	\N	\N	7 deliveries to any destination, with those completed since 2026-12-31T10:56:28.987875+00:00	\N	\N	\N
16	2026-12-31 11:56:32.911291+00	bookshop	reopen	on-call	see the runbook: «é»	18	13	\N	bookshop	reopened	to bookshop, which was rejected	3	\N	\N
17	2026-12-31 11:56:33.137467+00	bookshop	replay	on-call	see the runbook: «é»	\N	\N	8	bookshop	replayed	\N	4	\N	\N
18	2026-12-31 11:56:33.30579+00	bookshop	discard	on-call	see the runbook: «é»	\N	\N	10	bookshop	discarded	\N	5	\N	\N
19	2026-12-31 11:56:33.501528+00	bookshop	discard	on-call	see the runbook: «é»	\N	\N	9	bookshop	held	\N	6	\N	\N
20	2026-12-31 11:56:33.873943+00	bookshop	restore	on-call	see the runbook: «é»	\N	\N	9	bookshop	held	\N	7	\N	\N
21	2026-12-31 11:56:34.036343+00	bookshop	cancel	on-call	see the runbook: «é»	26	13	\N	bookshop	cancelled	to bookshop, which was failed	8	parked	\N
22	2026-12-31 11:56:34.114928+00	bookshop	cancel	bookshop	at the request of a person there, whom its own log names	\N	\N	12	bookshop	cancelled	\N	\N	\N	\N
23	2026-12-31 11:56:34.19539+00	bookshop	cancel	bookshop	at the request of a person there, whom its own log names	\N	\N	\N	bookshop	cancelled	\N	\N	\N	\N
24	2026-12-31 11:56:34.227565+00	bookshop	resolve as applied	on-call	see the runbook: «é»	28	13	\N	bookshop	resolved	to bookshop, which was failed	9	parked	\N
25	2026-12-31 11:56:34.329007+00	bookshop	erase	on-call	see the runbook: «é»	15	13	\N	bookshop	erased	\N	\N	\N	\N
26	2026-12-31 11:56:34.329007+00	bookshop	erase	on-call	see the runbook: «é»	\N	\N	\N	bookshop	erased	\N	\N	\N	\N
27	2026-12-31 11:56:34.487459+00	bookshop	cancel	bookshop	at the request of a person there, whom its own log names	\N	\N	14	bookshop	resolved	\N	\N	\N	\N
28	2026-12-31 11:56:35.442286+00	bookshop	import	on-call	see the runbook: «é»	\N	\N	25	partner	imported	from onceward-scratch.dead-e77akg	\N	\N	\N
29	2026-12-31 11:56:36.76003+00	bookshop	amend	on-call	see the runbook: «é»	\N	\N	17	partner	amended	as amendment, record 26	\N	\N	\N
30	2026-12-31 11:56:36.76003+00	bookshop	amend	on-call	see the runbook: «é»	\N	\N	26	partner	amendment	from record 17	\N	\N	\N
31	2026-12-31 11:56:37.123219+00	bookshop	erase	on-call	see the runbook: «é»	\N	\N	18	partner	erased-record	\N	\N	\N	\N
32	2026-12-31 11:56:37.276367+00	bookshop	reopen	on-call	see the runbook: «é»	\N	\N	\N	partner	inbox-reopened	\N	\N	\N	\N
33	2026-12-31 11:56:37.894183+00	bookshop	replay	on-call	see the runbook: «é»	\N	\N	23	partner	typed-headers	\N	10	\N	\N
34	2026-12-31 11:56:39.67674+00	bookshop	resolve as cancelled	on-call	see the runbook: «é»	39	7	\N	bookshop	mail-502	to http://127.0.0.1:45721/api, which was uncertain	11	replay_not_allowed	\N
35	2026-12-31 11:56:39.790298+00	bookshop	force as applied	on-call	see the runbook: «é»	40	7	\N	bookshop	mail-504	to http://127.0.0.1:45721/api, which was uncertain	12	replay_not_allowed	\N
36	2026-12-31 11:56:43.150111+00	bookshop	compensate	on-call	\N	30	2	\N	bookshop	charge-201	by refund, on the authority of the token finance	\N	\N	\N
37	2026-12-31 11:56:43.533869+00	bookshop	pause	on-call	see the runbook: «é»	\N	\N	\N	\N	\N	sending order.paused	\N	\N	\N
38	2026-12-31 11:56:43.596239+00	bookshop	pause	on-call	see the runbook: «é»	\N	\N	\N	\N	\N	receiving order.deferred	\N	\N	\N
39	2026-12-31 11:56:46.39313+00	bookshop	cancel	on-call	see the runbook: «é»	27	13	\N	bookshop	cancelling	to bookshop, which was failed	13	parked	\N
40	2026-12-31 11:56:46.498342+00	bookshop	resolve as applied	on-call	see the runbook: «é»	29	13	\N	bookshop	resolving	to bookshop, which was failed	14	parked	\N
41	2026-12-31 11:56:46.62991+00	bookshop	force as cancelled	on-call	see the runbook: «é»	61	13	\N	bookshop	freeing	to bookshop, which was failed	15	parked	\N
42	2026-12-31 11:56:46.797852+00	bookshop	discard	on-call	see the runbook: «é»	\N	\N	11	bookshop	discarded-unannounced	\N	16	\N	\N
43	2026-12-31 11:56:46.997404+00	bookshop	replay	on-call	see the runbook: «é»	\N	\N	16	partner	replaying	\N	17	\N	\N
44	2026-12-31 11:56:47.105878+00	bookshop	replay	on-call	\N	\N	\N	27	partner	paced-1	\N	18	\N	\N
45	2026-12-31 11:56:47.105878+00	bookshop	replay	on-call	\N	\N	\N	28	partner	paced-2	\N	18	\N	\N
46	2026-12-31 11:56:47.105878+00	bookshop	replay	on-call	\N	\N	\N	29	partner	paced-3	\N	18	\N	\N
47	2026-12-31 11:56:47.196873+00	bookshop	stop job	on-call	see the runbook: «é»	\N	\N	\N	\N	\N	job 4e07ffe040cbfd17	\N	\N	\N
48	2026-12-31 11:56:47.204382+00	bookshop	stop replay	on-call	\N	\N	\N	27	partner	paced-1	\N	18	\N	\N
49	2026-12-31 11:56:47.204382+00	bookshop	stop replay	on-call	\N	\N	\N	28	partner	paced-2	\N	18	\N	\N
50	2026-12-31 11:56:47.204382+00	bookshop	stop replay	on-call	\N	\N	\N	29	partner	paced-3	\N	18	\N	\N
51	2026-12-31 11:56:47.301978+00	bookshop	replay	on-call	\N	\N	\N	27	partner	paced-1	\N	19	\N	\N
52	2026-12-31 11:56:47.301978+00	bookshop	replay	on-call	\N	\N	\N	28	partner	paced-2	\N	19	\N	\N
53	2026-12-31 11:56:47.301978+00	bookshop	replay	on-call	\N	\N	\N	29	partner	paced-3	\N	19	\N	\N
54	2026-12-31 11:56:47.386664+00	bookshop	change rate	on-call	see the runbook: «é»	\N	\N	\N	\N	\N	job 34f4826ce4f6ac31, to 2/1s	\N	\N	\N
\.


--
-- Data for Name: deferred; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.deferred (key, receiver, sender, id, type, due_at, taken, queue, exchange, routing_key, properties, body) FROM stdin;
1	bookshop	bookshop	deferred	order.deferred	2026-12-31 11:56:43.930986+00	0	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e6465666572726564	{"content_type":"application/x-raw","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"4c1f58ae-9f5e-55f0-864b-3725d117fe6c","timestamp":null,"type":"order.deferred","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:43.886361Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:43.890975Z"},"onceward-id":{"string":"deferred"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"fa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb"},"tenant":{"string":"é\\\\"}}}	\\x00fffe5c2e0d0a092722
\.


--
-- Data for Name: delivery; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.delivery (operation, route, attempt, spent, reopened_after, outcomes, changed_at, due_at, first_sent_at, budget_from, lease_ends_at, in_doubt, result_cut, state, why, detail, result, line, turn, doubted_at, announced_state) FROM stdin;
2	7	0	0	0	0	2026-12-31 11:56:24.217335+00	\N	2026-12-31 11:56:24.088003+00	\N	2026-12-31 11:56:54.217335+00	t	f	uncertain	sender_restored	\N	\N	\N	\N	2026-12-31 11:56:24.219695+00	\N
4	29	1	1	0	0	2026-12-31 11:56:24.662254+00	\N	2026-12-31 11:56:24.655999+00	2026-12-31 11:56:24.655999+00	2026-12-31 11:56:54.655999+00	f	f	completed	\N	the function answered applied	{"tracking":"label-bought"}	\N	\N	\N	\N
5	29	1	1	0	0	2026-12-31 11:56:24.699824+00	\N	2026-12-31 11:56:24.690493+00	2026-12-31 11:56:24.690493+00	2026-12-31 11:56:54.690493+00	t	f	uncertain	replay_not_allowed	the carrier hung up	\N	\N	\N	\N	\N
6	30	0	0	0	0	2026-12-31 11:56:24.743372+00	\N	\N	\N	\N	f	f	cancelled	by_hand	\N	\N	\N	\N	\N	\N
1	14	1	1	0	0	2026-12-31 11:56:23.808395+00	\N	2026-12-31 11:56:23.334695+00	2026-12-31 11:56:23.354949+00	2026-12-31 11:56:26.896743+00	t	f	uncertain	url_changed	HTTP 202	\N	\N	\N	2026-12-31 11:56:24.910711+00	\N
8	13	2	1	0	0	2026-12-31 11:56:28.704137+00	\N	2026-12-31 11:56:25.159071+00	2026-12-31 11:56:28.586844+00	2026-12-31 11:56:29.586844+00	f	f	completed	\N	\N	{"invoice": 12}	\N	\N	\N	\N
9	13	1	1	0	0	2026-12-31 11:56:25.680395+00	\N	2026-12-31 11:56:25.191457+00	2026-12-31 11:56:25.191457+00	2026-12-31 11:56:26.191457+00	f	f	completed	\N	too_old: it was first sent before the oldest operation that the inbox remembers, so it may have been applied; look for its effect, and replay it only if there is none	{"invoice": 8}	\N	\N	\N	\N
10	13	2	2	0	0	2026-12-31 11:56:27.884824+00	\N	2026-12-31 11:56:26.213742+00	2026-12-31 11:56:26.213742+00	2026-12-31 11:56:28.79325+00	f	f	completed	\N	\N	{"invoice": 9}	\N	\N	\N	\N
11	13	1	1	0	0	2026-12-31 11:56:28.354671+00	\N	2026-12-31 11:56:26.239307+00	2026-12-31 11:56:26.239307+00	2026-12-31 11:56:27.239307+00	f	f	completed	\N	\N	{"invoice": 10}	\N	\N	\N	\N
12	13	2	1	0	0	2026-12-31 11:56:29.764699+00	\N	2026-12-31 11:56:28.579546+00	2026-12-31 11:56:29.691211+00	2026-12-31 11:56:30.691211+00	f	f	completed	\N	\N	{"invoice": 14}	\N	\N	\N	\N
14	13	1	1	0	0	2026-12-31 11:56:30.394145+00	\N	2026-12-31 11:56:30.280145+00	2026-12-31 11:56:30.280145+00	2026-12-31 11:56:31.280145+00	f	f	completed	\N	\N	{"invoice": 15}	\N	\N	\N	\N
16	13	1	1	0	0	2026-12-31 11:56:30.653315+00	\N	2026-12-31 11:56:30.593666+00	2026-12-31 11:56:30.593666+00	2026-12-31 11:56:31.593666+00	f	t	completed	\N	\N	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"	\N	\N	\N	\N
17	13	1	1	0	0	2026-12-31 11:56:30.76253+00	\N	2026-12-31 11:56:30.727305+00	2026-12-31 11:56:30.727305+00	2026-12-31 11:56:31.727305+00	f	f	rejected	\N	\N	"credit limit"	\N	\N	\N	\N
18	13	2	1	1	0	2026-12-31 11:56:33.069738+00	\N	2026-12-31 11:56:30.830888+00	2026-12-31 11:56:32.996508+00	2026-12-31 11:56:33.996508+00	f	f	completed	\N	\N	{"invoice": 18}	\N	\N	\N	\N
22	13	1	1	0	0	2026-12-31 11:56:33.415784+00	\N	2026-12-31 11:56:32.075346+00	2026-12-31 11:56:32.075346+00	2026-12-31 11:56:33.075346+00	f	f	completed	\N	\N	{"invoice": 19}	\N	\N	\N	\N
24	13	1	1	0	0	2026-12-31 11:56:33.462236+00	\N	2026-12-31 11:56:32.257104+00	2026-12-31 11:56:32.257104+00	2026-12-31 11:56:33.257104+00	f	f	cancelled	\N	\N	\N	\N	\N	\N	\N
26	13	1	1	0	0	2026-12-31 11:56:34.206773+00	\N	2026-12-31 11:56:32.434789+00	2026-12-31 11:56:32.434789+00	2026-12-31 11:56:33.434789+00	f	f	cancelled	by_hand	\N	\N	\N	\N	\N	\N
15	13	1	1	0	0	2026-12-31 11:56:30.540478+00	\N	2026-12-31 11:56:30.499004+00	2026-12-31 11:56:30.499004+00	2026-12-31 11:56:31.499004+00	f	f	completed	\N	\N	\N	\N	\N	\N	\N
28	13	1	1	0	0	2026-12-31 11:56:34.504709+00	\N	2026-12-31 11:56:32.637179+00	2026-12-31 11:56:32.637179+00	2026-12-31 11:56:33.637179+00	f	f	completed	by_hand	\N	\N	\N	\N	\N	\N
30	2	1	1	0	0	2026-12-31 11:56:38.332293+00	\N	2026-12-31 11:56:38.30826+00	2026-12-31 11:56:38.30826+00	2026-12-31 11:57:08.30826+00	f	f	completed	\N	HTTP 201	{"about": "charge-201"}	\N	\N	\N	\N
31	2	1	1	0	0	2026-12-31 11:56:38.458268+00	\N	2026-12-31 11:56:38.429632+00	2026-12-31 11:56:38.429632+00	2026-12-31 11:57:08.429632+00	f	f	rejected	\N	HTTP 402	{"about": "charge-402"}	\N	\N	\N	\N
32	2	2	2	0	0	2026-12-31 11:56:38.631475+00	\N	2026-12-31 11:56:38.534939+00	2026-12-31 11:56:38.534939+00	2026-12-31 11:57:08.615271+00	f	f	completed	\N	HTTP 201	{"about": "charge-503-201"}	\N	\N	\N	\N
33	2	2	2	0	0	2026-12-31 11:56:38.866114+00	\N	2026-12-31 11:56:38.71017+00	2026-12-31 11:56:38.71017+00	2026-12-31 11:57:08.843962+00	t	f	uncertain	exhausted	HTTP 503	\N	\N	\N	\N	\N
34	2	1	1	0	0	2026-12-31 11:56:38.923354+00	\N	2026-12-31 11:56:38.905588+00	2026-12-31 11:56:38.905588+00	2026-12-31 11:57:08.905588+00	f	f	failed	refused	HTTP 401	\N	\N	\N	\N	\N
35	1	1	1	0	0	2026-12-31 11:56:39.007963+00	\N	2026-12-31 11:56:38.995716+00	2026-12-31 11:56:38.995716+00	2026-12-31 11:57:08.995716+00	t	f	uncertain	dedup_window_over	HTTP 503	\N	\N	\N	\N	\N
36	5	1	1	0	0	2026-12-31 11:56:39.10624+00	\N	2026-12-31 11:56:39.094703+00	2026-12-31 11:56:39.094703+00	2026-12-31 11:57:09.094703+00	t	f	uncertain	deadline	HTTP 503	\N	\N	\N	\N	\N
37	7	1	1	0	0	2026-12-31 11:56:39.23868+00	\N	2026-12-31 11:56:39.212282+00	2026-12-31 11:56:39.212282+00	2026-12-31 11:57:09.212282+00	t	f	uncertain	redirected	HTTP 303	\N	\N	\N	\N	\N
38	7	1	1	0	0	2026-12-31 11:56:39.299573+00	\N	2026-12-31 11:56:39.286322+00	2026-12-31 11:56:39.286322+00	2026-12-31 11:57:09.286322+00	t	f	uncertain	replay_not_allowed	HTTP 500	\N	\N	\N	\N	\N
39	7	1	1	0	0	2026-12-31 11:56:39.67674+00	\N	2026-12-31 11:56:39.389865+00	2026-12-31 11:56:39.389865+00	2026-12-31 11:57:09.389865+00	f	f	cancelled	by_hand	HTTP 502	\N	\N	\N	\N	\N
40	7	1	1	0	0	2026-12-31 11:56:39.790298+00	\N	2026-12-31 11:56:39.463076+00	2026-12-31 11:56:39.463076+00	2026-12-31 11:57:09.463076+00	f	f	completed	unverified	HTTP 504	\N	\N	\N	\N	\N
41	13	1	1	0	0	2026-12-31 11:56:39.8749+00	\N	2026-12-31 11:56:39.827296+00	2026-12-31 11:56:39.827296+00	2026-12-31 11:56:40.827296+00	f	f	completed	\N	\N	{"invoice": 22}	bookshop/bookshop/customer/9	\N	\N	\N
42	13	1	1	0	0	2026-12-31 11:56:39.8749+00	\N	2026-12-31 11:56:39.827296+00	2026-12-31 11:56:39.827296+00	2026-12-31 11:56:40.827296+00	f	f	completed	\N	\N	{"invoice": 23}	bookshop/bookshop/customer/9	\N	\N	\N
43	13	1	1	0	0	2026-12-31 11:56:39.96738+00	\N	2026-12-31 11:56:39.928844+00	2026-12-31 11:56:39.928844+00	2026-12-31 11:56:40.928844+00	f	f	completed	\N	\N	{"invoice": 24}	\N	\N	\N	\N
44	13	1	1	0	0	2026-12-31 11:56:40.07138+00	\N	2026-12-31 11:56:40.041892+00	2026-12-31 11:56:40.041892+00	2026-12-31 11:56:41.041892+00	f	f	completed	\N	\N	{"invoice": 25}	\N	\N	\N	\N
13	13	1	0	0	0	2026-12-31 11:56:29.691211+00	2026-12-31 11:56:46.106735+00	2026-12-31 11:56:28.756708+00	\N	2026-12-31 11:56:29.756708+00	f	f	failed	erased	\N	\N	\N	\N	\N	\N
45	6	1	1	0	0	2026-12-31 11:56:41.203794+00	\N	2026-12-31 11:56:41.16629+00	2026-12-31 11:56:41.16629+00	2026-12-31 11:57:11.16629+00	t	f	uncertain	replay_not_allowed	HTTP 500	\N	\N	\N	\N	\N
19	13	3	3	0	0	2026-12-31 11:56:31.459244+00	2026-12-31 11:56:46.25535+00	2026-12-31 11:56:30.954701+00	2026-12-31 11:56:30.954701+00	2026-12-31 11:56:32.413278+00	f	f	failed	exhausted	transient: stock locked	\N	\N	\N	\N	\N
21	13	1	1	0	0	2026-12-31 11:56:31.919395+00	2026-12-31 11:56:46.131793+00	2026-12-31 11:56:31.870994+00	2026-12-31 11:56:31.870994+00	2026-12-31 11:56:32.870994+00	f	f	failed	parked	handler_error: out of "paper"\n\tand ink (SQLSTATE P0001)	\N	\N	\N	\N	\N
20	13	1	1	0	0	2026-12-31 11:56:31.749336+00	2026-12-31 11:56:46.304649+00	2026-12-31 11:56:31.698578+00	2026-12-31 11:56:31.698578+00	2026-12-31 11:56:32.698578+00	f	f	failed	parked	invalid: invalid input syntax for type integer: "misread" (SQLSTATE 22P02)	\N	\N	\N	\N	\N
23	13	1	1	0	0	2026-12-31 11:56:34.160887+00	2026-12-31 11:56:50.697594+00	2026-12-31 11:56:32.168051+00	2026-12-31 11:56:32.168051+00	2026-12-31 11:56:33.168051+00	f	f	failed	held	handler_error: out of "paper"\n\tand ink (SQLSTATE P0001)	\N	\N	\N	\N	\N
27	13	1	1	0	0	2026-12-31 11:56:32.572701+00	2026-12-31 11:56:46.39313+00	2026-12-31 11:56:32.53022+00	2026-12-31 11:56:32.53022+00	2026-12-31 11:56:33.53022+00	f	f	failed	cancelling	handler_error: out of "paper"\n\tand ink (SQLSTATE P0001)	\N	\N	\N	\N	\N
29	13	1	1	0	0	2026-12-31 11:56:32.783021+00	2026-12-31 11:56:46.498342+00	2026-12-31 11:56:32.729681+00	2026-12-31 11:56:32.729681+00	2026-12-31 11:56:33.729681+00	f	f	failed	resolving	handler_error: out of "paper"\n\tand ink (SQLSTATE P0001)	\N	\N	\N	\N	\N
46	6	1	1	0	0	2026-12-31 11:56:41.392259+00	\N	2026-12-31 11:56:41.355491+00	2026-12-31 11:56:41.355491+00	2026-12-31 11:57:11.355491+00	t	f	uncertain	replay_not_allowed	HTTP 500	\N	\N	\N	\N	\N
47	6	1	1	0	0	2026-12-31 11:56:41.473233+00	\N	2026-12-31 11:56:41.44928+00	2026-12-31 11:56:41.44928+00	2026-12-31 11:57:11.44928+00	t	f	uncertain	replay_not_allowed	HTTP 500	\N	\N	\N	\N	\N
48	6	1	1	0	0	2026-12-31 11:56:41.579842+00	\N	2026-12-31 11:56:41.56016+00	2026-12-31 11:56:41.56016+00	2026-12-31 11:57:11.56016+00	t	f	uncertain	replay_not_allowed	HTTP 500	\N	\N	\N	\N	\N
7	13	1	1	0	0	2026-12-31 11:56:25.9169+00	2026-12-31 11:56:51.354496+00	2026-12-31 11:56:25.106183+00	2026-12-31 11:56:25.746279+00	2026-12-31 11:56:26.106183+00	t	f	uncertain	too_old	too_old: it was first sent before the oldest operation that the inbox remembers, so it may have been applied; look for its effect, and replay it only if there is none	\N	\N	\N	\N	\N
25	13	1	1	0	0	2026-12-31 11:56:32.384596+00	2026-12-31 11:56:50.566392+00	2026-12-31 11:56:32.35133+00	2026-12-31 11:56:32.35133+00	2026-12-31 11:56:33.35133+00	f	f	failed	parked	handler_error: out of "paper"\n\tand ink (SQLSTATE P0001)	\N	\N	\N	\N	\N
49	6	1	1	0	0	2026-12-31 11:56:41.699058+00	\N	2026-12-31 11:56:41.674311+00	2026-12-31 11:56:41.674311+00	2026-12-31 11:57:11.674311+00	t	f	uncertain	replay_not_allowed	HTTP 500	\N	\N	\N	\N	\N
50	6	0	0	0	0	2026-12-31 11:56:41.80324+00	1970-01-01 00:00:07+00	\N	\N	\N	f	f	pending	\N	\N	\N	\N	\N	\N	\N
51	2	1	1	0	0	2026-12-31 11:56:43.188473+00	\N	2026-12-31 11:56:43.149762+00	2026-12-31 11:56:43.149762+00	2026-12-31 11:57:13.149762+00	f	f	completed	\N	HTTP 201	{"about": "kiosk/from-http"}	\N	\N	\N	\N
52	3	1	1	0	1	2026-12-31 11:56:43.202245+00	\N	2026-12-31 11:56:43.177204+00	2026-12-31 11:56:43.177204+00	2026-12-31 11:57:13.177204+00	f	f	completed	\N	HTTP 201	{"about": "refund"}	\N	\N	\N	completed
53	4	1	1	0	0	2026-12-31 11:56:43.259583+00	\N	2026-12-31 11:56:43.22837+00	2026-12-31 11:56:43.22837+00	2026-12-31 11:57:13.22837+00	f	f	completed	\N	\N	{"invoice": 26}	bookshop/bookshop/outcome/52.3	\N	\N	\N
54	10	0	0	0	0	2026-12-31 11:56:43.669993+00	2026-12-31 11:56:43.669993+00	\N	\N	\N	f	f	pending	\N	\N	\N	\N	\N	\N	\N
56	9	1	1	0	0	2026-12-31 11:56:43.860514+00	2026-12-31 13:29:54.50267+00	2026-12-31 11:56:43.803555+00	2026-12-31 11:56:43.803555+00	2026-12-31 11:56:44.803555+00	f	f	pending	transient	transient: stock locked	\N	\N	\N	\N	\N
58	13	0	0	0	0	2026-12-31 11:56:45.127245+00	2999-01-01 00:00:00+00	\N	\N	\N	f	f	pending	\N	\N	\N	\N	\N	\N	\N
59	13	1	1	0	0	2026-12-31 11:56:45.319044+00	2026-12-31 11:56:46.319044+00	2026-12-31 11:56:45.272907+00	2026-12-31 11:56:45.272907+00	2026-12-31 11:56:46.272907+00	f	f	failed	parked	handler_error: out of "paper"\n\tand ink (SQLSTATE P0001)	\N	bookshop/bookshop/customer/7	holding	\N	\N
60	13	0	0	0	0	2026-12-31 11:56:45.386134+00	\N	\N	\N	\N	f	f	pending	\N	\N	\N	bookshop/bookshop/customer/7	waiting	\N	\N
62	13	0	0	0	0	2026-12-31 11:56:45.621709+00	\N	\N	\N	\N	f	f	pending	\N	\N	\N	bookshop/bookshop/customer/8	waiting	\N	\N
63	12	1	1	0	0	2026-12-31 11:56:45.807489+00	2026-12-31 11:56:46.807489+00	2026-12-31 11:56:45.807489+00	2026-12-31 11:56:45.807489+00	2026-12-31 11:56:46.807489+00	f	f	sent	\N	\N	\N	\N	\N	\N	\N
57	8	1	1	0	0	2026-12-31 11:56:43.890975+00	2026-12-31 11:56:46.274697+00	2026-12-31 11:56:43.890975+00	2026-12-31 11:56:43.890975+00	2026-12-31 11:56:44.890975+00	f	f	sent	\N	\N	\N	\N	\N	\N	\N
63	11	2	1	0	0	2026-12-31 11:56:46.111877+00	\N	2026-12-31 11:56:45.807489+00	2026-12-31 11:56:45.807489+00	2026-12-31 11:56:47.09906+00	f	f	published	\N	\N	\N	\N	\N	\N	\N
61	13	1	1	0	0	2026-12-31 11:56:46.62991+00	\N	2026-12-31 11:56:45.515158+00	2026-12-31 11:56:45.515158+00	2026-12-31 11:56:46.515158+00	f	f	cancelled	unverified	handler_error: out of "paper"\n\tand ink (SQLSTATE P0001)	\N	bookshop/bookshop/customer/8	\N	\N	\N
\.


--
-- Data for Name: erasure_match; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.erasure_match (filter, service, sender, id) FROM stdin;
\\xdab76150e6e3d3d7c558b4e27cca2a179a8104d7eb557b7d3d2c58602e329844	bookshop	bookshop	delayed
\.


--
-- Data for Name: error_message; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.error_message (record, queue, exchange, routing_key, properties, undecodable, body) FROM stdin;
1	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"panic","timestamp":null,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
2	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"crash","timestamp":null,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{"x-delivery-count":{"i64":5}}}	\N	\\x7b22746f74616c223a202d317d
3	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"923a2d07-5dce-58b5-8d22-c51b57418ff8","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:25.145073Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:25.159071Z"},"onceward-id":{"string":"despite-age"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"},"x-delivery-count":{"i64":0}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
4	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"417c3f4f-2f00-58c1-b3cd-63f4c0c0a925","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:25.097441Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:25.106183Z"},"onceward-id":{"string":"too-old"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"},"x-delivery-count":{"i64":0}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
5	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"84f2f7ab-bff1-562e-a225-c0246558891f","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:30.940031Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:30.954701Z"},"onceward-id":{"string":"exhausted"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
6	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"f6b69cdd-b4af-5864-9a37-56774ba7b2f6","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:31.659868Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:31.698578Z"},"onceward-id":{"string":"invalid"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
7	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"4dee6375-5764-5f2e-9186-4268b334357a","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:31.855711Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:31.870994Z"},"onceward-id":{"string":"parked"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
8	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"6c2b0d9c-a280-5d4f-88f0-b8d2eb0a5b28","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:32.058456Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:32.075346Z"},"onceward-id":{"string":"replayed"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
9	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"d7fd517e-5dba-5f84-9a0c-153c303b0c79","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:32.158038Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:32.168051Z"},"onceward-id":{"string":"held"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
10	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"c1c07e7f-b2ba-5e43-873f-524467f3c259","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:32.253505Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:32.257104Z"},"onceward-id":{"string":"discarded"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
11	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"bf81567e-071b-5669-98cc-db24c7b8f001","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:32.339959Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:32.351330Z"},"onceward-id":{"string":"discarded-unannounced"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
12	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"8ca881b0-f72d-5ae2-810c-522fe9d50550","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:32.429537Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:32.434789Z"},"onceward-id":{"string":"cancelled"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
13	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"56dedaf6-b75f-502d-9bbe-ec4b476dfb25","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:32.525496Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:32.530220Z"},"onceward-id":{"string":"cancelling"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
16	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"replaying","timestamp":null,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x00fffe5c2e0d0a092722
17	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"amended","timestamp":null,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x00fffe5c2e0d0a092722
23	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":"identity","delivery_mode":2,"priority":3,"correlation_id":"request-1","reply_to":"replies","expiration":null,"message_id":"typed-headers","timestamp":1700000000,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{"each":{"array":[{"bool":true},{"i8":-8},{"u8":8},{"i16":-16},{"u16":16},{"i32":-32},{"u32":32},{"i64":-9223372036854775808},{"f32":"0.5"},{"f64":"0.25"},{"decimal":{"scale":2,"value":1250}},{"string":"a\\u0000b"},{"raw_string":"00fffe5c2e0d0a092722"},{"bytes":"00fffe5c2e0d0a092722"},{"timestamp":1700000000},{"table":{"inner":{"string":"value"}}},"void"]}}}	\N	\\x00fffe5c2e0d0a092722
24	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6b65792defbfbd	{"content_type":null,"content_encoding":null,"delivery_mode":null,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":null,"timestamp":null,"type":null,"user_id":null,"app_id":null,"cluster_id":null,"headers":{}}	\\x01000200000030003c003c0a6f6e6365776172642d32000000000000003b00116f6e6365776172642e626f6f6b73686f70056b65792dffce02000200000017003c0000000000000000000a2080000000000469642dffce	\\x00fffe5c2e0d0a092722
30	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e70617469656e74	{"content_type":"application/x-raw","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"16deafc5-9e68-59aa-a6bf-472cab8de54d","timestamp":null,"type":"order.patient","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:43.783576Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:43.803555Z"},"onceward-id":{"string":"backing-off"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"fa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb"},"tenant":{"string":"é\\\\"}}}	\N	\\x00fffe5c2e0d0a092722
14	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"1f4aa88f-15f0-540b-9929-49d7ed3df7ef","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:32.618251Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:32.637179Z"},"onceward-id":{"string":"resolved"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
18	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"headers":{}}	\N	\\x
31	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/x-raw","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"09b2f09d-39c9-5c38-b4b0-c77fb512746b","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:45.249325Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:45.272907Z"},"onceward-id":{"string":"first-in-line"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"fa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb"},"tenant":{"string":"é\\\\"}}}	\N	\\x00fffe5c2e0d0a092722
15	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/json","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"cb635beb-6a14-5f05-aeae-75565ba03123","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:32.718820Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:32.729681Z"},"onceward-id":{"string":"resolving"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be"}}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
32	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x6f726465722e7375626d6974	{"content_type":"application/x-raw","content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"d891f4cd-1a2c-5d13-88d3-303c2edc8eca","timestamp":null,"type":"order.submit","user_id":null,"app_id":"bookshop","cluster_id":null,"headers":{"onceward-attempt":{"string":"1"},"onceward-enqueued":{"string":"2026-12-31T11:56:45.494025Z"},"onceward-first-sent":{"string":"2026-12-31T11:56:45.515158Z"},"onceward-id":{"string":"freeing"},"onceward-receipts":{"string":"onceward.bookshop.receipts"},"onceward-sha256":{"string":"fa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb"},"tenant":{"string":"é\\\\"}}}	\N	\\x00fffe5c2e0d0a092722
19	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"conflict","timestamp":null,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x
27	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"paced-1","timestamp":null,"type":"order.paced","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
20	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"","timestamp":null,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x6e6f204944
29	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"paced-3","timestamp":null,"type":"order.paced","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
21	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"no-handler","timestamp":null,"type":"order.unheard-of","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x7b7d
28	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"paced-2","timestamp":null,"type":"order.paced","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
22	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"self-retried","timestamp":null,"type":"stock.count","user_id":null,"app_id":"partner","cluster_id":null,"headers":{}}	\N	\\x7b7d
25	onceward-scratch.dead-e77akg	\\x	\\x6f6e6365776172642d736372617463682e646561642d653737616b67	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"imported","timestamp":null,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{"MT-Fault-Message":{"string":"too slow"}}}	\N	\\x00fffe5c2e0d0a092722
26	onceward.bookshop	\\x6f6e6365776172642e626f6f6b73686f70	\\x	{"content_type":null,"content_encoding":null,"delivery_mode":2,"priority":null,"correlation_id":null,"reply_to":null,"expiration":null,"message_id":"a1813235-70d9-5707-9253-3ca0ea3275f4","timestamp":null,"type":"order.submit","user_id":null,"app_id":"partner","cluster_id":null,"headers":{"onceward-amends":{"string":"amended"},"onceward-id":{"string":"amendment"},"onceward-sha256":{"string":"fa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb"}}}	\N	\\x00fffe5c2e0d0a092722
\.


--
-- Data for Name: error_record; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.error_record (key, receiver, sender, id, type, sha256, identified, wants_receipts, first_sent_at, state, owner, reason, error, error_group, failures, attempt, first_failed_at, last_failed_at, retry_not_before, replay_at, closed_at, closed_by, amends) FROM stdin;
1	bookshop	partner	panic	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	f	\N	open	nobody	panic	the handler panicked: the story calls for a panic	77d33387d2	1	\N	2026-12-31 11:56:19.383737+00	2026-12-31 11:56:19.383737+00	\N	\N	\N	\N	\N
2	bookshop	partner	crash	order.submit	\\x8e308b8eac24089e2ff28d50e7b856bea3dc743525b74b9d1fd47bb33206afeb	t	f	\N	open	nobody	crash	the process died each of the 3 times that this message was handled alone	6a22b89b7f	1	\N	2026-12-31 11:56:22.133636+00	2026-12-31 11:56:22.133636+00	\N	\N	\N	\N	\N
4	bookshop	bookshop	too-old	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:25.106183+00	open	sender	too_old	it was first sent before the oldest operation that the inbox remembers, so it may have been applied; look for its effect, and replay it only if there is none	555322a1d6	1	1	2026-12-31 11:56:25.890768+00	2026-12-31 11:56:25.890768+00	\N	\N	\N	\N	\N
3	bookshop	bookshop	despite-age	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:25.159071+00	resolved	sender	too_old	it was first sent before the oldest operation that the inbox remembers, so it may have been applied; look for its effect, and replay it only if there is none	555322a1d6	1	1	2026-12-31 11:56:25.884045+00	2026-12-31 11:56:25.884045+00	\N	\N	2026-12-31 11:56:28.650314+00	\N	\N
5	bookshop	bookshop	exhausted	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:30.954701+00	open	sender	transient	stock locked	a597328133	3	3	2026-12-31 11:56:31.002053+00	2026-12-31 11:56:31.438057+00	\N	\N	\N	\N	\N
6	bookshop	bookshop	invalid	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:31.698578+00	open	sender	invalid	invalid input syntax for type integer: "misread" (SQLSTATE 22P02)	def6d547e5	1	1	2026-12-31 11:56:31.722454+00	2026-12-31 11:56:31.722454+00	\N	\N	\N	\N	\N
7	bookshop	bookshop	parked	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:31.870994+00	open	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:31.902217+00	2026-12-31 11:56:31.902217+00	\N	\N	\N	\N	\N
13	bookshop	bookshop	cancelling	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:32.53022+00	open	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:32.546314+00	2026-12-31 11:56:32.546314+00	\N	\N	\N	\N	\N
15	bookshop	bookshop	resolving	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:32.729681+00	open	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:32.771035+00	2026-12-31 11:56:32.771035+00	\N	\N	\N	\N	\N
10	bookshop	bookshop	discarded	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:32.257104+00	discarded	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:32.280584+00	2026-12-31 11:56:32.280584+00	\N	\N	2026-12-31 11:56:33.30579+00	discard	\N
8	bookshop	bookshop	replayed	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:32.075346+00	resolved	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:32.09828+00	2026-12-31 11:56:32.09828+00	\N	\N	2026-12-31 11:56:33.390236+00	\N	\N
9	bookshop	bookshop	held	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:32.168051+00	open	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:32.202849+00	2026-12-31 11:56:32.202849+00	\N	\N	\N	\N	\N
12	bookshop	bookshop	cancelled	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:32.434789+00	discarded	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:32.472814+00	2026-12-31 11:56:32.472814+00	\N	\N	2026-12-31 11:56:34.114928+00	sender	\N
14	bookshop	bookshop	resolved	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:32.637179+00	discarded	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:32.671819+00	2026-12-31 11:56:32.671819+00	\N	\N	2026-12-31 11:56:34.487459+00	sender	\N
19	bookshop	partner	conflict	order.submit	\\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855	t	f	\N	open	nobody	conflict	this ID was first used with another type or payload, and the first stands; if this message is meant to take effect too, send it under a new ID	04dad479ba	1	\N	2026-12-31 11:56:35.145811+00	2026-12-31 11:56:35.145811+00	\N	\N	\N	\N	\N
20	bookshop	partner	\N	order.submit	\\x5518a24c53b44921fb14b3ea2e0891d381b6aa6116ac708a81ca0be89caa2c53	f	f	\N	open	nobody	no_id	the message has no ID; have its publisher set the `message_id` property	82659e32c8	1	\N	2026-12-31 11:56:35.154762+00	2026-12-31 11:56:35.154762+00	\N	\N	\N	\N	\N
21	bookshop	partner	no-handler	order.unheard-of	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	t	f	\N	open	nobody	no_handler	bookshop has no handler for the type "order.unheard-of"; deploy one, or fix the sender	c27a56f4c5	1	\N	2026-12-31 11:56:35.183555+00	2026-12-31 11:56:35.183555+00	\N	\N	\N	\N	\N
24	bookshop		\N	key-�	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	f	f	\N	open	nobody	undecodable	the AMQP properties cannot be decoded: a name is not UTF-8, or the headers are too large or nest too deep; fix the publisher and send it again	d5976d6a52	1	\N	2026-12-31 11:56:35.319919+00	2026-12-31 11:56:35.319919+00	\N	\N	\N	\N	\N
25	bookshop	partner	imported	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	f	\N	open	nobody	imported	too slow	ab7077250b	1	\N	2026-12-31 11:56:35.442286+00	2026-12-31 11:56:35.442286+00	\N	\N	\N	\N	\N
22	bookshop	partner	self-retried	stock.count	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	t	f	\N	open	nobody	transient	stock locked	ab2afe5395	2	\N	2026-12-31 11:56:35.201056+00	2026-12-31 11:56:35.485135+00	\N	\N	\N	\N	\N
17	bookshop	partner	amended	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	f	\N	discarded	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	\N	2026-12-31 11:56:35.01013+00	2026-12-31 11:56:35.01013+00	\N	\N	2026-12-31 11:56:36.76003+00	amend	\N
26	bookshop	partner	amendment	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	f	\N	resolved	operator	handler_error	an amendment of record 17	834942fe70	0	\N	2026-12-31 11:56:36.76003+00	2026-12-31 11:56:36.76003+00	\N	\N	2026-12-31 11:56:36.822715+00	\N	17
18	bookshop	partner	erased-record	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	f	\N	discarded	operator	handler_error	(erased)	834942fe70	1	\N	2026-12-31 11:56:35.037395+00	2026-12-31 11:56:35.037395+00	\N	\N	2026-12-31 11:56:37.123219+00	erase	\N
23	bookshop	partner	typed-headers	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	f	\N	open	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	2	\N	2026-12-31 11:56:35.228263+00	2026-12-31 11:56:38.151501+00	\N	\N	\N	\N	\N
30	bookshop	bookshop	backing-off	order.patient	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	t	2026-12-31 11:56:43.803555+00	open	sender	transient	stock locked	5feae64a4f	1	1	2026-12-31 11:56:43.842325+00	2026-12-31 11:56:43.842325+00	\N	\N	\N	\N	\N
31	bookshop	bookshop	first-in-line	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	t	2026-12-31 11:56:45.272907+00	open	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:45.298793+00	2026-12-31 11:56:45.298793+00	\N	\N	\N	\N	\N
11	bookshop	bookshop	discarded-unannounced	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	t	2026-12-31 11:56:32.35133+00	discarded	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:32.373247+00	2026-12-31 11:56:32.373247+00	\N	\N	2026-12-31 11:56:46.797852+00	discard	\N
16	bookshop	partner	replaying	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	f	\N	open	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	\N	2026-12-31 11:56:34.995556+00	2026-12-31 11:56:34.995556+00	\N	2026-12-31 11:56:46.992443+00	\N	\N	\N
32	bookshop	bookshop	freeing	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	t	t	2026-12-31 11:56:45.515158+00	open	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	834942fe70	1	1	2026-12-31 11:56:45.537968+00	2026-12-31 11:56:45.537968+00	\N	\N	\N	\N	\N
27	bookshop	partner	paced-1	order.paced	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	f	\N	open	operator	no_handler	bookshop has no handler for the type "order.paced"; deploy one, or fix the sender	d9ccaadaeb	1	\N	2026-12-31 11:56:41.867166+00	2026-12-31 11:56:41.867166+00	\N	9000-01-01 00:00:19+00	\N	\N	\N
28	bookshop	partner	paced-2	order.paced	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	f	\N	open	operator	no_handler	bookshop has no handler for the type "order.paced"; deploy one, or fix the sender	d9ccaadaeb	1	\N	2026-12-31 11:56:42.035431+00	2026-12-31 11:56:42.035431+00	\N	9000-01-01 00:00:19+00	\N	\N	\N
29	bookshop	partner	paced-3	order.paced	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	t	f	\N	open	operator	no_handler	bookshop has no handler for the type "order.paced"; deploy one, or fix the sender	d9ccaadaeb	1	\N	2026-12-31 11:56:42.243682+00	2026-12-31 11:56:42.243682+00	\N	9000-01-01 00:00:19+00	\N	\N	\N
\.


--
-- Data for Name: evidence; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.evidence (operation, route, attempt, first_at, last_at, times, is_check, answer, detail) FROM stdin;
1	14	1	2026-12-31 11:56:23.477476+00	2026-12-31 11:56:23.477476+00	1	t	in_progress	HTTP 202
11	13	1	2026-12-31 11:56:26.608727+00	2026-12-31 11:56:26.608727+00	1	t	cancelled	\N
10	13	1	2026-12-31 11:56:27.629108+00	2026-12-31 11:56:27.629108+00	1	t	absent	\N
8	13	1	2026-12-31 11:56:27.141829+00	2026-12-31 11:56:28.164439+00	2	t	too_old	too_old
11	13	1	2026-12-31 11:56:28.354671+00	2026-12-31 11:56:28.354671+00	1	f	completed	\N
9	13	1	2026-12-31 11:56:29.431625+00	2026-12-31 11:56:29.431625+00	1	t	too_old	too_old
11	13	1	2026-12-31 11:56:29.431625+00	2026-12-31 11:56:29.431625+00	1	t	completed	\N
10	13	2	2026-12-31 11:56:29.431625+00	2026-12-31 11:56:29.431625+00	1	t	completed	\N
12	13	1	2026-12-31 11:56:29.431625+00	2026-12-31 11:56:29.431625+00	1	t	absent	\N
8	13	2	2026-12-31 11:56:29.431625+00	2026-12-31 11:56:29.431625+00	1	t	completed	\N
22	13	1	2026-12-31 11:56:33.148814+00	2026-12-31 11:56:33.148814+00	1	t	parked	handler_error
22	13	1	2026-12-31 11:56:33.415784+00	2026-12-31 11:56:33.415784+00	1	f	completed	\N
24	13	1	2026-12-31 11:56:33.462236+00	2026-12-31 11:56:33.462236+00	1	t	cancelled	\N
23	13	1	2026-12-31 11:56:33.462236+00	2026-12-31 11:56:33.462236+00	1	t	parked	handler_error
24	13	1	2026-12-31 11:56:33.601557+00	2026-12-31 11:56:33.601557+00	1	f	cancelled	\N
23	13	1	2026-12-31 11:56:33.601558+00	2026-12-31 11:56:33.601557+00	1	f	cancelled	\N
26	13	1	2026-12-31 11:56:33.781644+00	2026-12-31 11:56:33.781644+00	1	t	parked	handler_error
28	13	1	2026-12-31 11:56:33.781644+00	2026-12-31 11:56:33.781644+00	1	t	parked	handler_error
23	13	1	2026-12-31 11:56:34.160887+00	2026-12-31 11:56:34.160887+00	1	f	restored	\N
13	13	1	2026-12-31 11:56:29.431625+00	2026-12-31 11:56:40.892912+00	7	t	absent	\N
26	13	1	2026-12-31 11:56:34.206773+00	2026-12-31 11:56:41.070401+00	2	t	cancelled	\N
28	13	1	2026-12-31 11:56:34.504709+00	2026-12-31 11:56:41.070401+00	2	t	cancelled	\N
19	13	3	2026-12-31 11:56:32.591575+00	2026-12-31 11:56:41.698145+00	6	t	transient	transient
21	13	1	2026-12-31 11:56:33.121894+00	2026-12-31 11:56:41.759842+00	6	t	parked	handler_error
20	13	1	2026-12-31 11:56:33.091472+00	2026-12-31 11:56:41.796157+00	6	t	parked	invalid
29	13	1	2026-12-31 11:56:33.813244+00	2026-12-31 11:56:42.638104+00	6	t	parked	handler_error
27	13	1	2026-12-31 11:56:33.781644+00	2026-12-31 11:56:42.668279+00	6	t	parked	handler_error
7	13	1	2026-12-31 11:56:27.141829+00	2026-12-31 11:56:43.002868+00	7	t	too_old	too_old
23	13	1	2026-12-31 11:56:35.30023+00	2026-12-31 11:56:44.854413+00	5	t	held	handler_error
25	13	1	2026-12-31 11:56:33.462236+00	2026-12-31 11:56:44.854413+00	7	t	parked	handler_error
57	8	1	2026-12-31 11:56:45.175688+00	2026-12-31 11:56:46.074697+00	4	t	in_progress	\N
\.


--
-- Data for Name: failure; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.failure (record, number, at, attempt, tried_by, reason, error, worker) FROM stdin;
1	1	2026-12-31 11:56:19.383737+00	\N	nobody	panic	the handler panicked: the story calls for a panic	vm:27996
2	1	2026-12-31 11:56:22.133636+00	\N	nobody	crash	the process died each of the 3 times that this message was handled alone	vm:28321
3	1	2026-12-31 11:56:25.884045+00	1	sender	too_old	it was first sent before the oldest operation that the inbox remembers, so it may have been applied; look for its effect, and replay it only if there is none	vm:28489
4	1	2026-12-31 11:56:25.890768+00	1	sender	too_old	it was first sent before the oldest operation that the inbox remembers, so it may have been applied; look for its effect, and replay it only if there is none	vm:28489
5	1	2026-12-31 11:56:31.002053+00	1	sender	transient	stock locked	vm:28546
5	2	2026-12-31 11:56:31.272155+00	2	sender	transient	stock locked	vm:28546
5	3	2026-12-31 11:56:31.438057+00	3	sender	transient	stock locked	vm:28546
6	1	2026-12-31 11:56:31.722454+00	1	sender	invalid	invalid input syntax for type integer: "misread" (SQLSTATE 22P02)	vm:28546
7	1	2026-12-31 11:56:31.902217+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
8	1	2026-12-31 11:56:32.09828+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
9	1	2026-12-31 11:56:32.202849+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
10	1	2026-12-31 11:56:32.280584+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
11	1	2026-12-31 11:56:32.373247+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
12	1	2026-12-31 11:56:32.472814+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
13	1	2026-12-31 11:56:32.546314+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
14	1	2026-12-31 11:56:32.671819+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
15	1	2026-12-31 11:56:32.771035+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
16	1	2026-12-31 11:56:34.995556+00	\N	nobody	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
17	1	2026-12-31 11:56:35.01013+00	\N	nobody	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
19	1	2026-12-31 11:56:35.145811+00	\N	nobody	conflict	this ID was first used with another type or payload, and the first stands; if this message is meant to take effect too, send it under a new ID	vm:28546
20	1	2026-12-31 11:56:35.154762+00	\N	nobody	no_id	the message has no ID; have its publisher set the `message_id` property	vm:28546
21	1	2026-12-31 11:56:35.183555+00	\N	nobody	no_handler	bookshop has no handler for the type "order.unheard-of"; deploy one, or fix the sender	vm:28546
22	1	2026-12-31 11:56:35.201056+00	\N	nobody	transient	stock locked	vm:28546
23	1	2026-12-31 11:56:35.228263+00	\N	nobody	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
24	1	2026-12-31 11:56:35.319919+00	\N	nobody	undecodable	the AMQP properties cannot be decoded: a name is not UTF-8, or the headers are too large or nest too deep; fix the publisher and send it again	vm:28546
25	1	2026-12-31 11:56:35.442286+00	\N	nobody	imported	too slow	vm:28894
22	2	2026-12-31 11:56:35.485135+00	\N	receiver	transient	stock locked	vm:28546
18	1	2026-12-31 11:56:35.037395+00	\N	nobody	handler_error	(erased)	vm:28546
23	2	2026-12-31 11:56:38.151501+00	\N	operator	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
27	1	2026-12-31 11:56:41.867166+00	\N	nobody	no_handler	bookshop has no handler for the type "order.paced"; deploy one, or fix the sender	vm:28546
28	1	2026-12-31 11:56:42.035431+00	\N	nobody	no_handler	bookshop has no handler for the type "order.paced"; deploy one, or fix the sender	vm:28546
29	1	2026-12-31 11:56:42.243682+00	\N	nobody	no_handler	bookshop has no handler for the type "order.paced"; deploy one, or fix the sender	vm:28546
30	1	2026-12-31 11:56:43.842325+00	1	sender	transient	stock locked	vm:28546
31	1	2026-12-31 11:56:45.298793+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
32	1	2026-12-31 11:56:45.537968+00	1	sender	handler_error	out of "paper"\n\tand ink (SQLSTATE P0001)	vm:28546
\.


--
-- Data for Name: flow; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.flow (key, post, ready_at, idle_since, open_since, is_full, sender, step, lane, value, state, sent_operations, sent_routes) FROM stdin;
1	14	\N	2026-12-31 11:56:23.402044+00	\N	f	bookshop	parcel.book	:url		{"breaker": {"open": null, "failing": [1], "closed_at": null}, "rate_at": null, "started_at": null}	{}	{}
2	16	\N	2026-12-31 11:56:24.707626+00	\N	f	bookshop-labels	label.buy	:url		{"breaker": {"open": null, "failing": [5], "closed_at": null}, "rate_at": null, "started_at": null}	{}	{}
7	7	2026-12-31 12:01:41.712696+00	2026-12-31 11:56:41.816599+00	2026-12-31 11:56:41.712696+00	f	bookshop	hook.send	:url	é\\	{"breaker": {"open": {"probe": null, "since": "2026-12-31T11:56:41.712696Z", "probe_at": "2026-12-31T12:01:41.712696Z", "doublings": 0, "probes_newest": true}, "failing": [45, 46, 47, 48, 49], "closed_at": null}, "rate_at": null, "started_at": "2026-12-31T11:56:41.674311Z"}	{}	{}
4	2	\N	2026-12-31 11:56:39.014946+00	\N	f	bookshop	card.brief	:url		{"breaker": {"open": null, "failing": [35], "closed_at": null}, "rate_at": null, "started_at": null}	{}	{}
5	6	\N	2026-12-31 11:56:39.116062+00	\N	f	bookshop	card.urgent	:url		{"breaker": {"open": null, "failing": [36], "closed_at": null}, "rate_at": null, "started_at": null}	{}	{}
3	3	\N	2026-12-31 11:56:43.149762+00	\N	f	bookshop	card.charge	:url		{"breaker": {"open": null, "failing": [], "closed_at": null}, "rate_at": "2026-12-31T11:56:43.109762Z", "started_at": "2026-12-31T11:56:43.149762Z"}	{}	{}
6	8	\N	2026-12-31 11:56:39.495917+00	\N	f	bookshop	mail.send	:url		{"breaker": {"open": null, "failing": [38, 39, 40], "closed_at": null}, "rate_at": null, "started_at": null}	{}	{}
\.


--
-- Data for Name: inbox; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.inbox (settled_at, first_sent_at, attempt, result_cut, receiver, sender, id, type, sha256, state, result) FROM stdin;
2026-12-31 11:56:27.861599+00	2026-12-31 11:56:26.213742+00	\N	f	bookshop	bookshop	absent	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	{"invoice": 9}
2026-12-31 11:56:28.324547+00	2026-12-31 11:56:26.239307+00	\N	f	bookshop	bookshop	overruled	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	{"invoice": 10}
2026-12-31 11:56:28.650314+00	2026-12-31 11:56:25.159071+00	\N	f	bookshop	bookshop	despite-age	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	{"invoice": 12}
2026-12-31 11:56:29.738024+00	2026-12-31 11:56:28.579546+00	\N	f	bookshop	bookshop	lost-by-receiver	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	{"invoice": 14}
2026-12-31 11:56:30.37225+00	2026-12-31 11:56:30.280145+00	\N	f	bookshop	bookshop	completed	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	{"invoice": 15}
2026-12-31 11:56:30.609771+00	2026-12-31 11:56:30.593666+00	\N	t	bookshop	bookshop	result-cut	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
2026-12-31 11:56:30.746163+00	2026-12-31 11:56:30.727305+00	1	f	bookshop	bookshop	rejected	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	rejected	"credit limit"
2026-12-31 11:56:33.052727+00	2026-12-31 11:56:30.830888+00	\N	f	bookshop	bookshop	reopened	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	{"invoice": 18}
2026-12-31 11:56:33.30579+00	2026-12-31 11:56:32.257104+00	\N	f	bookshop	bookshop	discarded	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	cancelled	\N
2026-12-31 11:56:33.390236+00	2026-12-31 11:56:32.075346+00	\N	f	bookshop	bookshop	replayed	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	{"invoice": 19}
2026-12-31 11:56:34.114928+00	2026-12-31 11:56:32.434789+00	\N	f	bookshop	bookshop	cancelled	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	cancelled	\N
2026-12-31 11:56:30.519916+00	2026-12-31 11:56:30.499004+00	\N	f	bookshop	bookshop	erased	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	\N
2026-12-31 11:56:34.487459+00	2026-12-31 11:56:32.637179+00	\N	f	bookshop	bookshop	resolved	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	cancelled	\N
2026-12-31 11:56:34.964597+00	\N	\N	f	bookshop	partner	conflict	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	completed	{"invoice": 20}
2026-12-31 11:56:36.76003+00	\N	\N	f	bookshop	partner	amended	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	cancelled	\N
2026-12-31 11:56:36.822715+00	\N	\N	f	bookshop	partner	amendment	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	completed	{"invoice": 21}
2026-12-31 11:56:37.123219+00	\N	\N	f	bookshop	partner	erased-record	order.submit	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	cancelled	\N
2026-12-31 11:56:39.860113+00	2026-12-31 11:56:39.827296+00	\N	f	bookshop	bookshop	packed-1-1	order.submit	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	completed	{"invoice": 22}
2026-12-31 11:56:39.863761+00	2026-12-31 11:56:39.827296+00	\N	f	bookshop	bookshop	packed-1-2	order.submit	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	completed	{"invoice": 23}
2026-12-31 11:56:40.060903+00	2026-12-31 11:56:40.041892+00	\N	f	bookshop	bookshop	after-the-loss	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	completed	{"invoice": 25}
2026-12-31 11:56:43.239272+00	2026-12-31 11:56:43.22837+00	\N	f	bookshop	bookshop	refund/outcome/52.3.1	card.refunded	\\x4f1d90c239a0bb44a5d0a0d6473ccd56d91b521ac6c51e584890f77d1ff7a6b4	completed	{"invoice": 26}
2026-12-31 11:56:46.797852+00	2026-12-31 11:56:32.35133+00	\N	f	bookshop	bookshop	discarded-unannounced	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	cancelled	\N
\.


--
-- Data for Name: job; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.job (number, key, at, services, side, action, decided_by, note, filter, error, finished_at, is_saving, request, after_key, after_route, touched_at, matched, changed, asking_receiver, skipped, first_decision, last_decision, spacing_seconds, is_paced, has_held_members, next_at, released, sweep, swept_to, stopped_by, withdrawn, counted_to, counted, counted_unsettled) FROM stdin;
7	8cd74163de5d14f9	2026-12-31 11:56:33.868534+00	{bookshop}	receive	restore	on-call	see the runbook: «é»	[["to", "bookshop"], ["key", "9"]]	\N	\N	f	\N	9	0	2026-12-31 11:56:33.883381+00	1	1	0	{}	20	20	0	f	f	2026-12-31 11:56:33.868534+00	{}	\N	0	\N	0	0	0	0
1	68917fcc21aea1e4	2026-12-31 11:56:26.326335+00	{bookshop}	send	cancel	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "overruled"]]	\N	\N	f	\N	11	13	2026-12-31 11:56:26.343225+00	1	1	1	{}	9	9	0	f	f	2026-12-31 11:56:26.326335+00	{}	\N	0	\N	0	0	0	0
2	f667fc81efd32f0b	2026-12-31 11:56:28.493873+00	{bookshop}	send	replay	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "despite-age"]]	\N	\N	f	\N	8	13	2026-12-31 11:56:28.506528+00	1	1	0	{}	12	12	0	f	f	2026-12-31 11:56:28.493873+00	{}	\N	0	\N	0	0	0	0
11	a96951724e325432	2026-12-31 11:56:39.655124+00	{bookshop}	send	resolve as cancelled	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "mail-502"]]	\N	\N	f	\N	39	7	2026-12-31 11:56:39.684159+00	1	1	0	{}	34	34	0	f	f	2026-12-31 11:56:39.655124+00	{}	\N	0	\N	0	0	0	0
3	346494d7da917503	2026-12-31 11:56:32.906024+00	{bookshop}	send	reopen	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "reopened"]]	\N	\N	f	\N	18	13	2026-12-31 11:56:32.91593+00	1	1	0	{}	16	16	0	f	f	2026-12-31 11:56:32.906024+00	{}	\N	0	\N	0	0	0	0
8	3556376bb689c49e	2026-12-31 11:56:34.012426+00	{bookshop}	send	cancel	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "cancelled"]]	\N	\N	f	\N	26	13	2026-12-31 11:56:34.04271+00	1	1	1	{}	21	21	0	f	f	2026-12-31 11:56:34.012426+00	{}	\N	0	\N	0	0	0	0
4	dfc6d7dfff3ee689	2026-12-31 11:56:33.133501+00	{bookshop}	receive	replay	on-call	see the runbook: «é»	[["to", "bookshop"], ["key", "8"]]	\N	\N	f	\N	8	0	2026-12-31 11:56:33.141788+00	1	1	0	{}	17	17	0	f	f	2026-12-31 11:56:33.133501+00	{}	\N	0	\N	0	0	0	0
5	32e54c1300ee4648	2026-12-31 11:56:33.302507+00	{bookshop}	receive	discard	on-call	see the runbook: «é»	[["to", "bookshop"], ["key", "10"]]	\N	\N	f	\N	10	0	2026-12-31 11:56:33.311425+00	1	1	0	{}	18	18	0	f	f	2026-12-31 11:56:33.302507+00	{}	\N	0	\N	0	0	0	0
6	0b85ded195368415	2026-12-31 11:56:33.495114+00	{bookshop}	receive	discard	on-call	see the runbook: «é»	[["to", "bookshop"], ["key", "9"]]	\N	\N	f	\N	9	0	2026-12-31 11:56:33.507723+00	1	1	0	{}	19	19	0	f	f	2026-12-31 11:56:33.495114+00	{}	\N	0	\N	0	0	0	0
9	b3694eda11d246a1	2026-12-31 11:56:34.219272+00	{bookshop}	send	resolve as applied	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "resolved"]]	\N	\N	f	\N	28	13	2026-12-31 11:56:34.234782+00	1	1	1	{}	24	24	0	f	f	2026-12-31 11:56:34.219272+00	{}	\N	0	\N	0	0	0	0
12	3805b74ba42a2de8	2026-12-31 11:56:39.782101+00	{bookshop}	send	force as applied	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "mail-504"]]	\N	\N	f	\N	40	7	2026-12-31 11:56:39.799448+00	1	1	0	{}	35	35	0	f	f	2026-12-31 11:56:39.782101+00	{}	\N	0	\N	0	0	0	0
10	8a1c1d435c5592f3	2026-12-31 11:56:37.88633+00	{bookshop}	receive	replay	on-call	see the runbook: «é»	[["to", "bookshop"], ["key", "23"]]	\N	\N	f	\N	23	0	2026-12-31 11:56:37.898479+00	1	1	0	{}	33	33	0	f	f	2026-12-31 11:56:37.88633+00	{}	\N	0	\N	0	0	0	0
14	c4ce2e4b51c52068	2026-12-31 11:56:46.493665+00	{bookshop}	send	resolve as applied	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "resolving"]]	\N	\N	f	\N	29	13	2026-12-31 11:56:46.503391+00	1	1	1	{}	40	40	0	f	f	2026-12-31 11:56:46.493665+00	{}	\N	0	\N	0	0	0	0
17	f8e8e29f35fbd4eb	2026-12-31 11:56:46.992443+00	{bookshop}	receive	replay	on-call	see the runbook: «é»	[["to", "bookshop"], ["key", "16"]]	\N	\N	f	\N	16	0	2026-12-31 11:56:47.001884+00	1	1	0	{}	43	43	0	f	f	2026-12-31 11:56:46.992443+00	{}	\N	0	\N	0	0	0	0
13	d0ace3596bddb5b2	2026-12-31 11:56:46.38009+00	{bookshop}	send	cancel	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "cancelling"]]	\N	\N	f	\N	27	13	2026-12-31 11:56:46.397473+00	1	1	1	{}	39	39	0	f	f	2026-12-31 11:56:46.38009+00	{}	\N	0	\N	0	0	0	0
16	33e085a18b2b9290	2026-12-31 11:56:46.790915+00	{bookshop}	receive	discard	on-call	see the runbook: «é»	[["to", "bookshop"], ["key", "11"]]	\N	\N	f	\N	11	0	2026-12-31 11:56:46.804136+00	1	1	0	{}	42	42	0	f	f	2026-12-31 11:56:46.790915+00	{}	\N	0	\N	0	0	0	0
15	c76d8e0e28e80015	2026-12-31 11:56:46.609628+00	{bookshop}	send	force as cancelled	on-call	see the runbook: «é»	[["sender", "bookshop"], ["id", "freeing"]]	\N	\N	f	\N	61	13	2026-12-31 11:56:46.633095+00	1	1	0	{}	41	41	0	f	f	2026-12-31 11:56:46.609628+00	{}	\N	0	\N	0	0	0	0
18	4e07ffe040cbfd17	2026-12-31 11:56:47.100949+00	{bookshop}	receive	replay	on-call	\N	[["to", "bookshop"], ["type", "order.paced"]]	\N	2026-12-31 11:56:47.223466+00	f	\N	29	0	2026-12-31 11:56:47.215405+00	3	3	0	{}	44	46	1	t	f	2026-12-31 11:56:47.100949+00	{}	\N	46	on-call	3	46	3	3
19	34f4826ce4f6ac31	2026-12-31 11:56:47.293897+00	{bookshop}	receive	replay	on-call	\N	[["to", "bookshop"], ["type", "order.paced"]]	\N	\N	f	\N	29	0	2026-12-31 11:56:47.386664+00	3	3	0	{}	51	53	0.5	t	t	2026-12-31 11:56:47.293897+00	{}	\N	0	\N	0	0	0	0
\.


--
-- Data for Name: lineage; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.lineage (lineage, others, went_back_at, is_declared) FROM stdin;
62e5fa837d284adf	0	\N	f
62e5fa837d284adf	0	2026-12-31 11:56:24.197455+00	t
\.


--
-- Data for Name: migration; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.migration (version, compatible_from, sha256, applied_at) FROM stdin;
1	1	b32b63cd007299f2dca649d9ec21eb15100d326893d499efbbf6d105bb3d901c	2026-12-31 11:56:18.331071+00
2	1	9da5adfa0dfb92d33ae3e49ada9ec8ebdb46a6df5e836a18097711d3ecd9c2b0	2026-12-31 11:56:18.331071+00
3	1	c3878205a656ea196f1ef945e00cb6bfb546c7e6fae458ad338155593748c4ac	2026-12-31 11:56:18.331071+00
4	1	20eeb4cce0cff28b1fc9606a03f835598bd9a35d6124e8ae05af5ee9892646a4	2026-12-31 11:56:18.331071+00
5	1	2eb518374837388f0549ee24f4797b011ab14871e136f51419332eee5eb09a1c	2026-12-31 11:56:18.331071+00
6	1	00d7a35a95f74608506382689840da8eb4e29b933a6b59a246508526f42defe5	2026-12-31 11:56:18.331071+00
7	1	d86ffbf7e19b9c9459be92499c535006781ceb729162ab6fa7eedd9db1443176	2026-12-31 11:56:18.331071+00
8	1	c56dff3e5b477606e271893d45b92295693873af1fa655272006874b0beb5d71	2026-12-31 11:56:18.331071+00
9	1	2ac3ccc7508efba84e1df8b3b7050dcc18eff1358790c5e4616e5279890929a3	2026-12-31 11:56:18.331071+00
10	1	cce5b3c43a3ec2acb69007c6f3c21fbb64c18e767875ae21d2487f0501627dad	2026-12-31 11:56:18.331071+00
\.


--
-- Data for Name: moved_key; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.moved_key (key, sender, ordering_key) FROM stdin;
5	bookshop	customer/8
\.


--
-- Data for Name: notice; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.notice (key, receiver, sender, id, type, sha256, attempt, action) FROM stdin;
4	bookshop	bookshop	discarded-unannounced	order.submit	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	1	discard
\.


--
-- Data for Name: operation; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.operation (key, enqueued_at, not_before, sender, id, type, ordering_key, content_type, sha256, headers, payload, compensates, erased, was_escaped) FROM stdin;
1	2026-12-31 11:56:23.334695+00	\N	bookshop	parcel-503	parcel.book	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
2	2026-12-31 11:56:24.088003+00	\N	bookshop	mail-restored	mail.send	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
4	2026-12-31 11:56:24.633816+00	\N	bookshop-labels	label-bought	label.buy	\N	application/json	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	\N	\\x7b7d	\N	f	\N
5	2026-12-31 11:56:24.677594+00	\N	bookshop-labels	label-unknown	label.buy	\N	application/json	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	\N	\\x7b7d	\N	f	\N
6	2026-12-31 11:56:24.743795+00	\N	bookshop-labels	label-called-off	label.void	\N	application/json	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	\N	\\x7b7d	\N	f	\N
7	2026-12-31 11:56:25.097441+00	\N	bookshop	too-old	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
8	2026-12-31 11:56:25.145073+00	\N	bookshop	despite-age	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
9	2026-12-31 11:56:25.188121+00	\N	bookshop	forgotten	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
10	2026-12-31 11:56:26.17168+00	\N	bookshop	absent	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
11	2026-12-31 11:56:26.233656+00	\N	bookshop	overruled	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
12	2026-12-31 11:56:28.520231+00	\N	bookshop	lost-by-receiver	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
13	2026-12-31 11:56:28.732322+00	\N	bookshop	lost-and-erased	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x	\N	t	\N
14	2026-12-31 11:56:30.217054+00	\N	bookshop	completed	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
16	2026-12-31 11:56:30.579531+00	\N	bookshop	result-cut	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
17	2026-12-31 11:56:30.707919+00	\N	bookshop	rejected	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
18	2026-12-31 11:56:30.815289+00	\N	bookshop	reopened	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
19	2026-12-31 11:56:30.940031+00	\N	bookshop	exhausted	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
20	2026-12-31 11:56:31.659868+00	\N	bookshop	invalid	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
21	2026-12-31 11:56:31.855711+00	\N	bookshop	parked	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
22	2026-12-31 11:56:32.058456+00	\N	bookshop	replayed	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
23	2026-12-31 11:56:32.158038+00	\N	bookshop	held	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
24	2026-12-31 11:56:32.253505+00	\N	bookshop	discarded	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
25	2026-12-31 11:56:32.339959+00	\N	bookshop	discarded-unannounced	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
26	2026-12-31 11:56:32.429537+00	\N	bookshop	cancelled	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
27	2026-12-31 11:56:32.525496+00	\N	bookshop	cancelling	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
28	2026-12-31 11:56:32.618251+00	\N	bookshop	resolved	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
29	2026-12-31 11:56:32.71882+00	\N	bookshop	resolving	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
15	2026-12-31 11:56:30.475867+00	\N	bookshop	erased	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x	\N	t	\N
30	2026-12-31 11:56:38.225473+00	\N	bookshop	charge-201	card.charge	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
31	2026-12-31 11:56:38.396623+00	\N	bookshop	charge-402	card.charge	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
32	2026-12-31 11:56:38.507657+00	\N	bookshop	charge-503-201	card.charge	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
33	2026-12-31 11:56:38.690285+00	\N	bookshop	charge-503	card.charge	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
34	2026-12-31 11:56:38.892061+00	\N	bookshop	charge-401	card.charge	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
35	2026-12-31 11:56:38.982399+00	\N	bookshop	brief-503	card.brief	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
36	2026-12-31 11:56:39.071796+00	\N	bookshop	urgent-503	card.urgent	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
37	2026-12-31 11:56:39.177092+00	\N	bookshop	mail-303	mail.send	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
38	2026-12-31 11:56:39.27324+00	\N	bookshop	mail-500	mail.send	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
39	2026-12-31 11:56:39.362891+00	\N	bookshop	mail-502	mail.send	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
40	2026-12-31 11:56:39.451668+00	\N	bookshop	mail-504	mail.send	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
41	2026-12-31 11:56:39.812251+00	\N	bookshop	packed-1-1	order.submit	customer/9	application/json	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	\N	\\x7b7d	\N	f	\N
42	2026-12-31 11:56:39.812648+00	\N	bookshop	packed-1-2	order.submit	customer/9	application/json	\\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a	\N	\\x7b7d	\N	f	\N
43	2026-12-31 11:56:39.918031+00	\N	bookshop	lost-and-noticed	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
44	2026-12-31 11:56:40.023744+00	\N	bookshop	after-the-loss	order.submit	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
45	2026-12-31 11:56:41.109281+00	\N	bookshop	hook-500-a	hook.send	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
46	2026-12-31 11:56:41.314188+00	\N	bookshop	hook-500-b	hook.send	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
47	2026-12-31 11:56:41.425924+00	\N	bookshop	hook-500-c	hook.send	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
48	2026-12-31 11:56:41.526566+00	\N	bookshop	hook-500-d	hook.send	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
54	2026-12-31 11:56:43.615586+00	\N	bookshop	paused	order.paused	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
56	2026-12-31 11:56:43.783576+00	\N	bookshop	backing-off	order.patient	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
58	2026-12-31 11:56:45.114858+00	2999-01-01 00:00:00+00	bookshop	delayed	order.submit	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
60	2026-12-31 11:56:45.375352+00	\N	bookshop	second-in-line	order.submit	customer/7	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
62	2026-12-31 11:56:45.616061+00	\N	bookshop	freed	order.submit	customer/8	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
64	2026-12-31 11:56:47.016195+00	\N	bookshop	unrouted	order.submit	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
49	2026-12-31 11:56:41.646375+00	\N	bookshop	hook-500-e	hook.send	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
50	2026-12-31 11:56:41.798965+00	\N	bookshop	hook-held	hook.send	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
51	2026-12-31 11:56:43.066403+00	\N	bookshop	kiosk/from-http	card.charge	\N	application/octet-stream	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
52	2026-12-31 11:56:43.161523+00	\N	bookshop	refund	card.refund	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	{"compensates": "charge-201"}	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	charge-201	f	\N
53	2026-12-31 11:56:43.215298+00	\N	bookshop	refund/outcome/52.3.1	card.refunded	outcome/52.3	application/json	\\x4f1d90c239a0bb44a5d0a0d6473ccd56d91b521ac6c51e584890f77d1ff7a6b4	{"compensates": "charge-201"}	\\x7b226964223a22726566756e64222c2274797065223a22636172642e726566756e64222c2264657374696e6174696f6e223a22687474703a2f2f3132372e302e302e313a34353732312f617069222c227374617465223a22636f6d706c65746564222c22617474656d707473223a312c22726561736f6e223a6e756c6c2c2264657461696c223a224854545020323031222c22737461747573223a3230312c22726573756c74223a7b2261626f7574223a2022726566756e64227d2c22726573756c745f637574223a66616c73652c2272657175657374223a7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d7d	\N	f	\N
55	2026-12-31 11:56:43.698706+00	\N	bookshop	no-agreement	order.unheard-of	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
57	2026-12-31 11:56:43.886361+00	\N	bookshop	deferred	order.deferred	\N	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
59	2026-12-31 11:56:45.249325+00	\N	bookshop	first-in-line	order.submit	customer/7	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
61	2026-12-31 11:56:45.494025+00	\N	bookshop	freeing	order.submit	customer/8	application/x-raw	\\xfa6c38930c2b365effc969c85871ca5a0f69a256131df77f4a4650c33d5d68bb	{"tenant": "é\\\\"}	\\x00fffe5c2e0d0a092722	\N	f	\N
63	2026-12-31 11:56:45.798371+00	\N	bookshop	unanswered	order.ship	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
65	2026-12-31 11:56:47.019424+00	\N	bookshop	charge-unsent	card.charge	\N	application/json	\\x21f104bc5cc8d3b321e1644211115a3c4e84bf2eb1bf3617cd70194266df01be	\N	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d	\N	f	\N
\.


--
-- Data for Name: outbox_purge_mark; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.outbox_purge_mark (sender, enqueued_at) FROM stdin;
bookshop-labels	2026-12-31 11:56:24.478671+00
\.


--
-- Data for Name: pack_size; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.pack_size (route, members) FROM stdin;
13	64
4	64
9	32
8	32
\.


--
-- Data for Name: pass; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.pass (sha256, token, kind, expires_at) FROM stdin;
\\x05baf87500cea818efc6a371a8e5024cdae85aea83f51ff947a64a1a3d4e5003	2	session	2026-12-31 23:56:43.034577+00
\\xb32a14e9751229c65ca54478edfff6eb182f1ba1ce7ff8acf9f0be6fa27e5752	3	link	2076-04-12 11:56:43.459789+00
\.


--
-- Data for Name: pause; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.pause (service, side, type, destination, since, paused_by, note) FROM stdin;
bookshop	send	order.paused	*	2026-12-31 11:56:43.533869+00	on-call	see the runbook: «é»
bookshop	receive	order.deferred	*	2026-12-31 11:56:43.596239+00	on-call	see the runbook: «é»
\.


--
-- Data for Name: purge_mark; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.purge_mark (receiver, sender, first_sent_at) FROM stdin;
bookshop	bookshop	2026-12-31 11:56:25.191457+00
\.


--
-- Data for Name: queue_depth; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.queue_depth (receiver, queue, ready, counted_at) FROM stdin;
bookshop	onceward.bookshop	0	2026-12-31 11:56:27.552287+00
bookshop	onceward.bookshop.packs	0	2026-12-31 11:56:27.552287+00
\.


--
-- Data for Name: queued; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.queued (operation, flow, due_at, route, is_check) FROM stdin;
50	7	2026-12-31 11:56:41.80324+00	6	f
\.


--
-- Data for Name: rate_limit; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.rate_limit (sender, step, next_at) FROM stdin;
bookshop	card.charge	2026-12-31 11:56:43.109762+00
\.


--
-- Data for Name: receiver; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.receiver (sender, name, check_number, next_check_at, unanswered, answered_at, inbox_window, incarnation, next_probe_at, unanswered_probes, recheck_started_at, recheck_cursor, recheck_floor, other_sender_heard_at, overruled_at) FROM stdin;
bookshop	bookshop-warehouse	1	2026-12-31 11:56:28.990259+00	0	\N	\N	\N	-infinity	0	\N	\N	\N	\N	\N
bookshop	bookshop	53	2026-12-31 11:56:46.498342+00	0	2026-12-31 11:56:46.074697+00	432000:00:00	ad08090906048040	2026-12-31 11:56:46.629617+00	0	\N	\N	\N	\N	2026-12-31 11:56:28.354671+00
\.


--
-- Data for Name: receiver_database; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.receiver_database (sender, receiver, incarnation, lineage, first_heard_at, last_heard_at, alive_at) FROM stdin;
bookshop	bookshop	earlier	earlier	2026-12-31 11:56:25.697811+00	2026-12-31 11:56:39.585327+00	2026-12-31 11:56:35.847091+00
bookshop	bookshop	ad08090906048040	62e5fa837d284adf	2026-12-31 11:56:40.076238+00	2026-12-31 11:56:45.798176+00	2026-12-31 11:56:45.745993+00
\.


--
-- Data for Name: recheck; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.recheck (operation, route, completed_at, asked_at, is_answered, is_lost, is_tombstone, sender, receiver) FROM stdin;
43	13	2026-12-31 11:56:39.96738+00	2026-12-31 11:56:41.02182+00	t	t	f	bookshop	bookshop
\.


--
-- Data for Name: relay; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.relay (instance, sender, posts, seen_at, backend, grace_until, has_stopped, refused) FROM stdin;
-7617320980683820753	bookshop	{2,3,4,5,6,7,8,9,10,11,12,13,14}	2026-12-31 11:56:23.533927+00	28385	\N	t	{}
1997198589392244271	bookshop	{2,3,4,5,6,7,8,9,10,11,12,13,15}	2026-12-31 11:56:24.024045+00	28414	\N	t	{}
-5615061248604953321	bookshop-labels	{16}	2026-12-31 11:56:24.719446+00	28447	\N	t	{}
-1327350560122843188	bookshop	{2,3,4,5,6,7,8,9,10,11,12,13,15}	2026-12-31 11:56:46.193991+00	28468	\N	f	{}
\.


--
-- Data for Name: route; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.route (key, sender, type, lane, destination, terms, post, on_outcome, agreed_at) FROM stdin;
1	bookshop	card.brief	:url	http://127.0.0.1:45721/api	{"retry": {"deadline": {"secs": 259200, "nanos": 0}, "backoff_max": {"secs": 7200, "nanos": 0}, "backoff_min": {"secs": 7200, "nanos": 0}, "max_attempts": 25}, "medium": {"http": {"replay": {"idempotent": {"dedup_window": {"secs": 60, "nanos": 0}}}, "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}	2	\N	2026-12-31 11:56:23.192149+00
2	bookshop	card.charge	:url	http://127.0.0.1:45721/api	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 2}, "medium": {"http": {"replay": {"idempotent": {"dedup_window": {"secs": 1555200000, "nanos": 0}}}, "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}	3	\N	2026-12-31 11:56:23.192149+00
3	bookshop	card.refund	:url	http://127.0.0.1:45721/api	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": {"http": {"replay": {"idempotent": {"dedup_window": {"secs": 1555200000, "nanos": 0}}}, "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}	4	card.refunded	2026-12-31 11:56:23.192149+00
4	bookshop	card.refunded	bookshop	bookshop	{"retry": {"deadline": {"secs": 259200, "nanos": 0}, "backoff_max": {"secs": 3600, "nanos": 0}, "backoff_min": {"secs": 1, "nanos": 0}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 30, "nanos": 0}}	5	\N	2026-12-31 11:56:23.192149+00
5	bookshop	card.urgent	:url	http://127.0.0.1:45721/api	{"retry": {"deadline": {"secs": 60, "nanos": 0}, "backoff_max": {"secs": 7200, "nanos": 0}, "backoff_min": {"secs": 7200, "nanos": 0}, "max_attempts": 25}, "medium": {"http": {"replay": {"idempotent": {"dedup_window": {"secs": 86400, "nanos": 0}}}, "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}	6	\N	2026-12-31 11:56:23.192149+00
6	bookshop	hook.send	:url	http://127.0.0.1:45721/api	{"retry": {"deadline": {"secs": 259200, "nanos": 0}, "backoff_max": {"secs": 7200, "nanos": 0}, "backoff_min": {"secs": 7200, "nanos": 0}, "max_attempts": 25}, "medium": {"http": {"replay": "never", "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}	7	\N	2026-12-31 11:56:23.192149+00
7	bookshop	mail.send	:url	http://127.0.0.1:45721/api	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": {"http": {"replay": "never", "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}	8	\N	2026-12-31 11:56:23.192149+00
8	bookshop	order.deferred	bookshop	bookshop	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}	9	\N	2026-12-31 11:56:23.192149+00
9	bookshop	order.patient	bookshop	bookshop	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 7200, "nanos": 0}, "backoff_min": {"secs": 7200, "nanos": 0}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}	10	\N	2026-12-31 11:56:23.192149+00
10	bookshop	order.paused	bookshop	bookshop	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}	11	\N	2026-12-31 11:56:23.192149+00
11	bookshop	order.ship	:exchange	exchange:amq.direct	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": "exchange", "timeout": {"secs": 1, "nanos": 0}}	12	\N	2026-12-31 11:56:23.192149+00
12	bookshop	order.ship	bookshop-warehouse	bookshop-warehouse	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}	12	\N	2026-12-31 11:56:23.192149+00
13	bookshop	order.submit	bookshop	bookshop	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 3}, "medium": "receiver", "timeout": {"secs": 1, "nanos": 0}}	13	\N	2026-12-31 11:56:23.192149+00
14	bookshop	parcel.book	:url	http://127.0.0.1:45721/second	{"retry": {"deadline": {"secs": 1555200000, "nanos": 0}, "backoff_max": {"secs": 0, "nanos": 200000000}, "backoff_min": {"secs": 0, "nanos": 50000000}, "max_attempts": 25}, "medium": {"http": {"replay": {"if_absent": {"settle": {"secs": 1, "nanos": 0}}}, "status_url": true}}, "timeout": {"secs": 2, "nanos": 0}}	15	\N	2026-12-31 11:56:23.767063+00
29	bookshop-labels	label.buy	:url	call:label.buy	{"retry": {"deadline": {"secs": 259200, "nanos": 0}, "backoff_max": {"secs": 3600, "nanos": 0}, "backoff_min": {"secs": 1, "nanos": 0}, "max_attempts": 25}, "medium": {"http": {"replay": "never", "status_url": false}}, "timeout": {"secs": 30, "nanos": 0}}	16	\N	2026-12-31 11:56:24.388671+00
30	bookshop-labels	label.void	:none	nowhere	{"retry": {"deadline": {"secs": 1, "nanos": 0}, "backoff_max": {"secs": 1, "nanos": 0}, "backoff_min": {"secs": 1, "nanos": 0}, "max_attempts": 1}, "medium": "exchange", "timeout": {"secs": 0, "nanos": 0}}	\N	\N	-infinity
\.


--
-- Data for Name: run_mark; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.run_mark (receiver, sender, id, runs, marked_at) FROM stdin;
bookshop	partner	marked	1	2026-12-31 11:56:22.740542+00
\.


--
-- Data for Name: token; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.token (key, service, name, role, sha256, created_at, used_at, revoked_at, has_copies) FROM stdin;
3	bookshop	auditor	reader	\\xd36fc3b26271132c3b887801423a0324aefa3fc10c01649c5816db10311248f3	2026-12-31 11:56:42.586147+00	\N	\N	f
4	bookshop	former	reader	\\x2b433d83e97a8eb0ede298f06ef234123e5ac4b1eb3f18aa62a74455cb0b7529	2026-12-31 11:56:42.671614+00	\N	2026-12-31 11:56:42.73955+00	f
5	\N	fleet	reader	\\x3eade8757eabd287a6a3952b3efef213e356138587df53e268daa1e421d8eb41	2026-12-31 11:56:42.80456+00	\N	\N	f
2	bookshop	finance	operator	\\xc0ee00bbc2aaa9c188f4a7b0a40bb868cfad82bd49e6d83da61f93ab94e13941	2026-12-31 11:56:42.516886+00	2026-12-31 11:56:42.973483+00	\N	f
1	bookshop	kiosk	sender	\\xbe7698e9d39c21ad5e62c568eb9bd81893393a1e421887b07500ac885016ee9a	2026-12-31 11:56:42.446173+00	2026-12-31 11:56:43.048765+00	\N	f
\.


--
-- Data for Name: unannounced; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.unannounced (sender, type, operation, route) FROM stdin;
bookshop-labels	label.void	6	30
\.


--
-- Data for Name: unrouted; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.unrouted (operation, not_before, sender, type, ordering_key) FROM stdin;
55	\N	bookshop	order.unheard-of	\N
64	\N	bookshop	order.submit	\N
65	\N	bookshop	card.charge	\N
\.


--
-- Data for Name: worker; Type: TABLE DATA; Schema: onceward; Owner: -
--

COPY onceward.worker (instance, name, service, role, seen_at, problems, posts, version) FROM stdin;
5400063617259345512	vm:28245	bookshop	consumer	2026-12-31 11:56:19.639516+00	{}	{1}	0.2.0
-549660477136588584	vm:28261	bookshop	consumer	2026-12-31 11:56:20.019241+00	{}	{1}	0.2.0
6642573418499829763	vm:28276	bookshop	consumer	2026-12-31 11:56:20.542682+00	{}	{1}	0.2.0
-2957212130109153807	vm:28291	bookshop	consumer	2026-12-31 11:56:21.075386+00	{}	{1}	0.2.0
5786324510140642432	vm:28306	bookshop	consumer	2026-12-31 11:56:21.59385+00	{}	{1}	0.2.0
543578166345235314	vm:28321	bookshop	consumer	2026-12-31 11:56:22.080808+00	{}	{1}	0.2.0
-5505754487334238163	vm:28337	bookshop	consumer	2026-12-31 11:56:22.334289+00	{}	{1}	0.2.0
-6457913817640617440	vm:28352	bookshop	consumer	2026-12-31 11:56:22.676374+00	{}	{1}	0.2.0
-1765088239485772343	vm:28546	bookshop	consumer	2026-12-31 11:56:36.601135+00	{}	{17,18,19,20,21,22,23}	0.2.0
-1327350560122843188	vm:28461	bookshop	relay	2026-12-31 11:56:45.190025+00	{}	{2,3,4,5,6,7,8,9,10,11,12,13,15}	0.2.0
\.


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger (id, op, body) FROM stdin;
8	forgotten	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
9	absent	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
10	overruled	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
12	despite-age	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
14	lost-by-receiver	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
15	completed	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
16	erased	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
17	result-cut	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
18	reopened	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
19	replayed	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
20	conflict	\\x00fffe5c2e0d0a092722
21	amendment	\\x00fffe5c2e0d0a092722
22	packed-1-1	\\x7b7d
23	packed-1-2	\\x7b7d
25	after-the-loss	\\x7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d
26	refund/outcome/52.3.1	\\x7b226964223a22726566756e64222c2274797065223a22636172642e726566756e64222c2264657374696e6174696f6e223a22687474703a2f2f3132372e302e302e313a34353732312f617069222c227374617465223a22636f6d706c65746564222c22617474656d707473223a312c22726561736f6e223a6e756c6c2c2264657461696c223a224854545020323031222c22737461747573223a3230312c22726573756c74223a7b2261626f7574223a2022726566756e64227d2c22726573756c745f637574223a66616c73652c2272657175657374223a7b22746f74616c223a202031322e35302c20227469746c65223a2022c38672c3b820f09fa680227d7d
\.


--
-- Data for Name: script; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.script (op, act) FROM stdin;
completed	work
erased	work
result-cut	ramble
rejected	reject
exhausted	wait
invalid	misread
parked	break
held	break
discarded	break
discarded-unannounced	break
cancelled	break
cancelling	break
resolved	break
resolving	break
replaying	break
amended	break
erased-record	break
typed-headers	break
self-retried	wait
inbox-reopened	reject
first-in-line	break
freeing	break
backing-off	wait
\.


--
-- Name: agreement_post_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.agreement_post_key_seq', 25, true);


--
-- Name: decision_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.decision_key_seq', 54, true);


--
-- Name: deferred_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.deferred_key_seq', 1, true);


--
-- Name: error_record_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.error_record_key_seq', 32, true);


--
-- Name: flow_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.flow_key_seq', 12, true);


--
-- Name: job_number_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.job_number_seq', 19, true);


--
-- Name: moved_key_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.moved_key_key_seq', 5, true);


--
-- Name: notice_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.notice_key_seq', 4, true);


--
-- Name: operation_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.operation_key_seq', 65, true);


--
-- Name: route_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.route_key_seq', 30, true);


--
-- Name: token_key_seq; Type: SEQUENCE SET; Schema: onceward; Owner: -
--

SELECT pg_catalog.setval('onceward.token_key_seq', 5, true);


--
-- Name: ledger_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.ledger_id_seq', 26, true);


--
-- Name: agreement_post agreement_post_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.agreement_post
    ADD CONSTRAINT agreement_post_pkey PRIMARY KEY (key);


--
-- Name: agreement_post agreement_post_side_is_known; Type: CHECK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE onceward.agreement_post
    ADD CONSTRAINT agreement_post_side_is_known CHECK ((side = ANY (ARRAY['send'::text, 'receive'::text]))) NOT VALID;


--
-- Name: attempt attempt_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.attempt
    ADD CONSTRAINT attempt_pkey PRIMARY KEY (operation, route, number);


--
-- Name: cause cause_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.cause
    ADD CONSTRAINT cause_pkey PRIMARY KEY (operation);


--
-- Name: decision decision_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.decision
    ADD CONSTRAINT decision_pkey PRIMARY KEY (key);


--
-- Name: deferred deferred_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.deferred
    ADD CONSTRAINT deferred_pkey PRIMARY KEY (key);


--
-- Name: delivery delivery_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (operation, route);


--
-- Name: delivery delivery_state_is_known; Type: CHECK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE onceward.delivery
    ADD CONSTRAINT delivery_state_is_known CHECK ((state = ANY (ARRAY['pending'::text, 'sent'::text, 'published'::text, 'completed'::text, 'rejected'::text, 'cancelled'::text, 'failed'::text, 'uncertain'::text]))) NOT VALID;


--
-- Name: delivery delivery_turn_is_known; Type: CHECK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE onceward.delivery
    ADD CONSTRAINT delivery_turn_is_known CHECK ((turn = ANY (ARRAY['waiting'::text, 'holding'::text]))) NOT VALID;


--
-- Name: delivery delivery_why_is_known; Type: CHECK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE onceward.delivery
    ADD CONSTRAINT delivery_why_is_known CHECK ((why = ANY (ARRAY['transient'::text, 'absent'::text, 'never_arrived'::text, 'unknown'::text, 'lost_by_receiver'::text, 'operator'::text, 'operator_despite_age'::text, 'exhausted'::text, 'deadline'::text, 'replay_not_allowed'::text, 'dedup_window_over'::text, 'parked'::text, 'held'::text, 'too_old'::text, 'refused'::text, 'redirected'::text, 'sender_restored'::text, 'url_changed'::text, 'erased'::text, 'cancelling'::text, 'resolving'::text, 'by_hand'::text, 'unverified'::text]))) NOT VALID;


--
-- Name: erasure_match erasure_match_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.erasure_match
    ADD CONSTRAINT erasure_match_pkey PRIMARY KEY (filter, service, sender, id);


--
-- Name: error_message error_message_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.error_message
    ADD CONSTRAINT error_message_pkey PRIMARY KEY (record);


--
-- Name: error_record error_record_owner_is_known; Type: CHECK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE onceward.error_record
    ADD CONSTRAINT error_record_owner_is_known CHECK ((owner = ANY (ARRAY['sender'::text, 'receiver'::text, 'operator'::text, 'nobody'::text]))) NOT VALID;


--
-- Name: error_record error_record_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.error_record
    ADD CONSTRAINT error_record_pkey PRIMARY KEY (key);


--
-- Name: error_record error_record_state_is_known; Type: CHECK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE onceward.error_record
    ADD CONSTRAINT error_record_state_is_known CHECK ((state = ANY (ARRAY['open'::text, 'resolved'::text, 'discarded'::text]))) NOT VALID;


--
-- Name: evidence evidence_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.evidence
    ADD CONSTRAINT evidence_pkey PRIMARY KEY (operation, route, attempt, is_check, answer);


--
-- Name: failure failure_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.failure
    ADD CONSTRAINT failure_pkey PRIMARY KEY (record, number);


--
-- Name: flow flow_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.flow
    ADD CONSTRAINT flow_pkey PRIMARY KEY (key);


--
-- Name: flow flow_value_sender_step_lane_key; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.flow
    ADD CONSTRAINT flow_value_sender_step_lane_key UNIQUE (value, sender, step, lane);


--
-- Name: inbox inbox_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (receiver, sender, id);


--
-- Name: inbox inbox_state_is_known; Type: CHECK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE onceward.inbox
    ADD CONSTRAINT inbox_state_is_known CHECK ((state = ANY (ARRAY['completed'::text, 'rejected'::text, 'cancelled'::text]))) NOT VALID;


--
-- Name: job job_key_key; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.job
    ADD CONSTRAINT job_key_key UNIQUE (key);


--
-- Name: job job_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (number);


--
-- Name: migration migration_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (version);


--
-- Name: moved_key moved_key_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.moved_key
    ADD CONSTRAINT moved_key_pkey PRIMARY KEY (sender, key);


--
-- Name: notice notice_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.notice
    ADD CONSTRAINT notice_pkey PRIMARY KEY (receiver, key);


--
-- Name: operation operation_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.operation
    ADD CONSTRAINT operation_pkey PRIMARY KEY (key);


--
-- Name: operation operation_sender_id_key; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.operation
    ADD CONSTRAINT operation_sender_id_key UNIQUE (sender, id);


--
-- Name: outbox_purge_mark outbox_purge_mark_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.outbox_purge_mark
    ADD CONSTRAINT outbox_purge_mark_pkey PRIMARY KEY (sender);


--
-- Name: pack_size pack_size_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.pack_size
    ADD CONSTRAINT pack_size_pkey PRIMARY KEY (route);


--
-- Name: pass pass_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.pass
    ADD CONSTRAINT pass_pkey PRIMARY KEY (sha256);


--
-- Name: pause pause_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.pause
    ADD CONSTRAINT pause_pkey PRIMARY KEY (service, side, type, destination);


--
-- Name: pause pause_side_is_known; Type: CHECK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE onceward.pause
    ADD CONSTRAINT pause_side_is_known CHECK ((side = ANY (ARRAY['send'::text, 'receive'::text]))) NOT VALID;


--
-- Name: purge_mark purge_mark_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.purge_mark
    ADD CONSTRAINT purge_mark_pkey PRIMARY KEY (receiver, sender);


--
-- Name: queue_depth queue_depth_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.queue_depth
    ADD CONSTRAINT queue_depth_pkey PRIMARY KEY (receiver, queue);


--
-- Name: queued queued_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.queued
    ADD CONSTRAINT queued_pkey PRIMARY KEY (operation, route);


--
-- Name: rate_limit rate_limit_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.rate_limit
    ADD CONSTRAINT rate_limit_pkey PRIMARY KEY (sender, step);


--
-- Name: receiver_database receiver_database_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.receiver_database
    ADD CONSTRAINT receiver_database_pkey PRIMARY KEY (sender, receiver, incarnation);


--
-- Name: receiver receiver_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.receiver
    ADD CONSTRAINT receiver_pkey PRIMARY KEY (sender, name);


--
-- Name: recheck recheck_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.recheck
    ADD CONSTRAINT recheck_pkey PRIMARY KEY (operation, route);


--
-- Name: relay relay_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.relay
    ADD CONSTRAINT relay_pkey PRIMARY KEY (instance);


--
-- Name: route route_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.route
    ADD CONSTRAINT route_pkey PRIMARY KEY (key);


--
-- Name: route route_sender_type_lane_key; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.route
    ADD CONSTRAINT route_sender_type_lane_key UNIQUE (sender, type, lane);


--
-- Name: run_mark run_mark_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.run_mark
    ADD CONSTRAINT run_mark_pkey PRIMARY KEY (receiver, sender, id);


--
-- Name: token token_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (key);


--
-- Name: token token_sha256_key; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.token
    ADD CONSTRAINT token_sha256_key UNIQUE (sha256);


--
-- Name: unannounced unannounced_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.unannounced
    ADD CONSTRAINT unannounced_pkey PRIMARY KEY (sender, type, operation, route);


--
-- Name: unrouted unrouted_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.unrouted
    ADD CONSTRAINT unrouted_pkey PRIMARY KEY (sender, type, operation);


--
-- Name: worker worker_pkey; Type: CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.worker
    ADD CONSTRAINT worker_pkey PRIMARY KEY (instance);


--
-- Name: script script_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.script
    ADD CONSTRAINT script_pkey PRIMARY KEY (op);


--
-- Name: agreement_post_by_step; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX agreement_post_by_step ON onceward.agreement_post USING btree (service, side, step, key);


--
-- Name: cause_by_id; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX cause_by_id ON onceward.cause USING btree (sender, id);


--
-- Name: decision_by_id; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX decision_by_id ON onceward.decision USING btree (id) WHERE (id IS NOT NULL);


--
-- Name: decision_by_record; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX decision_by_record ON onceward.decision USING btree (record) WHERE (record IS NOT NULL);


--
-- Name: deferred_by_id; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX deferred_by_id ON onceward.deferred USING btree (receiver, sender, id);


--
-- Name: deferred_due; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX deferred_due ON onceward.deferred USING btree (receiver, type, due_at, key) WHERE (due_at > '-infinity'::timestamp with time zone);


--
-- Name: delivery_due; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX delivery_due ON onceward.delivery USING btree (route, state, due_at, operation) WHERE (due_at IS NOT NULL);


--
-- Name: delivery_holding; Type: INDEX; Schema: onceward; Owner: -
--

CREATE UNIQUE INDEX delivery_holding ON onceward.delivery USING btree (line) WHERE (turn = 'holding'::text);


--
-- Name: delivery_stopped; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX delivery_stopped ON onceward.delivery USING btree (operation) WHERE (state = ANY (ARRAY['failed'::text, 'uncertain'::text]));


--
-- Name: delivery_waiting; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX delivery_waiting ON onceward.delivery USING btree (line, operation) WHERE (turn = 'waiting'::text);


--
-- Name: error_record_by_amended; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX error_record_by_amended ON onceward.error_record USING btree (amends) WHERE (amends IS NOT NULL);


--
-- Name: error_record_by_group; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX error_record_by_group ON onceward.error_record USING btree (error_group, key);


--
-- Name: error_record_by_id; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX error_record_by_id ON onceward.error_record USING btree (id);


--
-- Name: error_record_closed; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX error_record_closed ON onceward.error_record USING btree (receiver, closed_at) WHERE (closed_at IS NOT NULL);


--
-- Name: error_record_open; Type: INDEX; Schema: onceward; Owner: -
--

CREATE UNIQUE INDEX error_record_open ON onceward.error_record USING btree (receiver, sender, id, type, sha256, identified) WHERE (state = 'open'::text);


--
-- Name: error_record_replaying; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX error_record_replaying ON onceward.error_record USING btree (receiver, replay_at, key) WHERE (replay_at IS NOT NULL);


--
-- Name: flow_open; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX flow_open ON onceward.flow USING btree (post) WHERE (open_since IS NOT NULL);


--
-- Name: flow_ready; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX flow_ready ON onceward.flow USING btree (sender, step, lane, is_full, ready_at, key) WHERE (ready_at IS NOT NULL);


--
-- Name: inbox_by_age; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX inbox_by_age ON onceward.inbox USING btree (receiver, settled_at) WHERE (settled_at > '-infinity'::timestamp with time zone);


--
-- Name: job_holding; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX job_holding ON onceward.job USING btree (number) WHERE has_held_members;


--
-- Name: job_unfinished; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX job_unfinished ON onceward.job USING btree (number) WHERE (finished_at IS NULL);


--
-- Name: operation_by_compensated; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX operation_by_compensated ON onceward.operation USING btree (sender, compensates) WHERE (compensates IS NOT NULL);


--
-- Name: queued_in_order; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX queued_in_order ON onceward.queued USING btree (flow, is_check, due_at, operation);


--
-- Name: recheck_by_receiver; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX recheck_by_receiver ON onceward.recheck USING btree (sender, receiver, is_answered, asked_at);


--
-- Name: unrouted_by_key; Type: INDEX; Schema: onceward; Owner: -
--

CREATE INDEX unrouted_by_key ON onceward.unrouted USING btree (sender, ordering_key, operation) WHERE (ordering_key IS NOT NULL);


--
-- Name: agreement_post append_only; Type: TRIGGER; Schema: onceward; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON onceward.agreement_post FOR EACH STATEMENT EXECUTE FUNCTION onceward._forbid_change();


--
-- Name: decision append_only; Type: TRIGGER; Schema: onceward; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON onceward.decision FOR EACH STATEMENT EXECUTE FUNCTION onceward._forbid_change();


--
-- Name: operation forget; Type: TRIGGER; Schema: onceward; Owner: -
--

CREATE TRIGGER forget AFTER DELETE ON onceward.operation REFERENCING OLD TABLE AS purged FOR EACH STATEMENT EXECUTE FUNCTION onceward._forget_operations();


--
-- Name: operation mark_purge; Type: TRIGGER; Schema: onceward; Owner: -
--

CREATE TRIGGER mark_purge AFTER DELETE ON onceward.operation REFERENCING OLD TABLE AS purged FOR EACH STATEMENT EXECUTE FUNCTION onceward._mark_outbox_purge();


--
-- Name: operation refuse_damage; Type: TRIGGER; Schema: onceward; Owner: -
--

CREATE TRIGGER refuse_damage BEFORE UPDATE OF sha256, headers ON onceward.operation FOR EACH ROW EXECUTE FUNCTION onceward._refuse_damage();


--
-- Name: agreement_post agreement_post_reply_to_fkey; Type: FK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.agreement_post
    ADD CONSTRAINT agreement_post_reply_to_fkey FOREIGN KEY (reply_to) REFERENCES onceward.agreement_post(key);


--
-- Name: error_message error_message_record_fkey; Type: FK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.error_message
    ADD CONSTRAINT error_message_record_fkey FOREIGN KEY (record) REFERENCES onceward.error_record(key) ON DELETE CASCADE;


--
-- Name: failure failure_record_fkey; Type: FK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.failure
    ADD CONSTRAINT failure_record_fkey FOREIGN KEY (record) REFERENCES onceward.error_record(key) ON DELETE CASCADE;


--
-- Name: pass pass_token_fkey; Type: FK CONSTRAINT; Schema: onceward; Owner: -
--

ALTER TABLE ONLY onceward.pass
    ADD CONSTRAINT pass_token_fkey FOREIGN KEY (token) REFERENCES onceward.token(key) ON DELETE CASCADE;


--
-- Name: FUNCTION begin_handler(ticket text); Type: ACL; Schema: onceward; Owner: -
--

REVOKE ALL ON FUNCTION onceward.begin_handler(ticket text) FROM PUBLIC;


--
-- Name: FUNCTION cancel(sender text, id text); Type: ACL; Schema: onceward; Owner: -
--

REVOKE ALL ON FUNCTION onceward.cancel(sender text, id text) FROM PUBLIC;


--
-- Name: FUNCTION complete_handler(result text); Type: ACL; Schema: onceward; Owner: -
--

REVOKE ALL ON FUNCTION onceward.complete_handler(result text) FROM PUBLIC;


--
-- Name: FUNCTION enqueue(sender text, type text, id text, payload bytea, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text); Type: ACL; Schema: onceward; Owner: -
--

REVOKE ALL ON FUNCTION onceward.enqueue(sender text, type text, id text, payload bytea, ordering_key text, not_before timestamp with time zone, headers jsonb, content_type text) FROM PUBLIC;


--
-- Name: FUNCTION enqueue_many(sender text, types text[], ids text[], payloads bytea[], ordering_keys text[], not_before timestamp with time zone[], headers jsonb[], content_types text[]); Type: ACL; Schema: onceward; Owner: -
--

REVOKE ALL ON FUNCTION onceward.enqueue_many(sender text, types text[], ids text[], payloads bytea[], ordering_keys text[], not_before timestamp with time zone[], headers jsonb[], content_types text[]) FROM PUBLIC;


--
-- Name: FUNCTION outcome(sender text, id text); Type: ACL; Schema: onceward; Owner: -
--

REVOKE ALL ON FUNCTION onceward.outcome(sender text, id text) FROM PUBLIC;


--
-- PostgreSQL database dump complete
--


