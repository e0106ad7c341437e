//! The jobs that wait for a worker, and the forming of groups from them.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use super::Step;
use super::job::Job;
use super::pacing::{Ending, Pacing};

/// What a worker is given.
pub(super) enum Work {
    Alone(Box<Job>),
    /// To be [returned](Waiting::end_group).
    Group(Group),
    /// Jobs are gathering behind a running group.
    Soon,
    Nothing,
}

/// Jobs that are to share a transaction.
pub(super) struct Group {
    pub(super) step: Arc<Step>,
    pub(super) members: Vec<Job>,
    /// No other consumer's group may run meanwhile.
    pub(super) in_turn: bool,
}

/// One handler's jobs that may share a transaction.
struct Line {
    step: Arc<Step>,
    jobs: VecDeque<Job>,
    pacing: Pacing,
}

impl Line {
    fn next_size(&self) -> usize {
        self.jobs.front().map_or(0, |first| first.company.min(self.pacing.size()))
    }

    /// The ticket of its first job, if a group may start now.
    fn ready(&self, now: Instant) -> Option<u64> {
        let is_full = self.jobs.len() >= self.next_size();
        self.jobs.front().filter(|_| self.pacing.may_start(is_full, now)).map(Job::ticket)
    }
}

#[derive(Default)]
pub(super) struct Waiting {
    alone: VecDeque<Job>,
    lines: Vec<Line>,
}

impl Waiting {
    /// Returns whether an idle worker now has something new to consider.
    pub(super) fn push(&mut self, step: Option<&Arc<Step>>, job: Job) -> bool {
        let Some(step) = step else {
            self.alone.push_back(job);
            return true;
        };
        let line = self.line(step);
        line.jobs.push_back(job);
        line.jobs.len() == 1 || line.jobs.len() == line.next_size()
    }

    /// The oldest work that may start. Jobs whose channel has closed are dropped: the broker has
    /// taken them back.
    pub(super) fn pop(&mut self, now: Instant) -> Work {
        while self.alone.pop_front_if(|job| !job.holder.still_lends()).is_some() {}
        for line in &mut self.lines {
            while line.jobs.pop_front_if(|job| !job.holder.still_lends()).is_some() {}
        }
        let first_alone = self.alone.front().map_or(u64::MAX, Job::ticket);
        let ready = self.lines.iter_mut().filter_map(|line| Some((line.ready(now)?, line)));
        let oldest =
            ready.filter(|(ticket, _)| *ticket < first_alone).min_by_key(|(ticket, _)| *ticket);
        let Some((_, line)) = oldest else {
            return match self.alone.pop_front() {
                Some(job) => Work::Alone(Box::new(job)),
                None if self.is_empty() => Work::Nothing,
                None => Work::Soon,
            };
        };

        let (size, mut members, mut ids) = (line.next_size(), Vec::new(), HashSet::new());
        while members.len() < size
            && let Some(job) = line.jobs.pop_front()
        {
            // A twin would get past the lock, which its own transaction holds.
            match ids.insert(job.message.envelope.id.clone()) {
                true => members.push(job),
                false => self.alone.push_back(job),
            }
        }
        line.pacing.start(now);
        let in_turn = line.pacing.takes_turns(now);
        Work::Group(Group { step: line.step.clone(), members, in_turn })
    }

    /// Takes back the members that a group has not settled, ahead of all that came later.
    pub(super) fn end_group(&mut self, group: Group, ending: Ending, now: Instant) {
        self.line(&group.step).pacing.end(ending, now);
        for job in group.members.into_iter().rev() {
            match job.company {
                0 | 1 => self.alone.push_front(job),
                _ => self.line(&group.step).jobs.push_front(job),
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.alone.is_empty() && self.lines.iter().all(|line| line.jobs.is_empty())
    }

    pub(super) fn clear(&mut self) {
        self.alone.clear();
        self.lines.iter_mut().for_each(|line| line.jobs.clear());
    }

    fn line(&mut self, step: &Arc<Step>) -> &mut Line {
        let known = self.lines.iter().position(|line| Arc::ptr_eq(&line.step, step));
        let place = known.unwrap_or_else(|| {
            let pacing = Pacing::new(step.group(), step.is_batch());
            self.lines.push(Line { step: step.clone(), jobs: VecDeque::new(), pacing });
            self.lines.len() - 1
        });
        &mut self.lines[place]
    }
}
