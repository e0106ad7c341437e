//! Decides which waiting job runs next, and which jobs share a transaction.
//!
//! The scheduler is pure: it does no I/O, takes no lock and is told the time. Each type has a
//! queue of its own, so that a backlog of one does not hold up the others.

mod group_sizing;
mod handler_queue;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

pub(crate) use self::group_sizing::{GroupResult, LONG_GROUP};
use self::handler_queue::HandlerQueue;

/// Any number of types can come under `*`. Beyond this many queues, their idle ones are forgotten.
const KEPT_QUEUES: usize = 128;

/// Fewer than the packs that a consumer prefetches beyond one for each executor.
const BACKLOG_OF_RUNS: usize = 4;

/// With fewer executors, keeping one idle would slow a quick type's backlog down too much.
const EXECUTORS_TO_SPARE_ONE: usize = 4;

/// What the scheduler needs to know about a job.
pub(crate) trait Schedulable: Sized {
    /// Its number in the order of arrival.
    fn sequence(&self) -> u64;

    /// The ID of its operation.
    fn id(&self) -> &str;

    fn limits(&self) -> Limits;

    /// The size of the largest group that may start with this job. At 1 or less, it runs alone.
    fn max_group_size(&self) -> usize;

    /// Whether the broker has taken the message back, so that there is nothing left to do.
    fn is_withdrawn(&self) -> bool;

    /// Whether it may be moved to the database, to make room for other types' messages.
    fn may_be_set_aside(&self) -> bool;

    /// The run that it belongs to, if any. A run is a key's consecutive operations in one pack.
    fn run(&self) -> Option<u64>;

    /// The rest of its run, which may start only once this job is settled.
    fn followers(&mut self) -> &mut VecDeque<Self>;

    /// Takes out the next job of its run, which then carries the rest.
    fn take_follower(&mut self) -> Option<Self> {
        let mut next = self.followers().pop_front()?;
        std::mem::swap(next.followers(), self.followers());
        Some(next)
    }
}

/// How the jobs of one handler may run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Tells this handler from the consumer's others.
    pub(crate) handler: usize,
    /// Tells apart the types that share the handler for `*`. It is 0 for any other handler.
    pub(crate) type_hash: u64,
    /// The most jobs that may share a transaction.
    pub(crate) group: usize,
    /// Whether the handler is called once for a whole group.
    pub(crate) is_batch: bool,
    /// The most transactions that may run at a time, over all of the handler's types.
    pub(crate) concurrency: usize,
}

impl Limits {
    /// For messages that no handler will get. They are only put in the error store.
    pub(crate) const UNHANDLED: Self = Self {
        handler: usize::MAX,
        type_hash: 0,
        group: 1,
        is_batch: false,
        concurrency: usize::MAX,
    };

    fn queue(&self) -> (usize, u64) {
        (self.handler, self.type_hash)
    }
}

/// What an executor is to do next. After a job or a group, it must call [`Scheduler::finish`].
pub(crate) enum Next<J> {
    Single(Box<J>),
    /// The executor must give the group back with [`Scheduler::end_group`].
    Group(Group<J>),
    /// Jobs are waiting, but none may start yet. Ask again after this long.
    Wait(Duration),
    Idle,
}

/// Jobs that are to share a transaction. The members of a run are next to each other, in order.
pub(crate) struct Group<J> {
    pub(crate) limits: Limits,
    pub(crate) members: Vec<J>,
    /// No other group of this handler may run at the same time, in any consumer.
    pub(crate) is_exclusive: bool,
}

/// The jobs that wait for an executor.
pub(crate) struct Scheduler<J> {
    queues: BTreeMap<(usize, u64), HandlerQueue<J>>,
    /// Jobs that could not be settled, each with the time at which it joins its queue again.
    postponed: Vec<(Instant, J)>,
    executors: usize,
    /// How many executors work for each handler.
    running: BTreeMap<usize, usize>,
    /// Whether types take turns. With one type there is nobody to be fair to, and with one
    /// executor the messages run in the order in which they arrived.
    is_shared: bool,
}

impl<J: Schedulable> Scheduler<J> {
    pub(crate) fn new(executors: usize, has_several_types: bool) -> Self {
        let is_shared = executors > 1 && has_several_types;
        let (queues, postponed, running) = Default::default();
        Self { queues, postponed, executors, running, is_shared }
    }

    /// Adds a job, and returns whether that could give an idle executor something to do.
    pub(crate) fn push(&mut self, job: J) -> bool {
        self.queue(job.limits()).push(job)
    }

    /// Takes back a job that could not be settled. Until the given time, other jobs overtake it.
    pub(crate) fn postpone(&mut self, job: J, until: Instant) {
        self.postponed.push((until, job));
    }

