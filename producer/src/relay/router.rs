//! Finds new operations and gives them their deliveries, and most of them their first attempt.
//!
//! It polls, quickly while there is traffic. A NOTIFY in the callers' transactions would serialise
//! their commits, and would need this poll behind it anyway.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_broker::Readiness;
use onceward_protocol::Time;
use onceward_protocol::names::ANY_TYPE;
use onceward_runtime::{Backoff, Pace, Pass, Session, Trouble};
use sqlx::PgConnection;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::Shared;
use crate::meters;
use crate::plan::Plan;
use crate::store::attempts::Attempt;
use crate::store::routes;
use crate::store::routing::{self, Intake, Routed};

/// How long a slow broker may hold up the routing of everything else.
const PUBLISHER_PATIENCE: Duration = Duration::from_secs(1);
/// How long a backlog is worked off before looking for what has committed behind it.
const LOOK_BACK: Duration = Duration::from_millis(250);

/// The way to the loop that publishes.
pub(super) struct Outlet {
    pub(super) attempts: mpsc::Sender<Vec<Attempt>>,
    pub(super) readiness: Readiness,
}

pub(super) struct Router {
    shared: Arc<Shared>,
    outlet: Option<Outlet>,
    routes: Routes,
    poll: Backoff,
}

impl Router {
    pub(super) fn new(shared: &Arc<Shared>, outlet: Option<Outlet>) -> Self {
        let poll = Backoff::millis(1, 100).gentle();
        Self { shared: shared.clone(), outlet, routes: Routes::default(), poll }
    }
}

impl Pass for Router {
    const NAME: &'static str = "router";

    async fn pass(&mut self, db: &mut Session) -> Result<Pace, Trouble> {
        // No attempt is logged unless it is next to leave.
        let room = async {
            let outlet = self.outlet.as_ref()?;
            outlet.readiness.is_ready().then_some(())?;
            timeout(PUBLISHER_PATIENCE, outlet.attempts.reserve()).await.ok()?.ok()
        };
        let (room, db) = (room.await, db.connection().await?);
        let routed = self.routes.route(db, &self.shared.plan, room.is_some()).await?;
        let Some(Routed { attempts, has_pending, .. }) = routed.filter(|it| !it.was_busy) else {
            return Ok(self.poll.pace(false));
        };
        if let Some(room) = room.filter(|_| !attempts.is_empty()) {
            room.send(attempts);
        }
        if has_pending {
            self.shared.wake_dispatch.notify_one();
            self.shared.wake_http.notify_one();
        }
        Ok(self.poll.pace(true))
    }

    async fn woken(&mut self) {
        self.shared.wake_router.notified().await;
    }
}

/// The routes of each type that this process has met.
#[derive(Default)]
pub(crate) struct Routes {
    known: Option<HashMap<String, Vec<i32>>>,
    /// When this process first routed, by the database's clock.
    started: Option<Time>,
    /// Where the last batch left a backlog, and when its start was last looked for. Going on from
    /// there passes over the dead rows before it, and is no cursor: the next look misses nothing.
    backlog: Option<(Vec<Intake>, Instant)>,
}

impl Routes {
    /// Routes one batch. Returns None if there is nothing to route.
    pub(crate) async fn route(
        &mut self,
        db: &mut PgConnection,
        plan: &Plan,
        may_start: bool,
    ) -> sqlx::Result<Option<Routed>> {
        // Forgotten on any trouble: the database that comes back may be a restored one.
        let (known, backlog) = (self.known.take(), self.backlog.take());
        let mut known = match known {
            Some(known) => known,
            None => self.establish_all(db, plan).await?,
        };
        let (mut intakes, looked_at) = match backlog.filter(|(_, at)| at.elapsed() < LOOK_BACK) {
            Some(backlog) => backlog,
            None => {
                let backlog = routing::backlog(db, &plan.sender).await?;
                let mut intakes = Vec::new();
                for (kind, from) in backlog.kinds.into_iter().zip(backlog.oldest) {
                    self.establish(db, plan, &kind, &mut known).await?;
                    if let Some((step, routes)) = plan.step(&kind).zip(known.get(&kind)) {
                        intakes.push(Intake {
                            kind,
                            from,
                            routes: routes.clone(),
                            post: step.post,
                        });
                    }
                }
                if intakes.is_empty() && !backlog.keys_moved {
                    self.known = Some(known);
                    return Ok(None);
                }
                (intakes, Instant::now())
            }
        };
        let routed = routing::route(db, &plan.sender, &intakes, may_start).await?;
        if !routed.unfinished.is_empty() {
            for intake in &mut intakes {
                intake.from = routed.unfinished.get(&intake.kind).copied().unwrap_or(intake.from);
            }
            self.backlog = Some((intakes, looked_at));
        }
        self.known = Some(known);
        Ok(Some(routed))
    }

    /// New terms also govern the deliveries that are already under way.
    async fn establish_all(
        &mut self,
        db: &mut PgConnection,
        plan: &Plan,
    ) -> sqlx::Result<HashMap<String, Vec<i32>>> {
        let (mut known, mut kinds) = (HashMap::new(), routes::kinds(db, &plan.sender).await?);
        kinds.extend(plan.steps.keys().filter(|kind| *kind != ANY_TYPE).cloned());
        self.started(db).await?;
        for kind in kinds {
            self.establish(db, plan, &kind, &mut known).await?;
        }
        Ok(known)
    }

    async fn establish(
        &mut self,
        db: &mut PgConnection,
        plan: &Plan,
        kind: &str,
        known: &mut HashMap<String, Vec<i32>>,
    ) -> sqlx::Result<()> {
        if let Some(step) = plan.step(kind).filter(|_| !known.contains_key(kind)) {
            let started = self.started(db).await?;
            let keys = routes::establish(db, &plan.sender, kind, step, started).await?;
            meters::register(&plan.sender, kind);
            known.insert(kind.to_owned(), keys);
        }
        Ok(())
    }

    async fn started(&mut self, db: &mut PgConnection) -> sqlx::Result<Time> {
        match self.started {
            Some(started) => Ok(started),
            None => {
                Ok(*self.started.insert(sqlx::query_scalar("select now()").fetch_one(db).await?))
            }
        }
    }
}
