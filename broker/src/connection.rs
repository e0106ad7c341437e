//! Opens connections, each within a time limit, going round a cluster's addresses.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use lapin::uri::AMQPUri;
use lapin::{Connection, ConnectionProperties};
use tokio::time::timeout;

use crate::screen::{self, Withheld};
use crate::tls::Tls;
use crate::{BrokerError, Topology};

/// Covers the AMQP handshake too, which lapin's own timeout does not.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// Silence is noticed after twice this many seconds, unless the URL sets `heartbeat`.
const HEARTBEAT: u16 = 10;

/// The addresses of one broker or cluster.
#[derive(Clone)]
pub struct Broker {
    addresses: Arc<[(AMQPUri, Option<Tls>)]>,
    /// The address in use. It moves on at each failure.
    current: Arc<AtomicUsize>,
}

impl Broker {
    /// Reads one URL, or several separated by commas or line breaks.
    pub fn parse(urls: &str) -> Result<Self, BrokerError> {
        let parse = |url: &str| {
            let mut address: AMQPUri = url.parse().map_err(|_| BrokerError::Url)?;
            address.query.heartbeat.get_or_insert(HEARTBEAT);
            // Most clients read `amqp://host/` as the default virtual host, and none has no name.
            if address.vhost.is_empty() {
                address.vhost = "/".to_owned();
            }
            let tls = Tls::of(url, &address).map_err(BrokerError::Setting)?;
            Ok((address, tls))
        };
        let urls = urls.split([',', '\n']).map(str::trim).filter(|url| !url.is_empty());
        let addresses: Arc<[_]> = urls.map(parse).collect::<Result<_, BrokerError>>()?;
        let (first, _) = addresses.first().ok_or(BrokerError::Url)?;
        // Messages would go to one or the other, depending on which node answered.
        if addresses.iter().any(|(address, _)| address.vhost != first.vhost) {
            let problem = "its addresses name different virtual hosts; write the same one in each";
            return Err(BrokerError::Setting(problem.to_owned()));
        }
        Ok(Self { addresses, current: Arc::default() })
    }

    /// The virtual host.
    pub fn vhost(&self) -> &str {
        &self.addresses[0].0.vhost
    }

    /// Declares the topology.
    pub async fn declare(&self, topology: &Topology) -> Result<(), BrokerError> {
        self.connect_to_any(topology).await?.close().await;
        Ok(())
    }

    /// How many messages a queue has yet to hand out.
    pub async fn ready_in(&self, queue: &str) -> Result<u32, BrokerError> {
        let link = self.connect_to_any(&Topology::default()).await?;
        let count = link.ready_in(queue).await;
        link.close().await;
        count
    }

    /// For a command, which has no loop to take it round the addresses.
    pub(crate) async fn connect_to_any(&self, topology: &Topology) -> Result<Link, BrokerError> {
        let mut link = self.connect("onceward", topology).await;
        for _ in 1..self.addresses.len() {
            if matches!(link, Err(BrokerError::Unreachable { .. })) {
                link = self.connect("onceward", topology).await;
            }
        }
        link
    }

    /// Declaring on every connection is what brings a deleted queue back.
    pub(crate) async fn connect(
        &self,
        name: &str,
        topology: &Topology,
    ) -> Result<Link, BrokerError> {
        let index = self.current.load(Ordering::Relaxed);
        let (address, tls) = &self.addresses[index];
        let properties = ConnectionProperties::default().with_connection_name(name.into());
        let cause = match timeout(
            CONNECT_TIMEOUT,
            screen::connect(address.clone(), tls.clone(), properties),
        )
        .await
        {
            Ok(Ok((connection, withheld))) => {
                topology.declare(&connection).await?;
                return Ok(Link { connection, withheld });
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("no answer within {CONNECT_TIMEOUT:?}"),
        };
        self.current.store((index + 1) % self.addresses.len(), Ordering::Relaxed);
        let address = format!("{}:{}", address.authority.host, address.authority.port);
        Err(BrokerError::Unreachable { address, cause })
    }
}

/// An open connection.
pub(crate) struct Link {
    pub(crate) connection: Connection,
    pub(crate) withheld: Withheld,
}

impl Link {
    pub(crate) async fn ready_in(&self, queue: &str) -> Result<u32, BrokerError> {
        let channel = self.connection.create_channel().await?;
        let passive = lapin::options::QueueDeclareOptions { passive: true, ..Default::default() };
        Ok(channel
            .queue_declare(crate::convert::short(queue)?, passive, Default::default())
            .await?
            .message_count())
    }

    pub(crate) async fn close(self) {
        // A blocked or silent broker never answers, and dropping the socket does as well.
        let _ = timeout(CLOSE_TIMEOUT, self.connection.close(200, "closing".into())).await;
    }
}
