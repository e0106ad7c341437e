//! A third party's HTTP API, and the relay's calls to it. This models `producer/src/relay/http`.
//!
//! The endpoint keeps only the promise that the replay rule relies on. It deduplicates only under
//! `idempotent`, and forgets a key as soon as it may. A request reaches it within the lease under
//! `idempotent`, up to `settle` later under `if_absent`, and at any time under `never`.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::http::{Meaning, ResponseHead};
use onceward_protocol::policy::{DestinationKind, Replay};
use onceward_protocol::rule::DeliveryEvent;

use super::{Event, Pid, World};
use crate::history::{Occurrence, Op, RunBy};
use crate::scenario::Fault;

const UNKNOWN: DeliveryEvent = DeliveryEvent::Unknown { retry_after: None };

pub(super) struct Endpoint {
    pub(super) keys: Vec<Key>,
    down_until: Time,
}

#[derive(Clone, Default)]
pub(super) struct Key {
    /// How many attempts have been logged, and have been neither answered nor lost yet.
    pub(super) open_requests: u32,
    in_progress: u32,
    is_applied: bool,
    /// The status that a repeat gets, and until when.
    remembered: Option<(u16, Time)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    op: Op,
    attempt: i32,
    /// The relay that waits for the response, or `None` if the response will not reach it.
    caller: Option<Pid>,
    arrives_at: Time,
    takes: Duration,
}

impl Endpoint {
    pub(super) fn new(operations: usize) -> Self {
        Self { keys: vec![Key::default(); operations], down_until: Time::UNIX_EPOCH }
    }
}

/// What a function answers that calls this API through an SDK. It knows which errors come before
/// any effect, and takes every error that it does not recognise for unknown.
fn as_function_answers(status: u16) -> Meaning {
    match status {
        201 => Meaning::Completed,
        400 | 402 | 422 => Meaning::Rejected,
        401 | 403 | 404 => Meaning::Refused,
        423 | 499 => Meaning::NotApplied,
        _ => Meaning::Unknown,
    }
}

impl World<'_> {
    fn replay_rule(&self) -> Replay {
        let DestinationKind::Http { replay, .. } = self.scenario.policy.destination_kind else {
            unreachable!()
        };
        replay
    }

    pub(super) fn write(&mut self, relay: Pid, op: Op, attempt: i32, lease_end: Time) {
        if self.now >= lease_end || self.inject(Fault::NeverArrived) {
            self.endpoint.keys[op].open_requests -= 1;
            return self.soon(Some(relay), Event::Answer(op, attempt, DeliveryEvent::NeverArrived));
        }
        let bound = match self.replay_rule() {
            Replay::Never => Time::MAX_UTC,
            Replay::Idempotent { .. } => lease_end,
            Replay::IfAbsent { settle } => lease_end + settle,
        };
        let arrives_at = self.delayed_by(Fault::Late).min(bound - Duration::from_nanos(1));
        let takes = (self.delayed_by(Fault::SlowHandler) - self.now).to_std().unwrap();
        let is_cut = self.inject(Fault::Lost);
        let caller = Some(relay).filter(|_| !is_cut && arrives_at + takes < lease_end);
        if caller.is_none() {
            let noticed_at = if is_cut { self.much_later().min(lease_end) } else { lease_end };
            self.at(noticed_at, Some(relay), Event::Answer(op, attempt, UNKNOWN));
        }
        if is_cut && self.rng.bool() {
            self.endpoint.keys[op].open_requests -= 1;
        } else {
            let request = Request { op, attempt, caller, arrives_at, takes };
            self.at(arrives_at, None, Event::Arrive(request));
        }
    }

    fn delayed_by(&mut self, fault: Fault) -> Time {
        if self.inject(fault) { self.much_later() } else { self.in_millis(1..=40) }
    }

    pub(super) fn arrive(&mut self, request: Request) {
        let Key { in_progress, remembered, is_applied, .. } = self.endpoint.keys[request.op];
        let deduplicates = matches!(self.replay_rule(), Replay::Idempotent { .. });
        if self.inject(Fault::EndpointDown) {
            self.endpoint.down_until = self.much_later();
        }
        if self.now < self.endpoint.down_until {
            self.respond(request, &[499, 503]);
        } else if self.inject(Fault::Refused) {
            // A gateway may find fault with a repeat, such as a token that has now been used.
            self.respond(
                request,
                if is_applied { &[400, 403] } else { &[301, 401, 404, 415, 421] },
            );
        } else if self.inject(Fault::TransientFailure) {
            self.respond(request, &[408, 423, 429, 499, 503]);
        } else if deduplicates && in_progress > 0 {
            self.respond(request, &[409, 422]);
        } else if let Some((status, _)) = remembered.filter(|(_, until)| self.now <= *until) {
            let is_marked = self.rng.bool();
            self.respond_with(request, status, is_marked);
        } else {
            self.endpoint.keys[request.op].in_progress += 1;
            self.at(self.now + request.takes, None, Event::Serve(request));
        }
    }

    pub(super) fn serve(&mut self, request: Request) {
        let Request { op, attempt, arrives_at, .. } = request;
        let is_rejected = self.inject(Fault::Rejection);
        let (status, occurrence) = match is_rejected {
            true => (if self.rng.bool() { 402 } else { 422 }, Occurrence::Rejected),
            false => (201, Occurrence::Applied(RunBy::Attempt(attempt))),
        };
        self.happen(op, occurrence);
        if let Replay::Idempotent { dedup_window } = self.replay_rule() {
            self.endpoint.keys[op].remembered = Some((status, arrives_at + dedup_window));
        }
        self.endpoint.keys[op].in_progress -= 1;
        self.endpoint.keys[op].is_applied |= !is_rejected;
        match !is_rejected && self.inject(Fault::ErrorAfterEffect) {
            true => self.respond(request, &[302, 303, 408, 409, 429, 500, 502, 503, 504]),
            false => self.respond(request, &[status]),
        }
    }

    /// Answers with one of the given statuses.
    fn respond(&mut self, request: Request, statuses: &[u16]) {
        let status = statuses[self.rng.usize(..statuses.len())];
        self.respond_with(request, status, false);
    }

    fn respond_with(&mut self, request: Request, status: u16, is_replayed: bool) {
        let Request { op, attempt, caller, .. } = request;
        self.endpoint.keys[op].open_requests -= 1;
        let retry_after = self.rng.bool().then(|| Duration::from_secs(self.rng.u64(..90)));
        if caller.is_some() {
            let head = ResponseHead { status, retry_after, is_replayed };
            let event = match self.scenario.is_function {
                true => head.event_for(as_function_answers(status)),
                false => head.attempt_event(),
            };
            self.soon(caller, Event::Answer(op, attempt, event));
        }
    }

    pub(super) fn ask(&mut self, relay: Pid, op: Op, attempt: i32, as_of: Time) {
        let status = match self.endpoint.keys[op] {
            Key { is_applied: true, .. } => 200,
            Key { in_progress: 1.., .. } => 202,
            _ => 404,
        };
        let status = if self.inject(Fault::Lost) { 503 } else { status };
        let head = ResponseHead { status, retry_after: None, is_replayed: false };
        let answered_at = self.delayed_by(Fault::Late);
        self.at(answered_at, Some(relay), Event::Report(op, attempt, head.check_event(as_of)));
    }
}
