//! Keeps an operation that cannot be read as it is from stopping a whole batch.
//!
//! Release 0.1.0 let text that is not valid UTF-8 into a SQL_ASCII database. PostgreSQL fails any
//! statement that would return such text, so no command can even show the operation. The relay
//! replaces the invalid text with escapes. The operation then stops as `failed` before its first
//! attempt, and a person decides about it.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgTypeInfo, PgValueRef};
use sqlx::types::Json;
use sqlx::{Decode, PgConnection, Postgres, Type};

/// How many operation keys one statement covers.
const PAGE: i64 = 20_000;

/// An operation's headers. The database now accepts only an object of strings, but an older row may
/// have been edited by hand. Any other value is read as its JSON text, and anything but an object
/// as no headers.
#[derive(Default)]
pub(super) struct Headers(pub(super) BTreeMap<String, String>);

impl Type<Postgres> for Headers {
    fn type_info() -> PgTypeInfo {
        <Json<()> as Type<Postgres>>::type_info()
    }
}

impl<'r> Decode<'r, Postgres> for Headers {
    fn decode(value: PgValueRef<'r>) -> Result<Self, BoxDynError> {
        let stored = <Json<BTreeMap<String, Box<RawValue>>> as Decode<Postgres>>::decode(value);
        let headers = stored.into_iter().flat_map(|stored| stored.0).map(|(name, json)| {
            (name, serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().to_owned()))
        });
        Ok(Self(headers.collect()))
    }
}

/// Whether a statement failed because of text that is not valid UTF-8.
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
