//! Removes inbox rows and closed error records whose window has passed.

use onceward_protocol::policy::Windows;
use onceward_runtime::row::interval;
use serde::Serialize;
use sqlx::PgConnection;

pub(crate) const BATCH: i64 = 2000;

/// How many rows were deleted.
#[derive(Clone, Copy, Debug, Default, Serialize, sqlx::FromRow)]
#[allow(missing_docs)]
pub struct Purged {
    pub inbox: i64,
    pub errors: i64,
}

/// Purges up to `size` inbox rows, and as many closed records.
pub(crate) async fn batch(
    db: &mut PgConnection,
    receiver: &str,
    windows: Windows,
    size: i64,
) -> sqlx::Result<Purged> {
    sqlx::query_as(include_str!("sql/purge.sql"))
        .bind(receiver)
        .bind(interval(windows.inbox))
        .bind(interval(windows.attempt_logs))
        .bind(size)
        .fetch_one(db)
        .await
}
