//! The attempt log. It holds IDs, hashes, times and outcomes, and never a payload or a secret.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use onceward_protocol::Time;
use onceward_protocol::envelope::{Envelope, TRACEPARENT, TRACESTATE};
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::receipt::Owner;
use onceward_protocol::rule::{DeliveryState, StateReason};
use onceward_runtime::row::column;
use onceward_runtime::trace::TraceContext;
use onceward_runtime::worker_name;
use sqlx::{FromRow, PgConnection, Row};

use super::deliveries::{Delivery, Key};
use super::doubt;
use super::packs::{self, Carriage, PackSize};
use super::routes::Route;
use super::unreadable::Headers;

/// An attempt, with everything that is needed to send it. It may leave once its log has committed.
pub(crate) struct Attempt {
    pub(crate) key: Key,
    pub(crate) number: i32,
    pub(crate) route: Arc<Route>,
    pub(crate) envelope: Envelope,
    pub(crate) content: Content,
    /// Attempts that were logged together and have the same number here share a broker message.
    pub(crate) pack: Option<usize>,
    /// It is in a run, behind the attempt that comes before it in the list.
    pub(crate) follows: bool,
    pub(super) may_be_packed: bool,
    /// Why the delivery is being repeated. None for a first attempt.
    reason: Option<StateReason>,
    logged_at: Instant,
}

impl Attempt {
    /// The attempt that the rule has just started, given the state that it left the delivery in.
    pub(super) fn new(
        operation: i64,
        route: &Arc<Route>,
        (id, sha256): (String, Hash),
        current: &DeliveryState,
        content: Content,
    ) -> Self {
        let envelope = Envelope {
            sender: route.sender.clone(),
            id,
            fingerprint: Fingerprint { kind: route.kind.clone(), sha256 },
            attempt: Some(current.attempt),
            first_sent: current.first_sent_at,
            enqueued: Some(content.enqueued_at),
            sender_owns_retries: route.is_to_receiver(),
            despite_age: false,
            reopens: current.reopened_after,
        };
        Self {
            key: (operation, route.key),
            number: current.attempt,
            route: route.clone(),
            envelope,
            content,
            pack: None,
            follows: false,
            may_be_packed: false,
            reason: None,
            logged_at: Instant::now(),
        }
    }

    fn carriage(&self) -> Option<Carriage> {
        self.pack.map(|_| if self.follows { Carriage::Run } else { Carriage::Pack })
    }

    /// Whether it has waited here for so long that another relay may have seen it time out.
    pub(crate) fn is_overdue(&self) -> bool {
        self.logged_at.elapsed() >= self.route.policy.timeout
    }
}

/// What was enqueued.
#[derive(sqlx::FromRow)]
pub(crate) struct Content {
    enqueued_at: Time,
    pub(crate) content_type: String,
    headers: Option<Headers>,
    pub(crate) payload: Vec<u8>,
}

impl Content {
    pub(crate) fn headers(&self) -> impl Iterator<Item = (&String, &String)> {
        self.headers.iter().flat_map(|headers| &headers.0)
    }

    /// The size of the payload and the headers together.
    pub(super) fn bytes(&self) -> usize {
        self.headers().fold(self.payload.len(), |sum, (name, value)| sum + name.len() + value.len())
    }

    /// Adds a header to this one attempt, unless the operation has it already.
    pub(super) fn add_header(&mut self, name: &str, value: String) {
        self.headers.get_or_insert_default().0.entry(name.to_owned()).or_insert(value);
    }

    pub(crate) fn trace(&self) -> Option<TraceContext> {
        let headers = &self.headers.as_ref()?.0;
        TraceContext::parse(headers.get(TRACEPARENT).cloned(), headers.get(TRACESTATE).cloned())
    }
}

