//! Why a helper could not do its job.

use std::fmt::Display;

use crate::kind::Kind;

/// Why a helper could not do its job. Its text gives the cause, and the remedy if there is one.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// No source could supply a server. `containers` is why the last resort failed.
    pub(crate) fn unavailable(kind: Kind, containers: impl Display) -> Self {
        let (server, advice) = (kind.name(), kind.advice());
        Self(format!(
            "{server} is not installed, and no container could be started ({containers}). {advice}"
        ))
    }

    pub(crate) fn environment(variable: &str, problem: impl Display) -> Self {
        Self(format!("{variable} {problem}"))
    }

    pub(crate) fn failed(action: impl Display, cause: impl Display) -> Self {
        Self(format!("could not {action}: {cause}"))
    }
}

/// Names the action that failed, and keeps other crates' error types out of ours.
pub(crate) trait TryingTo<T> {
    fn trying_to(self, action: impl Display) -> Result<T>;
}

impl<T, E: Display> TryingTo<T> for Result<T, E> {
    fn trying_to(self, action: impl Display) -> Result<T> {
        self.map_err(|cause| Error::failed(action, cause))
    }
}
