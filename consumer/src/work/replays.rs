//! Takes records that are marked for replay, and messages whose pause has ended, and hands them to
//! the workers like any delivery. A small batch at a time, so that live traffic keeps its share.

use std::sync::Arc;
use std::time::Duration;

use onceward_protocol::admission::Source;
use onceward_protocol::names::ANY_TYPE;
use onceward_runtime::{Backoff, Pace, Pass, Session, Trouble};

use super::Shared;
use super::job::Holder;
use crate::message::Incoming;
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

impl Pass for Replays {
    const NAME: &'static str = "replays";

    async fn pass(&mut self, db: &mut Session) -> Result<Pace, Trouble> {
        let Shared { settings, jobs, .. } = &*self.shared;
        let room = (2 * settings.concurrency).saturating_sub(jobs.replays_in_hand());
        if room < settings.concurrency {
            return Ok(Pace::After(Duration::from_millis(5)));
        }
        let kinds: Vec<&str> = settings.steps.keys().map(String::as_str).collect();
        let kinds = (!kinds.contains(&ANY_TYPE)).then_some(kinds.as_slice());
        let db = db.connection().await?;
        let due = errors::take_replays(db, &settings.receiver, kinds, room).await?;
        let resumed = deferred::take(db, &settings.receiver, room - due.len()).await?;
        let found_any = !due.is_empty() || !resumed.is_empty();
        for (key, arrival) in resumed {
            let source = Source::Broker { redelivered: arrival.redelivered };
            jobs.push(Incoming::read(arrival), source, Holder::Deferred(key));
        }
        for replay in due {
            let mut message = Incoming::read(replay.arrival);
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
