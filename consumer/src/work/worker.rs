//! Settles one message, or one group, at a time: run its handler, or record why not; then acknowledge it.
//!
//! The ack comes only after a durable commit that accounts for the message. Trouble with the
//! database leaves the job in hand, to be taken up again at no cost to the message.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::receipt::{Answer, Reason, Receipt};
use onceward_runtime::{Pace, Session, Task, TaskError};

use super::job::{Holder, Job};
use super::pacing::{Ending, LONG};
use super::receipts::{ReceiptBuffer, Unsent};
use super::suspects::{self, Clearance};
use super::transaction::{Outcome, Transaction};
use super::waiting::{Group, Work};
use super::{DRAIN, Shared, group, record, watch};
use crate::Failure;
use crate::store::deferred;

/// The wait for another worker to let go of an operation.
const BUSY_WAIT: Duration = Duration::from_millis(20);
/// A message that ends its connection this often is taken to be the cause.
const MAX_LOST_CONNECTIONS: u32 = 5;

pub(super) struct Worker {
    shared: Arc<Shared>,
    receipts: ReceiptBuffer,
    job: Option<Job>,
    group: Option<Group>,
}

/// How far a job got.
pub(super) enum Progress {
    /// It is accounted for, and this is what its sender should hear, if anything.
    Settled(Option<Answer>),
    /// Try again shortly.
    NotYet,
}

impl Task for Worker {
    const NAME: &'static str = "handler";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        self.disband(Ending::Otherwise);
        let job = match &mut self.job {
            Some(job) => job,
            None => match self.shared.jobs.pop() {
                Work::Alone(job) => self.job.insert(*job),
                Work::Group(group) => return self.run_group(db, group).await,
                Work::Soon => return Ok(Pace::After(LONG / 2)),
                Work::Nothing => return Ok(Pace::After(Duration::from_secs(5))),
            },
        };
        let Progress::Settled(answer) = settle(&self.shared, db, job).await? else {
            return Ok(Pace::After(BUSY_WAIT));
        };
        if let Holder::Deferred(key) = job.holder {
            deferred::remove(db.connection().await?, key).await?;
        }
        if let Some(job) = self.job.take() {
            self.let_go(job, answer);
        }
        Ok(Pace::Again)
    }

    async fn woken(&mut self) {
        match self.job {
            Some(_) => std::future::pending().await,
            None => self.shared.jobs.arrival().await,
        }
    }

    async fn drain(&mut self, db: &mut Session) {
        let started = Instant::now();
        while started.elapsed() < DRAIN {
            match self.run_once(db).await {
                Ok(Pace::Again) => {}
                Ok(Pace::After(wait)) if wait < LONG => tokio::time::sleep(BUSY_WAIT).await,
                _ => break,
            }
        }
        self.shared.jobs.close();
        self.group = None;
        if let Some(job) = self.job.take() {
            suspects::release(&self.shared, db, &job).await;
        }
    }

    fn timeout(&self) -> Duration {
        // A suspect first waits for the handlers that are running, and a timeout is looked into.
        2 * (self.shared.settings.handler_timeout + watch::ANSWER) + Duration::from_secs(5)
    }
}

impl Worker {
    pub(super) fn new(shared: &Arc<Shared>, receipts: ReceiptBuffer) -> Self {
        Self { shared: shared.clone(), receipts, job: None, group: None }
    }

    async fn run_group(&mut self, db: &mut Session, group: Group) -> Result<Pace, TaskError> {
        let (ending, settled) = group::run(&self.shared, db, self.group.insert(group)).await?;
        self.disband(ending);
        settled.into_iter().for_each(|(job, answer)| self.let_go(job, Some(answer)));
        Ok(Pace::Again)
    }

    fn disband(&mut self, ending: Ending) {
        if let Some(group) = self.group.take() {
            self.shared.jobs.end_group(group, ending);
        }
    }

    /// Sends the receipt and the ack.
    fn let_go(&self, Job { message, holder, .. }: Job, answer: Option<Answer>) {
        let envelope = &message.envelope;
        if let Some(answer) = answer.filter(|_| envelope.sender_owns_retries) {
            let receipt = Receipt::new(
                &envelope.id,
                &envelope.fingerprint,
                envelope.attempt.unwrap_or(0),
                answer,
            );
            self.receipts.put(Unsent {
                sender: envelope.sender.clone(),
                check: None,
                origin: None,
                database: message.database.clone(),
                receipts: vec![receipt],
            });
        }
        if let Holder::Broker(ack) = holder {
            ack.send();
        }
    }
}

async fn settle(
    shared: &Arc<Shared>,
    db: &mut Session,
    job: &mut Job,
) -> Result<Progress, TaskError> {
    if let Some(defect) = &job.message.defect {
        return record::unidentified(shared, db, job, defect).await;
    }

    if job.failure.is_none() {
        match try_handler(shared, db, job).await? {
            Outcome::Settled(mut answers) => return Ok(Progress::Settled(answers.pop().flatten())),
            Outcome::Busy => return Ok(Progress::NotYet),
            Outcome::NotAdmitted => {}
            Outcome::Failed(failure) => job.failure = Some(failure),
            Outcome::TimedOut => job.failure = Some(shared.settings.timeout_failure()),
            Outcome::ConnectionLost(trouble) => {
                job.lost_connections += 1;
                if job.lost_connections >= MAX_LOST_CONNECTIONS {
                    job.failure = Some(Failure::transient(
                        "the database connection was lost each time that the handler ran",
                    ));
                }
                return Err(trouble);
            }
        }
    }
    record::failure(shared, db, job, job.failure.as_ref()).await
}

async fn try_handler(
    shared: &Arc<Shared>,
    db: &mut Session,
    job: &mut Job,
) -> Result<Outcome, TaskError> {
    let kind = &job.message.envelope.fingerprint.kind;
    let Some(step) = shared.settings.step(kind) else {
        let receiver = &shared.settings.receiver;
        let error = format!(
            "{receiver} has no handler for the type {kind:?}; deploy one, or fix the sender"
        );
        return Ok(Outcome::Failed(Failure::new(Reason::NoHandler, error)));
    };
    match suspects::clear(shared, db, job).await? {
        Clearance::Go(_company) => {
            let transaction = Transaction::new(shared, step, std::slice::from_ref(job));
            let (outcome, _) = watch::run(&shared.settings, db, transaction).await?;
            Ok(outcome)
        }
        Clearance::Busy => Ok(Outcome::Busy),
        Clearance::Guilty(failure) => Ok(Outcome::Failed(failure)),
    }
}
