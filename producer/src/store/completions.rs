//! Records the commonest receipt, which says that a first attempt has completed, in one statement.
//!
//! The retry rule answers that receipt in the same way whatever state the delivery is in. So if the
//! delivery has no `on_outcome`, it can be written without being read first.
//! An end-to-end test compares what this writes with what the rule writes.

use std::collections::{BTreeMap, HashSet};

use onceward_protocol::receipt::{Owner, Receipt, Receipts, Status};
use onceward_protocol::rule::State;
use onceward_runtime::row::column;
use sqlx::PgConnection;

use crate::meters;

/// How many routes of one batch are recorded here.
const MOST_ROUTES: usize = 8;

#[derive(sqlx::FromRow)]
struct Written {
    completed: i64,
    /// The operations that receipts matched, and the indexes of those receipts.
    operations: Option<Vec<i64>>,
    indexes: Option<Vec<i32>>,
    /// The operations whose attempt has got its outcome.
    logged: Vec<i64>,
    /// Whether some ordering key may have a new head.
    has_changed_keys: bool,
}

/// Records the receipts that it can. The others stay in `receipts`, in their order, for the rule.
/// Returns whether some ordering key may have a new head.
pub(crate) async fn record(
    db: &mut PgConnection,
    sender: &str,
    receipts: &mut Vec<(&Receipts, &Receipt)>,
) -> sqlx::Result<bool> {
    let mut by_route = BTreeMap::<(&str, &str), Vec<_>>::new();
    for (index, &(message, receipt)) in (0..).zip(&*receipts) {
        let answer = receipt.answer();
        let is_plain = answer.status == Status::Completed
            && message.check.is_none()
            && receipt.attempt == 1
            && receipt.owner.is_none_or(|owner| owner == Owner::Sender)
            && !receipt.restored
            && !answer.result.as_ref().is_some_and(|result| result.cut);
        if is_plain {
            let result = answer.result.map(|result| result.json);
            by_route
                .entry((&receipt.kind, &message.receiver))
                .or_default()
                .push((index, receipt, result));
        }
    }
    let (mut recorded, mut has_work_for_router) = (HashSet::<i32>::new(), false);
    // Each route costs a commit here, so with many types one transaction for them all is quicker.
    let mut by_route = Vec::from_iter(by_route);
    by_route.sort_by_key(|(_, plain)| std::cmp::Reverse(plain.len()));
    for ((kind, receiver), plain) in by_route.into_iter().take(MOST_ROUTES) {
        let Written { completed, operations, indexes, logged, has_changed_keys } =
            sqlx::query_as(include_str!("sql/complete_first_attempts.sql"))
                .bind(sender)
                .bind(kind)
                .bind(receiver)
                .bind(column(&plain, |(index, ..)| *index))
                .bind(column(&plain, |(_, receipt, _)| &receipt.id))
                .bind(column(&plain, |(_, receipt, _)| receipt.sha256.0))
                .bind(column(&plain, |(.., result)| result.as_deref()))
                .fetch_one(&mut *db)
                .await?;
        has_work_for_router |= has_changed_keys;
        if completed > 0 {
            meters::outcomes(sender, kind, State::Completed).increment(completed as u64);
        }
        // A second receipt for the same operation is left in the list, to be kept as evidence.
        let mut logged = HashSet::<i64>::from_iter(logged);
        let matched = operations.into_iter().flatten().zip(indexes.into_iter().flatten());
        recorded.extend(
            matched.filter(|(operation, _)| logged.remove(operation)).map(|(_, index)| index),
        );
    }
    let mut indexes = 0..;
    receipts.retain(|_| indexes.next().is_some_and(|index| !recorded.contains(&index)));
    Ok(has_work_for_router)
}
