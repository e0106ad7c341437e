-- Moves the start of each deadline that ran during a pause, so that the pause costs no retry time.
-- $1 sender, $2 type or *, $3 destination or *, $4 when the pause began
update onceward.delivery set budget_from = budget_from + (now() - greatest(budget_from, $4))
where (operation, route) in (
    select d.operation, d.route from onceward.delivery d join onceward.route r on r.key = d.route
    where r.sender = $1 and $2 in (r.type, '*') and $3 in (r.destination, '*')
        and d.state in ('pending', 'sent') and d.due_at is not null and d.budget_from is not null
    order by 1, 2 for update of d)
