//! What the `onceward` binary needs of the receiving side. Unstable: it may change in any release.
//!
//! Many queries here are marked `.persistent(false)`, so that sqlx does not keep them prepared.
//! PostgreSQL then plans each run for its own values. After a few runs of a prepared statement it
//! may switch to one generic plan, which can be very slow for some of an operator's filters.

#![allow(missing_docs)]

pub mod amendment;
pub mod audit;
pub mod chart;
pub mod decisions;
pub mod erasure;
pub mod import;
pub mod inbox;
pub mod receptions;
pub mod records;
pub mod rename;
pub mod replays;
pub mod search;
pub mod subscriptions;
pub mod traffic;
pub mod warnings;

use onceward_broker::Topology;
use onceward_protocol::policy::Windows;
use sqlx::PgConnection;

pub use crate::executor::rehearsal::rehearse;
use crate::store::purge;
pub use crate::store::purge::Purged;
use crate::{Consumer, StartError};

/// Selects as `name` the service `$1`, or every receiver in the database if that is null. The
/// inbox's indexes start with the receiver, so a lookup needs its name.
const RECEIVERS: &str = "select $1::text collate \"C\" as name where $1 is not null
    union select service from onceward.agreement_post where $1 is null and side = 'receive'";

/// What the consumer needs on the broker.
pub fn topology(consumer: &Consumer) -> Result<Topology, StartError> {
    consumer.settings().map_err(StartError::Config)?;
    Ok(consumer.topology())
}

/// Purges everything that has passed its retention, without waiting for a consumer to do it.
pub async fn purge(
    db: &mut PgConnection,
    receiver: &str,
    windows: Windows,
) -> sqlx::Result<Purged> {
    let mut total = Purged::default();
    loop {
        let Purged { inbox, errors } = purge::batch(db, receiver, windows, purge::BATCH).await?;
        if inbox + errors == 0 {
            return Ok(total);
        }
        total = Purged { inbox: total.inbox + inbox, errors: total.errors + errors };
    }
}
