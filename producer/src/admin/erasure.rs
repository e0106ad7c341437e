//! Erases an operation's payload, headers, results and error text. Its ID, type and hash stay, so
//! that a repeat is still recognised.

use onceward_runtime::decision::{self, DecisionError, Signature, Subject, refuse};
use sqlx::PgConnection;

use crate::store::{deliveries, outcomes};

#[derive(sqlx::FromRow)]
struct Found {
    operation: i64,
    route: Option<i32>,
    outcomes: Option<i32>,
    is_moving: bool,
}

/// Erases within the caller's transaction, and returns the IDs that it erased. Those are the
/// operation's, if it is in this outbox, and the IDs of its outcomes, which hold its results.
pub async fn erase(
    tx: &mut PgConnection,
    sender: &str,
    id: &str,
    signature: &Signature,
) -> Result<Vec<String>, DecisionError> {
    let (mut erased, mut to_erase) = (Vec::new(), vec![id.to_owned()]);
    while let Some(id) = to_erase.pop() {
        let found: Vec<Found> = sqlx::query_as(
            "select o.key as operation, d.route, d.outcomes, coalesce(d.state in ('pending', 'sent'), true) as is_moving
             from onceward.operation o
             left join lateral (select * from onceward.delivery where operation = o.key order by route for update) d on true
             where o.sender = $1 and o.id = $2",
        )
        .bind(sender)
        .bind(&id)
        .fetch_all(&mut *tx)
        .await?;
        let Some(Found { operation, .. }) = found.first() else { continue };
        if found.iter().any(|delivery| delivery.is_moving) {
            return refuse(format!(
                "{id:?} is still on its way; let it finish, or cancel it, and then erase it"
            ));
        }
        deliveries::erase(tx, *operation).await?;
        let mut subjects = Vec::new();
        for delivery in &found {
            let key = (*operation, delivery.route.unwrap_or_default());
            to_erase.extend(
                (1..=delivery.outcomes.unwrap_or_default())
                    .map(|number| outcomes::id(&id, key, number)),
            );
            subjects
                .push(Subject { delivery: Some(key), ..Subject::operation(sender, sender, &id) });
        }
        decision::log(tx, signature, "erase", &subjects).await?;
        erased.push(id);
    }
    Ok(erased)
}
