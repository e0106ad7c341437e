//! Deletes the flows that have been idle for an hour, with whatever is left in their queues.

use std::collections::BTreeMap;

use sqlx::{Connection, PgConnection};

use super::by_value::{self, ENTRIES_PER_ROUND, Take};
use super::try_lock;
use crate::store::routes;
use crate::store::terms::TermsInForce;

const PAGE: i64 = 500;

/// Sweeps the page of idle flows that follows the key `after`. Returns the key after which to go on,
/// or None at the end.
pub(crate) async fn sweep(
    db: &mut PgConnection,
    sender: &str,
    terms: &TermsInForce,
    after: i64,
) -> sqlx::Result<Option<i64>> {
    let page: Vec<(i64, String, String, bool)> = sqlx::query_as(
        "select key, step, lane, ready_at is not null from onceward.flow
         where key > $2 and sender || '' = $1 and idle_since < now() - interval '1 hour'
         order by key limit $3",
    )
    .bind(sender)
    .bind(after)
    .bind(PAGE)
    .fetch_all(&mut *db)
    .await?;
    let mut by_scope = BTreeMap::<_, Vec<i64>>::new();
    for (key, step, lane, has_queue) in &page {
        // A value that is only waiting for its turn keeps its place, however long that takes.
        if !has_queue || !is_by_value(terms, step, lane) {
            by_scope.entry((step, lane)).or_default().push(*key);
        }
    }
    let mut has_dequeued = false;
    for ((step, lane), keys) in by_scope {
        let mut tx = db.begin().await?;
        if try_lock(&mut tx, sender, step, lane).await?.is_some() {
            let count = ENTRIES_PER_ROUND.div_ceil(keys.len());
            let both = |&flow| [false, true].map(|is_check| Take { flow, is_check, count });
            let takes = Vec::from_iter(keys.iter().flat_map(both));
            has_dequeued |= !by_value::dequeue(&mut tx, &takes, 0, &[], false).await?.is_empty();
            sqlx::query(include_str!("../sql/delete_flows.sql"))
                .bind(keys)
                .execute(&mut *tx)
                .await?;
        }
        tx.commit().await?;
    }
    let last = page.last().filter(|_| page.len() as i64 == PAGE).map(|(key, ..)| *key);
    Ok(if has_dequeued { Some(after) } else { last })
}

fn is_by_value(terms: &TermsInForce, step: &str, lane: &str) -> bool {
    let destinations = terms.of(step).filter(|it| it.step == step).map(|it| &it.destinations);
    destinations.into_iter().flatten().any(|destination| {
        routes::destination_key(destination) == lane
            && destination.limits.as_ref().is_some_and(|limits| limits.limit_by.is_some())
    })
}
