-- Lists the deliveries that could follow each head in a run: those that wait directly behind it, up
-- to the first that must not leave with it. That is one of another type, one that is not pending,
-- is delayed or is too large, or one that an unrouted operation with the same key comes before.
--
-- promote_heads.sql says why the lookups by key are written as ranges.
-- $1 and $2 the heads' keys, $3 the most followers of each, $4 and $5 the most bytes of a member and a run
with head as materialized (
    select wanted.*, d.line, o.bytes, (
        select u.operation from onceward.unrouted u
        where u.sender = o.sender and u.ordering_key between o.ordering_key and o.ordering_key
        order by u.ordering_key, u.operation limit 1) as first_unrouted
    from unnest($1::bigint[], $2::integer[], $3::bigint[]) with ordinality wanted (operation, route, most, number),
    lateral (
        select line from onceward.delivery where operation = wanted.operation and route = wanted.route limit 1
    ) d, lateral (
        select sender, ordering_key, octet_length(payload) + coalesce(octet_length(headers::text), 0) as bytes
        from onceward.operation where key = wanted.operation limit 1
    ) o
    where o.bytes <= $4
)
select head.number, behind.operation, behind.route from head, lateral (
    select d.operation, d.route,
        bool_and(
            d.route = head.route and d.state = 'pending' and d.operation > head.operation
            and (d.operation > head.first_unrouted or o.not_before > now()) is not true and o.bytes <= $4
        ) over so_far and head.bytes + sum(o.bytes) over so_far <= $5 as may_follow
    from (
        select d.operation, d.route, d.state from onceward.delivery d
        where d.turn = 'waiting' and d.line between head.line and head.line
        order by d.line, d.operation limit head.most
    ) d, lateral (
        select not_before, octet_length(payload) + coalesce(octet_length(headers::text), 0) as bytes
        from onceward.operation where key = d.operation limit 1
    ) o
    window so_far as (order by d.operation rows unbounded preceding)
) behind
where behind.may_follow
order by head.number, behind.operation