/// Logs the attempt that each delivery has just started, and returns it with its content. A
/// delivery that is behind another must come directly after that one in the list.
pub(super) async fn start(
    tx: &mut PgConnection,
    started: &[&Delivery],
    pack_size: PackSize<'_>,
) -> sqlx::Result<Vec<Attempt>> {
    let rows = sqlx::query(
        "select key, enqueued_at, content_type, headers, payload from onceward.operation where key = any($1)",
    )
    .bind(column(started, |delivery| delivery.key.0))
    .fetch_all(&mut *tx)
    .await?;
    let rows: HashMap<i64, _> =
        rows.iter().map(|row| Ok((row.try_get("key")?, row))).collect::<sqlx::Result<_>>()?;
    let mut attempts = Vec::new();
    for delivery in started {
        let Delivery { key: (operation, _), route, id, sha256, current, stored, .. } = delivery;
        let content = Content::from_row(*rows.get(operation).ok_or(sqlx::Error::RowNotFound)?)?;
        let mut attempt = Attempt::new(*operation, route, (id.clone(), *sha256), current, content);
        attempt.reason = stored.reason;
        (attempt.may_be_packed, attempt.follows) = (delivery.may_pack(), delivery.is_follower);
        attempt.envelope.despite_age = stored.reason == Some(StateReason::OperatorDespiteAge);
        attempts.push(attempt);
    }
    self::log(tx, &mut attempts, pack_size).await?;
    Ok(attempts)
}

/// Decides how the attempts travel, and writes them to the log. Each cites the post whose terms its
/// route has.
pub(super) async fn log(
    tx: &mut PgConnection,
    attempts: &mut [Attempt],
    pack_size: PackSize<'_>,
) -> sqlx::Result<()> {
    packs::plan(attempts, pack_size);
    sqlx::query(
        "insert into onceward.attempt
            (at, worker, operation, route, number, post, sha256, reason, destination, carriage)
         select now(), $1, * from unnest($2, $3, $4, $5, $6, $7, $8, $9)",
    )
    .bind(worker_name())
    .bind(column(attempts, |attempt| attempt.key.0))
    .bind(column(attempts, |attempt| attempt.key.1))
    .bind(column(attempts, |attempt| attempt.number))
    .bind(column(attempts, |attempt| attempt.route.post))
    .bind(column(attempts, |attempt| attempt.envelope.fingerprint.sha256.0))
    .bind(column(attempts, |attempt| attempt.reason.map(<&str>::from)))
    .bind(column(attempts, |attempt| attempt.route.logged_destination()))
    .bind(column(attempts, |attempt| attempt.carriage().map(<&str>::from)))
    .execute(&mut *tx)
    .await?;
    doubt::add_headers(tx, attempts).await
}

/// How the relay learned something about an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    /// From the answer to the attempt: a confirm, a response or a receipt.
    Attempt,
    /// From the answer to a status check.
    Check,
    /// From having no answer when the attempt came due.
    Silence,
}

/// One event, as the attempt log records it.
pub(super) struct LogEntry {
    pub(super) key: Key,
    pub(super) attempt: i32,
    pub(super) via: Via,
    pub(super) answer: &'static str,
    pub(super) detail: Option<String>,
    pub(super) retry_owner: Option<Owner>,
}

/// Writes events to the attempt log.
pub(super) async fn record(tx: &mut PgConnection, entries: &[LogEntry]) -> sqlx::Result<()> {
    sqlx::query(include_str!("sql/log_events.sql"))
        .bind(column(entries, |entry| entry.key.0))
        .bind(column(entries, |entry| entry.key.1))
        .bind(column(entries, |entry| entry.attempt))
        .bind(column(entries, |entry| entry.via == Via::Check))
        .bind(column(entries, |entry| entry.via == Via::Silence))
        .bind(column(entries, |entry| entry.answer))
        .bind(column(entries, |entry| entry.detail.as_deref()))
        .execute(&mut *tx)
        .await?;
    let owned: Vec<_> = entries.iter().filter(|entry| entry.retry_owner.is_some()).collect();
    if !owned.is_empty() {
        sqlx::query(include_str!("sql/log_retry_owners.sql"))
            .bind(column(&owned, |entry| entry.key.0))
            .bind(column(&owned, |entry| entry.key.1))
            .bind(column(&owned, |entry| entry.attempt))
            .bind(column(&owned, |entry| entry.retry_owner.map(|owner| owner.to_string())))
            .execute(tx)
            .await?;
    }
    Ok(())
}
