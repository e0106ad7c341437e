//! Answers status checks from the inbox and the error store, without changing either. Requests
//! for tombstones come the same way, and get their answers here too.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_broker::Ack;
use onceward_protocol::receipt::{Answer, Check, Receipt, Status};
use onceward_runtime::{Pace, Session, Task, TaskError, lineage};
use tokio::sync::mpsc;

use super::receipts::{ReceiptBuffer, Unsent};
use super::{Shared, cancellations};
use crate::store::inbox;

/// "Absent" leads to a replay, and the message may only be waiting in another consumer's prefetch.
/// That consumer is about as far behind as this one, so absence is reported only once what came
/// here before the check has been handled, within these bounds.
const ABSENCE_WAIT: (Duration, Duration) = (Duration::from_millis(200), Duration::from_secs(10));

/// A check that has not been answered.
pub(super) struct Asked {
    check: Check,
    is_cancel: bool,
    ack: Ack,
    /// The messages with lower tickets came before it.
    ticket: u64,
    at: Instant,
    has_absentees: bool,
}

impl Asked {
    pub(super) fn new(check: Check, is_cancel: bool, ack: Ack, ticket: u64) -> Self {
        Self { check, is_cancel, ack, ticket, at: Instant::now(), has_absentees: false }
    }
}

pub(super) struct Checks {
    shared: Arc<Shared>,
    arriving: mpsc::UnboundedReceiver<Asked>,
    waiting: VecDeque<Asked>,
    receipts: ReceiptBuffer,
}

impl Task for Checks {
    const NAME: &'static str = "checks";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        self.waiting.extend(std::iter::from_fn(|| self.arriving.try_recv().ok()));
        let next =
            self.waiting.iter().position(|asked| !asked.has_absentees || self.has_waited(asked));
        let Some(place) = next else {
            return Ok(Pace::After(Duration::from_millis(if self.waiting.is_empty() {
                5000
            } else {
                50
            })));
        };
        let may_say_absent = self.has_waited(&self.waiting[place]);
        let Asked { check, is_cancel, .. } = &self.waiting[place];
        let database = lineage::identify(db.connection().await?).await?.database;
        let answers = match is_cancel {
            true => {
                cancellations::answer(db.connection().await?, &self.shared.settings.receiver, check)
                    .await?
            }
            false => answer(&self.shared, db, check).await?,
        };
        if !may_say_absent && answers.iter().any(|answer| answer.status == Status::Absent) {
            self.waiting[place].has_absentees = true;
        } else if let Some(Asked { check, ack, .. }) = self.waiting.remove(place) {
            let receipts = (check.deliveries.iter().zip(answers))
                .map(|(asked, answer)| {
                    Receipt::new(&asked.id, &asked.fingerprint, asked.attempt, answer)
                })
                .collect();
            self.receipts.put(Unsent {
                sender: check.sender,
                check: Some(check.check),
                origin: check.origin,
                database: Some(Arc::new(database)),
                receipts,
            });
            ack.send();
        }
        Ok(Pace::Again)
    }

    async fn woken(&mut self) {
        match self.arriving.recv().await {
            Some(asked) => self.waiting.push_back(asked),
            None => std::future::pending().await,
        }
    }
}

impl Checks {
    pub(super) fn new(
        shared: &Arc<Shared>,
        arriving: mpsc::UnboundedReceiver<Asked>,
        receipts: ReceiptBuffer,
    ) -> Self {
        Self { shared: shared.clone(), arriving, waiting: VecDeque::new(), receipts }
    }

    fn has_waited(&self, asked: &Asked) -> bool {
        let (waited, (least, most)) = (asked.at.elapsed(), ABSENCE_WAIT);
        waited >= most || (waited >= least && !self.shared.jobs.holds_any_before(asked.ticket))
    }
}

async fn answer(
    shared: &Shared,
    db: &mut Session,
    check: &Check,
) -> Result<Vec<Answer>, TaskError> {
    // Read first: a message that leaves our hands after this is in the database by then.
    let in_hand = shared.jobs.ids_from(&check.sender);
    let ids: Vec<&str> = check.deliveries.iter().map(|question| question.id.as_str()).collect();
    let found =
        inbox::peek(db.connection().await?, &shared.settings.receiver, &check.sender, &ids).await?;
    let answers = check.deliveries.iter().zip(found);
    Ok(answers
        .map(|(asked, (is_free, known))| {
            known.answer(asked, !is_free || in_hand.contains(&asked.id))
        })
        .collect())
}
