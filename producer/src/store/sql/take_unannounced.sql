-- Takes a batch of the cancellations whose types have terms in force.
-- $1 sender, $2 the types with a step of their own, $3 whether `*` has terms, $4 batch size
-- Deleting by ctid reads each row directly, whatever the planner believes about the table.
delete from onceward.unannounced where ctid = any(array(
    select * from (select ctid from onceward.unannounced where $3 and sender = $1 limit $4) any_type
    union all
    select first.ctid from unnest($2::text[]) named (type), lateral (
        select ctid from onceward.unannounced where not $3 and sender = $1 and type = named.type limit $4
    ) first
    limit $4))
returning operation, route
