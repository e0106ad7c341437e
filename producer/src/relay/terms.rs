//! The terms task: reports that this relay is running, and keeps the terms in force up to date,
//! both in the database and for the relay's other tasks. They do nothing until it has run once.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::names::ANY_TYPE;
use onceward_runtime::agreement::Side;
use onceward_runtime::job;
use onceward_runtime::presence::Presence;
use onceward_runtime::{Health, Pace, Session, Task, TaskError, health};
use sqlx::PgConnection;

use super::Shared;
use crate::config::RelayConfig;
use crate::store::terms::{
    self, LONGEST_GAP, Post, RECONNECT_GRACE, RunningRelay, StepTerms, TermsInForce,
};
use crate::store::{cancellations, routing};

const HEARTBEAT: Duration = Duration::from_secs(1);

/// The terms in force, as this task shares them with the relay's other tasks.
pub(super) struct CurrentTerms {
    pub(super) terms: TermsInForce,
    /// The steps of the running relays of release 0.1.0, if those are being kept from routing.
    locked_out_steps: BTreeSet<String>,
}

impl CurrentTerms {
    /// A relay routes a type only if it can serve every destination of the terms in force. So when
    /// a canary dies, no operation is routed to a destination that only the canary had. It also
    /// stands in for the relays of release 0.1.0 that it keeps from routing.
    pub(super) fn may_route(&self, config: &RelayConfig, kind: &str) -> bool {
        self.terms.of(kind).is_some_and(|StepTerms { step, destinations, .. }| {
            let serves_all = destinations.iter().all(|it| config.can_serve(kind, it));
            !destinations.is_empty() && (serves_all || self.locked_out_steps.contains(step))
        })
    }
}

pub(super) struct TermsTask {
    shared: Arc<Shared>,
    health: Health,
    /// Runs in this task, so that it needs no connection of its own.
    presence: Presence,
    /// The relays that were running when the terms were last read.
    running: BTreeSet<RunningRelay>,
    /// When the last run succeeded. None if it failed.
    succeeded_at: Option<Instant>,
    outage_ended_at: Option<Instant>,
    /// Whether it gives up its connection for other tasks, as its last heartbeat has announced.
    is_sharing: bool,
    /// While the terms in force are being copied into the routes, the last type that is done.
    update_routes_after: Option<String>,
}

impl Task for TermsTask {
    const NAME: &'static str = "terms";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        health::set_problem(&self.health, "progress", self.shared.stalls.problem());
        let had_outage = self.succeeded_at.take().is_none_or(|at| at.elapsed() > LONGEST_GAP);
        if had_outage && !self.is_sharing {
            self.outage_ended_at = Some(Instant::now());
        }
        db.connection().await?;
        let is_wanted = db.is_wanted();
        let has_more = self.keep_in_force(db.connection().await?, had_outage, is_wanted).await;
        // The lock that keeps relays of release 0.1.0 from routing would end with this session.
        self.is_sharing &=
            self.shared.current_terms().is_none_or(|it| it.locked_out_steps.is_empty());
        // Unless the other relays have been told, they would take the end of this session for a kill.
        db.allow_sharing(self.is_sharing);
        // The relay reports itself even after a failure, so that `status` can show that failure.
        let reported = self.presence.run_once(db).await;
        let pace = if has_more? { Duration::from_millis(20) } else { HEARTBEAT };
        reported?;
        // This task runs once a second, which is how often a paced replay needs its next deliveries.
        job::release(db.connection().await?, &self.shared.config.sender, Side::Send).await?;
        self.succeeded_at = Some(Instant::now());
        Ok(Pace::After(pace))
    }

    async fn woken(&mut self) {
        self.shared.wake_terms.notified().await;
    }

    async fn drain(&mut self, db: &mut Session) {
        // If this fails, the other relays notice the silence a few seconds later.
        let _ = tokio::time::timeout(Duration::from_secs(2), self.hand_over(db)).await;
        self.presence.drain(db).await;
    }
}

impl TermsTask {
    pub(super) fn new(shared: &Arc<Shared>, health: &Health) -> Self {
        Self {
            shared: shared.clone(),
            health: health.clone(),
            presence: Presence::new(&shared.config.sender, "relay", health),
            running: BTreeSet::new(),
            succeeded_at: None,
            outage_ended_at: None,
            is_sharing: false,
            update_routes_after: None,
        }
    }

