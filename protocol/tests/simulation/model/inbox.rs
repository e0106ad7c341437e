//! The receiver's tables: the inbox, the error store and the purge mark. This models
//! `consumer/src/store`.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::admission::{InboxState, Record};
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::receipt::{Answer, Owner, Reason, Receipt, Status};

use super::broker::{BrokerMessage, Message, fingerprint};
use super::{Event, World};
use crate::history::{Occurrence, Op};
use crate::scenario::Fault;

#[derive(Default)]
pub(super) struct Inbox {
    pub(super) ids: Vec<Id>,
    /// The error records. A record's key is its index.
    pub(super) records: Vec<StoredRecord>,
    pub(super) paused_until: Time,
    purged_up_to: Option<Time>,
}

#[derive(Clone, Default)]
pub(super) struct Id {
    pub(super) row: Option<Row>,
    pub(super) is_locked: bool,
    pub(super) deferred: u32,
    /// How many copies each process holds.
    pub(super) held_copies: [u32; 4],
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) message: Message,
    pub(super) status: Status,
    settled_at: Time,
}

pub(super) struct StoredRecord {
    /// The message as it first arrived.
    pub(super) message: Message,
    pub(super) record: Record,
    pub(super) closed_by: Option<ClosedBy>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ClosedBy {
    Outcome,
    Discard,
    Amendment,
    Sender,
}

impl Inbox {
    pub(super) fn new(operations: usize) -> Self {
        Self { ids: vec![Id::default(); operations], ..Self::default() }
    }

    pub(super) fn open(&self, op: Op) -> impl Iterator<Item = &StoredRecord> {
        self.records.iter().filter(move |entry| entry.message.op == op && entry.closed_by.is_none())
    }

    /// Whether the other payload holds the ID.
    pub(super) fn has_rival(&self, op: Op) -> bool {
        self.ids[op].row.is_some_and(|row| row.message.is_rival) || self.key_of(op, true).is_some()
    }

    /// The key of the open record that holds this payload.
    pub(super) fn key_of(&self, op: Op, is_rival: bool) -> Option<usize> {
        let own = self.open(op).find(|entry| entry.message.is_rival == is_rival);
        own.map(|entry| entry.record.key as usize)
    }
}

impl World<'_> {
    pub(super) fn look_up(&self, op: Op) -> InboxState {
        let Id { row, deferred, .. } = self.inbox.ids[op];
        let is_paused = self.inbox.paused_until > self.now;
        InboxState {
            settled: row.map(|row| (fingerprint(row.message.is_rival), row.status.into())),
            records: self.inbox.open(op).map(|entry| entry.record.clone()).collect(),
            purged_up_to: self.inbox.purged_up_to,
            rejected_attempt: (row.filter(|row| row.status == Status::Rejected))
                .map(|row| row.message.attempt),
            paused: is_paused.then(|| ANY_TYPE.to_owned()).into_iter().collect(),
            deferred: deferred > 0,
        }
    }

    pub(super) fn settle(&mut self, message: Message, status: Status) {
        let row = Row { message, status, settled_at: self.now };
        let earlier = self.inbox.ids[message.op].row.replace(row);
        assert!(earlier.is_none(), "a second inbox row for operation {}", message.op);
    }

    pub(super) fn forget_rejection(&mut self, op: Op) {
        self.inbox.ids[op].row.take_if(|row| row.status == Status::Rejected);
    }

    /// Adds a failure to the message's record, and returns what the sender is told.
    pub(super) fn park(&mut self, message: Message, reason: Reason, wait: Option<u64>) -> Answer {
        let key = self.inbox.key_of(message.op, message.is_rival).unwrap_or_else(|| {
            let record = Record {
                key: self.inbox.records.len() as i64,
                fingerprint: fingerprint(message.is_rival),
                reason,
                error: String::new(),
                attempt: None,
                owner: Owner::Sender,
                failures: 0,
                replaying: false,
                retry_after_ms: None,
            };
            self.inbox.records.push(StoredRecord { message, record, closed_by: None });
            self.inbox.records.len() - 1
        });
        let record = &mut self.inbox.records[key].record;
        record.failures += 1;
        record.attempt = record.attempt.max(Some(message.attempt));
        (record.reason, record.replaying, record.retry_after_ms) = (reason, false, wait);
        let answer = record.answer();
        self.happen_unless_rival(message, Occurrence::Failed(message.attempt));
        if self.inject(Fault::ReceiversDecision) {
            self.later(None, Event::Decide(message.op));
        }
        answer
    }

