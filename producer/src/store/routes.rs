//! Routes. A route is one destination of one type, and every delivery belongs to one.
//!
//! A route's row holds a copy of the terms in force, so that any relay or command can apply the
//! retry rule to a delivery. Nothing is sent on a route whose copy is out of date. A route whose
//! destination has been removed keeps its last terms, and so its deliveries wait.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use onceward_protocol::policy::{DestinationKind, RetryPolicy};
use onceward_protocol::rule::State;
use onceward_runtime::row::{column, parsed};
use sqlx::types::Json;
use sqlx::{PgConnection, Row};

use super::terms::{Destination, StepTerms, TermsInForce};

// The column `lane` identifies a destination among those of its type. For a receiver it holds the
// name. A step has at most one exchange and one URL, and those get fixed keys, so that their
// deliveries stay in order when the exchange or URL changes. No receiver's name starts with a colon.
pub(crate) const EXCHANGE_KEY: &str = ":exchange";
pub(super) const URL_KEY: &str = ":url";
/// For the one delivery of an operation that was cancelled before it had any destination.
pub(crate) const NOWHERE_KEY: &str = ":none";

/// How many routes under `*` one search for due work looks at.
const PAGE: i64 = 2000;

/// The value of the column `lane` for a destination.
pub(super) fn destination_key(destination: &Destination) -> &str {
    match destination.kind() {
        DestinationKind::Receiver => &destination.name,
        DestinationKind::Exchange => EXCHANGE_KEY,
        DestinationKind::Http { .. } => URL_KEY,
    }
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub(crate) struct Route {
    pub(crate) key: i32,
    pub(crate) sender: String,
    #[sqlx(rename = "type")]
    pub(crate) kind: String,
    /// See [`destination_key`].
    #[sqlx(rename = "lane")]
    pub(super) destination_key: String,
    /// See [`Destination::name`].
    pub(crate) destination: String,
    #[sqlx(json, rename = "terms")]
    pub(crate) policy: RetryPolicy,
    /// The post that the terms were copied from.
    pub(crate) post: Option<i64>,
    pub(crate) on_outcome: Option<String>,
    /// How many operations its receiver wants in a pack, if it has asked for packs.
    pub(crate) pack_size: Option<i32>,
    /// Only [`ensure`] reads this.
    #[sqlx(default)]
    pub(super) is_paused: bool,
}

impl Route {
    pub(crate) fn is_to_receiver(&self) -> bool {
        self.policy.destination_kind == DestinationKind::Receiver
    }

    /// The destination for the attempt log. A receiver's name cannot change, so it is left out.
    pub(super) fn logged_destination(&self) -> Option<&str> {
        (!self.is_to_receiver()).then_some(&self.destination)
    }
}

/// Returns the routes that the terms in force give these types, each with its destination. Routes
/// that are missing or out of date are written first. The caller holds the routing lock.
pub(super) async fn ensure<'t>(
    tx: &mut PgConnection,
    sender: &str,
    terms: &'t TermsInForce,
    kinds: &[&str],
) -> sqlx::Result<Vec<(Route, &'t Destination)>> {
    let mut wanted: Vec<(&str, &StepTerms, &Destination)> = Vec::new();
    for kind in BTreeSet::from_iter(kinds) {
        let Some(step) = terms.of(kind) else { continue };
        wanted.extend(step.destinations.iter().map(|destination| (*kind, step, destination)));
    }
    let types = column(&wanted, |(kind, ..)| *kind);
    let keys = column(&wanted, |(.., destination)| destination_key(destination));
    let posts = column(&wanted, |(_, step, _)| step.post);
    let read = || {
        let current = sqlx::query_as::<_, Route>(include_str!("sql/read_routes.sql"));
        current.bind(sender).bind(&types).bind(&keys).bind(&posts)
    };
    let mut routes = read().fetch_all(&mut *tx).await?;
    if routes.len() < wanted.len() {
        sqlx::query(include_str!("sql/write_routes.sql"))
            .bind(sender)
            .bind(&types)
            .bind(&keys)
            .bind(&posts)
            .bind(column(&wanted, |(.., destination)| &destination.name))
            .bind(column(&wanted, |(.., destination)| Json(&destination.policy)))
            .bind(column(&wanted, |(_, step, _)| step.on_outcome.as_deref()))
            .bind(column(&wanted, |(.., destination)| destination.is_receiver()))
            .execute(&mut *tx)
            .await?;
        routes = read().fetch_all(tx).await?;
    }
    // The rows are locked by the write, so none can be missing now. Routing with one missing would
    // skip its destination.
    if routes.len() != wanted.len() {
        return Err(sqlx::Error::RowNotFound);
    }
    Ok(routes.into_iter().zip(wanted).map(|(route, (.., to))| (route, to)).collect())
}

pub(super) async fn load(
    db: &mut PgConnection,
    mut keys: Vec<i32>,
) -> sqlx::Result<HashMap<i32, Arc<Route>>> {
    keys.sort_unstable();
    keys.dedup();
    let routes: Vec<Route> = sqlx::query_as(
        "select *, (select members from onceward.pack_size where route = r.key) as pack_size
         from onceward.route r where key = any($1)",
    )
    .bind(keys)
    .fetch_all(db)
    .await?;
    Ok(routes.into_iter().map(|route| (route.key, Arc::new(route))).collect())
}

/// The deliveries of one route that are in one state, of which at least one is due.
#[derive(Debug)]
pub(crate) struct DueGroup {
    pub(crate) route: i32,
    pub(crate) state: State,
    pub(crate) kind: String,
    /// The step whose terms are in force for the type, and the post that states them.
    pub(crate) step: String,
    pub(crate) post: i64,
    pub(crate) destination: Destination,
}

/// A task's position in its search for due work. The types that have a step of their own are
/// searched every time. There can be any number of types under `*`, so those are taken a page at a
/// time, round and round.
#[derive(Default)]
pub(crate) struct DueSearch {
    from_type: String,
}

impl DueSearch {
    /// The groups in the given states that have due work, and whose route is in force.
    pub(crate) async fn next(
        &mut self,
        db: &mut PgConnection,
        sender: &str,
        terms: &TermsInForce,
        states: &[State],
    ) -> sqlx::Result<Vec<DueGroup>> {
        let rows = sqlx::query(include_str!("sql/due_groups.sql"))
            .bind(sender)
            .bind(column(states, <&str>::from))
            .bind(terms.named_types())
            .bind(&self.from_type)
            .bind(PAGE)
            .fetch_all(db)
            .await?;
        self.from_type.clear();
        let mut groups = Vec::new();
        for row in rows {
            let kind: String = row.try_get("type")?;
            let Some(route) = row.try_get("key")? else {
                self.from_type = kind;
                continue;
            };
            let (post, name): (Option<i64>, &str) =
                (row.try_get("post")?, row.try_get("destination")?);
            if let Some(step) = terms.of(&kind).filter(|step| Some(step.post) == post)
                && let Some(destination) = step.destinations.iter().find(|it| it.name == name)
            {
                groups.push(DueGroup {
                    route,
                    state: parsed(&row, "state")?,
                    kind,
                    step: step.step.clone(),
                    post: step.post,
                    destination: destination.clone(),
                });
            }
        }
        Ok(groups)
    }
}
