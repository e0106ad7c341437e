//! The messages that this process has in hand.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use onceward_broker::Ack;
use onceward_protocol::admission::Source;
use onceward_protocol::receipt::Database;
use tokio::sync::Notify;

use super::Step;
use super::pacing::Ending;
use super::suspects::Mark;
use super::waiting::{Group, Waiting, Work};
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
    /// The size of the largest group that it may lead.
    pub(super) company: usize,
    ticket: Ticket,
}

impl Job {
    /// Its number in the order of arrival.
    pub(super) fn ticket(&self) -> u64 {
        self.ticket.1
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
    pub(super) fn still_lends(&self) -> bool {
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
    queue: Mutex<Queue>,
    arrived: Notify,
    in_hand: InHand,
    /// The database as the intake last saw it.
    database: Mutex<Option<Arc<Database>>>,
}

#[derive(Default)]
struct Queue {
    waiting: Waiting,
    next_ticket: u64,
    is_closed: bool,
}

impl Jobs {
    /// The database lends a message again when its lease ends. If it is still in hand that only
    /// renews the lease: a copy would keep a second worker waiting for the first.
    pub(super) fn push(&self, message: Incoming, source: Source, holder: Holder) {
        self.push_for_group(message, source, holder, None);
    }

    /// With a step, the message may share a transaction with others of that step.
    pub(super) fn push_for_group(
        &self,
        mut message: Incoming,
        source: Source,
        holder: Holder,
        step: Option<&Arc<Step>>,
    ) {
        let loan = match holder {
            Holder::Broker(_) => None,
            Holder::ErrorStore => Some(Loan::Record(source)),
            Holder::Deferred(key) => Some(Loan::Deferred(key)),
        };
        if loan.is_some() && lock(&self.in_hand).values().any(|(_, held)| *held == loan) {
            return;
        }
        message.delivered_at = loan.is_none().then(Instant::now);
        message.database = lock(&self.database).clone();
        let (message, mut queue) = (Arc::new(message), lock(&self.queue));
        let ticket = queue.next_ticket;
        queue.next_ticket += 1;
        if queue.is_closed {
            return;
        }
        lock(&self.in_hand).insert(ticket, (message.clone(), loan));
        let job = Job {
            message,
            source,
            holder,
            mark: Mark::None,
            failure: None,
            lost_connections: 0,
            company: step.map_or(1, |step| step.group()),
            ticket: Ticket(self.in_hand.clone(), ticket),
        };
        if queue.waiting.push(step, job) {
            self.arrived.notify_one();
        }
    }

    pub(super) fn set_database(&self, database: Database) {
        *lock(&self.database) = Some(Arc::new(database));
    }

    pub(super) fn pop(&self) -> Work {
        let waiting = &mut lock(&self.queue).waiting;
        let work = waiting.pop(Instant::now());
        if matches!(work, Work::Alone(_) | Work::Group(_)) && !waiting.is_empty() {
            self.arrived.notify_one();
        }
        work
    }

    pub(super) fn end_group(&self, group: Group, ending: Ending) {
        let mut queue = lock(&self.queue);
        if !queue.is_closed {
            queue.waiting.end_group(group, ending, Instant::now());
        }
    }

    pub(super) async fn arrival(&self) {
        self.arrived.notified().await;
    }

    /// Gives back all that waits, and all that comes from now on.
    pub(super) fn close(&self) {
        let mut queue = lock(&self.queue);
        queue.is_closed = true;
        queue.waiting.clear();
    }

    pub(super) fn is_backed_up(&self) -> bool {
        !lock(&self.queue).waiting.is_empty()
    }

    pub(super) fn next_ticket(&self) -> u64 {
        lock(&self.queue).next_ticket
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

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
