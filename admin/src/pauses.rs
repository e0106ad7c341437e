//! Pausing and resuming a service's traffic.

use onceward_producer::admin::names;
use onceward_protocol::names::ANY_TYPE;
use onceward_runtime::agreement::Side;
use onceward_runtime::pause;
pub use onceward_runtime::pause::{Pause, Target};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::{Connection, PgConnection};

use crate::decisions::Signature;
use crate::{Error, Result, session};

#[derive(Serialize, JsonSchema)]
pub struct Pauses {
    /// The pauses that this decision began or ended.
    pub changed: Vec<Pause>,
    /// The service's pauses that are in force after it.
    pub paused: Vec<Pause>,
    /// Names that look mistyped.
    pub warnings: Vec<String>,
    pub dry_run: bool,
}

/// An unknown type or destination gives a warning and not an error, since it may be about to be used.
pub async fn pause(
    db: &mut PgConnection,
    target: &Target,
    signature: &Signature,
    dry_run: bool,
) -> Result<Pauses> {
    let Target { service, side, kind, destination } = target;
    check_side(*side, destination.as_deref())?;
    let warnings =
        names::warnings(db, service, *side, kind.as_deref(), destination.as_deref()).await?;
    let mut tx = db.begin().await?;
    let changed = pause::impose(&mut tx, target, signature).await?;
    let paused = pause::list(&mut tx, Some(service)).await?;
    session::finish(tx, dry_run).await?;
    Ok(Pauses { changed, paused, warnings, dry_run })
}

/// Ends every pause that the target covers. If it covers none of the pauses in force, that is an
/// error: the operator would otherwise believe that traffic flows again.
pub async fn resume(
    db: &mut PgConnection,
    target: &Target,
    signature: &Signature,
    dry_run: bool,
) -> Result<Pauses> {
    // A pause of the receiving side is listed with the destination `*`.
    check_side(target.side, target.destination.as_deref().filter(|name| *name != ANY_TYPE))?;
    let mut tx = db.begin().await?;
    let changed = onceward_producer::admin::resume(&mut tx, target, signature).await?;
    let paused = pause::list(&mut tx, Some(&target.service)).await?;
    session::finish(tx, dry_run).await?;
    if changed.is_empty() && !paused.is_empty() {
        let paused = Vec::from_iter(paused.iter().map(Pause::words)).join(", ");
        return Err(Error::Refused(format!(
            "no pause matches (still paused: {paused}); give the type, destination and side that it was paused with, or none to resume everything"
        )));
    }
    Ok(Pauses { changed, paused, warnings: Vec::new(), dry_run })
}

fn check_side(side: Option<Side>, destination: Option<&str>) -> Result<()> {
    match (side, destination) {
        (Some(Side::Receive), Some(_)) => Err(Error::Invalid(
            "only sending has destinations; leave out the destination or the side".to_owned(),
        )),
        _ => Ok(()),
    }
}
