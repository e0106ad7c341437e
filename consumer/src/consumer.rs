//! The builder in which a receiver states its handlers and terms.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use onceward_broker::{Broker, Topology};
use onceward_protocol::envelope::{TRACEPARENT, TRACESTATE};
use onceward_protocol::identity::{check_name, check_service};
use onceward_protocol::listen::{Listen, Listens};
use onceward_protocol::policy::{Retention, Windows, check_span};
use onceward_runtime::{Health, StartError, health};
use serde::Serialize;
use sqlx::PgPool;
use tracing::Instrument;

use crate::app::Unstarted;
use crate::handler::{ErasedHandler, Typed};
use crate::maintenance::TermsReport;
use crate::middleware::ErasedMiddleware;
use crate::shared::{HandlerConfig, Settings};
use crate::sql::{self, Statement};
use crate::tasks;
use crate::{
    BatchResults, Failure, Handled, Handler, Message, Middleware, Next, Payload, Raw, Receive, Tx,
};

const MAX_CONCURRENCY: usize = 1000;

/// Applies the operations that are sent to a service. Any number can run side by side.
///
/// It takes a connection from the pool for each concurrent handler, and seven more. They are detached,
/// so they do not count towards the pool's size. If the server allows fewer, it shares those.
#[must_use]
pub struct Consumer {
    service: String,
    pub(crate) pool: PgPool,
    handlers: BTreeMap<String, Arc<HandlerConfig>>,
    /// An app, whose handlers join the others once it has started.
    pub(crate) app: Option<Unstarted>,
    middleware: Vec<Arc<dyn ErasedMiddleware>>,
    propagated: Vec<String>,
    listens: Vec<Listen>,
    own_queue: bool,
    /// The first mistake in a builder call, which `run` reports.
    mistake: Option<String>,
    concurrency: usize,
    handler_timeout: Duration,
    retention: Retention,
    declare: bool,
    health: Health,
}

impl Consumer {
    /// A consumer of the queue `onceward.<service>`, whose inbox is in the pool's database.
    pub fn new(service: impl Into<String>, pool: PgPool) -> Self {
        Self {
            service: service.into(),
            pool,
            handlers: BTreeMap::new(),
            app: None,
            middleware: Vec::new(),
            propagated: Vec::new(),
            listens: Vec::new(),
            own_queue: true,
            mistake: None,
            concurrency: 8,
            handler_timeout: Duration::from_secs(30),
            retention: Retention::default(),
            declare: true,
            health: health::starting(),
        }
    }

