//! `group = 64` under a steady load while both sides purge. Each figure has a sample for each minute.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::time::sleep;

use crate::Bench;
use crate::contender::{Contender, Handler, Mode};
use crate::figures::Figures;
use crate::stage::{Load, Stage};

const MINUTES: usize = 15;
const RETENTION_SECONDS: u64 = 30;
const RATE: f64 = 2000.0;
/// The writer waits when it is this many orders ahead of their effects, and the rate then falls.
const AHEAD: i64 = 10_000;
const STEP: i64 = 200;

pub(super) async fn take(bench: &Bench, figures: &mut Figures) -> Result<()> {
    let mode = Mode { retention_seconds: Some(RETENTION_SECONDS), ..Mode::of(Handler::Group) };
    let mut stage = Stage::new(bench, Contender::Onceward(mode)).await?;
    stage.start().await?;
    let (sender, receiver) = (stage.sender.pool.clone(), stage.receiver.pool.clone());
    sqlx::raw_sql("alter table ledger add place bigserial").execute(&receiver).await?;
    let effects = async || {
        let so_far = "select coalesce(pg_sequence_last_value('ledger_place_seq'), 0)";
        sqlx::query_scalar::<_, i64>(so_far).fetch_one(&receiver).await
    };

    let (minute, mut enqueued) = (Duration::from_millis(bench.scaled(60_000) as u64), 0);
    for _ in 0..MINUTES {
        let (started, before, first) = (Instant::now(), effects().await?, enqueued);
        while started.elapsed() < minute {
            let is_early = (enqueued - first) as f64 > started.elapsed().as_secs_f64() * RATE;
            if is_early || enqueued - effects().await? >= AHEAD {
                sleep(Duration::from_millis(50)).await;
                continue;
            }
            let load = Load::of(enqueued + 1..=enqueued + STEP);
            stage.enqueue(&mut *sender.acquire().await?, &load).await?;
            enqueued += STEP;
        }
        let rate = (effects().await? - before) as f64 / started.elapsed().as_secs_f64();
        figures.add("soak", "a second", rate);
        figures.add("soak/sender's tables", "MB", stage.sender.bytes().await? / 1e6);
        figures.add("soak/receiver's tables", "MB", stage.receiver.bytes().await? / 1e6);
    }

    stage.settled(&Load::of(1..=enqueued)).await?;
    let ledger = "select count(*), count(distinct n) from ledger";
    let found: (i64, i64) = sqlx::query_as(ledger).fetch_one(&receiver).await?;
    ensure!(found == (enqueued, enqueued), "the ledger is wrong: {found:?} for {enqueued} orders");
    Ok(())
}
