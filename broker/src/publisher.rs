//! Publishes batches of messages, and reports what became of each one.
//!
//! When the broker refuses a message it closes the channel, and the confirms of all the messages in
//! flight are lost. So each exchange and routing key has a channel of its own, and a message is sent
//! alone unless one at least as large has already taken the same path on this connection. A refusal
//! then concerns only that message.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use amq_protocol::frame::serialized_len;
use amq_protocol::protocol::basic::gen_properties;
use amq_protocol::protocol::{AMQPErrorKind, AMQPSoftError};
use futures_util::future::join_all;
use lapin::options::{BasicPublishOptions, ConfirmSelectOptions};
use lapin::types::{AMQPValue, FieldTable, ShortString};
use lapin::{BasicProperties, Channel, Confirmation, ConnectionStatus, ErrorKind};
use onceward_protocol::properties::Properties;
use tokio::time::{Instant, sleep, sleep_until};

use crate::connection::Connection;
use crate::{Broker, BrokerError, Topology, short_string};

const CONFIRM_TIMEOUT: Duration = Duration::from_secs(15);
/// This bounds the memory of a relay that sends thousands of types.
const MAX_REMEMBERED_PATHS: usize = 4096;
/// How long to wait before trying a failed declaration again.
const REDECLARE_AFTER: Duration = Duration::from_secs(5);
/// How many paths are published to at once, each on a channel of its own.
const CHANNELS: usize = 8;
/// The bytes that a header frame needs besides the properties.
const HEADER_FRAME_OVERHEAD: u64 = 20;
const NACKED: &str = "nacked: a queue is full or has no leader";
const UNROUTABLE: &str = "unroutable: no queue is bound";

/// A message to publish.
#[derive(Clone, Debug)]
pub struct Outgoing {
    /// The exchange.
    pub exchange: String,
    /// The routing key.
    pub routing_key: String,
    /// The properties. A returned message is recognised by its `message_id`, so if one message is
    /// returned, all those in flight with the same ID count as returned.
    pub properties: Properties,
    /// The body.
    pub body: Vec<u8>,
}

/// What became of one message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PublishResult {
    /// The broker confirmed it, and did not return it.
    Confirmed,
    /// It certainly reached no queue, or was nacked. It may be sent again later.
    NeverArrived(String),
    /// The broker will never take it.
    Refused(String),
    /// The confirm was lost. It may or may not be in a queue.
    Unknown(String),
}

impl PublishResult {
    /// Whether the exchange took the message, and had no queue to give it to.
    pub fn is_unroutable(&self) -> bool {
        matches!(self, Self::NeverArrived(why) if why.starts_with(UNROUTABLE))
    }
}

/// An exchange and a routing key.
type Path = (String, String);

/// Publishes on a connection of its own, because a memory or disk alarm stops all writes on a
/// connection that publishes, including a consumer's acks.
pub struct Publisher {
    broker: Broker,
    name: String,
    topology: Topology,
    open: Option<Open>,
    /// Why the last connection was given up, until [`ready`](Self::ready) has reported it.
    failure: Option<BrokerError>,
    readiness: Readiness,
}

/// Tells another task whether a [`Publisher`] is connected and not blocked.
#[derive(Clone, Default)]
pub struct Readiness(Arc<Mutex<Option<ConnectionStatus>>>);

impl Readiness {
    /// Whether a message could be published now.
    pub fn is_ready(&self) -> bool {
        let status = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        status.as_ref().is_some_and(|status| status.connected() && !status.blocked())
    }

    fn follow(&self, status: Option<ConnectionStatus>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = status;
    }
}

/// The publisher's connection, and what is known only about that connection.
struct Open {
    connection: Connection,
    /// Channels with nothing in flight.
    channels: Vec<Channel>,
    /// The size of the largest body that the broker has taken on each path.
    largest_sent: HashMap<Path, usize>,
    /// When each topology was given to [`Publisher::declare`], and with what result.
    declared: HashMap<Topology, (Instant, Result<(), BrokerError>)>,
    /// Since when every batch has had a nack.
    nacked_since: Option<Instant>,
}

impl Publisher {
    /// Makes a publisher, which connects at the first call of [`ready`](Self::ready). It declares
    /// `topology` on each connection, which brings a deleted queue back.
    pub fn new(broker: Broker, name: String, topology: Topology) -> Self {
        Self { broker, name, topology, open: None, failure: None, readiness: Readiness::default() }
    }

    /// A handle that follows this publisher through its reconnections.
    pub fn readiness(&self) -> Readiness {
        self.readiness.clone()
    }

