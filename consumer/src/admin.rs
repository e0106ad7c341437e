//! What the `onceward` binary needs of the receiving side. Unstable: it may change in any release.

#![allow(missing_docs)]

pub mod amendment;
pub mod audit;
pub mod chart;
pub mod decisions;
pub mod erasure;
pub mod import;
pub mod inbox;
pub mod records;
pub mod search;
pub mod subscriptions;
pub mod warnings;

use onceward_broker::Topology;
use onceward_protocol::terms::Windows;
use sqlx::PgConnection;

pub use crate::store::purge::Purged;
pub use crate::work::rehearsal::rehearse;
use crate::{Consumer, StartError};

/// What the consumer needs on the broker.
pub fn topology(consumer: &Consumer) -> Result<Topology, StartError> {
    consumer.settings().map_err(StartError::Config)?;
    Ok(consumer.topology())
}

/// Purges now.
pub async fn purge(
    db: &mut PgConnection,
    receiver: &str,
    windows: Windows,
) -> sqlx::Result<Purged> {
    let mut total = Purged::default();
    loop {
        let Purged { inbox, errors } = crate::store::purge::batch(db, receiver, windows).await?;
        if inbox + errors == 0 {
            return Ok(total);
        }
        total = Purged { inbox: total.inbox + inbox, errors: total.errors + errors };
    }
}
