//! Why a request was not carried out.

use onceward_broker::BrokerError;
use onceward_consumer::admin::import::ImportError;
use onceward_producer::admin::reconcile::RestoreError;
use onceward_runtime::agreement::PostError;
use onceward_runtime::decision::DecisionError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The command line turns each variant into an exit status, and the API into an HTTP status. Each
/// text gives the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request itself is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The request names something that does not exist.
    #[error("{0}")]
    NotFound(String),
    /// The request is well formed, but the present state does not allow it.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Broker(#[from] BrokerError),
    #[error("the operating system gave no random bytes: {0}")]
    NoRandomness(getrandom::Error),
}

impl From<DecisionError> for Error {
    fn from(error: DecisionError) -> Self {
        match error {
            DecisionError::Refused(why) => Self::Refused(why),
            DecisionError::Database(error) => error.into(),
        }
    }
}

impl From<PostError> for Error {
    fn from(error: PostError) -> Self {
        match error {
            PostError::Invalid(why) => Self::Invalid(why),
            PostError::NoThread(_) => Self::NotFound(error.to_string()),
            PostError::Database(error) => error.into(),
        }
    }
}

impl From<ImportError> for Error {
    fn from(error: ImportError) -> Self {
        match error {
            ImportError::Broker(error) => error.into(),
            ImportError::Database(error) => error.into(),
        }
    }
}

impl From<RestoreError> for Error {
    fn from(error: RestoreError) -> Self {
        match error {
            RestoreError::Config(error) => Self::Invalid(error.to_string()),
            RestoreError::Database(error) => error.into(),
        }
    }
}