    /// Connects if needed, and moves off a node that has failed. Call it before logging attempts,
    /// so that an outage uses up none. It fails once after a batch has timed out, which makes the
    /// caller's health report say so.
    pub async fn ready(&mut self) -> Result<(), BrokerError> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let is_usable =
            |it: &Open| it.connection.amqp.status().connected() && !it.connection.should_move();
        let open = match self.open.take().filter(is_usable) {
            Some(open) => open,
            None => {
                self.readiness.follow(None);
                let connection = self.broker.connect(&self.name).await?;
                self.topology.declare(&connection).await?;
                self.readiness.follow(Some(connection.amqp.status().clone()));
                let (channels, largest_sent, declared, nacked_since) = Default::default();
                Open { connection, channels, largest_sent, declared, nacked_since }
            }
        };
        match self.open.insert(open).connection.amqp.status().blocked() {
            true => Err(BrokerError::Blocked),
            false => Ok(()),
        }
    }

    /// Declares what only some messages need, such as one receiver's queue. A failure leaves the
    /// connection usable for the others. Call it after [`ready`](Self::ready), as often as you
    /// like: success is remembered until the next connection, and a failure for a few seconds.
    pub async fn declare(&mut self, topology: &Topology) -> Result<(), BrokerError> {
        let Some(open) = self.open.as_mut().filter(|_| self.readiness.is_ready()) else {
            return Err(BrokerError::Lost("the publisher is blocked or not connected".to_owned()));
        };
        if let Some((at, result)) = open.declared.get(topology)
            && (result.is_ok() || at.elapsed() < REDECLARE_AFTER)
        {
            return result.clone();
        }
        let result = topology.declare(&open.connection).await;
        open.declared.insert(topology.clone(), (Instant::now(), result.clone()));
        result
    }

    /// Publishes each message once, as mandatory, and returns the results in the same order.
    pub async fn publish(&mut self, messages: &[Outgoing]) -> Vec<PublishResult> {
        let unavailable = PublishResult::NeverArrived("RabbitMQ was not available".to_owned());
        let mut results = vec![unavailable; messages.len()];
        let Some(open) = self.open.as_mut().filter(|_| self.readiness.is_ready()) else {
            return results;
        };
        let deadline = Instant::now() + CONFIRM_TIMEOUT;
        for paths in group_by_path(messages).chunks(CHANNELS) {
            let mut batches: Vec<_> = (paths.iter())
                .map(|(path, indices)| PathBatch {
                    connection: &open.connection.amqp,
                    channel: open.channels.pop(),
                    largest_sent: open.largest_sent.remove(path),
                    messages: indices.iter().map(|&index| &messages[index]).collect(),
                    results: indices.iter().map(|&index| results[index].clone()).collect(),
                })
                .collect();
            let is_finished = tokio::select! {
                _ = join_all(batches.iter_mut().map(PathBatch::publish)) => true,
                () = blocked(&open.connection.amqp) => false,
                () = sleep_until(deadline) => false,
            };
            for (batch, (path, indices)) in batches.into_iter().zip(paths) {
                open.channels.extend(batch.channel);
                // Forgetting only means that the next message on each path goes ahead alone.
                if open.largest_sent.len() >= MAX_REMEMBERED_PATHS {
                    open.largest_sent.clear();
                }
                open.largest_sent.extend(batch.largest_sent.map(|size| (path.clone(), size)));
                indices.iter().zip(batch.results).for_each(|(&index, it)| results[index] = it);
            }
            if !is_finished {
                // A blocked connection is kept, because it tells us when the alarm has cleared.
                if !open.connection.amqp.status().blocked() {
                    self.failure = Some(open.connection.timed_out("confirm", CONFIRM_TIMEOUT));
                    self.open = None;
                    self.readiness.follow(None);
                }
                return results;
            }
        }
        open.watch_nacks(&results);
        results
    }

    /// Closes the connection in an orderly way.
    pub async fn close(&mut self) {
        if let Some(open) = self.open.take() {
            open.connection.close().await;
        }
    }
}

impl Open {
    /// A node that cannot reach a classic queue nacks messages instead of timing out. A full queue
    /// gives the same answer, so the node is blamed only if the nacks last.
    fn watch_nacks(&mut self, results: &[PublishResult]) {
        let is_nack =
            |it: &PublishResult| matches!(it, PublishResult::NeverArrived(why) if why == NACKED);
        if results.iter().any(is_nack) {
            if self.nacked_since.get_or_insert_with(Instant::now).elapsed() >= CONFIRM_TIMEOUT {
                self.nacked_since = None;
                self.connection.mark_failed();
            }
        } else if results.contains(&PublishResult::Confirmed) {
            self.nacked_since = None;
        }
    }
}

