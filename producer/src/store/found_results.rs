//! The result that a person has found, and gives with `ops resolve --as applied`.
//!
//! If the receiver must first be asked for a tombstone, the result waits in the delivery's row. A
//! change of state replaces that column, so the result is carried over for as long as the person's
//! decision stands. If the receiver had applied the operation after all, its own result wins.

use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::{State, StateReason};
use onceward_runtime::row::{column, stored_result};
use sqlx::{PgConnection, Row};

use super::deliveries::Delivery;

/// Gives the result to a locked delivery that has just been resolved as applied.
pub(crate) async fn set(
    tx: &mut PgConnection,
    delivery: &mut Delivery,
    result: &StoredResult,
) -> sqlx::Result<()> {
    delivery.result = Some(result.clone());
    // Saving the delivery writes its result only if its state has changed.
    let set = "update onceward.delivery set result = $3, result_cut = $4 where (operation, route) = ($1, $2)";
    let set = sqlx::query(set).bind(delivery.key.0).bind(delivery.key.1);
    set.bind(&result.json).bind(result.cut).execute(tx).await.map(drop)
}

/// Reads the waiting results of those locked deliveries that must keep theirs.
pub(super) async fn carry_over(
    tx: &mut PgConnection,
    deliveries: &mut [Delivery],
) -> sqlx::Result<()> {
    let mut keeping = Vec::from_iter(deliveries.iter_mut().filter(|it| must_keep_result(it)));
    if keeping.is_empty() {
        return Ok(());
    }
    let read = "select d.operation, d.route, d.result, d.result_cut
        from unnest($1::bigint[], $2::integer[]) k (operation, route) join onceward.delivery d using (operation, route)";
    let read = sqlx::query(read).bind(column(&keeping, |it| it.key.0));
    for row in read.bind(column(&keeping, |it| it.key.1)).fetch_all(tx).await? {
        let key = (row.try_get("operation")?, row.try_get("route")?);
        if let Some(delivery) = keeping.iter_mut().find(|it| it.key == key) {
            delivery.result = stored_result(&row)?;
        }
    }
    Ok(())
}

fn must_keep_result(Delivery { stored, current, result, .. }: &Delivery) -> bool {
    use StateReason::{ByHand, Resolving, Unverified};
    stored.reason == Some(Resolving)
        && current.state != stored.state
        && current.state != State::Cancelled
        && matches!(current.reason, Some(Resolving | ByHand | Unverified))
        && result.is_none()
}
