//! Recognises a pooler that lends one server connection to many clients, as PgBouncer does in
//! transaction mode. Behind one, a prepared statement can run another client's SQL, and our
//! settings would stay on the application's connections. So this uses neither.

use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection, Row};

use crate::advice::STATEMENT_MODE;

/// Why workers and most commands stop there.
pub const REFUSAL: &str = "the database URL leads to a pooler in transaction mode or statement \
    mode, such as PgBouncer, where this is not safe; connect to PostgreSQL directly, or through a \
    pool in session mode";

/// On a busy pooler, one round can miss by chance.
const ROUNDS: usize = 16;

/// Whether the server connection behind `db`, which was made with `options`, is not its own.
pub async fn shares_sessions(
    db: &mut PgConnection,
    options: &PgConnectOptions,
) -> sqlx::Result<bool> {
    // sqlx sends these as it logs in. A pooler has logged in by itself, and sets them later.
    let is_direct = "select bool_and(source = 'client') from pg_catalog.pg_settings
                     where name in ('DateStyle', 'TimeZone', 'client_encoding')";
    if sqlx::raw_sql(is_direct).fetch_one(&mut *db).await?.try_get(0)? {
        return Ok(false);
    }
    let mut other = PgConnection::connect_with(options).await?;
    let (ours, mut is_shared) = (backend(db).await?, false);
    for _ in 0..ROUNDS {
        // A pooler lends the connection that it got back last, and must then find us another.
        let mut tx = match other.begin().await {
            Err(error) if error.to_string().contains(STATEMENT_MODE) => return Ok(true),
            begun => begun?,
        };
        is_shared = backend(&mut tx).await? == ours || backend(db).await? != ours;
        tx.rollback().await?;
        if is_shared {
            break;
        }
    }
    other.close().await?;
    Ok(is_shared)
}

async fn backend(db: &mut PgConnection) -> sqlx::Result<i32> {
    sqlx::raw_sql("select pg_backend_pid()").fetch_one(db).await?.try_get(0)
}
