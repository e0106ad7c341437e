//! `onceward inbox`: what a service has received.

use anyhow::Result;
use clap::Subcommand;
use onceward_consumer::admin::inbox;

use crate::context::Context;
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
}

impl Inbox {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let Self::Show { sender, id } = self;
        let standing =
            inbox::show(&mut context.connect().await?, context.service()?, &sender, &id).await?;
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
                    forgotten.map(|at| {
                        format!("operations first sent up to {} have been purged", time(at))
                    }),
                ),
            ])
        })
    }
}
