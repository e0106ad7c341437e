//! `onceward topology`.

use anyhow::{Result, bail};
use clap::Args;
use onceward_broker::{Broker, Declaration};
use onceward_consumer::admin::subscriptions;
use onceward_protocol::names::TOPIC_EXCHANGE;
use serde_json::json;
use sqlx::PgPool;
use sqlx::postgres::PgConnectOptions;

use crate::config::Secrets;
use crate::context::Context;
use crate::exit::usage;
use crate::input;

#[derive(Args)]
pub(crate) struct Topology {
    /// Print what would be done, without connecting to the broker
    #[arg(long)]
    print: bool,
    /// Also unbind the types that neither this configuration nor a running consumer handles, so that the service stops getting those events. Needs the database
    #[arg(long)]
    prune: bool,
}

impl Topology {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        if !context.config.sends() && !context.config.receives() {
            return Err(usage(
                "there is nothing to declare: the configuration has no [send] or [receive] table",
            ));
        }
        let topology = needed(context)?.and(context.config.app_topology(context.service()?).await?);
        let stale = if self.prune { stale(context, &topology).await? } else { Default::default() };
        if !self.print {
            let broker = Broker::parse(context.amqp_url()?)?;
            broker.declare(&topology).await?;
            if self.prune {
                broker.unbind(&stale).await?;
            }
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
        for declaration in stale.declarations() {
            if let Declaration::Binding { exchange, queue, key } = declaration {
                let value = json!({"unbind": key, "from": exchange, "to": queue});
                let line = || format!("unbind   {exchange} -> {queue} (key {key:?})");
                context.out.show(&value, line)?;
            }
        }
        if !self.print && !stale.declarations().is_empty() {
            input::note(
                "events of the unbound types that are already queued will be parked as no_handler, and parked ones stay until you replay or discard them with `onceward errors`. A consumer that starts with the old configuration binds its types again",
            );
        }
        Ok(())
    }
}

/// The bindings that the service may have had, and that neither its configuration nor any of its
/// running consumers asks for.
async fn stale(
    context: &Context<'_>,
    needed: &onceward_broker::Topology,
) -> Result<onceward_broker::Topology> {
    let service = context.service()?;
    // With only a relay's configuration, every type would look unhandled and be unbound.
    let is_subscription = |declaration: &Declaration| matches!(declaration, Declaration::Binding { exchange, .. } if exchange == TOPIC_EXCHANGE);
    if !needed.declarations().iter().any(is_subscription) {
        return Err(usage(
            "--prune needs the configuration of the consumer that reads the service's own queue, with its [receive] tables",
        ));
    }
    let db = &mut context.connect().await?;
    let known = subscriptions::known_types(db, service).await?;
    let Some(running) = subscriptions::running_types(db, service).await? else {
        bail!(
            "a consumer of {service} from release 0.1.0 is running, and does not report which types it handles; upgrade or stop it before you use --prune"
        );
    };
    let mut stale = onceward_broker::Topology::default();
    for kind in &known {
        let subscription = onceward_broker::Topology::default().subscription(service, kind);
        let unwanted = subscription.without(needed);
        if !running.contains(kind) {
            stale = stale.and(unwanted);
        } else if !unwanted.declarations().is_empty() {
            input::note(&format!("{kind:?} stays bound, because a running consumer handles it"));
        }
    }
    Ok(stale)
}

/// What the configured workers need on the broker.
pub(crate) fn needed(context: &Context<'_>) -> Result<onceward_broker::Topology> {
    let (config, service) = (&context.config, context.service()?);
    // The builders need a pool, but this one is never used to connect.
    let pool = PgPool::connect_lazy_with(PgConnectOptions::new());
    let sending =
        onceward_producer::admin::topology(&config.relay(service, pool.clone(), Secrets::Skip)?)?;
    if !config.receives() {
        return Ok(sending);
    }
    Ok(sending.and(onceward_consumer::admin::topology(&config.consumer(service, pool)?)?))
}
