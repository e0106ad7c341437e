//! The messages that this process holds, from their intake until they are settled. This wraps the
//! [`Scheduler`] in a lock, and wakes the executors when there is work.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use onceward_broker::Ack;
use onceward_protocol::admission::Source;
use onceward_protocol::receipt::Database;
use onceward_runtime::Backoff;
use tokio::sync::Notify;

use crate::Failure;
use crate::executor::{Interruptions, RunMark, cause};
use crate::intake::packs::AckShare;
use crate::message::Incoming;
use crate::scheduler::{Group, GroupResult, Limits, Next, Schedulable, Scheduler};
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
    /// How many processes of an app have died in a row while they handled it.
    pub(crate) app_deaths: i32,
    pub(crate) max_group_size: usize,
    pub(crate) limits: Limits,
    /// It has come back from an executor, or could not be set aside, so it stays in memory.
    pub(crate) must_stay: bool,
    /// The sequence number of the first job in its run, if it is in one.
    run: Option<u64>,
    pub(crate) followers: VecDeque<Job>,
    backoff: Backoff,
    registration: Registration,
}

/// Where a message came from. It stays there too, until its job is settled.
pub(crate) enum JobSource {
    Broker(Ack),
    /// The broker, in a pack.
    Pack(AckShare),
    /// Settling the message updates this record.
    ErrorStore(RecordVersion),
    /// It was set aside in this row, which is deleted once the message is settled.
    Deferred(DeferredRow),
    /// The testkit, which has nothing to release.
    Rehearsal,
}

impl Job {
    /// The row that it came from, if it had been set aside.
    pub(crate) fn deferred_row(&self) -> Option<&DeferredRow> {
        if let JobSource::Deferred(row) = &self.origin { Some(row) } else { None }
    }
}

impl Schedulable for Job {
    fn sequence(&self) -> u64 {
        self.registration.sequence
    }

    fn id(&self) -> &str {
        &self.message.envelope.id
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn max_group_size(&self) -> usize {
        self.max_group_size
    }

    /// A job that has a run mark is finished all the same. A mark that stayed would count as a crash.
    fn is_withdrawn(&self) -> bool {
        self.run_mark == RunMark::None
            && match &self.origin {
                JobSource::Broker(ack) => !ack.is_usable(),
                JobSource::Pack(share) => !share.is_usable(),
                _ => false,
            }
    }

    fn may_be_set_aside(&self) -> bool {
        !self.must_stay && matches!(self.origin, JobSource::Broker(_) | JobSource::Pack(_))
    }

    fn run(&self) -> Option<u64> {
        self.run
    }

    fn followers(&mut self) -> &mut VecDeque<Self> {
        &mut self.followers
    }
}

/// All the jobs of one consumer. The prefetch count and one batch of replays bound their number.
pub(crate) struct Jobs {
    queue: Mutex<Queue>,
    arrived: Notify,
    emptied: Notify,
    registry: Arc<Mutex<Registry>>,
    /// The database as the intake last saw it.
    database: Mutex<Option<Arc<Database>>>,
}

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

/// A message that is to become a job.
pub(crate) struct NewJob {
    pub(crate) message: Incoming,
    pub(crate) source: Source,
    pub(crate) origin: JobSource,
    pub(crate) limits: Limits,
    /// Whether it may share a transaction with other jobs of its handler.
    pub(crate) is_groupable: bool,
}

impl NewJob {
    /// Lets it share a transaction, if that is safe. A redelivered message may be what crashed the
    /// last process. And a batch is in doubt as a whole, so one doubtful message would put new ones
    /// in doubt too.
    pub(crate) fn groupable(self) -> Self {
        let is_doubtful = self.limits.is_batch && cause::doubt_since(&self.message).is_some();
        let is_first = self.source == Source::Broker { redelivered: false };
        Self { is_groupable: is_first && !is_doubtful, ..self }
    }
}

impl Jobs {
    pub(crate) fn new(executors: usize, has_several_types: bool) -> Self {
        let scheduler = Scheduler::new(executors, has_several_types);
        let queue = Mutex::new(Queue { scheduler, next_sequence: 0, is_closed: false });
        let (arrived, emptied, registry, database) = Default::default();
        Self { queue, arrived, emptied, registry, database }
    }

    pub(crate) fn push(&self, job: NewJob) {
        self.push_run([job]);
    }

