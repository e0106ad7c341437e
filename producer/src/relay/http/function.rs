//! Calls a function destination, and turns what it returns into an answer.
//!
//! A function's own error text may quote the payload. So it never goes into the attempt log, and is
//! kept only on the delivery, where an erasure reaches it.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use onceward_protocol::http::template::Subject;
use onceward_protocol::rule::DeliveryEvent;
use onceward_protocol::{Time, text};
use onceward_runtime::trace;
use tracing::Instrument;

use super::lease::Lease;
use super::target::{Answer, Outbound};
use crate::call::{Call, Check, Effect, Finding};

const UNKNOWN: DeliveryEvent = DeliveryEvent::Unknown { retry_after: None };

pub(super) async fn attempt(call: &Call, name: &str, outbound: Outbound, lease: Lease) -> Answer {
    let span = tracing::info_span!(
        target: "onceward::span",
        parent: None,
        "call",
        otel.name = name,
        onceward.id = outbound.subject.id,
        onceward.attempt = outbound.number,
    );
    trace::continue_in(&span, outbound.trace.clone());
    let called = run(lease, async { (call.function)(outbound).await }).instrument(span).await;
    let Effect { event, result, error } = match called {
        Ok(Ok(effect)) => effect,
        Ok(Err(problem)) => {
            let why = "the payload is not the JSON that the function takes";
            let answer = Answer::not_sent(DeliveryEvent::Refused, why.to_owned());
            let error = Some(text::error(&format!("{}: {problem}", answer.detail)));
            return Answer { error, ..answer };
        }
        Err(answer) => return answer,
    };
    let said = match event {
        DeliveryEvent::Completed => "applied",
        // Only an app's function says this, when no process could take the attempt.
        DeliveryEvent::NeverArrived => return Answer::not_sent(event, error.unwrap_or_default()),
        event => event.into(),
    };
    let error = error.as_deref().map(text::error);
    Answer { result, error, ..Answer::new(event, format!("the function answered {said}")) }
}

pub(super) async fn check(call: &Call, subject: Subject, now: Time, lease: Lease) -> Answer {
    let Some(status) = &call.status else {
        return Answer::not_sent(UNKNOWN, "there is no status function".to_owned());
    };
    let answer = |event, said| Answer::new(event, format!("the status function answered {said}"));
    match run(lease, async { status(Check(subject)).await }).await.map(|status| status.0) {
        Ok(Finding::Applied(result)) => {
            Answer { result, ..answer(DeliveryEvent::Completed, "applied") }
        }
        Ok(Finding::InProgress) => answer(DeliveryEvent::InProgress, "in_progress"),
        Ok(Finding::Absent) => answer(DeliveryEvent::Absent { as_of: now }, "absent"),
        Ok(Finding::Unknown(error)) => {
            Answer { error: Some(text::error(&error)), ..answer(UNKNOWN, "unknown") }
        }
        Err(answer) => answer,
    }
}

/// Runs the user's code until the lease ends. It may have done anything before a timeout or a panic,
/// so both leave the outcome unknown.
async fn run<T>(lease: Lease, code: impl Future<Output = T>) -> Result<T, Answer> {
    match lease.run(AssertUnwindSafe(code).catch_unwind()).await {
        Some(Ok(returned)) => Ok(returned),
        Some(Err(panic)) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied());
            let error = message.map(|it| text::error(&format!("the function panicked: {it}")));
            Err(Answer { error, ..Answer::new(UNKNOWN, "the function panicked".to_owned()) })
        }
        None => Err(Answer::new(UNKNOWN, "the function timed out".to_owned())),
    }
}
