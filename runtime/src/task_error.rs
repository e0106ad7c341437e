//! The error with which one run of a task ends.

use std::fmt;

/// Why a run could not finish. It is never a message's fault, and counts as no message's attempt.
#[derive(Debug)]
pub struct TaskError {
    message: String,
    pub(crate) spoils_connection: bool,
}

impl TaskError {
    /// An error after which the database connection cannot be trusted, and is replaced.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), spoils_connection: true }
    }

    /// An error that has nothing to do with the task's database connection, which is kept.
    pub fn elsewhere(message: impl fmt::Display) -> Self {
        Self { spoils_connection: false, ..Self::new(message) }
    }
}

impl From<sqlx::Error> for TaskError {
    fn from(error: sqlx::Error) -> Self {
        match error.as_database_error() {
            // The error's detail is left out, because it may quote a row.
            Some(error) => Self::new(format!("PostgreSQL: {}", error.message())),
            None => Self::new(format!("PostgreSQL: {error}")),
        }
    }
}

impl fmt::Display for TaskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
