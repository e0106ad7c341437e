-- Who may use the console and the HTTP API. Secrets are random and only their SHA-256 is kept, so
-- a backup lets nobody in.

create table onceward.token (
    key bigint generated always as identity primary key,
    -- Null for every service in this database.
    service text collate "C",
    -- Not unique, so that a token can be replaced while the old one still works.
    name text collate "C" not null,
    role text not null check (role in ('sender', 'reader', 'operator')),
    sha256 bytea not null unique,
    created_at timestamptz not null default now(),
    used_at timestamptz,
    revoked_at timestamptz
);

-- A browser's session, or a link that can be traded for one. Each dies with its token.
create table onceward.pass (
    sha256 bytea primary key,
    token bigint not null references onceward.token on delete cascade,
    kind text not null check (kind in ('session', 'link')),
    expires_at timestamptz not null
);
