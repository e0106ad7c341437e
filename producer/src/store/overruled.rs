//! Operations that a receiver has applied after the sender had settled them otherwise.
//!
//! A tombstone or a rejection keeps every copy of an operation out. But a restore can lose it, and a
//! forced cancellation never had one. The effect then stands, and only a person can undo it.

use onceward_protocol::rule::{State, StateReason};
use onceward_runtime::decision::{self, Subject};
use onceward_runtime::row::column;
use sqlx::PgConnection;

use super::deliveries::Delivery;
use super::transitions::{own_signature, subject};

/// The action under which each of them stands in the decision log.
pub(crate) const ACTION: &str = "applied_after_all";

/// Logs each changed delivery whose completion contradicts its stored state, and starts the warning.
pub(super) async fn record(tx: &mut PgConnection, changed: &[&Delivery]) -> sqlx::Result<()> {
    let found = Vec::from_iter(changed.iter().filter_map(|it| Some((*it, contradicted(it)?))));
    if found.is_empty() {
        return Ok(());
    }
    let subjects = column(&found, |(it, was)| Subject {
        detail: Some(format!("to {}, although it had been {was}", it.route.destination)),
        ..subject(it)
    });
    decision::log(tx, &own_signature(), ACTION, &subjects).await?;
    sqlx::query(
        "update onceward.receiver set overruled_at = now()
         where (sender, name) in (select * from unnest($1::text[], $2::text[]))",
    )
    .bind(column(&found, |(it, _)| it.route.sender.as_str()))
    .bind(column(&found, |(it, _)| it.route.destination.as_str()))
    .execute(tx)
    .await?;
    Ok(())
}

/// How the delivery had been settled, if its receiver now says that it has applied it.
fn contradicted(Delivery { route, stored, current, .. }: &Delivery) -> Option<&'static str> {
    if !route.is_to_receiver() || (current.state, current.reason) != (State::Completed, None) {
        return None;
    }
    match (stored.state, stored.reason) {
        (State::Cancelled, _) => Some("cancelled"),
        (State::Rejected, _) => Some("rejected"),
        (State::Completed, Some(StateReason::ByHand)) => Some("resolved as applied"),
        _ => None,
    }
}
