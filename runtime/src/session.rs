//! A loop's own database connection.
//!
//! It comes from the user's pool, so it has their credentials and `after_connect` hook, but never
//! goes back: it carries our settings, and after a timeout its state is unknown.

use std::time::Duration;

use sqlx::{Connection, PgConnection, PgPool};
use tokio::time::timeout;

use crate::durability::{self, Extent};
use crate::{TaskError, pooler};

/// How long the pool may take before we look for the cause ourselves.
const POOL_PATIENCE: Duration = Duration::from_secs(1);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// No other timeout frees the locks of a session that is writing to a worker which has stopped reading.
const TCP_TIMEOUT: &str = "select set_config('tcp_user_timeout', '20s', false) where current_setting('tcp_user_timeout') = '0'";

/// Queue tables swing between empty and huge faster than their statistics, and a plan made for
/// an empty one would be kept, so the planner is left nothing but index lookups. The timeouts
/// free the locks of a worker that is frozen or cut off.
const BOOKKEEPING: &str = "
    set enable_seqscan = off; set enable_bitmapscan = off; set jit = off;
    set enable_hashjoin = off; set enable_mergejoin = off; set plan_cache_mode = force_generic_plan;
    set default_transaction_isolation = 'read committed';
    set statement_timeout = '60s'; set idle_in_transaction_session_timeout = '20s'";

/// Connects when first needed, and again after a [`reset`](Self::reset).
pub struct Session {
    pool: PgPool,
    settings: String,
    connection: Option<PgConnection>,
}

impl Session {
    /// A session for Onceward's own statements.
    pub fn new(pool: &PgPool) -> Self {
        Self::with_settings(pool, BOOKKEEPING)
    }

    /// A session that runs the given statements on each new connection.
    pub fn with_settings(pool: &PgPool, settings: &str) -> Self {
        let durable = durability::statement(Extent::Session);
        let settings = format!("{TCP_TIMEOUT}; {durable}; {settings}");
        Self { pool: pool.clone(), settings, connection: None }
    }

    /// The connection, opened if need be.
    pub async fn connection(&mut self) -> Result<&mut PgConnection, TaskError> {
        let connection = self.take().await?;
        Ok(self.connection.insert(connection))
    }

    /// The connection, for a task of its own. Unless it is [`put`](Self::put) back, the next is new.
    pub async fn take(&mut self) -> Result<PgConnection, TaskError> {
        match self.connection.take() {
            Some(connection) => Ok(connection),
            None => timeout(CONNECT_TIMEOUT, self.connect()).await.map_err(|_| {
                TaskError::new(format!("PostgreSQL gave no connection within {CONNECT_TIMEOUT:?}"))
            })?,
        }
    }

    /// Returns a connection that is known to be outside any transaction.
    pub fn put(&mut self, connection: PgConnection) {
        self.connection = Some(connection);
    }

    /// Drops the connection without a word, since it may not be listening.
    pub fn reset(&mut self) {
        self.connection = None;
    }

    pub(crate) async fn close(&mut self) {
        if let Some(connection) = self.connection.take() {
            let _ = timeout(POOL_PATIENCE, connection.close()).await;
        }
    }

    /// Whether the pool leads to a transaction pooler. It leaves no setting behind.
    pub(crate) async fn is_shared(&self) -> Result<bool, TaskError> {
        let mut connection = self.open().await?;
        let is_shared =
            pooler::shares_sessions(&mut connection, &self.pool.connect_options()).await?;
        connection.close().await?;
        Ok(is_shared)
    }

    async fn connect(&self) -> Result<PgConnection, TaskError> {
        let mut connection = self.open().await?;
        sqlx::raw_sql(sqlx::AssertSqlSafe(self.settings.as_str())).execute(&mut connection).await?;
        Ok(connection)
    }

    async fn open(&self) -> Result<PgConnection, TaskError> {
        // The pool retries a refused connection in silence, and then only says that it timed out.
        let cause = async {
            tokio::time::sleep(POOL_PATIENCE).await;
            match PgConnection::connect_with(&self.pool.connect_options()).await {
                Ok(probe) => drop(probe.close().await),
                Err(error) => return error,
            }
            std::future::pending().await
        };
        tokio::select! {
            pooled = self.pool.acquire() => Ok(pooled?.detach()),
            error = cause => Err(error.into()),
        }
    }
}
