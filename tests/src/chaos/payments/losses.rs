//! Takes a service back in time, and follows what that has undone: when the senders warn of it, and
//! when the effects are back. The operator is told none of this.

use std::convert::Infallible;
use std::fmt;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::Payments;
use crate::Service;
use crate::chaos::fault::Rewind;
use crate::chaos::progress::Progress;
use crate::chaos::testbed::{Deployment, Name, Testbed};
use crate::chaos::worker_slot::WorkerSlot;

/// A sender must warn of a loss within this time, not counting time in which another fault lasts.
const WARNING_DEADLINE: Duration = Duration::from_secs(90);
const CHECK_EVERY: Duration = Duration::from_secs(2);

/// The effects of one sender's operations that one restore or failover took from a receiver.
#[derive(Clone, Debug)]
pub(in crate::chaos) struct Loss {
    sender: Name,
    receiver: Name,
    /// The `op` of each row that vanished from the receiver's ledger.
    pub(in crate::chaos) effects: Vec<String>,
    /// When the receiver's workers could reach the older database.
    at: Instant,
    /// For how long, with no fault under way, the sender has not warned.
    unnoticed_for: Duration,
    has_warning: bool,
    /// How long the warning took. It is not known if the warning of an earlier loss was still up.
    pub(in crate::chaos) noticed_after: Option<Duration>,
    pub(super) is_repaired: bool,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (receiver, sender) = (self.receiver.as_str(), self.sender.as_str());
        write!(f, "{receiver} lost {} effects of operations from {sender}", self.effects.len())
    }
}

impl Payments {
    /// Returns false if it undid no effect.
    pub(in crate::chaos) async fn rewind(
        &self,
        deployment: &Deployment,
        how: Rewind,
        lag: Duration,
        progress: &Progress,
    ) -> bool {
        let Deployment { name: receiver, service, database, .. } = deployment;
        let undone = if matches!(how, Rewind::Restore | Rewind::Snapshot) {
            let _no_deploy = deployment.release.lock().await;
            let stop = async { drop(join_all(deployment.workers().map(WorkerSlot::stop)).await) };
            let undone = database.rewind(service, how, lag, stop).await;
            self.announce_restore(service).await;
            join_all(deployment.workers().map(WorkerSlot::start)).await;
            undone
        } else {
            database.rewind(service, how, lag, async {}).await
        };

        let has_hit = !undone.is_empty();
        let (from_billing, from_orders) =
            undone.into_iter().partition(|op| op.ends_with("-shipment"));
        for (sender, effects) in [(Name::Orders, from_orders), (Name::Billing, from_billing)] {
            let loss = Loss {
                sender,
                receiver: *receiver,
                effects,
                at: Instant::now(),
                unnoticed_for: Duration::ZERO,
                has_warning: false,
                noticed_after: None,
                is_repaired: false,
            };
            if !loss.effects.is_empty() {
                progress.log(&format!("  {loss}"));
                self.losses.borrow_mut().push(loss);
            }
        }
        has_hit
    }

    /// Tries several times, because another fault may have taken the database away again.
    async fn announce_restore(&self, service: &Service) {
        for tries_left in (0..10).rev() {
            let output = service.cli(&["reconcile", "--restored-sender", "--yes"]).await;
            match (output.code, tries_left) {
                (Some(0), _) => return,
                (_, 0) => self.add_problem(output.to_string()),
                _ => sleep(CHECK_EVERY).await,
            }
        }
    }

    /// Records that a `status` command which started at `asked_at` has asked for a reconcile.
    pub(super) fn record_warning(
        &self,
        sender: Name,
        receiver: Name,
        asked_at: Instant,
        is_new: bool,
    ) {
        for loss in self.losses.borrow_mut().iter_mut() {
            let is_meant = (loss.sender, loss.receiver) == (sender, receiver) && loss.at < asked_at;
            if is_meant && !loss.has_warning && !loss.is_repaired {
                loss.has_warning = true;
                loss.noticed_after = is_new.then(|| loss.at.elapsed());
            }
        }
    }

    /// Marks each loss as repaired once all of its effects are back, and fails the run for one of
    /// which no warning comes in time.
    pub(super) async fn follow_losses(&self, testbed: &Testbed, progress: &Progress) -> Infallible {
        loop {
            sleep(CHECK_EVERY).await;
            let losses = self.losses.borrow().clone();
            for (index, loss) in losses.iter().enumerate().filter(|(_, loss)| !loss.is_repaired) {
                let count = "select count(distinct op) from ledger where op in (select unnest($1))";
                let count = sqlx::query_scalar::<_, i64>(count).bind(&loss.effects);
                let count = count.fetch_one(testbed.get(loss.receiver).service.pool());
                let Ok(Ok(back)) = timeout(5 * CHECK_EVERY, count).await else { continue };
                let loss = &mut self.losses.borrow_mut()[index];
                if back as usize >= loss.effects.len() {
                    loss.is_repaired = true;
                    progress.log(&format!("  repaired after {:.0?}: {loss}", loss.at.elapsed()));
                } else if !loss.has_warning && progress.active_faults.get() == 0 {
                    loss.unnoticed_for += CHECK_EVERY;
                    if loss.unnoticed_for == WARNING_DEADLINE {
                        self.add_problem(format!("no warning within {WARNING_DEADLINE:?}: {loss}"));
                    }
                }
            }
        }
    }
}
