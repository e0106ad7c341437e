//! The attempt log. It holds IDs, hashes, times and outcomes, and never a payload or a secret.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Instant;

use onceward_protocol::Time;
use onceward_protocol::envelope::{Envelope, TRACEPARENT, TRACESTATE};
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::rule::{DeliveryState, StateReason};
use onceward_runtime::row::column;
use onceward_runtime::trace::TraceContext;
use onceward_runtime::worker_name;
use sqlx::types::Json;
use sqlx::{FromRow, PgConnection, Row};

use super::deliveries::{Delivery, Key};
use super::doubt;
use super::routes::Route;

/// An attempt that is in the log, and so may leave.
pub(crate) struct Attempt {
    pub(crate) key: Key,
    pub(crate) number: i32,
    pub(crate) route: Arc<Route>,
    pub(crate) envelope: Envelope,
    pub(crate) content: Content,
    /// Why the delivery is being repeated. None for a first attempt.
    reason: Option<StateReason>,
    logged_at: Instant,
}

impl Attempt {
    /// The attempt that `log` has just started.
    pub(super) fn new(
        operation: i64,
        route: &Arc<Route>,
        (id, sha256): (String, Hash),
        log: &DeliveryState,
        content: Content,
    ) -> Self {
        let envelope = Envelope {
            sender: route.sender.clone(),
            id,
            fingerprint: Fingerprint { kind: route.kind.clone(), sha256 },
            attempt: Some(log.attempt),
            first_sent: log.first_sent_at,
            enqueued: Some(content.enqueued_at),
            sender_owns_retries: route.is_to_receiver(),
            despite_age: false,
            reopens: log.reopened_after,
        };
        Self {
            key: (operation, route.key),
            number: log.attempt,
            route: route.clone(),
            envelope,
            content,
            reason: None,
            logged_at: Instant::now(),
        }
    }

    /// Whether another relay may have taken its silence for a timeout by now.
    pub(crate) fn is_overdue(&self) -> bool {
        self.logged_at.elapsed() >= self.route.terms.timeout
    }
}

/// What was enqueued.
#[derive(sqlx::FromRow)]
pub(crate) struct Content {
    enqueued_at: Time,
    pub(crate) content_type: String,
    headers: Option<Json<BTreeMap<String, String>>>,
    pub(crate) payload: Vec<u8>,
}

impl Content {
    pub(crate) fn headers(&self) -> impl Iterator<Item = (&String, &String)> {
        self.headers.iter().flat_map(|headers| &headers.0)
    }

    /// Adds a header to this one attempt, unless the operation has it already.
    pub(super) fn add_header(&mut self, name: &str, value: String) {
        self.headers.get_or_insert_default().entry(name.to_owned()).or_insert(value);
    }

    pub(crate) fn trace(&self) -> Option<TraceContext> {
        let headers = self.headers.as_ref()?;
        TraceContext::parse(headers.get(TRACEPARENT).cloned(), headers.get(TRACESTATE).cloned())
    }
}

/// Logs the attempt that each delivery has just started, and returns it with its content.
pub(super) async fn start(
    tx: &mut PgConnection,
    started: &[&Delivery],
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
    for Delivery { key: (operation, _), route, id, sha256, log, stored, .. } in started {
        let content = Content::from_row(*rows.get(operation).ok_or(sqlx::Error::RowNotFound)?)?;
        let mut attempt = Attempt::new(*operation, route, (id.clone(), *sha256), log, content);
        attempt.reason = stored.why;
        attempt.envelope.despite_age = stored.why == Some(StateReason::OperatorDespiteAge);
        attempts.push(attempt);
    }
    self::log(tx, &mut attempts).await?;
    Ok(attempts)
}

