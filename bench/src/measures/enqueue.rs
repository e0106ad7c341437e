//! The rate of a business transaction with an enqueue and without. No relay runs.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use onceward_producer::{Operation, Outbox};
use sqlx::PgPool;
use tokio::task::JoinSet;

use crate::Bench;
use crate::contender::Contender;
use crate::figures::Figures;
use crate::stage::Stage;
use crate::work::{KIND, payload};

const TABLES: &str = "
    create table orders (n bigint primary key, body bytea);
    create table stock (item bigint primary key, level integer);
    create table order_lines (n bigint references orders, item bigint, primary key (n, item));
    insert into stock select generate_series(0, 9999), 1000000; analyze stock";

/// What a checkout does besides inserting its order.
const CHECKOUT: &[&str] = &[
    "select level from stock where item = $1 % 10000",
    "update stock set level = level - 1 where item = $1 % 10000",
    "insert into order_lines values ($1, $1 % 10000)",
];

pub(super) async fn take(bench: &Bench, figures: &mut Figures) -> Result<()> {
    let cases =
        [("checkout", CHECKOUT, 16), ("one insert", &[], 16), ("one insert/64 writers", &[], 64)];
    for _ in 0..bench.options.rounds {
        for (name, statements, writers) in cases {
            for (suffix, enqueues) in [("", false), ("/enqueue", true)] {
                let rate = rate(bench, statements, writers, enqueues).await?;
                figures.add(&format!("{name}{suffix}"), "a second", rate);
            }
        }
    }
    Ok(())
}

async fn rate(
    bench: &Bench,
    statements: &'static [&'static str],
    writers: i64,
    enqueues: bool,
) -> Result<f64> {
    let stage = Stage::new(bench, Contender::DEFAULTS).await?;
    let pool = &stage.sender.pool;
    sqlx::raw_sql(TABLES).execute(pool).await?;
    let mut connections = Vec::new();
    for _ in 0..writers {
        connections.push(pool.acquire().await?);
    }
    let (span, started) = (Duration::from_millis(bench.scaled(3000) as u64), Instant::now());
    let mut running = JoinSet::new();
    for (first, mut db) in (0..).zip(connections) {
        let outbox = Outbox::new(&stage.sender.name);
        running.spawn(async move {
            for n in (first..).step_by(writers as usize).take_while(|_| started.elapsed() < span) {
                let (mut tx, body) = (sqlx::Connection::begin(&mut *db).await?, payload(n));
                let order = sqlx::query("insert into orders values ($1, $2)");
                order.bind(n).bind(&body).execute(&mut *tx).await?;
                for statement in statements {
                    sqlx::query(*statement).bind(n).execute(&mut *tx).await?;
                }
                if enqueues {
                    let order = Operation::bytes(KIND, format!("order-{n}"), body);
                    outbox.enqueue(&mut tx, order.content_type("application/json")).await?;
                }
                tx.commit().await?;
            }
            anyhow::Ok(())
        });
    }
    running.join_all().await.into_iter().collect::<Result<()>>()?;
    let seconds = started.elapsed().as_secs_f64();
    let (orders, operations) = counts(pool).await?;
    ensure!(operations == if enqueues { orders } else { 0 }, "{operations} for {orders} orders");
    Ok(orders as f64 / seconds)
}

async fn counts(pool: &PgPool) -> sqlx::Result<(i64, i64)> {
    let counts = "select count(*), (select count(*) from onceward.operation) from orders";
    sqlx::query_as(counts).fetch_one(pool).await
}
