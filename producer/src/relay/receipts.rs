//! The receipts task: takes receivers' receipts and their answers to checks, and applies the retry
//! rule to them. A message is acknowledged only after its changes have committed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_broker::{Ack, Broker, Subscription, Topology};
use onceward_protocol::receipt::{Owner, RECHECK, RENEWAL, Receipt, Receipts, Status};
use onceward_protocol::rule::{DeliveryEvent, DeliveryState};
use onceward_protocol::{Time, names, policy};
use onceward_runtime::{Pace, Session, Task, TaskError};
use sqlx::{Connection, PgConnection};

use super::Shared;
use crate::store::attempts::Via;
use crate::store::deliveries::Selection;
use crate::store::packs::{self, Carriage};
use crate::store::transitions::{AttemptReport, LockedDeliveries};
use crate::store::{completions, receivers, rechecks};

const PREFETCH: u16 = 128;
/// A batch ends with the message that takes it past this many receipts.
const BATCH: usize = 1000;
/// For how long a receiver's unchanged wish for packs is not compared with the database, where
/// another relay may have stored a different one.
const TRUST_PACK_SIZES_FOR: Duration = Duration::from_secs(1);

const SKIPPED: &str = "it was in a pack and did not get to run, which spends no attempt";

/// By type, how many operations a receiver wants in a pack. None if it reads no packs.
type PackSizes = Option<BTreeMap<String, u32>>;

pub(super) struct ReceiptsTask {
    shared: Arc<Shared>,
    broker: Broker,
    name: String,
    topology: Topology,
    subscription: Option<Subscription>,
    /// These are kept through a database outage, because the broker counts every redelivery.
    unacknowledged: Vec<(Receipts, Ack)>,
    /// The inbox window that each receiver last reported.
    windows: HashMap<String, Option<u32>>,
    /// What this task last stored of each receiver's wish for packs, and when.
    pack_sizes: HashMap<String, (PackSizes, Instant)>,
}

impl Task for ReceiptsTask {
    const NAME: &'static str = "receipts";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let db = db.connection().await?;
        if self.unacknowledged.is_empty() {
            self.receive(db).await?;
        }
        if self.unacknowledged.is_empty() {
            return Ok(Pace::After(Duration::from_secs(1)));
        }
        self.store_pack_sizes(db).await?;
        self.apply(db).await?;
        let messages: Vec<&Receipts> =
            self.unacknowledged.iter().map(|(message, _)| message).collect();
        rechecks::hear(db, &self.shared.config.sender, &messages).await?;
        for (message, ack) in std::mem::take(&mut self.unacknowledged) {
            self.warn_of_short_window(&message);
            ack.send();
        }
        Ok(Pace::Again)
    }

    async fn woken(&mut self) {
        if let Some(subscription) = &mut self.subscription {
            subscription.wait().await;
        }
    }

    async fn drain(&mut self, _: &mut Session) {
        self.unacknowledged.clear();
        if let Some(subscription) = self.subscription.take() {
            subscription.close().await;
        }
    }
}

impl ReceiptsTask {
    pub(super) fn new(
        shared: &Arc<Shared>,
        broker: Broker,
        name: String,
        topology: Topology,
    ) -> Self {
        let (unacknowledged, windows, pack_sizes) = Default::default();
        Self {
            shared: shared.clone(),
            broker,
            name,
            topology,
            subscription: None,
            unacknowledged,
            windows,
            pack_sizes,
        }
    }

    async fn receive(&mut self, db: &mut PgConnection) -> Result<(), TaskError> {
        let mut subscription = match self.subscription.take() {
            Some(subscription) => subscription,
            None => {
                db.ping().await?;
                let queue = [(names::receipts(&self.shared.config.sender), PREFETCH)];
                let opened = Subscription::open(&self.broker, &self.name, &self.topology, &queue);
                opened.await.map_err(TaskError::elsewhere)?
            }
        };
        let mut count = 0;
        while count < BATCH {
            let Some(delivery) = subscription.take(1).map_err(TaskError::elsewhere)?.pop() else {
                break;
            };
            match Receipts::parse(&delivery.arrival.body) {
                Ok(message) => {
                    count += message.receipts.len().max(1);
                    self.unacknowledged.push((message, delivery.ack));
                }
                Err(problem) => {
                    tracing::warn!(
                        problem,
                        "dropped a message of receipts; status checks will ask again"
                    );
                    delivery.ack.send();
                }
            }
        }
        self.subscription = Some(subscription);
        Ok(())
    }

