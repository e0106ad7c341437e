//! Adapts the size of one handler's groups, and how many of them run at once.
//!
//! Groups that update the same rows deadlock. So after any contention they become exclusive for a
//! while: one runs at a time, over all consumers. If they still meet contention, or if the handler
//! is slow, they shrink, down to a single message.

use std::time::{Duration, Instant};

/// A group that has run this long handles no further member, and the next need not wait for it.
pub(crate) const LONG_GROUP: Duration = Duration::from_millis(100);
/// For how long groups are exclusive. The period doubles each time that the contention returns.
const FIRST_PERIOD: Duration = Duration::from_secs(5);
const LONGEST_PERIOD: Duration = Duration::from_secs(120);

/// How a group ended, as far as that matters for the next one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum GroupResult {
    /// It committed this many members, and their handlers took this long.
    Committed(usize, Duration),
    /// It gave up because another transaction held rows that it needed.
    Contended {
        was_exclusive: bool,
    },
    TooSlow,
    Inconclusive,
}

pub(super) struct GroupSizing {
    limit: usize,
    /// A batch handler's time need not depend on the batch's size, so it sets no bound on the size.
    is_batch: bool,
    size: usize,
    running: usize,
    latest_start: Option<Instant>,
    exclusive_until: Option<Instant>,
    period: Duration,
}

impl GroupSizing {
    pub(super) fn new(limit: usize, is_batch: bool) -> Self {
        let (latest_start, exclusive_until, period) = (None, None, FIRST_PERIOD);
        Self { limit, is_batch, size: limit, running: 0, latest_start, exclusive_until, period }
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn is_exclusive(&self, now: Instant) -> bool {
        self.exclusive_until.is_some_and(|until| now < until)
    }

    /// While a group runs, new messages wait and gather, unless they already fill another group.
    pub(super) fn may_start(&self, is_full: bool, now: Instant) -> bool {
        self.running == 0
            || self.size == 1
            || (is_full && !self.is_exclusive(now))
            || self.latest_start.is_none_or(|start| now - start >= LONG_GROUP)
    }

    pub(super) fn start(&mut self, now: Instant) {
        self.running += 1;
        self.latest_start = Some(now);
    }

    pub(super) fn end(&mut self, result: GroupResult, now: Instant) {
        self.running -= 1;
        match result {
            GroupResult::Committed(members, took) => {
                let fitting = match self.is_batch {
                    true => usize::MAX,
                    false => (members as f64 * LONG_GROUP.div_duration_f64(took)) as usize,
                };
                // A quick group never shrinks the size, because it may have been a small one.
                if took >= LONG_GROUP || fitting > self.size {
                    self.size = fitting.min(2 * self.size).clamp(1, self.limit);
                }
            }
            GroupResult::Contended { was_exclusive: true } | GroupResult::TooSlow => {
                self.size = (self.size / 2).max(1);
            }
            GroupResult::Contended { was_exclusive: false } if !self.is_exclusive(now) => {
                let has_returned =
                    self.exclusive_until.is_some_and(|until| now < until + self.period);
                self.period =
                    if has_returned { (2 * self.period).min(LONGEST_PERIOD) } else { FIRST_PERIOD };
                self.exclusive_until = Some(now + self.period);
            }
            GroupResult::Contended { .. } | GroupResult::Inconclusive => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(sizing: &mut GroupSizing, result: GroupResult, now: Instant) -> usize {
        sizing.start(now);
        sizing.end(result, now);
        sizing.size()
    }

    #[test]
    fn a_second_group_starts_only_if_it_is_full_or_the_first_is_long() {
        let (mut sizing, now) = (GroupSizing::new(64, false), Instant::now());
        assert!(sizing.may_start(false, now));
        sizing.start(now);
        assert!(!sizing.may_start(false, now));
        assert!(sizing.may_start(true, now) && sizing.may_start(false, now + LONG_GROUP));
    }

    #[test]
    fn contention_makes_groups_exclusive_for_longer_each_time() {
        let (mut sizing, now) = (GroupSizing::new(64, false), Instant::now());
        assert_eq!(after(&mut sizing, GroupResult::Contended { was_exclusive: false }, now), 64);
        sizing.start(now);
        assert!(!sizing.may_start(true, now));

        let later = now + FIRST_PERIOD;
        assert!(!sizing.is_exclusive(later));
        sizing.end(GroupResult::Contended { was_exclusive: false }, later);
        assert!(sizing.is_exclusive(later + FIRST_PERIOD));
    }

    #[test]
    fn groups_shrink_when_slow_or_contended_while_exclusive_and_grow_back() {
        let (mut sizing, now) = (GroupSizing::new(64, false), Instant::now());
        assert_eq!(after(&mut sizing, GroupResult::Contended { was_exclusive: true }, now), 32);
        assert_eq!(after(&mut sizing, GroupResult::Committed(1, 10 * LONG_GROUP), now), 1);
        let quick = |_| {
            let result = GroupResult::Committed(sizing.size(), LONG_GROUP / 100);
            after(&mut sizing, result, now)
        };
        assert_eq!([(); 7].map(quick), [2, 4, 8, 16, 32, 64, 64]);
    }

    #[test]
    fn a_slow_batch_keeps_its_size_until_it_times_out() {
        let (mut sizing, now) = (GroupSizing::new(256, true), Instant::now());
        assert_eq!(after(&mut sizing, GroupResult::Committed(256, 10 * LONG_GROUP), now), 256);
        assert_eq!(after(&mut sizing, GroupResult::TooSlow, now), 128);
    }
}
