//! Decides which fault happens when.
//!
//! Faults come in bursts, so that they overlap. A burst is due after a number of effects, not after
//! a time, so it meets work in flight on a slow machine as on a fast one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use futures_util::{StreamExt, stream};
use tokio::sync::Semaphore;
use tokio::time::sleep;

use super::database::SmallDisk;
use super::fault::Fault;
use super::inject::inject;
use super::progress::Progress;
use super::testbed::Testbed;
use super::{Plan, Scenario};

/// How often a fault that hits nothing is tried.
const MAX_TRIES: usize = 20;

/// The faults of a run.
#[derive(Debug, Default)]
pub(super) struct Faults {
    /// How often each kind hit.
    pub(super) counts: BTreeMap<Fault, u32>,
    /// The kinds that this run could not make, each with the reason.
    pub(super) impossible: Vec<String>,
}

struct Scheduled {
    fault: Fault,
    /// The number of effects after which it starts.
    due: u32,
    random: Rng,
}

pub(super) async fn run(plan: Plan, testbed: &Testbed, progress: &Progress) -> Faults {
    let (mut kinds, mut impossible) = (Fault::kinds_in(plan.scenario), Vec::new());
    kinds.retain(|&(fault, _)| {
        let Some(reason) = obstacle(fault, plan) else { return true };
        progress.log(&format!("WARNING: this run cannot {fault}: {reason}"));
        impossible.push(format!("{fault}: {reason}"));
        false
    });
    // Faults of one cluster or one standby run one after the other anyway. If many of them waited in
    // a queue, the load could end before their turn.
    let at_once = Semaphore::new(match plan.scenario {
        Scenario::Single => 5,
        Scenario::Payments => 4,
        Scenario::Cluster | Scenario::Failover | Scenario::AsyncFailover => 2,
    });
    let counts = RefCell::new(BTreeMap::new());
    let wait_until_due = async |scheduled: Scheduled| {
        progress.wait_until(|| progress.applied.get() >= scheduled.due).await;
        progress.faults_are_late.set(true);
        let permit = at_once.acquire().await;
        progress.faults_are_late.set(false);
        (scheduled, permit)
    };
    let make = async |(Scheduled { fault, mut random, .. }, _permit)| {
        sleep(Duration::from_millis(random.u64(..500))).await;
        for _ in (0..MAX_TRIES).take_while(|_| !progress.is_stuck()) {
            progress.active_faults.update(|active| active + 1);
            let has_hit = inject(fault, testbed, progress, &mut random).await;
            progress.active_faults.update(|active| active - 1);
            if has_hit {
                *counts.borrow_mut().entry(fault).or_default() += 1;
                let done: u32 = counts.borrow().values().sum();
                return progress.log(&format!("  over ({done} of {}): {fault}", plan.faults));
            }
            progress.log(&format!("  hit nothing: {fault}"));
            sleep(Duration::from_secs(1)).await;
        }
    };
    let faults = stream::iter(draw(plan, kinds)).then(wait_until_due);
    faults.map(make).buffer_unordered(usize::MAX).count().await;
    progress.faults_are_over.set(true);
    Faults { counts: counts.into_inner(), impossible }
}

/// Why this run cannot make the fault, if it cannot.
fn obstacle(fault: Fault, plan: Plan) -> Option<String> {
    match fault {
        Fault::FullDisk => SmallDisk::mount(1 << 20, 0).err().map(|error| format!("{error:#}")),
        Fault::KillLeader | Fault::IsolateLeader | Fault::IsolateFollower if plan.one_broker => {
            Some("it has only one RabbitMQ node".to_owned())
        }
        _ => None,
    }
}

/// Every kind comes once before any comes twice. After that, each comes in proportion to its weight.
fn draw(plan: Plan, kinds: Vec<(Fault, usize)>) -> Vec<Scheduled> {
    let mut random = Rng::with_seed(plan.seed);
    let mut faults = Vec::from_iter(kinds.iter().map(|(fault, _)| *fault));
    if plan.scenario == Scenario::Payments {
        // A short run is spent on the kinds that no other scenario has, which are listed first.
        faults.truncate(plan.faults as usize);
    }
    random.shuffle(&mut faults);
    while faults.len() < plan.faults as usize {
        let drawn = faults.len();
        faults.extend(kinds.iter().flat_map(|&(fault, weight)| vec![fault; weight]));
        random.shuffle(&mut faults[drawn..]);
    }

    // The last fault is due at nine tenths of the load, so that it still meets traffic.
    let spacing = f64::from(plan.operations) * 0.9 / f64::from(plan.faults);
    let mut due = 0;
    let schedule = |(number, fault)| {
        let starts_burst = number == 1 || random.u32(..5) < 2;
        if starts_burst {
            due = (f64::from(number) * spacing) as u32;
        }
        Scheduled { fault, due, random: random.fork() }
    };
    (1..=plan.faults).zip(faults).map(schedule).collect()
}
