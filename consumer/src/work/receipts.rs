//! Sends receipts, in batches, after the commits that they report. One that is lost is not sent
//! again: the sender's check recovers it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use onceward_broker::{Outgoing, PublishResult, Publisher};
use onceward_protocol::receipt::{Database, Origin, RECEIPTS_TYPE, Receipt, Receipts, VERSION};
use onceward_protocol::{envelope, names};
use onceward_runtime::{Pace, Session, Task, TaskError};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::{Settings, Shared};

const BATCH: usize = 1024;
/// While messages wait for a handler, receipts are gathered for this long: each message of them
/// costs the broker a write and the sender a commit.
const GATHER: Duration = Duration::from_millis(20);
/// A message ends with the receipt that takes it past this.
const MESSAGE_BYTES: usize = 64 << 10;

/// How much may wait to be sent, as it does while the broker is blocked.
const TRAY_BYTES: usize = 16 << 20;

/// Receipts on their way to one sender.
pub(super) struct Unsent {
    pub(super) sender: String,
    /// The check that they answer.
    pub(super) check: Option<i64>,
    /// That check's origin, which goes back to the sender.
    pub(super) origin: Option<Origin>,
    /// The database that the receipts speak for.
    pub(super) database: Option<Arc<Database>>,
    pub(super) receipts: Vec<Receipt>,
}

/// Receipts with the room that they take.
pub(super) type Held = (Unsent, OwnedSemaphorePermit);

/// Where receipts wait.
#[derive(Clone)]
pub(super) struct ReceiptBuffer {
    held: mpsc::UnboundedSender<Held>,
    room: Arc<Semaphore>,
}

impl ReceiptBuffer {
    pub(super) fn new() -> (Self, mpsc::UnboundedReceiver<Held>) {
        let (held, arriving) = mpsc::unbounded_channel();
        (Self { held, room: Arc::new(Semaphore::new(TRAY_BYTES)) }, arriving)
    }

    /// If there is no room they are dropped, and their sender will ask again.
    pub(super) fn put(&self, unsent: Unsent) {
        let bytes = unsent.receipts.iter().map(Receipt::size).sum::<usize>().clamp(256, TRAY_BYTES);
        if let Ok(room) = self.room.clone().try_acquire_many_owned(bytes as u32) {
            let _ = self.held.send((unsent, room));
        }
    }
}

pub(super) struct Sender {
    shared: Arc<Shared>,
    publisher: Publisher,
    arriving: mpsc::UnboundedReceiver<Held>,
    batch: Vec<Held>,
    /// The last reason for which the broker turned receipts away, so that it is logged once.
    turned_away: Option<String>,
}

impl Task for Sender {
    const NAME: &'static str = "receipts";

    async fn run_once(&mut self, _: &mut Session) -> Result<Pace, TaskError> {
        self.publisher.ready().await.map_err(TaskError::elsewhere)?;
        if self.shared.jobs.is_backed_up() && self.batch.len() + self.arriving.len() < BATCH {
            tokio::time::sleep(GATHER).await;
        }
        let room = BATCH.saturating_sub(self.batch.len());
        self.batch.extend(std::iter::from_fn(|| self.arriving.try_recv().ok()).take(room));
        let batch = self.batch.drain(..).map(|(unsent, _)| unsent).collect();
        let messages = messages(&self.shared.settings, batch).map_err(TaskError::elsewhere)?;
        for fate in self.publisher.publish(&messages).await {
            if let PublishResult::NeverArrived(why) | PublishResult::Refused(why) = fate
                && self.turned_away.as_ref() != Some(&why)
            {
                tracing::warn!(why, "receipts could not be delivered; their sender will ask again");
                self.turned_away = Some(why);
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
        // Until the last worker has finished.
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

impl Sender {
    pub(super) fn new(
        shared: &Arc<Shared>,
        publisher: Publisher,
        arriving: mpsc::UnboundedReceiver<Held>,
    ) -> Self {
        Self { shared: shared.clone(), publisher, arriving, batch: Vec::new(), turned_away: None }
    }
}

/// Packs receipts into as few messages as their size allows.
pub(super) fn messages(
    settings: &Settings,
    batch: Vec<Unsent>,
) -> serde_json::Result<Vec<Outgoing>> {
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
    use onceward_protocol::receipt::{Answer, Status};
    use onceward_protocol::result::StoredResult;

    use super::*;

    #[test]
    fn a_tray_that_nobody_empties_is_bounded_by_bytes() {
        let fingerprint = Fingerprint { kind: "a".into(), sha256: Hash::of(b"") };
        let large = || {
            let result = Some(StoredResult::string(&"x".repeat(60_000)));
            let answer = Answer { result, ..Status::Completed.into() };
            let receipts = vec![Receipt::new("id", &fingerprint, 1, answer)];
            Unsent { sender: "orders".into(), check: None, origin: None, database: None, receipts }
        };
        let (tray, mut arriving) = ReceiptBuffer::new();
        (0..400).for_each(|_| tray.put(large()));
        let held = arriving.len();
        assert!((1..=TRAY_BYTES / 60_000).contains(&held), "{held}");

        drop(arriving.try_recv().unwrap());
        tray.put(large());
        assert_eq!(arriving.len(), held);
    }
}
