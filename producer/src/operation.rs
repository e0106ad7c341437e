//! An operation, before it is enqueued.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, SystemTime};

use onceward_migrations::enqueue_error;
use serde::Serialize;

use crate::EnqueueError;

/// One intention, such as "submit order 14", with its payload.
///
/// The ID names the intention: every attempt carries it, and receivers apply it at most once.
/// Derive it from your own data (`invoice-17/rev-3`), so that you get the same ID again
/// when your own request is retried.
#[derive(Clone)]
#[must_use]
pub struct Operation {
    pub(crate) kind: String,
    pub(crate) id: String,
    pub(crate) payload: Vec<u8>,
    pub(crate) content_type: Option<String>,
    pub(crate) ordering_key: Option<String>,
    pub(crate) not_before: Option<SystemTime>,
    pub(crate) delay: Option<Duration>,
    pub(crate) headers: BTreeMap<String, String>,
}

impl Operation {
    /// An operation whose payload is the value as JSON.
    ///
    /// A repeat must serialise to the same bytes, so prefer `BTreeMap` to `HashMap`.
    pub fn json(
        kind: impl Into<String>,
        id: impl Into<String>,
        payload: &(impl Serialize + ?Sized),
    ) -> Result<Self, EnqueueError> {
        let payload = serde_json::to_vec(payload).map_err(|error| {
            enqueue_error::invalid("payload", format!("the payload has no JSON form: {error}"))
        })?;
        Ok(Self::bytes(kind, id, payload).content_type("application/json"))
    }

    /// An operation whose payload is exactly these bytes.
    pub fn bytes(
        kind: impl Into<String>,
        id: impl Into<String>,
        payload: impl Into<Vec<u8>>,
    ) -> Self {
        Self {
            kind: kind.into(),
            id: id.into(),
            payload: payload.into(),
            content_type: None,
            ordering_key: None,
            not_before: None,
            delay: None,
            headers: BTreeMap::new(),
        }
    }

    /// The payload's media type. For bytes, the default is `application/octet-stream`.
    pub fn content_type(mut self, content_type: impl Into<String>) -> Self {
        self.content_type = Some(content_type.into());
        self
    }

    /// Operations with one key take effect at each destination in commit order.
    ///
    /// Enqueueing locks the key until the transaction ends.
    pub fn ordering_key(mut self, key: impl Into<String>) -> Self {
        self.ordering_key = Some(key.into());
        self
    }

    /// Sends it no earlier than this, by the database's clock.
    pub fn not_before(mut self, time: SystemTime) -> Self {
        self.not_before = Some(time);
        self
    }

    /// Sends it no earlier than this long after it is enqueued.
    pub fn delay(mut self, delay: Duration) -> Self {
        self.delay = Some(delay);
        self
    }

    /// Adds an AMQP header. `traceparent` and `tracestate` also reach HTTP destinations.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.insert(name.into(), value.into());
        self
    }
}

/// Leaves out the payload and headers, which do not belong in logs.
impl fmt::Debug for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Operation")
            .field("type", &self.kind)
            .field("id", &self.id)
            .finish_non_exhaustive()
    }
}
