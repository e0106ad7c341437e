-- Gives a role the rights of a producer, a reader, an app, a worker or an operator.
do $$
declare
    rights constant text := '{rights}';
    grantee constant text := '{role}';
    schema_owner constant name := (select tableowner from pg_tables
                                   where schemaname = 'onceward' and tablename = 'migration');
    relation name;
    allowed text;
begin
    if not exists (select from pg_roles where rolname = grantee) then
        raise exception 'there is no role "%"; create it first, or check its case', grantee;
    elsif not pg_has_role(schema_owner, 'usage') then
        -- GRANT itself would only warn.
        raise exception 'only "%", which owns the onceward tables, can grant rights', schema_owner;
    end if;

    execute format('grant usage on schema onceward to %I', grantee);
    if rights = 'reader' then
        execute format('grant execute on function onceward.outcome(text, text) to %I', grantee);
        return;
    end if;
    execute format('grant execute on function
        onceward.enqueue(text, text, text, bytea, text, timestamptz, jsonb, text),
        onceward.enqueue_many(text, text[], text[], bytea[], text[], timestamptz[], jsonb[], text[]),
        onceward.cancel(text, text)
        to %I', grantee);
    if rights = 'app' then
        execute format('grant execute on function
            onceward.begin_handler(text), onceward.complete_handler(text) to %I', grantee);
    end if;
    if rights in ('producer', 'app') then
        return;
    end if;

    for relation in select tablename from pg_tables where schemaname = 'onceward' loop
        allowed := case
            when relation = 'migration' then 'select'
            when relation in ('agreement_post', 'decision') then 'select, insert'
            when rights = 'worker' and relation in ('token', 'pass') then null
            when rights = 'worker' and relation = 'pause' then 'select'
            when rights = 'operator' and relation = 'worker' then 'select'
            when rights = 'operator' and relation = 'attempt' then 'select, update, delete'
            else 'select, insert, update, delete'
        end;
        continue when allowed is null;
        execute format('grant %s on onceward.%I to %I', allowed, relation, grantee);
    end loop;
    execute format('grant execute on all functions in schema onceward to %I', grantee);

    -- For what later migrations add.
    execute format('alter default privileges for role %I in schema onceward
        grant select, insert, update, delete on tables to %I', schema_owner, grantee);
    execute format('alter default privileges for role %I in schema onceward
        grant execute on functions to %I', schema_owner, grantee);
end
$$;
