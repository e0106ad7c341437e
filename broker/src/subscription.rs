//! Receives deliveries from queues, and acknowledges them.
//!
//! Nothing is ever nacked. A message that is not acknowledged goes back to the broker when the
//! subscription ends.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use futures_util::stream::{self, BoxStream, SelectAll};
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use lapin::options::{BasicAckOptions, BasicCancelOptions, BasicConsumeOptions, BasicQosOptions};
use lapin::types::{AMQPValue, FieldTable, ShortString};
use lapin::{BasicProperties, Channel, Consumer};
use onceward_protocol::names;
use onceward_protocol::properties::{Arrival, HeaderValue, Headers, Properties};
use tokio::sync::{Notify, mpsc};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::connection::{Connection, is_missing};
use crate::inspection::{consumer_priority, names_a_stream};
use crate::{Broker, BrokerError, Topology, short_string};

/// No further delivery is handed out while the unfinished ones add up to this many bytes.
const MAX_UNFINISHED_BYTES: usize = 32 << 20;
/// Once decoded, each byte of an array in a header can take up this many bytes.
const DECODED_HEADER_FACTOR: usize = 32;
/// Each ack is a write to the queue's log, so acks are collected for this long and sent together.
const ACK_INTERVAL: Duration = Duration::from_millis(4);
/// After this long without a delivery, a subscription checks that it can still reach its queues.
const PROBE_INTERVAL: Duration = Duration::from_secs(10);
const CANCEL_TIMEOUT: Duration = Duration::from_secs(2);

/// A message, and the right to acknowledge it.
#[derive(Debug)]
pub struct Delivery {
    /// The message.
    pub arrival: Arrival,
    /// To be sent once the message has been handled or stored.
    pub ack: Ack,
}

/// The right to acknowledge one delivery. If it is dropped unused, the broker keeps the message.
#[derive(Debug)]
pub struct Ack {
    tag: u64,
    acker: lapin::Acker,
    acks: mpsc::UnboundedSender<u64>,
    progress: Arc<Progress>,
    bytes: usize,
}

impl Ack {
    /// Lets the broker forget the message. If the ack is lost, the message is delivered again.
    pub fn send(self) {
        self.progress.acknowledged.fetch_add(1, SeqCst);
        let _ = self.acks.send(self.tag);
    }

    /// Whether the channel is still open. If not, the broker has taken the message back.
    pub fn is_usable(&self) -> bool {
        self.acker.usable() && !self.acks.is_closed()
    }
}

impl Drop for Ack {
    fn drop(&mut self) {
        if self.progress.unfinished_bytes.fetch_sub(self.bytes, SeqCst) >= MAX_UNFINISHED_BYTES {
            self.progress.has_room.notify_one();
        }
    }
}

/// How far the caller has got with the deliveries that it was given.
#[derive(Debug, Default)]
struct Progress {
    unfinished_bytes: AtomicUsize,
    acknowledged: AtomicU64,
    has_room: Notify,
}

impl Progress {
    fn is_full(&self) -> bool {
        self.unfinished_bytes.load(SeqCst) >= MAX_UNFINISHED_BYTES
    }
}

/// A delivery with the name of its queue.
type Received = Result<(String, lapin::message::Delivery), BrokerError>;

/// Consumes on a connection of its own. After any error, drop it and open another.
pub struct Subscription {
    connection: Connection,
    channel: Channel,
    consumer_tags: Vec<ShortString>,
    deliveries: SelectAll<BoxStream<'static, Received>>,
    /// Taken from the stream by [`wait`](Self::wait), and not yet handed out.
    peeked: Option<Received>,
    progress: Arc<Progress>,
    acks: mpsc::UnboundedSender<u64>,
    ack_task: JoinHandle<lapin::Result<()>>,
}

impl Subscription {
    /// Declares the topology, which brings a deleted queue back, and subscribes. Each queue
    /// comes with its prefetch limit: the most messages that it delivers before one is acknowledged.
    pub async fn open(
        broker: &Broker,
        name: &str,
        topology: &Topology,
        queues: &[(String, u16)],
    ) -> Result<Self, BrokerError> {
        let connection = broker.connect(name).await?;
        topology.declare(&connection).await?;
        let channel = connection.channel().await?;
        let (acks, tags) = mpsc::unbounded_channel();
        let mut this = Self {
            ack_task: tokio::spawn(send_acks(channel.clone(), tags)),
            connection,
            channel,
            consumer_tags: Vec::new(),
            deliveries: SelectAll::new(),
            peeked: None,
            progress: Arc::default(),
            acks,
        };
        match this.subscribe(queues).await {
            Ok(()) => Ok(this),
            Err(error) => {
                this.connection.close().await;
                Err(error)
            }
        }
    }

