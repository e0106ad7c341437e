//! `--fleet` and `fleet.toml`: the services that one command covers, and where their databases are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use futures_util::{StreamExt, stream};
use onceward_admin::fleet::{Fleet, Member, Unavailable};
use onceward_admin::session;
use onceward_protocol::identity::check_service;
use serde::Deserialize;
use sqlx::PgConnection;
use sqlx::postgres::PgPoolOptions;

use crate::config::{Config, mistakes};
use crate::context::Context;
use crate::exit::{self, Unreachable, usage};
use crate::{input, urls};

/// How many services a command works on at a time.
const AT_ONCE: usize = 16;
/// One database that does not answer holds a command up for no longer than this.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Args)]
pub(crate) struct FleetOption {
    /// Cover every service that this file names, in place of one database
    #[arg(long, value_name = "FILE")]
    fleet: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FleetFile {
    #[serde(default)]
    services: BTreeMap<String, ServiceTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ServiceTable {
    database_url_env: Option<String>,
    database_url_file: Option<PathBuf>,
    amqp_url_env: Option<String>,
    amqp_url_file: Option<PathBuf>,
    config: Option<PathBuf>,
    fleet_tokens: Option<bool>,
}

/// One service of a fleet, with what a command for that service alone would start from.
pub(crate) struct FleetService<'a> {
    pub(crate) name: String,
    pub(crate) context: Context<'a>,
    pub(crate) has_fleet_tokens: bool,
}

impl FleetOption {
    pub(crate) fn is_set(&self) -> bool {
        self.fleet.is_some()
    }

    /// The file's services in the order of their names, or `None` without `--fleet`.
    pub(crate) fn load<'a>(&self, context: &Context<'a>) -> Result<Option<Vec<FleetService<'a>>>> {
        let Some(file) = &self.fleet else { return Ok(None) };
        let text = (std::fs::File::open(file).and_then(input::text))
            .map_err(|error| usage(format!("cannot read {}: {error}", file.display())))?;
        let FleetFile { services } =
            toml::from_str(&text).map_err(|error| usage(mistakes::explain(file, &text, &error)))?;
        if services.is_empty() {
            return Err(usage(format!(
                "{} names no service; add a table such as [services.orders], with database_url_env = \"ORDERS_URL\"",
                file.display()
            )));
        }
        let service = |(name, table): (String, ServiceTable)| {
            let place = format!("{}, [services.{name}]", file.display());
            (table.service(name, file.parent().unwrap_or(Path::new("")), context))
                .map_err(|error| usage(format!("{place}: {error}")))
        };
        services.into_iter().map(service).collect::<Result<_>>().map(Some)
    }

    /// The databases for a trace or an erasure: the fleet's, or else the one of this command.
    pub(crate) async fn open(&self, context: &Context<'_>, time_limit: Duration) -> Result<Fleet> {
        let pool = |context: &Context<'_>| {
            let options = PgPoolOptions::new().max_connections(1);
            let options = options.after_connect(|db, _| Box::pin(session::prepare(db)));
            anyhow::Ok(options.connect_lazy_with(context.database()?))
        };
        // A direct connection is tried first, because a pool reports any failure as a timeout.
        let Some(services) = self.load(context)? else {
            context.connect().await?;
            return Ok(Fleet {
                members: vec![Member::new(context.scope(), Ok(pool(context)?))],
                time_limit,
            });
        };
        let members = each(&services, async |service| {
            let pool = service.connect().await.and_then(|_| pool(&service.context));
            Member::new(Some(&service.name), pool.map_err(|error| trouble(&error)))
        });
        Ok(Fleet { members: members.await, time_limit })
    }
}

