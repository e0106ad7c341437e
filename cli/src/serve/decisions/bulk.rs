//! Decisions by filter: counted first, then carried out as a job.

use std::collections::BTreeMap;
use std::sync::Arc;

use onceward_consumer::admin::decisions::{self as receiving, Action};
use onceward_producer::admin::decisions::{self as sending, OperatorCommand};
use onceward_runtime::access::Holder;
use onceward_runtime::decision::Signature;
use sqlx::PgConnection;

use super::{Choices, Forecast, Kind, required, set};
use crate::config::Rate;
use crate::serve::App;
use crate::serve::filters::{Params, parse, variant};
use crate::serve::jobs::Job;
use crate::serve::problem::{Outcome, Problem};

/// Either side's run of batches.
pub(in crate::serve) enum Run {
    Records(receiving::Run),
    Deliveries(sending::Run),
}

impl Run {
    pub(super) async fn begin(
        db: &mut PgConnection,
        holder: &Holder,
        kind: Kind,
        params: &Params,
        choices: &Choices,
    ) -> Outcome<Self> {
        params.only(&[kind.subject()])?;
        let rate = set(&choices.rate).map(|rate| parse::<Rate>("rate", rate)).transpose()?;
        let (spacing, force) = (rate.map(Rate::spacing).unwrap_or_default(), choices.force);
        let order = match kind {
            // Whoever names one operation has looked at it. Whoever ticks a page of them may not have.
            Kind::ReplayDeliveries => {
                OperatorCommand::Replay { despite_risk: force || params.all("id").count() == 1 }
            }
            Kind::Cancel => OperatorCommand::Cancel,
            Kind::ReopenDeliveries => OperatorCommand::Reopen,
            Kind::Resolve => OperatorCommand::Resolve {
                resolution: variant("as", required("as", &choices.resolution)?)?,
                force,
            },
            _ => {
                let action = match kind {
                    Kind::Discard => Action::Discard,
                    Kind::Restore => Action::Restore,
                    _ => Action::Replay { spacing },
                };
                return Ok(Self::Records(
                    receiving::Run::begin(db, params.records(holder)?, action).await?,
                ));
            }
        };
        Ok(Self::Deliveries(
            sending::Run::begin(db, params.operations(holder)?, order, spacing).await?,
        ))
    }

    pub(super) async fn count(&self, db: &mut PgConnection) -> sqlx::Result<i64> {
        match self {
            Self::Records(run) => run.count(db).await,
            Self::Deliveries(run) => run.count(db).await,
        }
    }

    pub(in crate::serve) async fn advance(
        &mut self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> sqlx::Result<bool> {
        match self {
            Self::Records(run) => run.advance(db, signature).await,
            Self::Deliveries(run) => run.advance(db, signature).await,
        }
    }

    /// How many it has changed, and how many it has left alone for each reason.
    pub(in crate::serve) fn tally(&self) -> (i64, BTreeMap<&'static str, i64>) {
        match self {
            Self::Records(run) => (run.done, BTreeMap::new()),
            Self::Deliveries(run) => (run.done, run.skipped.clone()),
        }
    }

    /// How many still wait for a worker, and how many have failed again.
    pub(in crate::serve) async fn progress(
        &self,
        db: &mut PgConnection,
    ) -> sqlx::Result<(i64, i64)> {
        match self {
            Self::Records(run) => run.progress(db).await,
            Self::Deliveries(run) => run.progress(db).await,
        }
    }
}

pub(in crate::serve) async fn start(
    app: &App,
    holder: &Holder,
    kind: Kind,
    params: &Params,
    choices: &Choices,
) -> Outcome<Arc<Job>> {
    let mut db = app.db().await?;
    let run = Run::begin(&mut db, holder, kind, params, choices).await?;
    let is_named = params.get("key").or(params.get("id")).is_some();
    if !is_named && !choices.all {
        return Err(Problem::invalid(
            "No key or ID is named. To act on all that match the filter, set `all` to true.",
        ));
    }
    let forecast = Forecast::of(&mut db, holder, kind, params, choices).await?;
    let matched = forecast.matched;
    drop(db);
    if let Some(expected) = choices.expected.filter(|expected| matched > *expected) {
        return Err(Problem::refused(format!(
            "{matched} match now, and you agreed to {expected}. Nothing was changed; check the count and decide again."
        )));
    }
    if forecast.changed == 0 && (is_named || matched > 0) {
        let reasons: String = forecast.reasons().map(|reason| format!(" {reason}")).collect();
        return Err(Problem::refused(format!(
            "Nothing was changed, since nothing that matches is in a state for this decision.{reasons}"
        )));
    }
    app.jobs
        .start(app, Job::new(kind, params, holder, &forecast)?, run, choices.signature(holder))
        .await
}
