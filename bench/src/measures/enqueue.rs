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
    EnqueueMany,
}

pub(super) struct Case {
    pub(super) name: String,
    statements: &'static [&'static str],
    writers: i64,
    /// How many orders each transaction has.
    orders: i64,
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
            orders: 1,
            sending,
        })
    };
    let in_bulk = [
        ("100 orders/textbook", Sending::Textbook),
        ("100 orders/enqueue", Sending::Enqueue),
        ("100 orders/enqueue_many", Sending::EnqueueMany),
    ]
    .map(|(name, sending)| Case {
        name: name.to_owned(),
        statements: &[],
        writers: 4,
        orders: 100,
        sending,
    });
    transactions.into_iter().flat_map(each_way).chain(in_bulk).collect()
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

/// Orders a second.
async fn rate(bench: &Bench, case: &Case) -> Result<f64> {
    let &Case { statements, writers, orders, sending, .. } = case;
    let stage = Stage::new(bench, Contender::DEFAULTS).await?;
    let pool = &stage.sender.pool;
    sqlx::raw_sql(TABLES).execute(pool).await?;
    let mut connections = Vec::new();
    for _ in 0..writers {
        connections.push(pool.acquire().await?);
    }
    let writer = Writer { outbox: Outbox::new(&stage.sender.name), statements, orders, sending };
    // A new session loads its catalogs and plans its statements once, which is not what is measured.
    for db in &mut connections {
        let mut tx = db.begin().await?;
        writer.transact(&mut tx, 0).await?;
        tx.rollback().await?;
    }

    let (span, started) = (Duration::from_millis(bench.scaled(2000) as u64), Instant::now());
    let mut running = JoinSet::new();
    for (first, mut db) in (0..).zip(connections) {
        let writer = writer.clone();
        running.spawn(async move {
            for n in (first..).step_by(writers as usize).take_while(|_| started.elapsed() < span) {
                let mut tx = db.begin().await?;
                writer.transact(&mut tx, n * orders).await?;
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
        Sending::Enqueue | Sending::EnqueueMany => (0, orders),
    };
    ensure!(
        (rows, operations) == expected,
        "{rows} rows and {operations} operations for {orders} orders"
    );
    Ok(orders as f64 / seconds)
}

#[derive(Clone)]
struct Writer {
    outbox: Outbox,
    statements: &'static [&'static str],
    orders: i64,
    sending: Sending,
}

impl Writer {
    async fn transact(&self, tx: &mut Tx<'_>, first: i64) -> Result<()> {
        let numbers: Vec<_> = (first..first + self.orders).collect();
        let ids: Vec<_> = numbers.iter().map(|n| format!("order-{n}")).collect();
        let bodies: Vec<_> = numbers.iter().copied().map(payload).collect();
        let insert = match self.orders {
            1 => sqlx::query("insert into orders values ($1, $2)").bind(first).bind(&bodies[0]),
            _ => sqlx::query("insert into orders select * from unnest($1, $2)")
                .bind(numbers)
                .bind(&bodies),
        };
        insert.execute(&mut **tx).await?;
        for statement in self.statements {
            sqlx::query(*statement).bind(first).execute(&mut **tx).await?;
        }

        let operation = |(id, body): (String, Vec<u8>)| {
            Operation::bytes(KIND, id, body).content_type("application/json")
        };
        match self.sending {
            Sending::Nothing => {}
            Sending::Textbook if self.orders == 1 => {
                let row = sqlx::query("insert into outbox (id, payload) values ($1, $2)");
                row.bind(&ids[0]).bind(&bodies[0]).execute(&mut **tx).await?;
            }
            Sending::Textbook => {
                let rows =
                    sqlx::query("insert into outbox (id, payload) select * from unnest($1, $2)");
                rows.bind(ids).bind(bodies).execute(&mut **tx).await?;
            }
            Sending::Enqueue => {
                for order in ids.into_iter().zip(bodies) {
                    self.outbox.enqueue(tx, operation(order)).await?;
                }
            }
            Sending::EnqueueMany => {
                self.outbox.enqueue_many(tx, ids.into_iter().zip(bodies).map(operation)).await?;
            }
        }
        Ok(())
    }
}
