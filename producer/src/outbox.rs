//! Enqueues in the caller's transaction. This calls the SQL function `onceward.enqueue`, which
//! checks IDs and limits, so Rust and SQL callers get the same behaviour.

use std::time::SystemTime;

use onceward_migrations::enqueue_error;
use onceward_protocol::envelope::{TRACEPARENT, TRACESTATE};
use onceward_protocol::identity::MAX_PAYLOAD_BYTES;
use onceward_protocol::{Time, policy};
use onceward_runtime::row::interval;
use onceward_runtime::trace::{self, TraceContext};
use sqlx::Connection;
use sqlx::types::Json;
use tracing::Instrument;

use crate::{EnqueueError, Operation, Tx};

/// A service's outbox. It holds only the service's name, and no connection.
#[derive(Clone, Debug)]
pub struct Outbox {
    pub(crate) sender: String,
}

/// What an enqueue did. There will never be a third case: anything else is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enqueued {
    /// The operation is new.
    New,
    /// The ID was already there, with the same type and payload. Nothing was added.
    Repeat,
}

impl Outbox {
    /// The outbox of the named service.
    pub fn new(service: impl Into<String>) -> Self {
        Self { sender: service.into() }
    }

    /// Adds the operation to the transaction. It is sent if and only if that commits.
    pub async fn enqueue(
        &self,
        tx: &mut Tx<'_>,
        mut operation: Operation,
    ) -> Result<Enqueued, EnqueueError> {
        self.check_sendable(&operation)?;
        let span = tracing::info_span!(
            target: "onceward::span",
            "create",
            otel.name = format_args!("create {}", operation.kind),
            otel.kind = "producer",
            messaging.system = "rabbitmq",
            messaging.operation.name = "create",
            "messaging.operation.type" = "create",
            messaging.destination.name = operation.kind,
            messaging.message.id = operation.id,
        );
        let header = |name| operation.headers.get(name).cloned();
        let given = TraceContext::parse(header(TRACEPARENT), header(TRACESTATE));
        for (name, value) in trace::continue_in(&span, given).iter().flat_map(TraceContext::headers)
        {
            operation.headers.insert(name.to_owned(), value.to_owned());
        }

        // Behind a transaction pooler, a statement's name may stand for another client's SQL. So
        // this statement is named only if the caller's own statements are.
        let may_be_named = tx.cached_statements_size() > 0;
        let is_new = sqlx::query_scalar(
            "select onceward.enqueue($1, $2, $3, $4, $5, greatest($6, clock_timestamp() + $7), $8, $9)",
        )
        .persistent(may_be_named)
        .bind(&self.sender)
        .bind(&operation.kind)
        .bind(&operation.id)
        .bind(&operation.payload)
        .bind(&operation.ordering_key)
        .bind(operation.not_before.map(database_time))
        .bind(operation.delay.map(interval))
        .bind((!operation.headers.is_empty()).then_some(Json(&operation.headers)))
        .bind(&operation.content_type)
        .fetch_one(&mut **tx)
        .instrument(span);
        match is_new.await {
            Ok(true) => Ok(Enqueued::New),
            Ok(false) => Ok(Enqueued::Repeat),
            Err(error) => Err(enqueue_error::explain(error, operation.id)),
        }
    }

    /// Refuses what PostgreSQL would reject without naming the field.
    pub(crate) fn check_sendable(&self, operation: &Operation) -> Result<(), EnqueueError> {
        let names = [("sender", &self.sender), ("type", &operation.kind), ("id", &operation.id)];
        let mut texts = (names.into_iter())
            .chain(operation.ordering_key.iter().map(|key| ("ordering_key", key)))
            .chain(operation.content_type.iter().map(|kind| ("content_type", kind)))
            .chain(
                operation
                    .headers
                    .iter()
                    .flat_map(|(name, value)| [("headers", name), ("headers", value)]),
            );
        if let Some((field, _)) = texts.find(|(_, text)| text.contains('\0')) {
            return Err(enqueue_error::invalid(
                field,
                format!("{field} must not contain a NUL character"),
            ));
        }
        let bytes = operation.payload.len();
        if bytes > MAX_PAYLOAD_BYTES {
            let problem = format!(
                "payload is {bytes} bytes; the limit is {MAX_PAYLOAD_BYTES} (8 MiB), so send a reference to the data"
            );
            return Err(enqueue_error::invalid("payload", problem));
        }
        Ok(())
    }
}

/// Converts a time. chrono's own conversion panics on one that is far enough away.
pub(crate) fn database_time(time: SystemTime) -> Time {
    policy::after(Time::UNIX_EPOCH, time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default())
}
