//! Taps some of the messages to the first receiver, packs among them, and publishes two exact copies
//! of each. One copy races its original, and the other comes late. A sample of the tapped attempts
//! is kept, so that the report can look for them in the sender's attempt log.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::StreamExt;
use lapin::message::Delivery;
use lapin::options::{BasicConsumeOptions, QueueDeclareOptions};
use lapin::{Channel, Connection};
use sha2::{Digest, Sha256};
use tokio::time::{sleep, timeout};

use super::load::ID_PREFIX;
use super::progress::Progress;
use super::testbed::Testbed;

const MESSAGES_PER_ROUND: usize = 100;
const OPERATIONS_PER_COPY: u32 = 50;

/// An attempt, as it went over the wire.
pub(super) struct SeenAttempt {
    pub(super) id: String,
    pub(super) attempt: u64,
    pub(super) sha256: String,
}

impl SeenAttempt {
    /// Returns `None` for a message that the load did not enqueue, such as a status check.
    fn of(Delivery { properties, data, .. }: &Delivery) -> Option<Self> {
        let headers = properties.headers().as_ref()?.inner();
        let header = |name| Some(headers.get(name)?.as_long_string()?.to_string());
        let id = header("onceward-id")?;
        id.strip_prefix(ID_PREFIX)?.parse::<u32>().ok()?;
        Some(Self {
            id,
            attempt: header("onceward-attempt")?.parse().ok()?,
            sha256: hex::encode(Sha256::digest(data)),
        })
    }
}

pub(super) async fn run(testbed: &Testbed, progress: &Progress) -> Infallible {
    let service = &testbed.billing().service;
    let (exchanges, mut earlier) = ([service.queue(), service.packs_queue()], Vec::new());
    loop {
        sleep(Duration::from_millis(500)).await;
        if progress.duplicates.get() * OPERATIONS_PER_COPY > progress.intended.get() {
            continue;
        }
        let round = async {
            let connection = testbed.broker.connect().await?;
            let channel = connection.create_channel().await?;
            let tapped = tap(&connection, &exchanges).await?;
            let attempts = tapped.iter().filter_map(SeenAttempt::of);
            progress.seen_attempts.borrow_mut().extend(attempts.max_by_key(|it| it.attempt));
            let copies = publish(&channel, tapped.iter().chain(&earlier)).await?;
            progress.duplicates.update(|duplicates| duplicates + copies);
            earlier = tapped;
            anyhow::Ok(connection.close(200, "done".into()).await?)
        };
        // The faults hit this client too, so a round may fail.
        let _ = timeout(Duration::from_secs(10), round).await;
    }
}

async fn tap(connection: &Connection, exchanges: &[String]) -> lapin::Result<Vec<Delivery>> {
    let channel = connection.create_channel().await?;
    let exclusive = QueueDeclareOptions { exclusive: true, ..Default::default() };
    let queue =
        channel.queue_declare("".into(), exclusive, Default::default()).await?.name().clone();
    let no_ack = BasicConsumeOptions { no_ack: true, ..Default::default() };
    let tapped =
        channel.basic_consume(queue.clone(), "".into(), no_ack, Default::default()).await?;
    for exchange in exchanges {
        let (queue, exchange) = (queue.clone(), exchange.as_str().into());
        channel
            .queue_bind(queue, exchange, "".into(), Default::default(), Default::default())
            .await?;
    }
    let tapped: Vec<_> =
        tapped.take(MESSAGES_PER_ROUND).take_until(sleep(Duration::from_secs(2))).collect().await;
    channel.queue_delete(queue, Default::default()).await?;
    tapped.into_iter().collect()
}

/// Returns how many the broker confirmed.
async fn publish(
    channel: &Channel,
    messages: impl Iterator<Item = &Delivery>,
) -> lapin::Result<u32> {
    channel.confirm_select(Default::default()).await?;
    let (mut confirms, mut confirmed) = (Vec::new(), 0);
    for Delivery { exchange, routing_key, data, properties, .. } in messages {
        let (key, properties) = (routing_key.clone(), properties.clone());
        let publish =
            channel.basic_publish(exchange.clone(), key, Default::default(), data, properties);
        confirms.push(publish.await?);
    }
    for confirm in confirms {
        confirmed += u32::from(confirm.await?.is_ack());
    }
    Ok(confirmed)
}
