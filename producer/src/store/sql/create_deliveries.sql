-- Takes the oldest unrouted operations of each type, and gives each a delivery on every route of
-- its type. Where the route has a due time and the operation is small, unordered and not delayed,
-- the delivery is created as `sent` and its content is returned, for the caller to log its attempt.
-- The ordering keys that may have a new head are returned too, in rows that have no route.
--
-- Three columns keep the names of release 0.1.0. `lane` is the destination key, `line` names the
-- partition (one ordering key at one destination), and `turn` says whether a delivery is its head.
--
-- $1 sender, $2 types, $3 the first key to take of each, $4 operations to take of each,
-- $5 to $9 the columns of `route` below, $10 the size limit, $11 changed keys to take
with taken as (
    -- Deleting by ctid reads each row directly, whatever the planner believes about the table.
    delete from onceward.unrouted where ctid = any(array(
        select oldest.ctid from unnest($2::text[], $3::bigint[]) start (type, first), lateral (
            select u.ctid from onceward.unrouted u
            where u.sender = $1 and u.type = start.type and u.operation >= start.first
                -- An application may be cancelling it, and its transaction must hold up no other.
                and (u.xmax = '0' or exists (select from onceward.unrouted where ctid = u.ctid for update skip locked))
            order by u.operation limit $4
        ) oldest
        -- Only types that have a route are taken. Any other operation would be deleted from
        -- `unrouted` without getting a delivery, and so be lost.
        where start.type = any($6::text[])))
    returning *
), routed as materialized (
    select t.operation, t.not_before, t.ordering_key, route.*, o.*, o.id is not null as is_sent
    from unnest($5::integer[], $6::text[], $7::text[], $8::timestamptz[], $9::timestamptz[])
        with ordinality route (route, type, lane, lease_ends_at, due_at, route_number)
    join taken t using (type)
    left join lateral (
        select id, enqueued_at, content_type, headers, payload,
            -- A damaged hash in an old row must not fail the whole batch.
            case when octet_length(sha256) = 32 then sha256 else sha256(payload) end as sha256
        from onceward.operation
        where key = t.operation and not erased and was_escaped is null
            and octet_length(payload) + coalesce(octet_length(headers::text), 0) <= $10
            and route.due_at is not null and t.ordering_key is null and t.not_before is null
        -- The limit keeps this a lookup by key for each row, and not a join.
        limit 1
    ) o on true
), pending as (
    insert into onceward.delivery (operation, route, due_at, line, turn)
    select operation, route, case when ordering_key is null then greatest(now(), not_before) end,
        $1 || '/' || lane || '/' || ordering_key, case when ordering_key is not null then 'waiting' end
    from routed where not is_sent
), sent as (
    insert into onceward.delivery
        (operation, route, state, attempt, spent, first_sent_at, budget_from, lease_ends_at, due_at)
    select operation, route, 'sent', 1, 1, now(), now(), lease_ends_at, due_at from routed where is_sent
), changed_keys as (
    delete from onceward.moved_key where ctid = any(array(
        select ctid from onceward.moved_key where sender = $1 order by key limit $11))
    returning ordering_key
)
select enqueued_at, content_type, headers, payload, operation, route_number, id, sha256, ordering_key from routed
union all
select null, null, null, null, null, null, null, null, ordering_key from changed_keys
