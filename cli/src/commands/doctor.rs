//! `onceward doctor`: checks the set-up and changes nothing. It says which checks it had to skip.

mod bindings;
mod broker;
mod management;
mod policies;

use anyhow::{Result, ensure};
use clap::Args;
use onceward_admin::doctor;
use onceward_admin::doctor::finding::{Check, Finding, Findings, Level};
use onceward_admin::values::Span;
use onceward_broker::{Broker, Topology};
use serde_json::json;

use self::management::Management;
use super::topology;
use crate::config::Config;
use crate::context::Context;
use crate::exit::{self, Unreachable};
use crate::fleet::{self, FleetOption};
use crate::output::{counted, inert};

#[derive(Args)]
#[command(after_help = "\
Examples:
  onceward doctor
  ONCEWARD_MANAGEMENT_URL=https://monitor:PASSWORD@rabbit.example:15671 onceward doctor --json")]
pub(crate) struct Doctor {
    /// RabbitMQ's management API, with a user and password. Without it, policies and bindings are not checked
    #[arg(long, env = "ONCEWARD_MANAGEMENT_URL", hide_env_values = true, value_name = "URL")]
    management_url: Option<String>,
    /// How long a transaction may keep vacuum from working before that is a failure
    #[arg(long, value_name = "DURATION", default_value = "5m")]
    max_snapshot_age: Span,
    /// Accept that this PostgreSQL setting is off, because the provider makes up for it. May be repeated
    #[arg(long, value_name = "SETTING", value_parser = doctor::waivable_settings())]
    waive: Vec<String>,
    #[command(flatten)]
    fleet: FleetOption,
}

#[derive(serde::Serialize)]
struct Listed<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    service: &'a Option<String>,
    #[serde(flatten)]
    finding: &'a Finding,
}

impl Doctor {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        // Each service's findings, with its name if it is one of a fleet.
        let all: Vec<(Option<String>, Findings)> = match self.fleet.load(context)? {
            None => vec![(None, self.examine(context).await?)],
            Some(services) => {
                let examined = fleet::each(&services, async |service| {
                    let findings = self.examine(&service.context).await.unwrap_or_else(|error| {
                        let (mut findings, remedy) =
                            (Findings::default(), "put that right, and run this again");
                        findings.add_advised(
                            Level::Failed,
                            Check::Schema,
                            &exit::words(&error),
                            remedy,
                        );
                        findings
                    });
                    (Some(service.name.clone()), findings)
                });
                examined.await
            }
        };
        let failed: usize = all.iter().map(|(_, findings)| findings.count(Level::Failed)).sum();
        let mut listed = Vec::new();
        for (service, findings) in &all {
            listed.extend(findings.sorted().into_iter().map(|finding| Listed { service, finding }));
        }
        let shown = context.out.show(&json!({"ok": failed == 0, "findings": listed}), || {
            let part = |(service, findings): &(Option<String>, Findings)| {
                service.as_ref().map(|name| format!("{name}\n")).unwrap_or_default()
                    + &words(findings)
            };
            Vec::from_iter(all.iter().map(part)).join("\n")
        });
        let has_missed_a_server = all.iter().any(|(_, findings)| findings.has_missed_a_server);
        ensure!(!has_missed_a_server, Unreachable("a server is out of reach".to_owned()));
        ensure!(failed == 0, "{} failed", counted(failed, "check", "checks"));
        shown
    }

    async fn examine(&self, context: &Context<'_>) -> Result<Findings> {
        let url = self.management_url.as_deref().filter(|url| !url.is_empty());
        let management = url.map(Management::new).transpose()?;
        let is_configured = context.config.sends() || context.config.receives();
        let topology = is_configured.then(|| topology::needed(context)).transpose()?;

        let mut findings = Findings::default();
        examine_outcomes(&context.config, &mut findings);
        self.examine_database(context, &mut findings).await?;
        examine_broker(context, topology, management, &mut findings).await?;
        Ok(findings)
    }

    async fn examine_database(&self, context: &Context<'_>, findings: &mut Findings) -> Result<()> {
        let db = &mut match context.reach().await {
            Ok(db) => db,
            Err(error) => {
                findings.out_of_reach(
                    Check::Schema,
                    error.downcast::<Unreachable>()?,
                    "DATABASE_URL",
                );
                let rest = [Check::Durability, Check::Snapshots, Check::Coverage, Check::Windows];
                findings.skip(
                    &rest,
                    "PostgreSQL is out of reach",
                    "run this again once it answers",
                );
                return Ok(());
            }
        };
        doctor::examine_server(db, self.max_snapshot_age.into(), &self.waive, findings).await?;
        match onceward_migrations::verify(db).await {
            Ok(()) => {
                findings.pass(Check::Schema, "the schema fits this release");
                let (windows, queues) = (context.config.windows()?, context.queue_counter());
                doctor::examine_service(db, context.scope(), windows, &queues, findings).await?;
            }
            Err(error) => {
                let remedy = "use the database and the release that the workers use";
                let words = exit::words(&error.into());
                findings.add_advised(Level::Failed, Check::Schema, &words, remedy);
                let rest = [Check::Coverage, Check::Windows];
                findings.skip(&rest, "the schema cannot be used", "put the schema right first");
            }
        }
        Ok(())
    }
}

fn examine_outcomes(config: &Config, findings: &mut Findings) {
    for (step, kind) in config.unhandled_outcomes() {
        findings.add(
            Level::Warning,
            Check::Coverage,
            format!("the outcomes of {step} go to {kind}, which has no [receive] table here"),
            format!("add [receive.{kind:?}] and run a consumer, unless a consumer in Rust or with another file handles it"),
        );
    }
}

fn words(findings: &Findings) -> String {
    let lines = |Finding { check, status, detail, remedy }: &Finding| {
        let remedy = remedy.as_deref().map(|remedy| format!("{:21}To do: {}\n", "", inert(remedy)));
        format!("{status:9}{check:12}{}\n{}", inert(detail), remedy.unwrap_or_default())
    };
    findings.sorted().into_iter().map(lines).collect()
}

async fn examine_broker(
    context: &Context<'_>,
    topology: Option<Topology>,
    management: Option<Management>,
    findings: &mut Findings,
) -> Result<()> {
    let (all, listens) =
        ([Check::Queues, Check::Bindings, Check::Policies], context.config.listens()?);
    let listened: Vec<_> = listens.queues().collect();
    match (topology, context.amqp_url()) {
        (None, _) => findings.skip(
            &all,
            "the configuration has no [send] or [receive] table to name the queues",
            "give the workers' file with --config, or as `config` in the fleet's file",
        ),
        (Some(topology), _) if topology.declarations().is_empty() && listened.is_empty() => {
            all.into_iter().for_each(|check| findings.pass(check, "this service has no queue"));
        }
        (Some(_), Err(_)) => findings.skip(&all, "no broker was named", "set AMQP_URL"),
        (Some(topology), Ok(url)) => {
            let broker = Broker::parse(url)?;
            let (management, vhost) = (management.as_ref(), broker.vhost());
            let declares = context.config.declares();
            broker::examine(&broker, &topology, &listened, declares, findings).await;
            bindings::examine(management, vhost, &topology, declares, findings).await;
            policies::examine(management, vhost, &topology, &listened, findings).await;
        }
    }
    Ok(())
}
