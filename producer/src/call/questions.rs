//! What the relay passes to a function destination.

use std::fmt;
use std::ops::Deref;

use onceward_protocol::http::template::Subject;
use onceward_protocol::identity::message_id;

use crate::relay::http::Outbound;

/// One attempt at an operation. It dereferences to the decoded payload.
///
/// A new method here could hide a method of the payload, so later releases will add only associated
/// functions.
pub struct Attempt<T> {
    pub(super) payload: T,
    pub(crate) outbound: Outbound,
}

impl<T> Attempt<T> {
    /// The operation's ID, which is unique for its sender.
    pub fn id(&self) -> &str {
        &self.outbound.subject.id
    }

    /// The idempotency key to give the provider. It is the operation's ID, so it is the same on
    /// every attempt.
    pub fn key(&self) -> &str {
        self.id()
    }

    /// A UUID for the operation, for a provider that takes no other key. It is the ID itself if that
    /// is a UUID, and is otherwise derived from the sender and the ID.
    pub fn uuid(&self) -> String {
        message_id(self.sender(), self.id())
    }

    /// The service that sends it.
    pub fn sender(&self) -> &str {
        &self.outbound.subject.sender
    }

    /// The operation's type.
    pub fn kind(&self) -> &str {
        &self.outbound.subject.kind
    }

    /// The number of this attempt, from 1.
    pub fn number(&self) -> u32 {
        self.outbound.number.unsigned_abs()
    }

    /// One of the headers that the operation was enqueued with.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.outbound.subject.headers.get(name).map(String::as_str)
    }

    /// The payload's media type.
    pub fn content_type(&self) -> &str {
        &self.outbound.content_type
    }

    /// The payload exactly as it was enqueued, which is what a signature must cover.
    pub fn bytes(&self) -> &[u8] {
        &self.outbound.payload
    }

    /// The decoded payload.
    pub fn into_payload(self) -> T {
        self.payload
    }
}

impl<T> Deref for Attempt<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.payload
    }
}

/// Leaves out the payload and headers, which do not belong in logs.
impl<T> fmt::Debug for Attempt<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attempt")
            .field("id", &self.id())
            .field("number", &self.number())
            .finish_non_exhaustive()
    }
}

/// A question about an operation whose outcome is unknown.
pub struct Check(pub(crate) Subject);

impl Check {
    /// The operation's ID.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The [key](Attempt::key) that its attempts had.
    pub fn key(&self) -> &str {
        self.id()
    }

    /// The [UUID](Attempt::uuid) that its attempts had.
    pub fn uuid(&self) -> String {
        message_id(self.sender(), self.id())
    }

    /// The service that sends it.
    pub fn sender(&self) -> &str {
        &self.0.sender
    }

    /// The operation's type.
    pub fn kind(&self) -> &str {
        &self.0.kind
    }

    /// One of the operation's headers. An operation that has been erased has none.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.0.headers.get(name).map(String::as_str)
    }
}

/// Leaves out the headers, which do not belong in logs.
impl fmt::Debug for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check").field("id", &self.id()).finish_non_exhaustive()
    }
}
