//! Reads threads, and adds people's posts to them. Only a worker opens a thread or changes its terms.

use std::fmt;

use onceward_protocol::Time;
use onceward_protocol::identity::check_name;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::{FromRow, PgConnection, Row};

use super::Side;
use crate::row::parsed;

const MAX_BODY_BYTES: usize = 16 * 1024;

/// What a thread is about: one side of one step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Topic {
    /// The service whose terms these are.
    pub service: String,
    /// Whether it sends or receives.
    #[cfg_attr(feature = "_schema", schemars(with = "String"))]
    pub side: Side,
    /// The type, or `*`.
    pub step: String,
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}s {}", self.service, self.side, self.step)
    }
}

impl FromRow<'_, PgRow> for Topic {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let (service, step) = (row.try_get("service")?, row.try_get("step")?);
        Ok(Self { service, side: parsed(row, "side")?, step })
    }
}

/// A thread, for a list of them.
#[derive(Clone, Debug, Serialize, FromRow)]
pub struct Summary {
    /// What it is about.
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub topic: Topic,
    /// The key of the post with the latest terms.
    pub in_force: Option<i64>,
    /// How many posts it has.
    #[serde(rename = "post_count")]
    pub posts: i64,
    /// When the latest was made.
    pub last_posted_at: Time,
}

/// A whole thread.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Thread {
    /// What it is about.
    #[serde(flatten)]
    pub topic: Topic,
    /// The key of the post with the latest terms.
    pub in_force: Option<i64>,
    /// Oldest first.
    pub posts: Vec<Post>,
}

impl Thread {
    fn of(topic: Topic, posts: Vec<Post>) -> Self {
        let in_force = posts.iter().rfind(|post| post.terms.is_some()).map(|post| post.key);
        Self { topic, in_force, posts }
    }

    /// What a post is in this thread, such as "terms in force" or "reply to post 3".
    pub fn role_of(&self, post: &Post) -> String {
        match (&post.terms, post.reply_to) {
            (Some(_), _) if self.in_force == Some(post.key) => "terms in force".to_owned(),
            (Some(_), _) => "earlier terms".to_owned(),
            (None, Some(key)) => format!("reply to post {key}"),
            (None, None) => "comment".to_owned(),
        }
    }
}

/// One post. Its author and body are untrusted text.
#[derive(Clone, Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Post {
    /// Its number, which attempts and replies cite.
    pub key: i64,
    /// When it was made.
    pub at: Time,
    /// A person's name, or a worker's.
    pub author: String,
    /// The post that it answers or corrects, or whose terms it puts back in force.
    pub reply_to: Option<i64>,
    /// Plain text.
    pub body: String,
    /// The terms as data, on a worker's post.
    #[serde(serialize_with = "super::shown::serialize")]
    pub terms: Option<serde_json::Value>,
}

/// The threads of one service, or of all. For each step, the sender's comes first.
pub async fn list(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<Summary>> {
    sqlx::query_as(
        "select service, side, step, count(*) as posts, max(at) as last_posted_at,
            max(key) filter (where terms is not null) as in_force
         from onceward.agreement_post where service = coalesce($1, service)
         group by 1, 2, 3 order by step, side desc, service",
    )
    .bind(service)
    .fetch_all(db)
    .await
}

/// One thread, if it exists.
pub async fn read(db: &mut PgConnection, topic: &Topic) -> sqlx::Result<Option<Thread>> {
    // No name contains a NUL, and PostgreSQL would refuse a query that did.
    if topic.service.contains('\0') || topic.step.contains('\0') {
        return Ok(None);
    }
    let posts: Vec<Post> = sqlx::query_as(
        "select * from onceward.agreement_post where (service, side, step) = ($1, $2, $3) order by key",
    )
    .bind(&topic.service)
    .bind(topic.side.as_str())
    .bind(&topic.step)
    .fetch_all(db)
    .await?;
    Ok((!posts.is_empty()).then(|| Thread::of(topic.clone(), posts)))
}

/// Every thread of one service, or of all, in the order of [`list`].
pub async fn read_all(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<Thread>> {
    let rows = sqlx::query(
        "select * from onceward.agreement_post where service = coalesce($1, service)
         order by step, side desc, service, key",
    )
    .bind(service)
    .try_map(|row: PgRow| Ok((Topic::from_row(&row)?, Post::from_row(&row)?)))
    .fetch_all(db)
    .await?;
    let thread = |rows: &[(Topic, Post)]| {
        Thread::of(rows[0].0.clone(), rows.iter().map(|row| row.1.clone()).collect())
    };
    Ok(rows.chunk_by(|a, b| a.0 == b.0).map(thread).collect())
}

/// What a person wants to say.
#[derive(Clone, Copy, Debug)]
pub struct Draft<'a> {
    /// Their name.
    pub author: &'a str,
    /// Plain text.
    pub body: &'a str,
    /// The post that this answers or corrects.
    pub reply_to: Option<i64>,
}

impl Draft<'_> {
    /// A post can never be changed, so one that cannot be stored as typed is refused, not trimmed.
    fn check(&self) -> Result<(), String> {
        check_name("name", self.author)?;
        if self.author.trim().is_empty() || self.author.contains(char::is_control) {
            Err("a post needs a name, on one line".to_owned())
        } else if self.body.trim().is_empty() {
            Err("the post is empty".to_owned())
        } else if self.body.contains('\0') {
            Err("the post holds a NUL character; remove it".to_owned())
        } else if self.body.len() > MAX_BODY_BYTES {
            Err(format!("the post has {} bytes; the most is {MAX_BODY_BYTES}", self.body.len()))
        } else {
            Ok(())
        }
    }
}

/// Why a post was not made.
#[derive(Debug, thiserror::Error)]
pub enum PostError {
    /// The draft is at fault. The text says how.
    #[error("{0}")]
    Invalid(String),
    /// No worker has opened that thread.
    #[error("there is no thread \"{0}\"; a worker opens it when it starts with that step")]
    NoThread(Topic),
    /// The database failed.
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// Adds a person's post to a thread.
pub async fn post(
    db: &mut PgConnection,
    topic: &Topic,
    draft: Draft<'_>,
) -> Result<Post, PostError> {
    draft.check().map_err(PostError::Invalid)?;
    let thread = read(db, topic).await?.ok_or_else(|| PostError::NoThread(topic.clone()))?;
    if let Some(key) = draft.reply_to
        && !thread.posts.iter().any(|post| post.key == key)
    {
        return Err(PostError::Invalid(format!("post {key} is not in the thread \"{topic}\"")));
    }
    let posted = sqlx::query_as(
        "insert into onceward.agreement_post (service, side, step, author, reply_to, body)
         values ($1, $2, $3, $4, $5, $6) returning *",
    )
    .bind(&topic.service)
    .bind(topic.side.as_str())
    .bind(&topic.step)
    .bind(draft.author.trim())
    .bind(draft.reply_to)
    .bind(draft.body);
    Ok(posted.fetch_one(db).await?)
}
