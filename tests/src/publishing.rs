//! Messages to a service from a publisher that knows nothing of Onceward, and what became of them.

use anyhow::Context;
use lapin::BasicProperties;
use serde_json::Value;

use crate::{Amqp, KIND, Received, Service, eventually, eventually_eq, properties};

/// The sender that [`Service::publish`] names.
pub const SHOP: &str = "shop";

impl Service {
    /// A plain client of the service's broker.
    pub async fn amqp(&self) -> Amqp {
        Amqp::connect(self.amqp_url()).await
    }

    /// Puts a message of [`KIND`] from [`SHOP`] on the service's queue, which must exist.
    pub async fn publish(&self, id: &str, body: impl AsRef<[u8]>) {
        self.publish_all([(properties(SHOP, KIND, id), body)]).await;
    }

    /// Puts any messages on the service's queue, in order.
    pub async fn publish_all(
        &self,
        messages: impl IntoIterator<Item = (BasicProperties, impl AsRef<[u8]>)>,
    ) {
        self.amqp().await.publish_all(&self.queue(), "", messages).await;
    }

    /// Publishes what [`enqueue_many`](Self::enqueue_many) would enqueue, for 1 to `count`.
    pub async fn publish_many(&self, count: i64) {
        let order = |n| (properties(SHOP, KIND, &format!("op-{n}")), format!(r#"{{"total":{n}}}"#));
        self.publish_all((1..=count).map(order)).await;
    }

    /// Waits for an open record with this ID, and returns its `errors show`.
    pub async fn wait_for_record(&self, id: &str) -> Value {
        let record = eventually(&format!("an error record for {id:?}"), async || {
            let records = self.errors().await;
            let found = records.iter().find(|record| record["id"] == id).cloned();
            found.with_context(|| format!("{records:#?}"))
        })
        .await;
        self.record(&record).await
    }

    /// `errors show`, for a line of `errors list`.
    pub async fn record(&self, record: &Value) -> Value {
        self.json(&["errors", "show", &record["key"].to_string()]).await
    }

    /// `errors body`, for a line of `errors list`.
    pub async fn body(&self, record: &Value) -> Vec<u8> {
        self.cli(&["errors", "body", &record["key"].to_string()]).await.success().bytes
    }

    /// Once its consumers have been stopped, asserts that they left nothing unacknowledged.
    pub async fn assert_all_acknowledged(&self) {
        let (amqp, queue) = (self.amqp().await, self.queue());
        eventually_eq("no consumer is left", Some(0), async || amqp.consumers(&queue).await).await;
        // A relay that is still running asks for the database's name every ten seconds, and may
        // have sent a check to follow its packs.
        let is_check = |it: &Received| {
            it.properties.kind().as_ref().is_some_and(|it| it.as_str() == "onceward.check")
        };
        let asks_for_name = |it: &Received| {
            is_check(it) && serde_json::from_slice(&it.body).is_ok_and(|it: Value| it["check"] == 0)
        };
        let messages = amqp.drain(&queue).await;
        assert!(messages.iter().all(asks_for_name), "messages went back to {queue}: {messages:?}");
        let packs = amqp.drain(&self.packs_queue()).await;
        assert!(packs.iter().all(is_check), "packs went back to their queue: {packs:?}");
    }
}

/// Asserts that a JSON string, or any text, contains `part`.
#[macro_export]
macro_rules! assert_contains {
    ($text:expr, $part:expr) => {{
        let text = ::serde_json::json!($text);
        let text = text.as_str().unwrap_or_else(|| panic!("{text} is not a string"));
        assert!(text.contains($part), "{:?} is not in:\n{text}", $part);
    }};
}
