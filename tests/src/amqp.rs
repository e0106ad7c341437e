//! A plain AMQP client: another team's publisher, or an operator who looks into a queue.

use lapin::options::{
    BasicGetOptions, BasicPublishOptions, ExchangeDeclareOptions, QueueDeclareOptions,
};
use lapin::protocol::{AMQPErrorKind, AMQPSoftError};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{
    BasicProperties, Channel, Confirmation, Connection, ConnectionProperties, ErrorKind,
    ExchangeKind,
};

/// A connection to the broker. Each call has its own channel, so a refusal harms no later call.
#[derive(Debug)]
pub struct Amqp {
    connection: Connection,
}

/// A message taken from a queue.
#[derive(Clone, Debug)]
pub struct Received {
    /// The exchange to which it was published.
    pub exchange: String,
    /// The key with which it was published.
    pub routing_key: String,
    /// Its properties and headers.
    pub properties: BasicProperties,
    /// Its body.
    pub body: Vec<u8>,
}

impl Received {
    /// A header that is a string.
    pub fn header(&self, name: &str) -> Option<String> {
        let value = self.properties.headers().as_ref()?.inner().get(name)?;
        Some(value.as_long_string()?.to_string())
    }
}

/// The properties of a persistent message from a publisher that knows nothing of Onceward.
pub fn properties(sender: &str, kind: &str, id: &str) -> BasicProperties {
    BasicProperties::default()
        .with_app_id(sender.into())
        .with_type(kind.into())
        .with_message_id(id.into())
        .with_delivery_mode(2)
}

/// Headers or queue arguments whose values are all strings.
pub fn table(entries: &[(&str, &str)]) -> FieldTable {
    let mut table = FieldTable::default();
    for &(name, value) in entries {
        table.insert(name.into(), AMQPValue::LongString(value.into()));
    }
    table
}

impl Amqp {
    /// Connects to the broker. If the URL lists several nodes, it takes the first.
    pub async fn connect(urls: &str) -> Self {
        let url = urls.split(',').next().unwrap_or(urls);
        let connection = Connection::connect(url, ConnectionProperties::default()).await;
        Self { connection: connection.expect("the broker is up") }
    }

    /// A new channel, for what no method here does. It closes when dropped.
    pub async fn channel(&self) -> Channel {
        self.connection.create_channel().await.expect("a channel")
    }

    /// Publishes one message, and asserts that a queue took it. The exchange `""` routes by queue name.
    pub async fn publish(
        &self,
        exchange: &str,
        routing_key: &str,
        properties: BasicProperties,
        body: &[u8],
    ) {
        self.publish_all(exchange, routing_key, [(properties, body)]).await;
    }

    /// Publishes many messages in order, and asserts that a queue took each.
    pub async fn publish_all(
        &self,
        exchange: &str,
        routing_key: &str,
        messages: impl IntoIterator<Item = (BasicProperties, impl AsRef<[u8]>)>,
    ) {
        let channel = self.channel().await;
        channel.confirm_select(Default::default()).await.expect("confirms");
        let options = BasicPublishOptions { mandatory: true, ..Default::default() };
        let mut confirms = Vec::new();
        for (properties, body) in messages {
            let publish = channel.basic_publish(
                exchange.into(),
                routing_key.into(),
                options,
                body.as_ref(),
                properties,
            );
            confirms.push(publish.await.expect("the message is sent"));
        }
        for confirm in confirms {
            let confirm = confirm.await.expect("the broker answers");
            assert!(
                confirm == Confirmation::Ack(None),
                "no queue took a message for {exchange:?}, {routing_key:?}"
            );
        }
    }

    /// Declares a durable queue, with arguments such as `table(&[("x-queue-type", "quorum")])`.
    pub async fn declare_queue(&self, queue: &str, arguments: FieldTable) {
        let options = QueueDeclareOptions { durable: true, ..Default::default() };
        let declared = self.channel().await.queue_declare(queue.into(), options, arguments).await;
        declared.expect("the queue is declared");
    }

