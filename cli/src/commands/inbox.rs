//! `onceward inbox`: what a service has received.

use anyhow::Result;
use clap::Subcommand;
use onceward_admin::explain::ORDER_NO_LONGER_HOLDS;
use onceward_admin::inbox::{self, OperationAt};

use crate::context::Context;
use crate::options::Decide;
use crate::output::{fields, joined, time};

#[derive(Subcommand)]
pub(crate) enum Inbox {
    /// Show where an operation stands here, without changing anything
    Show {
        /// The service that sent it; '' for a publisher that did not name itself
        sender: String,
        /// The operation's ID
        id: String,
    },
    /// Forget a wrong rejection, so that the handler runs when the message next arrives. If the sender uses Onceward, run `ops reopen` there instead
    Reopen {
        /// The service that sent it
        sender: String,
        /// The operation's ID
        id: String,
        #[command(flatten)]
        decide: Decide,
    },
}

impl Inbox {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        match self {
            Self::Show { sender, id } => show(context, &sender, &id).await,
            Self::Reopen { sender, id, decide } => reopen(context, &sender, &id, &decide).await,
        }
    }
}

async fn reopen(context: &Context<'_>, sender: &str, id: &str, decide: &Decide) -> Result<()> {
    let (mut db, dry_run) = (context.connect().await?, decide.dry_run);
    let operation =
        OperationAt { service: context.service()?.into(), sender: sender.into(), id: id.into() };
    let reopened = inbox::reopen(&mut db, &operation, &decide.signature()?, dry_run).await?;
    eprintln!("{ORDER_NO_LONGER_HOLDS}");
    context.out.show(&reopened, || match dry_run {
        true => format!("Would reopen {id}."),
        false => format!("Reopened {id}. It runs when it is published again; at an Onceward sender, use `ops reopen`."),
    })
}

async fn show(context: &Context<'_>, sender: &str, id: &str) -> Result<()> {
    let standing =
        inbox::show(&mut context.connect().await?, context.service()?, sender, id).await?;
    context.out.show(&standing, || {
        let cut = if standing.result_cut { " (cut)" } else { "" };
        let records: Vec<String> =
            standing.errors.iter().map(|key| format!("onceward errors show {key}")).collect();
        let forgotten = standing.purged_up_to.filter(|_| standing.kind.is_none());
        fields([
            (
                "State",
                Some(joined([
                    Some(standing.state.to_string()),
                    standing.reason.map(|reason| reason.to_string()),
                ])),
            ),
            ("Type", standing.kind.clone()),
            ("SHA-256", standing.sha256.map(|hash| hash.to_string())),
            ("Result", standing.result.as_ref().map(|result| format!("{result}{cut}"))),
            ("Error", standing.error.clone()),
            ("See", Some(records.join("\n"))),
            (
                "Note",
                forgotten
                    .map(|at| format!("operations first sent up to {} have been purged", time(at))),
            ),
        ])
    })
}
