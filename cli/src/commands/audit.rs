//! `onceward audit`.

use anyhow::{Result, ensure};
use clap::Args;
use onceward_protocol::{Time, terms};
use onceward_runtime::audit::{Examined, Report, Violation};
use serde::Serialize;

use crate::context::Context;
use crate::exit::usage;
use crate::options::{Moment, now};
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

#[derive(Serialize)]
struct Verdict<'a> {
    ok: bool,
    service: Option<&'a str>,
    since: Time,
    until: Time,
    /// Says so if part of the period may have been purged.
    note: Option<String>,
    #[serde(flatten)]
    report: Report,
}

impl Audit {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (db, service) = (&mut context.connect().await?, context.scope());
        let until = now(db).await?;
        let since = self.since.seen_from(until);
        if since > until {
            return Err(usage("--since is in the future, so there would be nothing to audit"));
        }
        let windows = context.config.windows()?;
        let kept = windows.attempt_logs.max(windows.operations);
        let note = (since < until - kept).then(|| {
            format!("logs are kept for {}, so earlier work may be gone", terms::span(kept))
        });

        let mut report = Report::new(self.limit);
        onceward_producer::admin::audit::audit(db, service, since, &mut report).await?;
        onceward_consumer::admin::audit::audit(db, service, since, &mut report).await?;
        let total = report.total();
        let verdict = Verdict { ok: total == 0, service, since, until, note, report };
        let shown = context.out.show(&verdict, || verdict.words());
        // First, so that a reader who closes the pipe early cannot turn a failure into success.
        ensure!(verdict.ok, "the audit found {}", counted(total, "violation", "violations"));
        shown
    }
}

impl Verdict<'_> {
    fn words(&self) -> String {
        let Report { examined, broken, violations, .. } = &self.report;
        let Examined { deliveries, attempts, timeouts, repeats, inbox_rows, error_records } =
            *examined;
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
            ("Service", self.service.map(Into::into)),
            ("Period", Some(format!("{} to {}", time(self.since), time(self.until)))),
            ("Sent", Some(sent.join(", "))),
            ("Received", Some(received.join(", "))),
            ("Note", self.note.clone()),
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
        if let more @ 1.. = self.report.total() - violations.len() as u64 {
            parts.push(format!("{more} more are not named; raise --limit."));
        }
        parts.join("\n")
    }
}
