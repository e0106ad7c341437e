//! Limits on the memory that an operator's large transfers can hold. A body stays in memory for as
//! long as its client takes to send or read it. The intake has a budget of its own.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::problem::{Problem, Result};

/// The largest payload, with room for its encoding as base64 or as a form.
pub(crate) const MAX_BODY_BYTES: usize = 2 * onceward_protocol::identity::MAX_PAYLOAD_BYTES;
/// Bodies up to this size are not counted. The limit on connections bounds them.
const SMALL_BYTES: u64 = 256 << 10;
const BUDGET_BYTES: u64 = 64 << 20;
/// An export holds about one record at a time, so exports are limited by their number.
const MAX_EXPORTS: usize = 4;

static DOWNLOADS: Semaphore = Semaphore::const_new(BUDGET_BYTES as usize);
static UPLOADS: Semaphore = Semaphore::const_new(BUDGET_BYTES as usize);
static EXPORTS: Semaphore = Semaphore::const_new(MAX_EXPORTS);

/// A share of a limit, which is given back when the last bytes that hold it have been sent.
#[derive(Clone)]
pub(crate) struct Share {
    _permit: Arc<SemaphorePermit<'static>>,
}

impl Share {
    pub(crate) fn for_export() -> Result<Self> {
        let permit = EXPORTS.try_acquire().map_err(|_| {
            Problem::unavailable(format!("The server is at its limit of {MAX_EXPORTS} exports at a time. Try again when one has ended."))
        })?;
        Ok(Self { _permit: Arc::new(permit) })
    }

    /// A body that is larger than the whole budget takes all of it.
    fn of_budget(budget: &'static Semaphore, what: &str, size: u64) -> Result<Self> {
        let permit = budget.try_acquire_many(size.min(BUDGET_BYTES) as u32).map_err(|_| {
            Problem::unavailable(format!(
                "The server is at its limit of {} MiB of {what} in progress. Try again in a moment.",
                BUDGET_BYTES >> 20
            ))
        })?;
        Ok(Self { _permit: Arc::new(permit) })
    }

    /// The same bytes, which now hold this share for as long as they are in memory.
    pub(crate) fn attach(self, bytes: impl Into<Bytes>) -> Bytes {
        Bytes::from_owner(Held { bytes: bytes.into(), _share: self })
    }
}

struct Held {
    bytes: Bytes,
    _share: Share,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Counts the body of a decision or a post against the budget. One that does not state its length
/// counts as the largest that is allowed.
pub(crate) async fn limit_request(request: Request, next: Next) -> Result<Response> {
    let size = request.body().size_hint().upper().unwrap_or(u64::MAX).min(MAX_BODY_BYTES as u64);
    let _share =
        (size > SMALL_BYTES).then(|| Share::of_budget(&UPLOADS, "uploads", size)).transpose()?;
    Ok(next.run(request).await)
}

/// Counts each large answer to a read against the budget. The answer to a change is never refused,
/// because the change has been made by then.
pub(crate) async fn limit_answer(request: Request, next: Next) -> Result<Response> {
    let is_read = request.method().is_safe();
    let response = next.run(request).await;
    let size = response.body().size_hint().exact();
    let Some(size) = size.filter(|size| is_read && *size > SMALL_BYTES) else {
        return Ok(response);
    };
    let (share, (parts, body)) =
        (Share::of_budget(&DOWNLOADS, "downloads", size)?, response.into_parts());
    let bytes =
        axum::body::to_bytes(body, usize::MAX).await.map_err(|error| Problem::internal(&error))?;
    Ok(Response::from_parts(parts, Body::from(share.attach(bytes))))
}

/// Sends a payload as a file that no browser will render. `name` is not escaped, so it must never
/// come from a user.
pub(crate) fn attachment(name: &str, bytes: Vec<u8>) -> Response {
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox".to_owned()),
    ];
    (headers, bytes).into_response()
}
