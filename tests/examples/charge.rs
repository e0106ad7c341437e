//! The safe way from a handler to an outside effect: order → billing handler → payment API →
//! charge ID stored.
//!
//! A handler can run twice, so it never calls the API itself. It enqueues the charge in its own
//! transaction. Billing's relay makes the request, and hands the outcome to a second handler. The
//! API here takes the money and then answers 503, and the card is still charged once.
//!
//! ```sh
//! cargo run --example charge
//! ```

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::{Json, Router, routing};
use onceward_consumer::{Consumer, Failure, Message, Outcome, Tx};
use onceward_producer::{Http, Operation, Outbox, Relay, Step, migrate};
use onceward_testkit::Servers;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::PgPool;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const DAY: Duration = Duration::from_secs(24 * 3600);

#[derive(Serialize, Deserialize)]
struct Order {
    cents: i64,
}

/// Billing's first handler. The invoice and the intention to charge commit together.
async fn invoice(outbox: &Outbox, tx: &mut Tx<'_>, order: Message<Order>) -> Result<(), Failure> {
    let payment = order.derive_id("charge");
    sqlx::query("insert into invoices (payment, cents) values ($1, $2)")
        .bind(&payment)
        .bind(order.cents)
        .execute(&mut **tx)
        .await?;
    let charge = Operation::json("card.charge", payment, &*order).map_err(Failure::error)?;
    outbox.enqueue(tx, charge).await.map_err(Failure::transient)?;
    Ok(())
}

/// Billing's second handler. It also hears of a charge that was rejected, or is uncertain.
async fn note_charge(tx: &mut Tx<'_>, outcome: Message<Outcome>) -> Result<(), Failure> {
    sqlx::query("update invoices set state = $2, charge = $3 where payment = $1")
        .bind(&outcome.id)
        .bind(outcome.state.to_string())
        .bind(outcome.result["charge"].as_str())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub(crate) async fn run(servers: &Servers) -> Result<()> {
    let scratch = servers.scratch();
    let (orders, billing) = (scratch.service("orders"), scratch.service("billing"));
    let orders_db = PgPool::connect(&scratch.database("orders").await?).await?;
    let billing_db = PgPool::connect(&scratch.database("billing").await?).await?;
    migrate(&orders_db).await?;
    migrate(&billing_db).await?;
    sqlx::query("create table invoices (payment text, cents bigint, state text, charge text)")
        .execute(&billing_db)
        .await?;
    let charges = Charges::default();
    let api = Http::post(serve_payment_api(charges.clone()).await?).idempotent(DAY);

    // Each of these would run in its own service.
    let orders_relay =
        Relay::new(&orders, orders_db.clone()).send("order.submit", Step::new().to(&billing));
    let billing_relay = Relay::new(&billing, billing_db.clone())
        .send("card.charge", Step::new().http(api).on_outcome("card.charged"));
    let outbox = Outbox::new(&billing);
    let billing_consumer = Consumer::new(&billing, billing_db.clone())
        .handle("order.submit", async move |tx: &mut Tx<'_>, order| {
            invoice(&outbox, tx, order).await
        })
        .handle("card.charged", note_charge);

    let mut tx = orders_db.begin().await?;
    let order = Operation::json("order.submit", "order-014", &Order { cents: 1200 })?;
    Outbox::new(&orders).enqueue(&mut tx, order).await?;
    tx.commit().await?;

    let (stop, stopped) = watch::channel(());
    let shutdown = || {
        let mut stopped = stopped.clone();
        async move { stopped.changed().await }
    };
    let amqp_url = servers.amqp_url();
    let (stored, ..) = tokio::try_join!(
        async {
            let stored = timeout(Duration::from_secs(90), stored_charge(&billing_db)).await?;
            drop(stop);
            stored
        },
        async { Ok(orders_relay.run(amqp_url, shutdown()).await?) },
        async { Ok(billing_relay.run(amqp_url, shutdown()).await?) },
        async { Ok(billing_consumer.run(amqp_url, shutdown()).await?) },
    )?;

    let made: Vec<String> = charges.lock().unwrap().values().cloned().collect();
    ensure!(made == [stored.as_str()], "the invoice has {stored}, and the API made {made:?}");
    println!("order-014 was charged once, as {stored}");
    Ok(scratch.close().await?)
}

async fn stored_charge(billing_db: &PgPool) -> Result<String> {
    loop {
        let paid = sqlx::query_scalar("select charge from invoices where state = 'completed'");
        match paid.fetch_optional(billing_db).await? {
            Some(charge) => return Ok(charge),
            None => sleep(Duration::from_millis(100)).await,
        }
    }
}

/// The charges that the payment API has made, by idempotency key.
type Charges = Arc<Mutex<HashMap<Vec<u8>, String>>>;

/// Somebody else's API, on loopback. Returns its URL.
async fn serve_payment_api(charges: Charges) -> Result<String> {
    async fn charge(
        State(charges): State<Charges>,
        headers: HeaderMap,
        Json(_): Json<Order>,
    ) -> Result<Json<Value>, StatusCode> {
        let key = headers.get("idempotency-key").ok_or(StatusCode::BAD_REQUEST)?.as_bytes();
        let mut charges = charges.lock().unwrap();
        if let Some(charge) = charges.get(key) {
            return Ok(Json(json!({"charge": charge})));
        }
        let charge = format!("ch_{}", charges.len() + 1);
        charges.insert(key.to_vec(), charge);
        Err(StatusCode::SERVICE_UNAVAILABLE)
    }

    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}/charges", listener.local_addr()?);
    let routes = Router::new().route("/charges", routing::post(charge)).with_state(charges);
    tokio::spawn(axum::serve(listener, routes).into_future());
    Ok(url)
}

#[tokio::main]
async fn main() -> Result<()> {
    let servers = Servers::start().await?;
    run(&servers).await?;
    servers.stop().await;
    Ok(())
}
