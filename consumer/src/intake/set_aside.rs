//! Moves the backlog of a slow type from the broker to the database, as a pause does, so that the
//! broker goes on to deliver the other types. [`super::replays`] takes it from there again.

use std::sync::Arc;

use onceward_protocol::admission::{Admission, Source};
use onceward_runtime::row::column;
use onceward_runtime::{Session, TaskError};
use sqlx::Connection;

use crate::executor::{self, cause};
use crate::jobs::Job;
use crate::receipts::ReceiptBuffer;
use crate::shared::Shared;
use crate::store::{self, deferred, inbox};

/// A transaction moves at most this many messages, because each takes a slot in the lock table.
const BATCH: usize = 256;
/// A batch ends with the message that takes it past this many bytes.
const BATCH_BYTES: usize = 4 << 20;

pub(super) struct SetAside {
    shared: Arc<Shared>,
    receipts: ReceiptBuffer,
    /// The jobs that are being moved. They are kept here, so that they survive a cancelled run.
    jobs: Vec<Job>,
}

impl SetAside {
    pub(super) fn new(shared: &Arc<Shared>, receipts: ReceiptBuffer) -> Self {
        Self { shared: shared.clone(), receipts, jobs: Vec::new() }
    }

    /// Moves one batch, and returns whether there was one.
    pub(super) async fn run(&mut self, db: &mut Session) -> Result<bool, TaskError> {
        self.give_back();
        self.jobs = self.shared.jobs.take_slow_backlog();
        let mut bytes = 0;
        let fitting = self.jobs.iter().take(BATCH).take_while(|job| {
            bytes += job.message.arrival.body.len();
            bytes - job.message.arrival.body.len() < BATCH_BYTES
        });
        for job in self.jobs.split_off(fitting.count()) {
            self.shared.jobs.resume(job);
        }
        if self.jobs.is_empty() {
            return Ok(false);
        }
        let database = self.shared.jobs.database();
        let stored = self.store(db).await.inspect_err(|_| self.give_back())?;
        for (mut job, is_stored) in self.jobs.drain(..).zip(stored) {
            if is_stored {
                executor::acknowledge(&self.shared, &self.receipts, &database, job, None);
            } else {
                job.must_stay = true;
                self.shared.jobs.resume(job);
            }
        }
        Ok(true)
    }

    /// Stores each message whose handler could run now, and says which those were. Any other is
    /// left to an executor, which knows what to record of it.
    async fn store(&self, db: &mut Session) -> Result<Vec<bool>, TaskError> {
        let receiver = &self.shared.settings.receiver;
        let mut tx = db.connection().await?.begin_with(store::BEGIN).await?;
        let envelopes = column(&self.jobs, |job| &job.message.envelope);
        let found = inbox::lock_known(&mut tx, receiver, &envelopes).await?;
        let (mut stored, mut rows) = (Vec::new(), Vec::new());
        for (Job { message, source, .. }, found) in self.jobs.iter().zip(found) {
            let admission = found.ok().flatten().map(|it| it.admit(&message.envelope, *source));
            let may_run = admission == Some(Admission::Run)
                && !cause::is_forgotten_outcome(&mut tx, receiver, message).await?;
            rows.extend(
                may_run.then_some((&**message, *source == Source::Broker { redelivered: true })),
            );
            stored.push(may_run);
        }
        deferred::insert(&mut tx, receiver, &rows).await?;
        tx.commit().await?;
        Ok(stored)
    }

    fn give_back(&mut self) {
        self.jobs.drain(..).for_each(|job| self.shared.jobs.resume(job));
    }
}
