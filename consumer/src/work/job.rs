//! The messages that this process has in hand, and the queue of those that wait for a worker.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use onceward_broker::Ack;
use onceward_protocol::admission::Source;
use tokio::sync::Notify;

use super::suspects::Mark;
use crate::Failure;
use crate::message::Incoming;

/// A message in hand, and how far it has got. It outlives any trouble with the database.
pub(super) struct Job {
    pub(super) message: Arc<Incoming>,
    pub(super) source: Source,
    pub(super) holder: Holder,
    pub(super) mark: Mark,
    /// How its handler failed, until that is recorded.
    pub(super) failure: Option<Failure>,
    /// How often the connection was lost under its handler.
    pub(super) lost_connections: u32,
    /// How many may share its transaction.
    group: usize,
    _ticket: Ticket,
}

impl Job {
    pub(super) fn kind(&self) -> &str {
        &self.message.envelope.fingerprint.kind
    }
}

/// Who holds a message until its job is done.
pub(super) enum Holder {
    Broker(Ack),
    /// Settling the message updates its record.
    ErrorStore,
    /// Its key among those that a pause has set aside.
    Deferred(i64),
}

impl Holder {
    /// False once the broker has taken the message back.
    fn still_lends(&self) -> bool {
        !matches!(self, Self::Broker(ack) if !ack.is_usable())
    }
}

/// Which message the database has lent.
#[derive(PartialEq)]
enum Loan {
    Record(Source),
    Deferred(i64),
}

/// Each message by its ticket.
type InHand = Arc<Mutex<BTreeMap<u64, (Arc<Incoming>, Option<Loan>)>>>;

/// Keeps a message on the list of those in hand.
struct Ticket(InHand, u64);

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.0).remove(&self.1);
    }
}

/// Bounded by the prefetch count and one batch of replays.
#[derive(Default)]
pub(super) struct Jobs {
    waiting: Mutex<Waiting>,
    arrived: Notify,
    in_hand: InHand,
}

#[derive(Default)]
struct Waiting {
    jobs: VecDeque<Job>,
    next_ticket: u64,
    /// The types of which a group is running.
    grouping: HashSet<String>,
    is_closed: bool,
}

impl Jobs {
    /// The database lends a message again when its lease ends. If it is still in hand that only
    /// renews the lease: a copy would keep a second worker waiting for the first.
    pub(super) fn push(&self, message: Incoming, source: Source, holder: Holder) {
        self.push_for_group(message, source, holder, 1);
    }

    /// Queues a message that may share a transaction with up to `group - 1` others of its type.
    pub(super) fn push_for_group(
        &self,
        message: Incoming,
        source: Source,
        holder: Holder,
        group: usize,
    ) {
        let loan = match holder {
            Holder::Broker(_) => None,
            Holder::ErrorStore => Some(Loan::Record(source)),
            Holder::Deferred(key) => Some(Loan::Deferred(key)),
        };
        if loan.is_some() && lock(&self.in_hand).values().any(|(_, held)| *held == loan) {
            return;
        }
        let (message, mut waiting) = (Arc::new(message), lock(&self.waiting));
        let ticket = waiting.next_ticket;
        waiting.next_ticket += 1;
        if !waiting.is_closed {
            lock(&self.in_hand).insert(ticket, (message.clone(), loan));
            let _ticket = Ticket(self.in_hand.clone(), ticket);
            let mark = Mark::None;
            waiting.jobs.push_back(Job {
                message,
                source,
                holder,
                mark,
                failure: None,
                lost_connections: 0,
                group,
                _ticket,
            });
            self.arrived.notify_one();
        }
    }

    /// The next job, or several that are to share a transaction and then be
    /// [returned](Self::end_group). Jobs whose channel has closed are dropped: the broker has taken
    /// them back.
    pub(super) fn pop(&self) -> Vec<Job> {
        let Waiting { jobs, grouping, .. } = &mut *lock(&self.waiting);
        let first = loop {
            let place =
                jobs.iter().position(|job| job.group == 1 || !grouping.contains(job.kind()));
            match place.and_then(|place| jobs.remove(place)) {
                Some(job) if !job.holder.still_lends() => {}
                Some(job) if job.group > 1 => break job,
                alone => return alone.into_iter().collect(),
            }
        };
        let mut group = vec![first];
        for job in std::mem::take(jobs) {
            // A twin would get past the lock, which its own transaction holds.
            let is_twin =
                || group.iter().any(|member| member.message.envelope.id == job.message.envelope.id);
            match job.group > group.len() && job.kind() == group[0].kind() && !is_twin() {
                true => group.push(job),
                false => jobs.push_back(job),
            }
        }
        if group.len() > 1 {
            grouping.insert(group[0].kind().to_owned());
        }
        group
    }

    /// Lets the next group of a type start, and has the members that are left run alone.
    pub(super) fn end_group(&self, kind: &str, left: Vec<Job>) {
        let mut waiting = lock(&self.waiting);
        waiting.grouping.remove(kind);
        for job in left.into_iter().rev() {
            if !waiting.is_closed {
                waiting.jobs.push_front(Job { group: 1, ..job });
                self.arrived.notify_one();
            }
        }
    }

    pub(super) async fn arrival(&self) {
        self.arrived.notified().await;
    }

    /// Gives back all that waits, and all that comes from now on.
    pub(super) fn close(&self) {
        let mut waiting = lock(&self.waiting);
        waiting.is_closed = true;
        waiting.jobs.clear();
    }

    pub(super) fn next_ticket(&self) -> u64 {
        lock(&self.waiting).next_ticket
    }

    /// Whether any message that came before the ticket is still in hand.
    pub(super) fn holds_any_before(&self, ticket: u64) -> bool {
        lock(&self.in_hand).first_key_value().is_some_and(|(oldest, _)| *oldest < ticket)
    }

    pub(super) fn replays_in_hand(&self) -> usize {
        lock(&self.in_hand).values().filter(|(_, loan)| loan.is_some()).count()
    }

    /// The IDs in hand from one sender.
    pub(super) fn ids_from(&self, sender: &str) -> HashSet<String> {
        let in_hand = lock(&self.in_hand);
        let envelopes = in_hand.values().map(|(message, _)| &message.envelope);
        envelopes
            .filter(|envelope| envelope.sender == sender)
            .map(|envelope| envelope.id.clone())
            .collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
