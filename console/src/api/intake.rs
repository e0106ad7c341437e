//! `POST /v1/operations/{type}`: the outbox, for callers that have no transaction in its database.
//!
//! It follows the IETF draft on `Idempotency-Key`. The operation's ID is the token's name, a slash
//! and the key, so no caller can reach another's. A 202 is given only after a durable commit.

mod key;
mod payload;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Extension, Json};
use onceward_producer::{EnqueueError, Enqueued, Operation, Outbox};
use onceward_protocol::envelope::{TRACEPARENT, TRACESTATE};
use onceward_protocol::identity::MAX_NAME_BYTES;
use onceward_runtime::durability::{self, Extent};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Deserialize;
use sqlx::Connection;

use super::openapi::Header;
use super::waiting::Wait;
use crate::access::LoggedIn;
use crate::app::App;
use crate::connections::Workload;
use crate::filters::one_service;
use crate::input::Params;
use crate::lookup;
use crate::problem::{Problem, Result};

const KEY: &str = "Idempotency-Key";
const ORDERING_KEY: &str = "Onceward-Ordering-Key";

pub(super) const HEADERS: [Header; 3] = [
    Header {
        name: KEY,
        is_required: true,
        meaning: "Names the operation among this caller's. Send the same key on every retry",
    },
    Header {
        name: ORDERING_KEY,
        is_required: false,
        meaning: "This caller's operations with the same ordering key take effect in order",
    },
    Header {
        name: "Prefer",
        is_required: false,
        meaning: "With `wait=SECONDS`, the answer waits for the outcome, and is a 200 if it comes in time",
    },
];

#[derive(Deserialize, JsonSchema)]
pub(super) struct Query {
    /// The service that sends it, if the server covers several.
    service: Option<String>,
}

/// A repeat waits up to a second for the first request with its key to commit.
const BEGIN: &str = "begin; set local lock_timeout = '1s'";

/// The slash is escaped too, so that no client resolves a `..` in an ID.
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(super) async fn accept(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(kind): Path<String>,
    params: Params,
    headers: HeaderMap,
    body: Body,
) -> Result<Response> {
    let service = one_service(&caller, "service", params.read::<Query>()?.service.as_deref())?;
    let (at, wait) = (app.at("service", Some(&service))?, Wait::preferred(&headers));
    let missing = || {
        Problem::invalid(format!(
            "This needs an {KEY} header: a name for the operation, the same on every retry."
        ))
    };
    let id = scoped(&headers, KEY, &caller.name)?.ok_or_else(missing)?;
    let ordering_key = scoped(&headers, ORDERING_KEY, &caller.name)?;
    let (payload, memory) = payload::read(&headers, body).await?;

    let text = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let mut operation = Operation::bytes(kind, &id, payload);
    if let Some(content_type) = text(CONTENT_TYPE.as_str()) {
        operation = operation.content_type(content_type);
    }
    if let Some(key) = ordering_key {
        operation = operation.ordering_key(key);
    }
    for name in [TRACEPARENT, TRACESTATE] {
        if let Some(value) = text(name) {
            operation = operation.header(name, value);
        }
    }

    let mut db = at.db_for(Workload::Intake).await?;
    let begin = format!("{BEGIN}; {}", durability::statement(Extent::Transaction));
    let mut tx = db.begin_with(sqlx::AssertSqlSafe(begin)).await?;
    let enqueued = Outbox::new(&service).enqueue(&mut tx, operation).await.map_err(refusal)?;
    tx.commit().await?;
    drop(memory);
    let (mut status, mut applied) = (StatusCode::ACCEPTED, None);
    if let Some(wait) = wait {
        drop(db);
        if wait.until_settled(&at, &service, &id).await {
            status = StatusCode::OK;
        }
        applied = Some(wait.header());
        db = at.db_for(Workload::Intake).await?;
    }
    let location = (
        LOCATION.as_str(),
        format!("/v1/operations/{service}/{}", utf8_percent_encode(&id, ESCAPED_IN_PATH)),
    );
    let replayed =
        (enqueued == Enqueued::Repeat).then(|| ("idempotent-replayed", "true".to_owned()));
    let operation = lookup::operation(&mut db, &caller, &service, &id).await?;
    Ok((
        status,
        AppendHeaders([location].into_iter().chain(replayed).chain(applied)),
        Json(operation),
    )
        .into_response())
}

/// The key in a header, with the caller's name and a slash before it.
fn scoped(headers: &HeaderMap, name: &str, caller: &str) -> Result<Option<String>> {
    let mut values = headers.get_all(name).iter();
    let Some(value) = values.next() else { return Ok(None) };
    let key = value
        .to_str()
        .ok()
        .and_then(key::unquote)
        .filter(|key| !key.is_empty() && values.next().is_none());
    let key = key.ok_or_else(|| {
        Problem::invalid(format!("Give {name} once, as printable ASCII, bare or in double quotes."))
    })?;
    match MAX_NAME_BYTES - caller.len() - 1 {
        limit if key.len() > limit => Err(Problem::invalid(format!(
            "{name} is {} bytes; the limit for this token is {limit}.",
            key.len()
        ))),
        _ => Ok(Some(format!("{caller}/{key}"))),
    }
}

fn refusal(error: EnqueueError) -> Problem {
    match error {
        EnqueueError::Conflict { .. } => Problem::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            format!(
                "This {KEY} was first used with another type or payload. Repeat the request byte for byte (spacing, line ends and a byte order mark count), or use a new key."
            ),
        ),
        EnqueueError::Invalid { problem, .. } => Problem::invalid(problem),
        EnqueueError::Database(sqlx::Error::Database(error))
            if error.code().as_deref() == Some("55P03") =>
        {
            Problem::refused(
                "A request with this key, or with its ordering key, is still being stored. Repeat this one in a moment.",
            )
        }
        EnqueueError::Database(error) => error.into(),
        other => Problem::unavailable(other.to_string()),
    }
}
