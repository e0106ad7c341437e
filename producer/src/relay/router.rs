//! The router task: finds new operations, gives them their deliveries, and logs the first attempt
//! of most of them.
//!
//! It polls, quickly while there is traffic. A NOTIFY in the callers' transactions would serialise
//! their commits, and the poll would still be needed in case a notification was missed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_broker::Readiness;
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError};
use sqlx::{Connection, PgConnection};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::Shared;
use super::stalls::Work;
use crate::config::RelayConfig;
use crate::store::attempts::Attempt;
use crate::store::routes::Route;
use crate::store::routing::{self, Batch, Routed, Skipped};
use crate::store::terms::{self, Destination, TermsInForce};
use crate::store::{packs, unreadable};

/// The most deliveries that one transaction creates.
const BATCH: usize = 1000;
/// How long the router waits for a busy publisher before it routes without logging attempts.
const PUBLISHER_TIMEOUT: Duration = Duration::from_secs(1);
/// How long the router works through a backlog before it looks at the whole table again.
const LOOK_BACK: Duration = Duration::from_millis(250);

/// The channel on which the router hands first attempts to the publisher task.
pub(super) struct PublisherChannel {
    pub(super) attempts: mpsc::Sender<Vec<Attempt>>,
    pub(super) readiness: Readiness,
}

pub(super) struct RouterTask {
    shared: Arc<Shared>,
    publisher: Option<PublisherChannel>,
    position: Position,
    /// Halved whenever a batch fails or runs out of time, so that some batch always gets through.
    batch_size: usize,
    /// Where the search for unreadable operations goes on, while there is one.
    unreadable_from: Option<i64>,
    poll: Backoff,
}

impl Task for RouterTask {
    const NAME: &'static str = "router";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let db = db.connection().await?;
        self.escape_unreadable(db).await?;
        let routed = self.route_batch(db).await;
        let found_work = routed.inspect_err(|error| self.shared.notice(error))?;
        Ok(self.poll.pace(found_work || self.unreadable_from.is_some()))
    }

    async fn woken(&mut self) {
        self.shared.wake_router.notified().await;
    }
}

impl RouterTask {
    pub(super) fn new(shared: &Arc<Shared>, publisher: Option<PublisherChannel>) -> Self {
        Self {
            shared: shared.clone(),
            publisher,
            position: Position::default(),
            batch_size: BATCH,
            unreadable_from: None,
            poll: Backoff::millis(1, 100).gentle(),
        }
    }

    /// Routes one batch and passes it on. Returns whether that got anything done.
    async fn route_batch(&mut self, db: &mut PgConnection) -> sqlx::Result<bool> {
        let shared = &self.shared;
        let Some(current) = shared.current_terms() else { return Ok(false) };
        // An attempt is logged only if it is the next to be published.
        let slot = async {
            let publisher = self.publisher.as_ref().filter(|it| it.readiness.is_ready())?;
            timeout(PUBLISHER_TIMEOUT, publisher.attempts.reserve()).await.ok()?.ok()
        };
        let (slot, sender, terms) = (slot.await, &shared.config.sender, &current.terms);
        let may_route = |kind: &str| current.may_route(&shared.config, kind);
        let Some(starts) = self.position.next(db, sender, terms, may_route).await? else {
            return Ok(false);
        };

        let (size, has_slot) = (self.batch_size, slot.is_some());
        let will_publish = |kind: &str, to: &Destination| {
            has_slot && !to.is_http() && !to.is_limited() && shared.can_send(kind, to)
        };
        let (will_publish, pack_size) = (&will_publish, &|route: &Route| shared.pack_size(route));
        let batch = Batch { sender, terms, starts: &starts, size, will_publish, pack_size };
        self.batch_size = (size / 2).max(1);
        let result = routing::route(db, &batch).await?;
        self.batch_size = (size * 2).min(BATCH);
        let routed = match result {
            Ok(routed) => routed,
            Err(Skipped::TermsChanged) => {
                shared.wake_terms.notify_one();
                return Ok(false);
            }
            Err(Skipped::Locked) => {
                // If another relay is routing these, the oldest is a different one next time.
                let oldest = starts.iter().map(|(_, key)| *key).min();
                oldest.into_iter().for_each(|key| shared.stalls.record(Work::Routing(key), false));
                return Ok(false);
            }
        };
        self.position.advance(starts, &routed);
        let has_progressed = routed.has_progressed();
        if let Some(slot) = slot.filter(|_| !routed.attempts.is_empty()) {
            slot.send(routed.attempts);
        }
        if routed.has_pending {
            shared.wake_publisher.notify_one();
            shared.wake_http.notify_one();
        }
        Ok(has_progressed)
    }

