//! The parts of the front page that are about one service.

use std::time::Duration;

use maud::{Markup, html};
use onceward_admin::survey::Survey;
use onceward_admin::text::per_second;
use onceward_admin::tokens::Caller;

use super::View;
use crate::app::At;
use crate::input::Params;
use crate::pages::chart::{PERIODS, bars};
use crate::pages::widgets::{ago, breakable, card, counted, decide, number, roughly, span, tabs};
use crate::surveys::{History, Reading, STALE_AFTER};

/// The lists of a service that is one of several.
pub(super) fn links(at: &At, caller: &Caller) -> Markup {
    let lists = [
        ("Errors", "to", "/errors"),
        ("Operations", "sender", "/operations"),
        ("Inbox", "to", "/inbox"),
        ("Decisions", "service", "/decisions"),
    ];
    html! {
        div.row {
            @if let (Some(name), None) = (at.scope(), &caller.service) {
                @for (label, parameter, path) in lists { a.button href=(Params::of(parameter, name).link(path)) { (label) } }
            }
        }
    }
}

pub(super) fn receiving(view: &View<'_>, survey: &Survey) -> Markup {
    let latency = |seconds: Option<f64>| {
        seconds.map(|it| span(Duration::from_secs_f64(it))).unwrap_or_default()
    };
    let queues = html! {
        span.soft #queues {
            @for (index, it) in survey.queues.iter().enumerate() {
                @if index > 0 { ", " } b { (number(it.ready)) } " in " (it.queue)
            }
        }
    };
    let table = html! {
        @if survey.handled.is_empty() { p.empty { "The inbox is empty." } } @else {
            table #handled {
                thead { tr {
                    th { "Type" } th { "From" } th.number { "Handled a second" }
                    th.number title="From the first send to the start of the handler" { "Median latency" } th.number { "99th percentile" } th { "Latest" }
                } }
                tbody {
                    @for it in &survey.handled {
                        tr {
                            td.main { a href=(Params::of("to", &it.receiver).with("sender", &it.sender).with("type", &it.kind).link("/inbox")) { (breakable(&it.kind)) } }
                            td.word { (view.name(&it.sender)) }
                            td.number data-unit="a second" { (per_second(it.per_second)) }
                            td.number data-unit="median" { (latency(it.latency_p50_seconds)) }
                            td.number data-unit="at the 99th percentile" { (latency(it.latency_p99_seconds)) }
                            td.soft { (ago(it.last_at, view.caller)) }
                        }
                    }
                }
            }
        }
    };
    html! { @if !survey.handled.is_empty() || !survey.queues.is_empty() { (card("Receiving", queues, table)) } }
}

pub(super) fn charts(history: &Reading<History>, period: usize, params: &Params) -> Markup {
    let periods = PERIODS
        .map(|(name, ..)| (name, params.with("period", name).link("/"), name == PERIODS[period].0));
    html! {
        div.row.end {
            @if let Some(age) = history.age().filter(|age| *age > STALE_AFTER) { span.soft { "The totals and charts were counted " (roughly(age.as_secs())) " ago." } }
            (tabs(periods))
        }
        @match (history.value(), &history.error) {
            (Some(it), _) => div.halves {
                (bars("Attempts sent", [("first", "busy"), ("repeated", "warn")], it.slices, &it.attempts))
                (bars("Failures here", [("new", "bad"), ("again", "plain")], it.slices, &it.failures))
            },
            (None, Some(error)) => p.card.empty { "The totals and charts could not be counted. " (error) },
            (None, None) => p.card.empty { "The totals and charts are being counted." },
        }
    }
}

pub(super) fn workers(view: &View<'_>, service: &str, Survey { workers, .. }: &Survey) -> Markup {
    let table = html! {
        @if workers.is_empty() { p.empty { "No relay or consumer is running." } } @else {
            table #workers {
                thead { tr { th { "Process and types" } th { "Role" } th { "Version" } th { "Health" } th { "Last seen" } } }
                tbody {
                    @for worker in workers {
                        tr {
                            td.main { (worker.name) small { (breakable(&worker.types.join(", "))) } }
                            td.word { @if service.is_empty() { (worker.service) " " } (worker.role) }
                            td { (worker.version.as_deref().unwrap_or("0.1.0")) }
                            td {
                                @match worker.problems.len() {
                                    0 => span.badge.good { "healthy" },
                                    count => span.badge.bad { (counted(count as i64, ["problem", "problems"])) },
                                }
                            }
                            td.soft { (ago(worker.seen_at, view.caller)) }
                        }
                    }
                }
            }
        }
    };
    card(
        "Workers",
        decide(view.caller, "Pause…", "traffic/pause", &Params::of("service", service)),
        table,
    )
}
