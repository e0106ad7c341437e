//! Cancellations that SQL functions carry out, without the rule.
//!
//! An operation that no relay has routed gets one delivery, to "nowhere", which is created as
//! cancelled. `onceward.cancel` also cancels deliveries that have never left. Neither can know
//! whether the type will have an `on_outcome`, because no relay may have posted terms yet. So they
//! leave a note, and a relay enqueues the outcome once the type has terms in force.

use onceward_protocol::names::ANY_TYPE;
use onceward_runtime::row::column;
use sqlx::{Connection, PgConnection};

use super::deliveries::{Key, Selection};
use super::terms::TermsInForce;
use super::transitions::LockedDeliveries;

const BATCH: i64 = 200;

/// Cancels those of the operations that are still unrouted. Returns the operation key, route key,
/// sender and ID of each.
pub(crate) async fn cancel_unrouted(
    tx: &mut PgConnection,
    operations: &[i64],
) -> sqlx::Result<Vec<(i64, i32, String, String)>> {
    let cancel = sqlx::query_as(
        "select c.operation, c.route, o.sender, o.id
         from onceward._cancel_unrouted($1) c join onceward.operation o on o.key = c.operation",
    );
    cancel.bind(operations).fetch_all(tx).await
}

/// Enqueues the outcomes of a batch of these cancellations, and returns whether there were any.
pub(crate) async fn announce(
    db: &mut PgConnection,
    sender: &str,
    terms: &TermsInForce,
) -> sqlx::Result<bool> {
    let mut tx = db.begin().await?;
    let taken: Vec<Key> = sqlx::query_as(include_str!("sql/take_unannounced.sql"))
        .bind(sender)
        .bind(terms.named_types())
        .bind(terms.of(ANY_TYPE).is_some())
        .bind(BATCH)
        .fetch_all(&mut *tx)
        .await?;
    if taken.is_empty() {
        return tx.rollback().await.map(|()| false);
    }
    let mut locked = LockedDeliveries::within(tx, Selection::Keys(&taken)).await?;
    let handlers = column(&locked.deliveries, |it| terms.of(&it.route.kind)?.on_outcome.clone());
    for (index, handler) in handlers.into_iter().enumerate() {
        locked.announce_late(index, handler);
    }
    locked.commit().await.map(|_| true)
}
