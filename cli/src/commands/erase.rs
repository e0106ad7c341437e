//! `onceward erase`.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use onceward_admin::erasure::{self, Erased, Erasure, NotErased, Plan, Selection};
use onceward_admin::inbox::OperationAt;

use crate::context::Context;
use crate::fleet::FleetOption;
use crate::options::{Decide, Moment};
use crate::output::{counted, inert, table};
use crate::progress::Progress;

const TIME_LIMIT: Duration = Duration::from_secs(300);

#[derive(Args)]
#[command(after_help = "\
An erasure cannot be undone. With --fleet or --all, it also erases all that each match caused.

Examples:
  onceward erase orders order-014 --note 'request 231'    One operation, in this service only
  onceward erase --fleet fleet.toml orders order-014
  onceward erase --fleet fleet.toml --all --contains ada@example.com --dry-run")]
pub(crate) struct Erase {
    /// The service that sent the operation
    #[arg(required_unless_present = "all", requires = "id")]
    sender: Option<String>,
    /// The operation's ID
    #[arg(required_unless_present = "all", conflicts_with = "filters")]
    id: Option<String>,
    /// Every operation that matches the filters, and all that each one caused
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    fleet: FleetOption,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    decide: Decide,
}

#[derive(Args)]
#[command(next_help_heading = "Filters")]
#[group(id = "filters", requires = "all")]
struct Filters {
    /// With this text in the ID, or in anything that an erasure removes
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    contains: Option<String>,
    /// Of this type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// From this sender
    #[arg(long = "sender", value_name = "NAME")]
    from: Option<String>,
    /// Enqueued or received since then: 2h, 2026-09-01 or 2026-09-01T10:00:00Z
    #[arg(long, value_name = "TIME")]
    since: Option<Moment>,
    /// Enqueued or received before then
    #[arg(long, value_name = "TIME")]
    until: Option<Moment>,
}

impl Erase {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let Self { sender, id, all, fleet, filters, decide } = self;
        let signature = decide.signature()?;
        if let (Some(sender), Some(id), false) = (sender.clone(), id.clone(), all || fleet.is_set())
        {
            let db = &mut context.connect().await?;
            let operation = OperationAt { service: context.service()?.to_owned(), sender, id };
            let erased = erasure::erase(db, &operation, &signature, decide.dry_run).await?;
            return context.out.show(&erased, || total(&erased));
        }

        let (fleet, Filters { contains, kind, from, since, until }) =
            (fleet.open(context, TIME_LIMIT).await?, filters);
        let now = fleet.now().await?;
        let [since, until] = [since, until].map(|it| it.map(|moment| moment.seen_from(now)));
        let selection = Selection { sender: sender.or(from), id, kind, since, until, contains };
        let plan = Plan::make(fleet, &selection).await?;
        let forecast = plan.forecast();
        if decide.dry_run {
            return context.out.show(&forecast, || words(&forecast));
        }
        if plan.steps() > 0 {
            let services = counted(forecast.services.len(), "service", "services");
            let action = format!("erase {} in {services}, for good", forecast.total.words());
            match selection.id {
                Some(_) => decide.confirm_on_a_terminal(&format!("This will {action}."))?,
                None => decide.confirm(&action)?,
            }
        }
        let progress = Progress::new("erasing", plan.steps() as i64);
        let done = plan.run(&signature, |steps| progress.set(steps as i64)).await;
        drop(progress);
        let shown = context.out.show(&done, || words(&done));
        ensure!(
            done.not_erased.is_empty(),
            "some could not be erased yet; run the same command again to finish"
        );
        shown
    }
}

fn total(erased: &Erased) -> String {
    let verb = if erased.dry_run { "Would erase" } else { "Erased" };
    match erased.discarded {
        0 => format!("{verb} {}.", erased.words()),
        open => format!("{verb} {}, discarding the {open} still open.", erased.words()),
    }
}

fn words(it: &Erasure) -> String {
    let mut lines = vec![it.headline(), total(&it.total)];
    lines.extend(
        it.services.iter().map(|(service, counts)| format!("  {service}: {}", counts.words())),
    );
    lines.extend(it.caveat());
    if it.stopped > 0 {
        let stopped = counted(it.stopped, "operation has", "operations have");
        lines.push(format!(
            "{stopped} a stopped delivery, which cannot be replayed once it is erased."
        ));
    }
    if !it.sent_elsewhere.is_empty() {
        let places = Vec::from_iter(it.sent_elsewhere.iter().map(|place| inert(place)));
        lines.push(format!("Some was also sent where this does not reach: {}.", places.join(", ")));
    }
    if !it.not_erased.is_empty() {
        let row = |left: &NotErased| {
            let NotErased { service, sender, id, reason } = left.clone();
            vec![service, sender.unwrap_or_default(), id.unwrap_or("(anything)".to_owned()), reason]
        };
        let left = table(&["SERVICE", "SENDER", "ID", "WHY"], it.not_erased.iter().map(row));
        lines.push(format!("\nThese cannot be erased yet:\n{left}"));
    }
    lines.join("\n")
}
