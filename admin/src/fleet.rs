//! Several services' databases, asked side by side. One that is away or slow is reported as that,
//! and holds up none of the others.
//!
//! A single database is a fleet of one, so that a trace or an erasure is written only once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::join_all;
use onceward_protocol::{Time, text};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::pool::PoolConnection;
use sqlx::{PgPool, Postgres};
use tokio::time::{sleep, timeout};

use crate::{Error, Result};

/// A database that gives no connection within this time is taken to be away.
const CONNECTION_WAIT: Duration = Duration::from_secs(4);
const PROBE_EVERY: Duration = Duration::from_millis(500);

pub type Connection = PoolConnection<Postgres>;

/// An operation's sender and ID.
pub type OperationName = (String, String);

/// A service that could not be asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unavailable {
    pub service: String,
    /// A sentence that says why.
    pub error: String,
}

/// One service's database. Clones share what is known of whether it answers.
#[derive(Clone)]
pub struct Member {
    /// `None` stands for every service in the database.
    pub service: Option<String>,
    /// The error is for a database that is known to be of no use.
    pool: std::result::Result<PgPool, String>,
    keeps_one_connection: bool,
    away: Arc<Mutex<Option<String>>>,
}

impl Member {
    pub fn new(service: Option<&str>, pool: std::result::Result<PgPool, String>) -> Self {
        let service = service.map(Into::into);
        Self { service, pool, keeps_one_connection: false, away: Arc::default() }
    }

    /// Closes every connection but one after use, for a server that has many members.
    pub fn keeping_one_connection(self) -> Self {
        Self { keeps_one_connection: true, ..self }
    }

    pub fn scope(&self) -> Option<&str> {
        self.service.as_deref()
    }

    /// Whether a service's tables would be here.
    pub fn covers(&self, service: &str) -> bool {
        self.scope().is_none_or(|own| own == service)
    }

    /// Whether it has stopped giving connections or answers.
    pub fn is_away(&self) -> bool {
        self.away().is_some()
    }

    /// Fails at once while the database is known to be away. A probe finds out when it is back.
    pub async fn connect(&self) -> std::result::Result<Connection, Unavailable> {
        let pool = self.pool.as_ref().map_err(|why| self.unavailable(why))?;
        let known = self.away().clone();
        let why = match known {
            Some(why) => why,
            None => match timeout(CONNECTION_WAIT, pool.acquire()).await {
                Ok(Ok(mut connection)) => {
                    if self.keeps_one_connection && pool.size() > 1 {
                        connection.close_on_drop();
                    }
                    return Ok(connection);
                }
                Ok(Err(error)) => format!("is out of reach ({})", words(&error)),
                Err(_) => format!("is out of reach (no connection within {CONNECTION_WAIT:?})"),
            },
        };
        Err(self.give_up(why))
    }

    /// Keeps everyone from waiting for the database, until a probe has been answered.
    fn give_up(&self, why: String) -> Unavailable {
        if let Ok(pool) = self.pool.clone()
            && self.away().replace(why.clone()).is_none()
        {
            let member = self.clone();
            tokio::spawn(async move {
                while !is_back(&pool).await {
                    sleep(PROBE_EVERY).await;
                }
                *member.away() = None;
            });
        }
        self.unavailable(&why)
    }

    /// Does some work on a connection, and gives up after `limit`.
    pub async fn ask<T, F: Future<Output = Result<T>>>(
        &self,
        limit: Duration,
        work: impl FnOnce(Connection) -> F,
    ) -> std::result::Result<T, Unavailable> {
        match timeout(limit, work(self.connect().await?)).await {
            Ok(answer) => answer.map_err(|error| self.failed(&error)),
            Err(_) => Err(self.give_up(format!("is slow (no answer within {limit:?})"))),
        }
    }

    pub fn failed(&self, error: &Error) -> Unavailable {
        match error {
            Error::Database(error) if crate::session::is_cancelled(error) => {
                self.unavailable("is slow (a statement reached its time limit)")
            }
            Error::Database(error) => self.unavailable(&format!("failed ({})", words(error))),
            other => self.unavailable(&format!("cannot be used ({other})")),
        }
    }

    /// `why` goes on from "the database", as in "is slow".
    pub fn unavailable(&self, why: &str) -> Unavailable {
        let of = self.scope().map(|name| format!(" of {name}")).unwrap_or_default();
        let service = self.service.clone().unwrap_or_default();
        Unavailable { service, error: format!("the database{of} {why}") }
    }

    fn away(&self) -> MutexGuard<'_, Option<String>> {
        self.away.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether the database gives a connection, and no lock keeps it from reading the main tables.
async fn is_back(pool: &PgPool) -> bool {
    let Ok(Ok(mut db)) = timeout(CONNECTION_WAIT, pool.acquire()).await else { return false };
    let probe = sqlx::raw_sql(
        "set local lock_timeout = '1s';
        select from onceward.operation, onceward.delivery, onceward.inbox, onceward.error_record,
            onceward.decision, onceward.job limit 0",
    );
    match timeout(CONNECTION_WAIT, probe.execute(&mut *db)).await {
        // Any other error is an answer, which the next request will get and report.
        Ok(Err(sqlx::Error::Database(error))) => error.code().is_none_or(|code| code != "55P03"),
        answer => matches!(answer, Ok(Ok(_))),
    }
}

fn words(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| text::chain(error), |error| error.message().to_owned())
}

/// The services that someone may see.
#[derive(Clone)]
pub struct Fleet {
    pub members: Vec<Member>,
    /// How long one database may take over one question.
    pub time_limit: Duration,
}

/// What each member has answered, and which ones have not.
pub struct Answers<'a, T> {
    pub given: Vec<(&'a Member, T)>,
    pub missing: Vec<Unavailable>,
}

impl Fleet {
    /// The member that is exactly this service.
    pub fn named(&self, service: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.scope() == Some(service))
    }

    /// The time by the clock of the first database that answers.
    pub async fn now(&self) -> Result<Time> {
        let mut errors = Vec::new();
        for member in &self.members {
            let read = |mut db: Connection| async move { Ok(crate::session::now(&mut db).await?) };
            match member.ask(self.time_limit, read).await {
                Ok(now) => return Ok(now),
                Err(missing) => errors.push(missing.error),
            }
        }
        Err(sqlx::Error::Io(std::io::Error::other(errors.join("; "))).into())
    }

    /// Asks every member the same question at once.
    pub async fn ask_all<'a, T, F: Future<Output = Result<T>>>(
        &'a self,
        work: impl Fn(&'a Member, Connection) -> F,
    ) -> Answers<'a, T> {
        self.ask(Vec::from_iter(&self.members), work).await
    }

    /// The same for some of the members.
    pub async fn ask<'a, T, F: Future<Output = Result<T>>>(
        &self,
        members: Vec<&'a Member>,
        work: impl Fn(&'a Member, Connection) -> F,
    ) -> Answers<'a, T> {
        let (work, mut asked) = (&work, Vec::new());
        for &member in &members {
            asked.push(member.ask(self.time_limit, move |db| work(member, db)));
        }
        let mut answers = Answers { given: Vec::new(), missing: Vec::new() };
        let results = join_all(asked).await;
        for (member, answer) in members.into_iter().zip(results) {
            match answer {
                Ok(answer) => answers.given.push((member, answer)),
                Err(missing) => answers.missing.push(missing),
            }
        }
        answers
    }
}
