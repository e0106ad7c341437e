//! How long a task waits between runs.

use std::time::{Duration, Instant};

use crate::Session;

/// When a task is to run next.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// At once, because there may be more to do.
    Again,
    /// After this long, or sooner if the task is woken.
    After(Duration),
}

impl Pace {
    /// For a task that has purged everything older than `window`. The wait may be long, so this
    /// closes the task's connection.
    pub async fn for_purge(db: &mut Session, window: Duration) -> Self {
        db.close().await;
        Self::After((window / 10).clamp(Duration::from_secs(1), Duration::from_secs(600)))
    }

    /// For a task that began to count rows at `started`. It waits so long that counting takes about
    /// 1% of its time.
    pub fn for_count(started: Instant) -> Self {
        Self::After(
            (started.elapsed() * 100).clamp(Duration::from_secs(1), Duration::from_secs(60)),
        )
    }
}

/// A wait that doubles each time, until it is reset.
#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    shortest: Duration,
    longest: Duration,
    next: Duration,
    growth: f64,
}

impl Backoff {
    /// A backoff between two bounds in milliseconds, which starts at the shortest wait.
    pub const fn millis(shortest: u64, longest: u64) -> Self {
        let shortest = Duration::from_millis(shortest);
        Self { shortest, longest: Duration::from_millis(longest), next: shortest, growth: 2.0 }
    }

    /// Makes the wait grow by a quarter instead, so that each wait stays short compared with the
    /// time already waited.
    pub const fn gentle(self) -> Self {
        Self { growth: 1.25, ..self }
    }

    /// The next wait.
    pub fn wait(&mut self) -> Duration {
        let wait = self.next;
        self.next = wait.mul_f64(self.growth).min(self.longest);
        wait
    }

    /// Polls again at once after finding work, and more and more slowly while there is none.
    pub fn pace(&mut self, found_work: bool) -> Pace {
        if !found_work {
            return Pace::After(self.wait());
        }
        self.reset();
        Pace::Again
    }

    /// Goes back to the shortest wait.
    pub fn reset(&mut self) {
        self.next = self.shortest;
    }
}