    /// Handles a type. `"*"` takes every type that has no handler of its own.
    ///
    /// What the handler returns is stored as JSON, and sent back to the sender.
    pub fn handle<T, R, F>(self, kind: impl Into<String>, handler: F) -> Self
    where
        F: AsyncFnOnce(&mut Tx<'_>, Message<T>) -> Result<R, Failure> + Handler<Message<T>, R>,
        T: Payload,
        R: Serialize + 'static,
    {
        self.handle_with(kind, Receive::new(), handler)
    }

    /// Like [`handle`](Self::handle), under the given terms.
    pub fn handle_with<T, R, F>(self, kind: impl Into<String>, terms: Receive, handler: F) -> Self
    where
        F: AsyncFnOnce(&mut Tx<'_>, Message<T>) -> Result<R, Failure> + Handler<Message<T>, R>,
        T: Payload,
        R: Serialize + 'static,
    {
        self.add(
            kind.into(),
            terms,
            Ok(ErasedHandler::Single(Box::new(Typed(handler, PhantomData)))),
        )
    }

    /// Handles a type in batches, so that one statement can have the effects of many messages.
    ///
    /// A batch holds the messages that have already arrived, up to [`Receive::group`] or else 256,
    /// and behaves like a group in every other way. A batch that fails runs again in halves until
    /// one message fails alone, and only that message is rejected or parked.
    ///
    /// ```
    /// # use onceward_consumer::{Consumer, Failure, Message, Receive, Tx};
    /// async fn count(tx: &mut Tx<'_>, clicks: Vec<Message<i64>>) -> Result<(), Failure> {
    ///     let pages: Vec<i64> = clicks.into_iter().map(Message::into_payload).collect();
    ///     sqlx::query("insert into clicks select unnest($1)").bind(pages).execute(&mut **tx).await?;
    ///     Ok(())
    /// }
    /// # fn example(consumer: Consumer) -> Consumer {
    /// consumer.handle_batch("page.click", Receive::new(), count)
    /// # }
    /// ```
    pub fn handle_batch<T, R, F>(self, kind: impl Into<String>, terms: Receive, handler: F) -> Self
    where
        F: AsyncFnOnce(&mut Tx<'_>, Vec<Message<T>>) -> Result<R, Failure>
            + Handler<Vec<Message<T>>, R>,
        T: Payload,
        R: BatchResults,
    {
        self.add(
            kind.into(),
            terms,
            Ok(ErasedHandler::Batch(Box::new(Typed(handler, PhantomData)))),
        )
    }

    /// Handles a type with one SQL statement, in which `$1` is the ID (text), `$2` the payload
    /// (jsonb), `$3` metadata (jsonb) and `$4` the payload's bytes (bytea). The first column of
    /// the first row, if there is one, is the result.
    pub fn handle_sql(self, kind: impl Into<String>, terms: Receive, sql: &str) -> Self {
        self.add(kind.into(), terms, Statement::new(sql).map(ErasedHandler::Sql))
    }

    /// Runs code around every handler of this consumer, in the handler's transaction. The middleware
    /// that is added first is the outermost.
    ///
    /// It may fail or reject in place of the handler, and may change the handler's failure. After
    /// any failure its own writes are rolled back too.
    ///
    /// ```
    /// # use onceward_consumer::{Consumer, Failure};
    /// # fn example(consumer: Consumer) -> Consumer {
    /// consumer.around(async |tx, message, next| {
    ///     let tenant = message.header("tenant").ok_or_else(|| Failure::invalid("no tenant"))?;
    ///     let set = sqlx::query("select set_config('app.tenant', $1, true)");
    ///     set.bind(tenant).execute(&mut **tx).await?;
    ///     next.run(tx).await
    /// })
    /// # }
    /// ```
    ///
    /// A batch is split into runs of messages that have the same sender, type and headers of their
    /// own. The middleware wraps each run, and is given its first message.
    pub fn around<F>(mut self, middleware: F) -> Self
    where
        F: AsyncFnOnce(&mut Tx<'_>, Message<Raw>, Next) -> Result<Handled, Failure> + Middleware,
    {
        self.middleware.push(Arc::new(middleware));
        self
    }

    /// Copies these headers of a message to every operation that its handler enqueues, unless the
    /// handler gives that operation a header of the same name.
    ///
    /// A batch is split into runs of messages that agree in these headers.
    pub fn propagate(mut self, headers: impl IntoIterator<Item: Into<String>>) -> Self {
        self.propagated.extend(headers.into_iter().map(Into::into));
        self
    }

    /// Also takes messages from an existing queue, at the cost of one more connection to each
    /// server. They go to the same handlers and the same inbox.
    ///
    /// ```
    /// # use onceward_consumer::{Consumer, Format, Listen};
    /// # fn example(consumer: Consumer) -> Consumer {
    /// consumer
    ///     .listen(Listen::new("tasks").format(Format::Celery))
    ///     .listen(Listen::new("legacy.orders").id_from("body:/order/id").sender("shop"))
    /// # }
    /// ```
    pub fn listen(mut self, listen: Listen) -> Self {
        self.listens.push(listen);
        self
    }

    /// Whether the service has a queue of its own, as it does by default. Without one it only
    /// [listens](Self::listen): it declares nothing, and no Onceward sender can reach it with `to`.
    pub fn own_queue(mut self, own_queue: bool) -> Self {
        self.own_queue = own_queue;
        self
    }

    /// How many handlers run at a time. The default is 8. It is never more than the pool's size.
    pub fn concurrency(mut self, handlers: usize) -> Self {
        self.concurrency = handlers;
        self
    }

    /// How long a handler may take before it is rolled back as a transient failure. The default
    /// is 30 seconds.
    pub fn handler_timeout(mut self, timeout: Duration) -> Self {
        self.handler_timeout = timeout;
        self
    }

    /// How long the inbox and closed error records are kept.
    pub fn retention(mut self, retention: Retention) -> Self {
        self.retention = retention;
        self
    }

    /// Whether to declare queues and exchanges. Turn it off for an account that may not, and run
    /// `onceward topology` with one that may.
    pub fn declare(mut self, declare: bool) -> Self {
        self.declare = declare;
        self
    }

    /// A handle that reports on this consumer once it runs.
    pub fn health(&self) -> Health {
        self.health.clone()
    }

    /// Runs until `shutdown` resolves, then lets running handlers finish. It waits out any outage.
    ///
    /// `amqp_url` may list several addresses, separated by commas.
    pub async fn run(self, amqp_url: &str, shutdown: impl Future) -> Result<(), StartError> {
        let span = tracing::info_span!("consumer", service = self.service);
        self.serve(amqp_url, shutdown).instrument(span).await
    }

    async fn serve(mut self, amqp_url: &str, shutdown: impl Future) -> Result<(), StartError> {
        let mut settings = self.settings().map_err(StartError::Config)?;
        let broker =
            Broker::parse(amqp_url).map_err(|error| StartError::Config(error.to_string()))?;
        let (mut shutdown, mut running_app) = (pin!(shutdown), None);
        if let Some(app) = self.app.take() {
            tokio::select! {
                checked = onceward_runtime::start(&self.pool, &self.health, &[]) => drop(checked?),
                _ = &mut shutdown => return Ok(()),
            }
            let started = app.start(&self.pool, &self.health, &mut shutdown).await?;
            let Some((running, handler, types)) = started else { return Ok(()) };
            if types.is_empty() && self.handlers.is_empty() {
                return Err(StartError::Config(crate::app::NO_HANDLER.to_owned()));
            }
            for (kind, terms) in types {
                self = self.add(kind, terms, Ok(ErasedHandler::App(handler.clone())));
            }
            (settings, running_app) = (self.settings().map_err(StartError::Config)?, Some(running));
        }
        let proposals: Vec<_> = self
            .handlers
            .iter()
            .map(|(kind, config)| config.terms.proposal(&self.service, kind, settings.windows))
            .collect();
        let posts = tokio::select! {
            started = onceward_runtime::start(&self.pool, &self.health, &proposals) => started?,
            _ = &mut shutdown => return Ok(()),
        };
        let terms = TermsReport::new(&self.service, proposals, posts, &self.health);
        let topology = if self.declare { self.topology() } else { Topology::default() };
        let _ = tokio::time::timeout(
            Duration::from_secs(2),
            sql::warn_of_mistakes(&self.pool, &settings),
        )
        .await;
        let (supervisor, grace) =
            tasks::start(settings, terms, &self.pool, broker, topology, &self.health);
        supervisor.run(shutdown, grace).await;
        if let Some(app) = running_app {
            app.stop().await;
        }
        Ok(())
    }

    fn add(mut self, kind: String, terms: Receive, handler: Result<ErasedHandler, String>) -> Self {
        let checked = check_name("type", &kind).and_then(|()| terms.check()).and(handler);
        let mistake = match checked {
            Ok(_) if self.handlers.contains_key(&kind) => {
                "there are two handlers; a type takes one".to_owned()
            }
            Ok(handler) => {
                let config = HandlerConfig::new(self.handlers.len(), kind.clone(), handler, terms);
                self.handlers.insert(kind, Arc::new(config));
                return self;
            }
            Err(mistake) => mistake,
        };
        self.mistake.get_or_insert(format!("receive.{kind:?}: {mistake}"));
        self
    }

    pub(crate) fn settings(&self) -> Result<Settings, String> {
        check_service(&self.service)?;
        self.mistake.clone().map_or(Ok(()), Err)?;
        self.app.as_ref().map_or(Ok(()), Unstarted::check)?;
        if self.handlers.is_empty() && self.app.is_none() {
            return Err(
                "the consumer has no handler, and would park every message; give it one".to_owned()
            );
        }
        if !(1..=MAX_CONCURRENCY).contains(&self.concurrency) {
            return Err(format!("concurrency must be between 1 and {MAX_CONCURRENCY}"));
        }
        if !self.own_queue && self.listens.is_empty() {
            return Err("with own_queue off, the consumer needs a queue to listen to".to_owned());
        }
        self.propagated.iter().try_for_each(|name| check_propagated(name))?;
        check_span("handler_timeout", self.handler_timeout)?;
        Ok(Settings {
            receiver: self.service.clone(),
            handlers: self.handlers.clone(),
            middleware: self.middleware.as_slice().into(),
            propagated: self.propagated.clone(),
            listens: Listens::new(&self.service, self.listens.clone())?,
            own_queue: self.own_queue,
            concurrency: self.concurrency.min(self.pool.options().get_max_connections() as usize),
            handler_timeout: self.handler_timeout,
            windows: Windows::of(&self.retention)?,
        })
    }

    pub(crate) fn topology(&self) -> Topology {
        if !self.own_queue {
            return Topology::default();
        }
        let inbox = Topology::default().inbox(&self.service).packs(&self.service);
        (self.handlers.keys())
            .chain(self.app.iter().flat_map(|app| app.terms.keys()))
            .fold(inbox, |topology, kind| topology.subscription(&self.service, kind))
    }
}

/// Refuses the names that `onceward.enqueue` would, and those of the trace, which is passed on anyway.
fn check_propagated(name: &str) -> Result<(), String> {
    let reserved = ["CC", "BCC", "x-death", "x-delivery-count", TRACEPARENT, TRACESTATE];
    if name.is_empty()
        || reserved.contains(&name)
        || name.to_ascii_lowercase().starts_with("onceward-")
    {
        return Err(format!(
            "propagate: {name:?} is empty or reserved; name only your own headers"
        ));
    }
    check_name("a header in propagate", name)
}

impl fmt::Debug for Consumer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Consumer")
            .field("service", &self.service)
            .field("types", &self.handlers.keys())
            .finish_non_exhaustive()
    }
}
