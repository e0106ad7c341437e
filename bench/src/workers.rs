//! The contenders' relays and consumers, each in a process of its own.

mod onceward;
pub(crate) mod plain;
mod textbook;

use std::env;

use anyhow::{Result, bail};
use sqlx::postgres::PgPoolOptions;

use crate::contender::Contender;

/// The configuration with which the `onceward` binary does the same work.
pub(crate) fn sql_handler(group: Option<u32>) -> String {
    let sql = "insert into ledger (n, total) values (($2->>'n')::bigint, ($2->>'total')::int)";
    format!("sql = {sql:?}\n{}", group.map(|size| format!("group = {size}")).unwrap_or_default())
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Side {
    Relay,
    Consumer,
}

/// Prints a line once it is ready, and runs until it is killed.
pub(crate) async fn run(side: Side, contender: Contender) -> Result<()> {
    let pool = PgPoolOptions::new().max_connections(16).test_before_acquire(false);
    let (pool, url) = (pool.connect(&env::var("DATABASE_URL")?).await?, env::var("AMQP_URL")?);
    match (contender, side) {
        (Contender::Textbook, side) => textbook::run(side, pool, &url).await,
        (Contender::Onceward(mode), Side::Relay) => onceward::relay(mode, pool, &url).await,
        (Contender::Onceward(mode), Side::Consumer) => onceward::consume(mode, pool, &url).await,
        _ => bail!("it has a program of its own"),
    }
}
