//! Each worker reports itself to the database, so that `status` can list the running workers and
//! their problems, and workers can tell whose terms are still in use.

use std::time::{Duration, Instant};

use onceward_protocol::{Time, text};
use serde::Serialize;
use sqlx::PgConnection;

use crate::row::interval;
use crate::{Health, Pace, Session, Task, TaskError, worker_name};

const REPORT_EVERY: Duration = Duration::from_secs(10);
/// A worker that has been silent for this long is taken to be gone.
pub const GONE_AFTER: Duration = Duration::from_secs(30);

/// A running relay or consumer.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
#[allow(missing_docs)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Worker {
    pub name: String,
    pub service: String,
    pub role: String,
    pub seen_at: Time,
    pub problems: Vec<String>,
    /// Its release of Onceward. Release 0.1.0 did not report that.
    pub version: Option<String>,
    /// The types that it sends or handles. A consumer of release 0.1.0 did not report them.
    pub types: Vec<String>,
}

/// The workers of one service, or of all.
pub async fn workers(
    connection: &mut PgConnection,
    service: Option<&str>,
) -> sqlx::Result<Vec<Worker>> {
    sqlx::query_as(
        "select name, service, role, seen_at, problems, version,
            array(select step from onceward.agreement_post where key = any(w.posts) order by 1) as types
         from onceward.worker w where service = coalesce($1, service) and seen_at > now() - $2
         order by service, role, name",
    )
    .bind(service)
    .bind(interval(GONE_AFTER))
    .fetch_all(connection)
    .await
}

/// The task that reports.
pub struct Presence {
    instance: i64,
    service: String,
    role: &'static str,
    health: Health,
    posts: Vec<i64>,
    reported: Option<(Instant, Vec<String>)>,
}

impl Presence {
    /// For a `relay` or a `consumer`.
    pub fn new(service: &str, role: &'static str, health: &Health) -> Self {
        Self {
            instance: fastrand::i64(..),
            service: service.to_owned(),
            role,
            health: health.clone(),
            posts: Vec::new(),
            reported: None,
        }
    }

    /// Also reports the agreement posts that the worker runs under, and so which steps it serves.
    pub fn under(self, posts: impl IntoIterator<Item = i64>) -> Self {
        Self { posts: posts.into_iter().collect(), ..self }
    }

    /// Replaces the posts that it reports.
    pub fn set_posts(&mut self, posts: Vec<i64>) {
        if self.posts != posts {
            (self.posts, self.reported) = (posts, None);
        }
    }

    /// The random number that identifies this run of the worker.
    pub fn instance(&self) -> i64 {
        self.instance
    }
}

impl Task for Presence {
    const NAME: &'static str = "presence";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let problems: Vec<String> =
            self.health.problems().iter().map(|problem| text::error(problem)).collect();
        if !self
            .reported
            .as_ref()
            .is_some_and(|(at, last)| *last == problems && at.elapsed() < REPORT_EVERY)
        {
            sqlx::query(
                "with gone as (
                    delete from onceward.worker where instance in (
                        select instance from onceward.worker
                        where seen_at < now() - $6 and instance <> $1 for update skip locked)
                )
                insert into onceward.worker (instance, name, service, role, problems, posts, version)
                values ($1, $2, $3, $4, $5, $7, $8)
                on conflict (instance) do update set seen_at = now(), problems = excluded.problems, posts = excluded.posts",
            )
            .bind(self.instance)
            .bind(worker_name())
            .bind(&self.service)
            .bind(self.role)
            .bind(&problems)
            .bind(interval(GONE_AFTER))
            .bind(&self.posts)
            .bind(env!("CARGO_PKG_VERSION"))
            .execute(db.connection().await?)
            .await?;
            self.reported = Some((Instant::now(), problems));
        }
        Ok(Pace::After(Duration::from_secs(1)))
    }

    async fn drain(&mut self, db: &mut Session) {
        let leave = async {
            let leave =
                sqlx::query("delete from onceward.worker where instance = $1").bind(self.instance);
            Ok::<_, TaskError>(leave.execute(db.connection().await?).await?)
        };
        // If this fails, the row expires by itself.
        let _ = tokio::time::timeout(Duration::from_secs(1), leave).await;
    }
}
