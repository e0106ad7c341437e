//! A summary of a service: what needs a decision, what is waiting, and which workers run.

use std::collections::BTreeMap;

use onceward_consumer::admin::records;
use onceward_consumer::admin::traffic::{self, Handled};
use onceward_producer::admin::breakers::{self, OpenBreakers};
use onceward_producer::admin::status;
pub use onceward_producer::admin::status::{Holdup, Tally, tally};
use onceward_protocol::rule::State;
use onceward_runtime::pause::{self, Pause};
use onceward_runtime::presence;
pub use onceward_runtime::presence::Worker;
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::PgConnection;
use strum::VariantNames;

use crate::fleet::Unavailable;
use crate::queues::{self, QueueCounter, QueueDepth};
use crate::warnings::{self, About, ServiceWarning, Warning};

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
    /// What has been handled lately, by sender and type.
    pub handled: Vec<Handled>,
    pub queues: Vec<QueueDepth>,
    pub workers: Vec<Worker>,
    pub pauses: Vec<Pause>,
    /// The steps that have an open circuit breaker.
    pub breakers: Vec<OpenBreakers>,
    /// Whatever else needs a person's attention, each with its remedy.
    #[schemars(with = "Vec<String>")]
    pub warnings: Vec<ServiceWarning>,
}

impl Status {
    /// Reads the status from the database alone.
    pub async fn read(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Self> {
        Self::read_with(db, service, &QueueCounter::default()).await
    }

    /// The same, but it asks the broker about the queues of a receiver that has no consumer.
    pub async fn read_with(
        db: &mut PgConnection,
        service: Option<&str>,
        counter: &QueueCounter,
    ) -> sqlx::Result<Self> {
        let outbox = status::tally(db, service).await?;
        let holdups = status::holdups(db, service).await?;
        let errors = records::tally(db, service).await?;
        let workers = presence::workers(db, service).await?;
        let (queues, unattended) = queues::read(db, service, &workers, counter).await?;
        let (pauses, breakers) = pauses_and_breakers(db, service).await?;
        let known = warnings::Known {
            holdups: &holdups,
            has_backlog: outbox.states["pending"] + outbox.states["sent"] > 0,
            replays: errors.replaying,
            workers: &workers,
            pauses: &pauses,
            breakers: &breakers,
            unattended,
        };
        Ok(Self {
            service: service.map(Into::into),
            warnings: warnings::all(db, service, known).await?,
            oldest_unresolved_seconds: outbox.oldest_unresolved_seconds,
            outbox,
            holdups,
            errors,
            handled: traffic::handled(db, service).await?,
            queues,
            workers,
            pauses,
            breakers,
        })
    }

    /// The sum of several services. Each warning gets its service's name, and each service that
    /// could not be read is a warning too.
    pub fn merge(services: Vec<Self>, unavailable: &[Unavailable]) -> Self {
        let states = State::VARIANTS.iter().map(|state| (*state, 0)).collect();
        let away = unavailable.iter().map(|it| ServiceWarning {
            warning: Warning::failure(
                &it.error,
                "nothing is known of that service until it answers",
            ),
            about: About::Other,
        });
        let mut all = Self {
            service: None,
            outbox: Tally { states, oldest_unresolved_seconds: None },
            oldest_unresolved_seconds: (services.iter())
                .filter_map(|it| it.oldest_unresolved_seconds)
                .reduce(f64::max),
            holdups: Vec::new(),
            errors: records::Tally::default(),
            handled: Vec::new(),
            queues: Vec::new(),
            workers: Vec::new(),
            pauses: Vec::new(),
            breakers: Vec::new(),
            warnings: away.collect(),
        };
        for one in services {
            for (state, count) in one.outbox.states {
                *all.outbox.states.entry(state).or_default() += count;
            }
            all.errors += one.errors;
            all.holdups.extend(one.holdups);
            all.handled.extend(one.handled);
            all.queues.extend(one.queues);
            all.workers.extend(one.workers);
            all.pauses.extend(one.pauses);
            all.breakers.extend(one.breakers);
            for mut it in one.warnings {
                it.warning
                    .problem
                    .insert_str(0, &format!("{}: ", one.service.as_deref().unwrap_or_default()));
                all.warnings.push(it);
            }
        }
        all.warnings.sort_by_key(|it| !it.warning.is_failure);
        all
    }
}

pub(crate) async fn pauses_and_breakers(
    db: &mut PgConnection,
    service: Option<&str>,
) -> sqlx::Result<(Vec<Pause>, Vec<OpenBreakers>)> {
    Ok((pause::list(db, service).await?, breakers::open(db, service).await?))
}
