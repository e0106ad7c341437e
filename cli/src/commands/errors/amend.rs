//! `onceward errors amend`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use onceward_admin::explain::ORDER_NO_LONGER_HOLDS;
use onceward_admin::records::{self, Amendment};
use sqlx::PgConnection;

use crate::context::Context;
use crate::input;
use crate::options::Decide;

#[derive(Args)]
#[command(
    after_help = "Example:\n  onceward errors body 17 > order.json && edit order.json\n  onceward errors amend 17 order-014/rev-2 order.json"
)]
pub(crate) struct Amend {
    /// The record to discard
    #[arg(value_parser = super::filter::key)]
    key: i64,
    /// The ID of the corrected operation
    new_id: String,
    /// Its payload [default: standard input]
    file: Option<PathBuf>,
    /// Keep the original payload, for example if the message only lacks an ID
    #[arg(long, conflicts_with = "file")]
    keep_body: bool,
    /// Its type, if that was wrong too
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// Take the payload's bytes as they are, even if empty or in UTF-16
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    decide: Decide,
}

impl Amend {
    pub(super) async fn run(self, context: &Context<'_>, db: &mut PgConnection) -> Result<()> {
        let Self { key, new_id, decide, .. } = self;
        let body = (!self.keep_body)
            .then(|| input::payload(self.file.as_deref(), true, self.raw))
            .transpose()?;
        let amendment = Amendment {
            id: new_id.clone(),
            kind: self.kind,
            body,
            listens: context.config.listens()?,
        };
        let amended = records::amend(
            db,
            context.scope(),
            key,
            amendment,
            &decide.signature()?,
            decide.dry_run,
        )
        .await?;
        eprintln!("{ORDER_NO_LONGER_HOLDS}");
        context.out.show(&amended, || match amended.key {
            None => format!("Would discard record {key}, and apply {new_id} in its place."),
            Some(new_key) => format!("Discarded record {key}. A running consumer applies {new_id}, record {new_key}, in its place."),
        })
    }
}
