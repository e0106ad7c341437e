//! The simulated world around the decision code: a clock, two relays, two consumers, and a schedule
//! of events.
//!
//! Each event is one transaction or one network hop, so a crash or a pause can fall between any
//! two. Each module names the product code whose behaviour it copies, and must change with it.

mod broker;
mod consumer;
mod endpoint;
mod flow;
mod inbox;
mod operators;
mod outbox;
mod packs;
mod relay;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use fastrand::Rng;
use onceward_protocol::Time;
use onceward_protocol::rule::DeliveryEvent;

use self::broker::{BrokerMessage, Message};
use self::consumer::Job;
use self::endpoint::{Endpoint, Request};
use self::inbox::Inbox;
use self::outbox::Outbox;
use crate::history::{Fact, History, Occurrence, Op};
use crate::scenario::{Fault, Scenario};

/// How long the world runs without faults. It is longer than any delay, deadline or gap between
/// checks in a scenario.
const QUIET_PERIOD: Duration = Duration::from_secs(3 * 3600);
/// A run that needs more events than this is taken to be a livelock.
const MAX_EVENTS: u64 = 50_000;

const RELAYS: [usize; 2] = [0, 1];
const CONSUMERS: [usize; 2] = [2, 3];

#[derive(Debug)]
enum Event {
    Enqueue(Op),
    Route,
    Publish(Message),
    PublishPack(Vec<Vec<Message>>),
    /// A relay records what it has learned of an attempt.
    Report(Op, i32, DeliveryEvent),
    /// The same for what has come of an HTTP attempt, which the breaker hears of too.
    Answer(Op, i32, DeliveryEvent),
    /// The broker delivers a message. The number is its queue's purge count when it was published,
    /// and a purge since then has destroyed it.
    Deliver(BrokerMessage, u32),
    /// A process acts on a message, and acknowledges it.
    Take(BrokerMessage),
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

/// A process between two crashes. Each crash starts a new generation.
#[derive(Clone, Copy, Debug)]
struct Pid {
    process: usize,
    generation: u32,
}

#[derive(Clone, Copy, Default)]
struct Process {
    generation: u32,
    down_until: Time,
}

struct World<'a> {
    scenario: &'a Scenario,
    rng: Rng,
    now: Time,
    heals_at: Time,
    schedule: BTreeMap<(Time, u64), (Option<Pid>, Event)>,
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
        schedule: BTreeMap::new(),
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
    world.run_until(world.heals_at + QUIET_PERIOD);
    world.note(Fact::Healed);
    for round in 0..4 * operations {
        if world.clean_up(round) {
            world.run_until(world.now + QUIET_PERIOD);
        }
    }
    world.note(Fact::CleanedUp);
    world.history
}

