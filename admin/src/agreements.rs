//! Agreement threads: finding them, exporting them, and posting to them.

mod markdown;

use onceward_protocol::names::ANY_TYPE;
use onceward_runtime::agreement::{self, PostError};
pub use onceward_runtime::agreement::{Draft, Post, Side, Summary, Thread, Topic, list, read_all};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::PgConnection;

pub use self::markdown::markdown;
use crate::{Error, Result};

/// Agreement threads, as they are exported.
#[derive(Serialize, JsonSchema)]
pub struct Threads {
    pub threads: Vec<Thread>,
}

/// One thread, which must belong to `service` if that is set.
pub async fn find(db: &mut PgConnection, service: Option<&str>, topic: &Topic) -> Result<Thread> {
    let thread = agreement::read(db, topic).await?;
    let thread = thread.filter(|_| service.is_none_or(|service| service == topic.service));
    thread.ok_or_else(|| PostError::NoThread(topic.clone()).into())
}

/// The threads that govern a type, or all threads if no type is given. A type that has no thread
/// of its own is governed by the thread for `*`.
pub async fn governing(
    db: &mut PgConnection,
    service: Option<&str>,
    side: Option<Side>,
    step: Option<&str>,
) -> Result<Vec<Thread>> {
    let mut threads = read_all(db, service).await?;
    threads.retain(|thread| side.is_none_or(|side| side == thread.topic.side));
    let Some(step) = step else { return Ok(threads) };
    let has_own = threads.iter().any(|thread| thread.topic.step == step);
    threads.retain(|thread| thread.topic.step == if has_own { step } else { ANY_TYPE });
    if threads.is_empty() {
        return Err(Error::NotFound(format!(
            "no agreement covers {step:?}; `onceward agreement list` shows the threads"
        )));
    }
    Ok(threads)
}

/// Adds a person's post to a thread, which must belong to `service` if that is set.
pub async fn post(
    db: &mut PgConnection,
    service: Option<&str>,
    topic: &Topic,
    draft: Draft<'_>,
) -> Result<Post> {
    find(db, service, topic).await?;
    Ok(agreement::post(db, topic, draft).await?)
}
