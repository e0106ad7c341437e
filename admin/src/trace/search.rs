//! Finds operations from any part of their ID, in every service.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use sqlx::{Connection, PgConnection};

use super::Trace;
use crate::fleet::{Fleet, Member, OperationName, Unavailable};
use crate::{Error, Result};

const MAX_MATCHES: usize = 20;
/// No index finds text in the middle of an ID, so that part of a search gets only so long.
const BEGIN_SCAN: &str = "begin; set local statement_timeout = '2s'";

/// An operation's sender and ID.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Named {
    pub sender: String,
    pub id: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Matches")]
pub struct Found {
    /// Whole IDs come first, then those that start with the text, and then the shortest.
    pub items: Vec<Named>,
    /// There are more matches, or a large table could not be read to its end in time.
    pub is_cut: bool,
    pub unavailable: Vec<Unavailable>,
}

pub async fn search(fleet: &Fleet, text: &str) -> Result<Found> {
    super::check_text(text)?;
    let read = |member, mut db: crate::fleet::Connection| async move {
        search_member(&mut db, member, text).await
    };
    let answers = fleet.ask_all(read).await;
    let (mut names, mut is_cut) = (BTreeSet::new(), false);
    for (_, (found, is_whole)) in answers.given {
        names.extend(found);
        is_cut |= !is_whole;
    }
    let mut items = Vec::from_iter(names.into_iter().map(|(sender, id)| Named { sender, id }));
    items.sort_by_key(|it| (!it.id.starts_with(text), it.id.len()));
    is_cut |= items.len() > MAX_MATCHES;
    items.truncate(MAX_MATCHES);
    Ok(Found { items, is_cut, unavailable: answers.missing })
}

/// Searches, and also returns the trace if the matches are one answer: one of them is the whole
/// ID, or all are in one trace, as an order and its charge are. It names the match that it is around.
pub async fn find(fleet: &Fleet, text: &str) -> Result<(Found, Option<(Named, Trace)>)> {
    let found = search(fleet, text).await?;
    let whole = Vec::from_iter(found.items.iter().filter(|it| it.id == text));
    let (is_whole, Some(best)) = (whole.len() == 1, found.items.first().cloned()) else {
        return Ok((found, None));
    };
    let trace = match super::around(fleet, &best.sender, &best.id).await {
        Ok(trace) => {
            Some(trace).filter(|trace| is_whole || found.items.iter().all(|it| trace.has(it)))
        }
        Err(Error::NotFound(_)) => None,
        Err(error) => return Err(error),
    };
    Ok((found, trace.map(|trace| (best, trace))))
}

/// Also returns whether the scan reached the end.
async fn search_member(
    db: &mut PgConnection,
    member: &Member,
    text: &str,
) -> Result<(Vec<OperationName>, bool)> {
    let mut tx = db.begin_with(BEGIN_SCAN).await?;
    let mut found = ids(&mut tx, member, text, true).await?;
    let is_whole = match ids(&mut tx, member, text, false).await {
        Ok(more) => {
            found.extend(more);
            true
        }
        Err(error) if crate::session::is_cancelled(&error) => false,
        Err(error) => return Err(error.into()),
    };
    tx.rollback().await?;
    Ok((found, is_whole))
}

async fn ids(
    db: &mut PgConnection,
    member: &Member,
    text: &str,
    is_prefix: bool,
) -> sqlx::Result<Vec<OperationName>> {
    let (service, limit) = (member.scope(), MAX_MATCHES as i64 + 1);
    let mut found =
        onceward_producer::admin::search::ids(db, service, text, is_prefix, limit).await?;
    found.extend(onceward_consumer::admin::search::ids(db, service, text, is_prefix, limit).await?);
    Ok(found)
}
