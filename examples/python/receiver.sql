-- The tables of receiver.py.

create table inbox (
    sender text,
    id text,
    type text,
    sha256 text,
    attempt integer not null,
    answer jsonb not null,
    -- Kept for a message that has not been applied.
    body bytea,
    primary key (sender, id, type, sha256)
);

create table if not exists ledger (id bigserial, op text not null, total integer);
