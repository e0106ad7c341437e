//! Calls the handler for the members of a transaction, each within its own trace.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::result::StoredResult;
use onceward_runtime::row::column;
use onceward_runtime::trace::{self, TraceContext};
use tracing::{Instrument, Span};

use super::cause::Cause;
use super::pacing::LONG;
use crate::failure::Holdup;
use crate::handler::Code;
use crate::message::Incoming;
use crate::{Failure, Tx};

/// A group gives way long before PostgreSQL looks for a deadlock, so that it is not the cause of
/// another transaction's abort. It must be [`LONG`].
pub(super) const GIVE_WAY: &str = "set local lock_timeout = '100ms'";
/// How long a member may keep the others, and their locks, waiting.
const PATIENCE: Duration = Duration::from_secs(1);

/// Returns the results in order, and only the first few if they took long. `begins` is told the
/// place of each message for which the handler is called by itself. `causes` has one for each
/// message, or none if the transaction's cause has been set already.
pub(super) async fn handle(
    code: &Code,
    tx: &mut Tx<'_>,
    messages: &[&Arc<Incoming>],
    causes: &[Cause<'_>],
    gives_way: bool,
    begins: impl Fn(usize),
) -> Result<Vec<Option<StoredResult>>, Failure> {
    let handler = match code {
        Code::Each(handler) => handler,
        Code::Batch(handler) => {
            if let Some(cause) = causes.iter().cloned().reduce(Cause::and) {
                cause.set(tx).await?;
            }
            // One call belongs to no one trace, but shows in each.
            let spans = column(messages, |message| traced(message).0);
            let results = handler.run(tx, messages).await;
            return results
                .inspect_err(|failure| spans.iter().for_each(|span| mark(span, failure)));
        }
    };
    let (started, mut results, mut last_context) = (Instant::now(), Vec::new(), None);
    for (place, message) in messages.iter().enumerate() {
        begins(place);
        if let Some(cause) = causes.get(place) {
            cause.set(tx).await?;
        }
        let (span, context) = traced(message);
        if context != last_context {
            // What the handler enqueues then joins the trace, also from SQL.
            let set = "select set_config('onceward.traceparent', coalesce($1, ''), true),
                set_config('onceward.tracestate', coalesce($2, ''), true)";
            sqlx::query(set)
                .bind(context.as_ref().map(TraceContext::traceparent))
                .bind(context.as_ref().and_then(TraceContext::short_tracestate))
                .execute(&mut **tx)
                .await?;
            last_context = context;
        }
        let call = handler.run(tx, message).instrument(span.clone());
        let result = if gives_way { in_company(call).await } else { call.await };
        results.push(result.inspect_err(|failure| mark(&span, failure))?);
        if started.elapsed() >= LONG {
            break;
        }
    }
    Ok(results)
}

/// A member that took as long as [`GIVE_WAY`] may have caught that timeout and gone another way
/// than it would alone, so its result does not count.
async fn in_company<T>(call: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let started = Instant::now();
    match tokio::time::timeout(PATIENCE, call).await {
        Ok(Ok(_)) if started.elapsed() >= LONG => Err(Failure::held_up(Holdup::Slow)),
        Ok(result) => result,
        Err(_) => Err(Failure::held_up(Holdup::Abandoned)),
    }
}

fn traced(message: &Incoming) -> (Span, Option<TraceContext>) {
    let span = span(message);
    let context = trace::continue_in(&span, message.trace());
    (span, context)
}

fn mark(span: &Span, failure: &Failure) {
    if let Some(reason) = failure.reason {
        span.record("error.type", <&str>::from(reason)).record("otel.status_code", "error");
    }
}

fn span(Incoming { arrival, envelope, .. }: &Incoming) -> Span {
    let destination =
        format_args!("{}:{}:{}", arrival.exchange, arrival.routing_key, arrival.queue);
    tracing::info_span!(
        target: "onceward::span",
        parent: None,
        "process",
        otel.name = format_args!("process {destination}"),
        otel.kind = "consumer",
        otel.status_code = tracing::field::Empty,
        "error.type" = tracing::field::Empty,
        messaging.system = "rabbitmq",
        messaging.operation.name = "process",
        "messaging.operation.type" = "process",
        messaging.destination.name = destination,
        messaging.rabbitmq.destination.routing_key = arrival.routing_key,
        messaging.message.id = arrival.properties.message_id,
        onceward.id = envelope.id,
        onceward.attempt = envelope.attempt,
    )
}