impl World<'_> {
    fn run_until(&mut self, end: Time) {
        while self.events < MAX_EVENTS {
            let planned = self.schedule.first_key_value().map_or(end, |((at, _), _)| *at);
            let poll = self.next_poll().unwrap_or(end);
            self.now = self.now.max(planned.min(poll).min(end));
            if self.now == end {
                return;
            } else if poll < planned {
                self.events += 1;
                self.poll();
            } else if let Some((_, (pid, event))) = self.schedule.pop_first() {
                self.step(pid, event);
            }
        }
        self.note(Fact::Livelock);
    }

    fn step(&mut self, pid: Option<Pid>, event: Event) {
        if let Some(pid) = pid {
            self.maybe_crash_or_pause(pid.process);
            let Process { generation, down_until } = self.processes[pid.process];
            if generation != pid.generation {
                return self.recover_work_of(pid, event);
            } else if down_until > self.now {
                return self.at(down_until, Some(pid), event);
            }
        }
        if self.is_traced {
            let process = pid
                .map_or("", |pid| ["relay a", "relay b", "consumer a", "consumer b"][pid.process]);
            println!("{} {process:10} {event:?}", self.now.format("%dd %T%.3f"));
        }
        match (event, pid) {
            (Event::Enqueue(op), _) => self.enqueue(op),
            (Event::Route, _) => self.route(),
            (Event::Report(op, attempt, event), _) => self.learn(op, attempt, event),
            (Event::Answer(op, attempt, event), _) => self.learn_answer(op, attempt, event),
            (Event::Deliver(queued, purges), _) => self.deliver(queued, purges),
            (Event::TakeReplay(op, key), _) => self.take_replay(op, key),
            (Event::TakeDeferred(message), _) => self.take_deferred(message),
            (Event::PurgeInbox(window), _) => self.purge_inbox(window),
            (Event::RestoreSender, _) => self.restore_sender(),
            (Event::Arrive(request), _) => self.arrive(request),
            (Event::Serve(request), _) => self.serve(request),
            (Event::OperatorCommand(op), _) => self.give_random_command(op),
            (Event::Decide(op), _) => self.make_random_decision(op),
            (Event::Publish(message), Some(pid)) => self.publish(pid, message),
            (Event::PublishPack(runs), Some(pid)) => self.publish_pack(pid, runs),
            (Event::Take(queued), Some(pid)) => self.take(pid, queued),
            (Event::Work(job), Some(pid)) => self.work(pid, job),
            (Event::Write(op, attempt, lease), Some(pid)) => self.write(pid, op, attempt, lease),
            (Event::Ask(op, attempt, as_of), Some(pid)) => self.ask(pid, op, attempt, as_of),
            (event, None) => unreachable!("{event:?} needs a process"),
        }
    }

    /// May kill or freeze a process just as it is about to act.
    fn maybe_crash_or_pause(&mut self, process: usize) {
        let (crash, pause) = match RELAYS.contains(&process) {
            true => (Fault::RelayCrashed, Fault::RelayPaused),
            false => (Fault::ConsumerCrashed, Fault::ConsumerPaused),
        };
        if self.processes[process].down_until > self.now {
            return;
        }
        let has_crashed = self.inject(crash);
        if has_crashed || self.inject(pause) {
            self.processes[process].generation += u32::from(has_crashed);
            self.processes[process].down_until = self.much_later();
        }
    }

    /// Does what the broker and the database do with the unfinished work of a dead process.
    fn recover_work_of(&mut self, pid: Pid, event: Event) {
        match event {
            Event::Take(queued) => self.requeue(queued),
            Event::Work(job) => self.abandon(pid, job),
            Event::Write(op, ..) => self.endpoint.keys[op].open_requests -= 1,
            _ => {}
        }
    }

    /// Picks one of the two processes, and prefers one that is running.
    fn pick(&mut self, pair: [usize; 2]) -> Pid {
        let first = self.rng.usize(..2);
        let back_at = |process: &usize| self.processes[*process].down_until.max(self.now);
        let process = std::cmp::min_by_key(pair[first], pair[1 - first], back_at);
        Pid { process, generation: self.processes[process].generation }
    }

    fn inject(&mut self, fault: Fault) -> bool {
        let rate = self.scenario.rate(fault);
        let is_injected = rate > 0 && self.now < self.heals_at && self.rng.u8(..100) < rate;
        if is_injected {
            self.note(Fact::Injected(fault));
        }
        is_injected
    }

    fn in_millis(&mut self, millis: RangeInclusive<u64>) -> Time {
        self.now + Duration::from_millis(self.rng.u64(millis))
    }

    /// A random time up to half a second, some seconds or some minutes from now.
    fn much_later(&mut self) -> Time {
        let longest = [500, 8_000, 60_000, 300_000][self.rng.usize(..4)];
        self.in_millis(1..=longest)
    }

    fn at(&mut self, time: Time, pid: Option<Pid>, event: Event) {
        self.events += 1;
        self.schedule.insert((time, self.events), (pid, event));
    }

    fn soon(&mut self, pid: Option<Pid>, event: Event) {
        let time = self.in_millis(1..=40);
        self.at(time, pid, event);
    }

    fn later(&mut self, pid: Option<Pid>, event: Event) {
        let time = self.much_later();
        self.at(time, pid, event);
    }

    fn happen(&mut self, op: Op, occurrence: Occurrence) {
        self.note(Fact::Happened(op, occurrence));
    }

    fn note(&mut self, fact: Fact) {
        if self.is_traced {
            println!("{} {:10} => {fact:?}", self.now.format("%dd %T%.3f"), "");
        }
        self.history.push((self.now, fact));
    }
}
