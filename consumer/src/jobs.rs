//! The messages that this process holds, from their intake until they are settled. This wraps the
//! [`Scheduler`] in a lock, and wakes the executors when there is work.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use onceward_broker::Ack;
use onceward_protocol::admission::Source;
use onceward_protocol::receipt::Database;
use onceward_runtime::Backoff;
use tokio::sync::Notify;

use crate::Failure;
use crate::executor::{Interruptions, RunMark};
use crate::message::Incoming;
use crate::scheduler::{Group, GroupResult, Grouping, Next, Schedulable, Scheduler};
use crate::store::deferred::DeferredRow;
use crate::store::errors::RecordVersion;

/// A message that this process holds, and how far it has got. It outlives a database outage.
pub(crate) struct Job {
    pub(crate) message: Arc<Incoming>,
    pub(crate) source: Source,
    pub(crate) origin: JobSource,
    pub(crate) run_mark: RunMark,
    /// How its handler failed, until that has been recorded.
    pub(crate) failure: Option<Failure>,
    pub(crate) interruptions: Option<Interruptions>,
    pub(crate) max_group_size: usize,
    backoff: Backoff,
    registration: Registration,
}

/// Where a message came from. It stays there too, until its job is settled.
pub(crate) enum JobSource {
    Broker(Ack),
    /// Settling the message updates this record.
    ErrorStore(RecordVersion),
    /// A pause set it aside in this row, which is deleted once the message is settled.
    Deferred(DeferredRow),
    /// The testkit, which has nothing to release.
    Rehearsal,
}

impl Schedulable for Job {
    fn sequence(&self) -> u64 {
        self.registration.sequence
    }

    fn id(&self) -> &str {
        &self.message.envelope.id
    }

    fn max_group_size(&self) -> usize {
        self.max_group_size
    }

    /// A job that has a run mark is finished all the same. A mark that stayed would count as a crash.
    fn is_withdrawn(&self) -> bool {
        self.run_mark == RunMark::None
            && matches!(&self.origin, JobSource::Broker(ack) if !ack.is_usable())
    }
}

/// All the jobs of one consumer. The prefetch count and one batch of replays bound their number.
#[derive(Default)]
pub(crate) struct Jobs {
    queue: Mutex<Queue>,
    arrived: Notify,
    registry: Arc<Mutex<Registry>>,
    /// The database as the intake last saw it.
    database: Mutex<Option<Arc<Database>>>,
}

#[derive(Default)]
struct Queue {
    scheduler: Scheduler<Job>,
    next_sequence: u64,
    is_closed: bool,
}

/// Lists every job, whether it waits or runs.
#[derive(Default)]
struct Registry {
    by_sequence: BTreeMap<u64, Entry>,
    last_settled_at: Option<Instant>,
}

struct Entry {
    message: Arc<Incoming>,
    lease: Option<Lease>,
    arrived_at: Instant,
    /// When an error first kept the job from being settled, and the latest such error.
    error: Option<(Instant, String)>,
}

/// The row that the database has leased to this consumer, for a job that came from there.
#[derive(PartialEq)]
enum Lease {
    ErrorRecord(RecordVersion),
    Deferred(i64),
}

/// Keeps a job in the registry until the job is dropped.
struct Registration {
    registry: Arc<Mutex<Registry>>,
    sequence: u64,
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&self.registry).by_sequence.remove(&self.sequence);
    }
}

impl Jobs {
    /// Adds a job. With a `grouping`, it may share a transaction with other jobs of its handler.
    pub(crate) fn push(
        &self,
        mut message: Incoming,
        source: Source,
        origin: JobSource,
        grouping: Option<Grouping>,
    ) {
        let lease = match &origin {
            JobSource::Broker(_) | JobSource::Rehearsal => None,
            JobSource::ErrorStore(record) => Some(Lease::ErrorRecord(*record)),
            JobSource::Deferred(row) => Some(Lease::Deferred(row.key)),
        };
        // The database hands a row out again when its lease ends. If we still hold it, that has
        // only renewed the lease.
        if lease.is_some() && lock(&self.registry).by_sequence.values().any(|it| it.lease == lease)
        {
            return;
        }
        message.delivered_at = lease.is_none().then(Instant::now);
        let (message, mut queue) = (Arc::new(message), lock(&self.queue));
        let sequence = queue.next_sequence;
        queue.next_sequence += 1;
        if queue.is_closed {
            return;
        }
        let entry =
            Entry { message: message.clone(), lease, arrived_at: Instant::now(), error: None };
        lock(&self.registry).by_sequence.insert(sequence, entry);
        let job = Job {
            message,
            source,
            origin,
            run_mark: RunMark::None,
            failure: None,
            interruptions: None,
            max_group_size: grouping.map_or(1, |grouping| grouping.max_size),
            backoff: Backoff::millis(20, 1000),
            registration: Registration { registry: self.registry.clone(), sequence },
        };
        if queue.scheduler.push(job, grouping) {
            self.arrived.notify_one();
        }
    }

