-- The example service's database, for psql. Compose runs this when PostgreSQL first starts.
create database example;
\connect example
create table invoices (number bigserial primary key, op text not null, total int not null);
