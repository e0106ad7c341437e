//! The checks task: asks receivers about deliveries for which no receipt has come in time. Only the
//! answer can lead to a replay. Silence alone never does.
//!
//! A check must not overtake what it asks about, so questions about packed attempts go to the queue
//! of packs. A copy goes to the receiver's main queue, in case no consumer reads packs any more.
//!
//! It also sends the probes and rechecks by which a receiver's restore is noticed.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use onceward_broker::{Outgoing, Publisher};
use onceward_protocol::receipt::{CANCEL_TYPE, CHECK_TYPE, Check, Question, RENEWAL, VERSION};
use onceward_protocol::rule::State;
use onceward_protocol::{envelope, names};
use onceward_runtime::{Pace, Session, Task, TaskError};
use sqlx::{Connection, PgConnection};

use super::Shared;
use crate::meters;
use crate::store::deliveries::Selection;
use crate::store::routes::{DueGroup, DueSearch};
use crate::store::transitions::LockedDeliveries;
use crate::store::{packs, receivers, rechecks};

/// How many overdue deliveries one check lists.
const OVERDUE: usize = 500;
/// How many stopped ones it lists besides, in case an operator has settled them at the receiver.
const STOPPED: usize = 32;

const ASKED_ABOUT: [State; 4] = [State::Sent, State::Completed, State::Failed, State::Uncertain];

pub(super) struct ChecksTask {
    shared: Arc<Shared>,
    publisher: Publisher,
    search: DueSearch,
}

impl Task for ChecksTask {
    const NAME: &'static str = "checks";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        self.publisher.ready().await.map_err(TaskError::elsewhere)?;
        if !self.shared.is_declared.load(Ordering::Relaxed) {
            // The queue for the answers may not exist yet.
            return Ok(Pace::After(Duration::from_millis(50)));
        }
        let (config, db) = (&self.shared.config, db.connection().await?);
        let (current, mut by_receiver) =
            (self.shared.current_terms(), BTreeMap::<_, Vec<DueGroup>>::new());
        for group in self.shared.due_groups(db, &mut self.search, &ASKED_ABOUT).await? {
            if group.destination.is_receiver() {
                by_receiver.entry(group.destination.name.clone()).or_default().push(group);
            }
        }
        let (mut checks, mut behind_packs) = (Vec::new(), Vec::new());
        for (receiver, groups) in by_receiver {
            // All types share one check, so the shortest timeout decides when it is repeated.
            let timeouts =
                current.iter().flat_map(|it| it.terms.policies_for(&receiver)).map(|it| it.timeout);
            let timeout = timeouts.min().unwrap_or_default();
            for ((kind, is_about_packs), check) in
                prepare_check(db, &config.sender, &receiver, timeout, groups).await?
            {
                meters::checks(&config.sender, &receiver).increment(1);
                // If this relay may not write there, the check that it can send is no mere copy.
                let is_copy = is_about_packs && !self.shared.pack_paths.is_closed(&receiver);
                if is_about_packs {
                    behind_packs.push((checks.len(), receiver.clone()));
                    checks.push((names::packs(&receiver), kind, check.clone()));
                }
                checks.push((names::inbox(&receiver), kind, Check { is_copy, ..check }));
            }
        }
        for (receiver, check, origin, deliveries) in rechecks::ask(db, &config.sender).await? {
            let (sender, origin) = (config.sender.clone(), Some(origin));
            let kind = if check == RENEWAL { CANCEL_TYPE } else { CHECK_TYPE };
            let check = Check { v: VERSION, check, sender, deliveries, origin, is_copy: false };
            checks.push((names::inbox(&receiver), kind, check));
        }
        let mut messages = Vec::new();
        for (exchange, kind, check) in checks {
            messages.push(Outgoing {
                exchange,
                routing_key: kind.to_owned(),
                properties: envelope::persistent(&config.sender, kind, "application/json"),
                body: serde_json::to_vec(&check).map_err(TaskError::elsewhere)?,
            });
        }
        // A lost check is repeated like an unanswered one. But if the broker turns it away from the
        // queue of packs, the repeat must not be a mere copy, which the consumer would drop.
        let results = self.publisher.publish(&messages).await;
        let is_connected = self.publisher.readiness().is_ready();
        for (index, receiver) in behind_packs {
            self.shared.pack_paths.record(&receiver, is_connected.then_some(&results[index]));
        }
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

impl ChecksTask {
    pub(super) fn new(shared: &Arc<Shared>, publisher: Publisher) -> Self {
        Self { shared: shared.clone(), publisher, search: DueSearch::default() }
    }
}

/// Commits the next check for a receiver, unless one is outstanding. Returns its messages, each
/// with its AMQP type and whether it asks about packed attempts. Requests to cancel are one of them.
async fn prepare_check(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
    timeout: Duration,
    mut groups: Vec<DueGroup>,
) -> sqlx::Result<Vec<((&'static str, bool), Check)>> {
    let mut tx = db.begin().await?;
    let Some(check) = receivers::begin_check(&mut tx, sender, receiver, timeout).await? else {
        return tx.rollback().await.map(|()| Vec::new());
    };
    fastrand::shuffle(&mut groups);
    let (stopped, overdue): (Vec<&DueGroup>, Vec<&DueGroup>) =
        groups.iter().partition(|group| group.state.is_stopped());
    let shares: Vec<_> = share_out(&overdue, OVERDUE).chain(share_out(&stopped, STOPPED)).collect();
    let mut locked = LockedDeliveries::within(tx, Selection::Due(&shares)).await?;
    if locked.deliveries.is_empty() {
        return locked.tx.rollback().await.map(|()| Vec::new());
    }
    let in_flight = locked.deliveries.iter().filter(|it| it.current.state == State::Sent);
    let packed = packs::carriages(&mut locked.tx, &Vec::from_iter(in_flight)).await?;
    let mut questions = BTreeMap::<(&str, bool), Vec<Question>>::new();
    for index in 0..locked.deliveries.len() {
        locked.apply_due(index);
        let delivery = &locked.deliveries[index];
        let kind = match delivery.current.awaits_tombstone() {
            true => (CANCEL_TYPE, false),
            false => (CHECK_TYPE, packed.contains_key(&delivery.key)),
        };
        questions.entry(kind).or_default().push(Question {
            reopens: delivery.current.reopened_after,
            id: delivery.id.clone(),
            fingerprint: delivery.fingerprint(),
            attempt: delivery.current.attempt,
            first_sent: delivery.current.first_sent_at.unwrap_or(locked.now),
        });
    }
    locked.commit().await?;
    let message = |(kind, deliveries)| {
        let sender = sender.to_owned();
        (kind, Check { v: VERSION, check, sender, deliveries, origin: None, is_copy: false })
    };
    Ok(questions.into_iter().map(message).collect())
}

/// Divides `total` evenly among the groups.
fn share_out<'a>(
    groups: &[&'a DueGroup],
    total: usize,
) -> impl Iterator<Item = (&'a DueGroup, usize)> {
    let share = (total / groups.len().max(1)).max(1);
    groups.iter().take(total).map(move |group| (*group, share))
}
