//! Function destinations that are in an app, for `onceward relay`. Unstable: it may change in any
//! release.
//!
//! Each is an ordinary [`Call`], whose Rust function passes the attempt to one of the app's processes.
//! When the relay drops that function at the end of the lease, the process is killed with it.

use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use onceward_protocol::http::template::Subject;
use onceward_protocol::identity::message_id;
use onceward_protocol::policy::Replay;
use onceward_protocol::rule::DeliveryEvent;
use onceward_runtime::Health;
use onceward_runtime::app::{Announcement, App, Running};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sqlx::PgPool;

use crate::relay::http::Outbound;
use crate::{Attempt, Call, Check, Effect, StartError, Status, Step};

#[derive(Deserialize)]
struct Answer<K> {
    answer: K,
    result: Option<Box<RawValue>>,
    error: Option<String>,
    wait_ms: Option<u64>,
    #[serde(default)]
    conclusive: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum EffectKind {
    Applied,
    Rejected,
    NotApplied,
    Refused,
    Unknown,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StatusKind {
    Applied,
    InProgress,
    Absent,
    Unknown,
}

const NO_CAUSE: &str = "the app gave no cause";

/// A destination that is the app's function for the step's type. All the steps of one relay must
/// have the same app.
pub fn call(app: &App) -> Call {
    let (for_attempts, for_checks) = (app.clone(), app.clone());
    let call = Call::raw(move |it: Attempt<()>| attempt(for_attempts, it.outbound));
    Call { app: Some(app.clone()), ..call.status(move |it: Check| check(for_checks, it.0)) }
}

/// The app that these steps call, if any does.
pub(crate) fn of(steps: &[(String, Step)]) -> Option<App> {
    steps.iter().find_map(|(_, step)| step.call.as_ref()?.app.clone())
}

/// Starts the app, and fits the steps that call it to what it announces. Returns None if `shutdown`
/// resolves first.
pub(crate) async fn start(
    app: App,
    steps: &mut [(String, Step)],
    pool: &PgPool,
    health: &Health,
    shutdown: impl Future,
) -> Result<Option<Running>, StartError> {
    let Some(running) = app.start(pool, health, "starting relay", None, shutdown).await? else {
        return Ok(None);
    };
    let Announcement { destinations, status_functions, .. } = &running.announcement;
    for (kind, step) in steps {
        let Some(call) = step.call.as_mut().filter(|call| call.app.is_some()) else { continue };
        let mistake = |what: String| Err(StartError::Config(format!("send.{kind:?}: {what}")));
        if !Announcement::covers(destinations, kind) {
            return mistake(format!(
                "the app has no destination for that type; it has {destinations:?}"
            ));
        }
        if !Announcement::covers(status_functions, kind) {
            if matches!(call.replay, Replay::IfAbsent { .. }) {
                return mistake("replay = \"if_absent\" needs a status function in the app".into());
            }
            call.status = None;
        }
    }
    Ok(Some(running))
}

async fn attempt(app: App, outbound: Outbound) -> Effect {
    let Outbound { subject, number, content_type, payload, time_left, .. } = outbound;
    let asked = Instant::now();
    // The process that was free for this attempt may have died since. If no other takes the attempt
    // in time, it has certainly had no effect, and uses up none of the budget.
    let mut process = match app.take(time_left / 2).await {
        Ok(Some(process)) => process,
        missed => {
            let why = missed.err().unwrap_or_else(|| "no process of the app was ready".to_owned());
            return Effect { event: DeliveryEvent::NeverArrived, result: None, error: Some(why) };
        }
    };
    let mut request = request("call", &subject);
    request["attempt"] = number.into();
    request["content_type"] = content_type.into();
    request["body"] = BASE64_STANDARD.encode(payload).into();
    request["timeout_ms"] = json!(time_left.saturating_sub(asked.elapsed()).as_millis() + 1);
    let Answer { answer, result, error, wait_ms, conclusive } = match process.ask(&request).await {
        Ok(answer) => answer,
        Err(death) => return Effect::unknown(format_args!("the app {death} during the call")),
    };
    app.put(process);
    let error = error.as_deref().unwrap_or(NO_CAUSE);
    let effect = match answer {
        EffectKind::Applied => Effect::applied(result),
        EffectKind::Rejected if conclusive => Effect::rejected_with(result).conclusive(),
        EffectKind::Rejected => Effect::rejected_with(result),
        EffectKind::NotApplied => Effect::not_applied(error),
        EffectKind::Refused => Effect::refused(error),
        EffectKind::Unknown => Effect::unknown(error),
    };
    wait_ms.map(Duration::from_millis).into_iter().fold(effect, Effect::retry_after)
}

async fn check(app: App, subject: Subject) -> Status {
    // The lease ends this wait.
    let mut process = match app.take(Duration::MAX).await {
        Ok(Some(process)) => process,
        missed => return Status::unknown(missed.err().unwrap_or_default()),
    };
    let Answer { answer, result, error, .. } = match process.ask(&request("status", &subject)).await
    {
        Ok(answer) => answer,
        Err(death) => return Status::unknown(format_args!("the app {death} during the call")),
    };
    app.put(process);
    match answer {
        StatusKind::Applied => Status::applied(result),
        StatusKind::InProgress => Status::in_progress(),
        StatusKind::Absent => Status::absent(),
        StatusKind::Unknown => Status::unknown(error.as_deref().unwrap_or(NO_CAUSE)),
    }
}

fn request(request: &str, Subject { sender, id, kind, headers }: &Subject) -> Value {
    let uuid = message_id(sender, id);
    json!({"request": request, "sender": sender, "id": id, "type": kind, "uuid": uuid, "headers": headers})
}
