//! The world around the decision code: a clock, four processes, and what happens to them next.
//!
//! One event is one transaction or one hop, so a crash or a pause can fall between any two. Each
//! part names the product code whose behaviour it copies, and must change when that does.

mod broker;
mod consumer;
mod endpoint;
mod inbox;
mod outbox;
mod people;
mod relay;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use fastrand::Rng;
use onceward_protocol::Time;
use onceward_protocol::rule::DeliveryEvent;

use self::broker::{Letter, Message};
use self::consumer::Job;
use self::endpoint::{Endpoint, Request};
use self::inbox::Inbox;
use self::outbox::Outbox;
use crate::history::{Deed, Fact, History, Op};
use crate::scenario::{Fault, Scenario};

/// Longer than any delay, deadline or gap between checks in a scenario.
const CALM: Duration = Duration::from_secs(3 * 3600);
/// Far more than any run that ends has needed.
const MAX_EVENTS: u64 = 50_000;

const RELAYS: [usize; 2] = [0, 1];
const CONSUMERS: [usize; 2] = [2, 3];

#[derive(Debug)]
enum Event {
    Enqueue(Op),
    Route,
    Publish(Message),
    /// A relay records what it has learned of an attempt.
    Report(Op, i32, DeliveryEvent),
    /// The broker hands a letter out, unless its queue was purged since the given count.
    Deliver(Letter, u32),
    /// A process acts on a letter, and acknowledges it.
    Take(Letter),
    Work(Job),
    TakeReplay(Op, i64),
    TakeDeferred(Message),
    PurgeInbox(Duration),
    RestoreSender,
    Write(Op, i32, Time),
    Arrive(Request),
    Serve(Request),
    Ask(Op, i32, Time),
    OperatorCommand(Op),
    Decide(Op),
}

/// One life of a process.
#[derive(Clone, Copy, Debug)]
struct Pid {
    process: usize,
    life: u32,
}

#[derive(Clone, Copy, Default)]
struct Process {
    life: u32,
    away_until: Time,
}

struct World<'a> {
    scenario: &'a Scenario,
    rng: Rng,
    now: Time,
    heals_at: Time,
    agenda: BTreeMap<(Time, u64), (Option<Pid>, Event)>,
    events: u64,
    processes: [Process; 4],
    /// How often the receiver's queue, and the queue of receipts, has been purged.
    purges: [u32; 2],
    outbox: Outbox,
    inbox: Inbox,
    endpoint: Endpoint,
    history: History,
    is_traced: bool,
}

pub(crate) fn run(scenario: &Scenario, is_traced: bool) -> History {
    let (start, operations) = (Time::UNIX_EPOCH, scenario.keys.len());
    let mut world = World {
        scenario,
        rng: Rng::with_seed(!scenario.seed),
        now: start,
        heals_at: start + scenario.faulty_for,
        agenda: BTreeMap::new(),
        events: 0,
        processes: Default::default(),
        purges: [0; 2],
        outbox: Outbox::default(),
        inbox: Inbox::new(operations),
        endpoint: Endpoint::new(operations),
        history: Vec::new(),
        is_traced,
    };
    world.soon(None, Event::Enqueue(0));
    if let Some(window) = scenario.inbox_window {
        world.soon(None, Event::PurgeInbox(window));
    }
    world.run_until(world.heals_at + CALM);
    world.note(Fact::Healed);
    for round in 0..4 * operations {
        if world.clear_up(round) {
            world.run_until(world.now + CALM);
        }
    }
    world.note(Fact::ClearedUp);
    world.history
}

