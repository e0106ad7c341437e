//! Starts a worker. It waits for a database that is unreachable, and refuses one that is set up
//! wrongly.

use std::time::Duration;

use onceward_migrations::SchemaError;
use sqlx::{PgConnection, PgPool};

use crate::agreement::{self, Proposal};
use crate::supervisor::bounded;
use crate::{Backoff, Health, Session, TaskError, advice, pooler};

const TIMEOUT: Duration = Duration::from_secs(5);

/// Why a relay or consumer could not start. Once started, it waits out any outage.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// A setting makes no sense. The text names it.
    #[error("{0}")]
    Config(String),
    /// The database's schema does not fit this release.
    #[error(transparent)]
    Schema(SchemaError),
}

/// A set of rights that `migrate --grant` gives. Only this set may insert into `table`, so that one
/// right shows whether a role has the set.
#[derive(Clone, Copy)]
struct Rights {
    name: &'static str,
    table: &'static str,
}

const WORKER: Rights = Rights { name: "worker", table: "onceward.worker" };
const OPERATOR: Rights = Rights { name: "operator", table: "onceward.token" };

/// Verifies the schema and posts the worker's terms. Returns the post that governs each proposal.
pub async fn start(
    pool: &PgPool,
    health: &Health,
    proposals: &[Proposal],
) -> Result<Vec<i64>, StartError> {
    start_with(WORKER, pool, health, proposals).await
}

/// The same checks for the console's server, which has no terms and needs other rights.
pub async fn start_as_operator(pool: &PgPool, health: &Health) -> Result<(), StartError> {
    start_with(OPERATOR, pool, health, &[]).await.map(drop)
}

async fn start_with(
    rights: Rights,
    pool: &PgPool,
    health: &Health,
    proposals: &[Proposal],
) -> Result<Vec<i64>, StartError> {
    let (task, mut backoff) = (health.register_task("start"), Backoff::millis(100, 2000));
    loop {
        task.begin(TIMEOUT);
        let outcome = bounded(TIMEOUT, try_start(rights, Session::new(pool), proposals)).await;
        task.end(outcome.as_ref().err());
        match outcome {
            Ok(started) => return started,
            Err(_) => tokio::time::sleep(backoff.wait()).await,
        }
    }
}

async fn try_start(
    rights: Rights,
    mut db: Session,
    proposals: &[Proposal],
) -> Result<Result<Vec<i64>, StartError>, TaskError> {
    match db.is_behind_transaction_pooler().await {
        Ok(false) => {}
        Ok(true) => return Ok(Err(StartError::Config(pooler::REFUSAL.to_owned()))),
        // This is PgBouncer's text. Waiting would not help, so the worker stops.
        Err(error) if error.to_string().contains("unsupported startup parameter") => {
            let remedy = "connect to PostgreSQL directly, or leave that parameter out";
            return Ok(Err(StartError::Config(format!("a pooler refused us ({error}); {remedy}"))));
        }
        Err(error) => return Err(error),
    }
    let connection = db.connection().await?;
    let posts = match onceward_migrations::verify(connection).await {
        Ok(()) if rights.are_held(connection).await? => {
            Ok(agreement::propose(connection, proposals).await?)
        }
        Ok(()) => Err(rights.refusal(connection).await?),
        Err(SchemaError::Database(error)) if advice::denial(&error).is_some() => {
            Err(rights.refusal(connection).await?)
        }
        Err(SchemaError::Database(error)) => return Err(error.into()),
        Err(wrong_schema) => Err(StartError::Schema(wrong_schema)),
    };
    db.close().await;
    Ok(posts)
}

impl Rights {
    async fn are_held(self, db: &mut PgConnection) -> sqlx::Result<bool> {
        let may_insert = sqlx::query_scalar("select has_table_privilege($1, 'insert')");
        may_insert.bind(self.table).fetch_one(db).await
    }

    async fn refusal(self, db: &mut PgConnection) -> sqlx::Result<StartError> {
        let role: String = sqlx::query_scalar("select current_user::text").fetch_one(db).await?;
        let name = self.name;
        Ok(StartError::Config(format!(
            "the database role {role} lacks the {name} rights that this needs; use another role, \
             or as the schema's owner run `onceward migrate --grant {name}={role}`"
        )))
    }
}
