//! The work that every contender does: an order of 256 bytes, and one insert for its effect.

use serde::{Deserialize, Serialize};

pub(crate) const KIND: &str = "order.submit";
pub(crate) const EFFECT: &str = "insert into ledger (n, total) values ($1, $2)";

/// The ledger has no unique key, so that a doubled effect shows. A negative total is poison.
pub(crate) const RECEIVER_TABLES: &str = "
    create table ledger (n bigint, total integer check (total >= 0), at timestamptz default clock_timestamp());
    create table inbox (id text primary key);
    create table accounts (id integer primary key, balance bigint not null default 0);
    insert into accounts select generate_series(0, 999)";

/// `payload(n, total)` is an [`Order`] as JSON, for one of 1,000 accounts in no particular order.
pub(crate) const SENDER_TABLES: &str = r#"
    create table outbox (key bigserial primary key, id text, payload bytea, sent_at timestamptz);
    create index on outbox (key) where sent_at is null;
    create function payload(n bigint, total integer) returns text language sql as $$
        select rpad(format('{"n":%s,"account":%s,"total":%s,"note":"', n, abs(hashint8(n) % 1000), total), 254, 'x') || '"}'
    $$"#;

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub(crate) n: i64,
    pub(crate) account: i32,
    pub(crate) total: i32,
    note: String,
}

/// The same payload as `payload(n, 1)` gives in SQL, except for its account.
pub(crate) fn payload(n: i64) -> Vec<u8> {
    let start = format!(r#"{{"n":{n},"account":{},"total":1,"note":""#, n % 1000);
    format!(r#"{start:x<254}"}}"#).into_bytes()
}
