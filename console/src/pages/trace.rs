//! A trace: an operation and all that it caused, on one time axis.

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use onceward_admin::operations::Delivery;
use onceward_admin::tokens::Caller;
use onceward_admin::trace::{self, Node, Reception, Stuck, Trace};
use onceward_protocol::Time;

use super::layout::Page;
use super::operation::history;
use super::widgets::{
    badge, breakable, card, counted, decide, erase_button, exactly, gist, operation_link,
    record_link, sentence, span, stopped_decisions, tone, trace_link,
};
use crate::access::LoggedIn;
use crate::app::App;
use crate::input::Params;
use crate::problem::Result;

/// Indentation stops growing here, or a long chain would leave no room for its text.
const DEEPEST_INDENT: usize = 6;

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let (sender, id) = (params.get("sender").unwrap_or_default(), params.required("id")?);
    let trace = trace::around(&app.visible(&caller)?, sender, id).await?;
    let body = html! {
        div.heading {
            div { p.soft { "Trace" } h1 { (id) } }
            div.row { (erase_button(&caller, sender, id)) }
        }
        (tree(&caller, &trace, (sender, id)))
    };
    Ok(Page::new(id, Some(&caller), body).live(true))
}

/// `chosen` is the sender and ID of the operation that was asked about.
pub(super) fn tree(caller: &Caller, trace: &Trace, chosen: (&str, &str)) -> Markup {
    let (nodes, axis) = (trace.root.walk(), Axis::of(&trace.root));
    let deliveries = || nodes.iter().flat_map(|(_, node)| &node.deliveries);
    let is_moving = deliveries().any(|it| matches!(&*it.state, "pending" | "sent"));
    let is_cut = trace.is_cut();
    let ended = |state: &str| deliveries().filter(|it| it.state == state).count();
    let summary = html! {
        span.soft {
            (counted(nodes.len() as i64, ["operation", "operations"]))
            @if let Some(axis) = &axis { " over " (axis.offset(axis.end)) ", from " (exactly(axis.start)) ". A tick marks an attempt." }
        }
    };
    let rows = html! {
        @if let Some(cause) = trace.caused_by.first() {
            p.inside.soft { "Caused by " a href=(trace_link(&cause.sender, &cause.id)) { (cause.id) } " from " (cause.sender) "." }
        }
        ol.trace #trace {
            @for (depth, node) in &nodes {
                li class={ "depth-" (DEEPEST_INDENT.min(*depth)) } aria-level=(depth + 1) aria-current=[((&*node.sender, &*node.id) == chosen).then_some("true")] {
                    (row(caller, node, axis.as_ref()))
                }
            }
        }
    };
    html! {
        div.stack #followed { div.stack #verdict {
            @for it in trace.stuck.iter().take(10) { (stuck(caller, it)) }
            @if trace.stuck.len() > 10 { p.soft { (trace.stuck.len() - 10) " more have stopped or wait." } }
            @if trace.stuck.is_empty() {
                p.notice.(if is_moving { "busy" } else if is_cut { "plain" } else { "good" }) {
                    b { @if is_cut { "Nothing is stuck in the part that is shown." } @else if is_moving { "It is under way, and nothing is stuck." } @else { "Nothing is stuck, and nothing is under way." } }
                    @for state in ["rejected", "cancelled"] { @if let count @ 1.. = ended(state) { " " (count) " " (state) "." } }
                    @if is_cut { " What cannot be seen from here is marked below." }
                }
            }
        }
        (card("Timeline", summary, rows)) }
    }
}

fn stuck(caller: &Caller, it: &Stuck) -> Markup {
    let to = it.destination.as_deref().unwrap_or_default();
    html! {
        div.notice.heading.(if it.needs_decision { "bad" } else { "warn" }) {
            p {
                b { (it.id) @if it.needs_decision { " needs a decision at " } @else { " waits at " } (it.service) ". " }
                (badge(&it.state)) br; (sentence(&gist_or_whole(it)))
            }
            div.row {
                @match it.record {
                    Some(key) => {
                        a.button href=(record_link(&it.service, key)) { "See the record" }
                        @if it.needs_decision { (decide(caller, "Replay", "errors/replay", &Params::of("to", &it.service).with("key", key))) }
                    },
                    None if it.needs_decision => {
                        (stopped_decisions(caller, &it.state, &Params::of("sender", &it.sender).with("id", &it.id).with("to", to), false))
                    },
                    None => {},
                }
            }
        }
    }
}

/// A handler's error can be long. Our own explanations are not.
fn gist_or_whole(it: &Stuck) -> String {
    if it.record.is_some() { gist(&it.meaning) } else { it.meaning.clone() }
}

