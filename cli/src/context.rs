//! What every command starts from: the configuration, the servers and the output.

use std::time::Duration;

use anyhow::Result;
use onceward_protocol::identity::check_service;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool};

use crate::cli::Global;
use crate::config::Config;
use crate::exit::{Unreachable, usage};
use crate::output::Output;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Context<'a> {
    global: &'a Global,
    pub(crate) config: Config,
    pub(crate) out: Output,
}

impl<'a> Context<'a> {
    pub(crate) fn new(global: &'a Global) -> Result<Self> {
        let mut config = Config::load(global.config.as_deref())?;
        config.service = global.service.clone().or(config.service);
        config.service.as_deref().map(check_service).transpose().map_err(usage)?;
        Ok(Self { global, config, out: Output::new(global.json) })
    }

    /// The service, for commands that otherwise cover every service in the database.
    pub(crate) fn scope(&self) -> Option<&str> {
        self.config.service.as_deref()
    }

    pub(crate) fn service(&self) -> Result<&str> {
        self.scope().ok_or_else(|| {
            usage("which service? Set `service` in onceward.toml, --service or ONCEWARD_SERVICE")
        })
    }

    pub(crate) fn amqp_url(&self) -> Result<&str> {
        let url = self.global.amqp_url.as_deref().filter(|url| !url.is_empty());
        url.ok_or_else(|| {
            usage("which broker? Set --amqp-url or AMQP_URL, such as amqp://guest:guest@localhost")
        })
    }

    pub(crate) fn database(&self) -> Result<PgConnectOptions> {
        let example = "postgres://user:password@localhost/orders";
        let url = self.global.database_url.as_deref().filter(|url| !url.is_empty());
        let url = url.ok_or_else(|| {
            usage(format!("which database? Set --database-url or DATABASE_URL, such as {example}"))
        })?;
        // The parser's own message may quote the password.
        let options =
            url.starts_with("postgres").then(|| url.parse::<PgConnectOptions>().ok()).flatten();
        let options = options.ok_or_else(|| {
            usage(format!("the database URL is not valid: write it as {example}, with special characters percent-encoded"))
        })?;
        let name = options.get_application_name().unwrap_or("onceward").to_owned();
        Ok(options.application_name(&name).disable_statement_logging())
    }

    /// A pool that connects when it is first used, for those who wait for the server.
    pub(crate) fn pool(&self, size: u32) -> Result<PgPool> {
        Ok(PgPoolOptions::new().max_connections(size).connect_lazy_with(self.database()?))
    }

    /// A connection, to a database in any state.
    pub(crate) async fn reach(&self) -> Result<PgConnection> {
        let options = self.database()?;
        let cause =
            match tokio::time::timeout(CONNECT_TIMEOUT, PgConnection::connect_with(&options)).await
            {
                Ok(Ok(connection)) => return Ok(connection),
                Ok(Err(error)) => error
                    .as_database_error()
                    .map_or(error.to_string(), |error| error.message().to_owned()),
                Err(_) => format!("no answer within {CONNECT_TIMEOUT:?}"),
            };
        Err(Unreachable(format!(
            "cannot connect to PostgreSQL at {}:{}: {cause}",
            options.get_host(),
            options.get_port()
        ))
        .into())
    }

    /// A connection, to a database whose schema fits this release.
    pub(crate) async fn connect(&self) -> Result<PgConnection> {
        let mut connection = self.reach().await?;
        let settings = "set default_transaction_isolation = 'read committed'; set jit = off";
        sqlx::raw_sql(settings).execute(&mut connection).await?;
        onceward_migrations::verify(&mut connection).await?;
        Ok(connection)
    }
}
