-- What an app calls around its handlers.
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
