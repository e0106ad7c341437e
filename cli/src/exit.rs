//! Turns an error into a line on standard error and an exit status.

use std::io::ErrorKind;
use std::process::ExitCode;

use onceward_admin::{Error as AdminError, session};
use onceward_broker::BrokerError;
use onceward_producer::{EnqueueError, OutcomeError, SchemaError, StartError};
use onceward_protocol::text;
use onceward_runtime::advice;
use onceward_runtime::decision::DecisionError;

use crate::output::inert_lines;

const TOO_SLOW: &str = "narrow the filter, for example with --type or --since, or allow longer by \
    setting PGOPTIONS='-c statement_timeout=1h'";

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
    // A reader that closes the pipe, as in `onceward errors list | head`, is not a failure.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {}", inert_lines(&words(&error)));
    ExitCode::from(status(&error))
}

/// The error with its causes, and a remedy where the database's own words have none.
pub(crate) fn words(error: &anyhow::Error) -> String {
    let mut words = text::chain(error.as_ref());
    // sqlx adds a line number in PostgreSQL's own source, which people mistake for a line of theirs.
    if let Some(cause) = database(error).and_then(sqlx::Error::as_database_error) {
        words = words.replace(&cause.to_string(), cause.message());
    }
    if database(error).is_some_and(session::is_cancelled) {
        return format!("{words}; {TOO_SLOW}");
    }
    match database(error).and_then(advice::denial) {
        Some(_) => format!("{words}; {}", advice::GRANT),
        None => advice::explain(&words),
    }
}

/// The database's error, if that is the cause. The libraries wrap it transparently, which keeps it
/// out of the chain of causes.
fn database(error: &anyhow::Error) -> Option<&sqlx::Error> {
    match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(SchemaError::Database(error)), ..)
        | (_, Some(EnqueueError::Database(error)), ..)
        | (.., Some(DecisionError::Database(error)), _)
        | (.., Some(AdminError::Database(error))) => Some(error),
        _ => match error.downcast_ref() {
            Some(OutcomeError::Database(error)) => Some(error),
            _ => error.downcast_ref(),
        },
    }
}

fn status(error: &anyhow::Error) -> u8 {
    let broker = match error.downcast_ref() {
        Some(AdminError::Broker(error)) => Some(error),
        _ => error.downcast_ref::<BrokerError>(),
    };
    if error.is::<Usage>()
        || matches!(error.downcast_ref(), Some(AdminError::Invalid(_)))
        || matches!(error.downcast_ref(), Some(StartError::Config(_)))
        || matches!(broker, Some(BrokerError::Url | BrokerError::Setting(_)))
    {
        2
    } else if error.is::<Unreachable>()
        || matches!(broker, Some(BrokerError::Unreachable { .. } | BrokerError::Lost(_)))
        || matches!(database(error), Some(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut))
    {
        3
    } else {
        1
    }
}
