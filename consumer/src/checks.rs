//! Answers senders' status checks from the inbox and the error store, without changing either. A
//! sender's request to cancel operations arrives the same way, and is answered here too.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_broker::Ack;
use onceward_protocol::admission::Cancellation;
use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::{Answer, Check, RECHECK, RENEWAL, Receipt, Status};
use onceward_runtime::decision::{self, Signature, Subject};
use onceward_runtime::{Pace, Session, Task, TaskError, lineage};
use sqlx::{Connection, PgConnection};
use tokio::sync::mpsc;

use crate::receipts::{ReceiptBuffer, Unsent};
use crate::shared::Shared;
use crate::store::{self, discards, inbox};

/// The answer "absent" makes the sender repeat the operation, although the message may only be
/// waiting in another consumer's prefetch. That consumer is about as far behind as this one. So
/// "absent" is held back until the messages that arrived here before the check have been settled,
/// for a time between these bounds.
const ABSENCE_WAIT: (Duration, Duration) = (Duration::from_millis(200), Duration::from_secs(10));

/// A check that has not been answered.
pub(crate) struct PendingCheck {
    check: Check,
    is_cancel: bool,
    ack: Ack,
    /// The jobs with lower sequence numbers arrived before it.
    sequence: u64,
    arrived_at: Instant,
    /// A first look found an operation absent, so the answer is being held back.
    is_held_back: bool,
}

impl PendingCheck {
    pub(crate) fn new(check: Check, is_cancel: bool, ack: Ack, sequence: u64) -> Self {
        Self { check, is_cancel, ack, sequence, arrived_at: Instant::now(), is_held_back: false }
    }
}

pub(crate) struct Checks {
    shared: Arc<Shared>,
    arriving: mpsc::UnboundedReceiver<PendingCheck>,
    pending: VecDeque<PendingCheck>,
    receipts: ReceiptBuffer,
}

impl Task for Checks {
    const NAME: &'static str = "checks";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        self.pending.extend(std::iter::from_fn(|| self.arriving.try_recv().ok()));
        let next = self.pending.iter().position(|it| !it.is_held_back || self.has_waited(it));
        let Some(index) = next else {
            let millis = if self.pending.is_empty() { 5000 } else { 50 };
            return Ok(Pace::After(Duration::from_millis(millis)));
        };
        // The check moves to the back first. If answering it fails, the others get their turn.
        self.pending.rotate_left(index + 1);
        let last = self.pending.len() - 1;
        let may_say_absent = self.has_waited(&self.pending[last]);
        let (PendingCheck { check, is_cancel, .. }, db) =
            (&self.pending[last], db.connection().await?);
        let database = Some(Arc::new(lineage::identify(db).await?.database));
        let answers = match is_cancel {
            true => cancel(db, &self.shared.settings.receiver, check).await?,
            false => look_up(&self.shared, db, check).await?,
        };
        if !may_say_absent && answers.iter().any(|answer| answer.status == Status::Absent) {
            self.pending[last].is_held_back = true;
        } else if let Some(PendingCheck { check, ack, .. }) = self.pending.pop_back() {
            let receipts = (check.deliveries.iter().zip(answers))
                .map(|(it, answer)| Receipt::new(&it.id, &it.fingerprint, it.attempt, answer))
                .collect();
            let Check { sender, check, origin, .. } = check;
            self.receipts.put(Unsent { sender, check: Some(check), origin, database, receipts });
            ack.send();
        }
        Ok(Pace::Again)
    }

    async fn woken(&mut self) {
        match self.arriving.recv().await {
            Some(check) => self.pending.push_back(check),
            None => std::future::pending().await,
        }
    }
}

impl Checks {
    pub(crate) fn new(
        shared: &Arc<Shared>,
        arriving: mpsc::UnboundedReceiver<PendingCheck>,
        receipts: ReceiptBuffer,
    ) -> Self {
        Self { shared: shared.clone(), arriving, pending: VecDeque::new(), receipts }
    }

