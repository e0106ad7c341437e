-- Gives time to reconnect to the other relays that were running when any relay last reported.
--
-- A relay gets that once for each silence, or else relays that keep restarting could keep a dead
-- one's terms in force for ever. It gets it again only after a gap in which no relay reported.
-- $1 sender, $2 the caller, $3 the grace, $4 the length of such a gap, or null for never again,
-- $5 the silence after which a relay is gone
update onceward.relay set grace_until = now() + $3
where instance = any(array(
    select instance
    from onceward.relay r, (select max(seen_at) as at from onceward.relay where sender = $1) last_report
    where sender = $1 and instance <> $2 and not has_stopped
        and greatest(seen_at, grace_until) > last_report.at - $5::interval
        and (grace_until is null or last_report.at < now() - $4::interval)
    -- Relays that reconnect together lock the rows in the same order.
    order by instance for update of r))
