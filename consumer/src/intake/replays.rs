//! Makes jobs of the error records that are due to be replayed, and of the messages that were set
//! aside. It takes a small batch at a time, so that live traffic keeps its share of the executors.
//! The same task sets a slow type's backlog aside.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::admission::Source;
use onceward_protocol::envelope::{Defect, Envelope};
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::Reason;
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError};
use sqlx::PgConnection;

use super::set_aside::SetAside;
use crate::jobs::JobSource;
use crate::message::Incoming;
use crate::receipts::ReceiptBuffer;
use crate::shared::{Settings, Shared};
use crate::store::errors::{Replay, ReplayCursor};
use crate::store::identities::{self, Change};
use crate::store::{self, deferred, errors};

/// How often a search goes back to the earliest due record while it keeps finding later ones.
const RESTART_SEARCH_EVERY: Duration = Duration::from_secs(5);

/// How often to look for room while there is none. Looking takes no query.
const WHILE_FULL: Duration = Duration::from_millis(10);

const LONGEST_POLL: Duration = Duration::from_millis(250);

pub(crate) struct Replays {
    shared: Arc<Shared>,
    set_aside: SetAside,
    replays: Poll,
    deferred: Poll,
    /// Where the last batch ended. The next one goes on from there, so that it does not read again
    /// all the due records that it cannot take, such as those of a paused type.
    cursor: Option<ReplayCursor>,
    search_started_at: Instant,
    /// When a search for set-aside messages of types that have room last found none.
    others_sought_at: Instant,
}

impl Replays {
    pub(crate) fn new(shared: &Arc<Shared>, receipts: ReceiptBuffer) -> Self {
        let set_aside = SetAside::new(shared, receipts);
        let (replays, deferred, search_started_at) = (Poll::new(), Poll::new(), Instant::now());
        Self {
            shared: shared.clone(),
            set_aside,
            replays,
            deferred,
            cursor: None,
            search_started_at,
            others_sought_at: search_started_at,
        }
    }
}

/// When to look in one table again. Each table has its own, so that waiting for room for the work
/// of one does not make us query the other more often.
struct Poll {
    backoff: Backoff,
    next_at: Instant,
}

impl Poll {
    fn new() -> Self {
        Self {
            backoff: Backoff::millis(20, LONGEST_POLL.as_millis() as u64),
            next_at: Instant::now(),
        }
    }

    fn is_due(&self) -> bool {
        self.next_at <= Instant::now()
    }

    /// `found_any` is None if there was no room, and so no query.
    fn note(&mut self, found_any: Option<bool>) {
        let wait = match found_any.map(|found_any| self.backoff.pace(found_any)) {
            Some(Pace::Again) => Duration::ZERO,
            Some(Pace::After(wait)) => wait,
            None => WHILE_FULL,
        };
        self.next_at = Instant::now() + wait;
    }
}

impl Task for Replays {
    const NAME: &'static str = "replays";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let has_moved = self.set_aside.run(db).await?;
        if self.replays.is_due() {
            let found_any = self.take_replays(db).await?;
            self.replays.note(found_any);
        }
        if has_moved || self.deferred.is_due() {
            let found_any = self.take_deferred(db).await?;
            self.deferred.note(found_any);
        }
        let next_at = self.replays.next_at.min(self.deferred.next_at);
        Ok(match next_at.checked_duration_since(Instant::now()) {
            Some(wait) if !has_moved => Pace::After(wait),
            _ => Pace::Again,
        })
    }
}

