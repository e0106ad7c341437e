//! `onceward status`.

use std::time::Duration;

use anyhow::Result;
use onceward_consumer::admin::records;
use onceward_producer::admin::status::{self, Holdup};
use onceward_protocol::terms;
use onceward_runtime::pause::{self, Pause};
use onceward_runtime::presence::{self, Worker};
use serde::Serialize;
use sqlx::PgConnection;

use crate::context::Context;
use crate::output::{counted, fields, table, time};

const STATES: [&str; 8] =
    ["pending", "sent", "published", "completed", "rejected", "cancelled", "failed", "uncertain"];

#[derive(Serialize)]
pub(crate) struct Status {
    pub(crate) service: Option<String>,
    pub(crate) outbox: status::Tally,
    pub(crate) oldest_unresolved_seconds: Option<f64>,
    pub(crate) holdups: Vec<Holdup>,
    pub(crate) errors: records::Tally,
    pub(crate) workers: Vec<Worker>,
    pub(crate) pauses: Vec<Pause>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) async fn run(context: &Context<'_>) -> Result<()> {
    let status = Status::read(&mut context.connect().await?, context.scope()).await?;
    context.out.show(&status, || status.words())
}

impl Status {
    pub(crate) async fn read(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Self> {
        let outbox = status::tally(db, service).await?;
        let mut status = Self {
            service: service.map(Into::into),
            oldest_unresolved_seconds: outbox.oldest_unresolved_seconds,
            outbox,
            holdups: status::holdups(db, service).await?,
            errors: records::tally(db, service).await?,
            workers: presence::workers(db, service).await?,
            pauses: pause::list(db, service).await?,
            warnings: status::short_windows(db, service).await?,
        };
        status.warnings.extend(status::likely_typos(db, service).await?);
        let sending = onceward_producer::admin::warnings::all(db, service).await?;
        let receiving = onceward_consumer::admin::warnings::all(db, service).await?;
        status.warnings.extend(sending.iter().chain(&receiving).map(ToString::to_string));
        status.warnings.extend(status.own_warnings());
        Ok(status)
    }

    fn own_warnings(&self) -> Vec<String> {
        let is_running = |role| self.workers.iter().any(|worker| worker.role == role);
        let paused = |pause: &Pause| {
            format!("{} is paused, by {} since {}", pause.words(), pause.by, time(pause.since))
        };
        let mut warnings: Vec<_> = self.pauses.iter().map(paused).collect();
        for Holdup { kind, destination, .. } in
            self.holdups.iter().filter(|holdup| holdup.reason == "no_agreement")
        {
            let to = destination
                .as_ref()
                .map(|destination| format!(" that lists {destination}"))
                .unwrap_or_default();
            warnings.push(format!(
                "{kind} has no agreement{to}; start a relay that has [send.{kind:?}]"
            ));
        }
        if self.outbox.states["pending"] + self.outbox.states["sent"] > 0 && !is_running("relay") {
            warnings.push("no relay is running; start `onceward relay`".to_owned());
        }
        if self.errors.replaying > 0 && !is_running("consumer") {
            warnings.push("replays are waiting, and no consumer is running".to_owned());
        }
        for Worker { role, name, problems, .. } in &self.workers {
            warnings.extend(problems.iter().map(|problem| format!("{role} {name}, {problem}")));
        }
        warnings
    }

    fn words(&self) -> String {
        let count = |state| self.outbox.states[state];
        let states: Vec<_> = STATES
            .iter()
            .filter(|state| count(**state) > 0)
            .map(|state| format!("{} {state}", count(state)))
            .collect();
        let workers: Vec<_> = self
            .workers
            .iter()
            .map(|worker| format!("{} {} ({})", worker.service, worker.role, worker.name))
            .collect();
        let or = |parts: Vec<String>, separator, none: &str| {
            Some(if parts.is_empty() { none.to_owned() } else { parts.join(separator) })
        };
        let mut decisions = Vec::new();
        if let stopped @ 1.. = count("failed") + count("uncertain") {
            decisions.push(format!(
                "{}: onceward ops list --state failed,uncertain",
                counted(stopped, "delivery", "deliveries")
            ));
        }
        if let parked @ 1.. = self.errors.needing_decision {
            decisions
                .push(format!("{}: onceward errors list", counted(parked, "message", "messages")));
        }
        let oldest = self
            .oldest_unresolved_seconds
            .map(|seconds| terms::span(Duration::from_secs(seconds as u64)));
        let summary = fields([
            ("Service", self.service.clone()),
            ("To decide", or(decisions, "\n", "nothing")),
            ("Outbox", or(states, ", ", "empty")),
            ("Oldest unresolved", oldest),
            (
                "Errors",
                Some(format!(
                    "{} open, {} being replayed",
                    self.errors.open, self.errors.replaying
                )),
            ),
            ("Workers", or(workers, "\n", "none")),
            ("Warnings", Some(self.warnings.join("\n"))),
        ]);
        if self.holdups.is_empty() {
            return summary;
        }
        let row = |holdup: &Holdup| {
            let Holdup { count, kind, destination, state, reason, detail, .. } = holdup;
            let cells = [
                &count.to_string(),
                kind,
                &destination.clone().unwrap_or_default(),
                state,
                reason,
                &detail.clone().unwrap_or_default(),
            ];
            cells.map(String::clone).to_vec()
        };
        format!(
            "{summary}\n{}",
            table(
                &["COUNT", "TYPE", "DESTINATION", "STATE", "REASON", "FOR EXAMPLE"],
                self.holdups.iter().map(row)
            )
        )
    }
}
