//! The outbox and inbox as they are usually described, with 16 workers a side.

use std::env;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use lapin::{Channel, Consumer};
use sqlx::PgPool;
use tokio::task::JoinSet;

use super::{Side, plain};
use crate::work::{EFFECT, Order};

const WORKERS: usize = 16;

pub(super) async fn run(side: Side, pool: PgPool, amqp_url: &str) -> Result<()> {
    let (connection, queue) = (plain::connect(amqp_url).await?, env::var("BENCH_QUEUE")?);
    let mut workers = JoinSet::new();
    for _ in 0..WORKERS {
        let (pool, queue) = (pool.clone(), queue.clone());
        match side {
            Side::Relay => workers.spawn(relay(pool, plain::confirming(&connection).await?, queue)),
            Side::Consumer => {
                workers.spawn(consume(pool, plain::subscribe(&connection, &queue, 16).await?))
            }
        };
    }
    println!("ready");
    workers.join_next().await.context("no workers")??
}

async fn relay(pool: PgPool, channel: Channel, queue: String) -> Result<()> {
    loop {
        let mut tx = pool.begin().await?;
        let unsent = "select key, id, payload from outbox where sent_at is null
            order by key limit 100 for update skip locked";
        let rows: Vec<(i64, String, Vec<u8>)> = sqlx::query_as(unsent).fetch_all(&mut *tx).await?;
        for (key, id, payload) in &rows {
            ensure!(plain::publish(&channel, &queue, id, payload).await?.await?.is_ack(), "nacked");
            let sent = sqlx::query("update outbox set sent_at = now() where key = $1");
            sent.bind(key).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        if rows.is_empty() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

async fn consume(pool: PgPool, mut deliveries: Consumer) -> Result<()> {
    while let Some(delivery) = deliveries.try_next().await? {
        let id = delivery.properties.message_id().as_ref().context("no ID")?;
        let order: Order = serde_json::from_slice(&delivery.data)?;
        let mut tx = pool.begin().await?;
        let inbox = sqlx::query("insert into inbox values ($1) on conflict do nothing");
        if inbox.bind(id.as_str()).execute(&mut *tx).await?.rows_affected() == 1 {
            sqlx::query(EFFECT).bind(order.n).bind(order.total).execute(&mut *tx).await?;
        }
        tx.commit().await?;
        delivery.ack(Default::default()).await?;
    }
    Ok(())
}
