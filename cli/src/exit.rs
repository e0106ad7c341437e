//! Turns an error into a line on standard error and an exit status.

use std::io::ErrorKind;
use std::process::ExitCode;

use onceward_broker::BrokerError;
use onceward_producer::{EnqueueError, SchemaError, StartError};
use onceward_protocol::text;

use crate::output::inert_lines;

/// Exit status 2: wrong usage or configuration.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Usage(pub(crate) String);

/// Exit status 3: a server is out of reach.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unreachable(pub(crate) String);

pub(crate) fn usage(problem: impl Into<String>) -> anyhow::Error {
    Usage(problem.into()).into()
}

pub(crate) fn report(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // As in `onceward errors list | head`.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {}", inert_lines(&text::chain(error.as_ref())));
    ExitCode::from(status(&error))
}

fn status(error: &anyhow::Error) -> u8 {
    let database = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(SchemaError::Database(error)), _) | (_, Some(EnqueueError::Database(error))) => {
            Some(error)
        }
        _ => error.downcast_ref::<sqlx::Error>(),
    };
    let broker = error.downcast_ref::<BrokerError>();
    if error.is::<Usage>()
        || matches!(error.downcast_ref(), Some(StartError::Config(_)))
        || matches!(broker, Some(BrokerError::Url | BrokerError::Setting(_)))
    {
        2
    } else if error.is::<Unreachable>()
        || matches!(broker, Some(BrokerError::Unreachable { .. } | BrokerError::Lost(_)))
        || matches!(database, Some(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut))
    {
        3
    } else {
        1
    }
}
