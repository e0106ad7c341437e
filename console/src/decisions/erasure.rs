//! An erasure over every service that the caller may see.

use std::time::Duration;

use onceward_admin::erasure::{Erasure, Plan, Selection};
use onceward_admin::fleet::Fleet;
use onceward_admin::tokens::Caller;

use super::Decision;
use crate::app::{App, LONG_WAIT};
use crate::catalog::{Common, EraseQuery, Expected};
use crate::input::Params;
use crate::problem::{Problem, Result};

/// The request waits this long. The erasure itself goes on.
const ANSWER_WITHIN: Duration = Duration::from_secs(20);

pub(crate) async fn plan(app: &App, caller: &Caller, query: &Params) -> Result<Plan> {
    let EraseQuery { sender, id, kind, since, until, contains } = query.read()?;
    let [since, until] = [since, until].map(|it| it.map(|moment| moment.0.seen_from(caller.now)));
    let fleet = Fleet { time_limit: LONG_WAIT, ..app.visible(caller)? };
    Ok(Plan::make(fleet, &Selection { sender, id, kind, since, until, contains }).await?)
}

impl Decision<'_> {
    pub(crate) async fn erase_all(&self) -> Result<Erasure> {
        let started = tokio::time::Instant::now();
        let (Common { dry_run, .. }, Expected { expected }) =
            (self.body.read()?, self.body.read()?);
        let (plan, signature) = (plan(self.app, self.caller, self.query).await?, self.signature()?);
        let forecast = plan.forecast();
        if let Some(expected) = expected.filter(|it| forecast.matched as i64 > *it) {
            return Err(Problem::refused(format!(
                "{} match now, but you agreed to {expected}. Nothing was erased; check the count and decide again.",
                forecast.matched
            )));
        }
        if dry_run {
            return Ok(forecast);
        }
        let run = tokio::spawn(async move { plan.run(&signature, |_| {}).await });
        let ended = tokio::time::timeout_at(started + ANSWER_WITHIN, run).await.map_err(|_| {
            Problem::unavailable(
                "The erasure is large, and goes on in the server. Count it again in a while to see what is left.",
            )
        })?;
        ended.map_err(|error| Problem::internal(&error))
    }
}
