//! `onceward audit`.

use anyhow::{Result, ensure};
use clap::Args;
use onceward_admin::audit::{self, Examined, Report, Verdict, Violation, inboxes};
use onceward_admin::fleet::Unavailable;
use serde_json::json;

use crate::context::Context;
use crate::fleet::{self, FleetOption, FleetService};
use crate::options::Moment;
use crate::output::{counted, fields, table, time};

#[derive(Args)]
#[command(after_help = "\
Examples:
  onceward audit                              The last 30 days
  onceward audit --since 2026-09-01 --json    A report to keep

It reads one database, unless it is given a fleet. Then it also compares what each sender has
completed with its receiver's inbox.")]
pub(crate) struct Audit {
    /// The start of the period
    #[arg(long, value_name = "TIME", default_value = "30d")]
    since: Moment,
    /// The most violations of each rule to name; all are counted
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: u64,
    #[command(flatten)]
    fleet: FleetOption,
}

impl Audit {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        if let Some(services) = self.fleet.load(context)? {
            return self.run_on_fleet(context, &services).await;
        }
        let request = self.request(context)?;
        let verdict = audit::run(&mut context.connect().await?, request).await?;
        let total = verdict.report.total();
        let shown = context.out.show(&verdict, || words(&verdict));
        // The verdict is checked first, so that a closed pipe cannot turn a failure into success.
        ensure!(verdict.ok, "the audit found {}", counted(total, "violation", "violations"));
        shown
    }

    fn request<'a>(&self, context: &'a Context<'_>) -> Result<audit::Request<'a>> {
        let (service, windows) = (context.scope(), context.config.windows()?);
        Ok(audit::Request { service, since: self.since, limit: self.limit, windows })
    }

    async fn run_on_fleet(
        &self,
        context: &Context<'_>,
        services: &[FleetService<'_>],
    ) -> Result<()> {
        let (audited, mut unavailable) =
            fleet::try_each(services, async |it| self.audit(it, services).await).await;
        let (mut verdicts, mut not_compared) = (Vec::new(), Vec::new());
        for (verdict, outside, missing) in audited {
            not_compared
                .extend(outside.into_iter().map(|receiver| (verdict.service.clone(), receiver)));
            verdicts.push(verdict);
            for missing in missing {
                if !unavailable.iter().any(|it| it.service == missing.service) {
                    unavailable.push(missing);
                }
            }
        }
        let total: u64 = verdicts.iter().map(|it| it.report.total()).sum();
        let outside = not_compared
            .iter()
            .map(|(sender, receiver)| json!({"sender": sender, "receiver": receiver}));
        let report = json!({
            "ok": total == 0 && unavailable.is_empty(), "services": verdicts, "unavailable": unavailable,
            "violations": Vec::from_iter(verdicts.iter().flat_map(|it| &it.report.violations)),
            "not_compared": Vec::from_iter(outside),
        });
        let shown = context.out.show(&report, || {
            let outside = not_compared.iter().map(|(sender, receiver)| {
                let sender = sender.as_deref().unwrap_or_default();
                format!(
                    "{receiver} is not in the fleet, so what {sender} sent to it was not compared."
                )
            });
            Vec::from_iter(verdicts.iter().map(words).chain(outside)).join("\n")
        });
        ensure!(total == 0, "the audit found {}", counted(total, "violation", "violations"));
        fleet::require_all(&unavailable, "the audit is not complete")?;
        shown
    }

    /// A service's verdict, its receivers that are not in the fleet, and those that did not answer.
    async fn audit(
        &self,
        sender: &FleetService<'_>,
        services: &[FleetService<'_>],
    ) -> Result<(Verdict, Vec<String>, Vec<Unavailable>)> {
        let outbox = &mut sender.connect().await?;
        let mut verdict = audit::run(outbox, self.request(&sender.context)?).await?;
        let (mut outside, mut missing) = (Vec::new(), Vec::new());
        for name in inboxes::receivers(outbox, &sender.name).await? {
            let Some(receiver) = services.iter().find(|it| it.name == name) else {
                outside.push(name);
                continue;
            };
            match &mut receiver.connect().await {
                Ok(inbox) => {
                    inboxes::compare((&sender.name, outbox), (&name, inbox), &mut verdict).await?
                }
                Err(error) => missing.push(receiver.unavailable(error)),
            }
        }
        Ok((verdict, outside, missing))
    }
}

fn words(verdict: &Verdict) -> String {
    let Report { examined, broken, violations, .. } = &verdict.report;
    let Examined { deliveries, attempts, timeouts, repeats, inbox_rows, error_records, compared } =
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
        ("Service", verdict.service.clone()),
        ("Period", Some(format!("{} to {}", time(verdict.since), time(verdict.until)))),
        ("Sent", Some(sent.join(", "))),
        ("Received", Some(received.join(", "))),
        (
            "Compared",
            (compared > 0).then(|| {
                format!(
                    "{} with the receivers' inboxes",
                    counted(compared, "delivery", "deliveries")
                )
            }),
        ),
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
