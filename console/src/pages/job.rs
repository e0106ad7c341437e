//! The progress of a bulk decision, its controls, and its members.

use axum::Extension;
use axum::extract::{Path, State};
use maud::{Markup, html};
use onceward_admin::decisions::Lines;
use onceward_admin::explain;
use onceward_admin::jobs::{Report, Stage};
use onceward_admin::text::{capitalized, per_second};
use onceward_admin::tokens::Caller;

use super::layout::Page;
use super::log;
use super::widgets::{ago, breakable, card, counted, fact, may_decide, number, record_link};
use crate::access::LoggedIn;
use crate::app::App;
use crate::catalog::Target;
use crate::input::Params;
use crate::problem::Result;
use crate::{jobs, lookup};

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<String>,
    params: Params,
) -> Result<Page> {
    let (at, job) = jobs::find(&app, &caller, &params, &key).await?;
    let report = app.jobs.report(&at, job.clone()).await?;
    let page = params.with("limit", params.get("limit").unwrap_or("10"));
    let members = lookup::decisions(std::slice::from_ref(&at), &page, Lines::Of(&job)).await?;
    let worked = |count| report.needs_workers().then(|| number(count));
    let (title, (label, link)) = (title(&report), onward(&report, at.scope()));
    let this = Params::of("service", at.scope().unwrap_or_default()).with("key", &key);
    let body = html! {
        div { p.soft { a href="/decisions" { "Decisions" } @if let Some(service) = &report.service { " / " (service) } } h1 { (title) } }
        section.card {
            div.inside.stack.(tone(&report)) {
                b #outcome role="status" { (explain::job(&report)) }
                (progress(&report))
                @if may_decide(&caller) && report.is_moving() && report.stopped_by.is_none() { (controls(&report, &this)) }
            }
            dl.facts {
                (fact("Decided", Some(html! { "by " (report.by) ", " (ago(report.at, &caller)) })))
                (fact("Note", report.note.as_ref()))
                (fact("Type", report.filter.get("type")))
                (fact("Covers", Some(number(report.changed))))
                (fact("Still waiting", worked(report.waiting)))
                (fact("Settled", worked(report.settled())))
                (fact("Failed again", worked(report.failed_again)))
                (fact("Taken back", (report.withdrawn > 0).then(|| number(report.withdrawn))))
                (fact("Pace so far", report.per_second.map(|it| format!("{} a second", per_second(it)))))
                @for (why, count) in &report.skipped { (fact("Left alone", Some(format!("{}: {why}", number(*count))))) }
                (fact("Error", report.error.as_ref()))
            }
        }
        div.row { a.button.primary href=(link) { (label) } a.button href="/" { "Go to the overview" } }
        @if report.changed > 1 { (card("Members", html! {}, log::members(&members, &format!("/jobs/{key}"), &page))) }
    };
    Ok(Page::new(title, Some(&caller), body).section("Decisions").narrow().live(report.is_moving()))
}

fn target(report: &Report) -> Target {
    if report.decision.starts_with("errors/") { Target::Records } else { Target::Deliveries }
}

fn title(report: &Report) -> String {
    let verb = report.decision.rsplit('/').next().unwrap_or_default();
    let count = if report.state == Stage::Running { report.matched } else { report.changed };
    let noun = if report.is_erasure() { ["item", "items"] } else { target(report).noun() };
    format!("{} {}", capitalized(verb), counted(count, noun))
}

fn tone(report: &Report) -> &'static str {
    match report.state {
        Stage::Running | Stage::Waiting => "busy",
        _ if report.error.is_some() || report.failed_again > 0 => "bad",
        Stage::Done if report.changed > 0 && report.skipped.is_empty() => "good",
        _ => "warn",
    }
}

fn progress(report: &Report) -> Markup {
    let total = report.matched.max(1);
    html! { progress value=(total - report.left() - report.withdrawn) max=(total) aria-label="Progress" {} }
}

fn controls(report: &Report, this: &Params) -> Markup {
    html! {
        div.row.spread {
            @if report.is_replay() {
                form.row method="post" action=(this.link("/decide/jobs/rate")) {
                    input name="rate" placeholder="Such as 50/s" aria-label="New rate" size="12" required;
                    button { "Change the rate" }
                }
            }
            @if report.is_replay() || report.state == Stage::Running {
                form method="post" action=(this.link("/decide/jobs/stop")) { button.danger { "Stop" } }
            }
        }
    }
}

/// Jobs, one to a row.
pub(super) fn table(app: &App, caller: &Caller, reports: &[&Report]) -> Markup {
    html! {
        table.jobs { tbody {
            @for report in reports {
                tr {
                    td.main {
                        a href=(jobs::link(app, "/jobs", &report.key, report.service.as_deref())) { (title(report)) }
                        small { (explain::job(report)) }
                    }
                    td.word { (breakable(report.filter.get("type").map_or("", |it| it))) @if let Some(service) = &report.service { " at " (service) } }
                    td.meter.(tone(report)) { (progress(report)) }
                    td.soft { (report.by) ", " (ago(report.at, caller)) }
                }
            }
        } }
    }
}

/// A link to the outcome.
fn onward(report: &Report, service: Option<&str>) -> (&'static str, String) {
    let these =
        report.filter.iter().fold(Params::default(), |all, (name, value)| all.with(name, value));
    let key = these.get("key").and_then(|key| key.parse().ok());
    match (target(report), key, these.get("id").and(these.get("sender"))) {
        _ if report.is_erasure() => ("See the log", "/decisions".to_owned()),
        (Target::Records, Some(key), _) => {
            ("See the record", record_link(service.unwrap_or_default(), key))
        }
        (Target::Records, ..) => {
            ("See the records", these.with("state", "all").link("/errors/records"))
        }
        (Target::Deliveries, _, Some(_)) => ("See the operation", these.link("/operation")),
        (Target::Deliveries, ..) => ("See the operations", these.link("/operations")),
    }
}
