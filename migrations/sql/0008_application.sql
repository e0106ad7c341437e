-- What an application calls besides the first forms of onceward.enqueue.

-- Some drivers send bytes with no type, spelled in hex. PostgreSQL takes that for text, so the
-- spelling would be stored in place of the bytes.
create function onceward._text_payload(payload text, content_type text) returns bytea
language plpgsql stable as $$
begin
    if starts_with(payload, E'\\x') and payload ~ '^..([0-9A-Fa-f]{2})*$'
        and (content_type is null or content_type not ilike 'text/%')
    then
        raise exception 'onceward.enqueue: payload looks like bytes that were sent as text; cast it with ::bytea, or give it a text/ content_type'
            using errcode = 'OW002', column = 'payload';
    end if;
    return convert_to(payload, 'UTF8');
end
$$;

-- Every role that could call the next function before must still be able to.
grant execute on function onceward._text_payload to public;

create or replace function onceward.enqueue(
    sender text, type text, id text, payload text,
    ordering_key text default null, not_before timestamptz default null,
    headers jsonb default null, content_type text default null
) returns boolean
language sql as $$
    select onceward.enqueue($1, $2, $3, onceward._text_payload($4, $8), $5, $6, $7, coalesce($8, 'application/json'))
$$;

-- JSON cannot be mistaken for bytes, so these two skip that check.
create or replace function onceward.enqueue(
    sender text, type text, id text, payload json,
    ordering_key text default null, not_before timestamptz default null,
    headers jsonb default null, content_type text default null
) returns boolean
language sql as $$
    select onceward.enqueue($1, $2, $3, convert_to($4::text, 'UTF8'), $5, $6, $7, coalesce($8, 'application/json'))
$$;

create or replace function onceward.enqueue(
    sender text, type text, id text, payload jsonb,
    ordering_key text default null, not_before timestamptz default null,
    headers jsonb default null, content_type text default null
) returns boolean
language sql as $$
    select onceward.enqueue($1, $2, $3, convert_to($4::text, 'UTF8'), $5, $6, $7, coalesce($8, 'application/json'))
$$;

-- These forms take an ID or an ordering key of any type, such as uuid or bigint, and headers as
-- json. They must never make a call ambiguous. Where several forms fit, PostgreSQL picks the one
-- with more `text` parameters, so each step away from the plain forms gives one up for this domain.
create domain onceward._text as text;

do $$
declare
    form record;
begin
    for form in
        select * from unnest(array['bytea', 'text', 'json', 'jsonb']) payload,
            unnest(array['text default null', 'anyelement']) ordering_key,
            (values ('text', 'jsonb'), ('onceward._text', 'json')) pair (sender, headers)
    loop
        execute format($form$
            create function onceward.enqueue(
                sender %s, type onceward._text, id anycompatible, payload %s,
                ordering_key %s, not_before timestamptz default null,
                headers %s default null, content_type text default null
            ) returns boolean
            language sql as 'select onceward.enqueue($1::text, $2::text, $3::text, $4, $5::text, $6, $7::jsonb, $8)'
        $form$, form.sender, form.payload, form.ordering_key, form.headers);
    end loop;
end
$$;

-- Does what `enqueue` would do for each element of the arrays in turn, with one insert for all.
-- An error's detail says which operation caused it.
create function onceward.enqueue_many(
    sender text, types text[], ids text[], payloads bytea[],
    ordering_keys text[] default null, not_before timestamptz[] default null,
    headers jsonb[] default null, content_types text[] default null
) returns boolean[]
language plpgsql security definer
set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan
as $$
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

-- As with `enqueue`, the other types of payload are labelled as JSON unless the caller says otherwise.
create function onceward.enqueue_many(
    sender text, types text[], ids text[], payloads text[],
    ordering_keys text[] default null, not_before timestamptz[] default null,
    headers jsonb[] default null, content_types text[] default null
) returns boolean[]
language sql as $$
    select onceward.enqueue_many($1, $2, $3,
        array(select onceward._text_payload(payload, content_type)
              from unnest($4, $8) g (payload, content_type) limit coalesce(cardinality($4), 0)),
        $5, $6, $7,
        array(select coalesce(content_type, 'application/json')
              from unnest(coalesce($8, array_fill(null::text, array[coalesce(cardinality($3), 0)]))) content_type))
