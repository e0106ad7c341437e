//! What the `onceward` binary needs of the sending side. Unstable: it may change in any release.

#![allow(missing_docs)]

pub mod operations;
pub mod reconcile;
pub mod status;

use onceward_broker::Topology;
use onceward_protocol::terms::Windows;
use sqlx::PgConnection;

use crate::store::purge::Sweep;
use crate::{Relay, StartError};

/// What the relay needs on the broker.
pub fn topology(relay: &Relay) -> Result<Topology, StartError> {
    Ok(relay.plan()?.topology())
}

/// Purges now, and returns how many operations went.
pub async fn purge(db: &mut PgConnection, sender: &str, windows: Windows) -> sqlx::Result<u64> {
    let mut sweep = Sweep::default();
    while sweep.advance(db, sender, windows).await? {}
    Ok(sweep.purged)
}
