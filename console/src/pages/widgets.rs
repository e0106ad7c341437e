//! The small parts that pages are made of.

use std::time::Duration;

use maud::{Markup, Render, html};
use onceward_admin::fleet::Unavailable;
pub(super) use onceward_admin::text::number;
use onceward_admin::text::{capitalized, time};
use onceward_admin::tokens::{Caller, Role};
use onceward_protocol::{Time, text};

use crate::app::App;
use crate::input::Params;

const GIST_BYTES: usize = 180;

/// The class that colours a state, reason or outcome.
pub(super) fn tone(word: &str) -> &'static str {
    match word {
        "completed" | "published" | "resolved" | "confirmed" | "applied" => "good",
        "pending" | "sent" | "replaying" | "in_progress" => "busy",
        "uncertain" | "open" | "transient" | "no_handler" | "too_old" | "held" | "timeout"
        | "absent" | "unknown" => "warn",
        "failed" | "parked" | "invalid" | "no_id" | "conflict" | "handler_error" | "panic"
        | "crash" | "undecodable" => "bad",
        _ => "plain",
    }
}

pub(super) fn badge(word: &str) -> Markup {
    html! { span.badge.(tone(word)) { (word) } }
}

/// A name that may break at its dots and slashes, so that it need not break inside a word.
pub(super) fn breakable(name: &str) -> Markup {
    // A URL's first three parts are its scheme, the second slash and its host, which stay together.
    let (marks, unbroken): (&[char], _) =
        if name.contains("://") { (&['/', '?'], 3) } else { (&['.', '/', '_'], 1) };
    html! { @for (index, part) in name.split_inclusive(marks).enumerate() { @if index >= unbroken && name.len() > 24 { wbr; } (part) } }
}

/// A short duration, such as "12 ms" or "3.4 s".
pub(super) fn span(span: Duration) -> String {
    match span.as_secs() {
        0 => format!("{} ms", span.as_millis()),
        1..120 => format!("{:.1} s", span.as_secs_f64()),
        seconds => roughly(seconds),
    }
}

pub(super) fn counted(count: i64, [one, many]: [&str; 2]) -> String {
    onceward_admin::text::counted(number(count), one, many)
}

/// A duration in its largest unit, such as "3m".
pub(super) fn roughly(seconds: u64) -> String {
    match seconds {
        ..60 => format!("{seconds}s"),
        60..3600 => format!("{}m", seconds / 60),
        3600..172_800 => format!("{}h", seconds / 3600),
        _ => format!("{}d", seconds / 86_400),
    }
}

pub(super) fn ago(at: Time, caller: &Caller) -> Markup {
    let seconds = (caller.now - at).num_seconds();
    let span = roughly(seconds.unsigned_abs());
    html! {
        time datetime=(at.to_rfc3339()) title=(time(at)) {
            @if seconds < 0 { "in " (span) } @else { (span) " ago" }
        }
    }
}

pub(super) fn exactly(at: Time) -> Markup {
    html! { time datetime=(at.to_rfc3339()) { (at.format("%Y-%m-%d %H:%M:%S%.3f")) } }
}

/// The start of an error's first line.
pub(super) fn gist(error: &str) -> String {
    text::storable(error.lines().next().unwrap_or_default(), GIST_BYTES)
}

pub(super) fn card(title: impl Render, tools: Markup, body: Markup) -> Markup {
    html! { section.card { header { h2 { (title) } (tools) } (body) } }
}

/// A line of a `dl.facts`, unless there is no value.
pub(super) fn fact(name: &str, value: Option<impl Render>) -> Markup {
    html! { @if let Some(value) = value { dt { (name) } dd { (value) } } }
}

pub(super) fn code(text: impl Render) -> Markup {
    html! { code { (text) } }
}

/// Links, each with its label and whether it is the present page.
pub(super) fn tabs<'a>(tabs: impl IntoIterator<Item = (&'a str, String, bool)>) -> Markup {
    html! {
        div.tabs {
            @for (label, link, is_current) in tabs {
                a href=(link) aria-current=[is_current.then_some("true")] { (label) }
            }
        }
    }
}

/// One entry of a timeline.
pub(super) struct TimelineEntry {
    pub(super) at: Time,
    pub(super) tone: &'static str,
    pub(super) what: String,
    pub(super) detail: Markup,
}

pub(super) fn timeline(mut entries: Vec<TimelineEntry>) -> Markup {
    entries.sort_by_key(|entry| entry.at);
    html! {
        @if !entries.is_empty() {
            ol.timeline {
                @for entry in entries {
                    li.(entry.tone) { div.row { b { (entry.what) } (exactly(entry.at)) } p.prose { (entry.detail) } }
                }
            }
        }
    }
}

/// A link to the page that asks about a decision, such as `errors/replay`. Only operators see it.
pub(super) fn decide(caller: &Caller, label: &str, action: &str, about: &Params) -> Markup {
    html! { @if may_decide(caller) { a.button href=(about.link(&format!("/decide/{action}"))) { (label) } } }
}

