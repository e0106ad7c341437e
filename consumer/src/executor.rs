//! Settles one message, or one group of messages, at a time. [`Executor::execute`] is a message's
//! whole way, from top to bottom.
//!
//! A message is acknowledged only after a durable commit that accounts for it: either its effects
//! and its inbox row, or an error record. If the database is in trouble, the job goes back to the
//! scheduler, and that counts as no attempt.

pub(crate) mod cause;
mod connection;
mod crash_detection;
mod failures;
mod group;
mod handler_timeout;
mod outages;
pub(crate) mod rehearsal;
mod transaction;

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::receipt::{Answer, Database, Reason, Status};
use onceward_runtime::{Pace, Session, Task, TaskError};

pub(crate) use self::connection::session;
use self::crash_detection::Clearance;
pub(crate) use self::crash_detection::RunMark;
use self::outages::Blame;
pub(crate) use self::outages::{Interruptions, LastingErrors};
use self::transaction::{Outcome, Transaction};
use crate::Failure;
use crate::handler::ErasedHandler;
use crate::jobs::{Job, JobSource};
use crate::receipts::ReceiptBuffer;
use crate::scheduler::{Group, GroupResult, LONG_GROUP, Limits, Next, Schedulable};
use crate::shared::Shared;
use crate::store;
use crate::store::deferred::{self, DeferredRow};

/// For how long a shutdown goes on starting handlers for the messages that have already arrived.
pub(crate) const DRAIN: Duration = Duration::from_secs(3);
/// A reload of the server's configuration can make an open session read-only.
const CHECK_WRITABLE_EVERY: Duration = Duration::from_secs(1);
const IDLE: Pace = Pace::After(Duration::from_secs(5));

pub(crate) struct Executor {
    shared: Arc<Shared>,
    receipts: ReceiptBuffer,
    /// The work in progress is kept here, so that it survives a run that is cancelled.
    job: Option<Job>,
    group: Option<Group<Job>>,
    /// The database that the consumer had when that work began.
    database: Option<Arc<Database>>,
    /// The handler that the work is for, when it began, and how many jobs it has settled.
    turn: Option<(Limits, Instant, u32)>,
    found_writable_at: Instant,
}

/// How far a job got.
enum Progress {
    /// A commit accounts for it. The answer, if there is one, is what its sender should hear.
    Settled(Option<Answer>),
    /// It must be tried again shortly, usually because another executor has its operation's lock.
    NotYet,
}

impl Task for Executor {
    const NAME: &'static str = "handler";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        self.give_back(None);
        if !self.shared.jobs.has_backlog() {
            return Ok(IDLE);
        }
        // Connect first. An executor that cannot must leave the jobs to those that can.
        let connection = db.for_statement().await?;
        if self.found_writable_at.elapsed() >= CHECK_WRITABLE_EVERY {
            sqlx::raw_sql(store::REFUSE_IF_READ_ONLY).execute(connection).await?;
            self.found_writable_at = Instant::now();
        }
        self.database = self.shared.jobs.database();
        let result = match self.shared.jobs.next() {
            Next::Single(job) => {
                self.turn = Some((job.limits, Instant::now(), 0));
                self.execute(db, *job).await
            }
            Next::Group(group) => {
                self.turn = Some((group.limits, Instant::now(), 0));
                self.execute_group(db, group).await
            }
            Next::Wait(wait) => return Ok(Pace::After(wait)),
            Next::Idle => return Ok(IDLE),
        };
        self.give_back(result.as_ref().err().map(TaskError::to_string));
        result.map(|()| Pace::Again)
    }

    async fn woken(&mut self) {
        self.shared.jobs.arrival().await;
    }

    async fn drain(&mut self, db: &mut Session) {
        let started = Instant::now();
        while started.elapsed() < DRAIN {
            match self.run_once(db).await {
                Ok(Pace::Again) => {}
                Ok(Pace::After(wait)) if wait < LONG_GROUP => tokio::time::sleep(wait).await,
                _ => break,
            }
        }
        crash_detection::remove_marks(&self.shared, db, &self.shared.jobs.close()).await;
    }

    fn timeout(&self) -> Duration {
        // Four things may each take a whole handler timeout: a trial, a crash suspect's wait for the
        // other handlers, the admission and the handler.
        4 * (self.shared.settings.handler_timeout + handler_timeout::REPLY_TIMEOUT)
            + Duration::from_secs(5)
    }
}

impl Executor {
    pub(crate) fn new(shared: &Arc<Shared>, receipts: ReceiptBuffer) -> Self {
        let (job, group, database, turn) = (None, None, None, None);
        let found_writable_at = Instant::now();
        Self { shared: shared.clone(), receipts, job, group, database, turn, found_writable_at }
    }

