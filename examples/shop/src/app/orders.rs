//! The order's flow. Each handler hears how one step ended, moves the order on, and enqueues the
//! next steps, all in one transaction.
//!
//! ```text
//! placed ──▶ reserved ──▶ paid ──▶ shipped
//!   │           │           │ the carrier says no
//!   ▼           ▼           ▼
//! sold_out   expired ──▶ refunding ──▶ refunded
//!                  a late payment
//! ```
//!
//! A step that is `failed` or `uncertain` leaves the order where it is. It waits for a person, and
//! their decision comes to the same handler as another outcome.

use std::time::Duration;

use onceward_consumer::OutcomeState::{Cancelled, Completed, Rejected};
use onceward_consumer::{Consumer, Failure, Message, Outcome, Tx};
use onceward_producer::{Operation, Outbox};
use serde_json::json;
use sqlx::PgPool;

use super::{Order, tenants};

pub(crate) const SCHEMA: &str = include_str!("orders.sql");

pub(crate) fn consumer(service: &str, db: PgPool) -> Consumer {
    let outbox = Outbox::new(service);
    let mut consumer = tenants::consumer(service, db);
    for kind in ["stock.reserved", "card.charged", "label.bought", "card.refunded"] {
        let outbox = outbox.clone();
        consumer = consumer.handle(kind, async move |tx, outcome: Message<Outcome<Order>>| {
            let tenant = tenants::of(&outcome)?;
            step_ended(tx, &Flow { outbox, tenant, order: outcome.request()?.clone() }, &outcome)
                .await
        });
    }
    consumer.handle("order.expire", async move |tx, timer: Message<Order>| {
        let tenant = tenants::of(&timer)?;
        time_ran_out(tx, &Flow { outbox, tenant, order: timer.into_payload() }).await
    })
}

async fn step_ended(tx: &mut Tx<'_>, flow: &Flow, step: &Outcome<Order>) -> Result<(), Failure> {
    let state = flow.lock(tx).await?;
    match (state.as_str(), step.kind.as_str(), step.state) {
        ("placed", "stock.reserve", Completed) => {
            let time_to_pay = Duration::from_secs(flow.order.seconds_to_pay);
            flow.start_after(tx, "order.expire", time_to_pay).await?;
            flow.start(tx, "card.charge").await?;
            flow.move_to(tx, "reserved").await
        }
        ("placed", "stock.reserve", Rejected | Cancelled) => flow.announce(tx, "sold_out").await,
        ("reserved", "card.charge", Completed) => {
            // If the timer has already left, it will find the order paid, and do nothing.
            flow.cancel(tx, "order.expire").await?;
            flow.start(tx, "label.buy").await?;
            flow.move_to(tx, "paid").await
        }
        ("expired", "card.charge", Completed) => {
            flow.start(tx, "card.refund").await?;
            flow.move_to(tx, "refunding").await
        }
        ("paid", "label.buy", Completed) => flow.announce(tx, "shipped").await,
        ("paid", "label.buy", Rejected | Cancelled) => {
            flow.start(tx, "stock.release").await?;
            flow.start(tx, "card.refund").await?;
            flow.move_to(tx, "refunding").await
        }
        ("refunding", "card.refund", Completed) => flow.announce(tx, "refunded").await,
        // A rejection is final, so nobody would look at it. This parks the outcome for a person.
        (_, "card.refund", Rejected) => Err(Failure::error("the provider declined a refund")),
        // That leaves a declined card, whose order will expire, and steps that wait for a person.
        _ => Ok(()),
    }
}

async fn time_ran_out(tx: &mut Tx<'_>, flow: &Flow) -> Result<(), Failure> {
    if flow.lock(tx).await? != "reserved" {
        return Ok(());
    }
    // If the charge has already left and succeeds after all, it is refunded.
    flow.cancel(tx, "card.charge").await?;
    flow.start(tx, "stock.release").await?;
    flow.announce(tx, "expired").await
}

/// What a handler can do to one order.
struct Flow {
    outbox: Outbox,
    tenant: String,
    order: Order,
}

impl Flow {
    /// Returns the order's state. The lock makes the timer and the payment take turns.
    async fn lock(&self, tx: &mut Tx<'_>) -> Result<String, Failure> {
        let select = sqlx::query_scalar("select state from orders where number = $1 for update");
        Ok(select.bind(self.order.number).fetch_one(&mut **tx).await?)
    }

    async fn move_to(&self, tx: &mut Tx<'_>, state: &str) -> Result<(), Failure> {
        let update = sqlx::query("update orders set state = $2 where number = $1");
        update.bind(self.order.number).bind(state).execute(&mut **tx).await?;
        Ok(())
    }

    /// Moves the order, and tells the customer. The ordering key keeps an order's webhooks in order.
    async fn announce(&self, tx: &mut Tx<'_>, state: &str) -> Result<(), Failure> {
        let event = json!({"order": self.order.number, "state": state});
        let webhook = Operation::json("webhook.send", self.id_of(state), &event)?;
        self.outbox.enqueue(tx, webhook.ordering_key(self.id_of("webhooks"))).await?;
        self.move_to(tx, state).await
    }

    async fn start(&self, tx: &mut Tx<'_>, kind: &str) -> Result<(), Failure> {
        self.outbox.enqueue(tx, self.step(kind)?).await?;
        Ok(())
    }

    async fn start_after(
        &self,
        tx: &mut Tx<'_>,
        kind: &str,
        delay: Duration,
    ) -> Result<(), Failure> {
        self.outbox.enqueue(tx, self.step(kind)?.delay(delay)).await?;
        Ok(())
    }

    /// Calls a step off, and returns whether that was in time.
    async fn cancel(&self, tx: &mut Tx<'_>, kind: &str) -> Result<bool, Failure> {
        Ok(self.outbox.cancel(tx, &self.id_of(kind)).await?)
    }

    fn step(&self, kind: &str) -> Result<Operation, Failure> {
        Ok(Operation::json(kind, self.id_of(kind), &self.order)?)
    }

    fn id_of(&self, kind: &str) -> String {
        self.order.id_of(&self.tenant, kind)
    }
}
