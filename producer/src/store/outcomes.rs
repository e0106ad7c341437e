//! `on_outcome`: tells one of the sender's own handlers that a delivery is final or has stopped.
//! The outcome is an operation, which is enqueued in the transaction that changes the state.

use onceward_protocol::identity::fit_id;
use onceward_protocol::outcome::{MAX_REQUEST_BYTES, Outcome};
use onceward_protocol::policy::DestinationKind;
use onceward_protocol::rule::StateReason;
use onceward_runtime::row::column;
use sqlx::PgConnection;

use super::deliveries::{Delivery, Key};
use super::terms::FUNCTION_PREFIX;

/// Outcomes quote their requests, and this bounds how much of those is in memory at a time.
const BATCH_BYTES: usize = 4 * MAX_REQUEST_BYTES;

/// One delivery can have several outcomes, such as `uncertain` and then `completed`. They are
/// numbered, and share an ordering key so that the last is handled last.
pub(super) async fn announce(tx: &mut PgConnection, ended: &[&Delivery]) -> sqlx::Result<()> {
    let largest = ended.iter().map(|delivery| delivery.payload_bytes).max().unwrap_or_default();
    for batch in ended.chunks(BATCH_BYTES / largest.clamp(1, MAX_REQUEST_BYTES)) {
        announce_batch(tx, batch).await?;
    }
    Ok(())
}

async fn announce_batch(tx: &mut PgConnection, ended: &[&Delivery]) -> sqlx::Result<()> {
    let requests: Vec<Option<Vec<u8>>> = sqlx::query_scalar(
        "select (select payload from onceward.operation o where o.key = e.key and octet_length(payload) <= $2)
         from unnest($1::bigint[]) with ordinality e (key, number) order by number",
    )
    .bind(column(ended, |delivery| delivery.key.0))
    .bind(MAX_REQUEST_BYTES as i32)
    .fetch_all(&mut *tx)
    .await?;
    let payloads =
        ended.iter().zip(requests).map(|(it, sent)| payload(it, &sent.unwrap_or_default()));
    let payloads = Vec::from_iter(payloads);
    sqlx::query(include_str!("sql/announce_outcomes.sql"))
        .bind(column(ended, |delivery| delivery.key.0))
        .bind(column(ended, |delivery| delivery.key.1))
        .bind(column(ended, |delivery| delivery.route.on_outcome.as_deref()))
        .bind(column(ended, |delivery| id(&delivery.id, delivery.key, delivery.outcomes)))
        .bind(payloads)
        .bind(column(ended, |delivery| ordering_key(delivery.key)))
        .bind(column(ended, |delivery| <&str>::from(delivery.current.state)))
        .execute(tx)
        .await?;
    Ok(())
}

/// The ID of a delivery's outcome with the given number.
pub(crate) fn id(operation: &str, delivery: Key, number: i32) -> String {
    fit_id(format!("{operation}/{}.{number}", ordering_key(delivery)))
}

fn ordering_key((operation, route): Key) -> String {
    format!("outcome/{operation}.{route}")
}

fn payload(delivery: &Delivery, request: &[u8]) -> Vec<u8> {
    let Delivery { id, route, current, detail, result, .. } = delivery;
    let outcome = Outcome {
        id,
        kind: &route.kind,
        destination: &route.destination,
        state: current.state.into(),
        attempts: current.attempt,
        reason: current.reason.map(Into::into),
        detail: detail.as_deref(),
        status: http_status(delivery),
    };
    outcome.write(result.as_ref().filter(|_| current.state.is_final()), request)
}

/// The status is kept only in the delivery's detail, which for a URL's response starts with it.
/// What a person has settled has none, because the last response did not decide that.
fn http_status(Delivery { route, detail, current, .. }: &Delivery) -> Option<u16> {
    if matches!(current.reason, Some(StateReason::ByHand | StateReason::Unverified)) {
        return None;
    }
    let is_url = matches!(route.policy.destination_kind, DestinationKind::Http { .. })
        && !route.destination.starts_with(FUNCTION_PREFIX);
    detail.as_deref().filter(|_| is_url)?.strip_prefix("HTTP ")?.get(..3)?.parse().ok()
}
