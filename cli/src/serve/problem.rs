//! Whatever goes wrong with a request, as RFC 9457 JSON for programs and as a page for people.

use axum::extract::Request;
use axum::http::header::{ACCEPT, ALLOW, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use onceward_protocol::text;
use onceward_runtime::agreement::PostError;
use onceward_runtime::decision::DecisionError;
use serde_json::json;

use super::guard::header;
use super::{MAX_BODY_BYTES, pages};
use crate::exit::Usage;

const MAX_DETAIL_BYTES: usize = 1000;

pub(super) type Outcome<T> = Result<T, Problem>;

#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub(super) status: StatusCode,
    /// The cause and the remedy.
    pub(super) detail: String,
}

impl Problem {
    pub(super) fn new(status: StatusCode, detail: impl AsRef<str>) -> Self {
        Self { status, detail: text::storable(detail.as_ref(), MAX_DETAIL_BYTES) }
    }

    pub(super) fn invalid(detail: impl AsRef<str>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub(super) fn missing(detail: impl AsRef<str>) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    /// The request is sound, and the state of things does not allow it.
    pub(super) fn refused(detail: impl AsRef<str>) -> Self {
        Self::new(StatusCode::CONFLICT, detail)
    }

    pub(super) fn too_slow() -> Self {
        let detail = "The request took too long. Narrow the filter, or try again.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }

    pub(super) fn title(&self) -> &'static str {
        self.status.canonical_reason().unwrap_or("Error")
    }

    /// The cause may name tables and hosts, so it goes to the log alone.
    fn unexpected(
        status: StatusCode,
        detail: &str,
        cause: &(dyn std::error::Error + 'static),
    ) -> Self {
        tracing::warn!(error = text::chain(cause), "a request failed");
        Self::new(status, detail)
    }

    fn internal(cause: &(dyn std::error::Error + 'static)) -> Self {
        let detail = "The server could not do this. Its log says why.";
        Self::unexpected(StatusCode::INTERNAL_SERVER_ERROR, detail, cause)
    }

    fn json(&self) -> Response {
        let Self { status, detail } = self;
        let body = json!({"type": "about:blank", "title": self.title(), "status": status.as_u16(), "detail": detail});
        (*status, [(CONTENT_TYPE, "application/problem+json")], body.to_string()).into_response()
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        let is_away = matches!(error, sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut)
            || ["08", "53", "57P"].iter().any(|class| code.starts_with(class));
        match &*code {
            "22021" => Self::invalid("Names and filters cannot hold a NUL character."),
            "57014" => Self::too_slow(),
            _ if is_away => {
                let detail = "The database is out of reach. Try again in a moment.";
                Self::unexpected(StatusCode::SERVICE_UNAVAILABLE, detail, &error)
            }
            _ => Self::internal(&error),
        }
    }
}

impl From<DecisionError> for Problem {
    fn from(error: DecisionError) -> Self {
        match error {
            DecisionError::Database(error) => error.into(),
            DecisionError::Refused(why) => Self::refused(why),
        }
    }
}

impl From<PostError> for Problem {
    fn from(error: PostError) -> Self {
        match error {
            PostError::Database(error) => error.into(),
            PostError::Invalid(why) => Self::invalid(why),
            PostError::NoThread(_) => Self::missing(error.to_string()),
        }
    }
}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        match error.downcast::<sqlx::Error>() {
            Ok(error) => error.into(),
            Err(error) if error.is::<Usage>() => Self::invalid(error.to_string()),
            Err(error) => Self::internal(error.as_ref()),
        }
    }
}

/// [`present`] gives it a body.
impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

/// Gives one shape to our own problems and to those that axum finds in a path, query or body.
pub(super) async fn present(request: Request, next: Next) -> Response {
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let is_for_a_person = !uri.path().starts_with("/v1/")
        && header(request.headers(), ACCEPT).is_some_and(|accept| accept.contains("text/html"));
    let response = next.run(request).await;
    if response.status().as_u16() < 400 || response.extensions().get::<pages::Shown>().is_some() {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let problem = match (parts.extensions.remove(), parts.status) {
        (Some(problem), _) => problem,
        (None, StatusCode::NOT_FOUND) => Problem::missing("There is nothing at this address."),
        (None, status @ StatusCode::METHOD_NOT_ALLOWED) => {
            Problem::new(status, format!("This address does not take {method}."))
        }
        (None, status @ StatusCode::PAYLOAD_TOO_LARGE) => Problem::new(
            status,
            format!(
                "The body is over the limit: {} MiB, or {} bytes for a login.",
                MAX_BODY_BYTES >> 20,
                pages::MAX_LOGIN_BYTES
            ),
        ),
        (None, status) => {
            let words = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
            Problem::new(status, String::from_utf8_lossy(&words))
        }
    };
    let mut response = match problem.status {
        StatusCode::UNAUTHORIZED if is_for_a_person && method == Method::GET => {
            return pages::to_login(&uri);
        }
        _ if is_for_a_person => pages::problem(&problem, parts.extensions.get()),
        _ => problem.json(),
    };
    let extra = match problem.status {
        StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
        StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, HeaderValue::from_static("5"))),
        _ => parts.headers.remove(ALLOW).map(|methods| (ALLOW, methods)),
    };
    response.headers_mut().extend(extra);
    response
}
