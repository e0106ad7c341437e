//! Makes jobs of the error records that are due to be replayed, and of the messages whose pause has
//! ended. It takes a small batch at a time, so that live traffic keeps its share of the executors.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::admission::Source;
use onceward_protocol::envelope::{Defect, Envelope};
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::Reason;
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError};
use sqlx::PgConnection;

use crate::jobs::JobSource;
use crate::message::Incoming;
use crate::shared::{Settings, Shared};
use crate::store::errors::{Replay, ReplayCursor};
use crate::store::identities::{self, Change};
use crate::store::{self, deferred, errors};

/// How often a search goes back to the earliest due record while it keeps finding later ones.
const RESTART_SEARCH_EVERY: Duration = Duration::from_secs(5);

pub(crate) struct Replays {
    shared: Arc<Shared>,
    poll: Backoff,
    /// Where the last batch ended. The next one goes on from there, so that it does not read again
    /// all the due records that it cannot take, such as those of a paused type.
    cursor: Option<ReplayCursor>,
    search_started_at: Instant,
}

impl Replays {
    pub(crate) fn new(shared: &Arc<Shared>) -> Self {
        let (poll, search_started_at) = (Backoff::millis(20, 250), Instant::now());
        Self { shared: shared.clone(), poll, cursor: None, search_started_at }
    }
}

impl Task for Replays {
    const NAME: &'static str = "replays";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let Shared { settings, jobs, .. } = &*self.shared;
        let room = (2 * settings.concurrency).saturating_sub(jobs.leased());
        if room < settings.concurrency {
            return Ok(Pace::After(Duration::from_millis(5)));
        }
        if self.cursor.is_none() || self.search_started_at.elapsed() > RESTART_SEARCH_EVERY {
            (self.cursor, self.search_started_at) = (None, Instant::now());
        }
        let kinds: Vec<&str> = settings.handlers.keys().map(String::as_str).collect();
        let kinds = (!kinds.contains(&ANY_TYPE)).then_some(kinds.as_slice());
        let listens = settings.listens.queues().next().is_some();
        let (db, receiver) = (db.connection().await?, &settings.receiver);

        let due = errors::lease_replays(db, receiver, kinds, listens, self.cursor, room).await?;
        let room_left = room - due.len();
        self.cursor = due.last().filter(|_| room_left == 0).map(|(replay, _)| replay.position);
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
            jobs.push(message, source, JobSource::ErrorStore(replay.record), None);
        }
        for (row, arrival) in deferred::lease(db, receiver, room_left).await? {
            found_any = true;
            let source = Source::Broker { redelivered: arrival.redelivered };
            let message = Incoming::read_stored(arrival, &settings.listens);
            jobs.push(message, source, JobSource::Deferred(row), None);
        }
        Ok(self.poll.pace(found_any))
    }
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
