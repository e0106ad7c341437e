//! Why a helper could not do its job.

use std::fmt::Display;

/// Why a helper could not do its job.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No source could supply a server. The message says what to install.
    #[error(
        "{server} is not installed, and no container could be started ({containers}). {advice}"
    )]
    #[non_exhaustive]
    Unavailable {
        /// `PostgreSQL` or `RabbitMQ`.
        server: &'static str,
        /// Why a container was no answer.
        containers: String,
        /// What to install or set.
        advice: &'static str,
    },
    /// An environment variable cannot be used as it is.
    #[error("{variable} {problem}")]
    #[non_exhaustive]
    Environment {
        /// The variable's name.
        variable: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// A server, a program or the system failed at one step.
    #[error("could not {step}: {cause}")]
    #[non_exhaustive]
    Failed {
        /// What was being done.
        step: String,
        /// What went wrong, with the end of the program's log if there is one.
        cause: String,
    },
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn failed(step: impl Display, cause: impl Display) -> Self {
        Self::Failed { step: step.to_string(), cause: cause.to_string() }
    }
}

/// Names the step that failed, and keeps other crates' error types out of ours.
pub(crate) trait Step<T> {
    fn step(self, step: impl Display) -> Result<T>;
}

impl<T, E: Display> Step<T> for Result<T, E> {
    fn step(self, step: impl Display) -> Result<T> {
        self.map_err(|cause| Error::failed(step, cause))
    }
}
