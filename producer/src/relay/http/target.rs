//! A destination that the relay calls and waits for: a URL, or a function.
//!
//! Either takes an [`Outbound`] and gives an [`Answer`], both of which are plain data. Everything
//! else is the same for them: the attempt log, the lease, the budget and the replay rules.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::http::template::Subject;
use onceward_protocol::policy::{self, DestinationKind, Replay, check_span};
use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::DeliveryEvent;
use onceward_runtime::app::App;
use onceward_runtime::trace::TraceContext;

use super::endpoint::Endpoint;
use super::function;
use super::lease::Lease;
use crate::store::attempts::{Attempt, Via};
use crate::store::terms::{FUNCTION_PREFIX, Setup};
use crate::store::transitions::AttemptReport;
use crate::{Call, Step};

pub(crate) struct Target {
    /// The destination's name, which holds no secret.
    pub(crate) name: String,
    pub(crate) kind: DestinationKind,
    pub(crate) setup: Setup,
    /// How many attempts and checks one relay has open at a time.
    pub(super) concurrency: usize,
    callee: Callee,
}

enum Callee {
    Url(Box<Endpoint>),
    Function(Call),
}

/// One attempt, as its destination gets it.
pub(crate) struct Outbound {
    pub(crate) subject: Subject,
    pub(crate) number: i32,
    pub(crate) content_type: String,
    pub(crate) payload: Vec<u8>,
    /// How much of the lease was left when the attempt began.
    pub(crate) time_left: Duration,
    pub(super) trace: Option<TraceContext>,
}

/// What came of an attempt or a check.
pub(crate) struct Answer {
    pub(super) event: DeliveryEvent,
    /// See [`AttemptReport::detail`].
    pub(super) detail: String,
    /// See [`AttemptReport::error`].
    pub(super) error: Option<String>,
    pub(super) result: Option<StoredResult>,
    /// False if the relay did not even try the destination.
    pub(super) was_tried: bool,
}

impl Answer {
    pub(super) fn new(event: DeliveryEvent, detail: String) -> Self {
        Self { event, detail, error: None, result: None, was_tried: true }
    }

    pub(super) fn not_sent(event: DeliveryEvent, why: String) -> Self {
        Self { was_tried: false, ..Self::new(event, format!("not sent, because {why}")) }
    }

    pub(super) fn report(self, attempt: i32, via: Via) -> AttemptReport {
        let Self { event, detail, error, result, .. } = self;
        AttemptReport { error, result, ..AttemptReport::new(attempt, via, event, Some(detail)) }
    }
}

impl Target {
    /// The URL or function of a step, if it has one.
    pub(crate) fn of(
        step_name: &str,
        step: &Step,
        concurrency: usize,
    ) -> Result<Option<Self>, String> {
        let (replay, can_be_checked) = match (&step.http, &step.call) {
            (None, None) => return Ok(None),
            (Some(http), None) => (http.replay, http.status_url.is_some()),
            (None, Some(call)) => (call.replay, call.status.is_some()),
            (Some(_), Some(_)) => {
                return Err(
                    "a step has a URL or a function, but not both; use two types".to_owned()
                );
            }
        };
        check_replay(replay, step.timeout)?;
        let (name, setup, callee) = match (&step.http, &step.call) {
            (Some(http), _) => {
                let (endpoint, setup) = Endpoint::new(http, step.timeout, concurrency)?;
                (endpoint.label().to_owned(), setup, Callee::Url(Box::new(endpoint)))
            }
            (_, Some(call)) if can_be_checked || !matches!(replay, Replay::IfAbsent { .. }) => {
                let name = format!("{FUNCTION_PREFIX}{step_name}");
                (name, Setup::default(), Callee::Function(call.clone()))
            }
            _ => return Err("Call::if_absent needs a function for Call::status".to_owned()),
        };
        let kind = DestinationKind::Http { replay, status_url: can_be_checked };
        Ok(Some(Self { name, kind, setup, concurrency, callee }))
    }

    /// The app that has the function, if it is in one.
    pub(super) fn app(&self) -> Option<&App> {
        match &self.callee {
            Callee::Function(call) => call.app.as_ref(),
            Callee::Url(_) => None,
        }
    }

    /// Makes an attempt that is in the log, and gives it up when its lease ends.
    pub(super) async fn attempt(&self, attempt: Attempt, lease: Lease) -> Answer {
        let Some(time_left) = lease.remaining() else {
            let why = "the relay was held up until its lease had ended".to_owned();
            return Answer::not_sent(DeliveryEvent::NeverArrived, why);
        };
        let Attempt { number, envelope, content, .. } = attempt;
        let headers =
            content.headers().map(|(name, value)| (name.clone(), value.clone())).collect();
        let (sender, id, kind) = (envelope.sender, envelope.id, envelope.fingerprint.kind);
        let outbound = Outbound {
            subject: Subject { sender, id, kind, headers },
            number,
            time_left,
            trace: content.trace(),
            content_type: content.content_type,
            payload: content.payload,
        };
        match &self.callee {
            Callee::Url(endpoint) => endpoint.attempt(outbound, lease).await,
            Callee::Function(call) => function::attempt(call, &self.name, outbound, lease).await,
        }
    }

    /// Asks what became of an operation. `now` is the database's time, from before the question.
    pub(super) async fn check(&self, subject: Subject, now: Time, lease: Lease) -> Answer {
        match &self.callee {
            Callee::Url(endpoint) => endpoint.check(&subject, now, lease).await,
            Callee::Function(call) => function::check(call, subject, now, lease).await,
        }
    }
}

fn check_replay(replay: Replay, timeout: Duration) -> Result<(), String> {
    match replay {
        Replay::IfAbsent { settle } if settle > policy::LONGEST => check_span("settle", settle),
        Replay::Idempotent { dedup_window } if dedup_window <= timeout => {
            Err("dedup_window must be longer than timeout, or no replay could arrive within it"
                .to_owned())
        }
        _ => Ok(()),
    }
}
