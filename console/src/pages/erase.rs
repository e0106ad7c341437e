//! An erasure in one step: what to look for, the count, and then what was erased and what is left.
//!
//! Every form here is posted, so that the personal data in a search stays out of the browser's history
//! and of proxies' logs.

use axum::extract::State;
use axum::{Extension, Form};
use maud::{Markup, html};
use onceward_admin::erasure::Erasure;
use onceward_admin::text::capitalized;
use onceward_admin::tokens::Caller;

use super::layout::Page;
use super::widgets::{card, counted, filter_input, number, sentence, trace_link};
use crate::access::LoggedIn;
use crate::app::App;
use crate::catalog::DecisionKind;
use crate::decisions::{Decision, erasure};
use crate::input::Params;
use crate::problem::{Problem, Result};

const PATH: &str = "/erase";
const KIND: DecisionKind = DecisionKind::EraseAll;
const MAX_LISTED: usize = 100;

pub(super) async fn ask(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Page {
    match params.pairs().is_empty() {
        true => page(&caller, &params, html! {}),
        false => count(&app, &caller, &params).await,
    }
}

async fn count(app: &App, caller: &Caller, params: &Params) -> Page {
    let body = match erasure::plan(app, caller, params).await {
        Ok(plan) => confirmation(caller, params, &plan.forecast()),
        Err(problem) => refusal(&problem),
    };
    page(caller, params, body)
}

/// Counts the matches, or erases them if the form says how many the person has agreed to.
pub(super) async fn submit(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Form(form): Form<Vec<(String, String)>>,
) -> Result<Page> {
    let form = Params::from_form(form);
    let params = form.without(&["expected", "note"]);
    if form.get("expected").is_none() {
        return Ok(count(&app, &caller, &params).await);
    }
    let body = form.known_to(&KIND.body()).fields(&KIND.body())?;
    let decision = Decision { app: &app, caller: &caller, kind: KIND, query: &params, body };
    let again = html! { form.row method="post" action=(PATH) { (hidden(&params)) button { "Count what is left" } } };
    let body = match decision.erase_all().await {
        Ok(done) => html! {
            p.notice.(if done.not_erased.is_empty() { "good" } else { "warn" }) #outcome role="status" {
                b { "Erased " (done.total.words()) "." }
                @if done.not_erased.is_empty() { " Nothing is left to erase." } @else { " Some could not be erased yet. Make the same erasure again to finish it." }
            }
            (report(&done))
            (again)
        },
        Err(problem) => html! { (refusal(&problem)) (again) },
    };
    Ok(page(&caller, &params, body))
}

fn hidden(params: &Params) -> Markup {
    html! { @for (name, value) in params.pairs() { input type="hidden" name=(name) value=(value); } }
}

fn refusal(problem: &Problem) -> Markup {
    html! { p.notice.bad role="alert" { (sentence(&capitalized(&problem.detail))) } }
}

fn page(caller: &Caller, params: &Params, result: Markup) -> Page {
    let body = html! {
        div { h1 { "Erase" } p.soft { (KIND.meaning()) } }
        form.card.filters method="post" action=(PATH) {
            @if params.get("id").is_some() { (filter_input(params, "id", "ID", "")) } @else {
                div.wide { (filter_input(params, "contains", "Contains", "An address, a name or a number")) }
                (filter_input(params, "type", "Type", "any"))
                (filter_input(params, "since", "Since", "ever"))
                (filter_input(params, "until", "Until", "now"))
            }
            (filter_input(params, "sender", "Sender", "any"))
            button { "Count" }
        }
        (result)
    };
    Page::new("Erase", Some(caller), body).section("Erase")
}

fn confirmation(caller: &Caller, params: &Params, forecast: &Erasure) -> Markup {
    let Erasure { matched, total, stopped, .. } = forecast;
    html! {
        p.notice.plain #outcome role="status" {
            b { (forecast.headline()) }
            @if forecast.services.is_empty() { " There is nothing that can be erased now." } @else { " This would erase " (total.words()) "." }
            @for (index, it) in forecast.examples.iter().enumerate() {
                @if index == 0 { br; "Among the matches: " } @else { ", " }
                a href=(trace_link(&it.sender, &it.id)) { (it.id) }
            }
        }
        @if total.discarded + stopped > 0 {
            p.notice.warn {
                "This includes " (counted(total.discarded as i64, ["open error record", "open error records"])) " and "
                (counted(*stopped as i64, ["operation", "operations"])) " with a stopped delivery. Once erased, they can never be replayed."
            }
        }
        (report(forecast))
        @if !forecast.services.is_empty() {
            form.card.inside.stack method="post" action=(PATH) {
                (hidden(params))
                input type="hidden" name="expected" value=(matched);
                label.field {
                    span { "Note" } input name="note";
                    small { "It goes into the decision log with your name, " (caller.name) ", and is never erased. Do not put personal data in it." }
                }
                div { button.danger { "Erase for good" } }
            }
        }
    }
}

fn report(it: &Erasure) -> Markup {
    html! {
        @if !it.services.is_empty() {
            section.card { table #erased {
                thead { tr { th { "Service" } th.number { "Operations" } th.number { "Inbox results" } th.number { "Error records" } } }
                tbody {
                    @for (service, counts) in &it.services {
                        tr {
                            td.route { (service) }
                            td.number data-unit="operations" { (number(counts.operations as i64)) }
                            td.number data-unit="results" { (number(counts.inbox as i64)) }
                            td.number data-unit="records" { (number(counts.errors as i64)) }
                        }
                    }
                }
            } }
        }
        @if !it.not_erased.is_empty() {
            (card("Cannot be erased yet", html! { span.soft { (number(it.not_erased.len() as i64)) " in all" } }, html! {
                table #not-erased { tbody {
                    @for left in it.not_erased.iter().take(MAX_LISTED) {
                        tr {
                            td.main {
                                @match (&left.sender, &left.id) { (Some(sender), Some(id)) => a href=(trace_link(sender, id)) { (id) }, _ => b { "Anything" } }
                                small { (capitalized(&left.reason)) "." }
                            }
                            td.word { "at " (left.service) }
                        }
                    }
                } }
            }))
        }
        @if let Some(caveat) = it.caveat() { p.notice.warn { (caveat) } }
        @if !it.sent_elsewhere.is_empty() {
            p.notice.plain { "Some of it was also sent where this erasure does not reach: " (Vec::from_iter(it.sent_elsewhere.iter().map(String::as_str)).join(", ")) "." }
        }
    }
}
