//! Opens connections, puts a time limit on every request, and chooses among a cluster's nodes.
//!
//! A node that is cut off from its cluster still accepts connections and sends heartbeats, but
//! never answers a request that needs a queue's leader. So any timeout marks the node as failed,
//! and each new connection goes to the node whose last failure is the oldest.

use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lapin::{Channel, ConnectionProperties};
use tokio::time::timeout;

use crate::address::Address;
use crate::frame_filter::Inbound;
use crate::{BrokerError, Topology, transport};

/// This limit includes the AMQP handshake, which lapin's own timeout does not.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// The addresses of one broker or cluster. Clones share what they learn about failed nodes.
#[derive(Clone)]
pub struct Broker {
    addresses: Arc<[Address]>,
    /// When each address last failed.
    failed_at: Arc<Mutex<Vec<Option<Instant>>>>,
}

impl Broker {
    /// Reads one URL, or several separated by commas, semicolons, spaces or line breaks.
    pub fn parse(urls: &str) -> Result<Self, BrokerError> {
        let addresses = Address::parse_list(urls)?;
        let failed_at = Arc::new(Mutex::new(vec![None; addresses.len()]));
        Ok(Self { addresses: addresses.into(), failed_at })
    }

    /// The virtual host.
    pub fn vhost(&self) -> &str {
        &self.addresses[0].uri.vhost
    }

    /// Declares the topology.
    pub async fn declare(&self, topology: &Topology) -> Result<(), BrokerError> {
        self.on_any_node(async |connection| topology.declare(connection).await).await
    }

    /// Removes the topology's bindings, if they exist. Its queues and exchanges stay.
    pub async fn unbind(&self, topology: &Topology) -> Result<(), BrokerError> {
        self.on_any_node(async |connection| topology.unbind(connection).await).await
    }

    /// Runs `work` on a connection of its own, and tries each node until one answers. This is for
    /// commands, which have no loop that would connect again.
    pub(crate) async fn on_any_node<T>(
        &self,
        work: impl AsyncFn(&Connection) -> Result<T, BrokerError>,
    ) -> Result<T, BrokerError> {
        let mut untried = self.addresses.len();
        loop {
            untried -= 1;
            let result = match self.connect("onceward").await {
                Ok(connection) => {
                    let result = work(&connection).await;
                    connection.close().await;
                    result
                }
                Err(error) => Err(error),
            };
            match result {
                Err(BrokerError::Unreachable { .. } | BrokerError::Lost(_)) if untried > 0 => {}
                result => return result,
            }
        }
    }

    /// Connects to the preferred node. `name` is shown in the broker's list of connections.
    pub(crate) async fn connect(&self, name: &str) -> Result<Connection, BrokerError> {
        let (node, opened_at) = (self.preferred_node(), Instant::now());
        let address = &self.addresses[node];
        let properties = ConnectionProperties::default().with_connection_name(name.into());
        let opening = transport::connect(address.uri.clone(), address.tls.clone(), properties);
        let cause = match timeout(CONNECT_TIMEOUT, opening).await {
            Ok(Ok((amqp, inbound))) => {
                let (amqp, broker) = (Arc::new(amqp), self.clone());
                return Ok(Connection { amqp, inbound, broker, node, opened_at });
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("no answer within {CONNECT_TIMEOUT:?}"),
        };
        self.failed_at()[node] = Some(Instant::now());
        Err(address.unreachable(cause))
    }

    fn preferred_node(&self) -> usize {
        let failed_at = self.failed_at();
        (0..failed_at.len()).min_by_key(|&node| failed_at[node]).unwrap_or_default()
    }

    fn failed_at(&self) -> MutexGuard<'_, Vec<Option<Instant>>> {
        self.failed_at.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An open connection to one node. It closes when its last clone is dropped.
#[derive(Clone)]
pub(crate) struct Connection {
    pub(crate) amqp: Arc<lapin::Connection>,
    pub(crate) inbound: Arc<Inbound>,
    broker: Broker,
    node: usize,
    opened_at: Instant,
}

impl Connection {
    /// Waits for the answer to a request, and marks the node as failed if none comes. The answer
    /// may be queued behind large deliveries, so the wait goes on for as long as those arrive.
    pub(crate) async fn request<T>(
        &self,
        answer: impl Future<Output = lapin::Result<T>>,
    ) -> Result<T, BrokerError> {
        let mut answer = pin!(answer);
        let error = loop {
            let frames = self.inbound.delivery_frames();
            match timeout(REQUEST_TIMEOUT, &mut answer).await {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(error)) => break BrokerError::from(error),
                Err(_) if self.inbound.delivery_frames() > frames => {}
                Err(_) => return Err(self.timed_out("answer", REQUEST_TIMEOUT)),
            }
        };
        // NOT_FOUND is also the answer for a queue that exists, on a node that this one cannot reach.
        let is_about_node = match &error {
            BrokerError::Refused(reply) => reply.starts_with("NOT_FOUND") && !is_missing(reply),
            _ => true,
        };
        if is_about_node {
            self.mark_failed();
        }
        Err(error)
    }

    /// Opens a channel. A refused request closes its channel, and leaves the connection open.
    pub(crate) async fn channel(&self) -> Result<Channel, BrokerError> {
        self.request(self.amqp.create_channel()).await
    }

    /// Marks the node as failed, and describes the timeout.
    pub(crate) fn timed_out(&self, awaited: &str, limit: Duration) -> BrokerError {
        self.mark_failed();
        BrokerError::Lost(format!(
            "no {awaited} from {} within {limit:?}; that node may be cut off from its cluster, or a queue may have no leader",
            self.broker.addresses[self.node].label()
        ))
    }

    /// Makes new connections prefer the other nodes.
    pub(crate) fn mark_failed(&self) {
        self.broker.failed_at()[self.node] = Some(Instant::now());
    }

    /// Whether this node has failed since the connection opened, and another is now preferred.
    pub(crate) fn should_move(&self) -> bool {
        let has_failed = self.broker.failed_at()[self.node] > Some(self.opened_at);
        has_failed && self.broker.preferred_node() != self.node
    }

    pub(crate) async fn close(self) {
        // A blocked or silent broker never answers. Dropping the socket is then good enough.
        let _ = timeout(CLOSE_TIMEOUT, self.amqp.close(200, "closing".into())).await;
    }
}

/// Whether the broker's reply says that a queue or an exchange does not exist.
pub(crate) fn is_missing(reply: &str) -> bool {
    reply.starts_with("NOT_FOUND - no ")
}
