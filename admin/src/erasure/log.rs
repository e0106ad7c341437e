//! Makes an erasure of many things one line in each service's log, by giving it a job there.

use std::collections::BTreeMap;
use std::time::Duration;

use onceward_runtime::agreement::Side;
use onceward_runtime::job::NewJob;
use sqlx::PgConnection;

use crate::decisions::Signature;
use crate::{Result, tokens};

/// The action of such a job.
pub(crate) const ACTION: &str = "erase";

/// Stores a job, and returns the signature under which decisions become its members.
pub(super) async fn open(
    db: &mut PgConnection,
    service: &str,
    signature: &Signature,
) -> Result<Signature> {
    let job = NewJob {
        key: &tokens::random_hex()?[..16],
        service: Some(service),
        side: Side::Receive,
        action: ACTION,
        signature,
        filter: Vec::new(),
        request: None,
        matched: 0,
        skipped: &BTreeMap::new(),
        spacing: Duration::ZERO,
        is_paced: false,
    };
    let job = job.insert(db).await?;
    // An erasure is resumed by planning it again, so there is nothing for a server to go on with.
    job.end_saving(db, None).await?;
    Ok(Signature { job: Some(job.number), ..signature.clone() })
}
