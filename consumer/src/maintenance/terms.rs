//! Reports this consumer, its terms and its queues to the database, and keeps the agreement threads
//! true. It runs once a second, so it also releases the next records of any paced replay.
//!
//! If the consumers with the latest terms have all gone, as after a withdrawn canary, this consumer
//! posts its own terms again. It does the same if a restore or a failover has lost its posts.

use std::time::{Duration, Instant};

use onceward_runtime::agreement::{self, Proposal, Side};
use onceward_runtime::presence::Presence;
use onceward_runtime::{Health, Pace, Session, Task, TaskError, job};

use super::queue_depths::QueueDepths;
use crate::store::terms;

const REVIEW_EVERY: Duration = Duration::from_secs(2);

pub(crate) struct TermsReport {
    receiver: String,
    proposals: Vec<Proposal>,
    /// The key of the post that states each proposal.
    posts: Vec<i64>,
    presence: Presence,
    reviewed_at: Instant,
    pub(crate) queue_depths: QueueDepths,
}

impl TermsReport {
    pub(crate) fn new(
        receiver: &str,
        proposals: Vec<Proposal>,
        posts: Vec<i64>,
        health: &Health,
    ) -> Self {
        let presence = Presence::new(receiver, "consumer", health).under(posts.iter().copied());
        let (reviewed_at, queue_depths) = (Instant::now(), QueueDepths::default());
        Self { receiver: receiver.into(), proposals, posts, presence, reviewed_at, queue_depths }
    }
}

impl Task for TermsReport {
    const NAME: &'static str = Presence::NAME;

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let pace = self.presence.run_once(db).await?;
        let db = db.connection().await?;
        self.queue_depths.store(db, &self.receiver).await?;
        job::release(db, &self.receiver, Side::Receive).await?;
        if self.reviewed_at.elapsed() >= REVIEW_EVERY {
            if !terms::are_posted(db, &self.proposals, &self.posts).await? {
                self.posts = agreement::propose(db, &self.proposals).await?;
                self.presence.set_posts(self.posts.clone());
                return Ok(Pace::Again);
            }
            terms::reinstate(db, &self.receiver, &self.posts).await?;
            self.reviewed_at = Instant::now();
        }
        Ok(pace)
    }

    async fn drain(&mut self, db: &mut Session) {
        self.presence.drain(db).await;
    }
}
