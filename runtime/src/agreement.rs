//! Agreement threads: each step's terms, in plain words, in posts that never change.

mod shown;
mod threads;

use serde::{Deserialize, Serialize};
use sqlx::{Connection, PgConnection};
use strum::{Display, EnumString, VariantNames};

pub use self::threads::{
    Draft, Post, PostError, Summary, Thread, Topic, list, post, read, read_all,
};
use crate::worker_name;

/// Which side of a step a thread belongs to. If the two differ, the sender's terms decide.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    /// The service sends the type.
    Send,
    /// The service receives it.
    Receive,
}

impl Side {
    /// Its name in the configuration and the database.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Send => "send",
            Self::Receive => "receive",
        }
    }
}

/// The terms that a worker's configuration has for one step. They never hold a secret.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// The worker's service.
    pub service: String,
    /// Its side.
    pub side: Side,
    /// The type, or `*`.
    pub step: String,
    /// The terms as data.
    pub terms: serde_json::Value,
    /// The terms in plain words.
    pub words: String,
}

/// Waits until no other worker is posting terms, and keeps them waiting until the transaction ends.
/// Replicas often start together, and must not each post the same terms.
pub async fn lock(tx: &mut PgConnection) -> sqlx::Result<()> {
    let lock = "select pg_advisory_xact_lock(hashtextextended('onceward.agreement', 0)),
        set_config('idle_in_transaction_session_timeout', '5s', true)";
    sqlx::query(lock).execute(tx).await.map(drop)
}

/// Posts each proposal that differs from the latest terms in its thread, and returns the keys of
/// the posts now in force.
pub async fn propose(
    connection: &mut PgConnection,
    proposals: &[Proposal],
) -> sqlx::Result<Vec<i64>> {
    let mut tx = connection.begin().await?;
    lock(&mut tx).await?;
    let mut posts = Vec::new();
    for proposal in proposals {
        let post = sqlx::query_scalar(
            "with latest as (
                select key, terms, body from onceward.agreement_post
                where service = $1 and side = $2 and step = $3 and terms is not null
                order by key desc limit 1
            ), posted as (
                insert into onceward.agreement_post (service, side, step, terms, body, author)
                select $1, $2, $3, $4, $5, $6
                where not exists (select from latest where terms = $4 and body = $5)
                returning key
            )
            select coalesce((select key from posted), (select key from latest))",
        )
        .bind(&proposal.service)
        .bind(proposal.side.as_str())
        .bind(&proposal.step)
        .bind(&proposal.terms)
        .bind(&proposal.words)
        .bind(worker_name());
        posts.push(post.fetch_one(&mut *tx).await?);
    }
    tx.commit().await?;
    Ok(posts)
}
