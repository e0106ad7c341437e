//! The error of a request: an HTTP status, and a sentence with the cause and the remedy.

use std::time::Duration;

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use onceward_admin::{Error, session};
use onceward_protocol::text;
use schemars::JsonSchema;
use serde::Serialize;

const MAX_DETAIL_BYTES: usize = 1000;
/// PostgreSQL cancels any of this server's statements that runs for longer.
pub(crate) const STATEMENT_LIMIT: Duration = Duration::from_secs(25);

pub(crate) type Result<T> = std::result::Result<T, Problem>;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) status: StatusCode,
    /// The cause and the remedy.
    pub(crate) detail: String,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, detail: impl AsRef<str>) -> Self {
        Self { status, detail: text::storable(detail.as_ref(), MAX_DETAIL_BYTES) }
    }

    pub(crate) fn invalid(detail: impl AsRef<str>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub(crate) fn missing(detail: impl AsRef<str>) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    /// The request is well formed, but the present state does not allow it.
    pub(crate) fn refused(detail: impl AsRef<str>) -> Self {
        Self::new(StatusCode::CONFLICT, detail)
    }

    pub(crate) fn unavailable(detail: impl AsRef<str>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }

    pub(crate) fn too_slow(limit: Duration) -> Self {
        Self::unavailable(format!(
            "The request took too long, and was stopped at its limit of {limit:?}. Narrow it with a filter such as `type` or `since`, or use the command line, which allows longer."
        ))
    }

    pub(crate) fn title(&self) -> &'static str {
        self.status.canonical_reason().unwrap_or("Error")
    }

    /// The cause may name tables and hosts, so it goes only to the log.
    fn unexpected(
        status: StatusCode,
        detail: &str,
        cause: &(dyn std::error::Error + 'static),
    ) -> Self {
        tracing::warn!(error = text::chain(cause), "a request failed");
        Self::new(status, detail)
    }

    pub(crate) fn internal(cause: &(dyn std::error::Error + 'static)) -> Self {
        let detail = "The server could not do this. Its log says why.";
        Self::unexpected(StatusCode::INTERNAL_SERVER_ERROR, detail, cause)
    }

    pub(crate) fn body(&self) -> String {
        let body = ProblemBody {
            kind: "about:blank",
            title: self.title(),
            status: self.status.as_u16(),
            detail: &self.detail,
        };
        serde_json::to_string(&body).unwrap_or_default()
    }

    pub(crate) fn json(&self) -> Response {
        (self.status, [(CONTENT_TYPE, "application/problem+json")], self.body()).into_response()
    }
}

/// An error, as RFC 9457 describes it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Problem")]
pub(crate) struct ProblemBody<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    title: &'a str,
    status: u16,
    /// The cause and the remedy.
    detail: &'a str,
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        let is_away = matches!(error, sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut)
            || ["08", "53", "57P"].iter().any(|class| code.starts_with(class));
        match &*code {
            "22021" => Self::invalid("Names and filters cannot hold a NUL character."),
            _ if session::is_cancelled(&error) => Self::too_slow(STATEMENT_LIMIT),
            _ if is_away => {
                let detail = "The database is out of reach. Try again in a moment.";
                Self::unexpected(StatusCode::SERVICE_UNAVAILABLE, detail, &error)
            }
            _ => Self::internal(&error),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(why) => Self::invalid(why),
            Error::NotFound(why) => Self::missing(why),
            Error::Refused(why) => Self::refused(why),
            Error::Database(error) => error.into(),
            Error::Broker(_) | Error::NoRandomness(_) => Self::internal(&error),
        }
    }
}

/// The server's outermost middleware gives it a body, as a page or as JSON.
impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}
