//! `onceward errors`: the error store.

mod amend;
mod decide;
mod filter;
mod transfer;
mod view;

use std::io::Write;

use anyhow::Result;
use clap::Subcommand;
use onceward_admin::bulk::RecordAction;
use onceward_admin::records::{self, Filter, StateFilter};
use onceward_admin::values::Rate;

use self::filter::{FilterArgs, key};
use crate::context::Context;
use crate::options::Limit;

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
    /// Count records by cause, largest group first
    #[command(
        after_help = "Example:\n  onceward errors groups && onceward errors replay --all --group 3fa2c91b07"
    )]
    Groups {
        /// The most groups to print
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(i64).range(1..))]
        limit: i64,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Show a record with its properties, headers and every failure
    Show {
        /// The record's key
        #[arg(value_parser = key)]
        key: i64,
    },
    /// Write a record's original bytes, and nothing else, to standard output
    Body {
        /// The record's key
        #[arg(value_parser = key)]
        key: i64,
    },
    /// Have the running consumers put records through the inbox again
    #[command(
        after_help = "Examples:\n  onceward errors replay 17 --wait\n  onceward errors replay --all --type order.submit --rate 50/s"
    )]
    Replay {
        /// Replay no faster than this, such as 50/s. The consumers keep to it after this command has ended
        #[arg(long)]
        rate: Option<Rate>,
        /// Wait until all have run, and exit 1 if any failed again
        #[arg(long)]
        wait: bool,
        #[command(flatten)]
        records: decide::Records,
    },
    /// Give up on records. They are kept but never applied, even if they arrive again, and their senders cancel them
    #[command(after_help = "Example:\n  onceward errors discard 17 --note 'a test order'")]
    Discard(decide::Records),
    /// Undo a discard, so that the record can be replayed
    Restore(decide::Records),
    /// Discard a record, and apply a corrected copy under a new ID
    Amend(amend::Amend),
    /// Write complete records, with their bodies, as JSON Lines
    #[command(after_help = "Example:\n  onceward errors export --state all > errors.jsonl")]
    Export {
        /// Only these records, whatever their state
        #[arg(value_name = "KEY", value_parser = key)]
        keys: Vec<i64>,
        /// Every record that matches the filters, which is the default
        #[arg(long, conflicts_with = "keys")]
        all: bool,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Move the messages of an existing dead-letter queue into the error store
    Import(transfer::Import),
}

impl Errors {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let db = &mut context.connect_to_list().await?;
        match self {
            Self::List { limit, filter } => {
                let filter = filter.resolve(context, db).await?;
                context
                    .out
                    .list(limit.limit, async |before, size| {
                        records::list(db, &filter, before, size).await
                    })
                    .await
            }
            Self::Show { key } => {
                let record = records::find(db, context.scope(), key).await?;
                context.out.show(&record, || view::words(&record))
            }
            Self::Body { key } => {
                let message = records::message(db, context.scope(), key).await?;
                let mut stdout = std::io::stdout();
                stdout.write_all(&message.body)?;
                Ok(stdout.flush()?)
            }
            Self::Groups { limit, filter } => {
                let filter = filter.resolve(context, db).await?;
                context.out.rows(&records::groups(db, &filter, limit).await?)
            }
            Self::Replay { rate, wait, records } => {
                records.decide(context, db, RecordAction::Replay { rate }, wait).await
            }
            Self::Discard(records) => {
                records.decide(context, db, RecordAction::Discard, false).await
            }
            Self::Restore(records) => {
                records.decide(context, db, RecordAction::Restore, false).await
            }
            Self::Amend(amend) => amend.run(context, db).await,
            Self::Export { keys, mut filter, .. } => {
                filter.state = filter.state.or((!keys.is_empty()).then_some(StateFilter::All));
                let filter = Filter { keys, ..filter.resolve(context, db).await? };
                transfer::export(db, filter).await
            }
            Self::Import(import) => import.run(context, db).await,
        }
    }
}
