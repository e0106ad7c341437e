//! Reads a request's body within limits of size, time and memory. A body that no handler could
//! decode is refused here, because storing it would use up its idempotency key.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE, TRANSFER_ENCODING};
use axum::http::{HeaderMap, StatusCode};
use encoding_rs::{UTF_16BE, UTF_16LE};
use futures_util::StreamExt;
use onceward_admin::values::is_json;
use onceward_protocol::identity::MAX_PAYLOAD_BYTES;
use serde::de::IgnoredAny;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use crate::input::header;
use crate::problem::{Problem, Result};

const BODY_TIMEOUT: Duration = Duration::from_secs(15);
const BUDGET_BYTES: usize = 64 << 20;
/// One permit for each byte of all the bodies that are in memory.
static BUDGET: Semaphore = Semaphore::const_new(BUDGET_BYTES);

type Reservation = SemaphorePermit<'static>;

pub(super) async fn read(headers: &HeaderMap, body: Body) -> Result<(Vec<u8>, Reservation)> {
    check_coding(headers)?;
    if body.size_hint().lower() > MAX_PAYLOAD_BYTES as u64 {
        return Err(too_large());
    }
    let too_slow = |_| {
        let detail =
            format!("The body took over the limit of {BODY_TIMEOUT:?}, so nothing was stored.");
        Problem::new(StatusCode::REQUEST_TIMEOUT, detail)
    };
    let (payload, reserved) = timeout(BODY_TIMEOUT, collect(body)).await.map_err(too_slow)??;
    check_charset(header(headers, CONTENT_TYPE), &payload)?;
    Ok((payload, reserved))
}

/// Memory is reserved only for bytes that have arrived, so a stalled upload keeps nobody else out.
async fn collect(body: Body) -> Result<(Vec<u8>, Reservation)> {
    let (mut chunks, mut payload, mut reserved) =
        (body.into_data_stream(), Vec::new(), reserve(0)?);
    while let Some(chunk) = chunks.next().await {
        let chunk =
            chunk.map_err(|_| Problem::invalid("The body broke off, so nothing was stored."))?;
        if payload.len() + chunk.len() > MAX_PAYLOAD_BYTES {
            return Err(too_large());
        }
        reserved.merge(reserve(chunk.len())?);
        payload.extend_from_slice(&chunk);
    }
    Ok((payload, reserved))
}

/// It never waits, because uploads that each hold part of the budget could deadlock.
fn reserve(bytes: usize) -> Result<Reservation> {
    BUDGET.try_acquire_many(bytes as u32).map_err(|_| {
        let detail = format!(
            "The server is at its limit of {} MiB of uploads in progress. Try again in a moment.",
            BUDGET_BYTES >> 20
        );
        Problem::unavailable(detail)
    })
}

fn too_large() -> Problem {
    let detail = format!(
        "The payload is over the limit of {MAX_PAYLOAD_BYTES} bytes (8 MiB). Send a reference to the data."
    );
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
}

/// Refuses a compressed body. Neither header reaches the receiver, so it could not decompress it.
fn check_coding(headers: &HeaderMap) -> Result<()> {
    for (name, plain) in [(CONTENT_ENCODING, "identity"), (TRANSFER_ENCODING, "chunked")] {
        for value in headers.get_all(&name) {
            let codings = String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase();
            if codings.split(',').any(|coding| !["", plain].contains(&coding.trim())) {
                return Err(unsupported(&format!(
                    "The body has {name}: {codings}, which no handler would undo. Send it uncompressed"
                )));
            }
        }
    }
    Ok(())
}

/// Refuses JSON that is not UTF-8. A client that sends no media type, or the default of curl and
/// PowerShell, may mean JSON too.
fn check_charset(media_type: Option<&str>, payload: &[u8]) -> Result<()> {
    let is_declared = media_type.is_some_and(is_json);
    let is_undeclared =
        media_type.is_none_or(|it| it.starts_with("application/x-www-form-urlencoded"));
    // JSON starts with an ASCII character, so in UTF-16 there is a NUL within the first four bytes.
    let is_utf16_json = || {
        payload.iter().take(4).any(|byte| *byte == 0)
            && [UTF_16LE, UTF_16BE].iter().any(|encoding| {
                serde_json::from_str::<IgnoredAny>(&encoding.decode(payload).0).is_ok()
            })
    };
    let cause = if (is_declared || is_undeclared) && is_utf16_json() {
        "in UTF-16"
    } else if is_declared && (str::from_utf8(payload).is_err() || payload.contains(&0)) {
        "that is not UTF-8 text"
    } else {
        return Ok(());
    };
    Err(unsupported(&format!(
        "The body is JSON {cause}, which no handler could decode. Send UTF-8, or another Content-Type"
    )))
}

fn unsupported(words: &str) -> Problem {
    let detail = format!("{words}; nothing was stored, and the key is still free.");
    Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, detail)
}
