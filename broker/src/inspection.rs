//! Looks at queues and exchanges, and changes nothing.

use lapin::options::{BasicConsumeOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};

use crate::connection::{Connection, is_missing};
use crate::{Broker, BrokerError, Declaration, Topology, short_string};

/// How a queue or an exchange compares with its declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// It exists, as Onceward would declare it.
    AsDeclared,
    /// It does not exist.
    Missing,
    /// It has another type or other arguments. The text says which.
    Different(String),
    /// The broker refused to compare it, as it does for an account that may not declare.
    Undisclosed(String),
}

impl Broker {
    /// Looks for each queue and exchange. AMQP has no way to ask about a binding.
    pub async fn inspect<'a>(
        &self,
        topology: &'a Topology,
    ) -> Result<Vec<(&'a Declaration, Found)>, BrokerError> {
        self.on_any_node(async |connection| {
            let mut found = Vec::new();
            for declaration in topology.declarations() {
                if !matches!(declaration, Declaration::Binding { .. }) {
                    found.push((declaration, connection.compare(declaration).await?));
                }
            }
            Ok(found)
        })
        .await
    }

    /// Counts the messages that a queue has not delivered yet. It fails unless this account could
    /// consume them, and gives `None` if the account may do that but may not count them.
    pub async fn ready_in(&self, queue: &str) -> Result<Option<u32>, BrokerError> {
        self.on_any_node(async |connection| {
            connection.check_readable(queue).await?;
            connection.ready_in(queue).await
        })
        .await
    }

    /// The same for several queues. One that does not exist or may not be counted is left out.
    pub async fn ready_in_each(
        &self,
        queues: &[String],
    ) -> Result<Vec<(String, u32)>, BrokerError> {
        // With a closure that borrows, the compiler cannot prove that this future is `Send`.
        let queues = queues.to_vec();
        self.on_any_node(async move |connection| connection.ready_in_each(&queues).await).await
    }
}

impl Connection {
    pub(crate) async fn ready_in_each(
        &self,
        queues: &[String],
    ) -> Result<Vec<(String, u32)>, BrokerError> {
        let mut counts = Vec::new();
        for queue in queues {
            match self.ready_in(queue).await {
                Ok(ready) => counts.extend(ready.map(|ready| (queue.clone(), ready))),
                Err(BrokerError::Refused(reply)) if is_missing(&reply) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(counts)
    }

    /// RabbitMQ 4.2.6 and 4.3.0 tell only an account that may declare the queue.
    pub(crate) async fn ready_in(&self, queue: &str) -> Result<Option<u32>, BrokerError> {
        let channel = self.channel().await?;
        let passive = QueueDeclareOptions { passive: true, ..Default::default() };
        let declare = channel.queue_declare(short_string(queue)?, passive, FieldTable::default());
        match self.request(declare).await {
            Err(BrokerError::Refused(reply)) if is_forbidden(&reply) => Ok(None),
            declared => Ok(Some(declared?.message_count())),
        }
    }

    /// Fails if the queue is missing, is closed to this account, or is a stream. AMQP cannot ask for
    /// a queue's type, so this tries to consume with an invalid priority. Every queue refuses that,
    /// so no message is delivered, but only a stream's refusal names its type.
    pub(crate) async fn check_readable(&self, queue: &str) -> Result<(), BrokerError> {
        let (channel, name) = (self.channel().await?, short_string(queue)?);
        let arguments = consumer_priority(AMQPValue::LongString("checking the type".into()));
        let consume =
            channel.basic_consume(name, "".into(), BasicConsumeOptions::default(), arguments);
        match self.request(consume).await {
            Err(BrokerError::Refused(reply)) if names_a_stream(&reply) => {
                Err(BrokerError::Stream(queue.to_owned()))
            }
            Err(BrokerError::Refused(reply)) if !is_missing(&reply) && !is_forbidden(&reply) => {
                Ok(())
            }
            consumed => consumed.map(drop),
        }
    }

    /// AMQP cannot read arguments back, but the broker refuses a declaration that differs. The
    /// passive declaration goes first, so that the real one never creates anything.
    async fn compare(&self, declaration: &Declaration) -> Result<Found, BrokerError> {
        let channel = self.channel().await?;
        let declared = async {
            declaration.send(self, &channel, true).await?;
            declaration.send(self, &channel, false).await
        };
        let reply = match declared.await {
            Ok(()) => return Ok(Found::AsDeclared),
            Err(BrokerError::Refused(reply)) => reply,
            Err(error @ BrokerError::Stream(_)) => return Ok(Found::Different(error.to_string())),
            Err(error) => return Err(error),
        };
        if is_missing(&reply) {
            return Ok(Found::Missing);
        }
        if let Some(difference) = reply.strip_prefix("PRECONDITION_FAILED - ") {
            return Ok(Found::Different(difference.to_owned()));
        }
        // An account that may not declare can still find out that its queue is missing or a stream.
        let Declaration::Queue { name, .. } = declaration else {
            return Ok(Found::Undisclosed(reply));
        };
        Ok(match self.check_readable(name).await {
            Err(error @ BrokerError::Stream(_)) => Found::Different(error.to_string()),
            Err(BrokerError::Refused(reply)) if is_missing(&reply) => Found::Missing,
            _ => Found::Undisclosed(reply),
        })
    }
}

fn is_forbidden(reply: &str) -> bool {
    reply.starts_with("ACCESS_REFUSED")
}

/// The arguments of a consumer with a priority. Streams refuse any such consumer.
pub(crate) fn consumer_priority(priority: AMQPValue) -> FieldTable {
    let mut arguments = FieldTable::default();
    arguments.insert("x-priority".into(), priority);
    arguments
}

/// Whether the broker's reply is a stream's refusal of a consumer with a priority.
pub(crate) fn names_a_stream(reply: &str) -> bool {
    reply.starts_with("PRECONDITION_FAILED") && reply.contains("of queue type rabbit_stream")
}
