//! Recognises a pooler that lends one server connection to many clients, as PgBouncer does in
//! transaction mode. Behind such a pooler, a prepared statement can run another client's SQL, and
//! our settings would stay on the application's connections. The test therefore prepares nothing
//! and sets nothing.

use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection, Row};

use crate::advice::STATEMENT_MODE;
use crate::session::is_connection_limit;

/// What workers and most commands say when they find such a pooler.
pub const REFUSAL: &str = "the database URL leads to a pooler in transaction mode or statement \
    mode, such as PgBouncer, where this is not safe; connect to PostgreSQL directly, or through a \
    pool in session mode";

/// One round can miss a busy pooler by chance, so the test is repeated.
const ROUNDS: usize = 16;
/// Fewer rounds are spent on a connection that looks direct, since nearly all of those are.
const ROUNDS_IF_IT_LOOKS_DIRECT: usize = 4;

/// Whether `db`, which was opened with `options`, shares its server process with other clients.
pub async fn shares_sessions(
    db: &mut PgConnection,
    options: &PgConnectOptions,
) -> sqlx::Result<bool> {
    // sqlx sends these settings as it logs in, whereas a pooler usually applies them later with
    // SET. That is only a hint, because a pooler can be configured to log in with them too.
    let set_at_login = "select bool_and(source = 'client') from pg_catalog.pg_settings
                        where name in ('DateStyle', 'TimeZone', 'client_encoding')";
    let looks_direct: bool = sqlx::raw_sql(set_at_login).fetch_one(&mut *db).await?.try_get(0)?;
    let mut other = match PgConnection::connect_with(options).await {
        // One connection is enough for a command, or for a worker to start.
        Err(error) if looks_direct && is_connection_limit(&error) => return Ok(false),
        other => other?,
    };
    let (ours, mut is_shared) = (backend(db).await?, false);
    for _ in 0..if looks_direct { ROUNDS_IF_IT_LOOKS_DIRECT } else { ROUNDS } {
        // A pooler lends the connection that it got back last, which was ours. While the other
        // client's transaction holds that one, our next statement must run somewhere else.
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
