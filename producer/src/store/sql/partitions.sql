-- Starts demote_heads.sql and promote_heads.sql. The deliveries with one ordering key and one
-- destination form a partition, which the column `line` names. Only its head (`turn = 'holding'`)
-- may be sent.
--
-- Each partition costs several lookups, so a destination key that no route has is left out. That is
-- checked only for a sender that has few routes.
-- $1 sender, $2 ordering keys, $3 the destination keys that are not receivers' names
with some_routes as materialized (
    select lane collate "default" from onceward.route where sender = $1 limit 100
), destination as materialized (
    select lane from unnest($3::text[]) lane
    where lane = any(array(select lane from some_routes)) or (select count(*) from some_routes) = 100
    union all
    select name collate "default" from onceward.receiver where sender = $1
), partition as (
    select ordering_key, $1 || '/' || lane || '/' || ordering_key as name
    from unnest($2::text[]) ordering_key, destination
),
