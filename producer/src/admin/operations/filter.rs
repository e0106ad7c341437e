//! The filter that lists and decisions share, as SQL conditions.

use onceward_protocol::Time;
use onceward_protocol::rule::State;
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
#[derive(Clone, Debug, Default)]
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
    /// Text in the ID or the payload.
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
            query.push(" or position(").push_bind(text.as_bytes()).push(" in o.payload) > 0)");
        }
    }

    /// Adds the conditions on a delivery `d` and its route `r`.
    pub(crate) fn on_delivery(&self, query: &mut QueryBuilder<Postgres>) {
        if !self.states.is_empty() {
            let states: Vec<&str> = self.states.iter().map(Into::into).collect();
            query.push(" and d.state = any(").push_bind(states).push(")");
        }
        if let Some(reason) = &self.reason {
            query.push(format_args!(" and {REASON} = ")).push_bind(reason);
        }
        if let Some(destination) = &self.destination {
            query.push(" and r.destination = ").push_bind(destination);
        }
    }

    /// Whether an operation that has no delivery yet can match.
    pub(crate) fn takes_unrouted(&self) -> bool {
        self.destination.is_none()
            && (self.states.is_empty() || self.states.contains(&State::Pending))
            && self.reason.as_ref().is_none_or(|reason| reason == "no_agreement")
    }
}
