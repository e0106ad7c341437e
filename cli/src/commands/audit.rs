//! `onceward audit`.

use anyhow::{Result, ensure};
use clap::Args;
use onceward_admin::audit::{self, Examined, Report, Verdict, Violation};

use crate::context::Context;
use crate::options::Moment;
use crate::output::{counted, fields, table, time};

#[derive(Args)]
#[command(after_help = "\
Examples:
  onceward audit                              The last 30 days
  onceward audit --since 2026-09-01 --json    A report to keep

It reads this database only. Run it at the sender and at the receiver.")]
pub(crate) struct Audit {
    /// The start of the period
    #[arg(long, value_name = "TIME", default_value = "30d")]
    since: Moment,
    /// The most violations of each rule to name; all are counted
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: u64,
}

impl Audit {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (service, windows) = (context.scope(), context.config.windows()?);
        let request = audit::Request { service, since: self.since, limit: self.limit, windows };
        let verdict = audit::run(&mut context.connect().await?, request).await?;
        let total = verdict.report.total();
        let shown = context.out.show(&verdict, || words(&verdict));
        // The verdict is checked first, so that a closed pipe cannot turn a failure into success.
        ensure!(verdict.ok, "the audit found {}", counted(total, "violation", "violations"));
        shown
    }
}

fn words(verdict: &Verdict) -> String {
    let Report { examined, broken, violations, .. } = &verdict.report;
    let Examined { deliveries, attempts, timeouts, repeats, inbox_rows, error_records } = *examined;
    let sent = [
        counted(deliveries, "delivery", "deliveries"),
        counted(attempts, "attempt", "attempts"),
        counted(timeouts, "timeout", "timeouts"),
        counted(repeats, "repeat", "repeats"),
    ];
    let received = [
        counted(inbox_rows, "inbox row", "inbox rows"),
        counted(error_records, "error record", "error records"),
    ];
    let mut parts = vec![fields([
        ("Service", verdict.service.clone()),
        ("Period", Some(format!("{} to {}", time(verdict.since), time(verdict.until)))),
        ("Sent", Some(sent.join(", "))),
        ("Received", Some(received.join(", "))),
        ("Note", verdict.note.clone()),
    ])];
    let rules = broken.iter().map(|(breach, count)| match count {
        0 => format!("ok      {}\n", breach.rule()),
        _ => format!("BROKEN  {} ({breach}: {count})\n", breach.rule()),
    });
    parts.push(rules.collect());
    let row = |Violation { rule, operation, detail }: &Violation| {
        let destination = operation.destination.clone().unwrap_or_default();
        let (sender, id) = (operation.sender.clone(), operation.id.clone());
        vec![rule.to_string(), sender, id, destination, detail.clone()]
    };
    if !violations.is_empty() {
        let columns = ["RULE", "SENDER", "ID", "DESTINATION", "DETAIL"];
        parts.push(table(&columns, violations.iter().map(row)));
    }
    if let more @ 1.. = verdict.report.total() - violations.len() as u64 {
        parts.push(format!("{more} more are not named; raise --limit."));
    }
    parts.join("\n")
}
