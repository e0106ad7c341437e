-- Logs what has been learned about attempts. The first event that is not a check's answer becomes
-- the attempt's outcome. Later ones are kept as evidence, and a repeated one is only counted.
-- $1 to $7 the columns of `event`
with event as (
    select * from unnest($1::bigint[], $2::integer[], $3::integer[], $4::boolean[], $5::boolean[], $6::text[], $7::text[])
    with ordinality e (operation, route, attempt, is_check, is_silence, answer, detail, index)
), ended as (
    update onceward.attempt a set outcome = first.answer, detail = first.detail, ended_at = now()
    from (
        select distinct on (operation, route, attempt) * from event where not is_check
        order by operation, route, attempt, index
    ) first
    where (a.operation, a.route, a.number) = (first.operation, first.route, first.attempt) and a.outcome is null
    returning first.index
)
insert into onceward.evidence as e (operation, route, attempt, is_check, answer, detail, times, first_at, last_at)
select operation, route, attempt, is_check, answer, max(detail), count(*),
    -- The microseconds keep the receipts of one transaction in the order in which they arrived.
    now() + case when is_check then 0 else min(index) - 1 end * interval '1 microsecond', now()
from event where not is_silence and index not in (select index from ended)
group by 1, 2, 3, 4, 5
on conflict (operation, route, attempt, is_check, answer)
do update set times = e.times + excluded.times, last_at = now(), detail = excluded.detail
