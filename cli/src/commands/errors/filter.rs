//! The arguments that choose error records.

use anyhow::Result;
use clap::Args;
use onceward_admin::records::{Filter, StateFilter};
use onceward_protocol::receipt::Reason;
use sqlx::PgConnection;

use crate::context::Context;
use crate::options::{Moment, one_of, resolve};

#[derive(Args)]
#[command(next_help_heading = "Filters")]
#[group(id = "filters")]
pub(crate) struct FilterArgs {
    /// In this state [default: open]
    #[arg(long, value_parser = one_of::<StateFilter>())]
    pub(super) state: Option<StateFilter>,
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
    /// With this text in the ID, an error, the headers or the body
    #[arg(long, value_name = "TEXT")]
    contains: Option<String>,
}

impl FilterArgs {
    pub(super) async fn resolve(
        self,
        context: &Context<'_>,
        db: &mut PgConnection,
    ) -> Result<Filter> {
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

pub(super) fn key(text: &str) -> Result<i64, &'static str> {
    text.parse().map_err(|_| {
        "a record's key is the number in the first column of `onceward errors list`; to find the record of an operation, run that with --contains ID"
    })
}
