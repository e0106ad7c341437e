//! A worker's start: it waits for a database that is away, and refuses one that is wrong.

use std::time::Duration;

use onceward_migrations::SchemaError;
use sqlx::PgPool;

use crate::agreement::{self, Proposal};
use crate::supervisor::bounded;
use crate::{Backoff, Health, Session, Trouble, pooler};

const PATIENCE: Duration = Duration::from_secs(5);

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

/// Verifies the schema and posts the worker's terms. Returns the post that governs each proposal.
pub async fn start(
    pool: &PgPool,
    health: &Health,
    proposals: &[Proposal],
) -> Result<Vec<i64>, StartError> {
    let (pulse, mut backoff) = (health.pulse("start"), Backoff::millis(100, 2000));
    loop {
        pulse.begin(PATIENCE);
        let outcome = bounded(PATIENCE, try_start(Session::new(pool), proposals)).await;
        pulse.end(outcome.as_ref().err().map(ToString::to_string));
        match outcome {
            Ok(started) => return started,
            Err(_) => tokio::time::sleep(backoff.wait()).await,
        }
    }
}

async fn try_start(
    mut db: Session,
    proposals: &[Proposal],
) -> Result<Result<Vec<i64>, StartError>, Trouble> {
    match db.is_shared().await {
        Ok(false) => {}
        Ok(true) => return Ok(Err(StartError::Config(pooler::REFUSAL.to_owned()))),
        // PgBouncer's words. Waiting would not help.
        Err(trouble) if trouble.to_string().contains("unsupported startup parameter") => {
            let remedy = "connect to PostgreSQL directly, or leave that parameter out";
            return Ok(Err(StartError::Config(format!(
                "a pooler refused us ({trouble}); {remedy}"
            ))));
        }
        Err(trouble) => return Err(trouble),
    }
    let connection = db.connection().await?;
    let posts = match onceward_migrations::verify(connection).await {
        Ok(()) => Ok(agreement::propose(connection, proposals).await?),
        Err(SchemaError::Database(error)) => return Err(error.into()),
        Err(wrong_schema) => Err(StartError::Schema(wrong_schema)),
    };
    db.close().await;
    Ok(posts)
}
