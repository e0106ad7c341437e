//! What the HTTP task reads about deliveries, besides their state.

use std::collections::HashMap;

use onceward_protocol::http::template::Subject;
use onceward_runtime::row::column;
use sqlx::PgConnection;

use super::deliveries::{Delivery, Key};
use super::unreadable::Headers;

/// The deliveries whose latest attempt was another request than their route would make now: it
/// went to another URL, or had another method or key.
pub(crate) async fn sent_elsewhere(
    tx: &mut PgConnection,
    deliveries: &[Delivery],
) -> sqlx::Result<Vec<Key>> {
    let tried: Vec<_> = deliveries.iter().filter(|delivery| delivery.current.attempt > 0).collect();
    if tried.is_empty() {
        return Ok(Vec::new());
    }
    sqlx::query_as(include_str!("sql/sent_elsewhere.sql"))
        .bind(column(&tried, |delivery| delivery.key.0))
        .bind(column(&tried, |delivery| delivery.key.1))
        .bind(column(&tried, |delivery| delivery.current.attempt))
        .bind(column(&tried, |delivery| &delivery.route.destination))
        .bind(column(&tried, |delivery| delivery.route.post))
        .fetch_all(tx)
        .await
}

/// What a status check needs to know of each delivery's operation, in the same order.
pub(crate) async fn subjects(
    tx: &mut PgConnection,
    deliveries: &[&Delivery],
) -> sqlx::Result<Vec<Subject>> {
    if deliveries.is_empty() {
        return Ok(Vec::new());
    }
    let read =
        "select key, headers from onceward.operation where key = any($1) and headers is not null";
    let read = sqlx::query_as(read).bind(column(deliveries, |delivery| delivery.key.0));
    let mut headers: HashMap<i64, Headers> = read.fetch_all(tx).await?.into_iter().collect();
    let subject = |Delivery { key, route, id, .. }: &Delivery| Subject {
        sender: route.sender.clone(),
        id: id.clone(),
        kind: route.kind.clone(),
        headers: headers.remove(&key.0).unwrap_or_default().0,
    };
    Ok(deliveries.iter().copied().map(subject).collect())
}
