//! `onceward.toml`. Its keys are passed to the libraries' builders, so anything that the file can
//! configure can be configured from Rust too. The exception is `[app]`, which Rust has no need of.

mod app;
mod builders;
mod listen;
pub(crate) mod mistakes;
mod receive;
mod send;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use onceward_admin::values::Span;
use onceward_consumer::Consumer;
use onceward_producer::{Relay, Retention};
use onceward_protocol::listen::Listens;
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::policy::Windows;
use serde::Deserialize;
use sqlx::PgPool;

use self::builders::With;
pub(crate) use self::send::Secrets;
use crate::exit::usage;

const DEFAULT_PATH: &str = "onceward.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub(crate) service: Option<String>,
    declare: Option<bool>,
    send: BTreeMap<String, send::SendTable>,
    receive: BTreeMap<String, receive::ReceiveTable>,
    listen: Vec<listen::ListenTable>,
    consume: ConsumeTable,
    app: Option<app::AppTable>,
    retention: RetentionTable,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ConsumeTable {
    concurrency: Option<usize>,
    handler_timeout: Option<Span>,
    own_queue: Option<bool>,
    #[serde(default)]
    propagate: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct RetentionTable {
    operations: Option<Span>,
    attempt_logs: Option<Span>,
    inbox: Option<Span>,
}

impl Config {
    /// A file that was named must exist. The default one need not.
    pub(crate) fn load(path: Option<&Path>) -> Result<Self> {
        let file = path.unwrap_or(Path::new(DEFAULT_PATH));
        match std::fs::File::open(file).and_then(crate::input::text) {
            Ok(text) => {
                toml::from_str(&text).map_err(|error| usage(mistakes::explain(file, &text, &error)))
            }
            Err(error) if error.kind() == ErrorKind::NotFound && path.is_none() => {
                Ok(Self::default())
            }
            Err(error) => Err(usage(format!("cannot read {}: {error}", file.display()))),
        }
    }

    pub(crate) fn sends(&self) -> bool {
        !self.send.is_empty()
    }

    pub(crate) fn needs_broker_to_send(&self) -> bool {
        self.send.values().any(send::SendTable::needs_broker)
    }

    /// Whether the file alone shows that there are handlers. An app that no step calls has some.
    pub(crate) fn receives(&self) -> bool {
        !self.receive.is_empty() || (self.has_app() && !self.send.values().any(|table| table.call))
    }

    /// Each sent type whose `on_outcome` names a type that this file has no handler for, with that name.
    /// An app may handle any type.
    pub(crate) fn unhandled_outcomes(&self) -> impl Iterator<Item = (&String, &String)> {
        (self.send.iter())
            .filter_map(|(step, table)| Some((step, table.on_outcome.as_ref()?)))
            .filter(|_| !self.has_app())
            .filter(|(_, kind)| {
                ![kind.as_str(), ANY_TYPE].iter().any(|it| self.receive.contains_key(*it))
            })
    }

    pub(crate) fn relay(&self, service: &str, pool: PgPool, secrets: Secrets) -> Result<Relay> {
        let relay = Relay::new(service, pool)
            .retention(self.retention())
            .with(self.declare, Relay::declare);
        let app = self.app(service)?;
        self.send.iter().try_fold(relay, |relay, (kind, table)| {
            Ok(relay.send(
                kind,
                table
                    .step(secrets, app.as_ref())
                    .map_err(|problem| usage(format!("send.{kind:?}: {problem}")))?,
            ))
        })
    }

    pub(crate) fn consumer(&self, service: &str, pool: PgPool) -> Result<Consumer> {
        let consumer = (Consumer::new(service, pool).retention(self.retention()))
            .with(self.declare, Consumer::declare)
            .with(self.consume.concurrency, Consumer::concurrency)
            .with(self.consume.handler_timeout, Consumer::handler_timeout)
            .with(self.consume.own_queue, Consumer::own_queue)
            .propagate(&self.consume.propagate);
        let consumer =
            self.listen.iter().map(listen::ListenTable::listen).fold(consumer, Consumer::listen);
        let (mut consumer, mut app_terms) = (consumer, BTreeMap::new());
        for (kind, table) in &self.receive {
            let mistake = |problem| usage(format!("receive.{kind:?}: {problem}"));
            let terms = table.terms().map_err(mistake)?;
            match &table.sql {
                Some(sql) => consumer = consumer.handle_sql(kind, terms, sql),
                None if self.has_app() => drop(app_terms.insert(kind.clone(), terms)),
                None => {
                    return Err(mistake(
                        "missing field `sql`; give it, or an [app] that has the handler",
                    ));
                }
            }
        }
        Ok(match self.app(service)? {
            Some(app) => onceward_consumer::app::attach(consumer, app, app_terms),
            None => consumer,
        })
    }

    /// Whether the workers declare their own queues and exchanges.
    pub(crate) fn declares(&self) -> bool {
        self.declare.unwrap_or(true)
    }

    pub(crate) fn listens(&self) -> Result<Listens> {
        let listens = self.listen.iter().map(listen::ListenTable::listen).collect();
        Listens::new(self.service.as_deref().unwrap_or_default(), listens).map_err(usage)
    }

    pub(crate) fn windows(&self) -> Result<Windows> {
        Windows::of(&self.retention()).map_err(usage)
    }

    fn retention(&self) -> Retention {
        let RetentionTable { operations, attempt_logs, inbox } = self.retention;
        Retention::default()
            .with(operations, Retention::operations)
            .with(attempt_logs, Retention::attempt_logs)
            .with(inbox, Retention::inbox)
    }
}
