//! Onceward's relay and consumer, as a service would run them from Rust.

use std::env;
use std::future::pending;
use std::time::Duration;

use anyhow::Result;
use onceward_consumer::{Consumer, Failure, Health, Message, Receive, Retention, Tx};
use onceward_producer::{Relay, Step};
use sqlx::PgPool;

use crate::contender::{Handler, Mode};
use crate::work::{EFFECT, KIND, Order};

pub(super) async fn relay(mode: Mode, pool: PgPool, amqp_url: &str) -> Result<()> {
    let relay = Relay::new(env::var("BENCH_SENDER")?, pool)
        .send(KIND, Step::new().to(env::var("BENCH_RECEIVER")?))
        .retention(retention(mode));
    tokio::spawn(announce(relay.health()));
    Ok(relay.run(amqp_url, pending::<()>()).await?)
}

pub(super) async fn consume(mode: Mode, pool: PgPool, amqp_url: &str) -> Result<()> {
    let book = async move |tx: &mut Tx<'_>, order: Message<Order>| {
        sqlx::query(EFFECT).bind(order.n).bind(order.total).execute(&mut **tx).await?;
        if let Some(rows) = mode.shared_rows {
            let credit = sqlx::query("update accounts set balance = balance + $1 where id = $2");
            credit.bind(order.total).bind(order.account % rows).execute(&mut **tx).await?;
        }
        Ok::<_, Failure>(())
    };
    let consumer = Consumer::new(env::var("BENCH_RECEIVER")?, pool).retention(retention(mode));
    let consumer = match mode.handler {
        Handler::Single => consumer.handle(KIND, book),
        Handler::Group => consumer.handle_with(KIND, Receive::new().group(64), book),
        Handler::Batch => consumer.handle_batch(KIND, Receive::new(), book_all),
    };
    tokio::spawn(announce(consumer.health()));
    Ok(consumer.run(amqp_url, pending::<()>()).await?)
}

async fn book_all(tx: &mut Tx<'_>, orders: Vec<Message<Order>>) -> Result<(), Failure> {
    let (numbers, totals): (Vec<_>, Vec<_>) =
        orders.iter().map(|order| (order.n, order.total)).unzip();
    let insert = sqlx::query("insert into ledger (n, total) select * from unnest($1, $2)");
    insert.bind(numbers).bind(totals).execute(&mut **tx).await?;
    Ok(())
}

fn retention(mode: Mode) -> Retention {
    match mode.retention_seconds.map(Duration::from_secs) {
        Some(window) => Retention::default().operations(window).attempt_logs(window).inbox(window),
        None => Retention::default(),
    }
}

async fn announce(health: Health) {
    while !health.is_ready() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    println!("ready");
}
