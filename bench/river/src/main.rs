//! River's client, as a process that the benchmark starts. Its jobs and their effects are in one
//! database, so nothing crosses a broker. `job_complete_tx` commits each job with its effect.

use std::env;
use std::time::Duration;

use anyhow::Result;
use riverqueue::migrate::PostgresMigrator;
use riverqueue::sqlx::postgres::PgPoolOptions;
use riverqueue::sqlx::{self, PgPool};
use riverqueue::{BoxError, Client, Job, JobArgs, QueueConfig, WorkContext, WorkOutcome, Workers};
use serde::{Deserialize, Serialize};

/// As many as the other contenders' handlers have.
const CONNECTIONS: u32 = 16;
/// River fetches only as many jobs as it has free workers, and by default only every 100 ms. With
/// these two settings it fetches in batches, and its connections never wait for work.
const WORKERS: usize = 100;
const FETCH_COOLDOWN: Duration = Duration::from_millis(5);

#[derive(Clone, Debug, Serialize, Deserialize, JobArgs)]
#[river(kind = "order.submit")]
struct Order {
    n: i64,
    account: i32,
    total: i32,
    note: String,
}

async fn book(pool: PgPool, context: WorkContext, order: Order) -> Result<WorkOutcome, BoxError> {
    let mut tx = riverqueue::database::begin_postgres(&pool).await?;
    let effect = sqlx::query("insert into ledger (n, total) values ($1, $2)");
    effect.bind(order.n).bind(order.total).execute(&mut *tx).await?;
    context.job_complete_tx(&mut tx).await?;
    tx.commit().await?;
    Ok(WorkOutcome::Complete)
}

#[tokio::main]
async fn main() -> Result<()> {
    let url = env::var("DATABASE_URL")?;
    // Turn off the pool's test before each acquire, which would cost River a round trip.
    let options = PgPoolOptions::new().test_before_acquire(false);
    // The client has a pool of its own, so that a fetch never queues behind the handlers.
    let for_client = options.clone().connect(&url).await?;
    let for_handlers =
        options.min_connections(CONNECTIONS).max_connections(CONNECTIONS).connect(&url).await?;
    PostgresMigrator::new(for_client.clone()).migrate_up().await?;

    let mut workers = Workers::new();
    workers
        .add_fn(move |context, job: Job<Order>| book(for_handlers.clone(), context, job.args))?;
    // The benchmark inserts its jobs with SQL, which notifies nobody, so the client polls often.
    let queue = QueueConfig::new(WORKERS)
        .with_fetch_cooldown(FETCH_COOLDOWN)
        .with_fetch_poll_interval(FETCH_COOLDOWN);
    let client = Client::builder(for_client).workers(workers).queue("default", queue).build()?;
    let mut running = client.start()?;
    println!("ready");
    Ok(running.wait().await?)
}
