//! The usual set-up of a test: a sender and a receiver, each with its own migrated database.

use std::ops::RangeInclusive;
use std::path::Path;

use onceward_testkit::Servers;

use crate::{Service, Worker, eventually_eq, servers};

/// The type that a [`Pair`] is set up to send.
pub const KIND: &str = "order.submit";

/// A SQL handler that writes one row to `ledger`, and returns its number.
pub const BOOK: &str =
    "insert into ledger (op, total) values ($1, ($2->>'total')::int) returning id";

/// Keys of a `[send]` table that shorten the waits before retries and checks.
pub const QUICK: &str = "backoff_min = '50ms'\nbackoff_max = '500ms'\ntimeout = '2s'\n";

/// A sender of [`KIND`], and a receiver that handles it with [`BOOK`]. No worker runs yet.
#[derive(Debug)]
pub struct Pair {
    /// The service that has the outbox.
    pub sender: Service,
    /// The service that has the inbox, and the `ledger` of [`Service::install`].
    pub receiver: Service,
}

impl Pair {
    /// A pair on the shared servers.
    pub async fn new(binary: impl AsRef<Path>) -> Self {
        Self::on(servers().await, binary).await
    }

    /// A pair on the given servers.
    pub async fn on(servers: &Servers, binary: impl AsRef<Path>) -> Self {
        Self::at(servers.postgres().url(), servers.amqp_url(), binary).await
    }

    /// A pair on the servers with these URLs.
    pub async fn at(postgres: &str, amqp_url: &str, binary: impl AsRef<Path>) -> Self {
        let service = async |label| {
            Service::at(postgres, amqp_url, binary.as_ref(), label).await.install().await
        };
        let (sender, receiver) = tokio::join!(service("orders"), service("billing"));
        let pair = Self { sender, receiver };
        pair.send_with("");
        pair.receive_with(BOOK, "");
        pair
    }

    /// Configures the sender: [`KIND`] goes to the receiver. `more` is added to that table.
    pub fn send_with(&self, more: &str) {
        let receiver = self.receiver.name();
        self.sender.configure(&format!("[send.'{KIND}']\nto = ['{receiver}']\n{more}"));
    }

    /// Configures the receiver: `sql` handles [`KIND`]. `more` is added to that table.
    pub fn receive_with(&self, sql: &str, more: &str) {
        self.receiver.configure(&format!("[receive.'{KIND}']\nsql = '''\n{sql}\n'''\n{more}"));
    }

    /// Starts a relay and a consumer, and returns them in that order once both are ready.
    pub async fn start(&self) -> (Worker, Worker) {
        tokio::join!(self.sender.start("relay"), self.receiver.start("consume"))
    }

    /// Enqueues `op-N` with the payload `{"total": N}` for each number, in one transaction.
    pub async fn enqueue(&self, numbers: RangeInclusive<i64>) {
        self.sender.enqueue_many(KIND, numbers).await;
    }

    /// Waits until `count` deliveries are completed, and asserts one effect for each.
    pub async fn completed(&self, count: i64) {
        self.sender.wait_for_deliveries("completed", count).await;
        self.receiver.wait_for_effects(count).await;
    }
}

/// The effects of operations, as rows of `ledger`.
impl Service {
    /// Migrates, and creates `ledger (id, op, total)`. It has no unique key to hide a double effect.
    pub async fn install(self) -> Self {
        onceward_producer::migrate(self.pool()).await.expect("the schema is installed");
        self.execute("create table ledger (id bigserial, op text not null, total int)").await;
        self
    }

    /// The `op` of each row, in the order of writing.
    pub async fn effects(&self) -> Vec<String> {
        let query = sqlx::query_scalar("select op from ledger order by id");
        query.fetch_all(self.pool()).await.expect("the ledger")
    }

    /// Waits for `count` rows, and asserts that no two have one `op`.
    pub async fn wait_for_effects(&self, count: i64) {
        eventually_eq("the number of effects", count, async || self.count("ledger").await).await;
        let doubled = self.count("(select from ledger group by op having count(*) > 1) ops").await;
        assert_eq!(doubled, 0, "operations that took effect more than once");
    }
}
