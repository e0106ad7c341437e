//! What the `onceward` binary needs of the sending side. Unstable: it may change in any release.

#![allow(missing_docs)]

pub mod audit;
pub mod bulk;
pub mod chart;
pub mod compensation;
pub mod coverage;
pub mod decisions;
pub mod erasure;
pub mod names;
pub mod operations;
pub mod payload;
pub mod reconcile;
pub mod restores;
pub mod status;
pub mod warnings;

use onceward_broker::Topology;
use onceward_protocol::terms::Windows;
use onceward_runtime::agreement::Side;
use onceward_runtime::decision::Signature;
use onceward_runtime::pause::{self, Pause};
use sqlx::{Connection, PgConnection};

use crate::store::purge::Sweep;
use crate::{Relay, StartError};

/// What the relay needs on the broker.
pub fn topology(relay: &Relay) -> Result<Topology, StartError> {
    Ok(relay.plan()?.topology())
}

/// Ends a pause, and moves the deadlines that ran during it, so that it has cost nothing.
pub async fn resume(
    db: &mut PgConnection,
    target: &pause::Target,
    signature: &Signature,
) -> sqlx::Result<Vec<Pause>> {
    let mut tx = db.begin().await?;
    let lifted = pause::lift(&mut tx, target, signature).await?;
    for pause in lifted.iter().filter(|pause| pause.side == Side::Send.as_str()) {
        sqlx::query(
            "update onceward.delivery set budget_from = budget_from + (now() - greatest(budget_from, $4))
             where (operation, route) in (
                select d.operation, d.route from onceward.delivery d join onceward.route r on r.key = d.route
                where r.sender = $1 and $2 in (r.type, '*') and $3 in (r.destination, '*')
                    and d.state in ('pending', 'sent') and d.due_at is not null and d.budget_from is not null
                order by 1, 2 for update of d)",
        )
        .bind(&pause.service)
        .bind(&pause.kind)
        .bind(&pause.destination)
        .bind(pause.since)
        .execute(&mut *tx)
        .await?;
    }
    tx.commit().await?;
    Ok(lifted)
}

/// Purges now, and returns how many operations went.
pub async fn purge(db: &mut PgConnection, sender: &str, windows: Windows) -> sqlx::Result<u64> {
    let mut sweep = Sweep::default();
    while sweep.advance(db, sender, windows).await? {}
    Ok(sweep.purged)
}
