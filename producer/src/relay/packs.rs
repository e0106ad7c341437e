//! Knows to which receivers this relay can send packs.
//!
//! A receiver's wish for packs is in the database. But packs go to a queue of their own, which this
//! relay's broker account may not be allowed to write to. So the relay first sends an empty pack,
//! and sends operations that way only once the broker has confirmed it.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use onceward_broker::{Outgoing, PublishResult};
use onceward_protocol::names;
use onceward_protocol::pack::{self, Member};

/// How long operations travel alone after the broker has turned a pack away.
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
enum Path {
    /// The receiver wants packs, and the broker has not been tried yet.
    Wanted,
    Open,
    ClosedAt(Instant),
}

/// The state of the way to each receiver's queue of packs.
#[derive(Default)]
pub(super) struct PackPaths(Mutex<HashMap<String, Path>>);

impl PackPaths {
    /// Whether packs can go to this receiver. Asking also notes that they are wanted.
    pub(super) fn is_open(&self, receiver: &str) -> bool {
        matches!(self.wanted(receiver), Path::Open)
    }

    /// Whether the broker has turned the latest pack for this receiver away. Asking also notes that
    /// the way is needed.
    pub(super) fn is_closed(&self, receiver: &str) -> bool {
        matches!(self.wanted(receiver), Path::ClosedAt(_))
    }

    fn wanted(&self, receiver: &str) -> Path {
        *self.lock().entry(receiver.to_owned()).or_insert(Path::Wanted)
    }

    /// The receivers to which an empty pack should be sent now.
    pub(super) fn to_try(&self) -> Vec<String> {
        let is_due = |path: &Path| match path {
            Path::Wanted => true,
            Path::Open => false,
            Path::ClosedAt(at) => at.elapsed() >= TRY_AGAIN_AFTER,
        };
        self.lock().iter().filter(|(_, path)| is_due(path)).map(|(name, _)| name.clone()).collect()
    }

    /// Notes what the broker did with a pack. None means that the connection was lost.
    pub(super) fn record(&self, receiver: &str, result: Option<&PublishResult>) {
        let (path, why) = match result {
            Some(PublishResult::Confirmed) => (Path::Open, None),
            // The connection is in trouble, so the way is tried again once that is over.
            Some(PublishResult::Unknown(_)) | None => (Path::Wanted, None),
            Some(PublishResult::NeverArrived(why) | PublishResult::Refused(why)) => {
                (Path::ClosedAt(Instant::now()), Some(why))
            }
        };
        let before = self.lock().insert(receiver.to_owned(), path);
        if let Some(why) = why.filter(|_| !matches!(before, Some(Path::ClosedAt(_)))) {
            tracing::info!(
                receiver,
                why,
                "RabbitMQ did not take a pack, so operations travel alone for now, which is slower"
            );
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Path>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The message that carries these members to a receiver.
pub(super) fn message(sender: &str, receiver: &str, members: &[Member]) -> Outgoing {
    let (properties, body) = pack::write(sender, members);
    Outgoing {
        exchange: names::packs(receiver),
        routing_key: pack::TYPE.to_owned(),
        properties,
        body,
    }
}
