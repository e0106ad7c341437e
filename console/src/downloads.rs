//! Large answers. One stays in memory until its client has read it, so their total size is limited.
//! The listener drops a client that has stopped reading, which frees its share.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::problem::{Problem, Result};

/// Answers up to this size are not counted. The limit on connections bounds them.
const SMALL_BYTES: u64 = 256 << 10;
const BUDGET_BYTES: u64 = 64 << 20;
/// An export holds about one record at a time, so exports are limited by their number.
const MAX_EXPORTS: usize = 4;

static BUDGET: Semaphore = Semaphore::const_new(BUDGET_BYTES as usize);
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

    /// An answer that is larger than the whole budget takes all of it.
    fn for_answer(size: u64) -> Result<Self> {
        let permit = BUDGET.try_acquire_many(size.min(BUDGET_BYTES) as u32).map_err(|_| {
            Problem::unavailable(format!(
                "The server is at its limit of {} MiB of downloads in progress. Try again in a moment.",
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

/// Counts each large answer to a read against the budget. The answer to a change is never refused,
/// because the change has been made by then.
pub(crate) async fn limit(request: Request, next: Next) -> Result<Response> {
    let is_read = request.method().is_safe();
    let response = next.run(request).await;
    let size = response.body().size_hint().exact();
    let Some(size) = size.filter(|size| is_read && *size > SMALL_BYTES) else {
        return Ok(response);
    };
    let (share, (parts, body)) = (Share::for_answer(size)?, response.into_parts());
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
