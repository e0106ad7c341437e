//! Sends receipts, in batches, after the commits that they report. A receipt that is lost is not
//! sent again, because the sender's next status check gets the same answer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use onceward_broker::{Outgoing, PublishResult, Publisher};
use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::{
    Answer, Database, Origin, RECEIPTS_TYPE, Receipt, Receipts, VERSION,
};
use onceward_protocol::{envelope, names, pack};
use onceward_runtime::{Pace, Session, Task, TaskError};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use crate::shared::Shared;

const BATCH: usize = 1024;
/// While other messages are unsettled, receipts are gathered for this long. Each message of receipts
/// costs the broker a write and the sender a commit, so fewer and larger ones are cheaper.
const GATHER: Duration = Duration::from_millis(20);
/// A message of receipts is closed once it has grown past this size.
const MESSAGE_BYTES: usize = 64 << 10;

/// How many bytes of receipts may wait to be sent, for example while the broker blocks publishers.
const BUFFER_BYTES: usize = 16 << 20;

/// Receipts on their way to one sender.
pub(crate) struct Unsent {
    pub(crate) sender: String,
    /// The check that they answer.
    pub(crate) check: Option<i64>,
    /// That check's origin, which goes back to the sender.
    pub(crate) origin: Option<Origin>,
    /// The database that the receipts speak for.
    pub(crate) database: Option<Arc<Database>>,
    pub(crate) receipts: Vec<Receipt>,
}

/// Receipts, with the permit for the room that they take in the buffer.
pub(crate) type Buffered = (Unsent, OwnedSemaphorePermit);

/// Holds receipts until they are published.
#[derive(Clone)]
pub(crate) struct ReceiptBuffer {
    held: mpsc::UnboundedSender<Buffered>,
    room: Arc<Semaphore>,
}

impl ReceiptBuffer {
    pub(crate) fn new() -> (Self, mpsc::UnboundedReceiver<Buffered>) {
        let (held, arriving) = mpsc::unbounded_channel();
        (Self { held, room: Arc::new(Semaphore::new(BUFFER_BYTES)) }, arriving)
    }

    /// Adds the receipt for one message.
    pub(crate) fn put_one(
        &self,
        message: &Envelope,
        database: Option<Arc<Database>>,
        answer: Answer,
    ) {
        let (sender, attempt) = (message.sender.clone(), message.attempt.unwrap_or(0));
        let receipts = vec![Receipt::new(&message.id, &message.fingerprint, attempt, answer)];
        self.put(Unsent { sender, check: None, origin: None, database, receipts });
    }

    /// Adds receipts. If there is no room they are dropped, and their sender will ask again.
    pub(crate) fn put(&self, unsent: Unsent) {
        let bytes =
            unsent.receipts.iter().map(Receipt::size).sum::<usize>().clamp(256, BUFFER_BYTES);
        if let Ok(room) = self.room.clone().try_acquire_many_owned(bytes as u32) {
            let _ = self.held.send((unsent, room));
        }
    }
}

pub(crate) struct ReceiptPublisher {
    shared: Arc<Shared>,
    publisher: Publisher,
    arriving: mpsc::UnboundedReceiver<Buffered>,
    batch: Vec<Buffered>,
    /// The last reason for which the broker refused receipts, so that it is logged once.
    last_refusal: Option<String>,
}

impl Task for ReceiptPublisher {
    const NAME: &'static str = "receipts";

    async fn run_once(&mut self, _: &mut Session) -> Result<Pace, TaskError> {
        self.publisher.ready().await.map_err(TaskError::elsewhere)?;
        if (1..BATCH).contains(&(self.batch.len() + self.arriving.len())) {
            let _ = tokio::time::timeout(GATHER, self.shared.jobs.all_settled()).await;
        }
        let room = BATCH.saturating_sub(self.batch.len());
        self.batch.extend(std::iter::from_fn(|| self.arriving.try_recv().ok()).take(room));
        let batch = self.batch.drain(..).map(|(unsent, _)| unsent).collect();
        let messages = messages(&self.shared, batch).map_err(TaskError::elsewhere)?;
        for result in self.publisher.publish(&messages).await {
            if let PublishResult::NeverArrived(why) | PublishResult::Refused(why) = result
                && self.last_refusal.as_ref() != Some(&why)
            {
                tracing::warn!(why, "receipts could not be delivered; their sender will ask again");
                self.last_refusal = Some(why);
            }
        }
        Ok(Pace::After(Duration::from_secs(1)))
    }

