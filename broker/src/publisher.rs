//! Publishes batches, pipelined, and tells each message's own fate.
//!
//! A message that the broker refuses closes its channel, and takes with it the confirms of all
//! that were in flight. So a message travels alone unless one at least as large has already gone
//! the same way on this connection: the refusal is then its own, and its neighbours never notice.

mod confirms;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use amq_protocol::frame::serialized_len;
use amq_protocol::protocol::basic::gen_properties;
use amq_protocol::protocol::{AMQPErrorKind, AMQPSoftError};
use futures_util::future::join_all;
use lapin::options::{BasicPublishOptions, ConfirmSelectOptions};
use lapin::{BasicProperties, Channel, Connection, ConnectionStatus, ErrorKind};
use onceward_protocol::properties::Properties;
use tokio::time::{Instant, sleep, sleep_until};

use crate::connection::Link;
use crate::convert::{self, short};
use crate::{Broker, BrokerError, Topology};

const CONFIRM_TIMEOUT: Duration = Duration::from_secs(15);
/// How many exchanges or routing keys are published to at once, each on a channel of its own.
const CHANNELS: usize = 8;
/// What a header frame needs besides the properties.
const HEADER_FRAME_OVERHEAD: u64 = 20;

/// A message to publish.
#[derive(Clone, Debug)]
pub struct Outgoing {
    /// Where to.
    pub exchange: String,
    /// With which key.
    pub routing_key: String,
    /// A return is matched by `message_id`, so messages that share one share a return.
    pub properties: Properties,
    /// The body.
    pub body: Vec<u8>,
}

/// What became of one message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PublishResult {
    /// Confirmed, and not returned.
    Confirmed,
    /// It provably reached no queue, or was nacked. It may be sent again later.
    NeverArrived(String),
    /// The broker will never take it.
    Refused(String),
    /// The confirm was lost. It may or may not be in a queue.
    Unknown(String),
}

/// An exchange and a routing key.
type Path = (String, String);

/// Publishes on a connection of its own, since an alarm stops all writes on one, acks included.
pub struct Publisher {
    broker: Broker,
    name: String,
    topology: Topology,
    open: Option<Open>,
    readiness: Readiness,
}

/// Tells another task whether a [`Publisher`] is connected and not blocked.
#[derive(Clone, Default)]
pub struct Readiness(Arc<Mutex<Option<ConnectionStatus>>>);

impl Readiness {
    /// Whether a publish would leave now.
    pub fn is_ready(&self) -> bool {
        let status = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        status.as_ref().is_some_and(|status| status.connected() && !status.blocked())
    }

    fn follow(&self, status: Option<ConnectionStatus>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = status;
    }
}

struct Open {
    link: Link,
    /// Channels with nothing in flight.
    channels: Vec<Channel>,
    /// The largest body that each path has taken.
    proven: HashMap<Path, usize>,
}

impl Publisher {
    /// Connects only when first asked to be [`ready`](Self::ready).
    pub fn new(broker: Broker, name: String, topology: Topology) -> Self {
        Self { broker, name, topology, open: None, readiness: Readiness::default() }
    }

    /// A handle that follows this publisher through its reconnections.
    pub fn readiness(&self) -> Readiness {
        self.readiness.clone()
    }

    /// Connects if need be. Call it before logging attempts, so that an outage costs none.
    pub async fn ready(&mut self) -> Result<(), BrokerError> {
        let open = match self.open.take().filter(|open| open.link.connection.status().connected()) {
            Some(open) => open,
            None => {
                self.readiness.follow(None);
                let link = self.broker.connect(&self.name, &self.topology).await?;
                self.readiness.follow(Some(link.connection.status().clone()));
                Open { link, channels: Vec::new(), proven: HashMap::new() }
            }
        };
        match self.open.insert(open).link.connection.status().blocked() {
            true => Err(BrokerError::Blocked),
            false => Ok(()),
        }
    }

    /// Publishes each message once, as mandatory, and returns their fates in order.
    pub async fn publish(&mut self, messages: &[Outgoing]) -> Vec<PublishResult> {
        let mut fates = vec![
            PublishResult::NeverArrived("RabbitMQ was not available".to_owned());
            messages.len()
        ];
        let Some(open) = self.open.as_mut().filter(|_| self.readiness.is_ready()) else {
            return fates;
        };
        let deadline = Instant::now() + CONFIRM_TIMEOUT;
        for paths in by_path(messages).chunks(CHANNELS) {
            let mut runs: Vec<_> = (paths.iter())
                .map(|(path, places)| Run {
                    connection: &open.link.connection,
                    channel: open.channels.pop(),
                    proven: open.proven.remove(path),
                    messages: places.iter().map(|&place| &messages[place]).collect(),
                    fates: places.iter().map(|&place| fates[place].clone()).collect(),
                })
                .collect();
            let in_time = tokio::select! {
                _ = join_all(runs.iter_mut().map(Run::publish)) => true,
                () = blocked(&open.link.connection) => false,
                () = sleep_until(deadline) => false,
            };
            for (run, (path, places)) in runs.into_iter().zip(paths) {
                open.channels.extend(run.channel);
                open.proven.extend(run.proven.map(|size| (path.clone(), size)));
                places.iter().zip(run.fates).for_each(|(&place, fate)| fates[place] = fate);
            }
            if !in_time {
                // A blocked connection is kept: it is what tells us when the alarm clears.
                self.open.take_if(|open| !open.link.connection.status().blocked());
                break;
            }
        }
        fates
    }

