//! A consumer or relay that runs inside the test, as it would inside a Rust service.

use onceward_consumer::{Consumer, Health, StartError};
use onceward_producer::Relay;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::eventually_eq;

/// Dropping it asks for a shutdown, without waiting for it.
#[derive(Debug)]
pub struct Running {
    health: Health,
    stop: oneshot::Sender<()>,
    task: JoinHandle<Result<(), StartError>>,
}

impl Running {
    /// Starts a consumer, and waits until it is ready.
    pub async fn consumer(consumer: Consumer, amqp_url: &str) -> Self {
        let (health, url, (stop, stopped)) =
            (consumer.health(), amqp_url.to_owned(), oneshot::channel());
        let task = tokio::spawn(async move { consumer.run(&url, stopped).await });
        Self { health, stop, task }.ready().await
    }

    /// Starts a relay, and waits until it is ready.
    pub async fn relay(relay: Relay, amqp_url: &str) -> Self {
        let (health, url, (stop, stopped)) =
            (relay.health(), amqp_url.to_owned(), oneshot::channel());
        let task = tokio::spawn(async move { relay.run(&url, stopped).await });
        Self { health, stop, task }.ready().await
    }

    /// Shuts it down, and waits until it has drained.
    pub async fn stop(self) {
        drop(self.stop);
        self.task.await.expect("no panic").expect("a clean shutdown");
    }

    async fn ready(mut self) -> Self {
        eventually_eq("the worker is ready", true, async || {
            assert!(!self.task.is_finished(), "it ended: {:?}", (&mut self.task).await);
            self.health.is_ready()
        })
        .await;
        self
    }
}
