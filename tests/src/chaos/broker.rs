//! RabbitMQ: one node, or a cluster.

use std::time::Duration;

use anyhow::{Result, bail};
use lapin::{Connection, ConnectionProperties};
use onceward_testkit::unstable::Server;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::Scenario;
use super::cluster::Cluster;

const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Broker {
    urls: Vec<String>,
    /// Locked by each fault that takes a node away or needs it there.
    nodes: Mutex<Nodes>,
}

enum Nodes {
    One(Box<Server>),
    Three(Box<Cluster>),
}

impl Broker {
    pub(super) async fn start(scenario: Scenario) -> Self {
        let (urls, nodes) = if scenario == Scenario::Cluster {
            let cluster = Cluster::form().await;
            (cluster.urls(), Nodes::Three(cluster.into()))
        } else {
            let server = Server::rabbitmq().await.expect("RabbitMQ starts");
            (vec![server.url().to_owned()], Nodes::One(server.into()))
        };
        Self { urls, nodes: Mutex::new(nodes) }
    }

    pub(super) fn urls(&self) -> &[String] {
        &self.urls
    }

    /// Connects to the first node that answers.
    pub(super) async fn connect(&self) -> Result<Connection> {
        for url in &self.urls {
            let connect = Connection::connect(url, ConnectionProperties::default());
            if let Ok(Ok(connection)) = timeout(PATIENCE, connect).await {
                return Ok(connection);
            }
        }
        bail!("no node answers")
    }

    /// Says whether the queue lost any message.
    pub(super) async fn purge(&self, queue: &str) -> bool {
        let purge = async {
            let connection = self.connect().await?;
            let channel = connection.create_channel().await?;
            let purged = channel.queue_purge(queue.into(), Default::default()).await?;
            let _ = connection.close(200, "done".into()).await;
            anyhow::Ok(purged)
        };
        matches!(timeout(PATIENCE, purge).await, Ok(Ok(1..)))
    }

    pub(super) async fn crash(&self) {
        let Nodes::One(server) = &*self.nodes.lock().await else { panic!("this is a cluster") };
        server.crash().await.expect("RabbitMQ ends");
        server.start().await.expect("RabbitMQ recovers");
    }

    /// Says whether the alarm went off. It is one command, since each starts an Erlang VM.
    pub(super) async fn raise_alarm(&self, length: Duration) -> bool {
        let Nodes::One(server) = &*self.nodes.lock().await else { panic!("this is a cluster") };
        let script = format!(
            "vm_memory_monitor:set_vm_memory_high_watermark(0.0000001), timer:sleep({}),
             Alarms = rabbit_alarm:get_alarms(),
             vm_memory_monitor:set_vm_memory_high_watermark(0.6), Alarms.",
            length.as_millis()
        );
        let alarms = server.run_tool("rabbitmqctl", &["eval", &script]).await;
        alarms.expect("rabbitmqctl runs").contains("memory")
    }

    pub(super) async fn with_cluster<T>(&self, fault: impl AsyncFnOnce(&Cluster) -> T) -> T {
        let Nodes::Three(cluster) = &*self.nodes.lock().await else { panic!("this is one node") };
        fault(cluster).await
    }
}
