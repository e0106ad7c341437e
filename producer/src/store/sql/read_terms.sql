-- The latest terms in each of a sender's threads, and the posts with the given keys.
-- $1 sender, $2 keys
with latest as materialized (
    select array(
        select max(key) from onceward.agreement_post
        where service = $1 and side = 'send' and terms is not null group by step) as keys,
        onceward._outcome_types($1) as outcome_types
)
select p.key, p.step, p.reply_to, p.terms, p.body, p.key = any(latest.keys) as is_latest,
    p.step = any(latest.outcome_types) as is_for_outcomes,
    -- A relay of release 0.1.0 posts its terms again if it restarts beside newer relays. Such a post
    -- ranks as the first of the identical posts that this release has made in a row.
    case when p.terms -> 'on_outcome' is not null then p.key else (
        with legacy as (
            select e.key, (e.terms, e.body) = (p.terms, p.body) as is_identical
            from onceward.agreement_post e
            where (e.service, e.side, e.step) = (p.service, p.side, p.step) and e.key <= p.key
                and e.terms is not null and e.terms -> 'on_outcome' is null and e.reply_to is null
        )
        select coalesce(min(key), p.key) from legacy
        where key > coalesce((select max(key) from legacy where not is_identical), 0)
    ) end as rank
from latest join onceward.agreement_post p on p.key = any(latest.keys || $2::bigint[])
where p.service = $1 and p.side = 'send' and p.terms is not null