    async fn subscribe(&mut self, queues: &[(String, u16)]) -> Result<(), BrokerError> {
        let (connection, channel) = (&self.connection, &self.channel);
        // The probes count the whole channel's deliveries, so they go by the lowest limit.
        let prefetch = queues.iter().map(|(_, prefetch)| *prefetch).min().unwrap_or(1);
        for (index, (queue, limit)) in queues.iter().enumerate() {
            connection.request(channel.basic_qos(*limit, BasicQosOptions::default())).await?;
            let tag = format!("onceward-{index}");
            // 0 is the default priority. It is stated so that a stream refuses the consumer.
            let consumer = consume(connection, channel, queue, &tag, 0).await?;
            self.consumer_tags.push(consumer.tag());
            // The broker ends a consumer without an error when its queue goes away.
            let ended = BrokerError::Lost(format!(
                "the broker ended the subscription to {queue}, because the queue was deleted or its node is down"
            ));
            let probe = Probe {
                connection: connection.clone(),
                channel: channel.clone(),
                progress: self.progress.clone(),
                queue: queue.clone(),
                prefetch,
            };
            self.deliveries
                .push(received(queue, consumer).chain(stream::repeat(ended).map(Err)).boxed());
            self.deliveries.push(stream::repeat(probe).then(Probe::run).try_flatten().boxed());
        }
        // This limit applies only to later consumers, which are the probes. The answer also proves
        // that the queues have registered our consumers, which RabbitMQ confirms before they have.
        connection.request(channel.basic_qos(1, BasicQosOptions::default())).await
    }

    /// Resolves when [`take`](Self::take) has a delivery or an error. It is safe to cancel.
    pub async fn wait(&mut self) {
        while self.progress.is_full() {
            self.progress.has_room.notified().await;
        }
        if self.peeked.is_none() {
            self.peeked = self.deliveries.next().await;
        }
    }

    /// Returns up to `limit` of the deliveries that have already arrived. It returns none while
    /// the caller has 32 MiB of deliveries whose [`Ack`] it has neither sent nor dropped.
    pub fn take(&mut self, limit: usize) -> Result<Vec<Delivery>, BrokerError> {
        if self.progress.is_full() && !self.channel.status().connected() {
            return Err(BrokerError::Lost("the subscription's channel was closed".to_owned()));
        }
        let mut taken = Vec::new();
        while taken.len() < limit && !self.progress.is_full() {
            let Some(next) =
                self.peeked.take().or_else(|| self.deliveries.next().now_or_never()?)
            else {
                break;
            };
            let (queue, delivery) = next?;
            taken.push(self.hand_out(queue, delivery)?);
        }
        Ok(taken)
    }

    /// Counts the messages that a queue has not delivered yet, unless this account may not.
    pub async fn ready_in(&mut self, queue: &str) -> Result<Option<u32>, BrokerError> {
        self.connection.ready_in(queue).await
    }

    /// Stops the deliveries, waits until every [`Ack`] has been sent or dropped, and disconnects.
    pub async fn close(self) {
        for tag in self.consumer_tags {
            let cancel = self.channel.basic_cancel(tag, BasicCancelOptions::default());
            let _ = timeout(CANCEL_TIMEOUT, cancel).await;
        }
        drop(self.acks);
        let _ = self.ack_task.await;
        let _ = timeout(CANCEL_TIMEOUT, self.channel.close(200, "drained".into())).await;
        self.connection.close().await;
    }

    /// Counts the messages that these queues have not delivered yet. The future borrows nothing, so
    /// deliveries need not wait for it.
    pub fn ready_in_each(
        &self,
        queues: Vec<String>,
    ) -> impl Future<Output = Result<Vec<(String, u32)>, BrokerError>> + use<> {
        let connection = self.connection.clone();
        async move { connection.ready_in_each(&queues).await }
    }

    fn hand_out(
        &self,
        queue: String,
        delivery: lapin::message::Delivery,
    ) -> Result<Delivery, BrokerError> {
        let tag = delivery.delivery_tag;
        let withheld = self.connection.inbound.take(tag, delivery.data.len()).map_err(|error| {
            BrokerError::Lost(format!("cannot read a delivery from its temporary file: {error}"))
        })?;
        let (properties, undecodable, header_length, body) = match withheld {
            Some(it) => {
                (it.properties.unwrap_or_default(), it.undecodable, it.header_length, it.body)
            }
            None => (delivery.properties, None, 0, delivery.data),
        };
        let bytes = body.len() + header_length * DECODED_HEADER_FACTOR;
        self.progress.unfinished_bytes.fetch_add(bytes, SeqCst);
        let arrival = Arrival {
            queue,
            exchange: delivery.exchange.into(),
            routing_key: delivery.routing_key.into(),
            redelivered: delivery.redelivered,
            properties: read_properties(&properties),
            undecodable,
            body,
        };
        let (acks, progress) = (self.acks.clone(), self.progress.clone());
        Ok(Delivery { arrival, ack: Ack { tag, acker: delivery.acker, acks, progress, bytes } })
    }
}

