//! Decides which waiting job runs next, and which jobs share a transaction.
//!
//! The scheduler is pure: it does no I/O, takes no lock and is told the time. It alone decides what
//! may start, so this is also the place for any limit on a type.

mod group_sizing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use self::group_sizing::GroupSizing;
pub(crate) use self::group_sizing::{GroupResult, LONG_GROUP};

/// What the scheduler needs to know about a job.
pub(crate) trait Schedulable {
    /// Its number in the order of arrival.
    fn sequence(&self) -> u64;

    /// The ID of its operation.
    fn id(&self) -> &str;

    /// The size of the largest group that may start with this job. At 1 or less, it runs alone.
    fn max_group_size(&self) -> usize;

    /// Whether the broker has taken the message back, so that there is nothing left to do.
    fn is_withdrawn(&self) -> bool;
}

/// How the jobs of one handler may be grouped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grouping {
    /// Tells this handler from the consumer's others.
    pub(crate) handler: usize,
    pub(crate) max_size: usize,
    /// Whether the handler is called once for a whole group.
    pub(crate) is_batch: bool,
}

/// What an executor is to do next.
pub(crate) enum Next<J> {
    Single(Box<J>),
    /// The executor must give the group back with [`Scheduler::end_group`].
    Group(Group<J>),
    /// Jobs are waiting, but none may start yet. Ask again after this long.
    Wait(Duration),
    Idle,
}

/// Jobs that are to share a transaction.
pub(crate) struct Group<J> {
    grouping: Grouping,
    pub(crate) members: Vec<J>,
    /// No other group of this handler may run at the same time, in any consumer.
    pub(crate) is_exclusive: bool,
}

/// The jobs that wait for an executor.
pub(crate) struct Scheduler<J> {
    /// Jobs that each get a transaction of their own.
    singles: VecDeque<J>,
    /// Jobs that may share a transaction, by handler.
    groupable: BTreeMap<usize, GroupQueue<J>>,
    /// Jobs that could not be settled, each with the time at which it joins `singles` again.
    postponed: Vec<(Instant, J)>,
}

struct GroupQueue<J> {
    grouping: Grouping,
    jobs: VecDeque<J>,
    sizing: GroupSizing,
}

impl<J: Schedulable> GroupQueue<J> {
    fn next_size(&self) -> usize {
        self.jobs.front().map_or(0, |first| first.max_group_size().min(self.sizing.size()))
    }

    /// The sequence number of the first job, if a group may start now.
    fn ready(&self, now: Instant) -> Option<u64> {
        let is_full = self.jobs.len() >= self.next_size();
        self.jobs.front().filter(|_| self.sizing.may_start(is_full, now)).map(J::sequence)
    }
}

impl<J> Default for Scheduler<J> {
    fn default() -> Self {
        Self { singles: VecDeque::new(), groupable: BTreeMap::new(), postponed: Vec::new() }
    }
}

impl<J: Schedulable> Scheduler<J> {
    /// Adds a job, and returns whether that could give an idle executor something to do.
    pub(crate) fn push(&mut self, job: J, grouping: Option<Grouping>) -> bool {
        let Some(grouping) = grouping else {
            self.singles.push_back(job);
            return true;
        };
        let queue = self.queue(grouping);
        queue.jobs.push_back(job);
        queue.jobs.len() == 1 || queue.jobs.len() == queue.next_size()
    }

    /// Takes back a job that could not be settled. Until the given time, other jobs overtake it.
    pub(crate) fn postpone(&mut self, job: J, until: Instant) {
        self.postponed.push((until, job));
    }

    /// Hands out the oldest work that may start.
    pub(crate) fn next(&mut self, now: Instant) -> Next<J> {
        self.drop_withdrawn();
        let due = self.postponed.extract_if(.., |(until, _)| *until <= now);
        self.singles.extend(due.map(|(_, job)| job));

        let first_single = self.singles.front().map_or(u64::MAX, J::sequence);
        let ready =
            self.groupable.values_mut().filter_map(|queue| Some((queue.ready(now)?, queue)));
        let oldest =
            ready.filter(|(first, _)| *first < first_single).min_by_key(|(first, _)| *first);
        let Some((_, queue)) = oldest else {
            return match self.singles.pop_front() {
                Some(job) => Next::Single(Box::new(job)),
                None => self.wait(now).map_or(Next::Idle, Next::Wait),
            };
        };

        let (size, mut members, mut ids) = (queue.next_size(), Vec::new(), HashSet::new());
        while members.len() < size
            && let Some(job) = queue.jobs.pop_front()
        {
            // Two copies of one operation must not share a transaction. The second would get past
            // the operation's lock, because its own transaction holds that lock.
            match ids.insert(job.id().to_owned()) {
                true => members.push(job),
                false => self.singles.push_back(job),
            }
        }
        queue.sizing.start(now);
        let is_exclusive = queue.sizing.is_exclusive(now);
        Next::Group(Group { grouping: queue.grouping, members, is_exclusive })
    }

    /// Takes back the members that a group has not settled. They go ahead of all later arrivals.
    pub(crate) fn end_group(&mut self, group: Group<J>, result: GroupResult, now: Instant) {
        self.queue(group.grouping).sizing.end(result, now);
        for job in group.members.into_iter().rev() {
            match job.max_group_size() {
                0 | 1 => self.singles.push_front(job),
                _ => self.queue(group.grouping).jobs.push_front(job),
            }
        }
    }

    /// Drops withdrawn jobs as they reach the front. A closed channel withdraws all of its jobs at
    /// once, so those are nearly always the oldest.
    pub(crate) fn drop_withdrawn(&mut self) {
        let groupable = self.groupable.values_mut().map(|queue| &mut queue.jobs);
        for jobs in groupable.chain([&mut self.singles]) {
            while jobs.pop_front_if(|job| job.is_withdrawn()).is_some() {}
        }
        self.postponed.retain(|(_, job)| !job.is_withdrawn());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.singles.is_empty() && self.postponed.is_empty() && !self.has_groupable()
    }

    /// Removes and returns every waiting job.
    pub(crate) fn take_all(&mut self) -> Vec<J> {
        let groupable = self.groupable.values_mut().flat_map(|queue| queue.jobs.drain(..));
        let postponed = self.postponed.drain(..).map(|(_, job)| job);
        self.singles.drain(..).chain(groupable).chain(postponed).collect()
    }

    fn has_groupable(&self) -> bool {
        self.groupable.values().any(|queue| !queue.jobs.is_empty())
    }

    /// How long it will be until a job that may not start now is worth another look.
    fn wait(&self, now: Instant) -> Option<Duration> {
        let postponed = self.postponed.iter().map(|(until, _)| *until - now);
        postponed.chain(self.has_groupable().then_some(LONG_GROUP / 2)).min()
    }

    fn queue(&mut self, grouping: Grouping) -> &mut GroupQueue<J> {
        self.groupable.entry(grouping.handler).or_insert_with(|| GroupQueue {
            grouping,
            jobs: VecDeque::new(),
            sizing: GroupSizing::new(grouping.max_size, grouping.is_batch),
        })
    }
}
