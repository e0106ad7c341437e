//! A pool of database connections for each kind of work, so that one kind cannot starve another.
//! However many searches are running, the intake accepts operations and an operator can pause.

use std::sync::Arc;
use std::time::Duration;

pub(crate) use onceward_admin::fleet::Connection;
use onceward_admin::session;
use onceward_runtime::pooler;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{PgConnection, PgPool};
use strum::{Display, VariantArray};
use tokio::sync::Semaphore;

use crate::problem::{Problem, Result, STATEMENT_LIMIT};

const CONNECTION_WAIT: Duration = Duration::from_secs(5);
/// A read that waits for the database keeps an HTTP connection open, and the intake needs those too.
const MAX_WAITING: usize = 64;

static WAITING_READS: Semaphore = Semaphore::const_new(MAX_WAITING);
static WAITING_SEARCHES: Semaphore = Semaphore::const_new(MAX_WAITING);

#[derive(Clone, Copy, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Workload {
    /// Enqueueing, and the quick lookups that callers depend on: a token, one operation by its ID,
    /// and the readiness probe.
    Intake,
    /// Pages, lists, counts and downloads.
    Reads,
    /// Reads with a `contains` filter, which may have to look through every payload.
    Searches,
    Decisions,
    /// The repeated looks at an operation for which a caller waits.
    Waits,
    /// The front page's counts that read whole tables.
    Counts,
}

impl Workload {
    /// The workload of a read that has this `contains` filter.
    pub(crate) fn reading(contains: Option<&str>) -> Self {
        if contains.is_some() { Self::Searches } else { Self::Reads }
    }

    fn pool_size(self) -> u32 {
        match self {
            Self::Intake => 8,
            Self::Reads | Self::Decisions => 4,
            Self::Searches | Self::Waits | Self::Counts => 2,
        }
    }
}

/// The pools, in the order of [`Workload`]'s variants.
#[derive(Clone)]
pub(crate) struct Connections(Arc<[PgPool]>);

impl Connections {
    /// A fleet has many pools, so it closes idle connections soon.
    pub(crate) fn new(options: &PgConnectOptions, is_fleet: bool) -> Self {
        let pool = |workload: &Workload| {
            let for_check = options.clone();
            PgPoolOptions::new()
                .max_connections(workload.pool_size())
                .idle_timeout(Duration::from_secs(if is_fleet { 10 } else { 600 }))
                .acquire_timeout(CONNECTION_WAIT)
                .after_connect(move |db, _| Box::pin(prepare(db, for_check.clone())))
                .connect_lazy_with(options.clone())
        };
        Self(Workload::VARIANTS.iter().map(pool).collect())
    }

    pub(crate) fn pool(&self, workload: Workload) -> &PgPool {
        &self.0[workload as usize]
    }

    pub(crate) async fn get(&self, workload: Workload) -> Result<Connection> {
        let waiting = match workload {
            Workload::Reads => Some(WAITING_READS.try_acquire()),
            Workload::Searches => Some(WAITING_SEARCHES.try_acquire()),
            Workload::Intake | Workload::Decisions | Workload::Waits | Workload::Counts => None,
        };
        let _waiting = waiting.transpose().map_err(|_| {
            Problem::unavailable(format!("{MAX_WAITING} {workload} are already waiting for the database. Try again in a moment."))
        })?;
        let (pool, size) = (self.pool(workload), workload.pool_size());
        pool.acquire().await.map_err(|error| match error {
            sqlx::Error::PoolTimedOut if pool.size() == size => Problem::unavailable(format!(
                "None of this server's {size} database connections for {workload} came free within {CONNECTION_WAIT:?}. \
                 The server is busy, or the database is slow. Try again in a moment."
            )),
            error => error.into(),
        })
    }

    /// A pool for the checks at start-up. The others would report a refused pooler as a timeout.
    pub(crate) fn unprepared(&self) -> PgPool {
        PgPool::connect_lazy_with(PgConnectOptions::clone(&self.0[0].connect_options()))
    }
}

/// Requests can arrive before the checks at start-up have refused a transaction pooler, so each
/// connection is checked too.
async fn prepare(db: &mut PgConnection, options: PgConnectOptions) -> sqlx::Result<()> {
    if pooler::shares_sessions(db, &options).await? {
        return Err(sqlx::Error::Configuration(pooler::REFUSAL.into()));
    }
    session::prepare(db).await?;
    session::limit_statements(db, STATEMENT_LIMIT).await
}
