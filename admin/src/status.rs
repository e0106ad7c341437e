//! A summary of a service: what needs a decision, what is waiting, and which workers run.

use std::collections::BTreeMap;

use onceward_consumer::admin::records;
use onceward_producer::admin::breakers::{self, OpenBreakers};
use onceward_producer::admin::status;
pub use onceward_producer::admin::status::Holdup;
use onceward_runtime::pause::{self, Pause};
use onceward_runtime::presence;
pub use onceward_runtime::presence::Worker;
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::PgConnection;

use crate::warnings::{self, ServiceWarning};

#[derive(Serialize, JsonSchema)]
pub struct Status {
    pub service: Option<String>,
    /// How many deliveries are in each state.
    #[schemars(with = "BTreeMap<String, i64>")]
    pub outbox: status::Tally,
    pub oldest_unresolved_seconds: Option<f64>,
    /// Deliveries that wait or have stopped, grouped by their reason.
    pub holdups: Vec<Holdup>,
    pub errors: records::Tally,
    pub workers: Vec<Worker>,
    pub pauses: Vec<Pause>,
    /// The steps that have an open circuit breaker.
    pub breakers: Vec<OpenBreakers>,
    /// Whatever else needs a person's attention, each with its remedy.
    #[schemars(with = "Vec<String>")]
    pub warnings: Vec<ServiceWarning>,
}

impl Status {
    pub async fn read(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Self> {
        let outbox = status::tally(db, service).await?;
        let holdups = status::holdups(db, service).await?;
        let errors = records::tally(db, service).await?;
        let workers = presence::workers(db, service).await?;
        let pauses = pause::list(db, service).await?;
        let breakers = breakers::open(db, service).await?;
        let known = warnings::Known {
            holdups: &holdups,
            has_backlog: outbox.states["pending"] + outbox.states["sent"] > 0,
            replays: errors.replaying,
            workers: &workers,
            pauses: &pauses,
            breakers: &breakers,
        };
        Ok(Self {
            service: service.map(Into::into),
            warnings: warnings::all(db, service, known).await?,
            oldest_unresolved_seconds: outbox.oldest_unresolved_seconds,
            outbox,
            holdups,
            errors,
            workers,
            pauses,
            breakers,
        })
    }
}
