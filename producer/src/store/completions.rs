//! The short way for the commonest receipt: the first attempt has completed.
//!
//! The rule has one answer to that, whatever the log says. So where no line has to move and no
//! outcome has to be announced, it is written without being read first.

use std::collections::{BTreeMap, HashSet};

use onceward_protocol::receipt::{Owner, Receipt, Receipts, Status};
use onceward_protocol::rule::State;
use onceward_runtime::row::column;
use sqlx::PgConnection;

use crate::meters;

/// How many routes of one batch take the short way.
const MOST_ROUTES: usize = 8;

#[derive(sqlx::FromRow)]
struct Written {
    completed: i64,
    /// The operations that receipts matched, and the places of those receipts.
    operations: Option<Vec<i64>>,
    places: Option<Vec<i32>>,
    /// The operations whose attempt has got its outcome.
    logged: Vec<i64>,
}

/// Records the receipts that it can, and leaves the others, in their order, for the ledger.
pub(crate) async fn record(
    db: &mut PgConnection,
    sender: &str,
    receipts: &mut Vec<(&Receipts, &Receipt)>,
) -> sqlx::Result<()> {
    let mut by_route = BTreeMap::<(&str, &str), Vec<_>>::new();
    for (place, &(message, receipt)) in (0..).zip(&*receipts) {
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
                .push((place, receipt, result));
        }
    }
    let mut recorded = HashSet::<i32>::new();
    // Each route costs a commit here, so with many types the ledger's one transaction is quicker.
    let mut by_route = Vec::from_iter(by_route);
    by_route.sort_by_key(|(_, plain)| std::cmp::Reverse(plain.len()));
    for ((kind, receiver), plain) in by_route.into_iter().take(MOST_ROUTES) {
        // `= any` visits the rows in key order, as all who wait for their locks must.
        let Written { completed, operations, places, logged } = sqlx::query_as(
            "with route as (
                select key from onceward.route where sender = $1 and type = $2 and lane = $3 and on_outcome is null
            ), heard as (
                select array_agg(o.key) as operations, array_agg(h.place) as places,
                    jsonb_object_agg(o.key, h.result) filter (where h.result is not null) as results
                from unnest($4::integer[], $5::text[], $6::bytea[], $7::text[]) h (place, id, sha256, result), lateral (
                    select key from onceward.operation
                    where sender = $1 and id = h.id and type = $2 and sha256 = h.sha256
                        and not erased and ordering_key is null
                    limit 1
                ) o
                where exists (select from route)
            ), completed as (
                update onceward.delivery
                set state = 'completed', in_doubt = false, due_at = null, why = null, detail = null,
                    result = (select results from heard) ->> operation::text, changed_at = now()
                where operation = any((select operations from heard)::bigint[])
                    and route + 0 = (select key from route) and state = 'sent'
                returning operation
            ), logged as (
                update onceward.attempt set outcome = 'completed', ended_at = now()
                where operation = any(array(select operation from completed))
                    and route + 0 = (select key from route) and number + 0 = 1 and outcome is null
                returning operation
            )
            select (select count(*) from completed) as completed, operations, places,
                array(select operation from logged) as logged
            from heard",
        )
        .bind(sender)
        .bind(kind)
        .bind(receiver)
        .bind(column(&plain, |(place, ..)| *place))
        .bind(column(&plain, |(_, receipt, _)| &receipt.id))
        .bind(column(&plain, |(_, receipt, _)| receipt.sha256.0))
        .bind(column(&plain, |(.., result)| result.as_deref()))
        .fetch_one(&mut *db)
        .await?;
        if completed > 0 {
            meters::outcomes(sender, kind, State::Completed).increment(completed as u64);
        }
        // A second receipt for one operation is left over, to be kept as evidence.
        let mut logged = HashSet::<i64>::from_iter(logged);
        let heard = operations.into_iter().flatten().zip(places.into_iter().flatten());
        recorded.extend(
            heard.filter(|(operation, _)| logged.remove(operation)).map(|(_, place)| place),
        );
    }
    let mut places = 0..;
    receipts.retain(|_| places.next().is_some_and(|place| !recorded.contains(&place)));
    Ok(())
}
