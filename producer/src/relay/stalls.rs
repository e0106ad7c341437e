//! Notices due work that a relay sees again and again but cannot take, because another session
//! holds its locks. No statement fails in that case, so the relay would otherwise look healthy.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use onceward_protocol::rule::State;

use crate::store::deliveries::Delivery;
use crate::store::routes::DueGroup;

/// How long the same work must stay out of reach before the relay is unhealthy.
const STALLED_AFTER: Duration = Duration::from_secs(10);
/// Work that has not been seen for this long has been done by someone else.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Work {
    /// Routing the operation with this key.
    Routing(i64),
    /// Taking the due deliveries of this route and state.
    Sending(i32, State),
}

/// For each piece of work that is out of reach, when it was first and last seen.
#[derive(Default)]
pub(super) struct Stalls(Mutex<HashMap<Work, (Instant, Instant)>>);

impl Stalls {
    pub(super) fn record(&self, work: Work, was_taken: bool) {
        let (mut blocked, now) = (self.lock(), Instant::now());
        if was_taken {
            blocked.remove(&work);
        } else {
            blocked.entry(work).or_insert((now, now)).1 = now;
        }
    }

    /// Records which of the groups that a task tried have given it a delivery.
    pub(super) fn record_groups(&self, tried: &[(&DueGroup, usize)], locked: &[Delivery]) {
        for (group, _) in tried {
            let is_from_group =
                |it: &Delivery| (it.key.1, it.current.state) == (group.route, group.state);
            self.record(Work::Sending(group.route, group.state), locked.iter().any(is_from_group));
        }
    }

    /// What the relay's health should report, if it is stalled.
    pub(super) fn problem(&self) -> Option<&'static str> {
        let mut blocked = self.lock();
        blocked.retain(|_, (_, last)| last.elapsed() < FORGOTTEN_AFTER);
        let stalled = blocked.iter().filter(|(_, (first, last))| *last - *first >= STALLED_AFTER);
        let problems = stalled.map(|(work, _)| match work {
            Work::Routing(_) => {
                "new operations are not being routed, because another database session holds the routing lock"
            }
            Work::Sending(..) => {
                "due deliveries are not being sent, because another database session holds their row locks"
            }
        });
        problems.max()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Work, (Instant, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
