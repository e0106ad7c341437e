//! `onceward status`.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use onceward_admin::explain;
use onceward_admin::status::{Holdup, Status};
use onceward_protocol::policy;

use crate::context::Context;
use crate::output::{counted, fields, inert, table};

const STATES: [&str; 8] =
    ["pending", "sent", "published", "completed", "rejected", "cancelled", "failed", "uncertain"];

pub(crate) async fn run(context: &Context<'_>) -> Result<()> {
    let status =
        Status::read(&mut context.connect_with_time_limit().await?, context.scope()).await?;
    context.out.show(&status, || words(&status))
}

fn words(status: &Status) -> String {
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
    if let stopped @ 1.. = count("failed") + count("uncertain") {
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
        ("Workers", or(workers, "\n", "none")),
        ("Warnings", Some(warnings.join("\n"))),
    ]);
    if status.holdups.is_empty() {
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
