//! What the `onceward` binary needs of the sending side. Unstable: it may change in any release.
//!
//! Many queries here are marked `.persistent(false)`, so that sqlx does not keep them prepared.
//! PostgreSQL then plans each run for its own values. After a few runs of a prepared statement it
//! may switch to one generic plan, which can be very slow for some of an operator's filters.

#![allow(missing_docs)]

pub mod audit;
pub mod breakers;
pub mod bulk;
pub mod causes;
pub mod chart;
pub mod compensation;
pub mod coverage;
pub mod decisions;
pub mod erasure;
pub mod names;
pub mod operations;
pub mod payload;
pub mod reconcile;
pub mod replays;
pub mod restores;
pub mod search;
pub mod status;
pub mod traffic;
pub mod warnings;

use onceward_broker::Topology;
use onceward_protocol::policy::Windows;
use onceward_runtime::agreement::Side;
use onceward_runtime::decision::Signature;
use onceward_runtime::pause::{self, Pause};
use sqlx::{Connection, PgConnection};

pub use crate::relay::http::Proxy;
use crate::store::deliveries;
use crate::store::purge::PurgeCursor;
use crate::{Relay, StartError};

/// What the relay needs on the broker.
pub fn topology(relay: &Relay) -> Result<Topology, StartError> {
    Ok(relay.config()?.topology())
}

/// Ends a pause, and extends the deadlines that ran during it by as long as it lasted.
pub async fn resume(
    db: &mut PgConnection,
    target: &pause::Target,
    signature: &Signature,
) -> sqlx::Result<Vec<Pause>> {
    let mut tx = db.begin().await?;
    let lifted = pause::lift(&mut tx, target, signature).await?;
    for pause in lifted.iter().filter(|pause| pause.side == Side::Send.as_str()) {
        deliveries::extend_deadlines(&mut tx, pause).await?;
    }
    tx.commit().await?;
    Ok(lifted)
}

/// Purges now, and returns how many operations were removed.
pub async fn purge(db: &mut PgConnection, sender: &str, windows: Windows) -> sqlx::Result<u64> {
    let mut cursor = PurgeCursor::default();
    while cursor.advance(db, sender, windows).await? {}
    Ok(cursor.purged)
}
