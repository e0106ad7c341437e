//! Counts the states, reasons, events and faults that the seeds reach, to show what has been
//! tested.

use std::collections::BTreeMap;
use std::fmt;

use onceward_protocol::policy::{DestinationKind, Replay};
use strum::VariantArray;

use crate::history::{Cause, Decision, Fact, History, Occurrence};
use crate::scenario::{Fault, Scenario};

/// A category, and an item in it.
type Point = (&'static str, &'static str);

/// What must be reached, besides every fault and decision. Each kind of destination lists its
/// states and reasons.
const WANTED: [(&str, &str); 10] = [
    ("breaker", "opened closed"),
    ("function", "completed rejected failed uncertain transient exhausted refused absent"),
    (
        "receiver",
        "pending sent completed rejected cancelled failed uncertain transient absent never_arrived \
         operator operator_despite_age exhausted deadline parked held too_old refused cancelling \
         resolving by_hand unverified",
    ),
    ("exchange", "pending sent published cancelled failed uncertain unknown never_arrived refused"),
    (
        "never",
        "pending sent completed rejected cancelled failed uncertain replay_not_allowed redirected \
         refused never_arrived operator by_hand sender_restored",
    ),
    (
        "idempotent",
        "pending sent completed rejected cancelled failed uncertain unknown absent exhausted \
         deadline dedup_window_over operator_despite_age refused sender_restored",
    ),
    (
        "if_absent",
        "pending sent completed rejected cancelled failed uncertain absent exhausted deadline \
         unknown refused sender_restored",
    ),
    (
        "event",
        "completed rejected cancelled published transient parked held restored too_old in_progress \
         absent never_arrived not_applied refused redirected unknown",
    ),
    ("command", "replay cancel reopen resolve force"),
    (
        "occurrence",
        "Ran Applied Rejected Failed Closed Forgotten Vouched LeftToRival RivalApplied RivalForgotten \
         Followed Skipped",
    ),
];

#[derive(Default)]
pub(crate) struct Coverage(BTreeMap<Point, u64>);

impl Coverage {
    pub(crate) fn add(&mut self, scenario: &Scenario, history: &History) {
        let destination = match scenario.policy.destination_kind {
            _ if scenario.is_function => "function",
            DestinationKind::Receiver => "receiver",
            DestinationKind::Exchange => "exchange",
            DestinationKind::Http { replay: Replay::Never, .. } => "never",
            DestinationKind::Http { replay: Replay::Idempotent { .. }, .. } => "idempotent",
            DestinationKind::Http { replay: Replay::IfAbsent { .. }, .. } => "if_absent",
        };
        let mut count = |point: Point| *self.0.entry(point).or_default() += 1;
        let mut standing = vec![None; scenario.keys.len()];
        for (_, fact) in history {
            match fact {
                Fact::Stored(op, cause, stored) => {
                    match cause {
                        Cause::Enqueued => count(("operations", destination)),
                        Cause::Learned(_, event) => count(("event", event.into())),
                        Cause::Commanded(command) => {
                            count(("command", command.name().split(' ').next().unwrap()));
                        }
                        Cause::Due | Cause::OrderingKey | Cause::WentBack => {}
                    }
                    if standing[*op].replace((stored.state, stored.reason)) != standing[*op] {
                        count((destination, stored.state.into()));
                        stored.reason.inspect(|reason| count((destination, reason.into())));
                    }
                }
                Fact::Happened(_, Occurrence::Decided(decision)) => {
                    count(("decision", decision.into()))
                }
                Fact::Happened(_, occurrence) => count(("occurrence", occurrence.into())),
                Fact::Injected(fault) => count(("fault", fault.into())),
                Fact::Breaker(change) => count(("breaker", change)),
                Fact::Judged(..) | Fact::Healed | Fact::CleanedUp | Fact::Livelock => {}
            }
        }
    }

    pub(crate) fn missing(&self) -> Vec<Point> {
        let listed = (WANTED.into_iter())
            .flat_map(|(heading, names)| names.split(' ').map(move |name| (heading, name)));
        let faults = Fault::VARIANTS.iter().map(|fault| ("fault", fault.into()));
        let decisions = Decision::VARIANTS.iter().map(|decision| ("decision", decision.into()));
        listed.chain(faults).chain(decisions).filter(|point| !self.0.contains_key(point)).collect()
    }
}

impl FromIterator<Self> for Coverage {
    fn from_iter<I: IntoIterator<Item = Self>>(shares: I) -> Self {
        let mut all = Self::default();
        for (point, count) in shares.into_iter().flat_map(|share| share.0) {
            *all.0.entry(point).or_default() += count;
        }
        all
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points: Vec<_> = self.0.iter().collect();
        for same_key in points.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            let (((heading, _), _), total) =
                (same_key[0], same_key.iter().map(|(_, n)| *n).sum::<u64>());
            let counts: Vec<_> =
                same_key.iter().map(|((_, name), n)| format!("{name} {n}")).collect();
            writeln!(f, "{heading} ({total}): {}", counts.join(", "))?;
        }
        Ok(())
    }
}