impl ServiceTable {
    /// Paths are relative to the `folder` of the fleet's file.
    fn service<'a>(
        self,
        name: String,
        folder: &Path,
        context: &Context<'a>,
    ) -> Result<FleetService<'a>> {
        check_service(&name).map_err(usage)?;
        let url =
            |key: &str, variable: Option<String>, file: Option<PathBuf>| match (variable, file) {
                (Some(_), Some(_)) => {
                    Err(usage(format!("both {key}_env and {key}_file are set; keep one")))
                }
                // Neither value is quoted unless it is a plain name, since it may be the URL itself.
                (Some(variable), None)
                    if !variable.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') =>
                {
                    Err(usage(format!(
                        "{key}_env must be the name of an environment variable, such as ORDERS_URL"
                    )))
                }
                (Some(variable), None) => match std::env::var(&variable) {
                    Ok(url) if !url.trim().is_empty() => Ok(Some(url.trim().to_owned())),
                    _ => Err(usage(format!(
                        "{variable}, which {key}_env names, is not set; set it to the URL"
                    ))),
                },
                (None, Some(file)) => (input::secret(&folder.join(file)).map(Some))
                    .map_err(|problem| usage(format!("the file that {key}_file names {problem}"))),
                (None, None) => Ok(None),
            };
        let database = url("database_url", self.database_url_env, self.database_url_file)?
            .ok_or_else(|| usage("it needs database_url_env or database_url_file"))?;
        let amqp_url = url("amqp_url", self.amqp_url_env, self.amqp_url_file)?;
        let config = self.config.map(|path| Config::load(Some(&folder.join(path)))).transpose()?;
        let mut config = config.unwrap_or_default();
        if let Some(other) = config.service.replace(name.clone()).filter(|other| *other != name) {
            return Err(usage(format!("its `config` is that of the service {other}")));
        }
        let context = context.for_service(config, urls::database(&database)?, amqp_url);
        Ok(FleetService { name, context, has_fleet_tokens: self.fleet_tokens.unwrap_or(true) })
    }
}

impl FleetService<'_> {
    pub(crate) async fn connect(&self) -> Result<PgConnection> {
        let connected = tokio::time::timeout(CONNECT_TIMEOUT, self.context.connect()).await;
        connected.map_err(|_| Unreachable(format!("no answer within {CONNECT_TIMEOUT:?}")))?
    }

    pub(crate) fn unavailable(&self, error: &anyhow::Error) -> Unavailable {
        let error = format!("the database of {} {}", self.name, trouble(error));
        Unavailable { service: self.name.clone(), error }
    }
}

/// What is wrong with a database, in words that go on from its name.
fn trouble(error: &anyhow::Error) -> String {
    let state = if error.is::<Unreachable>() { "is out of reach" } else { "cannot be used" };
    format!("{state} ({})", exit::words(error))
}

/// Does some work for each service, several at a time, and returns the results in the same order.
pub(crate) async fn each<'s, 'a, T>(
    services: &'s [FleetService<'a>],
    work: impl AsyncFn(&'s FleetService<'a>) -> T,
) -> Vec<T> {
    stream::iter(services).map(|service| work(service)).buffered(AT_ONCE).collect().await
}

/// The same for work that can fail. The services for which it did are returned apart.
pub(crate) async fn try_each<'s, 'a, T>(
    services: &'s [FleetService<'a>],
    work: impl AsyncFn(&'s FleetService<'a>) -> Result<T>,
) -> (Vec<T>, Vec<Unavailable>) {
    let (mut done, mut unavailable) = (Vec::new(), Vec::new());
    for (service, result) in services.iter().zip(each(services, work).await) {
        match result {
            Ok(value) => done.push(value),
            Err(error) => unavailable.push(service.unavailable(&error)),
        }
    }
    (done, unavailable)
}

/// Fails with exit status 3 if any service could not be used.
pub(crate) fn require_all(unavailable: &[Unavailable], consequence: &str) -> Result<()> {
    let errors = Vec::from_iter(unavailable.iter().map(|it| it.error.as_str()));
    match errors.is_empty() {
        true => Ok(()),
        false => Err(Unreachable(format!("{}; {consequence}", errors.join("; "))).into()),
    }
}
