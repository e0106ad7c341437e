-- Finds a page of the types that have unrouted operations, each with its oldest operation.
-- It skips from type to type, so a million operations of a type with no agreement cost one probe.
-- $1 sender, $2 the type after which the page starts, $3 page size, $4 types that are always wanted
with recursive page as (
    (select type, operation, 1 as number from onceward.unrouted
     where sender = $1 and type > $2 order by type, operation limit 1)
    union all
    select next.*, page.number + 1 from page, lateral (
        select type, operation from onceward.unrouted u
        where u.sender = $1 and u.type > page.type order by type, operation limit 1
    ) next
    where page.number < $3
), found as materialized (
    select type, operation from page
    union
    -- These must not wait while thousands of other types take their turns.
    select oldest.* from unnest($4::text[]) named (type), lateral (
        select type, operation from onceward.unrouted u
        where u.sender = $1 and u.type = named.type order by operation limit 1
    ) oldest
    where $2 <> '' or exists (select from page where number = $3)
)
select array(select type from found) as kinds, array(select operation from found) as oldest,
    coalesce((select type from page where number = $3), '') as resume_after,
    (select min(key) from onceward.moved_key where sender = $1) is not null as has_changed_keys
