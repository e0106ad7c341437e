//! RabbitMQ, as one node or as a cluster, and the faults that happen to it.

use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::future::try_join_all;
use lapin::{Connection, ConnectionProperties};
use onceward_testkit::unstable::Server;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::cluster::Cluster;
use super::{Plan, Scenario};

const TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct Broker {
    urls: Vec<String>,
    /// Each fault that takes a node away, or needs one to be there, holds this lock.
    nodes: Mutex<Nodes>,
}

enum Nodes {
    One(Box<Server>),
    Three(Box<Cluster>),
}

impl Nodes {
    fn servers(&self) -> Vec<&Server> {
        match self {
            Self::One(server) => vec![server],
            Self::Three(cluster) => cluster.servers(),
        }
    }
}

impl Broker {
    pub(super) async fn start(plan: Plan) -> Self {
        let nodes = if plan.has_cluster() {
            Nodes::Three(Cluster::form(plan.scenario == Scenario::Payments).await.into())
        } else {
            Nodes::One(Server::rabbitmq().await.expect("RabbitMQ starts").into())
        };
        let urls = nodes.servers().iter().map(|server| server.url().to_owned()).collect();
        Self { urls, nodes: Mutex::new(nodes) }
    }

    pub(super) fn urls(&self) -> &[String] {
        &self.urls
    }

    /// Connects to the first node that answers.
    pub(super) async fn connect(&self) -> Result<Connection> {
        for url in &self.urls {
            let connect = Connection::connect(url, ConnectionProperties::default());
            if let Ok(Ok(connection)) = timeout(TIMEOUT, connect).await {
                return Ok(connection);
            }
        }
        bail!("no node answers")
    }

    /// Returns whether the queue lost any message.
    pub(super) async fn purge(&self, queue: &str) -> bool {
        let purge = async {
            let connection = self.connect().await?;
            let channel = connection.create_channel().await?;
            let purged = channel.queue_purge(queue.into(), Default::default()).await?;
            let _ = connection.close(200, "done".into()).await;
            anyhow::Ok(purged)
        };
        matches!(timeout(TIMEOUT, purge).await, Ok(Ok(1..)))
    }

    /// Kills every node, and starts them all again.
    pub(super) async fn crash(&self) {
        let nodes = self.nodes.lock().await;
        try_join_all(nodes.servers().into_iter().map(Server::crash)).await.expect("RabbitMQ ends");
        try_join_all(nodes.servers().into_iter().map(Server::start)).await.expect("it recovers");
    }

    /// Returns whether the alarm went off. One command raises and clears it, because each command
    /// starts an Erlang VM, which is slow.
    pub(super) async fn raise_alarm(&self, length: Duration) -> bool {
        let nodes = self.nodes.lock().await;
        let script = format!(
            "vm_memory_monitor:set_vm_memory_high_watermark(0.0000001), timer:sleep({}),
             Alarms = rabbit_alarm:get_alarms(),
             vm_memory_monitor:set_vm_memory_high_watermark(0.6), Alarms.",
            length.as_millis()
        );
        let alarms = nodes.servers()[0].run_tool("rabbitmqctl", &["eval", &script]).await;
        alarms.expect("rabbitmqctl runs").contains("memory")
    }

    pub(super) async fn with_cluster<T>(&self, fault: impl AsyncFnOnce(&Cluster) -> T) -> T {
        let Nodes::Three(cluster) = &*self.nodes.lock().await else { panic!("this is one node") };
        fault(cluster).await
    }
}