/// The same link with a keyboard shortcut, for the main subject of a page.
pub(super) fn decide_by_key(
    caller: &Caller,
    label: &str,
    action: &str,
    about: &Params,
    key: char,
) -> Markup {
    html! {
        @if may_decide(caller) {
            a.button.primary[key == 'r'] href=(about.link(&format!("/decide/{action}"))) data-key=(key) { (label) }
        }
    }
}

/// The decisions on deliveries that are `failed` or `uncertain`. For one that may have been applied,
/// the main button records what a person has found, and no shortcut sends it again.
pub(super) fn stopped_decisions(
    caller: &Caller,
    state: &str,
    about: &Params,
    has_shortcut: bool,
) -> Markup {
    html! {
        @if state == "uncertain" {
            @if may_decide(caller) { a.button.primary href=(about.link("/decide/operations/resolve")) { "Record what you found" } }
            (decide(caller, "Send again…", "operations/replay", about))
        } @else {
            @if has_shortcut { (decide_by_key(caller, "Replay", "operations/replay", about, 'r')) } @else { (decide(caller, "Replay", "operations/replay", about)) }
            (decide(caller, "Resolve", "operations/resolve", about))
        }
    }
}

pub(super) fn erase_button(caller: &Caller, sender: &str, id: &str) -> Markup {
    html! { @if may_decide(caller) { a.button href=(Params::of("sender", sender).with("id", id).link("/erase")) { "Erase…" } } }
}

pub(super) fn service_link(service: &str) -> String {
    Params::of("service", service).link("/")
}

pub(super) fn record_link(receiver: &str, key: i64) -> String {
    Params::of("to", receiver).link(&format!("/errors/{key}"))
}

pub(super) fn trace_link(sender: &str, id: &str) -> String {
    Params::of("sender", sender).with("id", id).link("/trace")
}

pub(super) fn operation_link(sender: &str, id: &str) -> String {
    Params::of("sender", sender).with("id", id).link("/operation")
}

pub(super) fn filter_input(params: &Params, name: &str, label: &str, example: &str) -> Markup {
    html! { label.field { span { (label) } input name=(name) value=[params.get(name)] placeholder=(example); } }
}

/// `unset` labels the empty choice. A value that came from a link is offered too, even if it is not
/// among `choices`, so that submitting the form keeps it.
pub(super) fn filter_select(
    params: &Params,
    name: &str,
    label: &str,
    unset: &str,
    choices: &[&str],
) -> Markup {
    let chosen = params.get(name);
    let extra = chosen.filter(|chosen| !choices.contains(chosen));
    html! {
        label.field {
            span { (label) }
            select name=(name) {
                option value="" { (unset) }
                @for choice in choices.iter().copied().chain(extra).filter(|choice| *choice != unset) {
                    option selected[chosen == Some(choice)] { (choice) }
                }
            }
        }
    }
}

/// The foot of a list: decisions on the rows that are ticked, and the way to other pages.
pub(super) fn list_foot(
    caller: &Caller,
    decisions: &[(&str, &str)],
    path: &str,
    params: &Params,
    next: Option<Params>,
) -> Markup {
    html! {
        div.row.end {
            div.row {
                @if may_decide(caller) {
                    @for (label, action) in decisions {
                        button form="picked" formaction={ "/decide/" (action) } data-needs-picks { (label) " selected" }
                    }
                }
            }
            (pager(path, params, next.as_ref()))
        }
    }
}

pub(super) fn pager(path: &str, params: &Params, next: Option<&Params>) -> Markup {
    html! {
        div.row.pager {
            @if params.get("before").or(params.get("cursor")).is_some() { a.button href=(params.without(&["before", "cursor"]).link(path)) { "Newest" } }
            @if let Some(next) = next { a.button href=(next.link(path)) rel="next" data-key="n" { "Older" } }
        }
    }
}

/// The choice of a service in a list's filter, if there is one to make.
pub(super) fn service_filter(
    app: &App,
    caller: &Caller,
    params: &Params,
    name: &str,
    label: &str,
) -> Markup {
    html! {
        @if app.is_fleet && caller.service.is_none() { (filter_select(params, name, label, "all", &app.choices(caller))) }
        @else if caller.service.is_none() { (filter_input(params, name, label, "any")) }
    }
}

/// Says which services a page lacks.
pub(super) fn missing(unavailable: &[Unavailable]) -> Markup {
    html! { @for it in unavailable { p.notice.warn role="alert" { (sentence(&capitalized(&it.error))) ", so this page lacks what it holds." } } }
}

pub(super) fn pick(name: &str, value: impl Render) -> Markup {
    html! { td.pick { input type="checkbox" form="picked" name=(name) value=(value) aria-label={ "Select " (value) }; } }
}

/// A message in which whatever stands between backticks is shown as code.
pub(super) fn sentence(words: &str) -> Markup {
    html! { @for (index, piece) in words.split('`').enumerate() { @if index % 2 == 1 { code { (piece) } } @else { (piece) } } }
}

pub(super) fn may_decide(caller: &Caller) -> bool {
    caller.role == Role::Operator
}
