//! Asks receivers about deliveries that they have been silent on. Silence alone replays nothing.
//!
//! It also sends the probes and rechecks by which a receiver's restore is noticed.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use onceward_broker::{Outgoing, Publisher};
use onceward_protocol::receipt::{CANCEL_TYPE, CHECK_TYPE, Check, Question, RECHECK, VERSION};
use onceward_protocol::rule::State;
use onceward_protocol::{envelope, names};
use onceward_runtime::{Pace, Session, Task, TaskError};
use sqlx::{Connection, PgConnection};

use super::Shared;
use crate::meters;
use crate::store::deliveries::Pick;
use crate::store::ledger::Ledger;
use crate::store::routes::{DueSearch, Queue};
use crate::store::{receivers, rechecks};

/// How many overdue deliveries one check lists.
const OVERDUE: usize = 500;
/// How many stopped ones it lists besides, in case an operator has settled them at the receiver.
const STOPPED: usize = 32;

const ASKED_ABOUT: [State; 4] = [State::Sent, State::Completed, State::Failed, State::Uncertain];

pub(super) struct Checks {
    shared: Arc<Shared>,
    publisher: Publisher,
    search: DueSearch,
}

impl Task for Checks {
    const NAME: &'static str = "checks";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        self.publisher.ready().await.map_err(TaskError::elsewhere)?;
        let (plan, db) = (&self.shared.plan, db.connection().await?);
        let (agreed, mut by_receiver) = (self.shared.agreed(), BTreeMap::<_, Vec<Queue>>::new());
        for queue in self.shared.due_queues(db, &mut self.search, &ASKED_ABOUT).await? {
            if queue.destination.is_receiver() {
                by_receiver.entry(queue.destination.name.clone()).or_default().push(queue);
            }
        }
        let mut checks = Vec::new();
        for (receiver, queues) in by_receiver {
            // All types share the one check, so a patient type must not hold up a hasty one.
            let timeouts =
                agreed.iter().flat_map(|it| it.terms.policies_for(&receiver)).map(|it| it.timeout);
            let timeout = timeouts.min().unwrap_or_default();
            for (kind, check) in draw_up(db, &plan.sender, &receiver, timeout, queues).await? {
                meters::checks(&plan.sender, &receiver).increment(1);
                checks.push((receiver.clone(), kind, check));
            }
        }
        for (receiver, origin, deliveries) in rechecks::ask(db, &plan.sender).await? {
            let (sender, origin) = (plan.sender.clone(), Some(origin));
            let check = Check { v: VERSION, check: RECHECK, sender, deliveries, origin };
            checks.push((receiver, CHECK_TYPE, check));
        }
        let mut messages = Vec::new();
        for (receiver, kind, check) in checks {
            messages.push(Outgoing {
                exchange: names::inbox(&receiver),
                routing_key: kind.to_owned(),
                properties: envelope::persistent(&plan.sender, kind, "application/json"),
                body: serde_json::to_vec(&check).map_err(TaskError::elsewhere)?,
            });
        }
        // A check that is lost is one more silence.
        self.publisher.publish(&messages).await;
        Ok(Pace::After(Duration::from_millis(250)))
    }

    async fn woken(&mut self) {
        self.shared.wake_checks.notified().await;
    }

    async fn drain(&mut self, _: &mut Session) {
        self.publisher.close().await;
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(10)
    }
}

impl Checks {
    pub(super) fn new(shared: &Arc<Shared>, publisher: Publisher) -> Self {
        Self { shared: shared.clone(), publisher, search: DueSearch::default() }
    }
}

/// Commits the next check for a receiver, unless one is outstanding. Requests for tombstones go
/// with it, as a message of their own.
async fn draw_up(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
    timeout: Duration,
    mut queues: Vec<Queue>,
) -> sqlx::Result<Vec<(&'static str, Check)>> {
    let mut tx = db.begin().await?;
    let Some(check) = receivers::begin_check(&mut tx, sender, receiver, timeout).await? else {
        return tx.rollback().await.map(|()| Vec::new());
    };
    fastrand::shuffle(&mut queues);
    let (stopped, overdue): (Vec<&Queue>, Vec<&Queue>) =
        queues.iter().partition(|queue| queue.state.is_stopped());
    let shares: Vec<_> = share_out(&overdue, OVERDUE).chain(share_out(&stopped, STOPPED)).collect();
    let mut ledger = Ledger::within(tx, Pick::Due(&shares)).await?;
    if ledger.deliveries.is_empty() {
        return ledger.tx.rollback().await.map(|()| Vec::new());
    }
    let mut questions = BTreeMap::<&str, Vec<Question>>::new();
    for place in 0..ledger.deliveries.len() {
        ledger.come_due(place);
        let delivery = &ledger.deliveries[place];
        let kind = if delivery.log.awaits_tombstone() { CANCEL_TYPE } else { CHECK_TYPE };
        questions.entry(kind).or_default().push(Question {
            reopens: delivery.log.reopened_after,
            id: delivery.id.clone(),
            fingerprint: delivery.fingerprint(),
            attempt: delivery.log.attempt,
            first_sent: delivery.log.first_sent_at.unwrap_or(ledger.now),
        });
    }
    ledger.commit().await?;
    let message = |(kind, deliveries)| {
        (kind, Check { v: VERSION, check, sender: sender.to_owned(), deliveries, origin: None })
    };
    Ok(questions.into_iter().map(message).collect())
}

fn share_out<'a>(queues: &[&'a Queue], total: usize) -> impl Iterator<Item = (&'a Queue, usize)> {
    let share = (total / queues.len().max(1)).max(1);
    queues.iter().take(total).map(move |queue| (*queue, share))
}
