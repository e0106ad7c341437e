//! Onceward's PostgreSQL schema, and the means to install, print and verify it.
//!
//! Everything lives in the schema `onceward`, with its own version table (the ledger) and its own
//! lock, so an application's migrations never interfere with ours.
//!
//! This crate is internal, and has no stable API. Use `onceward migrate`, or `migrate` from
//! `onceward-producer` or `onceward-consumer`.

mod catalog;
pub mod enqueue_error;
mod grant;
mod ledger;

use std::time::Duration;

use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool, Row};

use crate::catalog::MIGRATIONS;
pub use crate::grant::Grant;

/// The schema version that this release installs and needs.
pub const VERSION: i32 = MIGRATIONS.len() as i32;

/// How many times a migration backs off from another session's lock before it gives up.
const TRIES: u32 = 60;

/// Why the schema could not be installed or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SchemaError {
    /// The schema is missing, or older than this release needs.
    #[error("{}; run `onceward migrate`", match found {
        0 => "the onceward schema is not installed in this database".to_owned(),
        _ => format!("the onceward schema is at version {found}, and this release needs {VERSION}"),
    })]
    #[non_exhaustive]
    Behind {
        /// The installed version, or 0.
        found: i32,
    },
    /// A later release has changed the schema in a way that this one cannot work with.
    #[error(
        "the onceward schema is at version {found}, too new for this release ({VERSION}); upgrade Onceward"
    )]
    #[non_exhaustive]
    Ahead {
        /// The installed version.
        found: i32,
    },
    /// The database has had a migration that differs from the one in this release.
    #[error(
        "migration {version} in this database is not the one in this release; run the build of \
         Onceward that installed it, or `onceward migrate` on a new database"
    )]
    #[non_exhaustive]
    Altered {
        /// The first version that differs.
        version: i32,
    },
    /// The database's encoding cannot hold every ID and error text, so some messages could be
    /// neither applied nor parked.
    #[error(
        "this database's encoding is {found}, which cannot hold every message's ID; use a database created with ENCODING 'UTF8'"
    )]
    #[non_exhaustive]
    Encoding {
        /// The database's encoding.
        found: String,
    },
    /// Other sessions held the tables for as long as the migration waited.
    #[error(
        "a backup or a long transaction holds the onceward tables; nothing was changed, so run `onceward migrate` again when it has ended"
    )]
    Busy,
    /// The database failed.
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// Installs or upgrades Onceward's schema, and returns how many migrations that took.
///
/// It is safe to call at every start and from every replica. All steps share one transaction. If a
/// backup holds a lock that it needs, it backs off and tries again, because the application's
/// statements would queue behind it while it waited.
pub async fn migrate(pool: &PgPool) -> Result<usize, SchemaError> {
    let mut connection = pool.acquire().await?;
    check_encoding(&mut connection).await?;
    for _ in 0..TRIES {
        match apply(&mut connection).await {
            Err(SchemaError::Database(error)) if is_lock_conflict(&error) => {
                tracing::info!("waiting for other sessions to release the onceward tables");
                tokio::time::sleep(Duration::from_secs(2)).await;
            }
            outcome => return outcome,
        }
    }
    Err(SchemaError::Busy)
}

/// Checks that this release can work with the installed schema.
pub async fn verify(connection: &mut PgConnection) -> Result<(), SchemaError> {
    check_encoding(connection).await?;
    match ledger::installed(connection).await? {
        found if found < VERSION => Err(SchemaError::Behind { found }),
        _ => Ok(()),
    }
}

/// The statements that [`migrate`] would run on a database at the given version, for those who
/// apply migrations with a tool of their own. They belong in one transaction.
pub fn script(after: i32) -> String {
    let steps = MIGRATIONS.iter().filter(|migration| migration.version > after);
    let steps = steps.map(|migration| format!("{}\n{}\n", migration.sql, ledger::entry(migration)));
    let ledger = (after == 0).then(|| ledger::CREATE.to_owned());
    ledger.into_iter().chain(steps).collect::<Vec<_>>().join("\n")
}

async fn check_encoding(connection: &mut PgConnection) -> Result<(), SchemaError> {
    // Outside a transaction, a prepared statement is unsafe behind a transaction pooler.
    let query = sqlx::raw_sql("select current_setting('server_encoding')");
    let found: String = query.fetch_one(connection).await?.try_get(0)?;
    match found.as_str() {
        // SQL_ASCII converts nothing, so it stores UTF-8 unchanged.
        "UTF8" | "SQL_ASCII" => Ok(()),
        _ => Err(SchemaError::Encoding { found }),
    }
}

async fn apply(connection: &mut PgConnection) -> Result<usize, SchemaError> {
    // Each statement must see what a replica that held the lock before us has committed.
    let mut tx = connection.begin_with("begin isolation level read committed").await?;
    sqlx::raw_sql(
        "select pg_advisory_xact_lock(hashtextextended('onceward.migrate', 0));
         set local lock_timeout = '500ms'",
    )
    .execute(&mut *tx)
    .await?;
    let found = ledger::installed(&mut tx).await?;
    if found < VERSION {
        sqlx::raw_sql(AssertSqlSafe(script(found))).execute(&mut *tx).await?;
    }
    tx.commit().await?;
    Ok(usize::try_from(VERSION - found).unwrap_or(0))
}

fn is_lock_conflict(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(|error| error.code());
    matches!(code.as_deref(), Some("55P03" | "40P01"))
}
