//! Judges a history. It uses the protocol's types as plain data, and calls none of its decision
//! code.

mod effects;
mod flow;
mod transitions;

use onceward_protocol::Time;
use onceward_protocol::policy::DestinationKind;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, State, StateReason};

use self::effects::Effects;
use self::flow::Flows;
use self::transitions::Transitions;
use crate::history::{Cause, Fact, History, Occurrence, Op};
use crate::scenario::Scenario;

type Verdict = Result<(), &'static str>;

/// Everything that the history has said about one operation so far.
#[derive(Default)]
struct Tracked<'a> {
    stored: Option<&'a DeliveryState>,
    last_event: Option<DeliveryEvent>,
    effects: Effects,
    transitions: Transitions,
}

pub(crate) fn judge(scenario: &Scenario, history: &History) -> Result<(), String> {
    let tracked = scenario.keys.iter().map(|_| Tracked::default()).collect();
    let mut checker = Checker { scenario, tracked };
    let mut flows = Flows::default();
    for (time, fact) in history {
        let at = || format!("at {} with {fact:?}", time.format("%dd %T%.3f"));
        flows.follow(scenario, *time, fact).map_err(|breach| format!("{breach}, {}", at()))?;
        let concerned = match fact {
            Fact::Stored(op, ..) | Fact::Happened(op, _) => *op..*op + 1,
            Fact::Healed | Fact::CleanedUp | Fact::Livelock => 0..scenario.keys.len(),
            Fact::Judged(..) | Fact::Breaker(_) | Fact::Injected(_) => continue,
        };
        for op in concerned {
            checker
                .read(op, *time, fact)
                .map_err(|breach| format!("operation {op}: {breach}, {}", at()))?;
        }
    }
    Ok(())
}

struct Checker<'a> {
    scenario: &'a Scenario,
    tracked: Vec<Tracked<'a>>,
}

impl<'a> Checker<'a> {
    fn read(&mut self, op: Op, time: Time, fact: &'a Fact) -> Verdict {
        let destination_kind = self.scenario.policy.destination_kind;
        let tracked = &mut self.tracked[op];
        match fact {
            Fact::Stored(_, cause, stored) => {
                if let Some(before) = tracked.stored.replace(stored) {
                    // An operation whose end was forgotten may run after those that followed it.
                    tracked.effects.is_reopened |=
                        *cause == Cause::WentBack && is_final(before.state);
                    tracked.transitions.follow(self.scenario, time, before, *cause, stored)?;
                }
                if let Cause::Learned(_, event) = cause {
                    tracked.last_event = Some(*event);
                }
                tracked.effects.learn(*cause);
            }
            Fact::Happened(_, occurrence) => {
                tracked.effects.follow(destination_kind, *occurrence, tracked.stored)?;
                if matches!(occurrence, Occurrence::Applied(_)) {
                    self.is_in_order(op)?;
                }
            }
            Fact::Healed => self.needs_no_more_than_a_decision(op)?,
            Fact::CleanedUp => ensure(self.state(op).is_some_and(is_final), "it never finishes")?,
            Fact::Livelock => return Err("the work never ends"),
            Fact::Judged(..) | Fact::Breaker(_) | Fact::Injected(_) => {}
        }
        let Tracked { stored, effects, .. } = &self.tracked[op];
        let is_at_rest = matches!(fact, Fact::Healed | Fact::CleanedUp);
        stored.map_or(Ok(()), |stored| effects.confirm(destination_kind, stored, is_at_rest))
    }

    fn state(&self, op: Op) -> Option<State> {
        self.tracked[op].stored.map(|stored| stored.state)
    }

    /// The other operations that have the same ordering key.
    fn same_key(&self, op: Op) -> impl Iterator<Item = Op> {
        let keys = &self.scenario.keys;
        (0..keys.len()).filter(move |&it| it != op && keys[op].is_some() && keys[it] == keys[op])
    }

    fn is_in_order(&self, op: Op) -> Verdict {
        let is_overtaken =
            self.same_key(op).any(|it| it > op && self.tracked[it].effects.count > 0);
        let effects = &self.tracked[op].effects;
        // A second effect is a repeat to an exchange, which may come at any time.
        ensure(
            !is_overtaken || effects.count > 1 || effects.may_be_out_of_order(),
            "it took effect after a later operation with its key",
        )
    }

    /// Checks that, after the faults have stopped, everything that needs no person has finished.
    fn needs_no_more_than_a_decision(&self, op: Op) -> Verdict {
        let Tracked { stored, effects, last_event, .. } = &self.tracked[op];
        let stored = stored.ok_or("it has no delivery")?;
        let is_unfinished = |it| self.state(it).is_some_and(|state| !is_final(state));
        if is_final(stored.state)
            || (stored.due_at.is_none() && self.same_key(op).any(is_unfinished))
        {
            return Ok(());
        }
        if matches!(stored.reason, Some(StateReason::Cancelling | StateReason::Resolving)) {
            return ensure(*last_event == Some(DeliveryEvent::TooOld), "its tombstone never comes");
        }
        // An attempt whose receiver can give no tombstone keeps its place until a person decides.
        let waits_for_tombstone = |it: &Tracked| {
            it.stored.is_some_and(|it| it.state == State::Sent && it.reason.is_some())
        };
        if self.scenario.limits.max_in_flight.is_some()
            && stored.state == State::Pending
            && self.tracked.iter().any(waits_for_tombstone)
        {
            return Ok(());
        }
        ensure(is_stopped(stored.state), "it is still under way, long after the last fault")?;
        ensure(
            effects.count == 0
                || !can_be_asked(self.scenario.policy.destination_kind)
                || effects.is_forgotten,
            "its sender never learns of an effect that it could ask about",
        )
    }
}

fn can_be_asked(destination_kind: DestinationKind) -> bool {
    matches!(
        destination_kind,
        DestinationKind::Receiver | DestinationKind::Http { status_url: true, .. }
    )
}

fn is_final(state: State) -> bool {
    matches!(state, State::Published | State::Completed | State::Rejected | State::Cancelled)
}

fn is_stopped(state: State) -> bool {
    matches!(state, State::Failed | State::Uncertain)
}

fn ensure(holds: bool, breach: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(breach) }
}
