//! What the tasks of one consumer share: its checked configuration, its jobs and its meters.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use onceward_protocol::listen::Listens;
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::policy::{Retry, Windows};

use crate::Receive;
use crate::executor::LastingErrors;
use crate::handler::ErasedHandler;
use crate::jobs::Jobs;
use crate::scheduler::Grouping;
use crate::telemetry::Meters;

/// The size of a batch whose terms give none.
const DEFAULT_BATCH_SIZE: usize = 256;

/// The handler for one type, and its terms.
pub(crate) struct HandlerConfig {
    pub(crate) kind: String,
    pub(crate) handler: ErasedHandler,
    pub(crate) terms: Receive,
    pub(crate) grouping: Grouping,
    /// Set once the handler has enqueued something in a group. From then on the database is told
    /// the cause before each member, which costs a round trip that other handlers are spared.
    pub(crate) enqueues: AtomicBool,
    pub(crate) lasting_errors: LastingErrors,
}

impl HandlerConfig {
    /// `index` tells this handler from the consumer's others.
    pub(crate) fn new(index: usize, kind: String, handler: ErasedHandler, terms: Receive) -> Self {
        let is_batch = matches!(handler, ErasedHandler::Batch(_));
        let max_size = terms.group.unwrap_or(if is_batch { DEFAULT_BATCH_SIZE } else { 1 });
        let grouping = Grouping { handler: index, max_size, is_batch };
        let lasting_errors = LastingErrors::default();
        Self { kind, handler, terms, grouping, enqueues: false.into(), lasting_errors }
    }
}

/// A consumer's configuration, after it has been checked.
pub(crate) struct Settings {
    pub(crate) receiver: String,
    pub(crate) handlers: BTreeMap<String, Arc<HandlerConfig>>,
    pub(crate) listens: Listens,
    pub(crate) own_queue: bool,
    pub(crate) concurrency: usize,
    pub(crate) handler_timeout: Duration,
    pub(crate) windows: Windows,
}

impl Settings {
    pub(crate) fn handler_for(&self, kind: &str) -> Option<&Arc<HandlerConfig>> {
        self.handlers.get(kind).or_else(|| self.handlers.get(ANY_TYPE))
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
}

impl Shared {
    pub(crate) fn new(settings: Settings) -> Arc<Self> {
        Arc::new(Self { meters: Meters::new(&settings.receiver), jobs: Jobs::default(), settings })
    }
}