    /// Takes one message all the way. If it returns early, the job is tried again later.
    async fn execute(&mut self, db: &mut Session, job: Job) -> Result<(), TaskError> {
        let (shared, job) = (&self.shared, self.job.insert(job));

        // Run the handler. If it completes, its effects commit together with the inbox row.
        let outcome = match (&job.message.defect, job.failure.take()) {
            (Some(_), _) => Outcome::NotAdmitted,
            (None, Some(failure)) => Outcome::Failed(failure),
            (None, None) => run_handler(shared, db, job).await?,
        };

        // If it did not complete, record why. An outage ends the try here, with nothing recorded.
        let progress = match outcome {
            Outcome::Settled(mut answers) => Progress::Settled(answers.pop().flatten()),
            Outcome::Busy => Progress::NotYet,
            Outcome::NotAdmitted => failures::record(shared, db, job, None).await?,
            Outcome::Failed(failure) => match outages::blame(shared, job, failure)? {
                Blame::Message(failure) => failures::record(shared, db, job, Some(failure)).await?,
                Blame::Undecided(error) => {
                    self.give_back(Some(error));
                    return Ok(());
                }
            },
        };
        let Progress::Settled(answer) = progress else { return Ok(()) };

        // A commit now accounts for the message, so its origin may forget it.
        remove_deferred(shared, db, Vec::from_iter(job.deferred_row())).await?;
        if let Some(job) = self.job.take() {
            self.acknowledge(job, answer);
        }
        Ok(())
    }

    async fn execute_group(
        &mut self,
        db: &mut Session,
        group: Group<Job>,
    ) -> Result<(), TaskError> {
        let (result, settled) = group::run(&self.shared, db, self.group.insert(group)).await?;
        if let Some(group) = self.group.take() {
            self.shared.jobs.end_group(group, result);
        }
        let rows = Vec::from_iter(settled.iter().filter_map(|(job, _)| job.deferred_row()));
        remove_deferred(&self.shared, db, rows).await?;
        settled.into_iter().for_each(|(job, answer)| self.acknowledge(job, Some(answer)));
        Ok(())
    }

    fn acknowledge(&mut self, job: Job, answer: Option<Answer>) {
        self.turn.iter_mut().for_each(|(.., settled)| *settled += 1);
        acknowledge(&self.shared, &self.receipts, &self.database, job, answer);
    }

    /// Returns whatever is unsettled to the scheduler, so that it holds up no other message.
    fn give_back(&mut self, error: Option<String>) {
        if let Some(job) = self.job.take() {
            self.shared.jobs.postpone(job, error);
        }
        if let Some(group) = self.group.take() {
            self.shared.jobs.end_group(group, GroupResult::Inconclusive);
        }
        if let Some((limits, began, settled)) = self.turn.take() {
            self.shared.jobs.finish(limits, began.elapsed().checked_div(settled));
        }
    }
}

async fn remove_deferred(
    shared: &Shared,
    db: &mut Session,
    rows: Vec<&DeferredRow>,
) -> Result<(), TaskError> {
    if !rows.is_empty() {
        deferred::remove(db.connection().await?, &shared.settings.receiver, &rows).await?;
    }
    Ok(())
}

/// Sends the receipt, if the sender wants one, and acknowledges the message to the broker.
///
/// If the job leads a run, the rest may go on only if its operation is now in the inbox. Otherwise
/// their sender is told that they are absent, and sends them again when their turn has come.
pub(crate) fn acknowledge(
    shared: &Shared,
    receipts: &ReceiptBuffer,
    database: &Option<Arc<Database>>,
    mut job: Job,
    answer: Option<Answer>,
) {
    let is_settled = answer.as_ref().is_some_and(|answer| answer.status.is_settled());
    let next = is_settled.then(|| job.take_follower()).flatten();
    let skipped = std::mem::take(&mut job.followers).into_iter();
    let skipped = skipped.map(|job| (job, Some(Status::Absent.into())));
    for (Job { message, origin, .. }, answer) in [(job, answer)].into_iter().chain(skipped) {
        let envelope = &message.envelope;
        if let Some(answer) = answer.filter(|_| envelope.sender_owns_retries) {
            receipts.put_one(envelope, database.clone(), answer);
        }
        match origin {
            JobSource::Broker(ack) => ack.send(),
            JobSource::Pack(share) => share.send(),
            JobSource::ErrorStore(_) | JobSource::Deferred(_) | JobSource::Rehearsal => {}
        }
    }
    shared.jobs.note_settled();
    next.into_iter().for_each(|next| shared.jobs.resume(next));
}

/// Runs the message's handler in a transaction of its own.
async fn run_handler(
    shared: &Arc<Shared>,
    db: &mut Session,
    job: &mut Job,
) -> Result<Outcome, TaskError> {
    let (receiver, kind) = (&shared.settings.receiver, &job.message.envelope.fingerprint.kind);
    let Some(config) = shared.settings.handler_for(kind) else {
        let error = format!(
            "{receiver} has no handler for the type {kind:?}; deploy one, or fix the sender"
        );
        return Ok(Outcome::Failed(Failure::new(Reason::NoHandler, error)));
    };
    if !outages::trial(shared, db, config, job).await? {
        return Ok(Outcome::Busy);
    }
    match crash_detection::clear(shared, db, job).await? {
        Clearance::Run(_permit) => {
            let transaction = Transaction::new(shared, config, std::slice::from_ref(job));
            if let ErasedHandler::App(app) = &config.handler {
                return transaction.run_in_app(app, db, &mut job.app_deaths).await;
            }
            let (outcome, _) = handler_timeout::run(&shared.settings, db, transaction).await?;
            Ok(outcome)
        }
        Clearance::Busy => Ok(Outcome::Busy),
        Clearance::Crashes(failure) => Ok(Outcome::Failed(failure)),
    }
}
