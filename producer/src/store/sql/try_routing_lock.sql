-- Tries to take a sender's routing lock, and reads the version of the terms and the time.
--
-- Relays exclude each other with the second lock. The first is the one that relays of release 0.1.0
-- take, exclusively. We share it, so that one of us can hold it for its whole session to keep them
-- from routing by outdated terms, while the rest of us go on.
-- $1 sender
select pg_try_advisory_xact_lock_shared(hashtextextended('onceward.route/' || $1, 0))
        and pg_try_advisory_xact_lock(hashtextextended('onceward.routing/' || $1, 0)),
    (select coalesce(max(key), 0) from onceward.agreement_post where terms is not null),
    now(),
    -- Whoever holds the lock holds up the other relays, so a frozen or slow holder is cut off soon.
    set_config('idle_in_transaction_session_timeout', '5s', true),
    set_config('statement_timeout', '10s', true)