fn row(caller: &Caller, node: &Node, axis: Option<&Axis>) -> Markup {
    let via = match node.via.as_deref() {
        Some("batch") => ", enqueued by a batch that had the one above",
        Some("outcome") => ", the outcome of the one above",
        Some("compensation") => ", which makes up for the one above",
        Some("amendment") => ", which corrects the one above",
        _ => "",
    };
    html! {
        div.operation {
            @if node.enqueued_at.is_some() { a href=(operation_link(&node.sender, &node.id)) { b { (node.id) } } } @else { b { (node.id) } }
            span.soft { " " (breakable(node.kind.as_deref().unwrap_or_default())) @if !node.sender.is_empty() { " from " (node.sender) } (via) }
            @if node.erased { " " (badge("erased")) }
        }
        @for delivery in &node.deliveries { (leg(node, delivery, axis)) }
        @for reception in node.other_receptions() {
            div.leg {
                div {
                    "→ " (reception.receiver) " " (badge(&reception.state)) (received(reception)) (result(reception.result.0.as_deref()))
                    @if reception.state == "rejected" {
                        (decide(caller, "Reopen", "inbox/reopen", &Params::of("to", &reception.receiver).with("sender", &node.sender).with("id", &node.id)))
                    }
                }
                @if let (Some(axis), Some(at)) = (axis, reception.at) { (axis.bar(tone(&reception.state), node.enqueued_at.unwrap_or(at), Some(at), &[])) }
            }
        }
        @for cut in &node.cut { p.cut { (cut) } }
    }
}

fn leg(node: &Node, delivery: &Delivery, axis: Option<&Axis>) -> Markup {
    let is_over = !matches!(&*delivery.state, "pending" | "sent");
    let attempts = Vec::from_iter(delivery.attempts.iter().map(|it| it.at));
    html! {
        div.leg {
            div {
                "→ " (breakable(delivery.destination.as_deref().unwrap_or("no destination yet"))) " " (badge(&delivery.state))
                @if let Some(reason) = &delivery.reason { span.soft { " " (reason) } }
                @if let Some(reception) = node.reception(delivery) { (received(reception)) }
                (result(delivery.result.0.as_deref()))
                @if let Some(detail) = delivery.detail.as_ref().filter(|_| delivery.result.0.is_none()) { small { (gist(detail)) } }
                @if let Some(enqueued_at) = node.enqueued_at {
                    details { summary { (counted(attempts.len() as i64, ["attempt", "attempts"])) } (history(enqueued_at, delivery)) }
                }
            }
            @if let (Some(axis), Some(start)) = (axis, node.enqueued_at) {
                (axis.bar(tone(&delivery.state), start, delivery.changed_at.filter(|_| is_over), &attempts))
            }
        }
    }
}

fn received(it: &Reception) -> Markup {
    html! {
        @if let Some(key) = it.record {
            " " a href=(record_link(&it.receiver, key)) { "error record " (key) }
            span.soft { ", " (counted(it.failure_count.unwrap_or_default().into(), ["failure", "failures"])) }
        }
    }
}

fn result(result: Option<&serde_json::value::RawValue>) -> Markup {
    html! { @if let Some(result) = result { small { "Result " code { (gist(&result.get().replace('\n', " "))) } } } }
}

/// The time from the first thing that happened in a trace to the last.
struct Axis {
    start: Time,
    end: Time,
}

impl Axis {
    fn of(root: &Node) -> Option<Self> {
        let mut times = Vec::new();
        for (_, node) in root.walk() {
            times.extend(node.enqueued_at);
            times.extend(node.other_receptions().filter_map(|it| it.at));
            for delivery in &node.deliveries {
                times.extend(delivery.attempts.iter().map(|it| it.at).chain(delivery.changed_at));
            }
        }
        Some(Self { start: *times.iter().min()?, end: *times.iter().max()? })
    }

    fn offset(&self, at: Time) -> String {
        span((at - self.start).to_std().unwrap_or_default())
    }

    /// The place of a time, as a percentage of the width. A margin keeps the last bar visible.
    fn place(&self, at: Time) -> f64 {
        let share =
            (at - self.start).as_seconds_f64() / (self.end - self.start).as_seconds_f64().max(1e-3);
        (share * 980.0).round() / 10.0
    }

    /// A bar with a tick for each attempt. With no end, it runs to the edge.
    fn bar(&self, tone: &str, start: Time, end: Option<Time>, attempts: &[Time]) -> Markup {
        let (left, right) = (self.place(start), end.map_or(100.0, |end| self.place(end)));
        html! {
            div.bar.(tone) {
                svg aria-hidden="true" {
                    line.track x1="0" x2="100%" y1="9" y2="9" {}
                    rect.open[end.is_none()] x={ (left) "%" } width={ ((right - left).max(1.0)) "%" } y="4" height="10" rx="3" {}
                    @for at in attempts.iter().take(50) { line.tick x1={ (self.place(*at)) "%" } x2={ (self.place(*at)) "%" } y1="0" y2="18" {} }
                }
                small {
                    "at " (self.offset(start)) ", "
                    @match end { Some(end) => { "took " (span((end - start).to_std().unwrap_or_default())) }, None => "still going" }
                }
            }
        }
    }
}
