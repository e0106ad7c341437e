//! Finds new operations and gives them their deliveries, and most of them their first attempt.
//!
//! It polls, quickly while there is traffic. A NOTIFY in the callers' transactions would serialise
//! their commits, and would need this poll behind it anyway.

mod routes;

use std::sync::Arc;
use std::time::Duration;

use onceward_broker::Readiness;
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError};
use tokio::sync::mpsc;
use tokio::time::timeout;

pub(crate) use self::routes::Routes;
use super::Shared;
use crate::store::attempts::Attempt;
use crate::store::routing::Routed;

/// How long a slow broker may hold up the routing of everything else.
const PUBLISHER_PATIENCE: Duration = Duration::from_secs(1);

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

impl Task for Router {
    const NAME: &'static str = "router";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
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
