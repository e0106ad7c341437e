//! `onceward serve`.

use anyhow::{Context as _, Result};
use clap::Args;
use onceward_console::{App, DEFAULT_ADDRESS, PublicUrl};
use tokio::net::TcpListener;

use crate::context::Context;
use crate::exit::Usage;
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
}

impl Serve {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let shutdown = signals::shutdown()?;
        let app = App::new(
            &context.database()?,
            context.scope(),
            self.public_url,
            context.config.listens()?,
        );
        let listener = TcpListener::bind(&self.listen).await.with_context(|| {
            Usage(format!("cannot listen on {}; give a free HOST:PORT with --listen", self.listen))
        })?;
        Ok(onceward_console::run(app, listener, shutdown).await?)
    }
}
