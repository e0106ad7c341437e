//! How a sender's deliveries stand, and what holds up those that are not moving.

use std::time::Duration;

use onceward_protocol::policy::{self, RetryPolicy};
use onceward_runtime::Warning;
use serde::Serialize;
use sqlx::PgConnection;
use sqlx::types::Json;

pub use crate::store::tally::{Tally, tally};

/// Deliveries that wait or have stopped for one reason.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Holdup {
    pub sender: String,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    pub destination: Option<String>,
    pub state: String,
    pub reason: String,
    /// The detail of one of them, as an example.
    pub detail: Option<String>,
    pub count: i64,
}

pub async fn holdups(db: &mut PgConnection, sender: Option<&str>) -> sqlx::Result<Vec<Holdup>> {
    sqlx::query_as(include_str!("sql/holdups.sql")).bind(sender).fetch_all(db).await
}

/// Describes each receiver that forgets an ID while this sender may still be retrying it.
pub async fn short_windows(
    db: &mut PgConnection,
    sender: Option<&str>,
) -> sqlx::Result<Vec<Warning>> {
    let routes: Vec<(String, String, Json<RetryPolicy>, i64)> = sqlx::query_as(
        "select r.type, r.lane, r.terms, extract(epoch from c.inbox_window)::bigint
         from onceward.route r join onceward.receiver c on (c.sender, c.name) = (r.sender, r.lane)
         where r.sender = coalesce($1, r.sender) and c.inbox_window is not null order by 1, 2",
    )
    .bind(sender)
    .fetch_all(db)
    .await?;
    let warning = |(kind, receiver, terms, seconds): (String, String, Json<RetryPolicy>, i64)| {
        let window = Duration::from_secs(seconds.unsigned_abs());
        (window < terms.deadline()).then(|| {
            let problem = format!(
                "{receiver} has an inbox window of {}, shorter than the deadline of {} for {kind}",
                policy::span(window),
                policy::span(terms.deadline()),
            );
            Warning::failure(problem, "raise its retention.inbox or lower the deadline")
        })
    };
    Ok(routes.into_iter().filter_map(warning).collect())
}

/// Describes signs of a mistyped name: a receiver that has never answered, and operations under a
/// sender for which no relay has ever started.
pub async fn likely_typos(
    db: &mut PgConnection,
    sender: Option<&str>,
) -> sqlx::Result<Vec<Warning>> {
    let signs: Vec<(String, String)> =
        sqlx::query_as(include_str!("sql/likely_typos.sql")).bind(sender).fetch_all(db).await?;
    Ok(signs.into_iter().map(|(problem, remedy)| Warning::new(problem, remedy)).collect())
}