    /// Stores each receiver's wish for packs. If any of its consumers reads none, it gets none.
    async fn store_pack_sizes(&mut self, db: &mut PgConnection) -> sqlx::Result<()> {
        let mut wishes = BTreeMap::<&String, PackSizes>::new();
        for (Receipts { receiver, packs, .. }, _) in &self.unacknowledged {
            match (wishes.entry(receiver).or_insert(Some(BTreeMap::new())), packs) {
                (Some(sizes), Some(more)) => sizes.extend(more.clone()),
                (wish, _) => *wish = None,
            }
        }
        for (receiver, sizes) in wishes {
            let is_stored = (self.pack_sizes.get(receiver)).is_some_and(|(stored, at)| {
                *stored == sizes && at.elapsed() < TRUST_PACK_SIZES_FOR
            });
            if is_stored || sizes.as_ref().is_some_and(BTreeMap::is_empty) {
                continue;
            }
            packs::store_sizes(db, &self.shared.config.sender, receiver, sizes.as_ref()).await?;
            let may_pack = |kind| self.shared.config.step(kind).is_some_and(|step| step.may_pack);
            if sizes.iter().flatten().any(|(kind, size)| *size > 1 && may_pack(kind)) {
                // The publisher tries the way now, so that it is open when the next burst comes.
                self.shared.pack_paths.is_open(receiver);
            }
            self.pack_sizes.insert(receiver.clone(), (sizes, Instant::now()));
        }
        Ok(())
    }

    async fn apply(&mut self, db: &mut PgConnection) -> sqlx::Result<()> {
        let sender = &self.shared.config.sender;
        let mut receipts: Vec<(&Receipts, &Receipt)> = (self.unacknowledged.iter())
            .filter(|(message, _)| message.check != Some(RECHECK))
            .flat_map(|(message, _)| message.receipts.iter().map(move |receipt| (message, receipt)))
            .collect();
        if completions::record(db, sender, &mut receipts).await? {
            self.shared.wake_router.notify_one();
        }
        let updates = self.receiver_updates();
        if receipts.is_empty() && updates.is_empty() {
            return Ok(());
        }
        let (ids, receivers): (Vec<&str>, Vec<&str>) = receipts
            .iter()
            .map(|(message, receipt)| (receipt.id.as_str(), message.receiver.as_str()))
            .unzip();
        let mut locked =
            LockedDeliveries::open(db, Selection::Ids { sender, ids: &ids, receivers: &receivers })
                .await?;
        let indexes: HashMap<(String, String), usize> = (locked.deliveries.iter().enumerate())
            .map(|(index, delivery)| {
                ((delivery.route.destination.clone(), delivery.id.clone()), index)
            })
            .collect();
        let latest_checks =
            match locked.deliveries.iter().any(|delivery| delivery.current.awaits_tombstone()) {
                true => receivers::latest_checks(&mut locked.tx, sender).await?,
                false => Vec::new(),
            };
        let has_absence = receipts.iter().any(|(_, it)| it.answer().status == Status::Absent);
        let asked: Vec<_> = locked.deliveries.iter().filter(|_| has_absence).collect();
        let carriages = packs::carriages(&mut locked.tx, &asked).await?;
        for (message, receipt) in receipts {
            let Some(&index) = indexes.get(&(message.receiver.clone(), receipt.id.clone())) else {
                continue;
            };
            let delivery = &locked.deliveries[index];
            // Only the answer to our own request promises that it will never be applied. A discard
            // that the receiver's operator made earlier can still be taken back.
            let answers_request = |(name, check): &(String, i64)| {
                *name == message.receiver && Some(*check) == message.check
            };
            if delivery.current.awaits_tombstone()
                && receipt.answer().status == Status::Cancelled
                && !latest_checks.iter().any(answers_request)
            {
                // It may be a late answer to an earlier request, so ask again at once.
                locked.apply(index, |rule, it| DeliveryState {
                    due_at: Some(rule.now),
                    ..it.clone()
                });
                continue;
            }
            // A receipt for another payload under this ID says nothing about our operation.
            if receipt.sha256 == delivery.sha256 && receipt.kind == delivery.route.kind {
                let carriage = carriages.get(&delivery.key).copied();
                let carriage = carriage.filter(|_| receipt.attempt == delivery.current.attempt);
                locked.apply_report(index, &report(message, receipt, carriage, locked.now));
            }
        }

        for (receiver, (check, window)) in &updates {
            let window = window.map(|seconds| Duration::from_secs(seconds.into()));
            receivers::heard_from(&mut locked.tx, sender, receiver, *check, window).await?;
        }
        if locked.commit().await?.has_work_for_router {
            self.shared.wake_router.notify_one();
        }
        if !updates.is_empty() {
            self.shared.wake_checks.notify_one();
        }
        Ok(())
    }

