//! Reads an operation's payload and headers, which lists leave out.

use std::collections::BTreeMap;

use sqlx::types::Json;
use sqlx::{FromRow, PgConnection};

#[derive(Debug, FromRow)]
pub struct Payload {
    pub bytes: Vec<u8>,
    pub headers: Json<BTreeMap<String, serde_json::Value>>,
}

pub async fn read(db: &mut PgConnection, sender: &str, id: &str) -> sqlx::Result<Option<Payload>> {
    sqlx::query_as(
        "select payload as bytes, coalesce(headers, '{}') as headers from onceward.operation
         where sender = $1 and id = $2",
    )
    .bind(sender)
    .bind(id)
    .fetch_optional(db)
    .await
}
