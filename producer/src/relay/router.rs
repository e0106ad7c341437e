//! Finds new operations and gives them their deliveries.
//!
//! It polls, quickly while there is traffic. A NOTIFY in the callers' transactions would serialise
//! their commits, and would need this poll behind it anyway.

use std::collections::HashMap;
use std::sync::Arc;

use onceward_protocol::Time;
use onceward_runtime::{Backoff, Pace, Pass, Session, Trouble};
use sqlx::PgConnection;

use super::Shared;
use crate::meters;
use crate::plan::Plan;
use crate::store::{routes, routing};

pub(super) struct Router {
    shared: Arc<Shared>,
    routes: Routes,
    poll: Backoff,
}

impl Router {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), routes: Routes::default(), poll: Backoff::millis(1, 100) }
    }
}

impl Pass for Router {
    const NAME: &'static str = "router";

    async fn pass(&mut self, db: &mut Session) -> Result<Pace, Trouble> {
        let routed = self.routes.route(db.connection().await?, &self.shared.plan).await?;
        if routed == Routed::Some {
            self.shared.wake_dispatch.notify_one();
            self.shared.wake_http.notify_one();
        }
        Ok(self.poll.pace(routed == Routed::Some))
    }

    async fn woken(&mut self) {
        self.shared.wake_router.notified().await;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Routed {
    Some,
    NothingToRoute,
    AnotherRelayIsAtIt,
}

/// The routes of each type that this process has met.
#[derive(Default)]
pub(crate) struct Routes {
    known: Option<HashMap<String, Vec<i32>>>,
    /// When this process first routed, by the database's clock.
    started: Option<Time>,
}

impl Routes {
    /// Routes one batch.
    pub(crate) async fn route(
        &mut self,
        db: &mut PgConnection,
        plan: &Plan,
    ) -> sqlx::Result<Routed> {
        // Forgotten on any trouble: the database that comes back may be a restored one.
        let known = self.known.take();
        let started = match self.started {
            Some(started) => started,
            None => {
                *self.started.insert(sqlx::query_scalar("select now()").fetch_one(&mut *db).await?)
            }
        };
        let backlog = routing::backlog(db, &plan.sender).await?;
        let mut kinds = backlog.kinds.clone();
        if known.is_none() {
            // New terms also govern the deliveries that are already under way.
            kinds.extend(routes::kinds(db, &plan.sender).await?);
            kinds.extend(
                plan.steps
                    .keys()
                    .filter(|kind| *kind != onceward_protocol::names::ANY_TYPE)
                    .cloned(),
            );
        }
        let mut known = known.unwrap_or_default();
        for kind in kinds {
            if let Some(step) = plan.step(&kind).filter(|_| !known.contains_key(&kind)) {
                let keys = routes::establish(db, &plan.sender, &kind, step, started).await?;
                meters::register(&plan.sender, &kind);
                known.insert(kind, keys);
            }
        }
        let routes: Vec<(&str, i32)> = (backlog.kinds.iter())
            .flat_map(|kind| {
                known.get(kind).into_iter().flatten().map(|route| (kind.as_str(), *route))
            })
            .collect();
        let routed = if routes.is_empty() && !backlog.keys_moved {
            Routed::NothingToRoute
        } else if routing::route(db, &plan.sender, &routes).await? {
            Routed::Some
        } else {
            Routed::AnotherRelayIsAtIt
        };
        self.known = Some(known);
        Ok(routed)
    }
}
