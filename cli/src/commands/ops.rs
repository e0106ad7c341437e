//! `onceward ops`: what a service has sent.

mod compensate;
mod decide;
mod filter;
pub(crate) mod view;

use anyhow::Result;
use clap::Subcommand;
use onceward_admin::bulk::{DeliveryAction, Resolution};
use onceward_admin::operations;
use onceward_admin::values::Rate;

use self::filter::FilterArgs;
use super::waiting::{self, Wait};
use crate::context::Context;
use crate::options::{Limit, one_of};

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
        #[command(flatten)]
        wait: Wait,
    },
    /// Send stopped deliveries again with the same ID and bytes. Their attempts and deadline start afresh
    #[command(
        after_help = "Examples:\n  onceward ops replay order-014 --wait\n  onceward ops replay --all --to billing --state failed"
    )]
    Replay {
        /// With --all: also replay those that may have been applied, and whose destination would not notice a repeat
        #[arg(long)]
        force: bool,
        /// Replay no faster than this, such as 50/s
        #[arg(long)]
        rate: Option<Rate>,
        #[command(flatten)]
        deliveries: decide::Deliveries,
    },
    /// Record what became of deliveries, or correct a wrong rejection. A receiver that may still have the message is first asked never to apply it
    #[command(
        after_help = "Examples:\n  onceward ops resolve charge-17 --as applied --note 'seen in the provider dashboard'\n  onceward ops resolve charge-18 --as applied --note 'shown as rejected, but the card was charged'"
    )]
    Resolve {
        /// `applied` if the effect is there or was made by hand, else `cancelled`
        #[arg(long = "as", value_name = "OUTCOME", value_parser = one_of::<Resolution>())]
        resolution: Resolution,
        /// Do not wait for the receiver. The result is labelled unverified
        #[arg(long)]
        force: bool,
        /// With --as applied and one ID: the result that you found, which `on_outcome` gets too
        #[arg(long, value_name = "JSON", allow_negative_numbers = true)]
        result: Option<String>,
        #[command(flatten)]
        deliveries: decide::Deliveries,
    },
    /// Stop deliveries for good, unless it is too late for that
    #[command(
        after_help = "Example:\n  onceward ops cancel --all --type newsletter.send --state pending"
    )]
    Cancel(decide::Deliveries),
    /// Send a wrongly rejected delivery again
    Reopen(decide::Deliveries),
    /// Enqueue an operation that makes up for another, such as a refund, and link the two
    Compensate(compensate::Compensate),
}

impl Ops {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let db = &mut context.connect_to_list().await?;
        match self {
            Self::List { limit, filter } => {
                let filter = filter.resolve(context, db).await?;
                context
                    .out
                    .list(limit.limit, async |before, size| {
                        operations::list(db, &filter, before, size).await
                    })
                    .await
            }
            Self::Show { id, wait } => {
                let mut operation = operations::find(db, context.scope(), &id).await?;
                let progress = wait.until_settled(context, &operation.sender, &id).await?;
                if progress.is_some() {
                    operation = operations::find(db, Some(&operation.sender), &id).await?;
                }
                context.out.show(&operation, || view::words(&operation))?;
                progress.as_ref().map_or(Ok(()), waiting::verdict)
            }
            Self::Replay { force, rate, deliveries } => {
                // IDs that were typed one by one count as checked, however many there are.
                let force = force || !deliveries.all;
                deliveries.decide(context, db, DeliveryAction::Replay { rate, force }).await
            }
            Self::Resolve { resolution, force, result, mut deliveries } => {
                deliveries.found = result;
                deliveries.decide(context, db, DeliveryAction::Resolve { resolution, force }).await
            }
            Self::Cancel(deliveries) => {
                deliveries.decide(context, db, DeliveryAction::Cancel).await
            }
            Self::Reopen(deliveries) => {
                deliveries.decide(context, db, DeliveryAction::Reopen).await
            }
            Self::Compensate(compensate) => compensate.run(context, db).await,
        }
    }
}
