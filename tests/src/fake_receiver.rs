//! A scripted receiver, written from the wire format alone as one in another language would be.

use std::sync::{Arc, Mutex};

use anyhow::ensure;
use futures_util::StreamExt;
use lapin::options::BasicConsumeOptions;
use serde_json::{Value, json};
use tokio::task::JoinHandle;

use crate::{Amqp, KIND, Received, Service, Worker, eventually, properties, table};

/// An attempt, or one question of a check.
#[derive(Clone, Debug)]
pub struct Asked {
    /// The number of the check that it came in. `None` for an attempt.
    pub check: Option<i64>,
    /// The operation's ID.
    pub id: String,
    /// The operation's type.
    pub kind: String,
    /// The payload's hash.
    pub sha256: String,
    /// The attempt's number.
    pub attempt: i64,
    /// When the first attempt left, as written.
    pub first_sent: Value,
}

/// A real sender of [`KIND`] with its relay, and a receiver that answers as a script says.
pub struct FakeReceiver {
    /// The relay, which sends to this receiver.
    pub relay: Worker,
    /// The sender.
    pub sender: Service,
    wire: Arc<Wire>,
    listener: JoinHandle<()>,
}

struct Wire {
    amqp: Amqp,
    name: String,
    receipts: String,
    asked: Mutex<Vec<Asked>>,
}

impl FakeReceiver {
    /// `terms` is added to the sender's `[send]` table. The script returns the fields of a receipt,
    /// such as `{"state": "absent"}`, or null for silence.
    pub async fn start(
        binary: &str,
        terms: &str,
        mut script: impl FnMut(&Asked) -> Value + Send + 'static,
    ) -> Self {
        let sender = Service::new(binary, "orders").await.install().await;
        let name = sender.scratch().service("fake");
        sender.configure(&format!("[send.'{KIND}']\nto = ['{name}']\n{terms}"));
        let relay = sender.start("relay").await;

        let amqp = Amqp::connect(sender.amqp_url()).await;
        let (channel, queue) = (amqp.channel().await, format!("onceward.{name}"));
        let options = BasicConsumeOptions { no_ack: true, ..Default::default() };
        let consume = channel.basic_consume(queue.into(), "".into(), options, table(&[]));
        let mut deliveries = consume.await.expect("the relay has declared the queue");
        let receipts = format!("{}.receipts", sender.queue());
        let wire = Arc::new(Wire { amqp, name, receipts, asked: Mutex::default() });
        let own_wire = wire.clone();
        let listener = tokio::spawn(async move {
            let _open = channel;
            while let Some(Ok(delivery)) = deliveries.next().await {
                let asked = read(&Received {
                    exchange: String::new(),
                    routing_key: String::new(),
                    properties: delivery.properties,
                    body: delivery.data,
                });
                own_wire.asked.lock().expect("no panic").extend(asked.clone());
                let answers: Vec<_> = asked.iter().map(|asked| (asked, script(asked))).collect();
                own_wire.say(&answers).await;
            }
        });
        Self { relay, sender, wire, listener }
    }

    /// The name under which this receives.
    pub fn name(&self) -> &str {
        &self.wire.name
    }

    /// Gives the sender other terms, for the next relay to start.
    pub fn send_with(&self, terms: &str) {
        self.sender.configure(&format!("[send.'{KIND}']\nto = ['{}']\n{terms}", self.wire.name));
    }

    /// Waits until at least `count` attempts or questions match, and returns all that do.
    pub async fn asked(&self, count: usize, matches: impl Fn(&Asked) -> bool) -> Vec<Asked> {
        eventually(&format!("the receiver is asked {count} times"), async || {
            let all = self.wire.asked.lock().expect("no panic");
            let found: Vec<_> = all.iter().filter(|asked| matches(asked)).cloned().collect();
            ensure!(found.len() >= count, "only {}", found.len());
            Ok(found)
        })
        .await
    }

    /// Waits for the given attempt.
    pub async fn attempt(&self, id: &str, number: i64) -> Asked {
        let is_it = |it: &Asked| it.check.is_none() && it.id == id && it.attempt == number;
        self.asked(1, is_it).await.remove(0)
    }

    /// Sends one message of receipts, whatever the script says.
    pub async fn say(&self, answers: &[(&Asked, Value)]) {
        self.wire.say(answers).await;
    }
}

impl Drop for FakeReceiver {
    fn drop(&mut self) {
        self.listener.abort();
    }
}

impl Wire {
    async fn say(&self, answers: &[(&Asked, Value)]) {
        let receipt = |(asked, fields): &(&Asked, Value)| {
            let mut receipt = json!({
                "id": asked.id, "type": asked.kind, "sha256": asked.sha256, "attempt": asked.attempt,
            });
            receipt.as_object_mut()?.extend(fields.as_object()?.clone());
            Some(receipt)
        };
        let receipts: Vec<_> = answers.iter().filter_map(receipt).collect();
        if !receipts.is_empty() {
            let check = answers[0].0.check;
            let body = json!({"v": 1, "receiver": self.name, "check": check, "receipts": receipts});
            let properties = properties(&self.name, "onceward.receipts", "");
            self.amqp.publish(&self.receipts, "", properties, body.to_string().as_bytes()).await;
        }
    }
}

fn read(message: &Received) -> Vec<Asked> {
    let kind = message.properties.kind().as_ref().expect("a type").to_string();
    if !matches!(&*kind, "onceward.check" | "onceward.cancel") {
        let header = |name| message.header(name).expect("a documented header");
        return vec![Asked {
            check: None,
            id: header("onceward-id"),
            kind,
            sha256: header("onceward-sha256"),
            attempt: header("onceward-attempt").parse().expect("a number"),
            first_sent: header("onceward-first-sent").into(),
        }];
    }
    let check: Value = serde_json::from_slice(&message.body).expect("JSON");
    let text = |value: &Value| value.as_str().expect("a string").to_owned();
    let question = |question: &Value| Asked {
        check: Some(check["check"].as_i64().expect("a number")),
        id: text(&question["id"]),
        kind: text(&question["type"]),
        sha256: text(&question["sha256"]),
        attempt: question["attempt"].as_i64().expect("a number"),
        first_sent: question["first_sent"].clone(),
    };
    check["deliveries"].as_array().expect("a list").iter().map(question).collect()
}
