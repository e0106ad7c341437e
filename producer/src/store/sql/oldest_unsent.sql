-- The key of a sender's oldest operation that has had no attempt, or null in a UTF8 database.
-- An ordered delivery that waits has no due time, but it comes after a head or an unrouted operation.
-- $1 sender
select case when current_setting('server_encoding') = 'SQL_ASCII' then least(
    (select min(operation) from onceward.unrouted where sender = $1),
    (select min(operation) from onceward.delivery where turn = 'holding'),
    (select min(first.operation) from onceward.route r, lateral (
        -- `+ 0` stops the planner from looking for the minimum along the primary key.
        select min(d.operation + 0) as operation from onceward.delivery d
        where d.route = r.key and d.state = 'pending' and d.due_at is not null
     ) first where r.sender = $1)
) end
