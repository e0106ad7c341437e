//! How large one handler's groups are, and how many run at once.
//!
//! Groups that update the same rows deadlock, so after any contention they take turns, among all
//! consumers. If that is not enough, or the handler is slow, they shrink, down to one message.

use std::time::{Duration, Instant};

/// A group that has run this long takes no further member, and holds up no other group.
pub(super) const LONG: Duration = Duration::from_millis(100);
/// For how long groups take turns. It doubles each time that the contention is still there.
const FIRST_TURNS: Duration = Duration::from_secs(5);
const LONGEST_TURNS: Duration = Duration::from_secs(120);

/// How a group ended, as far as the next is concerned.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ending {
    /// It committed this many members, whose handlers took the time given.
    Committed(usize, Duration),
    /// It gave way to another transaction that wanted its rows.
    Contended {
        in_turn: bool,
    },
    TooSlow,
    Otherwise,
}

pub(super) struct Pacing {
    limit: usize,
    /// A batch's time may not depend on its size.
    is_batch: bool,
    size: usize,
    running: usize,
    latest_start: Option<Instant>,
    turns_until: Option<Instant>,
    turns_for: Duration,
}

impl Pacing {
    pub(super) fn new(limit: usize, is_batch: bool) -> Self {
        let (latest_start, turns_until, turns_for) = (None, None, FIRST_TURNS);
        Self { limit, is_batch, size: limit, running: 0, latest_start, turns_until, turns_for }
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn takes_turns(&self, now: Instant) -> bool {
        self.turns_until.is_some_and(|until| now < until)
    }

    /// Messages gather behind a running group, unless they are enough for another.
    pub(super) fn may_start(&self, is_full: bool, now: Instant) -> bool {
        self.running == 0
            || self.size == 1
            || (is_full && !self.takes_turns(now))
            || self.latest_start.is_none_or(|start| now - start >= LONG)
    }

    pub(super) fn start(&mut self, now: Instant) {
        self.running += 1;
        self.latest_start = Some(now);
    }

    pub(super) fn end(&mut self, ending: Ending, now: Instant) {
        self.running -= 1;
        match ending {
            Ending::Committed(members, took) => {
                let fitting = match self.is_batch {
                    true => usize::MAX,
                    false => (members as f64 * LONG.div_duration_f64(took)) as usize,
                };
                // A small group's time says little unless it was long.
                if took >= LONG || fitting > self.size {
                    self.size = fitting.min(2 * self.size).clamp(1, self.limit);
                }
            }
            Ending::Contended { in_turn: true } | Ending::TooSlow => {
                self.size = (self.size / 2).max(1);
            }
            Ending::Contended { in_turn: false } if !self.takes_turns(now) => {
                let is_back = self.turns_until.is_some_and(|until| now < until + self.turns_for);
                self.turns_for =
                    if is_back { (2 * self.turns_for).min(LONGEST_TURNS) } else { FIRST_TURNS };
                self.turns_until = Some(now + self.turns_for);
            }
            Ending::Contended { .. } | Ending::Otherwise => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(pacing: &mut Pacing, ending: Ending, now: Instant) -> usize {
        pacing.start(now);
        pacing.end(ending, now);
        pacing.size()
    }

    #[test]
    fn a_second_group_starts_only_if_it_is_full_or_the_first_is_long() {
        let (mut pacing, now) = (Pacing::new(64, false), Instant::now());
        assert!(pacing.may_start(false, now));
        pacing.start(now);
        assert!(!pacing.may_start(false, now));
        assert!(pacing.may_start(true, now) && pacing.may_start(false, now + LONG));
    }

    #[test]
    fn contention_brings_turns_that_last_longer_while_it_stays() {
        let (mut pacing, now) = (Pacing::new(64, false), Instant::now());
        assert_eq!(after(&mut pacing, Ending::Contended { in_turn: false }, now), 64);
        pacing.start(now);
        assert!(!pacing.may_start(true, now));

        let later = now + FIRST_TURNS;
        assert!(!pacing.takes_turns(later));
        pacing.end(Ending::Contended { in_turn: false }, later);
        assert!(pacing.takes_turns(later + FIRST_TURNS));
    }

    #[test]
    fn groups_shrink_when_slow_or_contended_in_turn_and_grow_back() {
        let (mut pacing, now) = (Pacing::new(64, false), Instant::now());
        assert_eq!(after(&mut pacing, Ending::Contended { in_turn: true }, now), 32);
        assert_eq!(after(&mut pacing, Ending::Committed(1, 10 * LONG), now), 1);
        let quick = |_| {
            let ending = Ending::Committed(pacing.size(), LONG / 100);
            after(&mut pacing, ending, now)
        };
        assert_eq!([(); 7].map(quick), [2, 4, 8, 16, 32, 64, 64]);
    }

    #[test]
    fn a_slow_batch_keeps_its_size_until_it_times_out() {
        let (mut pacing, now) = (Pacing::new(256, true), Instant::now());
        assert_eq!(after(&mut pacing, Ending::Committed(256, 10 * LONG), now), 256);
        assert_eq!(after(&mut pacing, Ending::TooSlow, now), 128);
    }
}
