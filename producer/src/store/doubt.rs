//! Deliveries that a forgotten history may already have carried out.
//!
//! An operation is in doubt if it was due when its own database went back in time, or if the
//! handler that enqueued it may have been running for the second time. A receiver drops repeats by
//! itself, so it is only told. An HTTP request is treated like one whose answer was lost.

use std::collections::HashMap;

use chrono::SecondsFormat;
use onceward_protocol::Time;
use onceward_protocol::receipt::{DOUBT_SINCE, DOUBT_UNTIL, MAYBE_SENT_SINCE};
use onceward_runtime::row::column;
use sqlx::PgConnection;

use super::attempts::Attempt;
use super::deliveries::{Delivery, Key};

/// The action under which a doubt stands in the decision log.
pub(crate) const ACTION: &str = "doubt_after_restore";

/// Finds which of these locked deliveries have a doubt that the rule has not been told of, and
/// notes that it is being told now. Each comes with the time since when it may have been sent.
pub(super) async fn take_new(
    tx: &mut PgConnection,
    deliveries: &[&Delivery],
) -> sqlx::Result<HashMap<Key, Time>> {
    let found: Vec<(i64, i32, Time)> = sqlx::query_as(include_str!("sql/take_new_doubts.sql"))
        .bind(column(deliveries, |delivery| delivery.key.0))
        .bind(column(deliveries, |delivery| delivery.key.1))
        .fetch_all(tx)
        .await?;
    Ok(found.into_iter().map(|(operation, route, since)| ((operation, route), since)).collect())
}

/// Adds the headers that tell a receiver what the sender knows of these attempts' past. An
/// inherited doubt needs nothing here, because it is stored among the operation's headers.
pub(super) async fn add_headers(
    tx: &mut PgConnection,
    attempts: &mut [Attempt],
) -> sqlx::Result<()> {
    if attempts.is_empty() {
        return Ok(());
    }
    let (went_back_at, now): (Option<Time>, Time) =
        sqlx::query_as("select onceward._went_back_at(), now()").fetch_one(&mut *tx).await?;
    let may_have_past = |it: &&mut Attempt| it.number > 1 || it.envelope.enqueued <= went_back_at;
    let attempts: Vec<&mut Attempt> = attempts.iter_mut().filter(may_have_past).collect();
    if attempts.is_empty() {
        return Ok(());
    }
    let pasts: Vec<(Option<Time>, Option<Time>)> = sqlx::query_as(
        "select onceward._lost_since(operation, route), (
            select onceward._doubt_of_operation(o, $3, ignore_inherited => true)
            from onceward.operation o where o.key = d.operation)
         from unnest($1::bigint[], $2::integer[]) with ordinality d (operation, route, n) order by n",
    )
    .bind(column(&attempts, |attempt| attempt.key.0))
    .bind(column(&attempts, |attempt| attempt.key.1))
    .bind(went_back_at)
    .fetch_all(tx)
    .await?;
    let stamp = |time: Time| time.to_rfc3339_opts(SecondsFormat::Micros, true);
    for (Attempt { route, envelope, content, .. }, (lost_since, maybe_sent_since)) in
        attempts.into_iter().zip(pasts)
    {
        // A doubt that it has inherited reaches further back, so that one stays as it is.
        let has_inherited = content.headers().any(|(name, _)| name == DOUBT_SINCE);
        if let Some(since) = lost_since.filter(|_| !has_inherited) {
            content.add_header(DOUBT_SINCE, stamp(since));
            content.add_header(DOUBT_UNTIL, format!("{} {}", route.destination, stamp(now)));
        }
        if let Some(since) = maybe_sent_since {
            content.add_header(MAYBE_SENT_SINCE, stamp(since));
            // A receiver that has purged its inbox past this time must not take it for a new one.
            envelope.first_sent = envelope.first_sent.min(Some(since));
        }
    }
    Ok(())
}

/// The next batch of a sender's stopped deliveries. A person may have replayed any of them in the
/// forgotten history, and nothing else would look at them again before a person does.
pub(crate) async fn stopped_after(
    db: &mut PgConnection,
    sender: &str,
    operation: i64,
) -> sqlx::Result<Vec<Key>> {
    sqlx::query_as(
        "select operation, route from onceward.delivery d
         where state in ('failed', 'uncertain') and operation > $2
            and (select sender from onceward.route where key = d.route) = $1
         order by operation fetch first 500 rows with ties",
    )
    .bind(sender)
    .bind(operation)
    .fetch_all(db)
    .await
}
