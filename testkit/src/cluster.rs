//! Private RabbitMQ nodes that can form a cluster, over links that a test controls.
//!
//! Each node has an epmd of its own, so it finds a peer only at the port that the test registers.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use crate::error::{Error, Result, TryingTo};
use crate::kind::Kind;
use crate::rabbitmq::{self, Distribution};
use crate::server::Server;
use crate::{installed, unique};

/// A broker that shares its cookie and its account with its peers.
#[derive(Debug)]
pub struct Node {
    server: Server,
    name: String,
    distribution: Distribution,
    /// These connections stay open, because epmd forgets a name when the one that registered it closes.
    introductions: Vec<TcpStream>,
}

impl Node {
    /// Starts three nodes with extra lines of `rabbitmq.conf`. They are not clustered yet.
    pub async fn three(conf: &str) -> Result<[Self; 3]> {
        let (cookie, password) = (unique::secret()?, unique::secret()?);
        let start = || Self::start(&cookie, &password, conf);
        Ok(tokio::try_join!(start(), start(), start())?.into())
    }

    async fn start(cookie: &str, password: &str, conf: &str) -> Result<Self> {
        let programs = installed::rabbitmq()?;
        let programs =
            programs.ok_or("it needs an installed RabbitMQ").trying_to("start a cluster")?;
        let (port, distribution) = (unique::free_port()?, Distribution::new(cookie.to_owned())?);
        let conf = format!("{}{conf}\n", rabbitmq::account(password));
        let host = rabbitmq::prepare(&programs, port, &distribution, &conf, "[].\n", None).await?;
        let server = Server::private(Kind::RabbitMq, rabbitmq::url(password, port), host).await?;
        Ok(Self {
            server,
            name: rabbitmq::node_name(port),
            distribution,
            introductions: Vec::new(),
        })
    }

    /// The broker.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// Its Erlang name, as `rabbitmqctl join_cluster` takes it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The loopback port on which it listens for its peers.
    pub fn peer_port(&self) -> u16 {
        self.distribution.port
    }

    /// Tells this node that the one named `peer` is at a loopback port, which may be a proxy's.
    pub fn introduce(&mut self, peer: &str, port: u16) -> Result<()> {
        const ACTION: &str = "register a peer with epmd";
        let sized = |bytes: &[u8]| [&(bytes.len() as u16).to_be_bytes(), bytes].concat();
        let name = sized(peer.split('@').next().unwrap_or(peer).as_bytes());
        // ALIVE2_REQ: a normal node, over TCP, that speaks versions 6 to 5, with no extra data.
        let request = [&b"x"[..], &port.to_be_bytes(), b"M\0\0\x06\0\x05", &name, b"\0\0"].concat();

        let address = (Ipv4Addr::LOCALHOST, self.distribution.epmd_port);
        let (mut epmd, mut answer) = (TcpStream::connect(address).trying_to(ACTION)?, [0; 2]);
        epmd.write_all(&sized(&request))
            .and_then(|()| epmd.read_exact(&mut answer))
            .trying_to(ACTION)?;
        if answer[1] != 0 {
            return Err(Error::failed(ACTION, format!("it refused {peer}")));
        }
        self.introductions.push(epmd);
        Ok(())
    }
}
