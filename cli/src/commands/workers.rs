//! `onceward relay` and `onceward consume`.

use anyhow::Result;
use clap::Args;
use onceward_runtime::Health;

use crate::config::Secrets;
use crate::context::Context;
use crate::exit::usage;
use crate::{probes, signals};

/// Workers detach each connection from the pool, so its size limits nothing but how many can be
/// opened at once. It is large so that it never limits `concurrency`.
const POOL_SIZE: u32 = 1000;

#[derive(Args)]
pub(crate) struct Worker {
    /// Serve /healthz, /readyz, /livez and /metrics here, such as 127.0.0.1:9464
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

impl Worker {
    pub(crate) async fn relay(self, context: &Context<'_>) -> Result<()> {
        let (shutdown, config) = (signals::shutdown()?, &context.config);
        if !config.sends() {
            return Err(usage(
                "the relay has nothing to send: add a [send.\"TYPE\"] table to onceward.toml",
            ));
        }
        let relay = config.relay(context.service()?, context.pool(POOL_SIZE)?, Secrets::Read)?;
        let amqp_url = if config.needs_broker_to_send() { context.amqp_url()? } else { "" };
        self.serve(context.service()?, "relay", relay.health()).await?;
        Ok(relay.run(amqp_url, shutdown).await?)
    }

    pub(crate) async fn consume(self, context: &Context<'_>) -> Result<()> {
        let (shutdown, config) = (signals::shutdown()?, &context.config);
        if !config.receives() && !config.has_app() {
            return Err(usage(
                "the consumer has no handler: add a [receive.\"TYPE\"] table, or an [app], to onceward.toml",
            ));
        }
        let consumer = config.consumer(context.service()?, context.pool(POOL_SIZE)?)?;
        self.serve(context.service()?, "consumer", consumer.health()).await?;
        Ok(consumer.run(context.amqp_url()?, shutdown).await?)
    }

    async fn serve(&self, service: &str, role: &'static str, health: Health) -> Result<()> {
        match &self.listen {
            Some(address) => probes::serve(address, service, role, health).await,
            None => Ok(()),
        }
    }
}
