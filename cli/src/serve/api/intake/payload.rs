//! Reads a request's body within bounds, and refuses one that would spend its key for nothing.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE, TRANSFER_ENCODING};
use axum::http::{HeaderMap, StatusCode};
use futures_util::StreamExt;
use onceward_protocol::identity::MAX_PAYLOAD_BYTES;
use serde::de::IgnoredAny;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use crate::input;
use crate::serve::guard::header;
use crate::serve::problem::{Outcome, Problem};

const BODY_TIMEOUT: Duration = Duration::from_secs(15);
const ROOM_BYTES: usize = 64 << 20;
/// The bytes of all the bodies in hand.
static ROOM: Semaphore = Semaphore::const_new(ROOM_BYTES);

type Room = SemaphorePermit<'static>;

pub(super) async fn read(headers: &HeaderMap, body: Body) -> Outcome<(Vec<u8>, Room)> {
    check_coding(headers)?;
    if body.size_hint().lower() > MAX_PAYLOAD_BYTES as u64 {
        return Err(too_large());
    }
    let too_slow = |_| {
        let detail =
            format!("The body took over the limit of {BODY_TIMEOUT:?}, so nothing was stored.");
        Problem::new(StatusCode::REQUEST_TIMEOUT, detail)
    };
    let (payload, room) = timeout(BODY_TIMEOUT, collect(body)).await.map_err(too_slow)??;
    check_charset(header(headers, CONTENT_TYPE), &payload)?;
    Ok((payload, room))
}

/// Room is taken only for what has arrived, so that a stalled upload keeps nobody out.
async fn collect(body: Body) -> Outcome<(Vec<u8>, Room)> {
    let (mut chunks, mut payload, mut room) = (body.into_data_stream(), Vec::new(), take_room(0)?);
    while let Some(chunk) = chunks.next().await {
        let chunk =
            chunk.map_err(|_| Problem::invalid("The body broke off, so nothing was stored."))?;
        if payload.len() + chunk.len() > MAX_PAYLOAD_BYTES {
            return Err(too_large());
        }
        room.merge(take_room(chunk.len())?);
        payload.extend_from_slice(&chunk);
    }
    Ok((payload, room))
}

/// It never waits: uploads that each hold a part would be waiting for each other.
fn take_room(bytes: usize) -> Outcome<Room> {
    ROOM.try_acquire_many(bytes as u32).map_err(|_| {
        let detail = format!(
            "The server is at its limit of {} MiB of payloads in hand. Try again in a moment.",
            ROOM_BYTES >> 20
        );
        Problem::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    })
}

fn too_large() -> Problem {
    let detail = format!(
        "The payload is over the limit of {MAX_PAYLOAD_BYTES} bytes (8 MiB). Send a reference to the data."
    );
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
}

/// Neither header goes on to the receiver, which could not know how to undo it.
fn check_coding(headers: &HeaderMap) -> Outcome<()> {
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

/// A client that names no type, or leaves curl's and PowerShell's default, may mean JSON too.
fn check_charset(media_type: Option<&str>, payload: &[u8]) -> Outcome<()> {
    let is_declared = media_type.is_some_and(input::is_json);
    let is_unsaid = media_type.is_none_or(|it| it.starts_with("application/x-www-form-urlencoded"));
    let is_json =
        || input::text(payload).is_ok_and(|text| serde_json::from_str::<IgnoredAny>(&text).is_ok());
    let cause = if input::is_utf16(payload) && (is_declared || (is_unsaid && is_json())) {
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
