//! What happens in the demo. Every fault is real, and every wait is for something to be true.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use onceward_admin::operations;
use onceward_admin::status::Status;
use onceward_broker::{Broker, Outgoing, PublishResult, Publisher, Subscription, Topology};
use onceward_producer::{Operation, Outbox};
use onceward_protocol::envelope::{self, Envelope};
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::names;
use onceward_testkit::unstable::free_port;
use onceward_testkit::{Scratch, Servers};
use sqlx::PgConnection;

use super::provider::Provider;
use super::service::{Service, Worker};

pub(super) const ORDINARY: i64 = 200;
pub(super) const REPEATED: &str = "order-014";
pub(super) const POISON: &str = "order-poison";
pub(super) const LOST: &str = "order-lost";
pub(super) const ROLLED_BACK: &str = "order-rolled-back";
pub(super) const UNANSWERED: &str = "order-077";
pub(super) const UNANSWERED_CHARGE: &str = "charge-order-077";
const KIND: &str = "order.submit";
pub(super) const TIMEOUT: Duration = Duration::from_secs(90);

const ORDERS_TABLES: &str = "create table orders (id text primary key, total int)";
/// There is no unique constraint on the order, so only the inbox keeps an invoice from being made twice.
const BILLING_TABLES: &str =
    "create table invoices (number serial primary key, order_id text, total int)";
const BILLING_CONFIG: &str = r#"
[receive."order.submit"]
sql = """
with invoice as (
    insert into invoices (order_id, total)
    select $1, ($2->>'total')::int from pg_sleep(0.05)  -- slow enough to be killed at work
    returning number
)
select number from invoice,
    onceward.enqueue('{billing}', 'card.charge', 'charge-' || $1, $2::jsonb) as charge,
    onceward.enqueue('{billing}', 'parcel.ship', 'parcel-' || $1, $2::jsonb) as parcel
"""

[send."card.charge"]
url = "{provider}"
timeout = "8s"

[send."parcel.ship"]
to = ["{shipping}"]
"#;
const SHIPPING_TABLES: &str = "create table parcels (number serial primary key, id text)";
const SHIPPING_CONFIG: &str = r#"
[receive."parcel.ship"]
sql = "insert into parcels (id) values ($1) returning number"
"#;

pub(super) struct Story {
    // Declared first, so that they end before their services do.
    consumer: Option<Worker>,
    _workers: [Worker; 3],
    pub(super) orders: Service,
    pub(super) billing: Service,
    pub(super) shipping: Service,
    pub(super) provider: Provider,
    /// Where the console listens, if the demo is kept.
    pub(super) console_address: String,
    broker: Broker,
    chapter: u32,
}

impl Story {
    pub(super) async fn begin(servers: &Servers, scratch: &Scratch) -> Result<Self> {
        let (amqp_url, console_address) =
            (servers.amqp_url(), format!("127.0.0.1:{}", free_port()?));
        let set_up = async |label, name, tables, config: &str| {
            let database = scratch.database(label).await?;
            Service::set_up(name, database, (amqp_url, &console_address), tables, config).await
        };
        let [orders, billing, shipping] =
            ["orders", "billing", "shipping"].map(|it| scratch.service(it));
        let provider = Provider::start(UNANSWERED_CHARGE).await?;
        let orders_config =
            format!("\n[send.\"{KIND}\"]\nto = [\"{billing}\"]\ntimeout = \"3s\"\n");
        let billing_config = (BILLING_CONFIG.replace("{billing}", &billing))
            .replace("{shipping}", &shipping)
            .replace("{provider}", &provider.url);
        let orders = set_up("orders", orders, ORDERS_TABLES, &orders_config).await?;
        let billing = set_up("billing", billing, BILLING_TABLES, &billing_config).await?;
        let shipping = set_up("shipping", shipping, SHIPPING_TABLES, SHIPPING_CONFIG).await?;
        Ok(Self {
            _workers: [
                orders.start(&["relay"])?,
                billing.start(&["relay"])?,
                shipping.start(&["consume"])?,
            ],
            consumer: Some(billing.start(&["consume"])?),
            broker: Broker::parse(amqp_url)?,
            chapter: 0,
            orders,
            billing,
            shipping,
            provider,
            console_address,
        })
    }

