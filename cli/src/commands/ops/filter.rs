//! The arguments that choose operations and their deliveries.

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;
use onceward_admin::operations::{self, Filter};
use onceward_protocol::rule::State;
use sqlx::PgConnection;

use crate::context::Context;
use crate::options::{Moment, one_of, resolve};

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
    /// With this text in the ID, the payload, the headers, a result or an error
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
