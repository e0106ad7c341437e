//! `onceward inbox`: what a service has received.

use anyhow::Result;
use clap::{Args, Subcommand};
use onceward_admin::explain::ORDER_NO_LONGER_HOLDS;
use onceward_admin::inbox::{self, Filter, OperationAt, Received};

use crate::context::Context;
use crate::options::{Decide, Limit, Moment, resolve};
use crate::output::{Listed, fields, joined, time};

#[derive(Subcommand)]
pub(crate) enum Inbox {
    /// List what has been settled here, newest first
    List(List),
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
            Self::List(list) => list.run(context).await,
            Self::Show { sender, id } => show(context, &sender, &id).await,
            Self::Reopen { sender, id, decide } => reopen(context, &sender, &id, &decide).await,
        }
    }
}

#[derive(Args)]
pub(crate) struct List {
    #[command(flatten)]
    limit: Limit,
    /// Of this type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// In this state
    #[arg(long, value_parser = inbox::STATES)]
    state: Option<String>,
    /// From this sender
    #[arg(long, value_name = "NAME")]
    sender: Option<String>,
    /// Settled since then: 2h, 2026-09-01 or 2026-09-01T10:00:00Z
    #[arg(long, value_name = "TIME")]
    since: Option<Moment>,
    /// Settled before then
    #[arg(long, value_name = "TIME")]
    until: Option<Moment>,
    /// With this text in the ID or the result
    #[arg(long, value_name = "TEXT")]
    contains: Option<String>,
}

impl List {
    async fn run(self, context: &Context<'_>) -> Result<()> {
        let Self { limit, kind, state, sender, since, until, contains } = self;
        let (db, receiver) =
            (&mut context.connect_to_list().await?, context.scope().map(Into::into));
        let (since, until) = (resolve(db, since).await?, resolve(db, until).await?);
        let filter = Filter { receiver, sender, kind, state, since, until, contains };
        let page = async |before, size| inbox::list(db, &filter, before, size).await;
        context.out.list(limit.limit, page).await
    }
}

impl Listed for Received {
    const COLUMNS: &[&str] = &["ID", "TYPE", "SENDER", "STATE", "SETTLED", "RESULT"];

    fn key(&self) -> i64 {
        self.position()
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let result = self.result.0.as_ref().map(ToString::to_string).unwrap_or_default();
        let cells =
            [&self.id, &self.kind, &self.sender, &self.state, &time(self.settled_at), &result];
        vec![cells.map(String::clone).to_vec()]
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
