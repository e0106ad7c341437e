//! A seeded simulation of the protocol. Each run injects faults, stops them, and has a checker
//! judge what happened.
//!
//! This crate's real code makes every decision. The `model` stands in for the databases, the broker
//! and the workers, and writes a `history`. The `checker` reads only that history, and calls none
//! of the code that it judges.

mod checker;
mod coverage;
mod history;
mod model;
mod scenario;

use std::ops::Range;
use std::time::Instant;
use std::{env, panic, thread};

use crate::coverage::Coverage;
use crate::scenario::Scenario;

/// The seeds that run by default. Together they must reach everything that `coverage` lists.
const USUAL_SEEDS: Range<u64> = 0..5000;

#[test]
fn every_seed_keeps_the_invariants_and_converges() {
    let (seeds, started) = (seeds(), Instant::now());
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let shares: Vec<Result<Coverage, u64>> = thread::scope(|scope| {
        let share = |first| {
            let seeds = seeds.clone().skip(first).step_by(threads);
            scope.spawn(|| run_all(seeds))
        };
        let running: Vec<_> = (0..threads).map(share).collect();
        running.into_iter().map(|share| share.join().unwrap()).collect()
    });
    if let Some(&seed) = shares.iter().filter_map(|share| share.as_ref().err()).min() {
        println!("Seed {seed} fails. To run it alone: scripts/simulate 1 {seed}");
        panic!("seed {seed}: {}", run(seed, true, &mut Coverage::default()).unwrap_err());
    }
    if seeds.end - seeds.start == 1 {
        return run(seeds.start, true, &mut Coverage::default()).unwrap();
    }
    let coverage: Coverage = shares.into_iter().flatten().collect();
    println!("{coverage}Seeds {seeds:?} pass, in {:.1?} on {threads} threads.", started.elapsed());
    if seeds.start == USUAL_SEEDS.start && seeds.end >= USUAL_SEEDS.end {
        assert_eq!(coverage.missing(), [], "no seed reaches these");
    }
}

#[test]
fn a_seed_always_gives_the_same_history() {
    let history = |seed| model::run(&Scenario::new(seed), false);
    for seed in 0..50 {
        assert_eq!(history(seed), history(seed));
        assert_ne!(history(seed), history(seed + 1));
    }
}

fn seeds() -> Range<u64> {
    let number = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let first = number("ONCEWARD_FIRST_SEED").unwrap_or(USUAL_SEEDS.start);
    first..first + number("ONCEWARD_SEEDS").unwrap_or(USUAL_SEEDS.end)
}

/// Stops at the first seed that fails or panics.
fn run_all(seeds: impl Iterator<Item = u64>) -> Result<Coverage, u64> {
    let mut coverage = Coverage::default();
    for seed in seeds {
        let run = panic::AssertUnwindSafe(|| run(seed, false, &mut coverage));
        panic::catch_unwind(run).ok().and_then(Result::ok).ok_or(seed)?;
    }
    Ok(coverage)
}

fn run(seed: u64, is_traced: bool, coverage: &mut Coverage) -> Result<(), String> {
    let scenario = Scenario::new(seed);
    if is_traced {
        println!("{scenario:?}");
    }
    let history = model::run(&scenario, is_traced);
    coverage.add(&scenario, &history);
    checker::judge(&scenario, &history)
}