impl World<'_> {
    fn run_until(&mut self, end: Time) {
        while self.events < MAX_EVENTS {
            let planned = self.agenda.first_key_value().map_or(end, |((at, _), _)| *at);
            let poll = self.next_poll().unwrap_or(end);
            self.now = self.now.max(planned.min(poll).min(end));
            if self.now == end {
                return;
            } else if poll < planned {
                self.events += 1;
                self.poll();
            } else if let Some((_, (pid, event))) = self.agenda.pop_first() {
                self.step(pid, event);
            }
        }
        self.note(Fact::Livelock);
    }

    fn step(&mut self, pid: Option<Pid>, event: Event) {
        if let Some(pid) = pid {
            self.trouble(pid.process);
            let Process { life, away_until } = self.processes[pid.process];
            if life != pid.life {
                return self.orphan(pid, event);
            } else if away_until > self.now {
                return self.at(away_until, Some(pid), event);
            }
        }
        if self.is_traced {
            let place = pid
                .map_or("", |pid| ["relay a", "relay b", "consumer a", "consumer b"][pid.process]);
            println!("{} {place:10} {event:?}", self.now.format("%dd %T%.3f"));
        }
        match (event, pid) {
            (Event::Enqueue(op), _) => self.enqueue(op),
            (Event::Route, _) => self.route(),
            (Event::Report(op, attempt, news), _) => self.hear(op, attempt, news),
            (Event::Deliver(letter, purges), _) => self.deliver(letter, purges),
            (Event::TakeReplay(op, key), _) => self.take_replay(op, key),
            (Event::TakeDeferred(message), _) => self.take_deferred(message),
            (Event::PurgeInbox(window), _) => self.purge_inbox(window),
            (Event::RestoreSender, _) => self.restore_sender(),
            (Event::Arrive(request), _) => self.arrive(request),
            (Event::Serve(request), _) => self.serve(request),
            (Event::OperatorCommand(op), _) => self.order_anything(op),
            (Event::Decide(op), _) => self.decide_anything(op),
            (Event::Publish(message), Some(pid)) => self.publish(pid, message),
            (Event::Take(letter), Some(pid)) => self.take(pid, letter),
            (Event::Work(job), Some(pid)) => self.work(pid, job),
            (Event::Write(op, attempt, lease), Some(pid)) => self.write(pid, op, attempt, lease),
            (Event::Ask(op, attempt, as_of), Some(pid)) => self.ask(pid, op, attempt, as_of),
            (event, None) => unreachable!("{event:?} needs a process"),
        }
    }

    /// Perhaps kills or freezes a process, just as it is about to act.
    fn trouble(&mut self, process: usize) {
        let (crash, pause) = match RELAYS.contains(&process) {
            true => (Fault::RelayCrashed, Fault::RelayPaused),
            false => (Fault::ConsumerCrashed, Fault::ConsumerPaused),
        };
        if self.processes[process].away_until > self.now {
            return;
        }
        let has_crashed = self.strikes(crash);
        if has_crashed || self.strikes(pause) {
            self.processes[process].life += u32::from(has_crashed);
            self.processes[process].away_until = self.much_later();
        }
    }

    /// What becomes of the work of a process that has died.
    fn orphan(&mut self, pid: Pid, event: Event) {
        match event {
            Event::Take(letter) => self.requeue(letter),
            Event::Work(job) => self.abandon(pid, job),
            Event::Write(op, ..) => self.endpoint.keys[op].under_way -= 1,
            _ => {}
        }
    }

    /// One of the two, and one that is running if there is any.
    fn pick(&mut self, pair: [usize; 2]) -> Pid {
        let first = self.rng.usize(..2);
        let back_at = |process: &usize| self.processes[*process].away_until.max(self.now);
        let process = std::cmp::min_by_key(pair[first], pair[1 - first], back_at);
        Pid { process, life: self.processes[process].life }
    }

    fn strikes(&mut self, fault: Fault) -> bool {
        let rate = self.scenario.rate(fault);
        let strikes = rate > 0 && self.now < self.heals_at && self.rng.u8(..100) < rate;
        if strikes {
            self.note(Fact::Struck(fault));
        }
        strikes
    }

    fn in_millis(&mut self, millis: RangeInclusive<u64>) -> Time {
        self.now + Duration::from_millis(self.rng.u64(millis))
    }

    /// Up to half a second, some seconds or some minutes from now.
    fn much_later(&mut self) -> Time {
        let longest = [500, 8_000, 60_000, 300_000][self.rng.usize(..4)];
        self.in_millis(1..=longest)
    }

    fn at(&mut self, time: Time, pid: Option<Pid>, event: Event) {
        self.events += 1;
        self.agenda.insert((time, self.events), (pid, event));
    }

    fn soon(&mut self, pid: Option<Pid>, event: Event) {
        let time = self.in_millis(1..=40);
        self.at(time, pid, event);
    }

    fn later(&mut self, pid: Option<Pid>, event: Event) {
        let time = self.much_later();
        self.at(time, pid, event);
    }

    fn befall(&mut self, op: Op, deed: Deed) {
        self.note(Fact::Befell(op, deed));
    }

    fn note(&mut self, fact: Fact) {
        if self.is_traced {
            println!("{} {:10} => {fact:?}", self.now.format("%dd %T%.3f"), "");
        }
        self.history.push((self.now, fact));
    }
}
