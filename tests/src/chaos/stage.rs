//! Everything that runs: the servers, two services, two relays and two consumers.

use std::path::Path;
use std::rc::Rc;

use super::Scenario;
use super::broker::Broker;
use super::database::Database;
use super::load::CLOCK;
use super::post::{Post, Way};
use crate::checker::INTENTIONS;
use crate::{FUSSY, Service};

pub(super) const GROUPED: &str = "order.grouped";
pub(super) const UNGROUPED: &str = "order.ungrouped";

/// The fields are dropped in this order, the servers last.
pub(super) struct Stage {
    pub(super) relays: [Post; 2],
    pub(super) consumers: [Post; 2],
    /// From the sender's application to its database.
    pub(super) callers: Way,
    pub(super) sender: Rc<Service>,
    pub(super) receiver: Rc<Service>,
    pub(super) senders_database: Database,
    pub(super) receivers_database: Database,
    pub(super) broker: Broker,
}

impl Stage {
    pub(super) async fn set(scenario: Scenario, binary: &Path) -> Self {
        let (senders_database, receivers_database, broker) = tokio::join!(
            Database::start(scenario),
            Database::start(scenario),
            Broker::start(scenario)
        );
        let amqp_url = broker.urls().join(",");
        let service = async |database: &Database, label| {
            Rc::new(Service::at(database.url(), &amqp_url, binary, label).await.install().await)
        };
        let (sender, receiver) = tokio::join!(
            service(&senders_database, "orders"),
            service(&receivers_database, "billing")
        );

        sender.execute(&format!("{INTENTIONS}; {CLOCK}")).await;
        sender.configure(&format!(
            "[send.'*']\nto = ['{}']\ntimeout = '3s'\nbackoff_min = '50ms'\nbackoff_max = '1s'",
            receiver.name()
        ));
        receiver.install_fussy().await;
        receiver.execute("create index on ledger (id)").await;
        receiver.configure(&format!(
            "[receive.'{GROUPED}']\nsql = '{FUSSY}'\ngroup = 64\n\
             [receive.'{UNGROUPED}']\nsql = '{FUSSY}'\n\
             [consume]\nconcurrency = 4\nhandler_timeout = '3s'"
        ));
        // The tables were made without waiting for the disk or a standby. This commit waits for all.
        for service in [&sender, &receiver] {
            service.execute("set local synchronous_commit = on; create table set_up ()").await;
        }

        let (relays, consumers) = tokio::join!(
            async { [Post::new(&sender, "relay", 1).await, Post::new(&sender, "relay", 2).await] },
            async {
                [Post::new(&receiver, "consume", 3).await, Post::new(&receiver, "consume", 4).await]
            },
        );
        let callers = Way::to([sender.database_url()]).await;
        Self {
            relays,
            consumers,
            callers,
            sender,
            receiver,
            senders_database,
            receivers_database,
            broker,
        }
    }

    pub(super) fn posts(&self) -> impl Iterator<Item = &Post> {
        self.relays.iter().chain(&self.consumers)
    }
}
