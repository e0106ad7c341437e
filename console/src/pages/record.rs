//! One error record: what arrived, how it failed, and what people have done about it.

use axum::Extension;
use axum::extract::{Path, State};
use maud::{Markup, html};
use onceward_admin::explain::{self, Outlook};
use onceward_admin::records::{self, Detail, Summary};
use onceward_admin::text::joined;
use onceward_admin::tokens::Caller;
use onceward_protocol::properties::Arrival;

use super::errors::name;
use super::layout::Page;
use super::payload;
use super::widgets::{
    TimelineEntry, ago, badge, card, code, decide, decide_by_key, erase_button, fact,
    operation_link, record_link, timeline, tone, trace_link,
};
use crate::access::LoggedIn;
use crate::app::App;
use crate::input::Params;
use crate::problem::Result;

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<i64>,
    params: Params,
) -> Result<Page> {
    let at = app.asked(&caller, &params, "to")?;
    let (db, service) = (&mut *at.db().await?, at.scope());
    let (detail, message) =
        (records::find(db, service, key).await?, records::message(db, service, key).await?);
    let record = &detail.summary;
    let here = Params::of("to", &record.receiver);
    let group = here.with("group", &record.group).link("/errors/records");
    let body = html! {
        div.heading {
            div {
                p.soft { a href="/errors" { "Errors" } " / " a href=(group) { "Same cause" } " / Record " (key) }
                h1 { (name(record)) " " span #state { (badge(&record.state)) } }
            }
            div.row { (decisions(record, &caller)) }
        }
        (outlook(record, &caller))
        div.split {
            div.stack {
                (card("Latest error", badge(&record.reason), html! { pre { code { (record.error) } } }))
                (payload::show(&message.body, &format!("/errors/{key}"), &params, &here.link(&format!("/v1/errors/{key}/body"))))
                (card("Properties and headers", html! {}, properties(&message)))
            }
            div.stack {
                (card("Message", html! {}, facts(record, &message, app.shows(&caller, &record.sender))))
                (card("History", html! {}, history(&detail)))
            }
        }
    };
    Ok(Page::new(name(record), Some(&caller), body)
        .section("Errors")
        .live(record.closed_at.is_none()))
}

fn decisions(record: &Summary, caller: &Caller) -> Markup {
    let this = Params::of("to", &record.receiver).with("key", record.key);
    html! {
        @if record.closed_at.is_none() {
            (decide_by_key(caller, "Replay", "errors/replay", &this, 'r'))
            (decide(caller, "Amend", "errors/amend", &this))
            (decide_by_key(caller, "Discard", "errors/discard", &this, 'd'))
        } @else if record.closed_by.as_deref() == Some("discard") {
            (decide(caller, "Restore", "errors/restore", &this))
        }
        @if let Some(id) = &record.id {
            a.button href=(trace_link(&record.sender, id)) { "Trace" }
            (erase_button(caller, &record.sender, id))
        }
    }
}

/// Says what happens next, so that nobody has to know the rules by heart.
fn outlook(record: &Summary, caller: &Caller) -> Markup {
    let (outlook, sentence) = explain::record(record);
    let tone = match outlook {
        Outlook::Resolved => "good",
        Outlook::Discarded => "plain",
        Outlook::Replaying | Outlook::SenderRetries => "busy",
        Outlook::NeedsDecision => "warn",
    };
    html! { p.notice.(tone) { (sentence) @if let Some(at) = record.replay_at { " It is due " (ago(at, caller)) "." } } }
}

fn facts(record: &Summary, message: &Arrival, shows_sender: bool) -> Markup {
    let set = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let link = |key| html! { a href=(record_link(&record.receiver, key)) { "Record " (key) } };
    let delivery = record.id.as_ref().filter(|_| shows_sender).map(
        |id| html! { a href=(operation_link(&record.sender, id)) { "See it at " (record.sender) } },
    );
    let search = record.id.as_ref().map(|id| html! { a href=(Params::of("id", id).link("/search")) { "Everything known about this ID" } });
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
            (fact("Delivery", delivery))
            (fact("Search", search))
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
        TimelineEntry {
            at: failure.at,
            tone: tone(&failure.reason),
            what: format!("failed: {}", failure.reason),
            detail: html! { (origin) @if failure.error != summary.error { "\n" (failure.error) } },
        }
    });
    let decided = decisions.iter().map(|decision| TimelineEntry {
        at: decision.at,
        tone: "busy",
        what: format!("{} by {}", decision.action, decision.by),
        detail: html! { (joined([decision.detail.clone(), decision.note.clone()])) },
    });
    let closed = summary.closed_at.map(|at| TimelineEntry {
        at,
        tone: tone(&summary.state),
        what: summary.state.clone(),
        detail: html! {},
    });
    timeline(failed.chain(decided).chain(closed).collect())
}
