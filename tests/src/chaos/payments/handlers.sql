-- The handlers of billing and shipping. What an order causes follows from its number, which is its
-- `total`. The checker works the same rules out by itself, in checker/payments.rs.
--
-- The harness replaces the two names in braces.

-- Has no unique key, which would hide a doubled effect.
create table outcome (id bigserial, op text not null, total int);

-- Enqueues a request to the endpoint. Its ID is derived from the order's, and the three replay rules
-- take turns.
create function pay(kind text, suffix text, total int, card text default 'good') returns boolean
language sql as $$
    select onceward.enqueue(
        '{service}',
        kind || '.' || (array['never', 'idempotent', 'if_absent'])[total / {charge_every} % 3 + 1],
        'op-' || total || suffix,
        jsonb_build_object('amount', total, 'card', card))
$$;

create function bill(op text, payload jsonb, metadata jsonb) returns bigint language plpgsql as $$
declare
    entry bigint := fussy(op, payload, metadata);
    total int := payload->>'total';
begin
    if total % {charge_every} = 0 then
        perform pay('charge', '-charge', total,
            case when total / {charge_every} % 13 = 5 then 'declined' else 'good' end);
    end if;
    if total % 4 = 2 or payload ? 'key' then
        perform onceward.enqueue('{service}', 'shipment.book', op || '-shipment',
            jsonb_build_object('total', total), ordering_key => payload->>'key');
    end if;
    return entry;
end $$;

-- Books each final outcome of a charge. Some completed charges cause a fee.
create function settle(payload jsonb) returns void language plpgsql as $$
declare
    state text := payload->>'state';
    total int := split_part(payload->>'id', '-', 2);
begin
    if state not in ('failed', 'uncertain') then
        insert into outcome (op, total) values (payload->>'id' || '-' || state, total);
    end if;
    if state = 'completed' and total / {charge_every} % 4 = 0 then
        perform pay('purchase', '-fee', total);
    end if;
end $$;

create function ship(op text, payload jsonb) returns void language plpgsql as $$
declare
    total int := payload->>'total';
begin
    insert into ledger (op, total) values (op, total);
    if total % {charge_every} = 2 then
        perform pay('purchase', '-label', total);
    end if;
end $$;

-- Does not read the payload, so it also takes the orders that are poison to billing.
create function archive(op text) returns void language sql as $$
    insert into ledger (op, total) values (op || '-copy', split_part(op, '-', 2)::int)
$$;
