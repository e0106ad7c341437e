//! The filter that lists and decisions share, as SQL conditions.

use onceward_protocol::Time;
use onceward_protocol::receipt::Reason;
use serde::{Deserialize, Serialize};
use sqlx::{Postgres, QueryBuilder};
use strum::{EnumString, VariantNames};

/// The states that a filter can ask for.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames, Serialize, Deserialize,
)]
#[strum(serialize_all = "snake_case")]
pub enum StateFilter {
    /// Including those that are being replayed.
    #[default]
    Open,
    Replaying,
    Resolved,
    Discarded,
    All,
}

/// Which records. Every part that is set must match.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Filter {
    pub receiver: Option<String>,
    pub keys: Vec<i64>,
    /// Only keys above the first number, and at most the second.
    pub key_range: Option<(i64, i64)>,
    pub state: StateFilter,
    pub sender: Option<String>,
    pub id: Option<String>,
    pub kind: Option<String>,
    pub reason: Option<Reason>,
    pub group: Option<String>,
    /// `since` and `until` apply to the time of the latest failure.
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// Text in the ID, any of the errors, the headers or the body.
    pub contains: Option<String>,
}

impl Filter {
    /// Starts a query whose `where` clause is on a record `e`, and which can take more conditions.
    pub(crate) fn query(&self, select: &str) -> QueryBuilder<Postgres> {
        let mut query = QueryBuilder::new(select);
        query.push(" from onceward.error_record e where ").push(match self.state {
            StateFilter::Open => "e.state = 'open'",
            StateFilter::Replaying => "e.replay_at is not null",
            StateFilter::Resolved => "e.state = 'resolved'",
            StateFilter::Discarded => "e.state = 'discarded'",
            StateFilter::All => "true",
        });
        let reason = self.reason.map(|reason| reason.to_string());
        let texts = [
            ("receiver", &self.receiver),
            ("sender", &self.sender),
            ("id", &self.id),
            ("type", &self.kind),
            ("reason", &reason),
            ("error_group", &self.group),
        ];
        for (column, value) in texts {
            if let Some(value) = value {
                query.push(format_args!(" and e.{column} = ")).push_bind(value);
            }
        }
        if !self.keys.is_empty() {
            query.push(" and e.key = any(").push_bind(&self.keys).push(")");
        }
        if let Some((above, up_to)) = self.key_range {
            query.push(" and e.key > ").push_bind(above).push(" and e.key <= ").push_bind(up_to);
        }
        if let Some(since) = self.since {
            query.push(" and e.last_failed_at >= ").push_bind(since);
        }
        if let Some(until) = self.until {
            query.push(" and e.last_failed_at < ").push_bind(until);
        }
        if let Some(text) = &self.contains {
            query
                .push(" and (strpos(e.id, ")
                .push_bind(text)
                .push(") > 0 or strpos(e.error, ")
                .push_bind(text);
            query.push(") > 0 or exists (select from onceward.error_message m where m.record = e.key and (position(");
            query.push_bind(text.as_bytes()).push(" in m.body) > 0 or position(");
            query
                .push_bind(text.as_bytes())
                .push(" in m.undecodable) > 0 or strpos(m.properties, ");
            query.push_bind(text).push(") > 0))");
            query.push(" or e.failures > 1 and exists (select from onceward.failure f where f.record = e.key and strpos(f.error, ");
            query.push_bind(text).push(") > 0))");
        }
        query
    }
}
