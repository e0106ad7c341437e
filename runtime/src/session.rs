//! The database connection of one task.
//!
//! It comes from the user's pool, so it has their credentials and their `after_connect` hook. It
//! never goes back to the pool, because it carries our settings, and because its state is unknown
//! after a timeout.
//!
//! If the server allows a worker fewer connections than it has tasks, the tasks share those that
//! there are: the ones without a connection queue for one, and the others give theirs up in turn.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use crate::durability::{self, Extent};
use crate::{TaskError, pooler};

/// How long the pool or a pooler may take before we look into the reason.
const SLOW_CONNECT: Duration = Duration::from_secs(1);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// How long a task keeps its connection while another task is waiting for one.
const TIME_SLICE: Duration = Duration::from_millis(500);

/// Settings for every session. `tcp_user_timeout` is the only timeout that frees the locks of a
/// session while the server is writing to a worker that has stopped reading. A task keeps its
/// connection between runs on purpose, so the server must not close it for being idle.
const COMMON_SETTINGS: &str = "
    set idle_session_timeout = 0;
    select set_config('tcp_user_timeout', '20s', false) where current_setting('tcp_user_timeout') = '0'";

/// Settings for the sessions that run only Onceward's own statements.
///
/// Queue tables swing between empty and huge faster than their statistics follow, and a plan that
/// was made for an empty table would be kept. The planner is therefore left nothing but index
/// lookups. The timeouts free the locks of a worker that is frozen or cut off.
const BOOKKEEPING_SETTINGS: &str = "
    set enable_seqscan = off; set enable_bitmapscan = off; set jit = off;
    set enable_hashjoin = off; set enable_mergejoin = off; set plan_cache_mode = force_generic_plan;
    set default_transaction_isolation = 'read committed';
    set statement_timeout = '60s'; set idle_in_transaction_session_timeout = '20s'";

/// Connects when it is first needed, and again after a [`reset`](Self::reset).
pub struct Session {
    pool: PgPool,
    settings: String,
    connection: Option<PgConnection>,
    /// Holds the connection in place of the field above.
    wrapped: Option<Box<dyn Wrapper>>,
    connected_at: Instant,
    may_share: bool,
    pub(crate) queue: Arc<ConnectionQueue>,
}

/// A connection together with what a task keeps for it between runs.
pub trait Wrapper: Any + Send + Sync {
    /// The connection, on which sqlx must not be asked to begin a transaction.
    fn connection(&mut self) -> &mut PgConnection;

    /// Makes it a plain connection again.
    fn into_connection(self: Box<Self>) -> BoxFuture<'static, sqlx::Result<PgConnection>>;
}

/// The tasks of one worker that are waiting because no connection is left.
#[derive(Default)]
pub(crate) struct ConnectionQueue {
    length: AtomicUsize,
    /// Held by the one task that keeps asking the server. Tokio's mutex is first come, first served.
    front: Mutex<()>,
}

/// Counts one task as waiting, until it is dropped.
struct Waiting<'a>(&'a ConnectionQueue);

