//! Measures the ceiling: the same payloads through a quorum queue, with no database on either side.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use futures_util::future::try_join_all;
use lapin::options::BasicAckOptions;

use crate::Bench;
use crate::work::{Order, payload};
use crate::workers::plain;

const BATCH: usize = 1000;
const ACK_EVERY: i64 = 250;

pub(super) async fn rate(bench: &Bench, count: i64) -> Result<f64> {
    let (scratch, url) = (bench.servers.scratch(), bench.servers.amqp_url());
    let queue = scratch.broker_name("bare");
    plain::declare(url, &queue).await?;
    let (out, back) = (plain::connect(url).await?, plain::connect(url).await?);
    let channel = plain::confirming(&out).await?;
    let mut deliveries = plain::subscribe(&back, &queue, 2 * BATCH as u16).await?;
    let orders: Vec<_> = (1..=count).map(|n| (format!("order-{n}"), payload(n))).collect();

    let started = Instant::now();
    let consuming = tokio::spawn(async move {
        for n in 1..=count {
            let delivery = deliveries.try_next().await?.context("the queue has gone")?;
            ensure!(
                serde_json::from_slice::<Order>(&delivery.data)?.n == n,
                "order {n} is missing"
            );
            if n % ACK_EVERY == 0 || n == count {
                delivery.ack(BasicAckOptions { multiple: true }).await?;
            }
        }
        Ok(())
    });
    // One batch is published while the one before is confirmed.
    let mut unconfirmed = Vec::new();
    for batch in orders.chunks(BATCH).chain([&[][..]]) {
        let publishes = batch.iter().map(|(id, body)| plain::publish(&channel, &queue, id, body));
        let earlier = std::mem::replace(&mut unconfirmed, try_join_all(publishes).await?);
        let confirms = try_join_all(earlier).await?;
        ensure!(confirms.iter().all(|confirm| confirm.is_ack()), "the broker nacked a message");
    }
    consuming.await??;
    Ok(count as f64 / started.elapsed().as_secs_f64())
}
