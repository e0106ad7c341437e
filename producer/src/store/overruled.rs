//! Operations that a receiver has applied after the sender had settled them otherwise.
//!
//! A tombstone or a rejection keeps every copy of an operation out, unless a restore loses it and a
//! copy runs before it is back. The effect then stands, and only a person can undo it.

use onceward_protocol::rule::{State, StateReason};
use onceward_runtime::decision;
use onceward_runtime::row::column;
use sqlx::PgConnection;

use super::deliveries::Delivery;
use super::transitions::{own_signature, subject};

/// The action under which each of them stands in the decision log.
pub(crate) const ACTION: &str = "applied_after_all";

/// Logs those of the locked deliveries that have just turned out so, and starts the warning.
pub(super) async fn record(tx: &mut PgConnection, changed: &[&Delivery]) -> sqlx::Result<()> {
    let overruled = Vec::from_iter(changed.iter().copied().filter(|it| is_overruled(it)));
    if overruled.is_empty() {
        return Ok(());
    }
    decision::log(tx, &own_signature(), ACTION, &column(&overruled, |it| subject(it))).await?;
    sqlx::query(
        "update onceward.receiver set overruled_at = now()
         where (sender, name) in (select * from unnest($1::text[], $2::text[]))",
    )
    .bind(column(&overruled, |it| it.route.sender.as_str()))
    .bind(column(&overruled, |it| it.route.destination.as_str()))
    .execute(tx)
    .await?;
    Ok(())
}

fn is_overruled(Delivery { route, stored, current, .. }: &Delivery) -> bool {
    route.is_to_receiver()
        && (stored.state == State::Rejected || stored.reason == Some(StateReason::ByHand))
        && (current.state, current.reason) == (State::Completed, None)
}
