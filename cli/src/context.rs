//! What every command starts from: the configuration, the servers and the output.

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use onceward_admin::queues::QueueCounter;
use onceward_admin::{session, warnings};
use onceward_broker::Broker;
use onceward_protocol::identity::check_service;
use onceward_runtime::pooler;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{Connection, PgConnection, PgPool};

use crate::config::Config;
use crate::exit::{Unreachable, usage};
use crate::global::Global;
use crate::output::Output;
use crate::urls::{self, DATABASE_EXAMPLE};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const STATEMENT_LIMIT: Duration = Duration::from_secs(300);

pub(crate) struct Context<'a> {
    global: &'a Global,
    pub(crate) config: Config,
    pub(crate) out: Output,
    /// The URLs are read when first needed, and only once, because their file may be a pipe.
    amqp_url: OnceLock<String>,
    database: OnceLock<PgConnectOptions>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(global: &'a Global) -> Result<Self> {
        let mut config = Config::load(global.config.as_deref())?;
        config.service = global.service.clone().or(config.service);
        config.service.as_deref().map(check_service).transpose().map_err(usage)?;
        Ok(Self {
            global,
            config,
            out: Output::new(global.json),
            amqp_url: OnceLock::new(),
            database: OnceLock::new(),
        })
    }

    /// The context of one service of a fleet. With no `amqp_url`, it has this one's broker.
    pub(crate) fn for_service(
        &self,
        config: Config,
        database: PgConnectOptions,
        amqp_url: Option<String>,
    ) -> Self {
        let amqp_url = amqp_url.or_else(|| self.amqp_url().ok().map(Into::into));
        let amqp_url = amqp_url.map(OnceLock::from).unwrap_or_default();
        Self { global: self.global, config, out: self.out, amqp_url, database: database.into() }
    }

    /// Asks the broker about queues that have no consumer, if there is a broker to ask.
    pub(crate) fn queue_counter(&self) -> QueueCounter {
        QueueCounter::new(self.amqp_url().ok().and_then(|url| Broker::parse(url).ok()))
    }

    /// The service, if one is named. Without one, a command covers every service in the database.
    pub(crate) fn scope(&self) -> Option<&str> {
        self.config.service.as_deref()
    }

    pub(crate) fn service(&self) -> Result<&str> {
        self.scope().ok_or_else(|| {
            usage("which service? Set `service` in onceward.toml, --service or ONCEWARD_SERVICE")
        })
    }

    pub(crate) fn amqp_url(&self) -> Result<&str> {
        let Global { amqp_url, amqp_url_file, .. } = self.global;
        if let Some(url) = self.amqp_url.get() {
            return Ok(url);
        }
        let url = urls::given("AMQP_URL", amqp_url.as_deref(), amqp_url_file.as_deref())?;
        let url = url.ok_or_else(|| {
            usage("which broker? Set --amqp-url or AMQP_URL, such as amqp://guest:guest@localhost")
        })?;
        Ok(self.amqp_url.get_or_init(|| url))
    }

    pub(crate) fn database(&self) -> Result<PgConnectOptions> {
        let Global { database_url, database_url_file, .. } = self.global;
        if let Some(options) = self.database.get() {
            return Ok(options.clone());
        }
        let url =
            urls::given("DATABASE_URL", database_url.as_deref(), database_url_file.as_deref())?;
        let options = urls::database(&url.ok_or_else(|| {
            usage(format!(
                "which database? Set --database-url or DATABASE_URL, such as {DATABASE_EXAMPLE}"
            ))
        })?)?;
        Ok(self.database.get_or_init(|| options).clone())
    }

    /// A pool that connects when it is first used, so that a worker can start while the server is down.
    pub(crate) fn pool(&self, size: u32) -> Result<PgPool> {
        Ok(PgPoolOptions::new().max_connections(size).connect_lazy_with(self.database()?))
    }

    /// A connection with a session of its own. The schema is not checked.
    pub(crate) async fn reach(&self) -> Result<PgConnection> {
        let (mut connection, options) = (self.reach_any().await?, self.database()?);
        let is_shared = pooler::shares_sessions(&mut connection, &options);
        let is_shared = tokio::time::timeout(CONNECT_TIMEOUT, is_shared).await.map_err(|_| {
            Unreachable(format!(
                "PostgreSQL, or its pooler, gave no answer within {CONNECT_TIMEOUT:?}"
            ))
        })?;
        if is_shared? { Err(usage(pooler::REFUSAL)) } else { Ok(connection) }
    }

    /// A connection that may lead through a transaction pooler, and so must keep no state.
    pub(crate) async fn reach_any(&self) -> Result<PgConnection> {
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

    /// A connection to a database whose schema fits this release.
    pub(crate) async fn connect(&self) -> Result<PgConnection> {
        let mut connection = self.reach().await?;
        session::prepare(&mut connection).await?;
        onceward_migrations::verify(&mut connection).await?;
        Ok(connection)
    }

    /// The same, for lists and searches. A long query loads the database and keeps vacuum from
    /// working, so each statement gets a time limit, unless the role or the URL sets its own.
    pub(crate) async fn connect_with_time_limit(&self) -> Result<PgConnection> {
        let mut connection = self.connect().await?;
        if !session::has_statement_limit(&mut connection).await? {
            session::limit_statements(&mut connection, STATEMENT_LIMIT).await?;
        }
        Ok(connection)
    }

    /// The same, with a warning if a wrong name or URL could be why nothing is found.
    pub(crate) async fn connect_to_list(&self) -> Result<PgConnection> {
        let mut connection = self.connect_with_time_limit().await?;
        if let Some(warning) = warnings::misplaced(&mut connection, self.scope()).await? {
            eprintln!("warning: {warning}");
        }
        Ok(connection)
    }
}
