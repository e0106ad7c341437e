//! Judges what took effect against what was meant to, and knows nothing of how it got there.
//!
//! Its evidence is the two services' own tables. It asks Onceward one thing, which messages are
//! parked, and the answer can excuse only an operation that was meant to be.

mod books;

use std::collections::{HashMap, HashSet};

pub use self::books::INTENTIONS;
use self::books::{Books, Effect, Intention};
use crate::Service;

/// What should become of an operation. The table `intention` holds these in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Fate {
    /// One effect, perhaps after transient failures.
    Applied,
    /// No effect, since the business says no.
    Rejected,
    /// No effect, and kept in the error store.
    Poison,
}

/// The IDs that break each promise.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Violations {
    /// Has no effect, or is poison that was not kept.
    pub lost: Vec<String>,
    /// Has more than one effect.
    pub doubled: Vec<String>,
    /// Took effect before one with its key that was committed earlier.
    pub out_of_order: Vec<String>,
    /// Is in the error store, and is not poison.
    pub healthy_parked: Vec<String>,
    /// Has an effect that nobody committed to, or that should have been rolled back.
    pub unintended: Vec<String>,
}

impl Violations {
    /// Each list, by its name.
    pub fn named(&self) -> [(&'static str, &[String]); 5] {
        [
            ("lost", &self.lost),
            ("doubled", &self.doubled),
            ("out of order", &self.out_of_order),
            ("healthy parked", &self.healthy_parked),
            ("unintended", &self.unintended),
        ]
    }
}

/// Reads the sender's [`INTENTIONS`] and the receiver's `ledger`, and compares them.
pub async fn check(sender: &Service, receiver: &Service) -> Violations {
    judge(&Books::read(sender, receiver).await)
}

fn judge(Books { intentions, effects, parked }: &Books) -> Violations {
    let mut found = Violations::default();
    let mut effects_of = HashMap::<&str, Vec<&Effect>>::new();
    for effect in effects {
        effects_of.entry(&effect.op).or_default().push(effect);
    }
    let mut parked: HashSet<&str> = parked.iter().map(String::as_str).collect();
    let mut latest_row_of_key = HashMap::<&str, i64>::new();

    for Intention { op, total, fate, ordering_key } in intentions {
        let effects = effects_of.remove(op.as_str()).unwrap_or_default();
        let is_lost = match fate {
            Fate::Applied => effects.is_empty(),
            Fate::Rejected => false,
            Fate::Poison => !parked.remove(op.as_str()),
        };
        let is_unintended =
            |effect: &&Effect| *fate != Fate::Applied || effect.total != Some(*total);
        let is_early = ordering_key.as_deref().zip(effects.first()).is_some_and(|(key, effect)| {
            let latest = latest_row_of_key.entry(key).or_default();
            *latest = effect.id.max(*latest);
            effect.id < *latest
        });
        for (list, applies) in [
            (&mut found.lost, is_lost),
            (&mut found.doubled, effects.len() > 1),
            (&mut found.out_of_order, is_early),
            (&mut found.unintended, effects.iter().any(is_unintended)),
        ] {
            list.extend(applies.then(|| op.clone()));
        }
    }
    found.unintended.extend(effects_of.into_keys().map(str::to_owned));
    found.healthy_parked.extend(parked.into_iter().map(str::to_owned));
    found.unintended.sort();
    found.healthy_parked.sort();
    found
}
