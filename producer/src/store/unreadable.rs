//! Operations whose text is not valid UTF-8, which release 0.1.0 let into a SQL_ASCII database.
//!
//! PostgreSQL fails any statement that would return such text, so one of these rows stops a whole
//! batch, and no command can show it. The relay replaces the invalid text with escapes. The
//! operation then stops as `failed` before its first attempt, and a person decides about it.

use sqlx::PgConnection;

/// How many operation keys one statement covers.
const PAGE: i64 = 20_000;

/// Whether a statement failed because of such an operation.
pub(crate) fn is_cause_of(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).as_deref() == Some("22021")
}

/// The key of the oldest operation that has never been sent, if the database can hold invalid text.
/// An unreadable operation cannot have been sent, so none is older than that.
pub(crate) async fn search_start(db: &mut PgConnection, sender: &str) -> sqlx::Result<Option<i64>> {
    sqlx::query_scalar(include_str!("sql/oldest_unsent.sql")).bind(sender).fetch_one(db).await
}

/// Escapes the unreadable operations in one page, and returns where the next page starts.
pub(crate) async fn escape_page(
    db: &mut PgConnection,
    sender: &str,
    first: i64,
) -> sqlx::Result<Option<i64>> {
    let escape = sqlx::query_scalar(include_str!("sql/escape_operations.sql"));
    escape.bind(sender).bind(first).bind(first + PAGE).fetch_one(db).await
}
