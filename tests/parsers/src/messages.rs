//! What any publisher may send.

#[path = "../../../console/src/api/intake/key.rs"]
mod key;
#[path = "../../../runtime/src/trace.rs"]
#[allow(dead_code, unexpected_cfgs, unreachable_pub)]
mod trace;

use onceward_protocol::envelope::{Defect, Envelope, SHA256};
use onceward_protocol::identity::{Hash, MAX_NAME_BYTES};
use onceward_protocol::listen::{FORMATS, Listen, Listens};
use onceward_protocol::properties::{Arrival, HeaderValue, Properties};
use onceward_protocol::{dead_letter, pack};

use self::trace::TraceContext;

pub(crate) fn envelope(bytes: &[u8]) -> bool {
    let arrival = arrival(bytes);
    let stored = Properties::from_json(&arrival.properties.to_json()).unwrap();
    assert_eq!(stored, arrival.properties);
    assert!(stored.lines().len() >= stored.headers.len());
    assert_eq!(dead_letter::cause(&stored), dead_letter::cause(&arrival.properties));

    let (envelope, defect) = Envelope::read(&arrival);
    assert_storable(&envelope, defect.as_ref());
    if defect.is_none() {
        let properties = envelope.write("text/plain");
        let again =
            Envelope::read(&Arrival { properties, body: arrival.body, ..Arrival::default() });
        let identity = |it: Envelope| (it.sender, it.id, it.fingerprint, it.attempt);
        assert_eq!((identity(again.0), again.1), (identity(envelope), None));
    }
    defect.is_none()
}

pub(crate) fn formats(bytes: &[u8]) -> bool {
    let arrival = arrival(bytes);
    let listen = || Listen::new("q");
    let by_places = listen().id_from("body:/a/0/~1").type_from("routing_key").sender("header:id");
    let listens = FORMATS.map(|format| listen().format(format)).into_iter().chain([by_places]);
    let mut is_read = false;
    for listen in listens {
        let reading = Listens::new("billing", vec![listen]).unwrap().read(&arrival);
        assert_storable(&reading.envelope, reading.defect.as_ref());
        let payload = reading.inner.as_ref().map_or(&arrival.body, |inner| &inner.payload);
        assert_eq!(reading.envelope.fingerprint.sha256, Hash::of(payload));
        is_read |= reading.defect.is_none();
    }
    is_read
}

/// The input is a `traceparent`, and a `tracestate` on the next line.
pub(crate) fn trace_context(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.splitn(2, '\n').map(str::to_owned);
    let Some(context) = TraceContext::parse(lines.next(), lines.next()) else { return false };
    // It is sliced at fixed places, and sent on in HTTP headers.
    let hyphens = context.traceparent().match_indices('-').map(|(place, _)| place);
    assert!(context.traceparent().len() == 55 && hyphens.eq([2, 35, 52]));
    assert!(context.headers().flat_map(|(_, value)| value.chars()).all(|c| matches!(c, ' '..='~')));
    true
}

pub(crate) fn idempotency_key(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let quoted = format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""));
    let expected = Some(&*text).filter(|text| !text.contains(char::is_control));
    assert_eq!(key::unquote(&quoted).as_deref(), expected);
    key::unquote(&text).inspect(|key| assert!(key.len() <= text.len())).is_some()
}

/// A name that PostgreSQL refused would block the queue for good.
fn assert_storable(envelope: &Envelope, defect: Option<&Defect>) {
    for name in [&envelope.sender, &envelope.id, &envelope.fingerprint.kind] {
        assert!(name.len() <= MAX_NAME_BYTES && !name.contains('\0'), "{name:?}");
    }
    match defect {
        Some(defect) => assert!(!defect.error.is_empty() && !envelope.sender_owns_retries),
        None => assert!(!envelope.id.is_empty()),
    }
}

/// Reads lines of `name=value`, an empty line, and the body. A name that is not a property is a header.
fn arrival(bytes: &[u8]) -> Arrival {
    let end = bytes.windows(2).position(|pair| pair == b"\n\n").unwrap_or(bytes.len());
    let body = bytes.get(end + 2..).unwrap_or_default().to_vec();
    let mut arrival = Arrival { queue: "q".to_owned(), body, ..Arrival::default() };
    let properties = &mut arrival.properties;
    for line in String::from_utf8_lossy(&bytes[..end]).lines() {
        let (name, value) = line.split_once('=').unwrap_or((line, ""));
        let value = value.to_owned();
        match name {
            "routing_key" => arrival.routing_key = value,
            "message_id" => properties.message_id = Some(value),
            "app_id" => properties.app_id = Some(value),
            "type" => properties.kind = Some(value),
            "content_type" => properties.content_type = Some(value),
            // A header that is not a string is written in the error store's JSON form.
            _ => {
                let value = serde_json::from_str(&value).unwrap_or(HeaderValue::String(value));
                properties.headers.insert(name.to_owned(), value);
            }
        }
    }
    arrival
}

/// The input is the body of a pack whose hash is right.
pub(crate) fn pack(bytes: &[u8]) -> bool {
    let mut properties = Properties::default();
    properties.set_header(SHA256, Hash::of(bytes));
    let Ok(members) = pack::read(&properties, bytes) else { return false };
    assert!(members.len() <= pack::MAX_MEMBERS);
    let (properties, again) = pack::write("orders", &members);
    assert_eq!(pack::read(&properties, &again).as_ref(), Ok(&members));
    for pack::Member { properties, body, .. } in members {
        let (read, defect) = Envelope::read(&Arrival { properties, body, ..Arrival::default() });
        assert!(!read.id.contains('\0') && (defect.is_some() || !read.id.is_empty()));
    }
    true
}