    async fn woken(&mut self) {
        if self.arriving.recv_many(&mut self.batch, BATCH).await == 0 {
            std::future::pending().await
        }
    }

    async fn drain(&mut self, db: &mut Session) {
        // The channel stays open until the last executor has finished.
        while !self.batch.is_empty() || self.arriving.recv_many(&mut self.batch, BATCH).await > 0 {
            if self.run_once(db).await.is_err() {
                break;
            }
        }
        self.publisher.close().await;
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(10)
    }
}

impl ReceiptPublisher {
    pub(crate) fn new(
        shared: &Arc<Shared>,
        publisher: Publisher,
        arriving: mpsc::UnboundedReceiver<Buffered>,
    ) -> Self {
        Self { shared: shared.clone(), publisher, arriving, batch: Vec::new(), last_refusal: None }
    }
}

/// Puts receipts into as few messages as their size allows.
pub(crate) fn messages(shared: &Shared, batch: Vec<Unsent>) -> serde_json::Result<Vec<Outgoing>> {
    let settings = &shared.settings;
    let mut by_sender = BTreeMap::<_, Vec<Receipt>>::new();
    for Unsent { sender, check, origin, database, receipts } in batch {
        by_sender.entry((sender, check, origin, database)).or_default().extend(receipts);
    }
    let mut messages = Vec::new();
    for ((sender, check, origin, database), receipts) in by_sender {
        for receipts in split(receipts) {
            let inbox_window_seconds =
                Some(settings.windows.inbox.as_secs().try_into().unwrap_or(u32::MAX));
            let body = Receipts {
                v: VERSION,
                receiver: settings.receiver.clone(),
                check,
                inbox_window_seconds,
                database: database.as_deref().cloned(),
                origin: origin.clone(),
                packs: wanted_packs(shared, &receipts),
                receipts,
            };
            messages.push(Outgoing {
                exchange: names::receipts(&sender),
                routing_key: RECEIPTS_TYPE.to_owned(),
                properties: envelope::persistent(
                    &settings.receiver,
                    RECEIPTS_TYPE,
                    "application/json",
                ),
                body: serde_json::to_vec(&body)?,
            });
        }
    }
    Ok(messages)
}

/// How large a pack this consumer wants of each type that these receipts are about.
fn wanted_packs(shared: &Shared, receipts: &[Receipt]) -> Option<BTreeMap<String, u32>> {
    let Shared { settings, jobs, reads_packs, .. } = shared;
    let size = |kind: &String| {
        let limits = settings.limits(kind)?;
        let handlers = limits.concurrency.min(settings.concurrency);
        Some((kind.clone(), pack::wanted_size(jobs.usual_time(limits)?, handlers) as u32))
    };
    let kinds = BTreeSet::from_iter(receipts.iter().map(|receipt| &receipt.kind));
    reads_packs.load(Ordering::Relaxed).then(|| kinds.into_iter().filter_map(size).collect())
}

fn split(receipts: Vec<Receipt>) -> Vec<Vec<Receipt>> {
    let (mut parts, mut part, mut bytes) = (Vec::new(), Vec::new(), 0);
    for receipt in receipts {
        if bytes >= MESSAGE_BYTES {
            parts.push(std::mem::take(&mut part));
            bytes = 0;
        }
        bytes += receipt.size();
        part.push(receipt);
    }
    parts.push(part);
    parts
}

#[cfg(test)]
mod tests {
    use onceward_protocol::identity::{Fingerprint, Hash};
    use onceward_protocol::receipt::Status;
    use onceward_protocol::result::StoredResult;

    use super::*;

    #[test]
    fn a_buffer_that_nobody_empties_is_bounded_by_bytes() {
        let fingerprint = Fingerprint { kind: "a".into(), sha256: Hash::of(b"") };
        let large = || {
            let result = Some(StoredResult::string(&"x".repeat(60_000)));
            let answer = Answer { result, ..Status::Completed.into() };
            let receipts = vec![Receipt::new("id", &fingerprint, 1, answer)];
            Unsent { sender: "orders".into(), check: None, origin: None, database: None, receipts }
        };
        let (buffer, mut arriving) = ReceiptBuffer::new();
        (0..400).for_each(|_| buffer.put(large()));
        let held = arriving.len();
        assert!((1..=BUFFER_BYTES / 60_000).contains(&held), "{held}");

        drop(arriving.try_recv().unwrap());
        buffer.put(large());
        assert_eq!(arriving.len(), held);
    }
}
