//! Enqueues in the caller's transaction. This calls the SQL functions `onceward.enqueue` and
//! `onceward.enqueue_many`, which check IDs and limits, so Rust and SQL behave the same.

use std::time::SystemTime;

use onceward_migrations::enqueue_error;
use onceward_protocol::envelope::{TRACEPARENT, TRACESTATE};
use onceward_protocol::identity::MAX_PAYLOAD_BYTES;
use onceward_protocol::{Time, policy};
use onceward_runtime::row::{column, interval};
use onceward_runtime::trace::{self, TraceContext};
use sqlx::Connection;
use sqlx::types::Json;
use tracing::{Instrument, Span};

use crate::{EnqueueError, Operation, Tx};

/// PostgreSQL cannot hold an array of over 1 GiB, and makes several copies of this one.
const MAX_BATCH_BYTES: usize = 256 << 20;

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

/// Why many operations were not enqueued. The transaction must be rolled back.
#[derive(Debug)]
#[cfg_attr(not(feature = "relay"), allow(unreachable_pub))]
pub struct Refusal {
    /// The operation that was at fault, if one was.
    pub index: Option<usize>,
    /// The cause.
    pub error: EnqueueError,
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
        let span = start_span(&mut operation);
        let is_new = sqlx::query_scalar(
            "select onceward.enqueue($1, $2, $3, $4, $5, greatest($6, clock_timestamp() + $7), $8, $9)",
        )
        .persistent(may_name_statements(tx))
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
        is_new.await.map(enqueued).map_err(|error| enqueue_error::explain(error, operation.id))
    }

    /// Adds the operations to the transaction with one statement, and says of each whether it is new.
    ///
    /// The result is the same as from [`enqueue`](Self::enqueue) for each in turn, except that two
    /// of these calls cannot deadlock over their ordering keys or IDs. The payloads may have
    /// 256 MiB in all.
    pub async fn enqueue_many(
        &self,
        tx: &mut Tx<'_>,
        operations: impl IntoIterator<Item = Operation>,
    ) -> Result<Vec<Enqueued>, EnqueueError> {
        let operations: Vec<_> = operations.into_iter().collect();
        let total = operations.len();
        self.enqueue_all(tx, operations).await.map_err(|refusal| match refusal {
            Refusal { index: Some(index), error: EnqueueError::Invalid { field, problem, .. } } => {
                enqueue_error::invalid(
                    &field,
                    format!("operation {} of {total}: {problem}", index + 1),
                )
            }
            Refusal { error, .. } => error,
        })
    }

    pub(crate) async fn enqueue_all(
        &self,
        tx: &mut Tx<'_>,
        mut operations: Vec<Operation>,
    ) -> Result<Vec<Enqueued>, Refusal> {
        for (index, operation) in operations.iter().enumerate() {
            self.check_sendable(operation)
                .map_err(|error| Refusal { index: Some(index), error })?;
        }
        let bytes: usize = operations.iter().map(|operation| operation.payload.len()).sum();
        if bytes > MAX_BATCH_BYTES {
            let problem = format!(
                "the payloads are {bytes} bytes in all; the limit is {MAX_BATCH_BYTES} (256 MiB), so make several calls"
            );
            return Err(Refusal {
                index: None,
                error: enqueue_error::invalid("payloads", problem),
            });
        }
        // Each operation gets a span of its own, as it would from `enqueue`.
        operations.iter_mut().for_each(|operation| drop(start_span(operation)));

        let are_new = sqlx::query_scalar::<_, Vec<bool>>(
            "select onceward.enqueue_many($1, $2, $3, $4, $5,
                array(select greatest(at, clock_timestamp() + delay) from unnest($6, $7) g (at, delay)), $8, $9)",
        )
        .persistent(may_name_statements(tx))
        .bind(&self.sender)
        .bind(column(&operations, |each| each.kind.as_str()))
        .bind(column(&operations, |each| each.id.as_str()))
        .bind(column(&operations, |each| each.payload.as_slice()))
        .bind(column(&operations, |each| each.ordering_key.as_deref()))
        .bind(column(&operations, |each| each.not_before.map(database_time)))
        .bind(column(&operations, |each| each.delay.map(interval)))
        .bind(column(&operations, |each| (!each.headers.is_empty()).then_some(Json(&each.headers))))
        .bind(column(&operations, |each| each.content_type.as_deref()))
        .fetch_one(&mut **tx);
        match are_new.await {
            Ok(are_new) => Ok(are_new.into_iter().map(enqueued).collect()),
            Err(error) => {
                let index = enqueue_error::index(&error);
                let id = index.and_then(|index| operations.get(index)).map(|each| each.id.clone());
                Err(Refusal { index, error: enqueue_error::explain(error, id.unwrap_or_default()) })
            }
        }
    }

    /// Cancels an operation that has not left, as part of the transaction.
    ///
    /// If this returns true and the transaction commits, the operation will never take effect at any
    /// destination. False means that nothing was changed: the operation has left, a restore has made
    /// that uncertain, or the outbox has no such ID.
    pub async fn cancel(&self, tx: &mut Tx<'_>, id: &str) -> sqlx::Result<bool> {
        let cancel = sqlx::query_scalar("select onceward.cancel($1, $2)");
        let cancel = cancel.persistent(may_name_statements(tx)).bind(&self.sender);
        // No operation has an ID with a NUL, which PostgreSQL would refuse.
        cancel.bind((!id.contains('\0')).then_some(id)).fetch_one(&mut **tx).await
    }

    /// Refuses what PostgreSQL would reject without naming the field.
    fn check_sendable(&self, operation: &Operation) -> Result<(), EnqueueError> {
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

fn enqueued(is_new: bool) -> Enqueued {
    if is_new { Enqueued::New } else { Enqueued::Repeat }
}

/// Behind a transaction pooler, a statement's name may stand for another client's SQL. So our
/// statements are named only if the caller's own are.
fn may_name_statements(tx: &Tx<'_>) -> bool {
    tx.cached_statements_size() > 0
}

/// Starts the span in which an operation is created, and puts its trace context into the headers.
fn start_span(operation: &mut Operation) -> Span {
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
    for (name, value) in trace::continue_in(&span, given).iter().flat_map(TraceContext::headers) {
        operation.headers.insert(name.to_owned(), value.to_owned());
    }
    span
}

/// Converts a time. chrono's own conversion panics on one that is far enough away.
fn database_time(time: SystemTime) -> Time {
    policy::after(Time::UNIX_EPOCH, time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default())
}
