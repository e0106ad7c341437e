//! hexeract's outbox worker or bus worker, as a process that the benchmark starts. hexeract has no
//! inbox, so its handler runs the textbook's inbox SQL.

use std::env;
use std::sync::Arc;

use anyhow::{Result, bail};
use hexeract_bus::{BusError, Transport};
use hexeract_bus_rabbitmq::{RabbitMqConnection, RabbitMqTransport, RabbitMqWorkerBuilder};
use hexeract_core::HandlerContext;
use hexeract_outbox::OutboxError;
use hexeract_outbox_sql::{DEFAULT_TABLE_NAME, PgOutboxWorkerBuilder, postgres};
use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use sqlx::postgres::PgPoolOptions;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

const WORKERS: usize = 16;
const BATCH: usize = 100;

#[derive(Serialize, Deserialize)]
struct Order {
    n: i64,
    account: i32,
    total: i32,
    note: String,
}

impl hexeract_outbox::Event for Order {
    const EVENT_TYPE: &'static str = "order.submit";
}

impl hexeract_bus::Message for Order {
    const MESSAGE_TYPE: &'static str = "order.submit";
}

struct Forward {
    transport: Arc<RabbitMqTransport>,
    queue: String,
}

impl hexeract_outbox::Handler<Order> for Forward {
    type Error = OutboxError;

    async fn handle(&self, order: Order, _: &HandlerContext) -> Result<(), OutboxError> {
        let published = self.transport.publish(&self.queue, &order).await;
        published.map(drop).map_err(|error| OutboxError::Internal(error.to_string()))
    }
}

struct Book(PgPool);

impl Book {
    async fn once(&self, order: Order) -> sqlx::Result<()> {
        let mut tx = self.0.begin().await?;
        let inbox = sqlx::query("insert into inbox values ($1) on conflict do nothing");
        if inbox.bind(format!("order-{}", order.n)).execute(&mut *tx).await?.rows_affected() == 1 {
            let effect = sqlx::query("insert into ledger (n, total) values ($1, $2)");
            effect.bind(order.n).bind(order.total).execute(&mut *tx).await?;
        }
        tx.commit().await
    }
}

impl hexeract_bus::Handler<Order> for Book {
    type Error = BusError;

    async fn handle(&self, order: Order, _: &HandlerContext) -> Result<(), BusError> {
        self.once(order).await.map_err(|error| BusError::Internal(error.to_string()))
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let (amqp_url, queue) = (env::var("AMQP_URL")?, env::var("BENCH_QUEUE")?);
    // Turn off the pool's test before each acquire, which would cost hexeract a round trip.
    let pool = PgPoolOptions::new()
        .min_connections(WORKERS as u32)
        .max_connections(WORKERS as u32)
        .test_before_acquire(false)
        .connect(&env::var("DATABASE_URL")?)
        .await?;
    let mut workers = JoinSet::<Result<()>>::new();
    match env::args().nth(1).as_deref() {
        Some("relay") => {
            postgres::ensure_schema(&pool, DEFAULT_TABLE_NAME).await?;
            let connection = RabbitMqConnection::connect(&amqp_url).await?;
            let transport = Arc::new(RabbitMqTransport::from_connection(connection, WORKERS));
            for _ in 0..WORKERS {
                let worker = PgOutboxWorkerBuilder::new(pool.clone())
                    .batch_size(BATCH)
                    .register_handler(Forward {
                        transport: transport.clone(),
                        queue: queue.clone(),
                    })
                    .build()?;
                workers.spawn(async { Ok(worker.run(CancellationToken::new()).await?) });
            }
        }
        Some("consumer") => {
            let connection = RabbitMqConnection::connect(&amqp_url).await?;
            for _ in 0..WORKERS {
                let worker = RabbitMqWorkerBuilder::new(connection.clone())
                    .queue(&queue)
                    .register_handler(Book(pool.clone()))
                    .build()?;
                workers.spawn(async { Ok(worker.run(CancellationToken::new()).await?) });
            }
        }
        _ => bail!("say `relay` or `consumer`"),
    }
    println!("ready");
    while let Some(ended) = workers.join_next().await {
        ended??;
    }
    Ok(())
}
