//! What the tasks of one consumer share: its checked configuration, its jobs and its meters.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use onceward_protocol::admission::Source;
use onceward_protocol::listen::Listens;
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::policy::{Retry, Windows};

use crate::Receive;
use crate::executor::LastingErrors;
use crate::handler::ErasedHandler;
use crate::jobs::{JobSource, Jobs, NewJob};
use crate::message::Incoming;
use crate::middleware::Chain;
use crate::scheduler::Limits;
use crate::telemetry::Meters;

/// The size of a batch whose terms give none.
const DEFAULT_BATCH_SIZE: usize = 256;

/// The handler for one type, and its terms.
pub(crate) struct HandlerConfig {
    pub(crate) kind: String,
    pub(crate) handler: ErasedHandler,
    pub(crate) terms: Receive,
    pub(crate) limits: Limits,
    /// Set once the handler has enqueued something in a group. From then on the database is told
    /// the cause before each member, which costs a round trip that other handlers are spared.
    pub(crate) enqueues: AtomicBool,
    /// Set once a deferred trigger has enqueued in a group. From then on each message runs alone.
    pub(crate) enqueues_at_commit: AtomicBool,
    pub(crate) lasting_errors: LastingErrors,
}

impl HandlerConfig {
    /// `index` tells this handler from the consumer's others.
    pub(crate) fn new(index: usize, kind: String, handler: ErasedHandler, terms: Receive) -> Self {
        let is_batch = matches!(handler, ErasedHandler::Batch(_));
        let group = terms.group.unwrap_or(if is_batch { DEFAULT_BATCH_SIZE } else { 1 });
        let concurrency = terms.concurrency.unwrap_or(usize::MAX);
        let limits = Limits { handler: index, type_hash: 0, group, is_batch, concurrency };
        let (enqueues, enqueues_at_commit, lasting_errors) = Default::default();
        Self { kind, handler, terms, limits, enqueues, enqueues_at_commit, lasting_errors }
    }
}

/// A consumer's configuration, after it has been checked.
pub(crate) struct Settings {
    pub(crate) receiver: String,
    pub(crate) handlers: BTreeMap<String, Arc<HandlerConfig>>,
    pub(crate) middleware: Chain,
    /// The names of the headers that follow-ups inherit.
    pub(crate) propagated: Vec<String>,
    pub(crate) listens: Listens,
    pub(crate) own_queue: bool,
    pub(crate) concurrency: usize,
    pub(crate) handler_timeout: Duration,
    pub(crate) windows: Windows,
}

impl Settings {
    /// How many queues feed the handlers. The service's own count as one.
    pub(crate) fn queues(&self) -> usize {
        usize::from(self.own_queue) + self.listens.queues().count()
    }

    pub(crate) fn handler_for(&self, kind: &str) -> Option<&Arc<HandlerConfig>> {
        self.handlers.get(kind).or_else(|| self.handlers.get(ANY_TYPE))
    }

    /// How the messages of a type may run, if it has a handler. With one executor, the types under `*`
    /// share a queue, so that their messages run in the order in which they arrived.
    pub(crate) fn limits(&self, kind: &str) -> Option<Limits> {
        let config = self.handler_for(kind)?;
        let type_hash = match config.kind == ANY_TYPE && self.concurrency > 1 {
            true => BuildHasherDefault::<DefaultHasher>::new().hash_one(kind),
            false => 0,
        };
        Some(Limits { type_hash, ..config.limits })
    }

    /// A job that runs this message in a transaction of its own.
    pub(crate) fn job(&self, message: Incoming, source: Source, origin: JobSource) -> NewJob {
        let limits = self.limits(&message.envelope.fingerprint.kind);
        let limits = limits.filter(|_| message.defect.is_none()).unwrap_or(Limits::UNHANDLED);
        NewJob { message, source, origin, limits, is_groupable: false }
    }

    /// How this consumer retries a type, if it owns that type's retries.
    pub(crate) fn retry(&self, kind: &str) -> Option<&Retry> {
        self.handler_for(kind)?.terms.retry.as_ref()
    }
}

/// What the tasks of one consumer share.
pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) jobs: Jobs,
    pub(crate) meters: Meters,
    /// Cleared if the broker does not let this consumer read its queue of packs.
    pub(crate) reads_packs: AtomicBool,
}

impl Shared {
    pub(crate) fn new(settings: Settings) -> Arc<Self> {
        let has_several_types =
            settings.handlers.len() > 1 || settings.handlers.contains_key(ANY_TYPE);
        let jobs = Jobs::new(settings.concurrency, has_several_types);
        let (meters, reads_packs) = (Meters::new(&settings.receiver), settings.own_queue.into());
        Arc::new(Self { meters, jobs, reads_packs, settings })
    }
}
