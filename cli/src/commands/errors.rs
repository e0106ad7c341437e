//! `onceward errors`: the error store.

mod replay;
mod view;

use std::io::Write;

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand};
use onceward_consumer::admin::records::{self, Filter, StateFilter};
use onceward_protocol::receipt::Reason;
use sqlx::PgConnection;

use crate::context::Context;
use crate::options::{Limit, Moment, one_of, resolve};

#[derive(Subcommand)]
pub(crate) enum Errors {
    /// List records, newest first
    #[command(after_help = "Example:\n  onceward errors list --reason handler_error --since 2h")]
    List {
        #[command(flatten)]
        limit: Limit,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Show a record with its properties, headers and every failure
    Show {
        /// The record's key
        key: i64,
    },
    /// Write a record's original bytes, and nothing else, to standard output
    Body {
        /// The record's key
        key: i64,
    },
    /// Have the running consumers put records through the inbox again
    Replay(replay::Replay),
}

#[derive(Args)]
#[command(next_help_heading = "Filters")]
#[group(id = "filters")]
pub(crate) struct FilterArgs {
    /// In this state [default: open]
    #[arg(long, value_parser = one_of::<StateFilter>())]
    state: Option<StateFilter>,
    /// Of this type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// Whose latest failure had this reason
    #[arg(long, value_parser = one_of::<Reason>())]
    reason: Option<Reason>,
    /// In this group of records with one cause
    #[arg(long)]
    group: Option<String>,
    /// From this sender
    #[arg(long, value_name = "NAME")]
    sender: Option<String>,
    /// Sent to this receiver [default: the service]
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
    /// Last failed since then: 2h, 2026-09-01 or 2026-09-01T10:00:00Z
    #[arg(long, value_name = "TIME")]
    since: Option<Moment>,
    /// Last failed before then
    #[arg(long, value_name = "TIME")]
    until: Option<Moment>,
    /// With this text in the ID, the error or the body
    #[arg(long, value_name = "TEXT")]
    contains: Option<String>,
}

impl FilterArgs {
    async fn resolve(self, context: &Context<'_>, db: &mut PgConnection) -> Result<Filter> {
        Ok(Filter {
            receiver: self.to.or(context.scope().map(Into::into)),
            state: self.state.unwrap_or_default(),
            sender: self.sender,
            kind: self.kind,
            reason: self.reason,
            group: self.group,
            since: resolve(db, self.since).await?,
            until: resolve(db, self.until).await?,
            contains: self.contains,
            ..Filter::default()
        })
    }
}

impl Errors {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let db = &mut context.connect().await?;
        match self {
            Self::List { limit, filter } => {
                let filter = filter.resolve(context, db).await?;
                context
                    .out
                    .list(&limit, async |before, size| {
                        records::list(db, &filter, before, size).await
                    })
                    .await
            }
            Self::Show { key } => {
                let record = records::show(db, context.scope(), key)
                    .await?
                    .with_context(|| no_record(key))?;
                context.out.show(&record, || view::words(&record))
            }
            Self::Body { key } => {
                let message = records::message(db, context.scope(), key)
                    .await?
                    .with_context(|| no_record(key))?;
                let mut stdout = std::io::stdout();
                stdout.write_all(&message.body)?;
                Ok(stdout.flush()?)
            }
            Self::Replay(replay) => replay.run(context, db).await,
        }
    }
}

fn no_record(key: i64) -> String {
    format!("there is no error record {key} here; `onceward errors list` shows the keys")
}
