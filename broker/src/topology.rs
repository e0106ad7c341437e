//! The exchanges, queues and bindings that Onceward uses.
//!
//! A queue's arguments are permanent: the broker refuses a declaration that differs from the first.

use std::fmt;

use lapin::options::{ExchangeDeclareOptions, QueueBindOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{Channel, ExchangeKind};
use onceward_protocol::names;

use crate::connection::Connection;
use crate::{BrokerError, short_string};

/// This is high enough to be no limit. Without it RabbitMQ 4 drops a message after 20 deliveries.
/// Its own value for "unlimited", -1, makes RabbitMQ 3.10 drop a message at its first return.
const DELIVERY_LIMIT: i64 = 2_000_000_000;

/// A durable exchange, queue or binding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Declaration {
    /// An exchange.
    Exchange {
        /// Its name.
        name: String,
        /// `fanout` or `topic`.
        kind: &'static str,
    },
    /// A quorum queue.
    Queue {
        /// Its name.
        name: String,
        /// The exchange that gets a message which a policy has expired, or has dropped at a
        /// lower delivery limit.
        dead_letters: Option<String>,
    },
    /// A binding.
    Binding {
        /// The source.
        exchange: String,
        /// The destination.
        queue: String,
        /// The routing key or pattern.
        key: String,
    },
}

/// Declarations, each after those that it depends on. The default is empty, which suits an account
/// that may not declare.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Topology(Vec<Declaration>);

impl Topology {
    /// Adds a service's own queue. Senders declare it too, so that either side may start first.
    pub fn inbox(self, service: &str) -> Self {
        let dead_letters = names::dead_letters(service);
        self.queue(dead_letters.clone(), None).queue(names::inbox(service), Some(dead_letters))
    }

    /// Adds a service's queue of packs. It has no dead-letter exchange, because older consumers read
    /// that one. If a policy drops a pack, status checks bring its members back.
    pub fn packs(self, service: &str) -> Self {
        self.queue(names::packs(service), None)
    }

    /// Adds the queue for a sender's receipts.
    pub fn receipts(self, service: &str) -> Self {
        self.queue(names::receipts(service), None)
    }

    /// Adds the shared topic exchange.
    pub fn topic(self) -> Self {
        self.with(Declaration::Exchange { name: names::TOPIC_EXCHANGE.to_owned(), kind: "topic" })
    }

    /// Binds a service's queue to the shared topic exchange for one type.
    pub fn subscription(self, service: &str, kind: &str) -> Self {
        self.topic().with(Declaration::Binding {
            exchange: names::TOPIC_EXCHANGE.to_owned(),
            queue: names::inbox(service),
            key: if kind == names::ANY_TYPE { "#" } else { kind }.to_owned(),
        })
    }

    /// Joins two topologies, and leaves out duplicates.
    pub fn and(self, other: Self) -> Self {
        other.0.into_iter().fold(self, Self::with)
    }

    /// Leaves out the declarations that `other` has.
    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|declaration| !other.0.contains(declaration));
        self
    }

    /// What is to be declared.
    pub fn declarations(&self) -> &[Declaration] {
        &self.0
    }

    fn queue(self, name: String, dead_letters: Option<String>) -> Self {
        self.with(Declaration::Exchange { name: name.clone(), kind: "fanout" })
            .with(Declaration::Queue { name: name.clone(), dead_letters })
            .with(Declaration::Binding { exchange: name.clone(), queue: name, key: String::new() })
    }

    fn with(mut self, declaration: Declaration) -> Self {
        if !self.0.contains(&declaration) {
            self.0.push(declaration);
        }
        self
    }

    /// Declares everything on a channel of its own, so that a refusal leaves the connection usable.
    pub(crate) async fn declare(&self, connection: &Connection) -> Result<(), BrokerError> {
        if self.0.is_empty() {
            return Ok(());
        }
        let channel = connection.channel().await?;
        for declaration in &self.0 {
            declaration.send(connection, &channel, false).await?;
        }
        connection.request(channel.close(200, "declared".into())).await
    }

    pub(crate) async fn unbind(&self, connection: &Connection) -> Result<(), BrokerError> {
        let channel = connection.channel().await?;
        for declaration in &self.0 {
            let Declaration::Binding { exchange, queue, key } = declaration else { continue };
            let (queue, exchange) = (short_string(queue)?, short_string(exchange)?);
            let unbind =
                channel.queue_unbind(queue, exchange, short_string(key)?, FieldTable::default());
            connection.request(unbind).await?;
        }
        Ok(())
    }
}

