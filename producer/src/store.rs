//! The SQL on the sender's tables. Every change to a delivery's state goes through [`ledger`].

pub(crate) mod attempts;
pub(crate) mod cancellations;
pub(crate) mod completions;
pub(crate) mod deliveries;
pub(crate) mod doubt;
pub(crate) mod ledger;
pub(crate) mod outcomes;
pub(crate) mod purge;
pub(crate) mod receivers;
pub(crate) mod rechecks;
pub(crate) mod routes;
pub(crate) mod routing;
pub(crate) mod terms;
pub(crate) mod unreadable;
