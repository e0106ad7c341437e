//! Compares what took effect with what was meant to. It knows nothing of how Onceward works.
//!
//! Its evidence is the services' own tables. The one thing that it takes from Onceward is the list
//! of parked messages, and that list can excuse only an operation that was meant to be poison.

mod evidence;
pub mod payments;

use std::collections::{HashMap, HashSet};

pub use self::evidence::{Effect, INTENTIONS, Intention};
pub(crate) use self::evidence::{effects, intentions};
use crate::Service;

/// What should become of an operation. The table `intention` holds these in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Expected {
    /// It has one effect, perhaps after transient failures.
    Applied,
    /// It has no effect, because the business says no.
    Rejected,
    /// It has no effect, and is kept for a person to decide on.
    Poison,
}

/// The IDs that break each promise.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Violations {
    /// These have no effect, or are poison that was not kept.
    pub lost: Vec<String>,
    /// These have more than one effect.
    pub doubled: Vec<String>,
    /// These took effect before an operation with the same key that was committed earlier.
    pub out_of_order: Vec<String>,
    /// These wait for a person, and are not poison.
    pub healthy_parked: Vec<String>,
    /// These have an effect that nobody asked for, or one that should have been rolled back.
    pub unintended: Vec<String>,
}

impl Violations {
    /// Each list, with its name.
    pub fn named(&self) -> [(&'static str, &[String]); 5] {
        [
            ("lost", &self.lost),
            ("doubled", &self.doubled),
            ("out of order", &self.out_of_order),
            ("healthy parked", &self.healthy_parked),
            ("unintended", &self.unintended),
        ]
    }

    /// Adds the violations in one ledger. `intentions` must be in commit order.
    fn add(&mut self, intentions: &[Intention], effects: &[Effect], parked: &[String]) {
        let mut effects_of = HashMap::<&str, Vec<&Effect>>::new();
        for effect in effects {
            effects_of.entry(&effect.op).or_default().push(effect);
        }
        let mut parked: HashSet<&str> = parked.iter().map(String::as_str).collect();
        let mut latest_row_of_key = HashMap::<&str, i64>::new();

        for Intention { op, total, expected, ordering_key, .. } in intentions {
            let effects = effects_of.remove(op.as_str()).unwrap_or_default();
            let is_lost = match expected {
                Expected::Applied => effects.is_empty(),
                Expected::Rejected => false,
                Expected::Poison => !parked.remove(op.as_str()),
            };
            let is_unintended =
                |effect: &&Effect| *expected != Expected::Applied || effect.total != Some(*total);
            let is_early =
                ordering_key.as_deref().zip(effects.first()).is_some_and(|(key, effect)| {
                    let latest = latest_row_of_key.entry(key).or_default();
                    *latest = effect.id.max(*latest);
                    effect.id < *latest
                });
            for (list, applies) in [
                (&mut self.lost, is_lost),
                (&mut self.doubled, effects.len() > 1),
                (&mut self.out_of_order, is_early),
                (&mut self.unintended, effects.iter().any(is_unintended)),
            ] {
                list.extend(applies.then(|| op.clone()));
            }
        }
        self.unintended.extend(effects_of.into_keys().map(str::to_owned));
        self.healthy_parked.extend(parked.into_iter().map(str::to_owned));
        self.unintended.sort();
        self.healthy_parked.sort();
    }
}

/// Reads the sender's [`INTENTIONS`] and the receiver's `ledger`, and compares them.
pub async fn check(sender: &Service, receiver: &Service) -> Violations {
    let (intentions, effects, records) =
        tokio::join!(intentions(sender), effects(receiver, "ledger"), receiver.errors());
    let parked = records.iter().map(|record| record["id"].as_str().unwrap_or("(no ID)").to_owned());
    let mut violations = Violations::default();
    violations.add(&intentions, &effects, &Vec::from_iter(parked));
    violations
}
