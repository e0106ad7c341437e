//! Takes records that are marked for replay, and messages whose pause has ended, and hands them to
//! the workers like any delivery. A small batch at a time, so that live traffic keeps its share.

use std::sync::Arc;
use std::time::Duration;

use onceward_protocol::admission::Source;
use onceward_protocol::envelope::{Defect, Envelope};
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::Reason;
use onceward_runtime::{Backoff, Pace, Session, Task, TaskError};
use sqlx::PgConnection;

use super::job::Holder;
use super::{Settings, Shared};
use crate::message::Incoming;
use crate::store::errors::Replay;
use crate::store::identities::{self, Change};
use crate::store::{deferred, errors};

pub(super) struct Replays {
    shared: Arc<Shared>,
    poll: Backoff,
}

impl Replays {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), poll: Backoff::millis(20, 250) }
    }
}

impl Task for Replays {
    const NAME: &'static str = "replays";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let Shared { settings, jobs, .. } = &*self.shared;
        let room = (2 * settings.concurrency).saturating_sub(jobs.replays_in_hand());
        if room < settings.concurrency {
            return Ok(Pace::After(Duration::from_millis(5)));
        }
        let kinds: Vec<&str> = settings.steps.keys().map(String::as_str).collect();
        let kinds = (!kinds.contains(&ANY_TYPE)).then_some(kinds.as_slice());
        let db = db.connection().await?;
        let listens = settings.listens.queues().next().is_some();
        let due = errors::take_replays(db, &settings.receiver, kinds, listens, room).await?;
        let resumed = deferred::take(db, &settings.receiver, room - due.len()).await?;
        let mut found_any = !resumed.is_empty();
        for (key, arrival) in resumed {
            let source = Source::Broker { redelivered: arrival.redelivered };
            jobs.push(Incoming::read(arrival, &settings.listens), source, Holder::Deferred(key));
        }
        for (replay, arrival) in due {
            let Some(mut message) = read_afresh(db, settings, &replay, arrival).await? else {
                continue;
            };
            found_any = true;
            // The stored headers are those of the first attempt to fail.
            message.envelope.attempt = replay.attempt;
            jobs.push(
                message,
                Source::Replay { key: replay.key, failures: replay.failures },
                Holder::ErrorStore,
            );
        }
        Ok(self.poll.pace(found_any))
    }
}

/// Reads a record's message under today's configuration, and files the record accordingly. None if
/// it is not for this consumer to replay now.
async fn read_afresh(
    db: &mut PgConnection,
    settings: &Settings,
    replay: &Replay,
    arrival: Arrival,
) -> sqlx::Result<Option<Incoming>> {
    let mut message = Incoming::read(arrival, &settings.listens);
    if message.defect.is_some() {
        return Ok(Some(message));
    }
    let Envelope { sender, id, fingerprint, .. } = message.envelope.clone();
    let has_handler = settings.step(&fingerprint.kind).is_some();
    if replay.identity == Some((sender, id, fingerprint)) {
        return Ok(has_handler.then_some(message));
    }
    match identities::change(db, &settings.receiver, replay, &message.envelope).await? {
        Change::Made => {}
        Change::NotNow => return Ok(None),
        Change::Twin(key) => {
            let error = format!(
                "as it is read now, this is a copy of the open record {key}; settle that one first"
            );
            message.defect = Some(Defect { reason: Reason::Conflict, error });
        }
    }
    Ok(Some(message))
}
