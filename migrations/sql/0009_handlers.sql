-- Shorter ways through a handler's transaction. Release 0.1.0 keeps using _claim and _complete.
--
-- PL/pgSQL prepares each expression anew in every transaction, so the functions that run once in
-- a transaction use few of them.

-- _claim for a single message. It also names the message as the cause of what the transaction
-- enqueues. If it is given the hash, it writes the inbox row too, which suits a handler that has
-- no result: that saves a statement at the end.
create function onceward._claim_one(
    receiver text, sender text, id text, type text, first_sent timestamptz, hash bytea,
    cause text, traceparent text, tracestate text
) returns boolean
language plpgsql
set plan_cache_mode = force_generic_plan
set enable_seqscan = off
set jit = off
as $$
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

-- Has no row if the admission rule would certainly let a first attempt run. The planner merges this
-- into the calling statement, so the inbox and the purge mark are read in one snapshot.
create function onceward._obstacles(receiver text, sender text, id text, type text, first_sent timestamptz)
returns setof boolean
language sql stable as $$
    select true from onceward.inbox i where i.receiver = $1 and i.sender = $2 and i.id = $3
    union all
    select true from onceward.error_record e where e.id = $3
    union all
    select true from onceward.purge_mark m where m.receiver = $1 and m.sender = $2 and m.first_sent_at >= $5
    union all
    select true from onceward.pause p
    where p.service = $1 and p.side = 'receive' and (p.type = $4 or p.type = '*')
$$;

-- Writes the inbox row of a single message.
create function onceward._complete_one(
    receiver text, sender text, id text, type text, first_sent timestamptz, hash bytea,
    result text, is_cut boolean
) returns boolean
language plpgsql as $$
begin
    insert into onceward.inbox (receiver, sender, id, type, first_sent_at, sha256, result, result_cut, state)
    values ($1, $2, $3, $4, $5, $6, $7, $8, 'completed');
    return found;
end
$$;

-- Runs a SQL handler for one message, and returns the first column of its first row as JSON.
--
-- The consumer has prepared the handler's statement in its session, and `command` is an EXECUTE of
-- it. That command takes no parameters, and its text is logged with any error, so it reads the
-- message from settings. `columns` is 0 if there is no result to keep.
create function onceward._run_statement(
    command text, columns integer, id text, payload text, metadata text, bytes bytea
) returns text
language plpgsql as $$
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

-- A SQL handler's whole transaction, for a message that arrives for the first time. It returns null
-- if the message may not be new. Otherwise it returns 'applied' or 'cut', the result, and the
-- seconds that all of this took without the commit.
--
-- It needs no guard, because no statement can end a transaction from inside a function.
create function onceward._apply(
    receiver text, sender text, id text, type text, first_sent timestamptz, hash bytea,
    cause text, traceparent text, tracestate text,
    command text, columns integer, payload text, metadata text, bytes bytea, own_role text
) returns text[]
language plpgsql as $$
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

-- The first part of a result that is too large to keep, as a JSON string of at most 64 KiB.
create function onceward._cut(result text) returns text
language plpgsql as $$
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

-- Runs a SQL handler for the members of a group, in order, and returns their results. It stops early
-- once they have together taken `time_limit`. `is_slow` says that the last took that long by itself.
--
-- The member's number goes into the command, so that the context of an error names the culprit.
create function onceward._run_group(
    command text, columns integer, ids text[], payloads text[], metadata text[], bytes bytea[],
    causes text[], traceparents text[], tracestates text[], own_role text, time_limit interval,
    out results text[], out is_slow boolean
)
language plpgsql as $$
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

-- A SQL handler's whole transaction, for a group whose members all arrive for the first time. The
-- results are null if a member may not be new. Like `_apply`, it needs no guard.
--
-- Two errors are for the consumer alone, and roll the group back. OW040 gives the number of a member
-- that was slow. OW041 says where something was enqueued whose cause is not known.
create function onceward._apply_group(
    receiver text, sender text, types text[], first_sent timestamptz[], hashes bytea[], first_cause text,
    command text, columns integer, ids text[], payloads text[], metadata text[], bytes bytea[],
    causes text[], traceparents text[], tracestates text[], own_role text, time_limit interval,
    out results text[], out cuts boolean[], out seconds float8
)
language plpgsql as $$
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

