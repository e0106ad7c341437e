//! One operation: for each destination, its attempts, checks, receipts and decisions.

use axum::Extension;
use axum::extract::State;
use axum::response::Response;
use maud::{Markup, html};
use onceward_admin::explain;
use onceward_admin::operations::{self, Delivery, Operation};
use onceward_admin::tokens::Caller;
use onceward_admin::trace::{self, Reception};
use onceward_protocol::Time;

use super::layout::Page;
use super::payload;
use super::widgets::{
    TimelineEntry, ago, badge, breakable, card, code, decide, erase_button, exactly, fact,
    operation_link, record_link, sentence, stopped_decisions, timeline, tone, trace_link,
};
use crate::access::LoggedIn;
use crate::app::App;
use crate::filters::one_service;
use crate::input::Params;
use crate::lookup;
use crate::problem::Result;
use crate::transfers;

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let (sender, id) =
        (one_service(&caller, "sender", params.get("sender"))?, params.required("id")?);
    let mut db = lookup::sender_of(&app, &caller, &sender, id)?.db().await?;
    let operation = lookup::operation(&mut db, &caller, &sender, id).await?;
    let carried = operations::payload(&mut db, &sender, id).await?;
    drop(db);
    let received = trace::receptions(&app.visible(&caller)?, &operation).await;
    let this = Params::of("sender", &sender).with("id", id);
    let body = html! {
        div.heading {
            div { p.soft { a href="/operations" { "Operations" } " / " (operation.kind) } h1 { (id) } }
            div.row {
                a.button href=(trace_link(&sender, id)) { "Trace" }
                (decide(&caller, "Compensate", "operations/compensate", &this))
                @if !operation.erased { (erase_button(&caller, &sender, id)) }
            }
        }
        @if operation.erased { p.notice.plain { "Its payload, headers and results have been erased." } }
        div.split {
            div.stack { @for delivery in &operation.deliveries { (delivery_card(&operation, delivery, &received, &this, &caller)) } }
            div.stack {
                (card("Operation", html! {}, html! {
                    dl.facts {
                        (facts(&operation))
                        @for (name, value) in carried.headers.iter() {
                            (fact(&format!("header {name}"), Some(code(value.as_str().map_or(value.to_string(), Into::into)))))
                        }
                    }
                }))
                (payload::show(&carried.bytes, "/operation", &this.with("view", params.get("view").unwrap_or_default()), &this.link("/operation/payload")))
            }
        }
    };
    let is_unfinished =
        |it: &Delivery| matches!(&*it.state, "pending" | "sent" | "failed" | "uncertain");
    Ok(Page::new(id, Some(&caller), body)
        .section("Operations")
        .live(operation.deliveries.iter().any(is_unfinished)))
}

pub(super) async fn download(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Response> {
    let (sender, id) =
        (one_service(&caller, "sender", params.get("sender"))?, params.required("id")?);
    let at = lookup::sender_of(&app, &caller, &sender, id)?;
    let payload = operations::payload(&mut *at.db().await?, &sender, id).await?;
    Ok(transfers::attachment("payload.bin", payload.bytes))
}

fn facts(operation: &Operation) -> Markup {
    let link = |id: &String| html! { a href=(operation_link(&operation.sender, id)) { (id) } };
    html! {
        (fact("Type", Some(&operation.kind)))
        (fact("Sender", Some(&operation.sender)))
        (fact("Enqueued", Some(exactly(operation.enqueued_at))))
        (fact("Not before", operation.not_before.map(exactly)))
        (fact("Ordering key", operation.ordering_key.as_ref()))
        (fact("Compensates", operation.compensates.as_ref().map(link)))
        @for id in &operation.compensated_by { (fact("Compensated by", Some(link(id)))) }
        (fact("Content type", Some(&operation.content_type)))
        (fact("SHA-256", Some(code(&operation.sha256))))
    }
}

fn delivery_card(
    operation: &Operation,
    delivery: &Delivery,
    received: &[Reception],
    this: &Params,
    caller: &Caller,
) -> Markup {
    let this = this.with("to", delivery.destination.as_deref().unwrap_or_default());
    let title = html! {
        @match &delivery.destination { Some(name) => { "To " (breakable(name)) }, None => "No destination yet" }
        " " (badge(&delivery.state))
    };
    let decisions = html! {
        div.row {
            @match &*delivery.state {
                "failed" | "uncertain" => (stopped_decisions(caller, &delivery.state, &this, true)),
                "pending" | "sent" => (decide(caller, "Cancel", "operations/cancel", &this)),
                "rejected" => {
                    (decide(caller, "Reopen", "operations/reopen", &this))
                    (decide(caller, "Resolve", "operations/resolve", &this))
                },
                _ => {},
            }
        }
    };
    let result = delivery
        .result
        .0
        .as_ref()
        .map(|result| html! { code { (result.get()) } @if delivery.result_cut { " (cut)" } });
    let ahead = delivery
        .waiting_for
        .as_ref()
        .map(|id| html! { a href=(operation_link(&operation.sender, id)) { (id) } });
    let terms = delivery.attempts.last().map(|attempt| html! { a href=(Params::of("service", &operation.sender).link(&format!("/agreements/posts/{}", attempt.post))) { "Post " (attempt.post) " of the agreement" } });
    let reception = received.iter().find(|it| Some(&*it.receiver) == delivery.receiver()).map(|it| html! {
        (badge(&it.state))
        @if let Some(key) = it.record { " " a href=(record_link(&it.receiver, key)) { "Error record " (key) " at " (it.receiver) } }
    });
    let meaning = explain::one_delivery(delivery);
    let is_uncertain = delivery.state == "uncertain";
    let body = html! {
        @if let Some(meaning) = meaning.as_ref().filter(|_| is_uncertain) { p.notice.warn.inset role="alert" { (sentence(meaning)) } }
        dl.facts {
            (fact("Reason", delivery.reason.as_ref()))
            (fact("What it means", meaning.filter(|_| !is_uncertain)))
            (fact("Detail", delivery.detail.as_ref()))
            (fact("At the receiver", reception))
            (fact("Result", result))
            (fact("Waiting for", ahead))
            (fact("Next attempt", explain::next_attempt_at(delivery).map(|at| ago(at, caller))))
            (fact("Attempts", Some(delivery.attempts.len())))
            (fact("Terms", terms))
        }
        (history(operation.enqueued_at, delivery))
    };
    card(title, decisions, body)
}

/// A delivery's attempts, checks and decisions.
pub(super) fn history(enqueued_at: Time, delivery: &Delivery) -> Markup {
    let steps = operations::timeline(delivery).into_iter().map(|event| TimelineEntry {
        at: event.at,
        tone: event.what.rsplit_once(": ").map_or("busy", |(_, outcome)| tone(outcome)),
        detail: html! { (event.detail) },
        what: event.what,
    });
    let enqueued = TimelineEntry {
        at: enqueued_at,
        tone: "plain",
        what: "enqueued".to_owned(),
        detail: html! {},
    };
    timeline(std::iter::once(enqueued).chain(steps).collect())
}
