//! `onceward serve`.

use anyhow::{Context as _, Result};
use clap::Args;
use onceward_console::{App, DEFAULT_ADDRESS, PublicUrl, Service};
use tokio::net::TcpListener;

use crate::context::Context;
use crate::exit::Usage;
use crate::fleet::FleetOption;
use crate::signals;

#[derive(Args)]
#[command(after_help = "Example:
  onceward token create on-call --role operator
  onceward token link on-call
  onceward serve")]
pub(crate) struct Serve {
    /// Where to listen. It speaks plain HTTP, so put any address but loopback behind TLS
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// Where browsers reach it through a proxy, such as https://billing-console.example
    #[arg(long, value_name = "URL", env = "ONCEWARD_PUBLIC_URL")]
    public_url: Option<PublicUrl>,
    #[command(flatten)]
    fleet: FleetOption,
}

impl Serve {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let shutdown = signals::shutdown()?;
        let app = match self.fleet.load(context)? {
            Some(fleet) => {
                let services = fleet.iter().map(|it| service(&it.context, it.has_fleet_tokens));
                App::fleet(services.collect::<Result<_>>()?, self.public_url)
            }
            None => App::new(service(context, false)?, self.public_url),
        };
        let listener = TcpListener::bind(&self.listen).await.with_context(|| {
            Usage(format!("cannot listen on {}; give a free HOST:PORT with --listen", self.listen))
        })?;
        Ok(onceward_console::run(app, listener, shutdown).await?)
    }
}

fn service(context: &Context<'_>, has_fleet_tokens: bool) -> Result<Service> {
    Ok(Service {
        name: context.scope().map(Into::into),
        database: context.database()?,
        listens: context.config.listens()?,
        queues: context.queue_counter(),
        has_fleet_tokens,
    })
}
