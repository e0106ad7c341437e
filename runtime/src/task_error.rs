//! The error of a loop's pass.

use std::fmt;

/// Why a pass could not finish. It says nothing about any message, and is charged to none.
#[derive(Debug)]
pub struct TaskError {
    words: String,
    pub(crate) spoils_connection: bool,
}

impl TaskError {
    /// Trouble after which the database connection cannot be trusted.
    pub fn new(words: impl fmt::Display) -> Self {
        Self { words: words.to_string(), spoils_connection: true }
    }

    /// Trouble that has nothing to do with the database.
    pub fn elsewhere(words: impl fmt::Display) -> Self {
        Self { spoils_connection: false, ..Self::new(words) }
    }
}

impl From<sqlx::Error> for TaskError {
    fn from(error: sqlx::Error) -> Self {
        match error.as_database_error() {
            // Only the message: the detail may quote a row.
            Some(error) => Self::new(format!("PostgreSQL: {}", error.message())),
            None => Self::new(format!("PostgreSQL: {error}")),
        }
    }
}

impl fmt::Display for TaskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}
