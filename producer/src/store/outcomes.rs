//! `on_outcome`: tells one of the sender's own handlers that a delivery is final or has stopped.
//! The outcome is an operation, which is enqueued in the transaction that changes the state.

use onceward_protocol::identity::fit_id;
use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::State;
use onceward_runtime::row::column;
use serde::Serialize;
use serde_json::value::RawValue;
use sqlx::PgConnection;

use super::deliveries::{Delivery, Key};

/// The payload that the handler gets.
#[derive(Serialize)]
struct Outcome<'a> {
    id: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    destination: &'a str,
    state: State,
    attempts: i32,
    result: Option<Box<RawValue>>,
    result_cut: bool,
    reason: Option<&'a str>,
    detail: Option<&'a str>,
}

/// One delivery can have several outcomes, such as `uncertain` and then `completed`. They are
/// numbered, and share an ordering key so that the last is handled last.
pub(super) async fn announce(tx: &mut PgConnection, ended: &[&Delivery]) -> sqlx::Result<()> {
    sqlx::query(include_str!("sql/announce_outcomes.sql"))
        .bind(column(ended, |delivery| delivery.key.0))
        .bind(column(ended, |delivery| delivery.key.1))
        .bind(column(ended, |delivery| delivery.route.on_outcome.as_deref()))
        .bind(column(ended, |delivery| id(&delivery.id, delivery.key, delivery.outcomes)))
        .bind(column(ended, |delivery| payload(delivery)))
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

fn payload(delivery: &Delivery) -> String {
    let outcome = Outcome {
        id: &delivery.id,
        kind: &delivery.route.kind,
        destination: &delivery.route.destination,
        state: delivery.current.state,
        attempts: delivery.current.attempt,
        result: delivery.result.as_ref().and_then(fit_for_jsonb),
        result_cut: delivery.result.as_ref().is_some_and(|result| result.cut),
        reason: delivery.current.reason.map(Into::into),
        detail: delivery.detail.as_deref(),
    };
    serde_json::to_string(&outcome).expect("an outcome holds only what JSON can express")
}

/// `jsonb` refuses a NUL, half a surrogate pair and very deep nesting. Such a result is passed as a
/// string that holds its JSON text, or else a SQL handler could never learn of the outcome.
fn fit_for_jsonb(result: &StoredResult) -> Option<Box<RawValue>> {
    match result.json.contains("\\u0000")
        || serde_json::from_str::<serde_json::Value>(&result.json).is_err()
    {
        true => serde_json::value::to_raw_value(&result.json).ok(),
        false => result.raw(),
    }
}