/// Returns each path with the indices of its messages.
fn group_by_path(messages: &[Outgoing]) -> Vec<(Path, Vec<usize>)> {
    let mut paths = HashMap::<(&str, &str), Vec<usize>>::new();
    for (index, message) in messages.iter().enumerate() {
        paths.entry((&message.exchange, &message.routing_key)).or_default().push(index);
    }
    paths
        .into_iter()
        .map(|((exchange, key), indices)| ((exchange.into(), key.into()), indices))
        .collect()
}

/// Resolves once the broker has blocked the connection for more than a moment.
async fn blocked(connection: &lapin::Connection) {
    let mut was_blocked = false;
    loop {
        sleep(Duration::from_secs(1)).await;
        let is_blocked = connection.status().blocked();
        if was_blocked && is_blocked {
            return;
        }
        was_blocked = is_blocked;
    }
}

/// The messages for one path. Publishing may be abandoned at any await, so `results` is always
/// kept up to date.
struct PathBatch<'a> {
    connection: &'a lapin::Connection,
    channel: Option<Channel>,
    largest_sent: Option<usize>,
    messages: Vec<&'a Outgoing>,
    results: Vec<PublishResult>,
}

impl PathBatch<'_> {
    async fn publish(&mut self) {
        let mut next = 0;
        while next < self.messages.len() {
            let is_known_to_fit =
                |message: &&&Outgoing| Some(message.body.len()) <= self.largest_sent;
            let count = self.messages[next..].iter().take_while(is_known_to_fit).count().max(1);
            let range = next..next + count;
            next = range.end;
            let Err(error) = self.publish_together(range.clone()).await else { continue };
            let cause = BrokerError::from(error.clone()).to_string();
            let result = match (refusal(&error), count) {
                (Some(AMQPSoftError::PRECONDITIONFAILED), 1) => {
                    PublishResult::Refused(cause.clone())
                }
                (Some(_), 1) => PublishResult::NeverArrived(cause.clone()),
                _ => PublishResult::Unknown(cause.clone()),
            };
            for in_flight in self.results[range]
                .iter_mut()
                .filter(|result| matches!(result, PublishResult::Unknown(_)))
            {
                *in_flight = result.clone();
            }
            if !matches!(result, PublishResult::Refused(_)) {
                // The path is missing or forbidden, or the connection is gone, so the rest are not sent.
                self.largest_sent = None;
                self.results[next..].fill(PublishResult::NeverArrived(cause));
                return;
            }
        }
    }

    /// Publishes some messages together, and waits for all their confirms.
    async fn publish_together(
        &mut self,
        range: std::ops::Range<usize>,
    ) -> Result<(), lapin::Error> {
        // The channel is put back only when nothing is in flight. Otherwise lapin would attach a
        // late return to the next batch.
        let channel = match self.channel.take().filter(|channel| channel.status().connected()) {
            Some(channel) => channel,
            None => {
                let channel = self.connection.create_channel().await?;
                channel.confirm_select(ConfirmSelectOptions::default()).await?;
                channel
            }
        };
        let (mut indices, mut publishes) = (Vec::new(), Vec::new());
        for index in range {
            let message = self.messages[index];
            match (
                short_string(&message.exchange),
                short_string(&message.routing_key),
                self.checked_properties(message),
            ) {
                (Ok(exchange), Ok(key), Ok(properties)) => {
                    let mandatory = BasicPublishOptions { mandatory: true, immediate: false };
                    publishes.push(channel.basic_publish(
                        exchange,
                        key,
                        mandatory,
                        &message.body,
                        properties,
                    ));
                    indices.push(index);
                    self.results[index] =
                        PublishResult::Unknown("no confirm came from RabbitMQ".to_owned());
                }
                (Err(error), ..) | (_, Err(error), _) | (.., Err(error)) => {
                    self.results[index] = PublishResult::Refused(error.to_string());
                }
            }
        }
        let confirms = join_all(publishes).await.into_iter().collect::<Result<Vec<_>, _>>()?;
        let confirmations = join_all(confirms).await.into_iter().collect::<Result<Vec<_>, _>>()?;

        let sent = Vec::from_iter(indices.iter().map(|&index| self.messages[index]));
        for (index, result) in indices.into_iter().zip(read_confirms(&sent, confirmations)) {
            self.largest_sent = self.largest_sent.max(Some(self.messages[index].body.len()));
            self.results[index] = result;
        }
        self.channel = Some(channel);
        Ok(())
    }

    /// Refuses properties that do not fit in a frame, since those would end the whole connection.
    fn checked_properties(&self, message: &Outgoing) -> Result<BasicProperties, BrokerError> {
        let properties = write_properties(&message.properties)?;
        let size = serialized_len(gen_properties(&properties)).unwrap_or(u64::MAX);
        match u64::from(self.connection.configuration().frame_max()) {
            limit if limit > 0 && size > limit - HEADER_FRAME_OVERHEAD => {
                Err(BrokerError::Refused(format!(
                    "headers of {size} bytes do not fit its frame_max of {limit}"
                )))
            }
            _ => Ok(properties),
        }
    }
}

