-- Replaces text that is not valid UTF-8 with escapes, in the operations of one range of keys and
-- wherever that text has been copied. Returns the first key after the range, if there is one.
-- $1 sender, $2 first key, $3 the key at which the range ends
with unreadable as materialized (
    select key, id, type, ordering_key, headers from (
        select *, concat_ws(' ', id, type, ordering_key, headers) as text
        from onceward.operation where key >= $2 and key < $3
        -- `offset 0` keeps the condition on the sender from drawing the planner to another index.
        offset 0
    ) page
    -- The pattern spares plain ASCII the cost of the function's exception handler.
    where sender = $1 and case when text ~ '[^ -~]' then onceward._readable(text) <> text end
), operations as (
    update onceward.operation o
    set was_escaped = true, type = onceward._readable(o.type), ordering_key = onceward._readable(o.ordering_key),
        id = onceward._readable(o.id) || case when exists (
            select from onceward.operation other
            where other.sender = $1 and other.id = onceward._readable(o.id) and other.key <> o.key
        ) then '#' || o.key else '' end,
        headers = (
            select jsonb_object_agg(onceward._readable(name), onceward._readable(value))
            from jsonb_each_text(o.headers) header (name, value))
    where o.key = any(array(select key from unreadable))
), unrouted as (
    update onceward.unrouted u
    set type = onceward._readable(u.type), ordering_key = onceward._readable(u.ordering_key)
    from unreadable where (u.sender, u.type, u.operation) = ($1, unreadable.type, unreadable.key)
)
select min(key) from onceward.operation where key >= $3
