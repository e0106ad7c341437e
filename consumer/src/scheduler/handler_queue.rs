//! The waiting jobs of one type, and what is known of how long its handler takes for them.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use super::group_sizing::GroupSizing;
use super::{Group, GroupResult, Limits, Next, Schedulable};

/// A handler is slow if a job usually takes this long.
const SLOW_JOB: Duration = Duration::from_millis(100);
/// It is also slow if it is running and no call has ended for this long.
const STALL: Duration = Duration::from_secs(1);

pub(super) struct HandlerQueue<J> {
    limits: Limits,
    /// Jobs that each get a transaction of their own.
    singles: VecDeque<J>,
    /// Jobs that may share a transaction.
    groupable: VecDeque<J>,
    sizing: GroupSizing,
    /// How many executors work for this type.
    running: usize,
    /// When a call last ended, or the first of those that are running began.
    progressed_at: Option<Instant>,
    /// A moving average of the time that a job takes.
    usual_time: Option<Duration>,
}

impl<J: Schedulable> HandlerQueue<J> {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            singles: VecDeque::new(),
            groupable: VecDeque::new(),
            sizing: GroupSizing::new(limits.group, limits.is_batch),
            running: 0,
            progressed_at: None,
            usual_time: None,
        }
    }

    /// Adds a job, and returns whether that could give an idle executor something to do.
    pub(super) fn push(&mut self, job: J) -> bool {
        if job.max_group_size() <= 1 {
            self.push_single(job);
            return true;
        }
        let leads_a_run = job.run().is_some();
        self.groupable.push_back(job);
        leads_a_run || self.groupable.len() == 1 || self.groupable.len() == self.next_size()
    }

    pub(super) fn push_single(&mut self, job: J) {
        self.singles.push_back(job);
    }

    /// The sequence number of the oldest job that may start now.
    pub(super) fn oldest_ready(&mut self, now: Instant) -> Option<u64> {
        let first_single = self.singles.front().map(J::sequence);
        first_single.into_iter().chain(self.ready_group(now)).min()
    }

    /// Hands out the work that [`oldest_ready`](Self::oldest_ready) has found.
    pub(super) fn start(&mut self, now: Instant) -> Next<J> {
        if self.running == 0 {
            self.progressed_at = Some(now);
        }
        self.running += 1;
        let first_group = self.ready_group(now).unwrap_or(u64::MAX);
        match self.singles.pop_front_if(|job| job.sequence() < first_group) {
            Some(job) => Next::Single(Box::new(job)),
            None => Next::Group(self.start_group(now)),
        }
    }

    fn start_group(&mut self, now: Instant) -> Group<J> {
        let (size, mut members, mut ids) = (self.next_size(), Vec::<J>::new(), HashSet::new());
        while members.len() < size {
            let last = members.last_mut().filter(|_| !self.limits.is_batch);
            // A batch handler never gets two operations with one key, because it may apply a
            // batch in any order.
            let follower = last.and_then(|last| {
                let next = last.followers().front()?;
                (next.max_group_size() > 1 && !ids.contains(next.id()))
                    .then(|| last.take_follower())?
            });
            let Some(job) = follower.or_else(|| self.groupable.pop_front()) else { break };
            // Two copies of one operation must not share a transaction. The second would get past
            // the operation's lock, because its own transaction holds that lock.
            match ids.insert(job.id().to_owned()) {
                true => members.push(job),
                false => self.singles.push_back(job),
            }
        }
        self.sizing.start(now);
        Group { limits: self.limits, members, is_exclusive: self.sizing.is_exclusive(now) }
    }

    /// Puts unsettled members back at the front. Each one of a run goes behind its leader again.
    pub(super) fn end_group(&mut self, mut members: Vec<J>, result: GroupResult, now: Instant) {
        self.sizing.end(result, now);
        while let Some(mut job) = members.pop() {
            match members.last_mut().filter(|it| it.run().is_some() && it.run() == job.run()) {
                Some(leader) => {
                    std::mem::swap(leader.followers(), job.followers());
                    leader.followers().push_front(job);
                }
                None if job.max_group_size() <= 1 => self.singles.push_front(job),
                None => self.groupable.push_front(job),
            }
        }
    }

    pub(super) fn finish(&mut self, per_job: Option<Duration>, now: Instant) {
        self.running -= 1;
        self.progressed_at = Some(now);
        if let Some(latest) = per_job {
            self.usual_time =
                Some(self.usual_time.map_or(latest, |usual| (usual * 7 + latest) / 8));
        }
    }

    pub(super) fn limits(&self) -> Limits {
        self.limits
    }

    pub(super) fn running(&self) -> usize {
        self.running
    }

    pub(super) fn usual_time(&self) -> Option<Duration> {
        self.usual_time
    }

    pub(super) fn is_quick(&self, now: Instant) -> bool {
        self.usual_time.is_some() && !self.is_slow(now)
    }

    pub(super) fn is_slow(&self, now: Instant) -> bool {
        let has_stalled =
            self.running > 0 && self.progressed_at.is_some_and(|at| now - at >= STALL);
        has_stalled || self.usual_time.is_some_and(|usual| usual >= SLOW_JOB)
    }

    /// If there is a backlog, removes all of it but the oldest `keep` jobs. A run holds its whole
    /// pack while it waits, so `backlog_of_runs` of those are a backlog too, and none is kept.
    pub(super) fn take_backlog(&mut self, keep: usize, backlog_of_runs: usize) -> Vec<J> {
        let waiting = || self.singles.iter().chain(&self.groupable);
        let runs = waiting().filter(|job| job.run().is_some()).count();
        if waiting().count() < 2 * keep && runs < backlog_of_runs {
            return Vec::new();
        }
        // Groups that are slow shrink first. Batches keep their size, and come back as batches.
        let has_shrunk = self.sizing.size() == 1 || self.limits.is_batch;
        let (groupable, mut taken) = (has_shrunk.then_some(&mut self.groupable), Vec::new());
        for jobs in groupable.into_iter().chain([&mut self.singles]) {
            for (index, job) in std::mem::take(jobs).into_iter().enumerate() {
                match job.may_be_set_aside() && (index >= keep || job.run().is_some()) {
                    true => taken.push(job),
                    false => jobs.push_back(job),
                }
            }
        }
        taken
    }

    /// Drops withdrawn jobs as they reach the front. A closed channel withdraws all of its jobs at
    /// once, so those are nearly always the oldest.
    pub(super) fn drop_withdrawn(&mut self) {
        for jobs in [&mut self.singles, &mut self.groupable] {
            while jobs.pop_front_if(|job| job.is_withdrawn()).is_some() {}
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.singles.is_empty() && self.groupable.is_empty()
    }

    pub(super) fn take_all(&mut self) -> impl Iterator<Item = J> {
        self.singles.drain(..).chain(self.groupable.drain(..))
    }

    fn next_size(&self) -> usize {
        self.groupable.front().map_or(0, |first| first.max_group_size().min(self.sizing.size()))
    }

    /// The sequence number of the first groupable job, if a group may start now.
    fn ready_group(&mut self, now: Instant) -> Option<u64> {
        let (size, joins) = (self.next_size(), usize::from(!self.limits.is_batch));
        let is_full = self.groupable.len() >= size
            || size <= self.groupable.iter_mut().map(|job| 1 + joins * job.followers().len()).sum();
        self.groupable.front().filter(|_| self.sizing.may_start(is_full, now)).map(J::sequence)
    }
}
