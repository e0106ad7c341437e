//! Audits a sender's logs for a period.
//!
//! Each delivery is read in one statement, so live traffic cannot make its history look broken,
//! and no snapshot is held from one page to the next.

pub mod finished;
mod history;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use futures_util::TryStreamExt;
use onceward_protocol::Time;
use onceward_runtime::audit::{Accused, Breach, Report};
use sqlx::PgConnection;

use self::history::{Cited, History};
use crate::store::deliveries::Key;

/// Judges the deliveries of one sender, or of all, that have been active since the given time.
pub async fn audit(
    db: &mut PgConnection,
    sender: Option<&str>,
    since: Time,
    report: &mut Report,
) -> sqlx::Result<()> {
    let (mut after, mut posts) = ((0, 0), HashMap::new());
    while let Some(last) = end_of_page(db, after).await? {
        let page = histories(db, sender, since, (after, last)).await?;
        after = last;
        for history in &page {
            for attempt in &history.attempts {
                if let Entry::Vacant(unread) = posts.entry((attempt.post, history.route)) {
                    unread.insert(cited(db, attempt.post, history.route).await?);
                }
            }
            history.judge(since, |post| posts[&(post, history.route)].as_ref(), report);
        }
    }
    waiting_without_agreement(db, sender, report).await
}

/// The last key of the next page. Pages go by key alone, because with the filters added, stale
/// statistics can make each page scan the whole table.
async fn end_of_page(db: &mut PgConnection, after: Key) -> sqlx::Result<Option<Key>> {
    sqlx::query_as(
        "select * from (
            select operation, route from onceward.delivery where (operation, route) > ($1, $2) order by 1, 2 limit 1000
         ) page order by 1 desc, 2 desc limit 1",
    )
    .bind(after.0)
    .bind(after.1)
    .fetch_optional(db)
    .await
}

async fn histories(
    db: &mut PgConnection,
    sender: Option<&str>,
    since: Time,
    (after, last): (Key, Key),
) -> sqlx::Result<Vec<History>> {
    sqlx::query_as(include_str!("sql/audit_histories.sql"))
        .bind(sender)
        .bind(since)
        .bind(after.0)
        .bind(after.1)
        .bind(last.0)
        .bind(last.1)
        .fetch_all(db)
        .await
}

/// What a post says of a route, if it is the sender's post for that type and destination.
async fn cited(db: &mut PgConnection, post: i64, route: i32) -> sqlx::Result<Option<Cited>> {
    sqlx::query_as(
        "select p.at, listed -> 'terms' as terms
         from onceward.agreement_post p, onceward.route r, jsonb_array_elements(p.terms -> 'destinations') listed
         where p.key = $1 and r.key = $2 and p.service = r.sender and p.side = 'send'
            and p.step in (r.type, '*') and listed ->> 'lane' = r.lane",
    )
    .bind(post)
    .bind(route)
    .fetch_optional(db)
    .await
}

/// These are reported whatever the period, because they are still waiting now.
async fn waiting_without_agreement(
    db: &mut PgConnection,
    sender: Option<&str>,
    report: &mut Report,
) -> sqlx::Result<()> {
    let mut waiting =
        sqlx::query_as::<_, Accused>(include_str!("sql/audit_unagreed.sql")).bind(sender).fetch(db);
    while let Some(operation) = waiting.try_next().await? {
        report.add(Breach::NoAgreement, &operation, "it waits, and no posted terms cover it");
    }
    Ok(())
}