impl ConnectionQueue {
    fn join(&self) -> Waiting<'_> {
        self.length.fetch_add(1, Ordering::Relaxed);
        Waiting(self)
    }

    fn is_empty(&self) -> bool {
        self.length.load(Ordering::Relaxed) == 0
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.length.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Session {
    /// A session for Onceward's own statements.
    pub fn new(pool: &PgPool) -> Self {
        Self::with_settings(pool, BOOKKEEPING_SETTINGS)
    }

    /// A session that runs the given statements on each new connection.
    pub fn with_settings(pool: &PgPool, settings: &str) -> Self {
        let durable = durability::statement(Extent::Session);
        Self {
            pool: pool.clone(),
            settings: format!("{COMMON_SETTINGS}; {durable}; {settings}"),
            connection: None,
            wrapped: None,
            connected_at: Instant::now(),
            may_share: true,
            queue: Arc::default(),
        }
    }

    /// The connection, which is opened if there is none.
    pub async fn connection(&mut self) -> Result<&mut PgConnection, TaskError> {
        let connection = self.take().await?;
        Ok(self.connection.insert(connection))
    }

    /// Like [`connection`](Self::connection), but it leaves a wrapped connection as it is. Do not
    /// begin a transaction on it.
    pub async fn for_statement(&mut self) -> Result<&mut PgConnection, TaskError> {
        match self.wrapped.take() {
            Some(wrapped) => Ok(self.wrapped.insert(wrapped).connection()),
            None => self.connection().await,
        }
    }

    /// Takes the connection out of the session, if it was put back in such a wrapper.
    pub fn take_wrapped<W: Wrapper>(&mut self) -> Option<Box<W>> {
        let wrapped: Box<dyn Any> = self.wrapped.take_if(|it| (&**it as &dyn Any).is::<W>())?;
        wrapped.downcast().ok()
    }

    /// Like [`put`](Self::put). The wrapper is removed when a plain connection is next needed.
    pub fn put_wrapped(&mut self, wrapped: Box<dyn Wrapper>) {
        (self.connection, self.wrapped) = (None, Some(wrapped));
    }

    /// Takes the connection out of the session. Unless it is [`put`](Self::put) back, the session
    /// opens a new one when it next needs one.
    pub async fn take(&mut self) -> Result<PgConnection, TaskError> {
        if let Some(connection) = self.connection.take() {
            return Ok(connection);
        }
        if let Some(wrapped) = self.wrapped.take() {
            return Ok(wrapped.into_connection().await?);
        }
        let mut refusal = None;
        let Ok(connected) = timeout(CONNECT_TIMEOUT, self.connect(&mut refusal)).await else {
            let no_answer = format!("PostgreSQL gave no connection within {CONNECT_TIMEOUT:?}");
            return Err(refusal.map_or_else(|| TaskError::new(no_answer), TaskError::from));
        };
        self.connected_at = Instant::now();
        connected.map_err(TaskError::from)
    }

    /// Gives back a connection that is known to be outside any transaction.
    pub fn put(&mut self, connection: PgConnection) {
        (self.connection, self.wrapped) = (Some(connection), None);
    }

    /// Drops the connection without telling the server, which may not be answering.
    pub fn reset(&mut self) {
        (self.connection, self.wrapped) = (None, None);
    }

    pub(crate) async fn close(&mut self) {
        if self.is_connected() {
            let close = async { Ok::<_, TaskError>(self.take().await?.close().await?) };
            let _ = timeout(CLOSE_TIMEOUT, close).await;
        }
    }

    fn is_connected(&self) -> bool {
        self.connection.is_some() || self.wrapped.is_some()
    }

    /// Whether another task of this worker is waiting for a connection.
    pub fn is_wanted(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Sets whether the connection may be given up for such a task. At first it may.
    pub fn allow_sharing(&mut self, may_share: bool) {
        self.may_share = may_share;
    }

    /// Closes the connection if its time slice is over and another task is waiting for one.
    pub(crate) async fn share(&mut self) {
        if self.may_share && self.is_wanted() && self.connected_at.elapsed() >= TIME_SLICE {
            self.close().await;
        }
    }

    /// Keeps offering the connection of an idle task to the others. It never returns.
    pub(crate) async fn share_while_idle(&mut self) {
        while self.is_connected() {
            sleep(TIME_SLICE).await;
            self.share().await;
        }
        std::future::pending().await
    }

    /// Whether the pool leads to a pooler in transaction mode. This changes no setting.
    pub(crate) async fn is_behind_transaction_pooler(&self) -> Result<bool, TaskError> {
        let mut connection = self.open().await?;
        let is_shared =
            pooler::shares_sessions(&mut connection, &self.pool.connect_options()).await?;
        connection.close().await?;
        Ok(is_shared)
    }

    /// Opens a connection and applies the settings. While the server has no connection left, this
    /// keeps trying, and leaves the server's latest answer in `refusal`.
    async fn connect(&self, refusal: &mut Option<sqlx::Error>) -> sqlx::Result<PgConnection> {
        let mut position = None;
        let mut connection = loop {
            if position.is_none() && (refusal.is_some() || !self.queue.is_empty()) {
                position = Some((self.queue.join(), self.queue.front.lock().await));
            }
            match self.open().await {
                Err(error) if is_connection_limit(&error) => *refusal = Some(error),
                opened => break opened?,
            }
            sleep(Duration::from_millis(50)).await;
        };
        // A full pooler in session mode lets us log in, and then leaves the first statement waiting.
        let wait_for_pooler = async {
            sleep(SLOW_CONNECT).await;
            let _waiting = self.queue.join();
            std::future::pending().await
        };
        let settings = sqlx::raw_sql(AssertSqlSafe(self.settings.as_str()));
        tokio::select! {
            applied = settings.execute(&mut connection) => applied?,
            never = wait_for_pooler => never,
        };
        Ok(connection)
    }

    async fn open(&self) -> sqlx::Result<PgConnection> {
        // The pool retries a refused connection without a word, and in the end only reports that it
        // timed out. A connection attempt of our own finds the real cause.
        let cause = async {
            sleep(SLOW_CONNECT).await;
            match PgConnection::connect_with(&self.pool.connect_options()).await {
                Ok(probe) => drop(probe.close().await),
                Err(error) => return error,
            }
            std::future::pending().await
        };
        tokio::select! {
            pooled = self.pool.acquire() => Ok(pooled?.detach()),
            error = cause => Err(error),
        }
    }
}

/// Whether the server, the database, the role or PgBouncer has reached its limit on connections.
pub(crate) fn is_connection_limit(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|error| {
        error.code().is_some_and(|code| code == "53300")
            || error.message().contains("no more connections allowed")
    })
}