fn queue_arguments(dead_letters: Option<&str>) -> FieldTable {
    let text = |value: &str| AMQPValue::LongString(value.into());
    let mut arguments = FieldTable::default();
    arguments.insert("x-queue-type".into(), text("quorum"));
    arguments.insert("x-delivery-limit".into(), AMQPValue::LongLongInt(DELIVERY_LIMIT));
    // With this, a length limit refuses new messages instead of dropping old ones. Without it,
    // RabbitMQ also turns at-least-once dead-lettering off, and does not say so.
    arguments.insert("x-overflow".into(), text("reject-publish"));
    if let Some(exchange) = dead_letters {
        arguments.insert("x-dead-letter-exchange".into(), text(exchange));
        arguments.insert("x-dead-letter-strategy".into(), text("at-least-once"));
    }
    arguments
}

impl Declaration {
    /// Sends the declaration. If `passive`, it only asks whether a queue or exchange exists.
    pub(crate) async fn send(
        &self,
        connection: &Connection,
        channel: &Channel,
        passive: bool,
    ) -> Result<(), BrokerError> {
        let none = FieldTable::default();
        match self {
            Self::Exchange { name, kind } => {
                let (name, kind) = (short_string(name)?, ExchangeKind::Custom((*kind).to_owned()));
                let options =
                    ExchangeDeclareOptions { passive, durable: true, ..Default::default() };
                connection.request(channel.exchange_declare(name, kind, options, none)).await
            }
            Self::Queue { name, dead_letters } => {
                let options = QueueDeclareOptions { passive, durable: true, ..Default::default() };
                let arguments = queue_arguments(dead_letters.as_deref());
                let declare = channel.queue_declare(short_string(name)?, options, arguments);
                let result = connection.request(declare).await;
                // The refusal names only the first argument that differs, which may not be the type.
                if matches!(&result, Err(BrokerError::Refused(reply)) if reply.starts_with("PRECONDITION"))
                    && let Err(error @ BrokerError::Stream(_)) =
                        connection.check_readable(name).await
                {
                    return Err(error);
                }
                result.map(drop)
            }
            Self::Binding { exchange, queue, key } => {
                let (queue, exchange) = (short_string(queue)?, short_string(exchange)?);
                let options = QueueBindOptions::default();
                let bind = channel.queue_bind(queue, exchange, short_string(key)?, options, none);
                connection.request(bind).await
            }
        }
    }

    /// A queue's arguments, as JSON values. Exchanges and bindings have none.
    pub fn arguments(&self) -> serde_json::Map<String, serde_json::Value> {
        let Self::Queue { dead_letters, .. } = self else { return serde_json::Map::new() };
        let json = |value: &AMQPValue| match value {
            AMQPValue::LongLongInt(number) => (*number).into(),
            other => other.as_long_string().map(ToString::to_string).into(),
        };
        let arguments = queue_arguments(dead_letters.as_deref());
        arguments.inner().iter().map(|(name, value)| (name.to_string(), json(value))).collect()
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exchange { name, kind } => write!(f, "exchange {name} ({kind}, durable)"),
            Self::Queue { name, .. } => {
                write!(f, "queue    {name} (durable) {}", serde_json::Value::from(self.arguments()))
            }
            Self::Binding { exchange, queue, key } => {
                write!(f, "binding  {exchange} -> {queue} (key {key:?})")
            }
        }
    }
}
