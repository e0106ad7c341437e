//! Judges a history. It takes the protocol's types as plain data, and calls none of its decisions.

mod conduct;
mod truth;

use onceward_protocol::Time;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, State, StateReason};
use onceward_protocol::terms::DestinationKind;

use self::conduct::Conduct;
use self::truth::Truth;
use crate::history::{Cause, Deed, Fact, History, Op};
use crate::scenario::Scenario;

type Verdict = Result<(), &'static str>;

/// All that is known of one operation so far.
#[derive(Default)]
struct Account<'a> {
    log: Option<&'a DeliveryState>,
    last_heard: Option<DeliveryEvent>,
    truth: Truth,
    conduct: Conduct,
}

pub(crate) fn judge(scenario: &Scenario, history: &History) -> Result<(), String> {
    let accounts = scenario.keys.iter().map(|_| Account::default()).collect();
    let mut checker = Checker { scenario, accounts };
    for (time, fact) in history {
        let concerned = match fact {
            Fact::Logged(op, ..) | Fact::Befell(op, _) => *op..*op + 1,
            Fact::Healed | Fact::ClearedUp | Fact::Livelock => 0..scenario.keys.len(),
            Fact::Struck(_) => continue,
        };
        for op in concerned {
            checker.read(op, *time, fact).map_err(|breach| {
                format!("operation {op}: {breach}, at {} with {fact:?}", time.format("%dd %T%.3f"))
            })?;
        }
    }
    Ok(())
}

struct Checker<'a> {
    scenario: &'a Scenario,
    accounts: Vec<Account<'a>>,
}

impl<'a> Checker<'a> {
    fn read(&mut self, op: Op, time: Time, fact: &'a Fact) -> Verdict {
        let medium = self.scenario.terms.medium;
        let account = &mut self.accounts[op];
        match fact {
            Fact::Logged(_, cause, log) => {
                if let Some(before) = account.log.replace(log) {
                    // An operation whose end was forgotten may run after those that followed it.
                    account.truth.is_reopened |=
                        *cause == Cause::WentBack && is_final(before.state);
                    account.conduct.follow(self.scenario, time, before, *cause, log)?;
                }
                if let Cause::Heard(_, news) = cause {
                    account.last_heard = Some(*news);
                }
                account.truth.hear(*cause);
            }
            Fact::Befell(_, deed) => {
                account.truth.follow(medium, *deed, account.log)?;
                if matches!(deed, Deed::Applied(_)) {
                    self.is_in_order(op)?;
                }
            }
            Fact::Healed => self.needs_no_more_than_a_decision(op)?,
            Fact::ClearedUp => ensure(self.state(op).is_some_and(is_final), "it never finishes")?,
            Fact::Livelock => return Err("the work never ends"),
            Fact::Struck(_) => {}
        }
        let Account { log, truth, .. } = &self.accounts[op];
        let is_at_rest = matches!(fact, Fact::Healed | Fact::ClearedUp);
        log.map_or(Ok(()), |log| truth.bears_out(medium, log, is_at_rest))
    }

    fn state(&self, op: Op) -> Option<State> {
        self.accounts[op].log.map(|log| log.state)
    }

    /// The others that have its ordering key.
    fn line(&self, op: Op) -> impl Iterator<Item = Op> {
        let keys = &self.scenario.keys;
        (0..keys.len()).filter(move |&it| it != op && keys[op].is_some() && keys[it] == keys[op])
    }

    fn is_in_order(&self, op: Op) -> Verdict {
        let is_overtaken = self.line(op).any(|it| it > op && self.accounts[it].truth.effects > 0);
        let truth = &self.accounts[op].truth;
        // An exchange may be given a repeat at any time.
        ensure(
            !is_overtaken || truth.effects > 1 || truth.has_lost_its_place(),
            "it took effect after a later operation with its key",
        )
    }

    /// Once the faults have stopped, everything that can heal with no person has.
    fn needs_no_more_than_a_decision(&self, op: Op) -> Verdict {
        let Account { log, truth, last_heard, .. } = &self.accounts[op];
        let log = log.ok_or("it has no delivery")?;
        let is_unfinished = |it| self.state(it).is_some_and(|state| !is_final(state));
        if is_final(log.state) || (log.due_at.is_none() && self.line(op).any(is_unfinished)) {
            return Ok(());
        }
        if matches!(log.why, Some(StateReason::Cancelling | StateReason::Resolving)) {
            return ensure(*last_heard == Some(DeliveryEvent::TooOld), "its tombstone never comes");
        }
        ensure(is_stopped(log.state), "it is still under way, long after the last fault")?;
        ensure(
            truth.effects == 0 || !can_be_asked(self.scenario.terms.medium) || truth.is_forgotten,
            "its sender never learns of an effect that it could ask about",
        )
    }
}

fn can_be_asked(medium: DestinationKind) -> bool {
    matches!(medium, DestinationKind::Receiver | DestinationKind::Http { status_url: true, .. })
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