impl Replays {
    /// Returns whether any replay was due, or None if there was no room for one.
    async fn take_replays(&mut self, db: &mut Session) -> Result<Option<bool>, TaskError> {
        let Shared { settings, jobs, .. } = &*self.shared;
        let room = (2 * settings.concurrency).saturating_sub(jobs.replays());
        if room < settings.concurrency {
            return Ok(None);
        }
        if self.cursor.is_none() || self.search_started_at.elapsed() > RESTART_SEARCH_EVERY {
            (self.cursor, self.search_started_at) = (None, Instant::now());
        }
        let kinds: Vec<&str> = settings.handlers.keys().map(String::as_str).collect();
        let kinds = (!kinds.contains(&ANY_TYPE)).then_some(kinds.as_slice());
        let listens = settings.listens.queues().next().is_some();
        let (db, receiver) = (db.connection().await?, &settings.receiver);

        let due = errors::lease_replays(db, receiver, kinds, listens, self.cursor, room).await?;
        self.cursor = due.last().filter(|_| due.len() == room).map(|(replay, _)| replay.position);
        let mut found_any = false;
        for (replay, arrival) in due {
            let Some(mut message) = read_again(db, settings, &replay, arrival).await? else {
                continue;
            };
            found_any = true;
            // The stored headers are those of the first attempt that failed.
            message.envelope.attempt = replay.attempt;
            let source =
                Source::Replay { key: replay.record.key, failures: replay.record.failures };
            jobs.push(settings.job(message, source, JobSource::ErrorStore(replay.record)));
        }
        Ok(Some(found_any))
    }

    /// Takes messages that were set aside, of the types that are not well supplied already. Returns
    /// whether there were any, or None if there was no room to look for any.
    async fn take_deferred(&mut self, db: &mut Session) -> Result<Option<bool>, TaskError> {
        let Shared { settings, jobs, .. } = &*self.shared;
        let held = jobs.deferred_by_type();
        let shares = held.values().map(|(count, _)| (*count).min(2 * settings.concurrency));
        let room = (4 * settings.concurrency).saturating_sub(shares.sum());
        let room = room.min(settings.concurrency);
        let supplied = held.iter().filter(|(kind, held)| is_supplied(settings, kind, **held));
        let supplied = Vec::from_iter(supplied.map(|(kind, _)| kind.as_str()));
        // The other types are looked for at the usual pace, and these as soon as they have room.
        if room == 0 || !supplied.is_empty() && self.others_sought_at.elapsed() < LONGEST_POLL {
            return Ok(None);
        }
        let due =
            deferred::lease(db.connection().await?, &settings.receiver, &supplied, room).await?;
        let found_any = !due.is_empty();
        for (row, arrival) in due {
            let source = Source::Broker { redelivered: arrival.redelivered };
            let message = Incoming::read_stored(arrival, &settings.listens);
            let job = settings.job(message, source, JobSource::Deferred(row));
            jobs.push(if job.limits.is_batch { job.groupable() } else { job });
        }
        if !found_any && !supplied.is_empty() {
            self.others_sought_at = Instant::now();
            return Ok(None);
        }
        Ok(Some(found_any))
    }
}

/// Whether this many messages of a type, with this many bytes, keep all its handlers busy.
fn is_supplied(settings: &Settings, kind: &str, (count, bytes): (usize, usize)) -> bool {
    const MOST_BYTES: usize = 16 << 20;
    let batches = settings.limits(kind).filter(|limits| limits.is_batch && bytes < MOST_BYTES);
    let wanted = batches.map_or(0, |it| it.group * it.concurrency.min(settings.concurrency));
    count > wanted.max(settings.concurrency)
}

/// Reads a record's message under this consumer's configuration. If that gives it another identity,
/// the record is changed to match. Returns `None` if this consumer is not to replay it now.
async fn read_again(
    db: &mut PgConnection,
    settings: &Settings,
    replay: &Replay,
    arrival: Arrival,
) -> sqlx::Result<Option<Incoming>> {
    let mut message = Incoming::read_stored(arrival, &settings.listens);
    if message.defect.is_some() {
        return Ok(Some(message));
    }
    let Envelope { sender, id, fingerprint, .. } = message.envelope.clone();
    let has_handler = settings.handler_for(&fingerprint.kind).is_some();
    if replay.identity == Some((sender, id, fingerprint)) {
        return Ok(has_handler.then_some(message));
    }
    match identities::change(db, &settings.receiver, replay, &message.envelope).await {
        Ok(Change::Made) => {}
        Ok(Change::NotNow) => return Ok(None),
        Ok(Change::Duplicate(key)) => {
            let error = format!(
                "as it is read now, this is a copy of the open record {key}; settle that one first"
            );
            message.defect = Some(Defect { reason: Reason::Conflict, error });
        }
        Err(error) => message.defect = Some(store::unreadable_row(error)?),
    }
    Ok(Some(message))
}