    /// The latest check that each receiver has answered, and its inbox window, if either is new.
    fn receiver_updates(&self) -> BTreeMap<&str, (Option<i64>, Option<u32>)> {
        // Sorted by name, so that two relays lock these rows in the same order.
        let mut updates = BTreeMap::<&str, (Option<i64>, Option<u32>)>::new();
        for (message, _) in &self.unacknowledged {
            let answered = message.check.filter(|check| ![RECHECK, RENEWAL].contains(check));
            if answered.is_some()
                || self.windows.get(&message.receiver) != Some(&message.inbox_window_seconds)
            {
                let (check, window) = updates.entry(&message.receiver).or_default();
                (*check, *window) = (answered.max(*check), message.inbox_window_seconds);
            }
        }
        updates
    }

    /// Warns, once, of a receiver that forgets IDs while we may still be retrying them.
    fn warn_of_short_window(&mut self, message: &Receipts) {
        let Some(current) = self.shared.current_terms() else { return };
        let deadlines = current.terms.policies_for(&message.receiver).map(|terms| terms.deadline());
        let Some(deadline) = deadlines.max() else { return };
        let seconds = message.inbox_window_seconds;
        let is_new = self.windows.insert(message.receiver.clone(), seconds) != Some(seconds);
        let window = seconds.map(|seconds| Duration::from_secs(seconds.into()));
        if let Some(window) = window.filter(|window| is_new && *window < deadline) {
            tracing::warn!(
                receiver = message.receiver,
                inbox_window = policy::span(window),
                deadline = policy::span(deadline),
                "the receiver's inbox window is shorter than our deadline, so a late retry may stop as uncertain; \
                 raise its retention.inbox or lower the deadline"
            );
        }
    }
}

fn report(
    message: &Receipts,
    receipt: &Receipt,
    carriage: Option<Carriage>,
    now: Time,
) -> AttemptReport {
    let answer = receipt.answer();
    let via = if message.check.is_some() { Via::Check } else { Via::Attempt };
    let mut detail: Vec<String> = answer.reason.iter().map(ToString::to_string).collect();
    detail.extend(answer.retry_after.map(|wait| format!("retry after {}", policy::span(wait))));
    let retry_owner =
        receipt.owner.filter(|owner| *owner != Owner::Sender && answer.status != Status::Held);
    detail.extend(retry_owner.map(|owner| format!("owner: {owner}")));
    let is_skipped = answer.status == Status::Absent
        && carriage.is_some_and(|it| it == Carriage::Run || message.packs.is_none());
    detail.extend(is_skipped.then(|| SKIPPED.to_owned()));
    let detail = (!detail.is_empty()).then(|| detail.join(", "));
    let error = answer.error.as_ref().map(|error| match answer.reason {
        Some(reason) => format!("{reason}: {error}"),
        None => error.clone(),
    });
    let event = if receipt.restored {
        DeliveryEvent::Restored
    } else if is_skipped {
        DeliveryEvent::Skipped
    } else {
        DeliveryEvent::from_answer(&answer, now)
    };
    let report = AttemptReport::new(receipt.attempt, via, event, detail);
    AttemptReport { error, result: answer.result, retry_owner, ..report }
}
