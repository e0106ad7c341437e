//! Measures the ceiling: the same payloads through a quorum queue, with no database on either side.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use futures_util::future::try_join_all;
use lapin::options::BasicAckOptions;

use crate::Bench;
use crate::work::{Order, payload};
use crate::workers::plain;

/// Operations a second, when each message carries `pack` of them.
pub(super) async fn rate(bench: &Bench, count: i64, pack: usize) -> Result<f64> {
    let batch = if pack == 1 { 1000 } else { 64 };
    let (scratch, url) = (bench.servers.scratch(), bench.servers.amqp_url());
    let queue = scratch.broker_name("bare");
    plain::declare(url, &queue).await?;
    let (out, back) = (plain::connect(url).await?, plain::connect(url).await?);
    let channel = plain::confirming(&out).await?;
    let mut deliveries = plain::subscribe(&back, &queue, 2 * batch as u16).await?;
    let message = |first: i64| {
        let members: Vec<_> = (first..=count).take(pack).map(payload).collect();
        (format!("order-{first}"), members.concat())
    };
    let messages: Vec<_> = (1..=count).step_by(pack).map(message).collect();

    let started = Instant::now();
    let consuming = tokio::spawn(async move {
        let mut last = 0;
        while last < count {
            let delivery = deliveries.try_next().await?.context("the queue has gone")?;
            for order in serde_json::Deserializer::from_slice(&delivery.data).into_iter::<Order>() {
                last += 1;
                ensure!(order?.n == last, "order {last} is missing");
            }
            if delivery.delivery_tag % (batch as u64 / 4) == 0 || last == count {
                delivery.ack(BasicAckOptions { multiple: true }).await?;
            }
        }
        Ok(())
    });
    // One batch is published while the one before is confirmed.
    let mut unconfirmed = Vec::new();
    for batch in messages.chunks(batch).chain([&[][..]]) {
        let publishes = batch.iter().map(|(id, body)| plain::publish(&channel, &queue, id, body));
        let earlier = std::mem::replace(&mut unconfirmed, try_join_all(publishes).await?);
        let confirms = try_join_all(earlier).await?;
        ensure!(confirms.iter().all(|confirm| confirm.is_ack()), "the broker nacked a message");
    }
    consuming.await??;
    Ok(count as f64 / started.elapsed().as_secs_f64())
}
