-- Writes back locked deliveries, and tells the router which ordering keys may have a new head.
-- $1 to $17 the columns of `n`, $18 and $19 the senders and ordering keys that have changed
with moved as (
    insert into onceward.moved_key (sender, ordering_key) select * from unnest($18::text[], $19::text[])
)
update onceward.delivery d
set state = n.state, attempt = n.attempt, spent = n.spent, in_doubt = n.in_doubt,
    first_sent_at = n.first_sent_at, budget_from = n.budget_from, lease_ends_at = n.lease_ends_at,
    due_at = n.due_at, why = n.why, detail = n.detail, outcomes = n.outcomes, turn = n.turn,
    reopened_after = n.reopened_after,
    result = case when n.state = d.state then d.result else n.result end,
    result_cut = case when n.state = d.state then d.result_cut else n.result_cut end,
    changed_at = case when n.state = d.state then d.changed_at else now() end
from unnest(
    $1::bigint[], $2::integer[], $3::text[], $4::integer[], $5::integer[], $6::boolean[],
    $7::timestamptz[], $8::timestamptz[], $9::timestamptz[], $10::timestamptz[], $11::text[],
    $12::text[], $13::integer[], $14::text[], $15::text[], $16::boolean[], $17::integer[]
) n (operation, route, state, attempt, spent, in_doubt, first_sent_at, budget_from,
    lease_ends_at, due_at, why, detail, outcomes, turn, result, result_cut, reopened_after)
where (d.operation, d.route) = (n.operation, n.route)
