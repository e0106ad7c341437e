//! The decision log. A bulk decision is one line, which opens to its members.

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use onceward_admin::decisions::{Entry, Lines};
use onceward_admin::text::capitalized;

use super::job;
use super::layout::Page;
use super::widgets::{ago, card, filter_select, missing, number, pager};
use crate::access::LoggedIn;
use crate::app::App;
use crate::input::Params;
use crate::jobs;
use crate::lookup::{self, Found};
use crate::problem::Result;

const PATH: &str = "/decisions";

pub(super) async fn list(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let (all, choices) = (app.all_asked(&caller, &params, "service")?, app.choices(&caller));
    let unfinished = lookup::jobs(&all, true, 20).await?.items;
    let found = lookup::decisions(&all, &params, Lines::Collapsed).await?;
    let moving = Vec::from_iter(unfinished.iter().filter(|it| it.is_moving()));
    let body = html! {
        div.heading {
            div { h1 { "Decisions" } p.soft { "What people have decided. Each is logged in the database that it changed." } }
            @if !choices.is_empty() { form.row.inline action=(PATH) { (filter_select(&params, "service", "Service", "all", &choices)) button { "Show" } } }
        }
        (missing(&found.unavailable))
        @if !moving.is_empty() { (card("Under way", html! {}, job::table(&app, &caller, &moving))) }
        section.card {
            @if found.items.is_empty() { p.empty { "Nobody has decided anything here." } } @else {
                table #log {
                    thead { tr { th { "Decision" } th { "Service" } th { "By" } th { "When" } } }
                    tbody {
                        @for entry in &found.items {
                            @let action = capitalized(&entry.decision.action);
                            tr {
                                td.main {
                                    @match (&entry.job, entry.members) {
                                        (Some(key), Some(members)) => a href=(jobs::link(&app, "/jobs", key, Some(&entry.service))) { (action) ": " (number(members)) " in all" },
                                        _ => { b { (action) } " " (subject(entry)) small { (entry.decision.detail.as_deref().unwrap_or_default()) } },
                                    }
                                    small { (entry.decision.note.as_deref().unwrap_or_default()) }
                                }
                                td.word { (entry.service) }
                                td.word { (entry.decision.by) }
                                td.soft { (ago(entry.decision.at, &caller)) }
                            }
                        }
                    }
                }
                div.row.end { (pager(PATH, &params, found.next.as_ref())) }
            }
        }
    };
    Ok(Page::new("Decisions", Some(&caller), body).section("Decisions").live(true))
}

/// The log outlives a purge, so this links to a search, which also says when nothing is left.
fn subject(entry: &Entry) -> Markup {
    html! {
        @match (&entry.id, entry.record) {
            (Some(id), _) => a href=(Params::of("id", id).link("/search")) { (id) },
            (None, Some(key)) => { "record " (key) },
            (None, None) => {},
        }
    }
}

/// The members of a bulk decision.
pub(super) fn members(found: &Found<Entry>, path: &str, params: &Params) -> Markup {
    html! {
        table #members { tbody {
            @for entry in &found.items {
                tr {
                    td.main { (subject(entry)) }
                    td.soft.word { @match entry.record { Some(key) => { "record " (key) }, None => (entry.decision.detail.as_deref().unwrap_or_default()) } }
                }
            }
        } }
        div.row.end { (pager(path, params, found.next.as_ref())) }
    }
}
