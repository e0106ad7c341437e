//! `onceward status`.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;
use onceward_admin::status::{Holdup, Status};
use onceward_admin::text::per_second;
use onceward_admin::{explain, session};
use onceward_protocol::policy;
use serde_json::json;

use crate::context::Context;
use crate::fleet::{self, FleetOption};
use crate::output::{counted, fields, first_paragraph, inert, table};

const STATES: [&str; 8] =
    ["pending", "sent", "published", "completed", "rejected", "cancelled", "failed", "uncertain"];

/// In a fleet, a service whose status takes longer than this is reported as slow.
const FLEET_TIME_LIMIT: Duration = Duration::from_secs(15);

#[derive(Args)]
pub(crate) struct StatusArgs {
    #[command(flatten)]
    fleet: FleetOption,
}

impl StatusArgs {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let Some(services) = self.fleet.load(context)? else {
            let db = &mut context.connect_with_time_limit().await?;
            let status = Status::read_with(db, context.scope(), &context.queue_counter()).await?;
            let counted_twice = parked_within(std::slice::from_ref(&status));
            return context.out.show(&status, || words(&status, counted_twice));
        };
        let (statuses, unavailable) = fleet::try_each(&services, async |service| {
            let (db, queues) = (&mut service.connect().await?, service.context.queue_counter());
            session::limit_statements(db, FLEET_TIME_LIMIT).await?;
            let read = Status::read_with(db, Some(&service.name), &queues);
            let status = tokio::time::timeout(FLEET_TIME_LIMIT, read).await;
            Ok(status.map_err(|_| {
                anyhow!("it is slow, and gave no answer within {FLEET_TIME_LIMIT:?}")
            })??)
        })
        .await;
        if statuses.is_empty() {
            fleet::require_all(&unavailable, "no service could be read")?;
        }
        let (each, rows) = (json!(statuses), table(&FLEET_COLUMNS, statuses.iter().map(fleet_row)));
        let counted_twice = parked_within(&statuses);
        let all = Status::merge(statuses, &unavailable);
        let mut report = json!(all);
        (report["services"], report["unavailable"]) = (each, json!(unavailable));
        context.out.show(&report, || format!("{rows}\n\n{}", words(&all, counted_twice)))
    }
}

const FLEET_COLUMNS: [&str; 6] = ["SERVICE", "STOPPED", "PARKED", "BACKLOG", "WORKERS", "WARNINGS"];

fn fleet_row(status: &Status) -> Vec<String> {
    let count = |state| status.outbox.states[state];
    let counts = [
        count("failed") + count("uncertain"),
        status.errors.needing_decision,
        count("pending") + count("sent"),
        status.workers.len() as i64,
        status.warnings.len() as i64,
    ];
    status.service.clone().into_iter().chain(counts.map(|count| count.to_string())).collect()
}

/// How many stopped deliveries wait for a decision in the error store of one of these services. Each
/// is one problem, and is counted there. So this is never more than a receiver has to decide.
fn parked_within(statuses: &[Status]) -> i64 {
    let holdups = statuses.iter().flat_map(|it| &it.holdups).filter(|it| {
        matches!(&*it.state, "failed" | "uncertain") && explain::is_with_receiver(&it.reason)
    });
    let parked_at = |receiver: &Status| {
        let to_it = holdups.clone().filter(|it| it.destination == receiver.service);
        to_it.map(|it| it.count).sum::<i64>().min(receiver.errors.needing_decision)
    };
    statuses.iter().map(parked_at).sum()
}

/// `counted_twice` stopped deliveries are also among the status's error records.
fn words(status: &Status, counted_twice: i64) -> String {
    let count = |state| status.outbox.states[state];
    let states: Vec<_> = STATES
        .iter()
        .filter(|state| count(**state) > 0)
        .map(|state| format!("{} {state}", count(state)))
        .collect();
    let workers: Vec<_> = status
        .workers
        .iter()
        .map(|worker| format!("{} {} ({})", worker.service, worker.role, worker.name))
        .collect();
    let or = |parts: Vec<String>, separator, none: &str| {
        Some(if parts.is_empty() { none.to_owned() } else { parts.join(separator) })
    };
    let mut decisions = Vec::new();
    if let stopped @ 1.. = count("failed") + count("uncertain") - counted_twice {
        decisions.push(format!(
            "{}: onceward ops list --state failed,uncertain",
            counted(stopped, "delivery", "deliveries")
        ));
    }
    if let parked @ 1.. = status.errors.needing_decision {
        decisions.push(format!("{}: onceward errors list", counted(parked, "message", "messages")));
    }
    let oldest = status
        .oldest_unresolved_seconds
        .map(|seconds| policy::span(Duration::from_secs(seconds as u64)));
    let warnings = Vec::from_iter(status.warnings.iter().map(|it| inert(&it.warning.to_string())));
    let summary = fields([
        ("Service", status.service.clone()),
        ("To decide", or(decisions, "\n", "nothing")),
        ("Outbox", or(states, ", ", "empty")),
        ("Oldest unresolved", oldest),
        (
            "Errors",
            Some(format!(
                "{} open, {} being replayed",
                status.errors.open, status.errors.replaying
            )),
        ),
        (
            "Receiving",
            (!status.handled.is_empty() || !status.queues.is_empty()).then(|| {
                let rate = per_second(status.handled.iter().map(|it| it.per_second).sum());
                let queued: i64 = status.queues.iter().map(|it| it.ready).sum();
                format!("{rate} a second, {} queued", counted(queued, "message", "messages"))
            }),
        ),
        ("Workers", or(workers, "\n", "none")),
        ("Warnings", Some(warnings.join("\n"))),
    ]);
    if status.holdups.is_empty() {
        return summary;
    }
    let row = |holdup: &Holdup| {
        let Holdup { count, sender, kind, destination, state, reason, detail } = holdup;
        let kind =
            &if status.service.is_some() { kind.clone() } else { format!("{kind} from {sender}") };
        let cells = [
            &count.to_string(),
            kind,
            &destination.clone().unwrap_or_default(),
            state,
            reason,
            &detail.as_deref().map(first_paragraph).unwrap_or_default(),
        ];
        cells.map(String::clone).to_vec()
    };
    let columns = ["COUNT", "TYPE", "DESTINATION", "STATE", "REASON", "FOR EXAMPLE"];
    format!(
        "{summary}\n{}\n\n{}",
        table(&columns, status.holdups.iter().map(row)),
        legend(&status.holdups)
    )
}

/// A sentence for each state and reason in the table.
fn legend(holdups: &[Holdup]) -> String {
    let pairs = BTreeSet::from_iter(holdups.iter().map(|holdup| (&*holdup.state, &*holdup.reason)));
    let line = |(state, reason): (&str, &str)| {
        Some(format!("{state}, {reason}: {}\n", explain::delivery(state, Some(reason))?))
    };
    pairs.into_iter().filter_map(line).collect()
}