    /// Searches one more page for unreadable operations, if a task has reason to suspect one.
    async fn escape_unreadable(&mut self, db: &mut PgConnection) -> sqlx::Result<()> {
        let sender = &self.shared.config.sender;
        if self.unreadable_from.is_none() && self.shared.take_unreadable_suspicion() {
            self.unreadable_from = unreadable::search_start(db, sender).await?;
        }
        if let Some(first) = self.unreadable_from {
            self.unreadable_from = unreadable::escape_page(db, sender, first).await?;
        }
        Ok(())
    }
}

/// Where the router is in the backlog. Its size does not depend on the number of types.
#[derive(Default)]
struct Position {
    /// The type after which the next look at the backlog starts.
    after_type: String,
    /// Where the last batch stopped in each type. Going on from there avoids passing over the rows
    /// that were just deleted. It is dropped after [`LOOK_BACK`], so an operation that has
    /// committed behind it is not missed.
    resume_at: Option<Vec<(String, i64)>>,
    looked_at: Option<Instant>,
}

impl Position {
    /// The types to route next, each with its first key, or None if there is nothing to do.
    async fn next(
        &mut self,
        db: &mut PgConnection,
        sender: &str,
        terms: &TermsInForce,
        may_route: impl Fn(&str) -> bool,
    ) -> sqlx::Result<Option<Vec<(String, i64)>>> {
        let is_recent = self.looked_at.is_some_and(|at| at.elapsed() < LOOK_BACK);
        if let Some(mut starts) = self.resume_at.take().filter(|_| is_recent) {
            starts.retain(|(kind, _)| may_route(kind));
            return Ok(Some(starts));
        }
        let backlog = routing::backlog(db, sender, terms, &self.after_type).await?;
        (self.after_type, self.looked_at) = (backlog.resume_after, Some(Instant::now()));
        let starts = backlog.kinds.into_iter().zip(backlog.oldest);
        let starts: Vec<_> = starts.filter(|(kind, _)| may_route(kind)).collect();
        Ok((!starts.is_empty() || backlog.has_changed_keys).then_some(starts))
    }

    fn advance(&mut self, mut starts: Vec<(String, i64)>, routed: &Routed) {
        for (kind, first) in &mut starts {
            *first = routed.unfinished.get(kind).copied().unwrap_or(*first);
        }
        self.resume_at = (!routed.unfinished.is_empty()).then_some(starts);
    }
}

/// Routes every operation that has terms, and sends nothing. This is for a command that needs the
/// deliveries to exist. If no relay is running, the command's own configuration is put in force.
pub(crate) async fn route_all(db: &mut PgConnection, config: &RelayConfig) -> sqlx::Result<()> {
    let (sender, mut own_posts) = (&config.sender, Vec::new());
    if terms::running_relays(db, sender).await?.is_empty() {
        let mut tx = db.begin().await?;
        own_posts = terms::propose(&mut tx, &config.proposals()).await?;
        tx.commit().await?;
    }
    'read_terms: loop {
        let (terms, _) = &terms::bring_into_force(db, sender, &own_posts).await?;
        let has_terms = |kind: &str| terms.of(kind).is_some_and(|it| !it.destinations.is_empty());
        let (mut position, mut is_round_empty) = (Position::default(), true);
        loop {
            if let Some(starts) = position.next(db, sender, terms, has_terms).await? {
                let will_publish = &|_: &str, _: &Destination| false;
                let (size, pack_size) = (BATCH, packs::ALONE);
                let batch = Batch { sender, terms, starts: &starts, size, will_publish, pack_size };
                let result = routing::route(db, &batch).await?;
                is_round_empty &= result.as_ref().is_ok_and(|routed| !routed.has_progressed());
                match result {
                    Ok(routed) => position.advance(starts, &routed),
                    Err(Skipped::Locked) => sleep(Duration::from_millis(10)).await,
                    Err(Skipped::TermsChanged) => continue 'read_terms,
                }
            }
            if position.after_type.is_empty() && std::mem::replace(&mut is_round_empty, true) {
                return Ok(());
            }
        }
    }
}
