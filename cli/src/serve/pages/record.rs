//! One error record: what arrived, how it failed, and what people have done about it.

use axum::Extension;
use axum::extract::{Path, State};
use maud::{Markup, html};
use onceward_consumer::admin::records::{Detail, Summary};
use onceward_protocol::properties::Arrival;
use onceward_runtime::access::Holder;

use super::errors::name;
use super::layout::Page;
use super::payload;
use super::widgets::{Step, ago, badge, card, code, decide, decide_by_key, fact, timeline, tone};
use crate::output::joined;
use crate::serve::access::Caller;
use crate::serve::filters::Params;
use crate::serve::problem::Outcome;
use crate::serve::{App, find};

pub(super) async fn show(
    State(app): State<App>,
    Extension(holder): Caller,
    Path(key): Path<i64>,
    params: Params,
) -> Outcome<Page> {
    let db = &mut *app.db().await?;
    let (detail, message) =
        (find::record(db, &holder, key).await?, find::message(db, &holder, key).await?);
    let record = &detail.summary;
    let group = Params::of("group", &record.group).link("/errors/records");
    let body = html! {
        div.heading {
            div {
                p.soft { a href="/errors" { "Errors" } " / " a href=(group) { "Same cause" } " / Record " (key) }
                h1 { (name(record)) " " span #state { (badge(&record.state)) } }
            }
            div.row { (decisions(record, &holder)) }
        }
        (outlook(record, &holder))
        div.split {
            div.stack {
                (card("Latest error", badge(&record.reason), html! { pre { code { (record.error) } } }))
                (payload::show(&message.body, &format!("/errors/{key}"), &params, &format!("/v1/errors/{key}/body")))
                (card("Properties and headers", html! {}, properties(&message)))
            }
            div.stack {
                (card("Message", html! {}, facts(record, &message)))
                (card("History", html! {}, history(&detail)))
            }
        }
    };
    let refresh = record.replay_at.map(|_| 2);
    Ok(Page::new(name(record), Some(&holder), body).section("Errors").refresh(refresh))
}

fn decisions(record: &Summary, holder: &Holder) -> Markup {
    let this = Params::of("key", record.key);
    html! {
        @if record.closed_at.is_none() {
            (decide_by_key(holder, "Replay", "errors/replay", &this, 'r'))
            (decide(holder, "Amend", "errors/amend", &this))
            (decide_by_key(holder, "Discard", "errors/discard", &this, 'd'))
        } @else if record.closed_by.as_deref() == Some("discard") {
            (decide(holder, "Restore", "errors/restore", &this))
        }
        @if let Some(id) = &record.id {
            (decide(holder, "Erase", "data/erase", &Params::of("to", &record.receiver).with("sender", &record.sender).with("id", id)))
        }
    }
}

/// What happens next, so that nobody has to know the rules at night.
fn outlook(record: &Summary, holder: &Holder) -> Markup {
    let is_retried =
        record.owner == "sender" && matches!(&*record.reason, "transient" | "no_handler");
    html! {
        @match (&*record.state, record.replay_at) {
            ("resolved", _) => p.notice.good { "This is settled in the inbox. Nothing is left to do." },
            ("discarded", _) => p.notice.plain { "This was discarded. It will not be applied, even if it arrives again." },
            (_, Some(at)) => p.notice.busy { "A consumer that has its handler will run it again. It is due " (ago(at, holder)) "." },
            _ if is_retried => p.notice.busy { "Its sender retries it, until its budget ends. A decision here takes it over from the sender." },
            _ => p.notice.warn { "Nobody will try this again until a person decides. " (advice(&record.reason)) },
        }
    }
}

fn advice(reason: &str) -> &'static str {
    match reason {
        "conflict" => {
            "Its ID is known with another type or payload, so a replay would conflict again. Amend it under a new ID, or discard it."
        }
        "too_old" => {
            "The inbox no longer remembers whether it was applied. Look for its effect before you replay it."
        }
        "no_id" | "undecodable" => {
            "It has no usable ID to deduplicate on. Amend it to give it one, or discard it."
        }
        "invalid" => "Fix the handler and replay it, or amend the payload.",
        _ => "Fix the cause and replay it. The inbox keeps it from taking effect twice.",
    }
}

fn facts(record: &Summary, message: &Arrival) -> Markup {
    let set = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let link = |key| html! { a href={ "/errors/" (key) } { "Record " (key) } };
    let inbox = record.id.as_ref().map(|id| html! { a href=(Params::of("id", id).link("/search")) { "All that is known of this ID" } });
    html! {
        dl.facts {
            (fact("Type", set(&record.kind)))
            (fact("Sender", set(&record.sender)))
            (fact("Receiver", Some(&record.receiver)))
            (fact("Queue", Some(&message.queue)))
            (fact("Exchange", set(&message.exchange)))
            (fact("Routing key", set(&message.routing_key)))
            (fact("SHA-256", Some(code(&record.sha256))))
            (fact("Failures", Some(record.failure_count)))
            (fact("Discarded by", record.closed_by.as_ref().filter(|cause| *cause != "discard")))
            (fact("Amends", record.amends.map(link)))
            (fact("Amended by", record.amended_by.map(link)))
            (fact("Inbox", inbox))
        }
    }
}

fn properties(message: &Arrival) -> Markup {
    let lines = message.properties.lines();
    html! {
        @if let Some(frames) = &message.undecodable {
            p.empty { "They could not be decoded. The export has their " (frames.len()) " bytes." }
        } @else if lines.is_empty() {
            p.empty { "It came with none." }
        } @else {
            dl.facts { @for (name, value) in &lines { (fact(name, Some(code(value)))) } }
        }
    }
}

fn history(Detail { summary, failures, decisions, .. }: &Detail) -> Markup {
    let failed = failures.iter().map(|failure| {
        let attempt = failure.attempt.map(|number| format!("Attempt {number}"));
        let tried_by =
            (failure.tried_by != "nobody").then(|| format!("tried by the {}", failure.tried_by));
        let origin = joined([attempt, tried_by, Some(format!("on {}", failure.worker))]);
        Step {
            at: failure.at,
            tone: tone(&failure.reason),
            what: format!("failed: {}", failure.reason),
            detail: html! { (origin) @if failure.error != summary.error { "\n" (failure.error) } },
        }
    });
    let decided = decisions.iter().map(|decision| Step {
        at: decision.at,
        tone: "busy",
        what: format!("{} by {}", decision.action, decision.by),
        detail: html! { (joined([decision.detail.clone(), decision.note.clone()])) },
    });
    let closed = summary.closed_at.map(|at| Step {
        at,
        tone: tone(&summary.state),
        what: summary.state.clone(),
        detail: html! {},
    });
    timeline(failed.chain(decided).chain(closed).collect())
}