    /// The database to name in the receipt for work that starts now. It is never a later one than
    /// does the work, so that what a failover loses is not credited to the new database.
    pub(crate) fn database(&self) -> Option<Arc<Database>> {
        lock(&self.database).clone()
    }

    pub(crate) fn set_database(&self, database: Database) {
        *lock(&self.database) = Some(Arc::new(database));
    }

    pub(crate) fn next(&self) -> Next<Job> {
        let scheduler = &mut lock(&self.queue).scheduler;
        let next = scheduler.next(Instant::now());
        if matches!(next, Next::Single(_) | Next::Group(_)) && !scheduler.is_empty() {
            self.arrived.notify_one();
        }
        next
    }

    /// Takes back a job that could not be settled, for any executor to try again after a backoff.
    pub(crate) fn postpone(&self, mut job: Job, error: Option<String>) {
        if let Some(entry) = lock(&self.registry).by_sequence.get_mut(&job.sequence()) {
            let since = entry.error.as_ref().map_or_else(Instant::now, |(since, _)| *since);
            entry.error = error.map(|error| (since, error));
        }
        let (until, mut queue) = (Instant::now() + job.backoff.wait(), lock(&self.queue));
        queue.scheduler.postpone(job, until);
        self.arrived.notify_one();
    }

    pub(crate) fn end_group(&self, group: Group<Job>, result: GroupResult) {
        let has_members_left = !group.members.is_empty();
        lock(&self.queue).scheduler.end_group(group, result, Instant::now());
        if has_members_left {
            self.arrived.notify_one();
        }
    }

    /// Resolves when there may be work for an idle executor.
    pub(crate) async fn arrival(&self) {
        self.arrived.notified().await;
    }

    /// Refuses all further jobs, and returns those that are waiting.
    pub(crate) fn close(&self) -> Vec<Job> {
        let mut queue = lock(&self.queue);
        queue.is_closed = true;
        queue.scheduler.take_all()
    }

    /// Whether any job is waiting for an executor.
    pub(crate) fn has_backlog(&self) -> bool {
        let scheduler = &mut lock(&self.queue).scheduler;
        scheduler.drop_withdrawn();
        !scheduler.is_empty()
    }

    pub(crate) fn next_sequence(&self) -> u64 {
        lock(&self.queue).next_sequence
    }

    /// Whether any job with a lower sequence number is still unsettled.
    pub(crate) fn holds_any_before(&self, sequence: u64) -> bool {
        lock(&self.registry).by_sequence.range(..sequence).next().is_some()
    }

    /// How many of the jobs came from the database.
    pub(crate) fn leased(&self) -> usize {
        lock(&self.registry).by_sequence.values().filter(|entry| entry.lease.is_some()).count()
    }

    /// The IDs of one sender's unsettled messages.
    pub(crate) fn ids_from(&self, sender: &str) -> HashSet<String> {
        let registry = lock(&self.registry);
        let envelopes = registry.by_sequence.values().map(|entry| &entry.message.envelope);
        envelopes.filter(|it| it.sender == sender).map(|it| it.id.clone()).collect()
    }

    pub(crate) fn note_settled(&self) {
        lock(&self.registry).last_settled_at = Some(Instant::now());
    }

    pub(crate) fn has_settled_within(&self, span: Duration) -> bool {
        lock(&self.registry).last_settled_at.is_some_and(|at| at.elapsed() < span)
    }

    /// Whether a job has been here for longer than this.
    pub(crate) fn has_held_any_for(&self, span: Duration) -> bool {
        let registry = lock(&self.registry);
        registry.by_sequence.values().next().is_some_and(|it| it.arrived_at.elapsed() > span)
    }

    /// An error that has kept some job from being settled for longer than this.
    pub(crate) fn error_lasting(&self, span: Duration) -> Option<String> {
        let registry = lock(&self.registry);
        let mut errors = registry.by_sequence.values().filter_map(|entry| entry.error.as_ref());
        errors.find(|(since, _)| since.elapsed() > span).map(|(_, error)| error.clone())
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
