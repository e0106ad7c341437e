//! Brings a sender and its destinations back into step, after an outage or a restore.

use std::time::Duration;

use onceward_producer::Relay;
use onceward_producer::admin::names;
use onceward_producer::admin::reconcile::{self, Doubted, Scope, Wait};
use onceward_protocol::Time;
use onceward_runtime::agreement::Side;
use onceward_runtime::presence;
use serde::Serialize;
use sqlx::PgConnection;

use crate::decisions::Signature;
use crate::{Error, Result, session};

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// A request that the relays ask their destinations now what they have applied.
#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub sender: &'a str,
    /// One destination, or all. Naming one also covers the completed deliveries that it has lost.
    pub destination: Option<&'a str>,
    /// Also covers the deliveries that were completed since this time.
    pub completed_since: Option<Time>,
    /// Whether to wait until all are answered, and those that were missing have been sent again.
    pub wait: bool,
    pub dry_run: bool,
}

/// A check that is logged, and that the relays may still be working on.
pub struct StartedCheck<'a> {
    request: Check<'a>,
    requested_at: Time,
    has_relay: bool,
    report: Checked,
    /// Says so if the destination's name looks mistyped.
    pub warnings: Vec<String>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Checked {
    pub dry_run: bool,
    /// How many completed operations the destination has lost.
    pub lost: i64,
    /// The receiver has not answered or the relay is still counting, so `lost` may be too low.
    pub still_counting: bool,
    /// How many deliveries the request covers.
    pub to_check: i64,
}

impl<'a> Check<'a> {
    /// Marks the deliveries for the relays, and logs the decision.
    pub async fn start(
        self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> Result<StartedCheck<'a>> {
        let workers = presence::workers(db, Some(self.sender)).await?;
        let has_relay = workers.iter().any(|worker| worker.role == "relay");
        let (lost, still_counting) = self.count_losses(db, has_relay).await?;
        let requested_at = session::now(db).await?;
        let to_check = reconcile::request(db, self.scope(), signature, self.dry_run).await?;
        let report = Checked { dry_run: self.dry_run, lost, still_counting, to_check };
        let warnings =
            names::warnings(db, self.sender, Some(Side::Send), None, self.destination).await?;
        Ok(StartedCheck { request: self, requested_at, has_relay, report, warnings })
    }

    fn scope(&self) -> Scope<'a> {
        let Self { sender, destination, completed_since, .. } = *self;
        Scope { sender, destination, completed_since }
    }

    /// How many operations the destination has lost, and whether they are still being counted.
    async fn count_losses(&self, db: &mut PgConnection, has_relay: bool) -> Result<(i64, bool)> {
        let Some(receiver) = self.destination else { return Ok((0, false)) };
        let wait = match (has_relay, self.completed_since.is_some()) {
            (false, _) | (_, true) => Wait::No,
            _ if self.wait => Wait::UntilDone,
            _ => Wait::Briefly,
        };
        let Some(found) = reconcile::count_losses(db, self.sender, receiver, wait).await? else {
            return Ok((0, false));
        };
        if found.is_doubled {
            return Err(Error::Refused(format!(
                "two live databases answer to the name {receiver}, so what is sent again might go to either; \
                 stop the consumers of the one that does not belong here, wait 30 seconds, and run this again"
            )));
        }
        Ok((found.lost, found.is_counting && self.completed_since.is_none()))
    }
}

impl StartedCheck<'_> {
    /// Whether deliveries were marked, and no relay is running to check them.
    pub fn lacks_relay(&self) -> bool {
        self.report.to_check > 0 && !self.request.dry_run && !self.has_relay
    }

    /// Returns the report. If the request says to wait, it first waits for the relays.
    pub async fn finish(self, db: &mut PgConnection) -> Result<Checked> {
        let Self { request, requested_at, report, .. } = self;
        if request.wait && !request.dry_run {
            while reconcile::outstanding(db, request.scope(), requested_at).await? > 0 {
                tokio::time::sleep(POLL_INTERVAL).await;
            }
        }
        Ok(report)
    }
}

/// What became of a restored sender's unfinished HTTP deliveries.
#[derive(Serialize)]
pub struct Restored {
    pub dry_run: bool,
    /// The relay settles these by itself, as their `replay` rule allows.
    pub left_to_relay: usize,
    /// These wait for a person, or for their status URL.
    pub uncertain: usize,
}

/// Declares that this database was restored, which puts its unfinished HTTP requests in doubt.
/// `relay` is the service's configured relay, or `None` if the service only receives.
pub async fn declare_restored(
    db: &mut PgConnection,
    service: &str,
    relay: Option<&Relay>,
    signature: &Signature,
    dry_run: bool,
) -> Result<Restored> {
    let Doubted { uncertain, left_to_relay } =
        reconcile::after_own_restore(db, service, relay, signature, dry_run).await?;
    Ok(Restored { dry_run, left_to_relay, uncertain })
}

#[derive(Serialize)]
pub struct NothingLost {
    pub dry_run: bool,
    pub nothing_lost: bool,
}

/// Declares that this database was moved with no commit lost, so that nothing is put in doubt.
pub async fn declare_nothing_lost(
    db: &mut PgConnection,
    service: &str,
    signature: &Signature,
    dry_run: bool,
) -> Result<NothingLost> {
    if !reconcile::after_lossless_move(db, service, signature, dry_run).await? {
        return Err(Error::Refused(
            "there is no move to declare: either this database has not moved, or a worker or an enqueue \
             has already taken the move for a restore; any request in doubt is listed by \
             `onceward ops list --state uncertain`"
                .to_owned(),
        ));
    }
    Ok(NothingLost { dry_run, nothing_lost: true })
}