    /// Hands out work of the type that has the least running, and among those the oldest.
    ///
    /// The last free executor is kept from a type that is already running. Otherwise calls that
    /// hang could take every executor until they time out, and even a quick type can begin to hang.
    pub(crate) fn next(&mut self, now: Instant) -> Next<J> {
        self.drop_withdrawn();
        for (_, job) in Vec::from_iter(self.postponed.extract_if(.., |(until, _)| *until <= now)) {
            self.queue(job.limits()).push_single(job);
        }
        let is_last = self.is_shared && self.running.values().sum::<usize>() + 1 >= self.executors;
        let may_take_last = |queue: &HandlerQueue<J>| {
            queue.running() == 0 || self.executors < EXECUTORS_TO_SPARE_ONE && queue.is_quick(now)
        };
        let has_room =
            |it: Limits| self.running.get(&it.handler).is_none_or(|n| *n < it.concurrency);
        let ready = (self.queues.values_mut())
            .filter(|queue| !queue.is_empty() && has_room(queue.limits()))
            .filter(|queue| !is_last || may_take_last(queue))
            .filter_map(|queue| Some(((queue.running(), queue.oldest_ready(now)?), queue)));
        match ready.min_by_key(|(rank, _)| *rank) {
            Some((_, queue)) => {
                *self.running.entry(queue.limits().handler).or_default() += 1;
                queue.start(now)
            }
            None => self.wait(now).map_or(Next::Idle, Next::Wait),
        }
    }

    /// Notes that an executor is done with what [`next`](Self::next) gave it. `per_job` is the time
    /// that each job took, if any were settled.
    pub(crate) fn finish(&mut self, limits: Limits, per_job: Option<Duration>, now: Instant) {
        self.running.entry(limits.handler).and_modify(|running| *running -= 1);
        self.queue(limits).finish(per_job, now);
    }

    /// Takes back the members that a group has not settled. They go ahead of all later arrivals.
    pub(crate) fn end_group(&mut self, group: Group<J>, result: GroupResult, now: Instant) {
        self.queue(group.limits).end_group(group.members, result, now);
    }

    /// How long one job of this type usually takes, once some have run.
    pub(crate) fn usual_time(&self, limits: Limits) -> Option<Duration> {
        self.queues.get(&limits.queue())?.usual_time()
    }

    /// Removes the backlog of each slow type. Those messages fill the prefetch limit, and so
    /// keep the broker from delivering the other types' messages that are queued behind them.
    pub(crate) fn take_slow_backlog(&mut self, now: Instant) -> Vec<J> {
        let queues = self.queues.values_mut().filter(|_| self.is_shared);
        let slow = Vec::from_iter(queues.filter(|queue| !queue.is_empty() && queue.is_slow(now)));
        // The slow types share what may stay, so that together they do not fill the prefetch either.
        let types = slow.len();
        let share = |total: usize| (total / types).max(1);
        let take = |queue: &mut HandlerQueue<J>| {
            queue.take_backlog(share(self.executors), share(BACKLOG_OF_RUNS))
        };
        slow.into_iter().flat_map(take).collect()
    }

    pub(crate) fn drop_withdrawn(&mut self) {
        self.queues.values_mut().for_each(HandlerQueue::drop_withdrawn);
        self.postponed.retain(|(_, job)| !job.is_withdrawn());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.postponed.is_empty() && self.queues.values().all(HandlerQueue::is_empty)
    }

    /// Removes and returns every waiting job.
    pub(crate) fn take_all(&mut self) -> Vec<J> {
        let postponed = self.postponed.drain(..).map(|(_, job)| job);
        self.queues.values_mut().flat_map(HandlerQueue::take_all).chain(postponed).collect()
    }

    /// How long it will be until a job that may not start now is worth another look.
    fn wait(&self, now: Instant) -> Option<Duration> {
        let postponed = self.postponed.iter().map(|(until, _)| *until - now);
        let has_waiting = !self.queues.values().all(HandlerQueue::is_empty);
        postponed.chain(has_waiting.then_some(LONG_GROUP / 2)).min()
    }

    fn queue(&mut self, limits: Limits) -> &mut HandlerQueue<J> {
        if self.queues.len() >= KEPT_QUEUES && !self.queues.contains_key(&limits.queue()) {
            let is_in_use = |queue: &HandlerQueue<J>| !queue.is_empty() || queue.running() > 0;
            self.queues.retain(|(_, type_hash), queue| *type_hash == 0 || is_in_use(queue));
        }
        self.queues.entry(limits.queue()).or_insert_with(|| HandlerQueue::new(limits))
    }
}