/// The code with which the broker closed the channel, if it did.
fn refusal(error: &lapin::Error) -> Option<&AMQPSoftError> {
    let ErrorKind::ProtocolError(error) = error.kind() else { return None };
    match error.kind() {
        AMQPErrorKind::Soft(code) => Some(code),
        _ => None,
    }
}

/// Onceward sends only the properties set here, and only string headers.
fn write_properties(properties: &Properties) -> Result<BasicProperties, BrokerError> {
    let mut headers = FieldTable::default();
    for (name, value) in &properties.headers {
        if let Some(text) = value.to_text() {
            headers.insert(short_string(name)?, AMQPValue::LongString(text.into()));
        }
    }
    let mut converted = BasicProperties::default().with_headers(headers);
    type Setter = fn(BasicProperties, ShortString) -> BasicProperties;
    let names: [(&Option<String>, Setter); 4] = [
        (&properties.message_id, BasicProperties::with_message_id),
        (&properties.app_id, BasicProperties::with_app_id),
        (&properties.kind, BasicProperties::with_type),
        (&properties.content_type, BasicProperties::with_content_type),
    ];
    for (name, set) in names {
        if let Some(name) = name {
            converted = set(converted, short_string(name)?);
        }
    }
    Ok(match properties.delivery_mode {
        Some(mode) => converted.with_delivery_mode(mode),
        None => converted,
    })
}

/// Reads the confirms of messages that were in flight together. lapin attaches a returned message
/// to whichever confirm resolves next, so returns are matched by message ID instead.
fn read_confirms(sent: &[&Outgoing], confirmations: Vec<Confirmation>) -> Vec<PublishResult> {
    let acks: Vec<bool> = confirmations.iter().map(Confirmation::is_ack).collect();
    let returned: HashSet<Option<String>> = (confirmations.into_iter())
        .filter_map(Confirmation::take_message)
        .map(|returned| returned.delivery.properties.message_id().as_ref().map(ToString::to_string))
        .collect();
    let result = |(message, is_acked): (&&Outgoing, bool)| {
        let Outgoing { exchange, routing_key, properties, .. } = message;
        if returned.contains(&properties.message_id) {
            PublishResult::NeverArrived(format!("{UNROUTABLE} to {exchange:?} for {routing_key:?}"))
        } else if is_acked {
            PublishResult::Confirmed
        } else {
            PublishResult::NeverArrived(NACKED.to_owned())
        }
    };
    sent.iter().zip(acks).map(result).collect()
}

#[cfg(test)]
mod tests {
    use lapin::message::{BasicReturnMessage, Delivery};

    use super::*;

    /// With a real broker this happens too seldom for a test to rely on.
    #[test]
    fn a_return_on_another_messages_confirm_counts_against_its_own_message() {
        let [routed, unroutable] = ["routed", "unroutable"].map(|id| Outgoing {
            exchange: "events".to_owned(),
            routing_key: "event".to_owned(),
            properties: Properties { message_id: Some(id.to_owned()), ..Properties::default() },
            body: Vec::new(),
        });
        let mut delivery = Delivery::mock(0, "events".into(), "event".into(), false, Vec::new());
        delivery.properties = BasicProperties::default().with_message_id("unroutable".into());
        let returned = BasicReturnMessage { delivery, reply_code: 312, reply_text: "".into() };

        let confirmations = vec![Confirmation::Ack(Some(returned)), Confirmation::Ack(None)];
        let results = read_confirms(&[&routed, &unroutable], confirmations);
        assert!(
            matches!(results[..], [PublishResult::Confirmed, PublishResult::NeverArrived(_)]),
            "{results:?}"
        );
    }
}
