//! What the `onceward` binary's workers cost: CPU when idle, memory under a backlog, and disk.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use crate::Bench;
use crate::contender::Contender;
use crate::figures::Figures;
use crate::process::Process;
use crate::stage::{Load, Stage};

const WORKERS: [&str; 2] = ["relay", "consumer"];

pub(super) const LINES: [&str; 2] = ["idle", "memory"];

pub(super) async fn take(bench: &Bench, figures: &mut Figures) -> Result<()> {
    let mut stage = Stage::new(bench, Contender::SQL_GROUP).await?;
    stage.start().await?;
    if bench.wants("idle") {
        idle(bench, &stage, figures).await?;
    }
    if bench.wants("memory") {
        memory(bench, &mut stage, figures).await?;
    }
    Ok(())
}

async fn idle(bench: &Bench, stage: &Stage, figures: &mut Figures) -> Result<()> {
    let idle = Duration::from_millis(bench.scaled(10_000) as u64);
    let before: Vec<_> = stage.workers.iter().map(Process::cpu).collect::<Result<_>>()?;
    sleep(idle).await;
    for ((name, worker), before) in WORKERS.iter().zip(&stage.workers).zip(before) {
        let share = worker.cpu()?.saturating_sub(before).div_duration_f64(idle);
        figures.add(&format!("idle {name}"), "% of a core", share * 100.0);
    }
    Ok(())
}

/// Memory is flat if ten times the backlog adds little to its peak.
async fn memory(bench: &Bench, stage: &mut Stage, figures: &mut Figures) -> Result<()> {
    let (tenth, all) = (bench.scaled(100_000), bench.scaled(1_000_000));
    for (suffix, orders) in [("/a tenth", 1..=tenth), ("", tenth + 1..=tenth + all)] {
        stage.drain(&Load::of(orders)).await?;
        for (name, worker) in WORKERS.iter().zip(&stage.workers) {
            figures.add(&format!("{name} memory{suffix}"), "MB", worker.peak_megabytes()?);
        }
    }
    for (name, side) in [("sender", &stage.sender), ("receiver", &stage.receiver)] {
        let bytes = side.bytes().await? / (tenth + all) as f64;
        figures.add(&format!("stored by the {name}"), "bytes each", bytes);
    }
    Ok(())
}
