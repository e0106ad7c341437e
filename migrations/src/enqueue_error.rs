//! The errors that the SQL function `onceward.enqueue` raises, as a Rust type.
//!
//! It lives beside the schema because both sides need it: the producer returns it, and a consumer's
//! handler passes it on with `?`.

use sqlx::postgres::PgDatabaseError;

/// Why an operation was not enqueued. Roll the transaction back: it may already be aborted, and
/// sqlx reports the commit of an aborted transaction as a success.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EnqueueError {
    /// An operation with this ID exists, and has another type or payload.
    #[error(
        "the ID {id:?} was already enqueued with another type or payload; repeat it byte for byte (spacing, line ends and a byte order mark count), or use a new ID"
    )]
    #[non_exhaustive]
    Conflict {
        /// The ID.
        id: String,
    },
    /// A field is missing or past its limit.
    #[error("{problem}")]
    #[non_exhaustive]
    Invalid {
        /// The field, as `onceward.enqueue` names it.
        field: String,
        /// The cause and the remedy.
        problem: String,
    },
    /// The database has no Onceward schema.
    #[error("the onceward schema is not installed in this database; run `onceward migrate`")]
    NotInstalled,
    /// The database failed.
    #[error(transparent)]
    Database(sqlx::Error),
}

/// The error for a field that is refused before it reaches the database.
pub fn invalid(field: &str, problem: String) -> EnqueueError {
    EnqueueError::Invalid { field: field.to_owned(), problem }
}

/// Translates the SQLSTATE that `onceward.enqueue` raised for the operation with this ID.
pub fn explain(error: sqlx::Error, id: String) -> EnqueueError {
    let cause =
        error.as_database_error().and_then(|error| error.try_downcast_ref::<PgDatabaseError>());
    match cause.map(|cause| (cause.code(), cause)) {
        Some(("OW001", _)) => EnqueueError::Conflict { id },
        Some(("OW002", cause)) => {
            let problem = cause.message().trim_start_matches("onceward.enqueue: ");
            invalid(cause.column().unwrap_or_default(), problem.to_owned())
        }
        Some(("3F000" | "42883", _)) => EnqueueError::NotInstalled,
        _ => EnqueueError::Database(error),
    }
}

/// The index of the operation that `onceward.enqueue_many` has refused, if the error names one.
pub fn index(error: &sqlx::Error) -> Option<usize> {
    let detail = error.as_database_error()?.try_downcast_ref::<PgDatabaseError>()?.detail()?;
    let (number, _) = detail.strip_prefix("Operation ")?.split_once(' ')?;
    number.parse::<usize>().ok()?.checked_sub(1)
}
