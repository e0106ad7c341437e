//! What pages and endpoints both look up, within the caller's reach.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use onceward_consumer::admin::records::{self, Detail};
use onceward_producer::admin::operations::{self, Filter, Operation};
use onceward_producer::admin::payload::{self, Payload};
use onceward_protocol::properties::Arrival;
use onceward_runtime::access::{Holder, Role};
use onceward_runtime::agreement::{self, Thread, Topic};
use sqlx::PgConnection;

use super::problem::{Outcome, Problem};

pub(super) async fn record(db: &mut PgConnection, holder: &Holder, key: i64) -> Outcome<Detail> {
    records::show(db, holder.service.as_deref(), key).await?.ok_or_else(|| no_record(key))
}

pub(super) async fn message(db: &mut PgConnection, holder: &Holder, key: i64) -> Outcome<Arrival> {
    records::message(db, holder.service.as_deref(), key).await?.ok_or_else(|| no_record(key))
}

fn no_record(key: i64) -> Problem {
    Problem::missing(format!(
        "There is no error record {key} here. Closed records are purged after a while."
    ))
}

pub(super) async fn operation(
    db: &mut PgConnection,
    holder: &Holder,
    sender: &str,
    id: &str,
) -> Outcome<Operation> {
    check_reach(holder, sender, id)?;
    let filter = Filter { sender: Some(sender.into()), ids: vec![id.into()], ..Filter::default() };
    operations::list(db, &filter, None, 1).await?.pop().ok_or_else(|| no_operation(sender, id))
}

pub(super) async fn payload(
    db: &mut PgConnection,
    holder: &Holder,
    sender: &str,
    id: &str,
) -> Outcome<Payload> {
    check_reach(holder, sender, id)?;
    payload::read(db, sender, id).await?.ok_or_else(|| no_operation(sender, id))
}

/// A sender's own operations are those whose ID is its name, a slash and more. No name has a slash.
fn check_reach(holder: &Holder, sender: &str, id: &str) -> Outcome<()> {
    let is_own = id.split_once('/').is_some_and(|(name, _)| name == holder.name);
    let in_service = holder.service.as_ref().is_none_or(|service| service == sender);
    if in_service && (is_own || holder.role != Role::Sender) {
        Ok(())
    } else {
        Err(no_operation(sender, id))
    }
}

fn no_operation(sender: &str, id: &str) -> Problem {
    Problem::missing(format!(
        "{sender} has no operation {id:?} here. It was never committed, or has been purged."
    ))
}

pub(super) async fn thread(
    db: &mut PgConnection,
    service: Option<&str>,
    topic: &Topic,
) -> Outcome<Thread> {
    let thread = agreement::read(db, topic).await?;
    let thread = thread.filter(|_| service.is_none_or(|service| service == topic.service));
    thread.ok_or_else(|| agreement::PostError::NoThread(topic.clone()).into())
}

/// Other people's bytes, as a file that no browser will render. The name must be our own words.
pub(super) fn download(name: &str, bytes: Vec<u8>) -> Response {
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox".to_owned()),
    ];
    (headers, bytes).into_response()
}
