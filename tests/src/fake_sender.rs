//! A sender that a test drives by hand, written from the wire format alone.

use std::sync::Mutex;

use anyhow::Context;
use lapin::ExchangeKind;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sqlx::types::chrono::Utc;

use crate::{Amqp, FUSSY, KIND, Service, Worker, eventually, properties, table};

/// One attempt at an operation of [`KIND`].
#[derive(Clone, Debug)]
pub struct Attempt {
    id: String,
    payload: String,
    number: i64,
    first_sent: String,
}

impl Attempt {
    /// The first attempt, leaving now.
    pub fn first(id: &str, payload: &str) -> Self {
        let first_sent = Utc::now().to_rfc3339();
        Self { id: id.to_owned(), payload: payload.to_owned(), number: 1, first_sent }
    }

    /// Another attempt at the same operation.
    pub fn number(&self, number: i64) -> Self {
        Self { number, ..self.clone() }
    }

    /// The same, but first sent at the start of the given year.
    pub fn first_sent_in(self, year: u16) -> Self {
        Self { first_sent: format!("{year}-01-01T00:00:00Z"), ..self }
    }

    fn sha256(&self) -> String {
        hex::encode(Sha256::digest(&self.payload))
    }
}

/// A real receiver whose handler is [`FUSSY`], with its consumer, and a way to talk to it.
pub struct FakeSender {
    /// The receiver's consumer.
    pub consumer: Worker,
    /// The receiver.
    pub receiver: Service,
    /// The name under which this sends.
    pub name: String,
    /// The connection on which this sends.
    pub amqp: Amqp,
    /// Receipts that the test has not read yet, each with the number of its check.
    unread: Mutex<Vec<(Value, Value)>>,
}

impl FakeSender {
    /// Starts the receiver. `terms` is added to its `[receive]` table.
    pub async fn start(binary: &str, terms: &str) -> Self {
        let receiver = Service::new(binary, "billing").await.install().await;
        receiver.install_fussy().await;
        receiver.configure(&format!("[receive.'{KIND}']\nsql = '{FUSSY}'\n{terms}"));
        let (name, amqp) =
            (receiver.scratch().service("fake"), Amqp::connect(receiver.amqp_url()).await);
        let consumer = receiver.start("consume").await;
        let sender = Self { consumer, receiver, name, amqp, unread: Mutex::default() };
        let receipts = sender.receipts();
        sender.amqp.declare_exchange(&receipts, ExchangeKind::Fanout).await;
        sender.amqp.declare_queue(&receipts, table(&[])).await;
        sender.amqp.bind(&receipts, &receipts, "").await;
        sender
    }

    /// Sends an attempt, and waits for its receipt.
    pub async fn send(&self, attempt: &Attempt) -> Value {
        self.publish(attempt).await;
        self.receipt(attempt).await
    }

    /// Sends an attempt, claiming to own its retries.
    pub async fn publish(&self, attempt: &Attempt) {
        self.publish_with(attempt, &[("onceward-receipts", &self.receipts())]).await;
    }

    /// Sends an attempt as an `exchange` step does, asking for no receipt.
    pub async fn publish_unclaimed(&self, attempt: &Attempt) {
        self.publish_with(attempt, &[]).await;
    }

    async fn publish_with(&self, attempt: &Attempt, more: &[(&str, &str)]) {
        let headers: [(&str, &str); 4] = [
            ("onceward-id", &attempt.id),
            ("onceward-attempt", &attempt.number.to_string()),
            ("onceward-sha256", &attempt.sha256()),
            ("onceward-first-sent", &attempt.first_sent),
        ];
        let headers = table(&[&headers, more].concat());
        let properties = properties(&self.name, KIND, &attempt.id).with_headers(headers);
        let queue = self.receiver.queue();
        self.amqp.publish(&queue, KIND, properties, attempt.payload.as_bytes()).await;
    }

    /// Sends as another framework would: no attempt number, no first-sent time and no receipts.
    pub async fn publish_foreign(&self, id: &str, payload: &str) {
        let (queue, properties) = (self.receiver.queue(), properties(&self.name, KIND, id));
        self.amqp.publish(&queue, KIND, properties, payload.as_bytes()).await;
    }

    /// Waits for a receipt that echoes the attempt.
    pub async fn receipt(&self, attempt: &Attempt) -> Value {
        self.take(attempt, Value::Null).await
    }

    /// Sends a status check about an attempt, and waits for an answer that echoes both.
    pub async fn check(&self, attempt: &Attempt) -> Value {
        let number = Utc::now().timestamp_micros();
        let check = json!({"v": 1, "check": number, "sender": self.name, "deliveries": [{
            "id": attempt.id, "type": KIND, "sha256": attempt.sha256(),
            "attempt": attempt.number, "first_sent": attempt.first_sent,
        }]});
        let (queue, properties) =
            (self.receiver.queue(), properties(&self.name, "onceward.check", ""));
        self.amqp.publish(&queue, "", properties, check.to_string().as_bytes()).await;
        self.take(attempt, number.into()).await
    }

    async fn take(&self, attempt: &Attempt, check: Value) -> Value {
        eventually(&format!("a receipt for {attempt:?}"), async || {
            let messages = self.amqp.drain(&self.receipts()).await;
            let mut unread = self.unread.lock().expect("no panic");
            for message in messages {
                let body: Value = serde_json::from_slice(&message.body).expect("JSON");
                let receipts = body["receipts"].as_array().expect("a list");
                unread.extend(receipts.iter().map(|it| (body["check"].clone(), it.clone())));
            }
            let index = unread.iter().position(|(answers, it)| {
                *answers == check
                    && it["id"] == attempt.id
                    && it["attempt"] == attempt.number
                    && it["sha256"] == attempt.sha256()
            });
            let index = index.with_context(|| format!("only {unread:?}"))?;
            Ok(unread.remove(index).1)
        })
        .await
    }

    fn receipts(&self) -> String {
        format!("onceward.{}.receipts", self.name)
    }
}