/// Writes attempts to the log, each citing the post whose terms its route has.
pub(super) async fn log(tx: &mut PgConnection, attempts: &mut [Attempt]) -> sqlx::Result<()> {
    sqlx::query(
        "insert into onceward.attempt (at, worker, operation, route, number, post, sha256, reason, destination)
         select now(), $1, * from unnest($2, $3, $4, $5, $6, $7, $8)",
    )
    .bind(worker_name())
    .bind(column(attempts, |attempt| attempt.key.0))
    .bind(column(attempts, |attempt| attempt.key.1))
    .bind(column(attempts, |attempt| attempt.number))
    .bind(column(attempts, |attempt| attempt.route.post))
    .bind(column(attempts, |attempt| attempt.envelope.fingerprint.sha256.0))
    .bind(column(attempts, |attempt| attempt.reason.map(<&str>::from)))
    .bind(column(attempts, |attempt| attempt.route.logged_destination()))
    .execute(&mut *tx)
    .await?;
    doubt::add_headers(tx, attempts).await
}

/// The deliveries whose latest attempt went somewhere other than their route does now.
pub(crate) async fn sent_elsewhere(
    tx: &mut PgConnection,
    deliveries: &[Delivery],
) -> sqlx::Result<Vec<Key>> {
    let tried: Vec<_> = deliveries.iter().filter(|delivery| delivery.log.attempt > 0).collect();
    if tried.is_empty() {
        return Ok(Vec::new());
    }
    sqlx::query_as(
        "select a.operation, a.route
         from unnest($1::bigint[], $2::integer[], $3::integer[], $4::text[]) d (operation, route, number, destination)
         join onceward.attempt a using (operation, route, number) where a.destination <> d.destination",
    )
    .bind(column(&tried, |delivery| delivery.key.0))
    .bind(column(&tried, |delivery| delivery.key.1))
    .bind(column(&tried, |delivery| delivery.log.attempt))
    .bind(column(&tried, |delivery| &delivery.route.destination))
    .fetch_all(tx)
    .await
}

/// How something came to be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    /// In answer to the attempt: a confirm, a response or a receipt.
    Attempt,
    /// In answer to a status check.
    Check,
    /// Not at all, for as long as the timeout.
    Silence,
}

/// A line for the log.
pub(super) struct LogEntry {
    pub(super) key: Key,
    pub(super) attempt: i32,
    pub(super) via: Via,
    pub(super) answer: &'static str,
    pub(super) detail: Option<String>,
}

/// The first thing heard of an attempt becomes its outcome. The rest is kept as evidence.
pub(super) async fn record(tx: &mut PgConnection, heard: &[LogEntry]) -> sqlx::Result<()> {
    sqlx::query(
        "with heard as (
            select * from unnest($1::bigint[], $2::integer[], $3::integer[], $4::boolean[], $5::boolean[], $6::text[], $7::text[])
            with ordinality h (operation, route, attempt, is_check, is_silence, answer, detail, place)
        ), ended as (
            update onceward.attempt a set outcome = h.answer, detail = h.detail, ended_at = now()
            from (
                select distinct on (operation, route, attempt) * from heard where not is_check
                order by operation, route, attempt, place
            ) h
            where (a.operation, a.route, a.number) = (h.operation, h.route, h.attempt) and a.outcome is null
            returning h.place
        )
        insert into onceward.evidence as e (operation, route, attempt, is_check, answer, detail, times, first_at, last_at)
        select operation, route, attempt, is_check, answer, max(detail), count(*),
            -- One transaction's receipts stay in their order.
            now() + case when is_check then 0 else min(place) - 1 end * interval '1 microsecond', now()
        from heard where not is_silence and place not in (select place from ended)
        group by 1, 2, 3, 4, 5
        on conflict (operation, route, attempt, is_check, answer)
        do update set times = e.times + excluded.times, last_at = now(), detail = excluded.detail",
    )
    .bind(column(heard, |heard| heard.key.0))
    .bind(column(heard, |heard| heard.key.1))
    .bind(column(heard, |heard| heard.attempt))
    .bind(column(heard, |heard| heard.via == Via::Check))
    .bind(column(heard, |heard| heard.via == Via::Silence))
    .bind(column(heard, |heard| heard.answer))
    .bind(column(heard, |heard| heard.detail.as_deref()))
    .execute(tx)
    .await?;
    Ok(())
}
