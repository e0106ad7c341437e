//! `onceward send`.

mod lines;
mod repeats;

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Args;
use onceward_admin::values::Span;
use onceward_producer::{Enqueued, Operation, Outbox};
use serde_json::json;
use sqlx::Connection;

use self::repeats::{BEGIN, Repeats};
use super::waiting::{self, Wait};
use crate::context::Context;
use crate::input;

const EXAMPLES: &str = r#"Examples:
  echo '{"total": 12}' | onceward send order.submit order-014
  echo '{"total": 12}' | onceward send order.submit order-014 --wait --timeout 30s
  echo '{"type": "order.submit", "id": "order-015", "payload": {"total": 7}}' | onceward send --lines -"#;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Send {
    /// The operation's type
    #[arg(value_name = "TYPE", required_unless_present = "lines")]
    kind: Option<String>,
    /// Its ID. Sending the same ID and bytes again adds nothing
    #[arg(required_unless_present = "lines")]
    id: Option<String>,
    /// Its payload, byte for byte [default: standard input]
    file: Option<PathBuf>,
    /// Keep it in order with others that have this key
    #[arg(long, value_name = "KEY")]
    ordering_key: Option<String>,
    /// Send it no sooner than this long from now
    #[arg(long, value_name = "DURATION")]
    delay: Option<Span>,
    /// The payload's media type
    #[arg(long, value_name = "MEDIA_TYPE", default_value = "application/json")]
    content_type: String,
    /// Take the payload's bytes as they are, even if empty or in UTF-16
    #[arg(long)]
    raw: bool,
    /// Enqueue a file of {"type", "id", "payload"} objects, as JSON Lines or an array, in one transaction
    #[arg(long, value_name = "FILE", conflicts_with_all = ["kind", "ordering_key", "delay", "content_type", "raw", "wait"])]
    lines: Option<PathBuf>,
    /// With --lines: commit after every N operations, and not only at the end
    #[arg(long, value_name = "N", conflicts_with = "kind", value_parser = clap::value_parser!(u64).range(1..))]
    commit_every: Option<u64>,
    #[command(flatten)]
    wait: Wait,
}

impl Send {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        if let Some(file) = &self.lines {
            return lines::run(context, file, self.commit_every).await;
        }
        let (kind, id) = (self.kind.unwrap_or_default(), self.id.unwrap_or_default());
        let (outbox, mut db) = (Outbox::new(context.service()?), context.reach_any().await?);
        let is_json = input::is_json(&self.content_type);
        let payload = input::payload(self.file.as_deref(), is_json, self.raw)?;
        let mut operation = Operation::bytes(kind, &id, payload).content_type(self.content_type);
        if let Some(key) = self.ordering_key {
            operation = operation.ordering_key(key);
        }
        if let Some(delay) = self.delay {
            operation = operation.delay(delay.0);
        }
        self.wait.check_rights(&outbox, &mut db, &id).await?;
        let mut tx = db.begin_with(BEGIN).await?;
        let mut repeats = Repeats::default();
        if is_json && !self.raw {
            repeats.find(&outbox, &mut tx, std::slice::from_mut(&mut operation)).await?;
        }
        let enqueued = outbox.enqueue(&mut tx, operation).await.map_err(anyhow::Error::from);
        repeats.report(enqueued.as_ref().err());
        let is_new = enqueued? == Enqueued::New;
        tx.commit().await?;
        drop(db);

        let mut report = json!({"new": u8::from(is_new), "repeated": u8::from(!is_new)});
        let mut words = match is_new {
            true => format!("Enqueued {id}."),
            false => format!("{id} was already enqueued with this payload. Nothing was added."),
        };
        let progress = self.wait.until_settled(context, context.service()?, &id).await;
        let progress =
            progress.with_context(|| format!("{id} is enqueued, but the wait for it failed"))?;
        if let Some(progress) = &progress {
            report["state"] = json!(progress.state());
            report["deliveries"] = json!(progress.deliveries());
            words = format!("{words}\n{}", waiting::words(progress));
        }
        context.out.show(&report, || words)?;
        progress.as_ref().map_or(Ok(()), waiting::verdict)
    }
}
