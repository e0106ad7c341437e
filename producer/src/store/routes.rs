//! Routes: one row for each destination of each type, holding its current terms.

use std::collections::HashMap;
use std::sync::Arc;

use onceward_protocol::Time;
use onceward_protocol::rule::State;
use onceward_protocol::terms::RetryPolicy;
use onceward_runtime::row::{column, parsed};
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{PgConnection, Row};

use crate::plan::RouteConfig;

/// No service's name starts with a colon.
pub(crate) const EXCHANGE_LANE: &str = ":exchange";
pub(crate) const URL_LANE: &str = ":url";

#[derive(Debug, sqlx::FromRow)]
pub(crate) struct Route {
    pub(crate) key: i32,
    pub(crate) sender: String,
    #[sqlx(rename = "type")]
    pub(crate) kind: String,
    pub(crate) lane: String,
    pub(crate) destination: String,
    #[sqlx(json)]
    pub(crate) terms: RetryPolicy,
    pub(crate) post: Option<i64>,
    pub(crate) on_outcome: Option<String>,
}

impl Route {
    /// For the attempt log. A receiver's name cannot change, so it is left out.
    pub(crate) fn logged_destination(&self) -> Option<&str> {
        self.lane.starts_with(':').then_some(&self.destination)
    }
}

/// A route's deliveries in one state, of which at least one is due.
#[derive(Debug)]
pub(crate) struct Queue {
    pub(crate) route: i32,
    pub(crate) kind: String,
    pub(crate) lane: String,
    pub(crate) state: State,
}

impl Queue {
    pub(crate) fn is_for_receiver(&self) -> bool {
        !self.lane.starts_with(':')
    }
}

/// Gives a type the step's destinations and terms, and returns the keys of its routes. The terms
/// of a relay that started later stand: during a deploy, the old relays are still running.
pub(crate) async fn establish(
    db: &mut PgConnection,
    sender: &str,
    kind: &str,
    step: &RouteConfig,
    started: Time,
) -> sqlx::Result<Vec<i32>> {
    let lanes = column(&step.destinations, |destination| destination.target.lane());
    sqlx::query(
        "with receivers as (
            insert into onceward.receiver (sender, name)
            select $1, lane from unnest($3::text[]) lane where lane not like ':%' order by lane
            on conflict do nothing
        )
        insert into onceward.route as r (sender, type, lane, destination, terms, on_outcome, post, agreed_at)
        select $1, $2, d.*, $6, nullif($7, 0), $8 from unnest($3::text[], $4::text[], $5::jsonb[]) d order by 3
        on conflict (sender, type, lane) do update
        set destination = excluded.destination, terms = excluded.terms, post = excluded.post,
            on_outcome = excluded.on_outcome, agreed_at = excluded.agreed_at
        where r.agreed_at <= excluded.agreed_at",
    )
    .bind(sender)
    .bind(kind)
    .bind(&lanes)
    .bind(column(&step.destinations, |destination| destination.target.label()))
    .bind(column(&step.destinations, |destination| Json(&destination.terms)))
    .bind(&step.on_outcome)
    .bind(step.post)
    .bind(started)
    .execute(&mut *db)
    .await?;
    let keys = "select key from onceward.route where sender = $1 and type = $2 and lane = any($3)";
    sqlx::query_scalar(keys).bind(sender).bind(kind).bind(lanes).fetch_all(db).await
}

/// The types that have ever been routed.
pub(crate) async fn kinds(db: &mut PgConnection, sender: &str) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar("select distinct type from onceward.route where sender = $1")
        .bind(sender)
        .fetch_all(db)
        .await
}

pub(super) async fn load(
    db: &mut PgConnection,
    mut keys: Vec<i32>,
) -> sqlx::Result<HashMap<i32, Arc<Route>>> {
    keys.sort_unstable();
    keys.dedup();
    let routes: Vec<Route> = sqlx::query_as("select * from onceward.route where key = any($1)")
        .bind(keys)
        .fetch_all(db)
        .await?;
    Ok(routes.into_iter().map(|route| (route.key, Arc::new(route))).collect())
}

/// Where there is work in the given states, at one index probe for each route and state.
pub(crate) async fn with_due_work(
    db: &mut PgConnection,
    sender: &str,
    states: &[State],
) -> sqlx::Result<Vec<Queue>> {
    sqlx::query(
        "select r.key, r.type, r.lane, s.state
         from onceward.route r, unnest($2::text[]) s (state), lateral (
            select from onceward.delivery d
            where d.route = r.key and d.state = s.state and d.due_at <= now()
            order by d.due_at limit 1
         ) due
         where r.sender = $1 and not (s.state = 'pending' and onceward._route_is_paused(r))",
    )
    .bind(sender)
    .bind(column(states, <&str>::from))
    .try_map(|row: PgRow| {
        Ok(Queue {
            route: row.try_get("key")?,
            kind: row.try_get("type")?,
            lane: row.try_get("lane")?,
            state: parsed(&row, "state")?,
        })
    })
    .fetch_all(db)
    .await
}
