//! Deletes what is past its retention now, without waiting for the workers to do it.

use onceward_protocol::policy::Windows;
use serde::Serialize;
use sqlx::PgConnection;

/// How many rows were deleted.
#[derive(Serialize)]
pub struct Purged {
    pub operations: u64,
    pub inbox: i64,
    pub errors: i64,
}

pub async fn purge(db: &mut PgConnection, service: &str, windows: Windows) -> sqlx::Result<Purged> {
    let operations = onceward_producer::admin::purge(db, service, windows).await?;
    let received = onceward_consumer::admin::purge(db, service, windows).await?;
    Ok(Purged { operations, inbox: received.inbox, errors: received.errors })
}
