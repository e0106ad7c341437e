//! A message, as a handler sees it.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use onceward_protocol::envelope::{Defect, Envelope};
use onceward_protocol::identity::fit_id;
use onceward_protocol::listen::{Inner, Listens, Reading};
use onceward_protocol::properties::Arrival;
use onceward_runtime::trace::TraceContext;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::Failure;

const NOT_THE_JSON_EXPECTED: &str = "the payload is not the JSON that the handler expects";

/// A message as it arrived, and what it says about itself.
pub(crate) struct Incoming {
    pub(crate) arrival: Arrival,
    pub(crate) envelope: Envelope,
    pub(crate) defect: Option<Defect>,
    inner: Option<Inner>,
    trace: Option<TraceContext>,
}

impl Incoming {
    pub(crate) fn read(arrival: Arrival, listens: &Listens) -> Self {
        let Reading { envelope, defect, inner, trace: (parent, state) } = listens.read(&arrival);
        Self { arrival, envelope, defect, inner, trace: TraceContext::parse(parent, state) }
    }

    /// The bytes for the handler.
    pub(crate) fn payload(&self) -> &[u8] {
        self.inner.as_ref().map_or(&self.arrival.body, |inner| &inner.payload)
    }

    /// The media type of the payload.
    pub(crate) fn content_type(&self) -> Option<&str> {
        let outer = &self.arrival.properties.content_type;
        self.inner.as_ref().map_or(outer, |inner| &inner.content_type).as_deref()
    }

    /// Adds to a failure to parse the payload what the message itself says that it holds.
    pub(crate) fn explain(&self, failure: Failure) -> Failure {
        let is_json = || serde_json::from_slice::<IgnoredAny>(without_bom(self.payload())).is_ok();
        if !failure.text.starts_with(NOT_THE_JSON_EXPECTED) || is_json() {
            return failure;
        }
        let Some(cause) = self.why_not_json() else { return failure };
        Failure::invalid(format!(
            "the payload is not JSON: {cause}; have the publisher send plain JSON in UTF-8, or \
             take the bytes, with Message<Raw> or $4"
        ))
    }

    fn why_not_json(&self) -> Option<String> {
        // Celery and Spring put a character set where the compression belongs.
        let is_plain = |name: &str| {
            ["", "utf-8", "utf8", "us-ascii", "binary", "identity"]
                .contains(&&*name.to_ascii_lowercase())
        };
        let properties = &self.arrival.properties;
        if let Some(method) = properties.header("compression") {
            return Some(format!("it is compressed, with the header compression = {method:?}"));
        }
        if let Some(name) = properties.content_encoding.as_deref().filter(|name| !is_plain(name)) {
            return Some(format!("its content_encoding is {name:?}"));
        }
        match self.payload() {
            [0x1f, 0x8b, ..] => Some("it is compressed with gzip".to_owned()),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{' | b'[', 0, ..] | [0, b'{' | b'[', ..] => {
                Some("it is in UTF-16".to_owned())
            }
            _ => (self.content_type())
                .filter(|name| !name.to_ascii_lowercase().contains("json"))
                .map(|name| format!("its content type is {name:?}")),
        }
    }

    pub(crate) fn trace(&self) -> Option<TraceContext> {
        self.trace.clone()
    }
}

/// An operation's payload, decoded, with its identity. It dereferences to the payload.
pub struct Message<T> {
    payload: T,
    incoming: Arc<Incoming>,
}

impl<T: Payload> Message<T> {
    pub(crate) fn decode(incoming: &Arc<Incoming>) -> Result<Self, Failure> {
        let payload = T::decode(incoming.payload()).map_err(|failure| incoming.explain(failure))?;
        Ok(Self { payload, incoming: incoming.clone() })
    }
}

impl<T> Message<T> {
    /// The operation's ID, which is unique for its sender.
    pub fn id(&self) -> &str {
        &self.incoming.envelope.id
    }

    /// The service that sent it. Empty if the publisher did not name itself.
    pub fn sender(&self) -> &str {
        &self.incoming.envelope.sender
    }

    /// The operation's type.
    pub fn kind(&self) -> &str {
        &self.incoming.envelope.fingerprint.kind
    }

    /// The number of the sender's attempt, from 1. Other publishers do not number theirs.
    pub fn attempt(&self) -> Option<u32> {
        self.incoming.envelope.attempt.and_then(|number| number.try_into().ok())
    }

    /// A header as text, unless it is missing, binary or nested.
    pub fn header(&self, name: &str) -> Option<String> {
        self.incoming.arrival.properties.header(name)
    }

    /// The payload's media type, if the publisher gave one.
    pub fn content_type(&self) -> Option<&str> {
        self.incoming.content_type()
    }

    /// The payload exactly as it was sent, without any envelope of another framework.
    pub fn bytes(&self) -> &[u8] {
        self.incoming.payload()
    }

    /// The decoded payload.
    pub fn into_payload(self) -> T {
        self.payload
    }

    /// An ID for a follow-up operation: `sender/id/purpose`, shortened with a hash if need be.
    /// It is the same however often the handler runs.
    pub fn derive_id(&self, purpose: &str) -> String {
        fit_id(format!("{}/{}/{purpose}", self.sender(), self.id()))
    }
}

impl<T> Deref for Message<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.payload
    }
}

/// Leaves out the payload and headers, which do not belong in logs.
impl<T> fmt::Debug for Message<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message")
            .field("sender", &self.sender())
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}

/// What a [`Message`] can hold: any type that deserialises from JSON, or [`Raw`].
pub trait Payload: Sized + Send + 'static {
    /// Decodes the bytes. An error is usually [`Failure::invalid`].
    fn decode(bytes: &[u8]) -> Result<Self, Failure>;
}

impl<T: DeserializeOwned + Send + 'static> Payload for T {
    fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        serde_json::from_slice(without_bom(bytes)).map_err(not_the_json_expected)
    }
}

/// A payload that is left undecoded. Read it with [`Message::bytes`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Raw;

impl Payload for Raw {
    fn decode(_: &[u8]) -> Result<Self, Failure> {
        Ok(Self)
    }
}

/// Editors and .NET put a byte order mark before JSON, which parsers refuse.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

pub(crate) fn not_the_json_expected(error: serde_json::Error) -> Failure {
    Failure::invalid(format!("{NOT_THE_JSON_EXPECTED}: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(body: &[u8], content_type: &str, encoding: &str) -> String {
        let mut arrival = Arrival { body: body.to_vec(), ..Arrival::default() };
        arrival.properties.content_type = Some(content_type.into());
        arrival.properties.content_encoding = Some(encoding.into());
        let incoming = Arc::new(Incoming::read(arrival, &Listens::default()));
        Message::<u32>::decode(&incoming).unwrap_err().text
    }

    #[test]
    fn a_payload_that_is_not_json_is_named_for_what_it_is() {
        for (error, cause) in [
            (error(b"x\x9c", "application/json", "deflate"), "content_encoding is \"deflate\""),
            (error(b"\x1f\x8b", "application/json", ""), "gzip"),
            (error(b"\xff\xfe1\0", "application/json", ""), "UTF-16"),
            (error(b"\x80\x04", "application/x-python-serialize", "binary"), "python-serialize"),
            (error(b"?", "application/json", "UTF-8"), "line 1 column 1"),
            (error(b"[]", "text/plain", "gzip"), "expected u32"),
        ] {
            assert!(error.contains(cause), "{error}");
        }
    }
}
