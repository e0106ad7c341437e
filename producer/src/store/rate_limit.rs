//! When a step's rate limit allows its next request to a URL. That time has a table of its own,
//! because relays of release 0.1.0 share the limit through it.

use onceward_protocol::Time;
use sqlx::PgConnection;

/// Reads the time, and locks it until the transaction ends.
pub(super) async fn lock(tx: &mut PgConnection, sender: &str, step: &str) -> sqlx::Result<Time> {
    let lock = "insert into onceward.rate_limit as r (sender, step) values ($1, $2)
        on conflict (sender, step) do update set next_at = r.next_at returning next_at";
    sqlx::query_scalar(lock).bind(sender).bind(step).fetch_one(tx).await
}

pub(super) async fn save(
    tx: &mut PgConnection,
    sender: &str,
    step: &str,
    next_at: Time,
) -> sqlx::Result<()> {
    let save = "update onceward.rate_limit set next_at = $3 where sender = $1 and step = $2";
    sqlx::query(save).bind(sender).bind(step).bind(next_at).execute(tx).await.map(drop)
}
