-- Posts a consumer's terms again in each thread whose latest terms no running consumer has.
-- $1 receiver, $2 the consumer's own posts, $3 how long a silent worker counts as running,
-- $4 this worker.
with running as materialized (
    select posts from onceward.worker where service = $1 and role = 'consumer' and seen_at > now() - $3
), in_use as materialized (
    select step, terms, body from onceward.agreement_post
    where key = any(array(select unnest(posts) from running)) and service = $1 and side = 'receive'
)
insert into onceward.agreement_post (service, side, step, terms, body, author)
select own.service, own.side, own.step, own.terms, own.body, $4
from onceward.agreement_post own, lateral (
    select at, terms, body from onceward.agreement_post
    where service = $1 and side = 'receive' and step = own.step and terms is not null
    order by key desc limit 1
) latest
where own.key = any($2) and own.service = $1 and own.side = 'receive' and own.terms is not null
    and (latest.terms, latest.body) <> (own.terms, own.body)
    -- A consumer that is starting has posted its terms, and will report itself a moment later.
    and latest.at < now() - interval '5 seconds'
    -- A consumer of release 0.1.0 reports no posts, so the latest terms could be its own.
    and (select bool_and(posts <> '{}') from running)
    and (own.step, latest.terms, latest.body) not in (select * from in_use)
