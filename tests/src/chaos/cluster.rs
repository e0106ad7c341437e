//! Three RabbitMQ nodes, with a proxy on the way from each to each other.
//!
//! Every fault here waits for the brokers' own word that it has had its effect, and that it is over.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use onceward_testkit::unstable::Node;
use tokio::time::sleep;
use url::Url;

use crate::{Proxy, eventually, eventually_within};

/// A silent peer is given up after about `net_ticktime` seconds, which is 60 by default.
const CONF: &str = "cluster_partition_handling = pause_minority\nnet_ticktime = 10";

pub(super) struct Cluster {
    nodes: [Node; 3],
    /// Each with the nodes at its two ends.
    links: Vec<([usize; 2], Proxy)>,
}

impl Cluster {
    pub(super) async fn form() -> Self {
        let (mut nodes, mut links) = (Node::three(CONF).await.expect("three nodes"), Vec::new());
        for [from, to] in [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]] {
            let proxy = Proxy::to(&format!("tcp://127.0.0.1:{}", nodes[to].peer_port())).await;
            let port = Url::parse(proxy.url()).ok().and_then(|url| url.port()).expect("a port");
            let peer = nodes[to].name().to_owned();
            nodes[from].introduce(&peer, port).expect("epmd takes the name");
            links.push(([from, to], proxy));
        }
        let cluster = Self { nodes, links };
        for node in [1, 2] {
            let join = ["join_cluster", cluster.nodes[0].name()];
            for command in [&["stop_app"][..], &join, &["start_app"]] {
                cluster.control(node, command).await.expect("the node joins");
            }
        }
        cluster
    }

    pub(super) fn urls(&self) -> Vec<String> {
        self.nodes.iter().map(|node| node.server().url().to_owned()).collect()
    }

    /// Kills the queue's leader, and starts it again once another has led for `length`.
    pub(super) async fn kill_leader(&self, queue: &str, length: Duration) {
        let leader = self.wait_until_whole(queue).await;
        let server = self.nodes[leader].server();
        server.crash().await.expect("the node ends");
        self.wait_until_given_up(leader, queue).await;
        sleep(length).await;
        server.start().await.expect("the node recovers");
        self.wait_until_whole(queue).await;
    }

    /// Silences all between one node and its peers, until they have gone on without it for `length`.
    /// Its clients can still reach it.
    pub(super) async fn isolate(&self, queue: &str, is_leader: bool, length: Duration) {
        let leader = self.wait_until_whole(queue).await;
        let node = if is_leader { leader } else { (leader + 1) % 3 };
        let links = || self.links.iter().filter(|(ends, _)| ends.contains(&node));
        links().for_each(|(_, proxy)| proxy.black_hole());
        self.wait_until_given_up(node, queue).await;
        sleep(length).await;
        for (_, proxy) in links() {
            proxy.heal();
            proxy.cut();
        }
        self.wait_until_whole(queue).await;
    }

    async fn wait_until_given_up(&self, node: usize, queue: &str) {
        eventually("the other two nodes go on alone", async || {
            let (leader, running) = self.view((node + 1) % 3, queue).await?;
            ensure!(leader != node && running == 2, "node {leader} leads, and {running} run");
            Ok(())
        })
        .await;
    }

    /// Returns the queue's leader.
    async fn wait_until_whole(&self, queue: &str) -> usize {
        eventually_within(Duration::from_secs(180), "the cluster is whole", async || {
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