    /// Adds jobs that must run in this order, each only once the one before it is settled.
    pub(crate) fn push_run(&self, run: impl IntoIterator<Item = NewJob>) {
        let mut queue = lock(&self.queue);
        if queue.is_closed {
            return;
        }
        let first = queue.next_sequence;
        let mut jobs = run.into_iter().filter_map(|new| self.register(&mut queue, new));
        let Some(mut leader) = jobs.next() else { return };
        leader.followers.extend(jobs.map(|job| Job { run: Some(first), ..job }));
        leader.run = (!leader.followers.is_empty()).then_some(first);
        if queue.scheduler.push(leader) {
            self.arrived.notify_one();
        }
    }

    fn register(&self, queue: &mut Queue, new: NewJob) -> Option<Job> {
        let NewJob { mut message, source, origin, limits, is_groupable } = new;
        let lease = match &origin {
            JobSource::Broker(_) | JobSource::Pack(_) | JobSource::Rehearsal => None,
            JobSource::ErrorStore(record) => Some(Lease::ErrorRecord(*record)),
            JobSource::Deferred(row) => Some(Lease::Deferred(row.key)),
        };
        let (mut registry, now) = (lock(&self.registry), Instant::now());
        // The database hands a row out again when its lease ends. If we still hold it, that has
        // only renewed the lease.
        if lease.is_some() && registry.by_sequence.values().any(|it| it.lease == lease) {
            return None;
        }
        message.delivered_at = lease.is_none().then_some(now);
        let (message, sequence) = (Arc::new(message), queue.next_sequence);
        queue.next_sequence += 1;
        let entry = Entry { message: message.clone(), lease, arrived_at: now, error: None };
        registry.by_sequence.insert(sequence, entry);
        Some(Job {
            message,
            source,
            origin,
            run_mark: RunMark::None,
            failure: None,
            interruptions: None,
            app_deaths: 0,
            max_group_size: if is_groupable { limits.group } else { 1 },
            limits,
            must_stay: false,
            run: None,
            followers: VecDeque::new(),
            backoff: Backoff::millis(20, 1000),
            registration: Registration { registry: self.registry.clone(), sequence },
        })
    }

    /// Gives the scheduler a job that it has had before, or the next one of a run.
    pub(crate) fn resume(&self, job: Job) {
        let mut queue = lock(&self.queue);
        if !queue.is_closed && queue.scheduler.push(job) {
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
        job.must_stay = true;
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

    /// Notes that an executor is done with its job or group. See [`Scheduler::finish`].
    pub(crate) fn finish(&self, limits: Limits, per_job: Option<Duration>) {
        lock(&self.queue).scheduler.finish(limits, per_job, Instant::now());
        if !self.holds_any_before(u64::MAX) {
            self.emptied.notify_waiters();
        }
    }

    /// How long one job of this type usually takes, once some have run.
    pub(crate) fn usual_time(&self, limits: Limits) -> Option<Duration> {
        lock(&self.queue).scheduler.usual_time(limits)
    }

    /// See [`Scheduler::take_slow_backlog`].
    pub(crate) fn take_slow_backlog(&self) -> Vec<Job> {
        lock(&self.queue).scheduler.take_slow_backlog(Instant::now())
    }

    /// Resolves when every job has been settled.
    pub(crate) async fn all_settled(&self) {
        let emptied = self.emptied.notified();
        if self.holds_any_before(u64::MAX) {
            emptied.await;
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

    /// How many of the jobs are replays from the error store.
    pub(crate) fn replays(&self) -> usize {
        let is_replay = |entry: &&Entry| matches!(entry.lease, Some(Lease::ErrorRecord(_)));
        lock(&self.registry).by_sequence.values().filter(is_replay).count()
    }

    /// For each type, how many of the jobs had been set aside, and the bytes of their bodies.
    pub(crate) fn deferred_by_type(&self) -> BTreeMap<String, (usize, usize)> {
        let mut counts = BTreeMap::<_, (usize, usize)>::new();
        for Entry { message, lease, .. } in lock(&self.registry).by_sequence.values() {
            if let Some(Lease::Deferred(_)) = lease {
                let held = counts.entry(message.envelope.fingerprint.kind.clone()).or_default();
                *held = (held.0 + 1, held.1 + message.arrival.body.len());
            }
        }
        counts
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