    pub(super) async fn tell(&mut self) -> Result<()> {
        self.say(&format!(
            "Orders commits {ORDINARY} orders, each with its operation, and rolls one back."
        ));
        self.place(ROLLED_BACK, &payload(1), false).await?;
        for number in 1..=ORDINARY {
            self.place(&format!("order-{number:03}"), &payload(number), true).await?;
        }
        self.until("a first invoice", async |_, _| Ok(self.invoices().await? > 0)).await?;
        self.consumer = None;
        self.say(&format!(
            "Billing's consumer is killed with SIGKILL after {} invoices, and started again.",
            self.invoices().await?
        ));
        self.consumer = Some(self.billing.start(&["consume"])?);
        self.until_completed(ORDINARY).await?;

        self.say(&format!("{REPEATED} reaches billing a second time."));
        let heard = async |orders: &mut PgConnection| {
            let operation = operations::find(orders, None, REPEATED).await?;
            anyhow::Ok(
                operation
                    .deliveries
                    .iter()
                    .flat_map(|delivery| &delivery.late)
                    .map(|answer| answer.times)
                    .sum::<i32>(),
            )
        };
        let before = heard(&mut *self.orders.pool.acquire().await?).await?;
        self.publish(REPEATED, payload(14)).await?;
        self.until("a second receipt", async |orders, _| Ok(heard(orders).await? > before)).await?;

        self.say(&format!("{REPEATED} arrives once more, with another total."));
        self.publish(REPEATED, payload(9999)).await?;
        self.say(&format!("{POISON} has a total that is not a number."));
        self.place(POISON, r#"{"total": "twelve"}"#, true).await?;
        self.until("both to be parked", async |orders, billing| {
            Ok(Status::read(billing, None).await?.errors.open == 2
                && Status::read(orders, None).await?.outbox.states["failed"] == 1)
        })
        .await?;

        self.say(&format!("The broker confirms {LOST}, and then loses it."));
        self.consumer = None;
        self.place(LOST, &payload(1000), true).await?;
        self.steal(LOST).await?;
        self.consumer = Some(self.billing.start(&["consume"])?);
        self.until_completed(ORDINARY + 1).await?;

        self.say(&format!(
            "Billing charges and ships each order. The provider takes the payment for {UNANSWERED}, and its answer is lost."
        ));
        self.until("the charges and the parcels", async |_, billing| {
            let states = Status::read(billing, None).await?.outbox.states;
            Ok(states["pending"] + states["sent"] == 0)
        })
        .await
    }

    fn say(&mut self, event: &str) {
        self.chapter += 1;
        println!("{}. {event}", self.chapter);
    }

    /// What a service does: its own change and the operation, in one transaction.
    async fn place(&self, id: &str, payload: &str, commit: bool) -> Result<()> {
        let total = serde_json::from_str::<serde_json::Value>(payload)?["total"].as_i64();
        let mut tx = self.orders.pool.begin().await?;
        sqlx::query("insert into orders values ($1, $2)")
            .bind(id)
            .bind(total)
            .execute(&mut *tx)
            .await?;
        let operation = Operation::bytes(KIND, id, payload).content_type("application/json");
        Outbox::new(&self.orders.name).enqueue(&mut tx, operation).await?;
        Ok(if commit { tx.commit().await } else { tx.rollback().await }?)
    }

    /// Puts a message in billing's queue behind the relay's back.
    async fn publish(&self, id: &str, payload: String) -> Result<()> {
        let envelope = Envelope {
            sender: self.orders.name.clone(),
            id: id.to_owned(),
            fingerprint: Fingerprint {
                kind: KIND.to_owned(),
                sha256: Hash::of(payload.as_bytes()),
            },
            attempt: Some(1),
            first_sent: None,
            enqueued: None,
            sender_owns_retries: true,
            despite_age: false,
            reopens: 0,
        };
        let (exchange, properties) =
            (names::inbox(&self.billing.name), envelope.write("application/json"));
        let message =
            Outgoing { exchange, routing_key: KIND.to_owned(), properties, body: payload.into() };
        let mut publisher =
            Publisher::new(self.broker.clone(), "onceward demo".to_owned(), Topology::default());
        publisher.ready().await?;
        let results = publisher.publish(&[message]).await;
        publisher.close().await;
        ensure!(
            results == [PublishResult::Confirmed],
            "the broker did not take the message: {results:?}"
        );
        Ok(())
    }

    /// Takes a message out of billing's queue, and throws it away.
    async fn steal(&self, id: &str) -> Result<()> {
        let queue = [(names::inbox(&self.billing.name), 500)];
        let mut subscription =
            Subscription::open(&self.broker, "onceward demo", &Topology::default(), &queue).await?;
        let message = loop {
            tokio::time::timeout(TIMEOUT, subscription.wait()).await?;
            let mut deliveries = subscription.take(usize::MAX)?.into_iter();
            if let Some(found) = deliveries
                .find(|it| it.arrival.properties.header(envelope::ID).as_deref() == Some(id))
            {
                break found;
            }
        };
        message.ack.send();
        subscription.close().await;
        Ok(())
    }

    async fn invoices(&self) -> Result<i64> {
        self.billing.number("select count(*) from invoices").await
    }

    async fn until_completed(&self, count: i64) -> Result<()> {
        self.until("receipts", async |orders, _| {
            Ok(Status::read(orders, None).await?.outbox.states["completed"] >= count)
        })
        .await
    }

    /// Waits for something to hold in the databases of orders and billing.
    async fn until(
        &self,
        what: &str,
        holds: impl AsyncFn(&mut PgConnection, &mut PgConnection) -> Result<bool>,
    ) -> Result<()> {
        let (started, mut orders, mut billing) =
            (Instant::now(), self.orders.pool.acquire().await?, self.billing.pool.acquire().await?);
        while !holds(&mut orders, &mut billing).await? {
            if started.elapsed() > TIMEOUT {
                bail!(
                    "gave up waiting for {what}. The workers said:\n{}{}",
                    self.orders.log(),
                    self.billing.log()
                );
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    }
}

pub(super) fn payload(total: i64) -> String {
    format!(r#"{{"total": {total}}}"#)
}