    pub(super) fn close(&mut self, key: usize, closed_by: ClosedBy) {
        let entry = &mut self.inbox.records[key];
        (entry.closed_by, entry.record.replaying) = (Some(closed_by), false);
        self.happen_unless_rival(self.inbox.records[key].message, Occurrence::Closed);
    }

    pub(super) fn discard(&mut self, key: usize, closed_by: ClosedBy) {
        self.close(key, closed_by);
        let StoredRecord { message, record, .. } = &mut self.inbox.records[key];
        record.owner = Owner::Operator;
        let (message, reason) = (*message, record.reason);
        let gets_tombstone = self.inbox.ids[message.op].row.is_none()
            && reason != Reason::Conflict
            && (reason != Reason::TooOld || closed_by == ClosedBy::Amendment);
        if gets_tombstone {
            self.settle(message, Status::Cancelled);
        } else if reason == Reason::Conflict || self.inbox.has_rival(message.op) {
            self.happen_unless_rival(message, Occurrence::LeftToRival);
        }
        if gets_tombstone || reason == Reason::Conflict {
            self.notify(key, Status::Cancelled);
        }
    }

    pub(super) fn restore(&mut self, key: usize) {
        let Message { op, is_rival, .. } = self.inbox.records[key].message;
        self.inbox.records[key].closed_by = None;
        let is_tombstone =
            |row: &mut Row| row.status == Status::Cancelled && row.message.is_rival == is_rival;
        self.inbox.ids[op].row.take_if(is_tombstone);
        self.notify(key, Status::Held);
    }

    /// Makes an operation's discards permanent.
    pub(super) fn seal(&mut self, op: Op) {
        for StoredRecord { message, closed_by, .. } in &mut self.inbox.records {
            if message.op == op && !message.is_rival && *closed_by == Some(ClosedBy::Discard) {
                *closed_by = Some(ClosedBy::Sender);
            }
        }
    }

    fn notify(&mut self, key: usize, status: Status) {
        let StoredRecord { message, record, .. } = &self.inbox.records[key];
        let attempt = record.attempt.unwrap_or(0);
        let mut receipt = Receipt::new("", &record.fingerprint, attempt, status.into());
        receipt.restored = status == Status::Held;
        self.post(BrokerMessage::Receipts { check: None, receipts: vec![(message.op, receipt)] });
    }

    pub(super) fn purge_inbox(&mut self, window: Duration) {
        let horizon = self.now - window;
        for op in 0..self.inbox.ids.len() {
            let is_needed = self.inbox.ids[op].deferred > 0 || self.inbox.open(op).next().is_some();
            let has_expired = |row: &mut Row| row.settled_at.max(row.message.first_sent) < horizon;
            if let Some(row) = self.inbox.ids[op].row.take_if(|row| !is_needed && has_expired(row))
            {
                let Message { first_sent, is_rival, .. } = row.message;
                self.inbox.purged_up_to = self.inbox.purged_up_to.max(Some(first_sent));
                self.happen(
                    op,
                    if is_rival { Occurrence::RivalForgotten } else { Occurrence::Forgotten },
                );
            }
        }
        if self.now < self.heals_at {
            self.at(self.now + window, None, Event::PurgeInbox(window));
        }
    }

    pub(super) fn happen_unless_rival(&mut self, message: Message, occurrence: Occurrence) {
        if !message.is_rival {
            self.happen(message.op, occurrence);
        }
    }
}
