//! The exchanges, queues and bindings that Onceward uses.
//!
//! A queue's arguments are permanent: the broker refuses a declaration that differs from the first.

use std::fmt;

use lapin::options::{ExchangeDeclareOptions, QueueBindOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{Connection, ExchangeKind};
use onceward_protocol::names;

use crate::BrokerError;
use crate::convert::short;

/// As good as no limit. RabbitMQ 4 would otherwise drop a message after 20 deliveries, and 3.10
/// takes its value for "unlimited", -1, as "drop at once".
const DELIVERY_LIMIT: i64 = 2_000_000_000;

/// One durable thing to declare.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        /// Where a message goes if a policy lowers the delivery limit or expires it.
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

/// Declarations, in an order that works. The default is none, for accounts that may not declare.
#[derive(Clone, Debug, Default)]
pub struct Topology(Vec<Declaration>);

impl Topology {
    /// Adds a service's own queue. Senders declare it too, so that either side may start first.
    pub fn inbox(self, service: &str) -> Self {
        let dead_letters = names::dead_letters(service);
        self.queue(dead_letters.clone(), None).queue(names::inbox(service), Some(dead_letters))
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

    /// Both topologies, with nothing twice.
    pub fn and(self, other: Self) -> Self {
        other.0.into_iter().fold(self, Self::with)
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

    pub(crate) async fn declare(&self, connection: &Connection) -> Result<(), BrokerError> {
        if self.0.is_empty() {
            return Ok(());
        }
        let channel = connection.create_channel().await?;
        for declaration in &self.0 {
            match declaration {
                Declaration::Exchange { name, kind } => {
                    let kind = ExchangeKind::Custom((*kind).to_owned());
                    let durable = ExchangeDeclareOptions { durable: true, ..Default::default() };
                    channel
                        .exchange_declare(short(name)?, kind, durable, FieldTable::default())
                        .await?;
                }
                Declaration::Queue { name, dead_letters } => {
                    let durable = QueueDeclareOptions { durable: true, ..Default::default() };
                    channel
                        .queue_declare(
                            short(name)?,
                            durable,
                            queue_arguments(dead_letters.as_deref()),
                        )
                        .await?;
                }
                Declaration::Binding { exchange, queue, key } => {
                    let (options, arguments) = (QueueBindOptions::default(), FieldTable::default());
                    channel
                        .queue_bind(
                            short(queue)?,
                            short(exchange)?,
                            short(key)?,
                            options,
                            arguments,
                        )
                        .await?;
                }
            }
        }
        Ok(channel.close(200, "declared".into()).await?)
    }
}

pub(crate) fn queue_arguments(dead_letters: Option<&str>) -> FieldTable {
    let text = |value: &str| AMQPValue::LongString(value.into());
    let mut arguments = FieldTable::default();
    arguments.insert("x-queue-type".into(), text("quorum"));
    arguments.insert("x-delivery-limit".into(), AMQPValue::LongLongInt(DELIVERY_LIMIT));
    // A length limit then refuses new messages rather than dropping old ones. Without it,
    // at-least-once dead-lettering is silently off.
    arguments.insert("x-overflow".into(), text("reject-publish"));
    if let Some(exchange) = dead_letters {
        arguments.insert("x-dead-letter-exchange".into(), text(exchange));
        arguments.insert("x-dead-letter-strategy".into(), text("at-least-once"));
    }
    arguments
}

impl Declaration {
    /// A queue's arguments, as JSON values. Anything else has none.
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
