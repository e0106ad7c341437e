//! Reads an outbox back, for `onceward-testkit`. Unstable: it may change in any release.

#![allow(missing_docs)]

use std::collections::BTreeMap;

use onceward_protocol::Time;
use sqlx::PgExecutor;
use sqlx::types::Json;

#[derive(sqlx::FromRow)]
pub struct Recorded {
    pub kind: String,
    pub id: String,
    pub payload: Vec<u8>,
    pub content_type: String,
    pub ordering_key: Option<String>,
    pub not_before: Option<Time>,
    pub headers: Json<BTreeMap<String, String>>,
}

/// A sender's operations, in the order of enqueueing.
pub async fn all(db: impl PgExecutor<'_>, sender: &str) -> sqlx::Result<Vec<Recorded>> {
    sqlx::query_as(
        "select type as kind, id, payload, content_type, ordering_key, not_before,
            coalesce(headers, '{}') as headers
         from onceward.operation where sender = $1 order by key",
    )
    .bind(sender)
    .fetch_all(db)
    .await
}