    /// Returns whether there is more to do right away.
    async fn keep_in_force(
        &mut self,
        db: &mut PgConnection,
        had_outage: bool,
        will_share: bool,
    ) -> sqlx::Result<bool> {
        let (shared, instance) = (self.shared.clone(), self.presence.instance());
        let sender = &shared.config.sender;
        if had_outage {
            terms::grant_grace(db, sender, instance, self.is_sharing).await?;
        }
        let posts = terms::heartbeat(db, instance, &shared.refusals(), will_share, false).await?;
        self.is_sharing = will_share && posts.is_some();
        let posts = match posts {
            Some(posts) => posts,
            None => {
                self.running.clear();
                terms::join(db, sender, instance, &shared.config.proposals()).await?
            }
        };
        self.presence.set_posts(posts);

        let current = self.refresh(db).await?;
        if self.running.iter().any(|relay| relay.is_legacy) {
            // Such a relay writes its own terms into routes at any time.
            self.update_routes_after.get_or_insert_default();
        }
        if let Some(after) = &self.update_routes_after {
            self.update_routes_after =
                routing::update_routes(db, sender, &current.terms, after).await?;
        }
        let has_announced = cancellations::announce(db, sender, &current.terms).await?;
        Ok(has_announced || self.update_routes_after.is_some())
    }

    /// Reads the terms again if a relay has come or gone or terms were posted, and shares them.
    async fn refresh(&mut self, db: &mut PgConnection) -> sqlx::Result<Arc<CurrentTerms>> {
        let (shared, before) = (&self.shared, self.shared.current_terms());
        let sender = &shared.config.sender;
        let mut running = terms::running_relays(db, sender).await?;
        if self.outage_ended_at.is_some_and(|at| at.elapsed() < RECONNECT_GRACE) {
            // These have no row in which the database could keep their grace.
            running.extend(self.running.iter().filter(|relay| relay.is_legacy).cloned());
        }
        let version = terms::version(db).await?;
        let was_locking_out = before.as_ref().is_some_and(|it| !it.locked_out_steps.is_empty());
        let current = match before {
            Some(current) if current.terms.version == version && running == self.running => current,
            _ => {
                let keys = Vec::from_iter(running.iter().flat_map(|it| it.posts.iter().copied()));
                let (terms, posts) = terms::bring_into_force(db, sender, &keys).await?;
                let locked_out_steps = steps_to_lock_out(&terms, &running, &posts);
                self.update_routes_after = Some(String::new());
                Arc::new(CurrentTerms { terms, locked_out_steps })
            }
        };
        // Taken again on every run, because a new connection does not have the lock.
        let locks_out = !current.locked_out_steps.is_empty();
        if locks_out || was_locking_out {
            routing::lock_out_legacy_relays(db, sender, locks_out).await?;
        }
        self.running = running;
        shared.set_current_terms(current.clone());
        Ok(current)
    }

    /// Leaves, and puts the remaining relays' terms in force. Relays of release 0.1.0 would not do
    /// that for themselves.
    async fn hand_over(&mut self, db: &mut Session) -> Result<(), TaskError> {
        let (db, instance) = (db.connection().await?, self.presence.instance());
        let sender = &self.shared.config.sender;
        terms::heartbeat(db, instance, &Default::default(), false, true).await?;
        if self.running.iter().any(|relay| relay.is_legacy) {
            let (terms, _) = terms::bring_into_force(db, sender, &[]).await?;
            let mut after = Some(String::new());
            while let Some(kind) = after {
                after = routing::update_routes(db, sender, &terms, &kind).await?;
            }
        }
        Ok(())
    }
}

/// A relay of release 0.1.0 routes by its own configuration. If that would give some type other
/// destinations than the terms in force do, this returns the steps of all such relays.
fn steps_to_lock_out(
    terms: &TermsInForce,
    running: &BTreeSet<RunningRelay>,
    posts: &[Post],
) -> BTreeSet<String> {
    let names = |step: &StepTerms| {
        BTreeSet::from_iter(step.destinations.iter().map(|destination| destination.name.clone()))
    };
    let (mut steps, mut is_outdated) = (BTreeSet::new(), false);
    for relay in running.iter().filter(|relay| relay.is_legacy) {
        let own = posts.iter().filter(|post| relay.posts.contains(&post.key));
        let own: Vec<StepTerms> = own.map(Post::decode).collect();
        let find = |step: &str| own.iter().find(|it| it.step == step);
        for kind in terms.named_types().into_iter().chain([ANY_TYPE]) {
            let own_step = find(kind).or_else(|| find(ANY_TYPE));
            is_outdated |= own_step.is_some_and(|it| Some(names(it)) != terms.of(kind).map(names));
        }
        steps.extend(own.into_iter().map(|it| it.step));
    }
    if is_outdated { steps } else { BTreeSet::new() }
}
