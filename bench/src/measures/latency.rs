//! The time from sending an order's COMMIT to its effect's insert, with random arrivals.

use std::time::Duration;

use anyhow::Result;
use chrono::Utc;
use futures_util::future::try_join_all;
use tokio::time::{Instant, sleep_until};

use crate::Bench;
use crate::contender::Contender;
use crate::figures::{Figures, quantile};
use crate::stage::{Load, Stage, Time};

const RATE: f64 = 200.0;

pub(super) const CASES: [(&str, Contender); 2] =
    [("latency/defaults", Contender::DEFAULTS), ("latency/hexeract", Contender::Hexeract)];

pub(super) async fn take(bench: &Bench, figures: &mut Figures) -> Result<()> {
    for round in 0..bench.options.rounds {
        for (name, contender) in CASES.into_iter().filter(|(name, _)| bench.wants(name)) {
            let waits = waits(bench, contender, round as u64).await?;
            figures.add(&format!("{name} p50"), "ms", quantile(waits.clone(), 0.5));
            figures.add(&format!("{name} p99"), "ms", quantile(waits, 0.99));
        }
    }
    Ok(())
}

async fn waits(bench: &Bench, contender: Contender, seed: u64) -> Result<Vec<f64>> {
    let mut stage = Stage::new(bench, contender).await?;
    stage.start().await?;
    // Otherwise PostgreSQL would write the new databases to disk during the measurement.
    sqlx::raw_sql("checkpoint").execute(&stage.sender.pool).await?;
    let (load, mut random) = (Load::of(1..=bench.scaled(2000)), fastrand::Rng::with_seed(seed));
    // Each order has its own start time, so that a slow commit delays no other.
    let arrivals = load.orders.clone().scan(Instant::now(), |due, n| {
        *due += Duration::from_secs_f64(-(1.0 - random.f64()).ln() / RATE);
        Some((n, *due))
    });
    let commits = try_join_all(arrivals.map(async |(n, due)| {
        sleep_until(due).await;
        let mut tx = stage.sender.pool.begin().await?;
        stage.enqueue(&mut tx, &Load::of(n..=n)).await?;
        let committed = Utc::now();
        tx.commit().await?;
        anyhow::Ok(committed)
    }))
    .await?;
    stage.settled(&load).await?;
    let effects = sqlx::query_scalar("select at from ledger order by n");
    let effects: Vec<Time> = effects.fetch_all(&stage.receiver.pool).await?;
    stage.finish(&load).await?;
    let wait = |(effect, commit): (Time, Time)| (effect - commit).as_seconds_f64() * 1000.0;
    // Leave out the first tenth, in which the callers are still opening their connections.
    let warm_up = commits.len() / 10;
    Ok(effects.into_iter().zip(commits).map(wait).skip(warm_up).collect())
}