    /// Closes the connection politely.
    pub async fn close(&mut self) {
        if let Some(open) = self.open.take() {
            open.link.close().await;
        }
    }
}

/// The places in the batch of the messages for each path.
fn by_path(messages: &[Outgoing]) -> Vec<(Path, Vec<usize>)> {
    let mut paths = HashMap::<(&str, &str), Vec<usize>>::new();
    for (place, message) in messages.iter().enumerate() {
        paths.entry((&message.exchange, &message.routing_key)).or_default().push(place);
    }
    paths
        .into_iter()
        .map(|((exchange, key), places)| ((exchange.into(), key.into()), places))
        .collect()
}

/// Resolves once the broker has blocked the connection for more than a moment.
async fn blocked(connection: &Connection) {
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

/// The messages for one path. `fates` is true at every await, since the run may be abandoned.
struct Run<'a> {
    connection: &'a Connection,
    channel: Option<Channel>,
    proven: Option<usize>,
    messages: Vec<&'a Outgoing>,
    fates: Vec<PublishResult>,
}

impl Run<'_> {
    async fn publish(&mut self) {
        let mut next = 0;
        while next < self.messages.len() {
            let is_proven = |message: &&&Outgoing| Some(message.body.len()) <= self.proven;
            let count = self.messages[next..].iter().take_while(is_proven).count().max(1);
            let flight = next..next + count;
            next = flight.end;
            let Err(error) = self.fly(flight.clone()).await else { continue };
            let words = BrokerError::from(error.clone()).to_string();
            let fate = match (refusal(&error), count) {
                (Some(AMQPSoftError::PRECONDITIONFAILED), 1) => {
                    PublishResult::Refused(words.clone())
                }
                (Some(_), 1) => PublishResult::NeverArrived(words.clone()),
                _ => PublishResult::Unknown(words.clone()),
            };
            for in_flight in self.fates[flight]
                .iter_mut()
                .filter(|fate| matches!(fate, PublishResult::Unknown(_)))
            {
                *in_flight = fate.clone();
            }
            if !matches!(fate, PublishResult::Refused(_)) {
                // The path is missing or forbidden, or the connection is gone: the rest stay here.
                self.proven = None;
                self.fates[next..].fill(PublishResult::NeverArrived(words));
                return;
            }
        }
    }

    /// Publishes some messages together, and waits for all their confirms.
    async fn fly(&mut self, flight: std::ops::Range<usize>) -> Result<(), lapin::Error> {
        // Put back only once idle: lapin would pin a late return on the next batch.
        let channel = match self.channel.take().filter(|channel| channel.status().connected()) {
            Some(channel) => channel,
            None => {
                let channel = self.connection.create_channel().await?;
                channel.confirm_select(ConfirmSelectOptions::default()).await?;
                channel
            }
        };
        let (mut places, mut publishes) = (Vec::new(), Vec::new());
        for place in flight {
            let message = self.messages[place];
            match (short(&message.exchange), short(&message.routing_key), self.properties(message))
            {
                (Ok(exchange), Ok(key), Ok(properties)) => {
                    let mandatory = BasicPublishOptions { mandatory: true, immediate: false };
                    publishes.push(channel.basic_publish(
                        exchange,
                        key,
                        mandatory,
                        &message.body,
                        properties,
                    ));
                    places.push(place);
                    self.fates[place] =
                        PublishResult::Unknown("no confirm came from RabbitMQ".to_owned());
                }
                (Err(error), ..) | (_, Err(error), _) | (.., Err(error)) => {
                    self.fates[place] = PublishResult::Refused(error.to_string());
                }
            }
        }
        let confirms = join_all(publishes).await.into_iter().collect::<Result<Vec<_>, _>>()?;
        let confirmations = join_all(confirms).await.into_iter().collect::<Result<Vec<_>, _>>()?;

        let sent = Vec::from_iter(places.iter().map(|&place| self.messages[place]));
        for (place, fate) in places.into_iter().zip(confirms::fates(&sent, confirmations)) {
            self.proven = self.proven.max(Some(self.messages[place].body.len()));
            self.fates[place] = fate;
        }
        self.channel = Some(channel);
        Ok(())
    }

    /// Properties that overflow a frame would end the whole connection.
    fn properties(&self, message: &Outgoing) -> Result<BasicProperties, BrokerError> {
        let properties = convert::outgoing(&message.properties)?;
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