/// Starts a consumer. With an empty `tag`, the broker chooses one.
async fn consume(
    connection: &Connection,
    channel: &Channel,
    queue: &str,
    tag: &str,
    priority: i32,
) -> Result<Consumer, BrokerError> {
    let (name, tag) = (short_string(queue)?, short_string(tag)?);
    let arguments = consumer_priority(AMQPValue::LongInt(priority));
    let consume = channel.basic_consume(name, tag, BasicConsumeOptions::default(), arguments);
    connection.request(consume).await.map_err(|error| match error {
        BrokerError::Refused(reply) if names_a_stream(&reply) => {
            BrokerError::Stream(queue.to_owned())
        }
        // A queue can be missing only if this worker does not declare it.
        BrokerError::Refused(reply) if is_missing(&reply) => {
            let remedy = match queue.starts_with(&names::inbox("")) {
                true => "declare it with `onceward topology`",
                false => {
                    "Onceward never declares an existing queue, so create it or correct its name"
                }
            };
            BrokerError::Refused(format!("{reply}; {remedy}"))
        }
        other => other,
    })
}

fn received(queue: &str, consumer: Consumer) -> BoxStream<'static, Received> {
    let queue = queue.to_owned();
    consumer.map(move |delivery| Ok((queue.clone(), delivery?))).boxed()
}

/// Tells an empty queue from a node that is cut off from it. Both deliver nothing.
///
/// The probe starts a second consumer and cancels it. A quorum queue must commit that on a majority
/// of its members, whereas a passive declaration is answered from one node's stale state. It needs
/// no permission beyond reading the queue, and publishes nothing.
#[derive(Clone)]
struct Probe {
    connection: Connection,
    channel: Channel,
    progress: Arc<Progress>,
    queue: String,
    prefetch: u16,
}

impl Probe {
    /// Waits until the subscription is idle, and probes once. Returns what the second consumer was
    /// given, which is almost always nothing, because every other consumer has a higher priority.
    async fn run(self) -> Result<BoxStream<'static, Received>, BrokerError> {
        self.wait_until_idle().await;
        let Self { connection, channel, queue, .. } = &self;
        let consumer = consume(connection, channel, queue, "", i32::MIN).await?;
        connection.request(channel.basic_cancel(consumer.tag(), Default::default())).await?;
        Ok(received(queue, consumer))
    }

    /// Silence means nothing while the prefetch limit holds deliveries back. The second consumer
    /// would also be given a message then, so only silence with room to spare counts.
    async fn wait_until_idle(&self) {
        let inbound = &self.connection.inbound;
        loop {
            let (frames, deliveries) = (inbound.delivery_frames(), inbound.deliveries());
            let unacknowledged = deliveries.saturating_sub(self.progress.acknowledged.load(SeqCst));
            if unacknowledged > u64::from(self.prefetch / 2) {
                sleep(PROBE_INTERVAL / 10).await;
                continue;
            }
            sleep(PROBE_INTERVAL).await;
            if inbound.delivery_frames() == frames {
                return;
            }
        }
    }
}

/// Sends acks until every [`Ack`] is gone. One task sends them all, because the broker closes the
/// channel on an ack for a tag that a `multiple` ack has already covered. The prefetch limit bounds
/// the length of `finished`.
async fn send_acks(
    channel: Channel,
    mut finished: mpsc::UnboundedReceiver<u64>,
) -> lapin::Result<()> {
    let (mut batcher, mut tags) = (AckBatcher::default(), Vec::new());
    while !batcher.deferred.is_empty() || finished.recv_many(&mut tags, usize::MAX).await > 0 {
        tags.extend(std::iter::from_fn(|| finished.try_recv().ok()));
        for (tag, multiple) in batcher.next_acks(std::mem::take(&mut tags)) {
            channel.basic_ack(tag, BasicAckOptions { multiple }).await?;
        }
        sleep(ACK_INTERVAL).await;
    }
    Ok(())
}

