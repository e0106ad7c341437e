//! Every write to a delivery, and the relay's other SQL. Long statements are in `sql/`.
//!
//! [`routing`] and [`cancellations`] create deliveries. After that, a delivery's state changes
//! through [`transitions`], which applies the retry rule. The one exception is [`completions`], which
//! records the commonest receipt in a single statement.
//!
//! Many statements declare a subquery `as materialized`. PostgreSQL then runs it once, by itself,
//! and does not merge it into the outer query. Merged, it could be run again for each row, or be
//! joined in an order that reads a whole table.

pub(crate) mod attempts;
pub(crate) mod cancellations;
pub(crate) mod completions;
pub(crate) mod deliveries;
pub(crate) mod doubt;
pub(crate) mod flow;
pub(crate) mod found_results;
pub(crate) mod outcomes;
pub(crate) mod overruled;
pub(crate) mod packs;
pub(crate) mod purge;
mod rate_limit;
pub(crate) mod receivers;
pub(crate) mod rechecks;
pub(crate) mod requests;
pub(crate) mod routes;
pub(crate) mod routing;
pub(crate) mod tally;
pub(crate) mod terms;
pub(crate) mod transitions;
pub(crate) mod unreadable;
