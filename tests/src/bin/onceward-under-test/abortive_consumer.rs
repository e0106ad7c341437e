//! A Rust service whose handler aborts the process on a negative total, and is slow on the rest.
//!
//! Its argument is the service's name.

use std::env;

use anyhow::Context;
use onceward_consumer::{Consumer, Failure, Message, Tx};
use serde_json::Value;

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn main() -> anyhow::Result<()> {
    let service = env::args().nth(2).context("no service name")?;
    let pool = sqlx::PgPool::connect(&env::var("DATABASE_URL")?).await?;
    let consumer = Consumer::new(service, pool).handle(onceward_tests::KIND, book);
    Ok(consumer.run(&env::var("AMQP_URL")?, std::future::pending::<()>()).await?)
}

async fn book(tx: &mut Tx<'_>, order: Message<Value>) -> Result<(), Failure> {
    let insert = sqlx::query("insert into ledger (op) select $1 from pg_sleep(0.05)");
    insert.bind(order.id()).execute(&mut **tx).await?;
    if order["total"].as_i64() < Some(0) {
        std::process::abort();
    }
    Ok(())
}
