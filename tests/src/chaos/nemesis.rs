//! Decides which fault strikes when.
//!
//! Faults come in bursts, so that they overlap. The bursts are paced by effects and not by time, so
//! that each meets work in flight, on a slow machine as on a fast one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use futures_util::{StreamExt, stream};
use tokio::sync::Semaphore;
use tokio::time::sleep;

use super::fault::Fault;
use super::progress::Progress;
use super::stage::Stage;
use super::strike::strike;
use super::{Plan, Scenario};

const TRIES: usize = 20;

/// How often each kind has struck.
pub(super) type Tally = BTreeMap<Fault, u32>;

struct Card {
    fault: Fault,
    /// The number of effects at which it strikes.
    due: u32,
    random: Rng,
}

pub(super) async fn run(plan: Plan, stage: &Stage, progress: &Progress) -> Tally {
    // A cluster's faults take turns anyway, and one that waits for its turn would meet no load.
    let at_once = Semaphore::new(if plan.scenario == Scenario::Single { 5 } else { 2 });
    let tally = RefCell::new(Tally::new());
    let admit = async |card: Card| {
        progress.wait_until(|| progress.applied.get() >= card.due).await;
        progress.faults_are_late.set(true);
        let permit = at_once.acquire().await;
        progress.faults_are_late.set(false);
        (card, permit)
    };
    let play = async |(Card { fault, mut random, .. }, _permit)| {
        sleep(Duration::from_millis(random.u64(..500))).await;
        for _ in (0..TRIES).take_while(|_| !progress.is_stuck()) {
            progress.tell(&fault.to_string());
            if strike(fault, stage, &mut random).await {
                *tally.borrow_mut().entry(fault).or_default() += 1;
                progress.tell(&format!("  over: {fault}"));
                return;
            }
            progress.tell(&format!("  missed: {fault}"));
            sleep(Duration::from_secs(1)).await;
        }
    };
    let cards = stream::iter(deal(plan)).then(admit);
    cards.map(play).buffer_unordered(usize::MAX).count().await;
    progress.faults_are_over.set(true);
    tally.into_inner()
}

/// Every kind comes once before any comes twice, and then each in proportion to its weight.
fn deal(plan: Plan) -> Vec<Card> {
    let (kinds, mut random) = (Fault::of(plan.scenario), Rng::with_seed(plan.seed));
    let mut faults = Vec::from_iter(kinds.iter().map(|(fault, _)| *fault));
    random.shuffle(&mut faults);
    while faults.len() < plan.faults as usize {
        let dealt = faults.len();
        faults.extend(kinds.iter().flat_map(|&(fault, weight)| vec![fault; weight]));
        random.shuffle(&mut faults[dealt..]);
    }

    // The last tenth of the load is for the last faults to strike.
    let step = f64::from(plan.operations) * 0.9 / f64::from(plan.faults);
    let mut due = 0;
    let card = |(number, fault)| {
        if number == 1 || random.u32(..5) < 2 {
            due = (f64::from(number) * step) as u32;
        }
        Card { fault, due, random: random.fork() }
    };
    (1..=plan.faults).zip(faults).map(card).collect()
}
