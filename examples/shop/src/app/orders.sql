create table customers (
    tenant text not null default current_setting('app.tenant'),
    name text primary key,
    webhook_url text not null,
    webhook_secret text not null
);

create table orders (
    tenant text not null default current_setting('app.tenant'),
    number int not null,
    state text not null default 'placed',
    primary key (tenant, number)
);

-- `force` makes the policies hold for the tables' owner too.
alter table customers enable row level security, force row level security;
alter table orders enable row level security, force row level security;
create policy own_rows on customers using (tenant = current_setting('app.tenant'));
create policy own_rows on orders using (tenant = current_setting('app.tenant'));