-- The data type in the error tells the consumer that its message is JSON. Release 0.1.0 stores it as
-- a string.
create function onceward.reject(body json) returns void
language plpgsql as $$
begin
    raise exception using errcode = 'OW010', message = coalesce(body::text, '"rejected"'), datatype = 'json';
end
$$;

create function onceward.reject(body jsonb) returns void
language sql as $$ select onceward.reject($1::json) $$;

comment on function onceward.reject(json) is 'In a handler: rejects the operation, with this body as its result.';
comment on function onceward.reject(jsonb) is 'In a handler: rejects the operation, with this body as its result.';

-- The rest of this file is what an app calls around its handlers.
--
-- The consumer gives the app a ticket with each message. To the app it is opaque text. It is a JSON
-- object in base64, so that no client encoding can change an ID on the way:
--   database                  What _database() returns for the consumer.
--   receiver, sender, id, type, sha256, first_sent
--                             The inbox row to write. A ticket without an ID only checks the database.
--   cause, traceparent, tracestate
--                             What the handler's follow-ups inherit.
--   state                     What _operation_state() returned when the consumer admitted the
--                             message. Without it, the handler runs only if nothing is known.
--   record, has_run_mark      What to close together with the inbox row.
--   timeout, check_interval   Settings that free the locks of an app that is frozen or dead.
--
-- Every setting here is local to the transaction, so none reaches the application's other work.

-- Tells this database from every other, and from itself before a restart or a restore. It is far
-- cheaper than _incarnation(), because it is read in every handler's transaction.
create function onceward._database() returns text
language sql stable as $$
    select extract(epoch from pg_catalog.pg_postmaster_start_time())::text
        || '/' || 'onceward.inbox'::regclass::oid::text || '/' || pg_catalog.current_database()::text
$$;

-- Takes the operation's lock, and returns a hash of all that the admission rule reads. It returns
-- null if another session has the lock. While the hash stays the same, so does the rule's verdict.
create function onceward._operation_state(receiver text, sender text, id text, first_sent timestamptz)
returns text
language sql as $$
    select encode(sha256(convert_to(jsonb_build_array(
        known.state, known.attempt, known.deferred, known.purged_up_to >= $4,
        array(select unnest(known.paused) order by 1),
        array(select r - 'retry_after_ms' from jsonb_array_elements(known.records::jsonb) r order by r -> 'key')
    )::text, 'UTF8')), 'hex')
    from onceward._look_up($1, array[$2], array[$3], false) known
    where known.locked
$$;

create function onceward.begin_handler(ticket text) returns boolean
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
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

create function onceward.complete_handler(result text) returns boolean
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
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

-- The inbox row, if this very operation is completed. The consumer reads it on a connection that has
-- the planner settings of the handlers, where a plan for an empty inbox could otherwise be kept.
create function onceward._completed(receiver text, sender text, id text, type text, hash bytea)
returns table (result text, result_cut boolean)
language plpgsql stable
set plan_cache_mode = force_generic_plan
set enable_seqscan = off
set jit = off
as $$
begin
    return query
    select i.result, i.result_cut from onceward.inbox i
    where i.receiver = $1 and i.sender = $2 and i.id = $3 and i.type = $4 and i.sha256 = $5 and i.state = 'completed';
end
$$;

create function onceward.test_ticket(receiver text, sender text, type text, id text, payload bytea) returns text
language sql stable strict as $$
    select encode(convert_to(jsonb_build_object(
        'database', onceward._database(), 'receiver', $1, 'sender', $2, 'type', $3, 'id', $4,
        'sha256', encode(sha256($5), 'hex'),
        'cause', jsonb_build_object('receiver', $1, 'sender', $2, 'id', $4, 'may_repeat', false)::text
    )::text, 'UTF8'), 'base64')
$$;

comment on function onceward.begin_handler(text)
    is 'In an app: takes the lock of the ticket''s operation. True if its handler may run in this transaction.';
comment on function onceward.complete_handler(text)
    is 'In an app: writes the inbox row with this JSON as the result, and lets the transaction commit.';
comment on function onceward.test_ticket(text, text, text, text, bytea)
    is 'For tests of an app: a ticket for the first delivery of this message.';

-- These two write the inbox with their owner's rights. Workers have them by their default privileges.
revoke execute on function onceward.begin_handler(text), onceward.complete_handler(text) from public;
