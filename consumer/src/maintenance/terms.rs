//! Reports this consumer and its terms to the database, and keeps the agreement threads true.
//!
//! If the consumers with the latest terms have all gone, as after a withdrawn canary, this consumer
//! posts its own terms again. It does the same if a restore or a failover has lost its posts.

use std::time::{Duration, Instant};

use onceward_runtime::agreement::{self, Proposal};
use onceward_runtime::presence::Presence;
use onceward_runtime::{Health, Pace, Session, Task, TaskError};

use crate::store::terms;

const REVIEW_EVERY: Duration = Duration::from_secs(2);

pub(crate) struct TermsReport {
    receiver: String,
    proposals: Vec<Proposal>,
    /// The key of the post that states each proposal.
    posts: Vec<i64>,
    presence: Presence,
    reviewed_at: Instant,
}

impl TermsReport {
    pub(crate) fn new(
        receiver: &str,
        proposals: Vec<Proposal>,
        posts: Vec<i64>,
        health: &Health,
    ) -> Self {
        let presence = Presence::new(receiver, "consumer", health).under(posts.iter().copied());
        Self { receiver: receiver.into(), proposals, posts, presence, reviewed_at: Instant::now() }
    }
}

impl Task for TermsReport {
    const NAME: &'static str = Presence::NAME;

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let pace = self.presence.run_once(db).await?;
        if self.reviewed_at.elapsed() >= REVIEW_EVERY {
            let db = db.connection().await?;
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
