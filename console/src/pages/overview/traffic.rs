//! The front page's tables of connections and of services.

use maud::{Markup, html};
use onceward_admin::survey::{Edge, MAX_BACKLOG, Survey};
use onceward_admin::text::{joined, per_second};

use super::attention::Attention;
use super::{View, map};
use crate::input::Params;
use crate::pages::widgets::{breakable, card, counted, decide, number};
use crate::surveys::Surveyed;

pub(super) fn is_answering(service: &Surveyed) -> bool {
    service.survey.error.is_none() && !service.survey.is_slow() && service.survey.value().is_some()
}

pub(super) fn sender(edge: &Edge) -> &str {
    if edge.sender.is_empty() { "unnamed publishers" } else { &edge.sender }
}

/// The first few of an edge's types.
pub(super) fn types(edge: &Edge, most: usize) -> String {
    let types = edge.stopped_types.iter().chain(edge.types.difference(&edge.stopped_types));
    let shown = Vec::from_iter(types.take(most).map(String::as_str)).join(", ");
    match edge.types.len().saturating_sub(most) {
        0 => shown,
        more => format!("{shown} +{more}"),
    }
}

pub(super) fn backlog(edge: &Edge) -> String {
    number(edge.backlog) + if edge.backlog >= MAX_BACKLOG { "+" } else { "" }
}

/// The list of what has gone along an edge, in the database that the edge was read from.
pub(super) fn link(edge: &Edge, states: &str) -> String {
    let these = Params::of("sender", &edge.sender).with("to", &edge.destination);
    match edge.is_seen_by_receiver {
        true => these.link("/inbox"),
        false => these.with("state", states).link("/operations"),
    }
}

pub(super) fn connections(view: &View<'_>, edges: &[Edge]) -> Markup {
    let count = |count: i64, text: String, tone: &str, link: String| {
        html! { @if count > 0 { a.count.(tone) href=(link) { (text) } } @else { span.soft { "0" } } }
    };
    let body = html! {
        @if view.has_several() { (map::draw(view, edges)) }
        table #connections {
            thead { tr {
                th { "From and to" } th { "Types" } th.number { "Sent a second" } th.number { "Backlog" }
                th.number { "Failed" } th.number { "Uncertain" } th { span.unseen { "Decide" } }
            } }
            tbody {
                @for edge in edges {
                    tr {
                        td.route { (view.name(sender(edge))) " → " @if edge.destination_kind == "receiver" { (view.name(&edge.destination)) } @else { (breakable(&edge.destination)) } }
                        td.word { a href=(link(edge, "")) { (breakable(&types(edge, 4))) } }
                        td.number data-unit="a second" { (per_second(edge.per_second)) }
                        @if edge.is_seen_by_receiver { td.soft.number.lesser colspan="3" { "as its receiver sees it" } } @else {
                            td.number.lesser[edge.backlog == 0] data-unit="in backlog" { (count(edge.backlog, backlog(edge), "busy", link(edge, "pending,sent"))) }
                            td.number.lesser[edge.failed == 0] data-unit="failed" { (count(edge.failed, number(edge.failed), "bad", link(edge, "failed"))) }
                            td.number.lesser[edge.uncertain == 0] data-unit="uncertain" { (count(edge.uncertain, number(edge.uncertain), "warn", link(edge, "uncertain"))) }
                        }
                        td.actions {
                            @if edge.backlog > 0 && edge.destination_kind == "receiver" {
                                (decide(view.caller, "Check now", "operations/reconcile", &Params::of("sender", &edge.sender).with("to", &edge.destination)))
                            }
                        }
                    }
                }
            }
        }
    };
    html! { @if !edges.is_empty() { (card("Who sends what to whom", html! { span.soft { "Rates are over the last minute" } }, body)) } }
}

fn workers(survey: &Survey) -> String {
    let roles = [["relay", "relays"], ["consumer", "consumers"]].map(|noun| {
        let count = survey.workers.iter().filter(|it| it.role == noun[0]).count();
        (count > 0).then(|| counted(count as i64, noun))
    });
    if survey.workers.is_empty() { "none".to_owned() } else { joined(roles) }
}

pub(super) fn services(view: &View<'_>, attention: &Attention<'_>) -> Markup {
    let table = html! {
        table #services {
            thead { tr {
                th { "Service" } th { "Database" } th.number { "Need a decision" } th.number { "Handled a second" }
                th.number { "Queued" } th { "Workers" }
            } }
            tbody {
                @for service in view.services {
                    @let name = service.at.scope();
                    tr {
                        td.route { (view.name(name.unwrap_or_default())) }
                        td {
                            @if is_answering(service) { span.badge.good { "answering" } }
                            @else if service.survey.error.is_some() { span.badge.bad { "no answer" } }
                            @else if service.survey.is_slow() { span.badge.warn { "slow" } }
                            @else { span.badge.plain { "being read" } }
                        }
                        @if let Some(survey) = service.survey.value() {
                            @let to_decide = attention.records(name) + attention.deliveries(name);
                            td.number.lesser[to_decide == 0] data-unit="to decide" { span.count.bad[to_decide > 0] { (number(to_decide)) } }
                            td.number data-unit="handled a second" { (per_second(survey.handled.iter().map(|it| it.per_second).sum())) }
                            td.number data-unit="queued" { (number(survey.queues.iter().map(|it| it.ready).sum())) }
                            td { (workers(survey)) }
                        } @else { td colspan="4" {} }
                    }
                }
            }
        }
    };
    card("Services", html! {}, table)
}