/// Turns the tags of finished deliveries, which a channel counts from 1, into few acks.
#[derive(Default)]
struct AckBatcher {
    /// Every tag up to this one is finished.
    prefix: u64,
    /// The finished tags above the prefix.
    beyond: BTreeSet<u64>,
    /// The finished tags above the prefix that have not been acknowledged yet.
    deferred: Vec<u64>,
}

impl AckBatcher {
    /// Returns pairs of a tag and its `multiple` flag. One `multiple` ack covers the finished
    /// prefix. A tag that the prefix still does not cover one round later gets an ack of its own,
    /// so that one slow message does not use up the prefetch limit.
    fn next_acks(&mut self, tags: Vec<u64>) -> Vec<(u64, bool)> {
        self.beyond.extend(&tags);
        while self.beyond.remove(&(self.prefix + 1)) {
            self.prefix += 1;
        }
        let (late, is_covered) =
            (std::mem::take(&mut self.deferred), |tag: &u64| *tag <= self.prefix);
        let prefix = late.iter().chain(&tags).copied().filter(is_covered).max();
        let singles = late.into_iter().filter(|tag| !is_covered(tag)).map(|tag| (tag, false));
        let acks = prefix.map(|tag| (tag, true)).into_iter().chain(singles).collect();
        self.deferred = tags.into_iter().filter(|tag| !is_covered(tag)).collect();
        acks
    }
}

fn read_properties(properties: &BasicProperties) -> Properties {
    let text = |value: &Option<ShortString>| value.as_ref().map(ToString::to_string);
    Properties {
        content_type: text(properties.content_type()),
        content_encoding: text(properties.content_encoding()),
        delivery_mode: *properties.delivery_mode(),
        priority: *properties.priority(),
        correlation_id: text(properties.correlation_id()),
        reply_to: text(properties.reply_to()),
        expiration: text(properties.expiration()),
        message_id: text(properties.message_id()),
        timestamp: *properties.timestamp(),
        kind: text(properties.kind()),
        user_id: text(properties.user_id()),
        app_id: text(properties.app_id()),
        cluster_id: text(properties.cluster_id()),
        headers: properties.headers().as_ref().map(read_table).unwrap_or_default(),
    }
}

fn read_table(table: &FieldTable) -> Headers {
    table.inner().iter().map(|(name, field)| (name.to_string(), read_value(field))).collect()
}

fn read_value(field: &AMQPValue) -> HeaderValue {
    match field {
        AMQPValue::Boolean(value) => HeaderValue::Bool(*value),
        AMQPValue::ShortShortInt(value) => HeaderValue::I8(*value),
        AMQPValue::ShortShortUInt(value) => HeaderValue::U8(*value),
        AMQPValue::ShortInt(value) => HeaderValue::I16(*value),
        AMQPValue::ShortUInt(value) => HeaderValue::U16(*value),
        AMQPValue::LongInt(value) => HeaderValue::I32(*value),
        AMQPValue::LongUInt(value) => HeaderValue::U32(*value),
        AMQPValue::LongLongInt(value) => HeaderValue::I64(*value),
        AMQPValue::Float(value) => HeaderValue::F32(value.to_string()),
        AMQPValue::Double(value) => HeaderValue::F64(value.to_string()),
        AMQPValue::DecimalValue(decimal) => {
            HeaderValue::Decimal { scale: decimal.scale, value: decimal.value }
        }
        AMQPValue::ShortString(text) => HeaderValue::String(text.to_string()),
        AMQPValue::LongString(bytes) => String::from_utf8(bytes.as_bytes().to_vec())
            .map_or_else(|error| HeaderValue::RawString(error.into_bytes()), HeaderValue::String),
        AMQPValue::FieldArray(items) => {
            HeaderValue::Array(items.as_slice().iter().map(read_value).collect())
        }
        AMQPValue::Timestamp(seconds) => HeaderValue::Timestamp(*seconds),
        AMQPValue::FieldTable(fields) => HeaderValue::Table(read_table(fields)),
        AMQPValue::ByteArray(bytes) => HeaderValue::Bytes(bytes.as_slice().to_vec()),
        AMQPValue::Void => HeaderValue::Void,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_multiple_ack_never_covers_unfinished_work_or_names_a_tag_twice() {
        let mut batcher = AckBatcher::default();
        assert_eq!(batcher.next_acks(vec![2, 1, 4]), [(2, true)]);
        assert_eq!(batcher.next_acks(vec![6]), [(4, false)]);
        assert_eq!(batcher.next_acks(vec![3]), [(3, true), (6, false)]);
        assert_eq!(batcher.next_acks(vec![8, 5]), [(5, true)]);
        assert_eq!(batcher.next_acks(vec![7]), [(8, true)]);
        assert!(batcher.deferred.is_empty());
    }
}