$$;

create function onceward.enqueue_many(
    sender text, types text[], ids text[], payloads json[],
    ordering_keys text[] default null, not_before timestamptz[] default null,
    headers jsonb[] default null, content_types text[] default null
) returns boolean[]
language sql as $$ select onceward.enqueue_many($1, $2, $3, $4::text[], $5, $6, $7, $8) $$;

create function onceward.enqueue_many(
    sender text, types text[], ids text[], payloads jsonb[],
    ordering_keys text[] default null, not_before timestamptz[] default null,
    headers jsonb[] default null, content_types text[] default null
) returns boolean[]
language sql as $$ select onceward.enqueue_many($1, $2, $3, $4::text[], $5, $6, $7, $8) $$;

-- A result as jsonb, which refuses a NUL, half a surrogate pair and very deep nesting. Such a result
-- becomes a string that holds its JSON text, as it does for `on_outcome`.
create function onceward._result_as_jsonb(result text) returns jsonb
language plpgsql stable strict as $$
begin
    return result::jsonb;
exception when data_exception or program_limit_exceeded or feature_not_supported then
    return to_jsonb(result);
end
$$;

-- Where an operation stands at each destination. Until a relay has routed it, it has one row with
-- no destination.
create function onceward.outcome(sender text, id text)
returns table (destination text, state text, reason text, result jsonb, result_cut boolean)
language plpgsql stable security definer set search_path = pg_catalog, pg_temp as $$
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

-- Gives each of these operations that is still unrouted one cancelled delivery to "nowhere".
create function onceward._cancel_unrouted(operations bigint[])
returns table (operation bigint, route integer)
language plpgsql as $$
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

-- Whether it is certain that this delivery has never left.
create function onceward._has_not_left(d onceward.delivery) returns boolean
language sql immutable
return d.attempt = 0 and d.state in ('pending', 'failed') and not d.in_doubt;

-- A cancellation that a person has forced proves nothing.
create function onceward._is_surely_cancelled(d onceward.delivery) returns boolean
language sql immutable
return d.state = 'cancelled' and d.why is distinct from 'unverified';

-- Cancels an operation in the caller's transaction, at all of its destinations or at none. True
-- means that it will never take effect.
--
-- A relay commits an attempt before it sends anything, and to do so it must first delete the row in
-- `unrouted` or lock the delivery. This does the same, so exactly one of the two wins.
create function onceward.cancel(sender text, id text) returns boolean
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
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

-- As with `enqueue`, an ID may be of any type.
create function onceward.outcome(sender onceward._text, id anycompatible)
returns table (destination text, state text, reason text, result jsonb, result_cut boolean)
language sql stable as $$ select * from onceward.outcome($1::text, $2::text) $$;

create function onceward.cancel(sender onceward._text, id anycompatible) returns boolean
language sql as $$ select onceward.cancel($1::text, $2::text) $$;

-- Results are only for the roles that are granted them.
revoke execute on function onceward.outcome(text, text) from public;

-- Whoever may enqueue gets the rest of a producer's rights.
do $$
declare
    functions constant text :=
        'onceward.enqueue_many(text, text[], text[], bytea[], text[], timestamptz[], jsonb[], text[]),
         onceward.cancel(text, text)';
    producer text;
begin
    execute format('revoke execute on function %s from public', functions);
    for producer in
        select case when grantee = 0 then 'public' else grantee::regrole::text end
        from pg_proc, aclexplode(proacl)
        where oid = 'onceward.enqueue(text, text, text, bytea, text, timestamptz, jsonb, text)'::regprocedure
    loop
        execute format('grant execute on function %s to %s', functions, producer);
    end loop;
end
$$;
