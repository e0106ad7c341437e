//! Whether the rate of `group = 64` holds when the tables are large.

use std::time::Duration;

use anyhow::Result;
use sqlx::AssertSqlSafe;

use crate::Bench;
use crate::contender::Contender;
use crate::figures::Figures;
use crate::stage::{Load, Stage};

const USUAL: &str = "usual";
const RETAINED: &str = "5 million retained";
const STUCK: &str = "100000 stuck";
const TENFOLD: &str = "ten times the backlog";

pub(super) const LINES: [&str; 4] = [USUAL, RETAINED, STUCK, TENFOLD];

pub(super) async fn take(bench: &Bench, figures: &mut Figures) -> Result<()> {
    let usual = bench.scaled(30_000);
    // These take long to set up, so all rounds share them.
    let mut large = Vec::new();
    if bench.wants(RETAINED) {
        large.push((RETAINED, with_retained(bench, bench.scaled(5_000_000)).await?));
    }
    if bench.wants(STUCK) {
        large.push((STUCK, with_stuck(bench, bench.scaled(100_000)).await?));
    }
    for round in 0..bench.options.rounds as i64 {
        let load = |count| Load::of(round * count + 1..=(round + 1) * count);
        let mut run = async |name, stage: &mut Stage, count| {
            stage.start().await?;
            figures.add(name, "a second", stage.drain(&load(count)).await?);
            stage.workers.clear();
            anyhow::Ok(())
        };
        for (name, count) in [(TENFOLD, 10 * usual), (USUAL, usual)] {
            if bench.wants(name) {
                run(name, &mut Stage::new(bench, Contender::GROUP).await?, count).await?;
            }
        }
        for (name, stage) in &mut large {
            run(name, stage, usual).await?;
        }
    }
    Ok(())
}

/// Copies one completed operation's rows on both sides. The copies' IDs sort among the new ones.
async fn with_retained(bench: &Bench, count: i64) -> Result<Stage> {
    let mut stage = Stage::new(bench, Contender::GROUP).await?;
    stage.start().await?;
    stage.workers.clear();
    let id = "'order-' || lpad(n::text, 7, '0') || '-old'";
    let copy = |table: &str, changes: &str| {
        AssertSqlSafe(format!(
            "create temporary table {table} as select * from onceward.{table} limit 1;
             do $$ begin execute (
                select format('insert into onceward.{table} overriding system value select %s from {table}, generate_series(1000, {count} + 999) n',
                    string_agg(coalesce(changed.value, quote_ident(attname)), ', ' order by attnum))
                from pg_attribute left join (values {changes}) changed (name, value) on name = attname
                where attrelid = '{table}'::regclass and attnum > 0);
             end $$"
        ))
    };
    let (id, key) = (format!("('id', $id${id}$id$)"), "('operation', 'n')");
    let (sender, receiver) = (&stage.sender.pool, &stage.receiver.pool);
    tokio::try_join!(
        sqlx::raw_sql(copy("operation", &format!("{id}, ('key', 'n')"))).execute(sender),
        sqlx::raw_sql(copy("delivery", key)).execute(sender),
        sqlx::raw_sql(copy("attempt", key)).execute(sender),
        sqlx::raw_sql(copy("inbox", &id)).execute(receiver),
    )?;
    let restart = format!("alter table onceward.operation alter key restart {}", count + 1000);
    sqlx::raw_sql(AssertSqlSafe(restart)).execute(sender).await?;
    // In real use these rows would gather over days, and autovacuum would have processed them.
    let vacuum = |pool| sqlx::raw_sql("vacuum analyze").execute(pool);
    tokio::try_join!(vacuum(sender), vacuum(receiver))?;
    Ok(stage)
}

/// Makes the first operation of an ordering key fail, so that the others wait behind it.
async fn with_stuck(bench: &Bench, count: i64) -> Result<Stage> {
    let mut stage = Stage::new(bench, Contender::GROUP).await?;
    stage.start().await?;
    let first = 1_000_000_000;
    let orders = first..=first + count;
    stage.commit(&Load { orders, poison_every: Some(first), ordering_keys: Some(1) }).await?;
    while !stage.is_quiet().await? {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    stage.workers.clear();
    Ok(stage)
}
