//! The rate of a business transaction with no outbox, with a textbook outbox's insert, and with an
//! enqueue. No relay runs.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use onceward_producer::{Operation, Outbox, Tx};
use sqlx::Connection;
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

/// How a transaction tells another service of its order.
#[derive(Clone, Copy, PartialEq)]
enum Sending {
    Nothing,
    Textbook,
    Enqueue,
}

pub(super) struct Case {
    pub(super) name: String,
    statements: &'static [&'static str],
    writers: i64,
    sending: Sending,
}

pub(super) fn cases() -> Vec<Case> {
    let transactions =
        [("checkout", CHECKOUT, 16), ("one insert", &[], 16), ("one insert/64 writers", &[], 64)];
    let ways =
        [("", Sending::Nothing), ("/textbook", Sending::Textbook), ("/enqueue", Sending::Enqueue)];
    let each_way = |(name, statements, writers)| {
        ways.map(|(way, sending)| Case {
            name: format!("{name}{way}"),
            statements,
            writers,
            sending,
        })
    };
    transactions.into_iter().flat_map(each_way).collect()
}

pub(super) async fn take(bench: &Bench, figures: &mut Figures) -> Result<()> {
    let mut cases: Vec<_> = cases().into_iter().filter(|case| bench.wants(&case.name)).collect();
    for _ in 0..bench.options.rounds {
        for case in &cases {
            figures.add(&case.name, "a second", rate(bench, case).await?);
        }
        cases.reverse();
    }
    Ok(())
}

async fn rate(bench: &Bench, case: &Case) -> Result<f64> {
    let &Case { statements, writers, sending, .. } = case;
    let stage = Stage::new(bench, Contender::DEFAULTS).await?;
    let pool = &stage.sender.pool;
    sqlx::raw_sql(TABLES).execute(pool).await?;
    let mut connections = Vec::new();
    for _ in 0..writers {
        connections.push(pool.acquire().await?);
    }
    let outbox = Outbox::new(&stage.sender.name);
    // A new session loads its catalogs and plans its statements once, which is not what is measured.
    for db in &mut connections {
        let mut tx = db.begin().await?;
        transact(&mut tx, statements, sending, &outbox, 0).await?;
        tx.rollback().await?;
    }

    let (span, started) = (Duration::from_millis(bench.scaled(2000) as u64), Instant::now());
    let mut running = JoinSet::new();
    for (first, mut db) in (0..).zip(connections) {
        let outbox = outbox.clone();
        running.spawn(async move {
            for n in (first..).step_by(writers as usize).take_while(|_| started.elapsed() < span) {
                let mut tx = db.begin().await?;
                transact(&mut tx, statements, sending, &outbox, n).await?;
                tx.commit().await?;
            }
            anyhow::Ok(())
        });
    }
    running.join_all().await.into_iter().collect::<Result<()>>()?;
    let seconds = started.elapsed().as_secs_f64();

    let counts =
        "select count(*), (select count(*) from outbox), (select count(*) from onceward.operation)
        from orders";
    let (orders, rows, operations): (i64, i64, i64) =
        sqlx::query_as(counts).fetch_one(pool).await?;
    let expected = match sending {
        Sending::Nothing => (0, 0),
        Sending::Textbook => (orders, 0),
        Sending::Enqueue => (0, orders),
    };
    ensure!(
        (rows, operations) == expected,
        "{rows} rows and {operations} operations for {orders} orders"
    );
    Ok(orders as f64 / seconds)
}

async fn transact(
    tx: &mut Tx<'_>,
    statements: &[&'static str],
    sending: Sending,
    outbox: &Outbox,
    n: i64,
) -> Result<()> {
    let (id, body) = (format!("order-{n}"), payload(n));
    let order = sqlx::query("insert into orders values ($1, $2)");
    order.bind(n).bind(&body).execute(&mut **tx).await?;
    for statement in statements {
        sqlx::query(*statement).bind(n).execute(&mut **tx).await?;
    }
    match sending {
        Sending::Nothing => {}
        Sending::Textbook => {
            let row = sqlx::query("insert into outbox (id, payload) values ($1, $2)");
            row.bind(id).bind(body).execute(&mut **tx).await?;
        }
        Sending::Enqueue => {
            let order = Operation::bytes(KIND, id, body).content_type("application/json");
            outbox.enqueue(tx, order).await?;
        }
    }
    Ok(())
}
