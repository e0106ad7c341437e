//! A message, as a handler sees it.

mod incoming;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use onceward_protocol::identity::fit_id;
use onceward_protocol::text::without_bom;
use serde::de::DeserializeOwned;

pub(crate) use self::incoming::{DAMAGED_PROPERTIES, Incoming};
use crate::Failure;

const NOT_THE_JSON_EXPECTED: &str = "the payload is not the JSON that the handler expects";

/// An operation's payload, decoded, with its identity. It dereferences to the payload.
///
/// A new method here could hide a method of the payload, so later releases will add only associated
/// functions.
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

    /// The AMQP property of that name, if the publisher gave one.
    pub fn correlation_id(&self) -> Option<&str> {
        self.incoming.arrival.properties.correlation_id.as_deref()
    }

    /// The payload exactly as it was sent, without any envelope of another framework.
    pub fn bytes(&self) -> &[u8] {
        self.incoming.payload()
    }

    /// The decoded payload.
    pub fn into_payload(self) -> T {
        self.payload
    }

    /// An ID for a follow-up operation: `sender/id/purpose`, shortened with a hash if it is too long.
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

pub(crate) fn not_the_json_expected(error: serde_json::Error) -> Failure {
    Failure::invalid(format!("{NOT_THE_JSON_EXPECTED}: {error}"))
}
