//! One operation: for each destination, its attempts, checks, receipts and decisions.

use axum::Extension;
use axum::extract::State;
use axum::response::Response;
use maud::{Markup, html};
use onceward_producer::admin::operations::{Delivery, Operation};
use onceward_runtime::access::Holder;

use super::layout::Page;
use super::payload;
use super::widgets::{
    Step, ago, badge, card, code, decide, decide_by_key, exactly, fact, operation_link, timeline,
    tone,
};
use crate::commands::ops::view;
use crate::serve::access::Caller;
use crate::serve::filters::Params;
use crate::serve::problem::Outcome;
use crate::serve::{App, find};

const REFRESH_SECONDS: u32 = 3;

pub(super) async fn show(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Page> {
    let (sender, id) = (params.one_service("sender", &holder)?, params.required("id")?);
    let db = &mut *app.db().await?;
    let operation = find::operation(db, &holder, &sender, id).await?;
    let carried = find::payload(db, &holder, &sender, id).await?;
    let this = Params::of("sender", &sender).with("id", id);
    let body = html! {
        div.heading {
            div { p.soft { a href="/operations" { "Operations" } " / " (operation.kind) } h1 { (id) } }
            div.row {
                (decide(&holder, "Compensate", "operations/compensate", &this))
                @if !operation.erased { (decide(&holder, "Erase", "data/erase", &this.with("to", &sender))) }
            }
        }
        @if operation.erased { p.notice.plain { "Its payload, headers and results have been erased." } }
        div.split {
            div.stack { @for delivery in &operation.deliveries { (delivery_card(&operation, delivery, &this, &holder)) } }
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
    let is_moving =
        operation.deliveries.iter().any(|delivery| matches!(&*delivery.state, "pending" | "sent"));
    Ok(Page::new(id, Some(&holder), body)
        .section("Operations")
        .refresh(is_moving.then_some(REFRESH_SECONDS)))
}

pub(super) async fn download(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Response> {
    let (sender, id) = (params.one_service("sender", &holder)?, params.required("id")?);
    let payload = find::payload(&mut *app.db().await?, &holder, &sender, id).await?;
    Ok(find::download("payload.bin", payload.bytes))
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
    this: &Params,
    holder: &Holder,
) -> Markup {
    let this = this.with("to", delivery.destination.as_deref().unwrap_or_default());
    let title = html! {
        @match &delivery.destination { Some(name) => { "To " (name) }, None => "No destination yet" }
        " " (badge(&delivery.state))
    };
    let decisions = html! {
        div.row {
            @match &*delivery.state {
                "failed" | "uncertain" => {
                    (decide_by_key(holder, "Replay", "operations/replay", &this, 'r'))
                    (decide(holder, "Resolve", "operations/resolve", &this))
                },
                "pending" | "sent" => (decide(holder, "Cancel", "operations/cancel", &this)),
                "rejected" => (decide(holder, "Reopen", "operations/reopen", &this)),
                _ => {},
            }
        }
    };
    let result = delivery
        .result
        .0
        .as_ref()
        .map(|result| html! { code { (result.get()) } @if delivery.result_cut { " (cut)" } });
    let holder_of_key = delivery
        .waiting_for
        .as_ref()
        .map(|id| html! { a href=(operation_link(&operation.sender, id)) { (id) } });
    let terms = delivery.attempts.last().map(|attempt| html! { a href={ "/agreements/posts/" (attempt.post) } { "Post " (attempt.post) " of the agreement" } });
    let steps = view::timeline(delivery).into_iter().map(|event| Step {
        at: event.at,
        tone: event.what.rsplit_once(": ").map_or("busy", |(_, outcome)| tone(outcome)),
        detail: html! { (event.detail) },
        what: event.what,
    });
    let enqueued = Step {
        at: operation.enqueued_at,
        tone: "plain",
        what: "enqueued".to_owned(),
        detail: html! {},
    };
    let body = html! {
        dl.facts {
            (fact("Reason", delivery.reason.as_ref()))
            (fact("Detail", delivery.detail.as_ref()))
            (fact("Result", result))
            (fact("Waiting for", holder_of_key))
            (fact("Next attempt", delivery.due_at.filter(|_| delivery.state == "pending").map(|at| ago(at, holder))))
            (fact("Attempts", Some(delivery.attempts.len())))
            (fact("Terms", terms))
        }
        (timeline(std::iter::once(enqueued).chain(steps).collect()))
    };
    card(title, decisions, body)
}
