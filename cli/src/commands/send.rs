//! `onceward send`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use onceward_producer::{Enqueued, Operation, Outbox};
use onceward_protocol::identity::MAX_PAYLOAD_BYTES;
use serde_json::json;
use sqlx::Connection;

use crate::config::Span;
use crate::context::Context;
use crate::exit::usage;

#[derive(Args)]
#[command(after_help = "Example:\n  echo '{\"total\": 12}' | onceward send order.submit order-014")]
pub(crate) struct Send {
    /// The operation's type
    #[arg(value_name = "TYPE")]
    kind: String,
    /// Its ID. Sending the same ID and bytes again adds nothing
    id: String,
    /// Its payload, byte for byte [default: standard input]
    file: Option<PathBuf>,
    /// Keep it in order with others that have this key
    #[arg(long, value_name = "KEY")]
    ordering_key: Option<String>,
    /// Send it no sooner than this long from now
    #[arg(long, value_name = "DURATION")]
    delay: Option<Span>,
    /// The payload's media type
    #[arg(long, value_name = "TYPE", default_value = "application/json")]
    content_type: String,
}

impl Send {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (outbox, mut db) = (Outbox::new(context.service()?), context.connect().await?);
        let payload = read_payload(self.file.as_deref())?;
        let mut operation =
            Operation::bytes(self.kind, &self.id, payload).content_type(self.content_type);
        if let Some(key) = self.ordering_key {
            operation = operation.ordering_key(key);
        }
        if let Some(delay) = self.delay {
            operation = operation.delay(delay.0);
        }
        let mut tx = db.begin().await?;
        let is_new = outbox.enqueue(&mut tx, operation).await? == Enqueued::New;
        tx.commit().await?;
        context.out.show(&json!({"new": u8::from(is_new), "repeated": u8::from(!is_new)}), || {
            match is_new {
                true => format!("Enqueued {}.", self.id),
                false => {
                    format!("{} was already enqueued with these bytes. Nothing was added.", self.id)
                }
            }
        })
    }
}

/// Reads a file, or standard input, but no further than it takes to see that it is too large.
pub(crate) fn read_payload(file: Option<&Path>) -> Result<Vec<u8>> {
    let file = file.filter(|file| *file != Path::new("-"));
    let unreadable = |error| {
        usage(format!("cannot read {}: {error}", file.unwrap_or(Path::new("the input")).display()))
    };
    let source: Box<dyn Read> = match file {
        Some(file) => Box::new(File::open(file).map_err(unreadable)?),
        None => Box::new(std::io::stdin()),
    };
    let mut payload = Vec::new();
    source.take(MAX_PAYLOAD_BYTES as u64 + 1).read_to_end(&mut payload).map_err(unreadable)?;
    ensure!(
        payload.len() <= MAX_PAYLOAD_BYTES,
        "the payload is over the limit of {MAX_PAYLOAD_BYTES} bytes (8 MiB); send a reference to the data"
    );
    Ok(payload)
}
