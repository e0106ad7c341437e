//! Three RabbitMQ nodes, with a proxy on each link between two of them.
//!
//! Each fault here asks the nodes themselves whether it has taken effect, and whether it is over.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use onceward_testkit::unstable::{Node, Server};
use tokio::time::sleep;
use url::Url;

use crate::{Proxy, eventually_within};

/// A node that is cut off stops serving clients, and a silent peer is given up after about 10
/// seconds. By default such a node goes on accepting clients, and the peers wait for 60 seconds.
const TUNED: &str = "cluster_partition_handling = pause_minority\nnet_ticktime = 10";
const TIMEOUT: Duration = Duration::from_secs(240);
/// Each question to a node starts an Erlang VM, so asking without a pause would starve the workers.
const PAUSE_BEFORE_ASKING: Duration = Duration::from_secs(3);

pub(super) struct Cluster {
    nodes: [Node; 3],
    /// Each link's proxy, with the indexes of the nodes at its two ends.
    links: Vec<([usize; 2], Proxy)>,
    has_default_settings: bool,
}

impl Cluster {
    pub(super) async fn form(has_default_settings: bool) -> Self {
        let conf = if has_default_settings { "" } else { TUNED };
        let (mut nodes, mut links) = (Node::three(conf).await.expect("three nodes"), Vec::new());
        for [from, to] in [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]] {
            let proxy = Proxy::to(&format!("tcp://127.0.0.1:{}", nodes[to].peer_port())).await;
            let port = Url::parse(proxy.url()).ok().and_then(|url| url.port()).expect("a port");
            let peer = nodes[to].name().to_owned();
            nodes[from].introduce(&peer, port).expect("epmd takes the name");
            links.push(([from, to], proxy));
        }
        let cluster = Self { nodes, links, has_default_settings };
        for node in [1, 2] {
            let join = ["join_cluster", cluster.nodes[0].name()];
            for command in [&["stop_app"][..], &join, &["start_app"]] {
                cluster.control(node, command).await.expect("the node joins");
            }
        }
        cluster
    }

    pub(super) fn servers(&self) -> Vec<&Server> {
        self.nodes.iter().map(Node::server).collect()
    }

    /// Kills the queue's leader, and starts it again once another node has led for `length`.
    pub(super) async fn kill_leader(&self, queue: &str, length: Duration) {
        let leader = self.wait_until_whole(queue).await;
        let server = self.nodes[leader].server();
        server.crash().await.expect("the node ends");
        self.wait_until_given_up(leader, queue).await;
        sleep(length).await;
        server.start().await.expect("the node recovers");
        self.wait_until_whole(queue).await;
    }

    /// Cuts one node off from its peers, while its clients can still reach it. The links either go
    /// silent, or are reset, which the peers notice at once. When the peers have given the node up,
    /// `hold` runs with its index, and the partition ends when that returns.
    pub(super) async fn isolate(
        &self,
        queue: &str,
        is_leader: bool,
        is_silent: bool,
        hold: impl AsyncFnOnce(usize),
    ) {
        let leader = self.wait_until_whole(queue).await;
        let node = if is_leader { leader } else { (leader + 1) % 3 };
        let links = || self.links.iter().filter(|(ends, _)| ends.contains(&node));
        links().for_each(|(_, proxy)| if is_silent { proxy.black_hole() } else { proxy.refuse() });
        self.wait_until_given_up(node, queue).await;
        hold(node).await;
        // With default settings a node does not rejoin by itself. Its administrator restarts it.
        let server = self.nodes[node].server();
        if self.has_default_settings {
            server.crash().await.expect("the node ends");
        }
        for (_, proxy) in links() {
            proxy.heal();
            proxy.cut();
        }
        if self.has_default_settings {
            server.start().await.expect("the node rejoins");
        }
        self.wait_until_whole(queue).await;
    }

    async fn wait_until_given_up(&self, node: usize, queue: &str) {
        eventually_within(TIMEOUT, "the other two nodes go on alone", async || {
            sleep(PAUSE_BEFORE_ASKING).await;
            let (leader, running) = self.view((node + 1) % 3, queue).await?;
            ensure!(leader != node && running == 2, "node {leader} leads, and {running} run");
            Ok(())
        })
        .await;
    }

    /// Waits until all three nodes run and agree on the queue's leader, and returns that leader.
    async fn wait_until_whole(&self, queue: &str) -> usize {
        eventually_within(TIMEOUT, "the cluster is whole", async || {
            let views =
                tokio::try_join!(self.view(0, queue), self.view(1, queue), self.view(2, queue))?;
            let leader = views.0.0;
            ensure!(<[_; 3]>::from(views) == [(leader, 3); 3], "leaders and running: {views:?}");
            Ok(leader)
        })
        .await
    }

    /// Who leads the queue, and how many nodes run, as one node sees it. It fails unless the queue
    /// has three members.
    async fn view(&self, node: usize, queue: &str) -> Result<(usize, usize)> {
        let script = format!(
            r#"true = rabbit:is_running(),
               {{ok, Queue}} = rabbit_amqqueue:lookup(rabbit_misc:r(<<"/">>, queue, <<"{queue}">>)),
               {{Name, _}} = amqqueue:get_pid(Queue),
               {{ok, [_, _, _], {{_, Leader}}}} = ra:members({{Name, node()}}),
               {{Leader, running, length(rabbit_nodes:all_running())}}."#
        );
        let answer = self.control(node, &["eval", &script]).await?;
        let leader = self.nodes.iter().position(|node| answer.contains(node.name()));
        let running = (1..=3).find(|count| answer.contains(&format!("running,{count}")));
        leader.zip(running).context(answer)
    }

    async fn control(&self, node: usize, arguments: &[&str]) -> Result<String> {
        Ok(self.nodes[node].server().run_tool("rabbitmqctl", arguments).await?)
    }
}
