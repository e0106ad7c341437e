create table stock (
    tenant text not null default current_setting('app.tenant'),
    item text not null,
    available int not null check (available >= 0),
    primary key (tenant, item)
);

alter table stock enable row level security, force row level security;
create policy own_rows on stock using (tenant = current_setting('app.tenant'));
