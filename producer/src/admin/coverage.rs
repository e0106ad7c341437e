//! Finds unfinished work that no running relay is going to pick up.

use onceward_runtime::presence::GONE_AFTER;
use onceward_runtime::row::interval;
use sqlx::PgConnection;

/// Operations of one type that no running relay serves.
#[derive(Debug, sqlx::FromRow)]
pub struct Uncovered {
    pub sender: String,
    #[sqlx(rename = "type")]
    pub kind: String,
    /// None if they have not been routed yet.
    pub destination: Option<String>,
    pub count: i64,
    /// Whether the terms in force cover them.
    pub is_agreed: bool,
}

pub async fn uncovered(
    db: &mut PgConnection,
    sender: Option<&str>,
) -> sqlx::Result<Vec<Uncovered>> {
    let query = sqlx::query_as(include_str!("sql/uncovered.sql"));
    query.bind(sender).bind(interval(GONE_AFTER)).fetch_all(db).await
}
