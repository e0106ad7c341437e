//! `onceward trace`.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use onceward_admin::fleet::Fleet;
use onceward_admin::trace::{self, Named, Node, Reception, Trace};

use crate::context::Context;
use crate::fleet::FleetOption;
use crate::output::{counted, inert, joined, time};

const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  onceward trace --fleet fleet.toml orders order-014
  onceward trace --fleet fleet.toml 014      Any part of an ID, in any service"
)]
pub(crate) struct TraceArgs {
    /// The service that sent the operation
    sender: Option<String>,
    /// The operation's ID. With no sender, any part of it
    id: String,
    #[command(flatten)]
    fleet: FleetOption,
}

impl TraceArgs {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let fleet = self.fleet.open(context, TIME_LIMIT).await?;
        let trace = match &self.sender {
            Some(sender) => trace::of(&fleet, sender, &self.id).await?,
            None => search(&fleet, &self.id).await?,
        };
        if trace.root.kind.is_none() && trace.root.caused.is_empty() {
            crate::fleet::require_all(&trace.unavailable, "no other service knows this operation")?;
        }
        context.out.show(&trace, || words(&trace))
    }
}

async fn search(fleet: &Fleet, text: &str) -> Result<Trace> {
    let (found, trace) = trace::find(fleet, text).await?;
    if let Some((_, trace)) = trace {
        return Ok(trace);
    }
    if found.items.is_empty() {
        crate::fleet::require_all(&found.unavailable, "no other service has such an ID")?;
        bail!(
            "no ID here has {text:?} in it; the operation was never committed, or has been purged"
        );
    }
    let line = |Named { sender, id }: &Named| format!("\n  {} {}", inert(sender), inert(id));
    let more = if found.is_cut { "\n  and perhaps more" } else { "" };
    let lines: String = found.items.iter().map(line).collect();
    bail!("several operations match; give the sender and the ID of one:{lines}{more}")
}

fn words(trace: &Trace) -> String {
    let mut text = String::new();
    for Named { sender, id } in &trace.caused_by {
        let _ = writeln!(text, "Caused by {} from {}", inert(id), inert(sender));
    }
    for (depth, node) in trace.root.walk() {
        for line in lines(node) {
            let _ = writeln!(text, "{}{}", "    ".repeat(depth), inert(&line));
        }
    }
    text.push('\n');
    for it in &trace.stuck {
        let what = if it.needs_decision { "needs a decision" } else { "waits" };
        let line = format!("{} {what} at {} ({}): {}", it.id, it.service, it.state, it.meaning);
        let _ = writeln!(text, "{}", inert(&line));
    }
    if trace.stuck.is_empty() {
        text += match trace.is_cut() {
            true => "Nothing is stuck in the part that is shown.\n",
            false => "Nothing is stuck.\n",
        };
    }
    text
}

fn lines(node: &Node) -> Vec<String> {
    let record = |it: &Reception| it.record.map(|key| format!("error record {key} there"));
    let facts = joined([
        node.kind.clone(),
        (!node.sender.is_empty()).then(|| format!("from {}", node.sender)),
        node.enqueued_at.map(time),
        node.via.clone().filter(|via| via != "handler").map(|via| format!("by {via}")),
        node.erased.then(|| "erased".to_owned()),
    ]);
    let mut lines = vec![format!("{}  {facts}", node.id)];
    for delivery in &node.deliveries {
        let is_over = !matches!(&*delivery.state, "pending" | "sent");
        let took = delivery.changed_at.zip(node.enqueued_at).filter(|_| is_over);
        let facts = joined([
            Some(delivery.state.clone()),
            delivery.reason.clone(),
            Some(counted(delivery.attempts.len(), "attempt", "attempts")),
            took.map(|(end, start)| format!("after {:.3}s", (end - start).as_seconds_f64())),
            delivery.result.0.as_ref().map(|result| format!("result {}", gist(result.get()))),
            node.reception(delivery).and_then(record),
        ]);
        let destination = delivery.destination.as_deref().unwrap_or("no destination yet");
        lines.push(format!("  -> {destination}: {facts}"));
    }
    for it in node.other_receptions() {
        let result = it.result.0.as_ref().map(|result| format!("result {}", gist(result.get())));
        let facts = joined([Some(it.state.clone()), it.at.map(time), result, record(it)]);
        lines.push(format!("  -> {}: {facts}", it.receiver));
    }
    lines.extend(node.cut.iter().map(|cut| format!("  !  {cut}")));
    lines
}

fn gist(result: &str) -> String {
    onceward_protocol::text::storable(result, 200)
}
