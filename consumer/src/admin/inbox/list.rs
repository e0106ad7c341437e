//! The inbox as a list.

use onceward_protocol::Time;
use onceward_runtime::row::JsonText;
use serde::Serialize;
use sqlx::{FromRow, PgConnection, Postgres, QueryBuilder};

/// Which inbox rows. Every part that is set must match.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub receiver: Option<String>,
    pub sender: Option<String>,
    pub kind: Option<String>,
    /// `completed`, `rejected` or `cancelled`.
    pub state: Option<String>,
    /// `since` and `until` apply to the time when it was settled.
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// Text in the ID or the result.
    pub contains: Option<String>,
}

/// An operation that a receiver has settled.
#[derive(Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Received {
    pub receiver: String,
    pub sender: String,
    pub id: String,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    pub state: String,
    #[sqlx(try_from = "Option<String>")]
    #[cfg_attr(feature = "_schema", schemars(with = "serde_json::Value"))]
    pub result: JsonText,
    pub result_cut: bool,
    pub first_sent_at: Option<Time>,
    pub settled_at: Time,
}

impl Received {
    /// Where the next page starts.
    pub fn position(&self) -> i64 {
        self.settled_at.timestamp_micros()
    }
}

impl Filter {
    /// Adds the conditions on an inbox row.
    pub(in crate::admin) fn push_to(&self, query: &mut QueryBuilder<Postgres>) {
        let texts = [
            ("receiver", &self.receiver),
            ("sender", &self.sender),
            ("type", &self.kind),
            ("state", &self.state),
        ];
        for (column, value) in texts {
            if let Some(value) = value {
                query.push(format_args!(" and {column} = ")).push_bind(value);
            }
        }
        if let Some(since) = self.since {
            query.push(" and settled_at >= ").push_bind(since);
        }
        if let Some(until) = self.until {
            query.push(" and settled_at < ").push_bind(until);
        }
        if let Some(text) = &self.contains {
            query.push(" and (strpos(id, ").push_bind(text).push(") > 0");
            query.push(" or strpos(result, ").push_bind(text).push(") > 0)");
        }
    }
}

/// About `limit` rows, newest first, from before a [position](Received::position). Rows that were
/// settled in one transaction share their time, so a page takes all of them, even past `limit`.
pub async fn list(
    db: &mut PgConnection,
    filter: &Filter,
    before: Option<i64>,
    limit: i64,
) -> sqlx::Result<Vec<Received>> {
    // The first condition is always true, and lets the planner use the index `inbox_by_age`.
    let mut query =
        QueryBuilder::new("select * from onceward.inbox where settled_at > '-infinity'");
    filter.push_to(&mut query);
    if let Some(before) = before.and_then(Time::from_timestamp_micros) {
        query.push(" and settled_at < ").push_bind(before);
    }
    query.push(" order by settled_at desc fetch first (").push_bind(limit);
    query.push(") rows with ties");
    query.build_query_as().persistent(false).fetch_all(db).await
}
