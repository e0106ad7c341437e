//! The filter that lists and decisions share, as SQL conditions.

use onceward_protocol::Time;
use onceward_protocol::rule::{State, StateReason};
use serde::{Deserialize, Serialize};
use sqlx::{Postgres, QueryBuilder};

/// The reason of the delivery `d`.
///
/// `_route_hold` reads the agreement, which is far too slow to do for each delivery. So it is only
/// called in subqueries that do not mention `d`, which PostgreSQL runs once. The `else` branch is
/// the usual case, and its constant argument lets PostgreSQL inline `_delivery_reason`.
const REASON: &str = "case
    when d.route in (select key from onceward.route held where onceward._route_hold(held) is not null)
    then onceward._delivery_reason(d,
        (select jsonb_object_agg(key, onceward._route_hold(held)) from onceward.route held) ->> d.route::text)
    else onceward._delivery_reason(d, null) end";

/// Which operations, or which of their deliveries. Every part that is set must match.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Filter {
    pub sender: Option<String>,
    pub ids: Vec<String>,
    pub kind: Option<String>,
    pub states: Vec<State>,
    pub reason: Option<String>,
    pub destination: Option<String>,
    /// `since` and `until` apply to the time of the enqueue.
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// Text in the ID, the payload, the headers, or a delivery's result or error.
    pub contains: Option<String>,
}

impl Filter {
    /// Adds the conditions on an operation `o`.
    pub(crate) fn on_operation(&self, query: &mut QueryBuilder<Postgres>) {
        if let Some(sender) = &self.sender {
            query.push(" and o.sender = ").push_bind(sender);
        }
        if !self.ids.is_empty() {
            query.push(" and o.id = any(").push_bind(&self.ids).push(")");
        }
        if let Some(kind) = &self.kind {
            query.push(" and o.type = ").push_bind(kind);
        }
        if let Some(since) = self.since {
            query.push(" and o.enqueued_at >= ").push_bind(since);
        }
        if let Some(until) = self.until {
            query.push(" and o.enqueued_at < ").push_bind(until);
        }
        if let Some(text) = &self.contains {
            query.push(" and (strpos(o.id, ").push_bind(text).push(") > 0");
            query.push(" or position(").push_bind(text.as_bytes()).push(" in o.payload) > 0");
            query.push(" or strpos(o.headers::text, ").push_bind(text).push(") > 0");
            query.push(
                " or o.key in (select operation from onceward.delivery where strpos(result, ",
            );
            query.push_bind(text).push(") > 0 or strpos(detail, ").push_bind(text).push(") > 0))");
        }
    }

    /// Whether any condition needs the operation itself. Its sender and type are on its routes too.
    pub(crate) fn reads_operation(&self) -> bool {
        !self.ids.is_empty() || self.since.or(self.until).is_some() || self.contains.is_some()
    }

    /// Adds the conditions on a delivery `d` and its route `r`.
    pub(crate) fn on_delivery(&self, query: &mut QueryBuilder<Postgres>) {
        if !self.states.is_empty() {
            let states: Vec<&str> = self.states.iter().map(Into::into).collect();
            query.push(" and d.state = any(").push_bind(states).push(")");
        }
        if let Some(reason) = &self.reason {
            // A stored reason is quick to compare, and only a holdup of a moving delivery can hide it.
            let is_stored = reason.parse::<StateReason>().is_ok();
            let is_at_rest = |state: &State| state.is_final() || state.is_stopped();
            if is_stored {
                query.push(" and d.why = ").push_bind(reason);
            }
            if !is_stored || self.states.is_empty() || !self.states.iter().all(is_at_rest) {
                query.push(format_args!(" and {REASON} = ")).push_bind(reason);
            }
        }
        let texts =
            [("sender", &self.sender), ("type", &self.kind), ("destination", &self.destination)];
        for (column, value) in texts {
            if let Some(value) = value {
                query.push(format_args!(" and r.{column} = ")).push_bind(value);
            }
        }
    }

    /// Whether an operation that has no delivery yet can match.
    pub(crate) fn takes_unrouted(&self) -> bool {
        self.destination.is_none()
            && (self.states.is_empty() || self.states.contains(&State::Pending))
            && self.reason.as_ref().is_none_or(|reason| reason == "no_agreement")
    }
}