    /// Declares a durable exchange.
    pub async fn declare_exchange(&self, exchange: &str, kind: ExchangeKind) {
        let options = ExchangeDeclareOptions { durable: true, ..Default::default() };
        let channel = self.channel().await;
        let declared = channel.exchange_declare(exchange.into(), kind, options, table(&[]));
        declared.await.expect("the exchange is declared");
    }

    /// Binds a queue to an exchange.
    pub async fn bind(&self, queue: &str, exchange: &str, routing_key: &str) {
        let channel = self.channel().await;
        let bound = channel.queue_bind(
            queue.into(),
            exchange.into(),
            routing_key.into(),
            Default::default(),
            table(&[]),
        );
        bound.await.expect("the queue is bound");
    }

    /// Discards a queue's ready messages, and says how many there were.
    pub async fn purge(&self, queue: &str) -> u32 {
        let purged = self.channel().await.queue_purge(queue.into(), Default::default()).await;
        purged.expect("the queue is purged")
    }

    /// Deletes a queue, if it exists.
    pub async fn delete_queue(&self, queue: &str) {
        let deleted = self.channel().await.queue_delete(queue.into(), Default::default()).await;
        deleted.expect("the queue is deleted");
    }

    /// Deletes an exchange, if it exists.
    pub async fn delete_exchange(&self, exchange: &str) {
        let deleted =
            self.channel().await.exchange_delete(exchange.into(), Default::default()).await;
        deleted.expect("the exchange is deleted");
    }

    /// How many messages are ready, not counting unacknowledged ones. `None` if there is no such queue.
    pub async fn depth(&self, queue: &str) -> Option<u32> {
        Some(self.inspect(queue).await?.message_count())
    }

    /// How many consumers a queue has. `None` if there is no such queue.
    pub async fn consumers(&self, queue: &str) -> Option<u32> {
        Some(self.inspect(queue).await?.consumer_count())
    }

    /// Whether an exchange exists.
    pub async fn has_exchange(&self, exchange: &str) -> bool {
        let options = ExchangeDeclareOptions { passive: true, ..Default::default() };
        let channel = self.channel().await;
        let declared =
            channel.exchange_declare(exchange.into(), ExchangeKind::Direct, options, table(&[]));
        found(declared.await).is_some()
    }

    /// Takes the next message, if one is ready.
    pub async fn get(&self, queue: &str) -> Option<Received> {
        take(&self.channel().await, queue).await
    }

    /// Takes every message that is ready.
    pub async fn drain(&self, queue: &str) -> Vec<Received> {
        let channel = self.channel().await;
        let mut messages = Vec::new();
        while let Some(message) = take(&channel, queue).await {
            messages.push(message);
        }
        messages
    }

    async fn inspect(&self, queue: &str) -> Option<lapin::Queue> {
        let options = QueueDeclareOptions { passive: true, ..Default::default() };
        found(self.channel().await.queue_declare(queue.into(), options, table(&[])).await)
    }
}

async fn take(channel: &Channel, queue: &str) -> Option<Received> {
    let message = channel.basic_get(queue.into(), BasicGetOptions { no_ack: true }).await;
    let delivery = message.expect("the queue can be read")?.delivery;
    Some(Received {
        exchange: delivery.exchange.to_string(),
        routing_key: delivery.routing_key.to_string(),
        properties: delivery.properties,
        body: delivery.data,
    })
}

/// Only the broker's 404 counts as absence: a dead connection proves nothing.
fn found<T>(answer: lapin::Result<T>) -> Option<T> {
    let not_found = AMQPErrorKind::Soft(AMQPSoftError::NOTFOUND);
    match answer {
        Ok(value) => Some(value),
        Err(error) => match error.kind() {
            ErrorKind::ProtocolError(refusal) if *refusal.kind() == not_found => None,
            _ => panic!("{error}"),
        },
    }
}
