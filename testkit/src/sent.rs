//! An operation that a test reads from an outbox, or builds in order to deliver it to a consumer.

use std::collections::BTreeMap;
use std::time::SystemTime;

use onceward_producer::recorded::{self, Recorded};
use onceward_protocol::text::without_bom;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::PgExecutor;

use crate::error::{Error, TryingTo};

/// An operation as its sender enqueued it. Assert on its fields, or [`deliver`](crate::deliver) it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sent {
    /// The service that sent it.
    pub sender: String,
    /// Its type.
    pub kind: String,
    /// Its ID.
    pub id: String,
    /// Its payload, byte for byte.
    pub payload: Vec<u8>,
    /// The payload's media type.
    pub content_type: String,
    /// Its ordering key.
    pub ordering_key: Option<String>,
    /// The time before which a relay would not send it.
    pub not_before: Option<SystemTime>,
    /// Its headers.
    pub headers: BTreeMap<String, String>,
}

impl Sent {
    /// An operation whose payload is the value as JSON.
    pub fn json(
        sender: &str,
        kind: &str,
        id: &str,
        payload: &(impl Serialize + ?Sized),
    ) -> Result<Self, Error> {
        let payload = serde_json::to_vec(payload).trying_to("write the payload as JSON")?;
        let content_type = "application/json".to_owned();
        Ok(Self { content_type, ..Self::bytes(sender, kind, id, payload) })
    }

    /// An operation whose payload is exactly these bytes.
    pub fn bytes(sender: &str, kind: &str, id: &str, payload: impl Into<Vec<u8>>) -> Self {
        Self {
            sender: sender.to_owned(),
            kind: kind.to_owned(),
            id: id.to_owned(),
            payload: payload.into(),
            content_type: "application/octet-stream".to_owned(),
            ordering_key: None,
            not_before: None,
            headers: BTreeMap::new(),
        }
    }

    /// The payload, decoded from JSON.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let json = without_bom(&self.payload);
        serde_json::from_slice(json).trying_to(format!("decode the payload of {:?}", self.id))
    }
}

/// Reads what a service has enqueued, oldest first. Through a pool you see what is committed, and
/// through a transaction you also see that transaction's own operations.
///
/// ```no_run
/// # async fn test(pool: sqlx::PgPool) -> Result<(), onceward_testkit::Error> {
/// let sent = onceward_testkit::enqueued(&pool, "orders").await?;
/// assert_eq!(sent.len(), 1);
/// assert_eq!((&*sent[0].kind, &*sent[0].id), ("order.submit", "order-014"));
/// assert_eq!(sent[0].decode::<serde_json::Value>()?["total"], 12);
/// # Ok(()) }
/// ```
pub async fn enqueued(db: impl PgExecutor<'_>, sender: &str) -> Result<Vec<Sent>, Error> {
    let sent = |row: Recorded| Sent {
        sender: sender.to_owned(),
        kind: row.kind,
        id: row.id,
        payload: row.payload,
        content_type: row.content_type,
        ordering_key: row.ordering_key,
        not_before: row.not_before.map(Into::into),
        headers: row.headers.0,
    };
    Ok(recorded::all(db, sender)
        .await
        .trying_to("read the outbox")?
        .into_iter()
        .map(sent)
        .collect())
}