    fn has_waited(&self, check: &PendingCheck) -> bool {
        let (waited, (least, most)) = (check.arrived_at.elapsed(), ABSENCE_WAIT);
        // A recheck asks about what was completed long ago, so none of it can be on its way.
        check.check.check == RECHECK
            || waited >= most
            || (waited >= least && !self.shared.jobs.holds_any_before(check.sequence))
    }
}

async fn look_up(
    shared: &Shared,
    db: &mut PgConnection,
    check: &Check,
) -> sqlx::Result<Vec<Answer>> {
    // The jobs are read first. A message that is settled after this is in the database by then.
    let unsettled = shared.jobs.ids_from(&check.sender);
    let ids: Vec<&str> = check.deliveries.iter().map(|question| question.id.as_str()).collect();
    let found = inbox::peek_all(db, &shared.settings.receiver, &check.sender, &ids).await?;
    let answers = check.deliveries.iter().zip(found).map(|(question, found)| match found {
        Ok((is_free, known)) => {
            known.answer(question, !is_free || unsettled.contains(&question.id))
        }
        Err(_) => unreadable(&check.sender, &question.id),
    });
    Ok(answers.collect())
}

/// Leaves a tombstone for each operation that has not been applied. The answer `cancelled` is a
/// promise, so it is given only after a commit that keeps every copy of the operation out.
async fn cancel(
    db: &mut PgConnection,
    receiver: &str,
    request: &Check,
) -> sqlx::Result<Vec<Answer>> {
    let mut tx = db.begin_with(store::BEGIN).await?;
    let (mut answers, mut cancelled) = (Vec::new(), Vec::new());
    for question in &request.deliveries {
        let operation = Envelope::asked_about(&request.sender, question);
        let known = match inbox::lock(&mut tx, receiver, &operation).await {
            Ok(Some(known)) => known,
            Ok(None) => {
                answers.push(Status::InProgress.into());
                continue;
            }
            Err(error) => {
                store::unreadable_row(error)?;
                answers.push(unreadable(&request.sender, &question.id));
                continue;
            }
        };
        let is_renewal = request.check == RENEWAL;
        let cancellation =
            if is_renewal { known.renewal(question) } else { known.cancellation(question) };
        // A renewal follows every restart of this database, and usually finds nothing to do.
        let is_logged = !is_renewal || cancellation == Cancellation::Tombstone;
        match cancellation {
            // A discard left a tombstone, which from now on must not be taken back.
            Cancellation::TooLate(answer) if answer.status == Status::Cancelled => {}
            Cancellation::TooLate(answer) => {
                answers.push(answer);
                continue;
            }
            Cancellation::Tombstone => {
                inbox::reopen(&mut tx, receiver, &request.sender, &question.id).await?;
                inbox::settle(&mut tx, receiver, &operation, Status::Cancelled, None).await?;
            }
            Cancellation::AlreadyBarred => {
                discards::keep_conflicting_row(&mut tx, receiver, &operation).await?
            }
        }
        discards::make_permanent(&mut tx, receiver, &operation).await?;
        let record = known.record_of(&question.fingerprint).map(|record| record.key);
        discards::discard(&mut tx, record.as_slice(), "sender").await?;
        let subject = Subject::operation(receiver, &request.sender, &question.id);
        cancelled.extend(is_logged.then_some(Subject { record, ..subject }));
        answers.push(Status::Cancelled.into());
    }
    let note = Some("at the request of a person there, whom its own log names".to_owned());
    let signature = Signature { by: request.sender.clone(), note, job: None };
    decision::log(&mut tx, &signature, "cancel", &cancelled).await?;
    tx.commit().await?;
    Ok(answers)
}

/// The answer for an operation whose rows cannot be decoded. It promises nothing, and the sender
/// asks again later.
fn unreadable(sender: &str, id: &str) -> Answer {
    tracing::warn!(sender, id, "a sender asked about an operation whose rows cannot be read");
    Status::InProgress.into()
}
