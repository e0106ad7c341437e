//! `onceward topology`.

use anyhow::Result;
use clap::Args;
use onceward_broker::{Broker, Declaration};
use serde_json::json;
use sqlx::PgPool;
use sqlx::postgres::PgConnectOptions;

use crate::config::Secrets;
use crate::context::Context;
use crate::exit::usage;

#[derive(Args)]
pub(crate) struct Topology {
    /// Print what would be declared, and touch no broker
    #[arg(long)]
    print: bool,
}

impl Topology {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        if !context.config.sends() && !context.config.receives() {
            return Err(usage(
                "there is nothing to declare: the configuration has no [send] or [receive] table",
            ));
        }
        let topology = needed(context)?;
        if !self.print {
            Broker::parse(context.amqp_url()?)?.declare(&topology).await?;
        }
        for declaration in topology.declarations() {
            let value = match declaration {
                Declaration::Exchange { name, kind } => json!({"exchange": name, "type": kind}),
                Declaration::Queue { name, .. } => {
                    json!({"queue": name, "arguments": declaration.arguments()})
                }
                Declaration::Binding { exchange, queue, key } => {
                    json!({"binding": key, "from": exchange, "to": queue})
                }
            };
            context.out.show(&value, || declaration.to_string())?;
        }
        Ok(())
    }
}

/// What the configured workers need on the broker.
pub(crate) fn needed(context: &Context<'_>) -> Result<onceward_broker::Topology> {
    let (config, service) = (&context.config, context.service()?);
    // The builders want a pool, but never use this one.
    let pool = PgPool::connect_lazy_with(PgConnectOptions::new());
    let sending =
        onceward_producer::admin::topology(&config.relay(service, pool.clone(), Secrets::Skip)?)?;
    if !config.receives() {
        return Ok(sending);
    }
    Ok(sending.and(onceward_consumer::admin::topology(&config.consumer(service, pool)?)?))
}
