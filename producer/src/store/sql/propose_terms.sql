-- Returns the post that first stated a relay's terms for one step, and makes it if they are new.
-- They are not new if they are in force, or if a relay has had them within the restart window.
-- A relay that did not stop cleanly gets a day, because a long outage may have kept it away.
-- $1 sender, $2 step, $3 terms, $4 the terms in words, $5 author, $6 restart window
with thread as (
    select * from onceward.agreement_post
    where service = $1 and side = 'send' and step = $2 and terms is not null
), known as (
    select max(key) as key from thread
    where terms = $3 and body = $4 and (
        key = (select coalesce(reply_to, key) from thread order by key desc limit 1)
        or exists (
            select from onceward.relay r
            where r.sender = $1 and thread.key = any(r.posts)
                and r.seen_at > now() - case when r.has_stopped then $6 else interval '1 day' end))
), posted as (
    insert into onceward.agreement_post (service, side, step, terms, body, author)
    select $1, 'send', $2, $3, $4, $5 from known where key is null
    returning key
)
select coalesce((select key from posted), (select key from known))
