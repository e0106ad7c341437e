//! `onceward ops`: what a service has sent.

mod compensate;
mod decide;
pub(crate) mod view;

use std::time::Duration;

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;
use clap::{Args, Subcommand};
use onceward_producer::admin::decisions::{OperatorCommand, Resolution};
use onceward_producer::admin::operations::{self, Filter, Operation};
use onceward_protocol::rule::State;
use sqlx::PgConnection;

use crate::config::Rate;
use crate::context::Context;
use crate::exit::usage;
use crate::options::{Limit, Moment, one_of, resolve};

#[derive(Subcommand)]
pub(crate) enum Ops {
    /// List operations, newest first
    #[command(after_help = "Example:\n  onceward ops list --state failed,uncertain --since 2h")]
    List {
        #[command(flatten)]
        limit: Limit,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Show an operation with every attempt, check and decision
    Show {
        /// The operation's ID
        id: String,
    },
    /// Send stopped deliveries again, with the same ID and bytes and a new budget
    #[command(
        after_help = "Examples:\n  onceward ops replay order-014 --wait\n  onceward ops replay --all --to billing --state failed"
    )]
    Replay {
        /// With --all: also those that may have been applied where a repeat would not be noticed
        #[arg(long)]
        force: bool,
        /// At most this many, such as 50/s
        #[arg(long)]
        rate: Option<Rate>,
        #[command(flatten)]
        deliveries: decide::Deliveries,
    },
    /// Say what became of deliveries. A receiver is first asked never to apply them
    #[command(
        after_help = "Example:\n  onceward ops resolve charge-17 --as applied --note 'seen in the provider dashboard'"
    )]
    Resolve {
        /// `applied` if the effect is there or was made by hand, else `cancelled`
        #[arg(long = "as", value_name = "OUTCOME", value_parser = one_of::<Resolution>())]
        resolution: Resolution,
        /// Do not wait for the receiver. The result is labelled unverified
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        deliveries: decide::Deliveries,
    },
    /// Make sure that deliveries are never applied, where that can still be made sure
    #[command(
        after_help = "Example:\n  onceward ops cancel --all --type newsletter.send --state pending"
    )]
    Cancel(decide::Deliveries),
    /// Send a wrongly rejected delivery again
    Reopen(decide::Deliveries),
    /// Enqueue an operation that makes up for another, linked to it
    Compensate(compensate::Compensate),
}

#[derive(Args)]
#[command(next_help_heading = "Filters")]
#[group(id = "filters")]
pub(crate) struct FilterArgs {
    /// Of this type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// With a delivery in one of these states
    #[arg(long, value_delimiter = ',', value_parser = one_of::<State>())]
    state: Vec<State>,
    /// With a delivery that waits or has stopped for this reason, as `status` names it
    #[arg(long, hide_possible_values = true, value_parser = PossibleValuesParser::new(operations::reasons()))]
    reason: Option<String>,
    /// With a delivery to this destination
    #[arg(long, value_name = "DESTINATION")]
    to: Option<String>,
    /// From this sender [default: the service]
    #[arg(long, value_name = "NAME")]
    sender: Option<String>,
    /// Enqueued since then: 2h, 2026-09-01 or 2026-09-01T10:00:00Z
    #[arg(long, value_name = "TIME")]
    since: Option<Moment>,
    /// Enqueued before then
    #[arg(long, value_name = "TIME")]
    until: Option<Moment>,
    /// With this text in the ID or the payload
    #[arg(long, value_name = "TEXT")]
    contains: Option<String>,
}

impl FilterArgs {
    async fn resolve(self, context: &Context<'_>, db: &mut PgConnection) -> Result<Filter> {
        Ok(Filter {
            sender: self.sender.or(context.scope().map(Into::into)),
            ids: Vec::new(),
            kind: self.kind,
            states: self.state,
            reason: self.reason,
            destination: self.to,
            since: resolve(db, self.since).await?,
            until: resolve(db, self.until).await?,
            contains: self.contains,
        })
    }
}

impl Ops {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let db = &mut context.connect().await?;
        match self {
            Self::List { limit, filter } => {
                let filter = filter.resolve(context, db).await?;
                context
                    .out
                    .list(&limit, async |before, size| {
                        operations::list(db, &filter, before, size).await
                    })
                    .await
            }
            Self::Show { id } => {
                let operation = find(db, context.scope(), &id).await?;
                context.out.show(&operation, || view::words(&operation))
            }
            Self::Replay { force, rate, deliveries } => {
                // Whoever names an operation has looked at it.
                let order = OperatorCommand::Replay { despite_risk: force || !deliveries.all };
                deliveries
                    .decide(context, db, order, rate.map(Rate::spacing).unwrap_or_default())
                    .await
            }
            Self::Resolve { resolution, force, deliveries } => {
                deliveries
                    .decide(
                        context,
                        db,
                        OperatorCommand::Resolve { resolution, force },
                        Duration::ZERO,
                    )
                    .await
            }
            Self::Cancel(deliveries) => {
                deliveries.decide(context, db, OperatorCommand::Cancel, Duration::ZERO).await
            }
            Self::Reopen(deliveries) => {
                deliveries.decide(context, db, OperatorCommand::Reopen, Duration::ZERO).await
            }
            Self::Compensate(compensate) => compensate.run(context, db).await,
        }
    }
}

pub(crate) async fn find(
    db: &mut PgConnection,
    sender: Option<&str>,
    id: &str,
) -> Result<Operation> {
    let filter =
        Filter { sender: sender.map(Into::into), ids: vec![id.to_owned()], ..Filter::default() };
    let mut found = operations::list(db, &filter, None, 2).await?;
    match (found.pop(), found.pop()) {
        (Some(only), None) => Ok(only),
        (Some(a), Some(b)) => Err(usage(format!(
            "{} and {} both have the ID {id:?}; choose with --service",
            a.sender, b.sender
        ))),
        (None, _) => bail!(
            "{} has no operation {id:?}; it was never committed, or has been purged",
            sender.unwrap_or("this database")
        ),
    }
}
