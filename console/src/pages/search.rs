//! The search: from any part of an ID to what happened, in every service.

use axum::Extension;
use axum::extract::State;
use maud::html;
use onceward_admin::trace::{self, Named};

use super::layout::Page;
use super::widgets::{card, erase_button, missing, trace_link};
use crate::access::LoggedIn;
use crate::app::App;
use crate::input::Params;
use crate::problem::Result;

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let (typed, fleet) = (params.required("id")?, app.visible(&caller)?);
    let (mut text, (mut found, mut shown)) = (typed, trace::find(&fleet, typed).await?);
    // Pasting tends to add white space, but an ID may really have some.
    if found.items.is_empty() && !["", typed].contains(&typed.trim()) {
        (text, (found, shown)) = (typed.trim(), trace::find(&fleet, typed.trim()).await?);
    }
    let is_shown = |name: &&Named| shown.as_ref().is_some_and(|(_, trace)| trace.has(name));
    let others = Vec::from_iter(found.items.iter().filter(|it| !is_shown(it)));
    let containing = Params::of("contains", text);
    let body = html! {
        div.heading {
            div { p.soft { "Search by ID" } h1 { (shown.as_ref().map_or(text, |(best, _)| &best.id)) } }
            div.row { @if let Some((best, _)) = &shown { (erase_button(&caller, &best.sender, &best.id)) } }
        }
        (missing(&found.unavailable))
        @if let Some((best, trace)) = &shown { (super::trace::tree(&caller, trace, (&best.sender, &best.id))) }
        @if !others.is_empty() {
            (card(if shown.is_some() { "Other IDs that match" } else { "IDs that match" }, html! {}, html! {
                table #matches { tbody {
                    @for it in others { tr { td.main { a href=(trace_link(&it.sender, &it.id)) { (it.id) } } td.word { "from " (it.sender) } } }
                } }
            }))
        }
        @if found.items.is_empty() {
            p.card.empty { "No ID here has this text in it. The operation was never committed, has not arrived, or has been purged." }
        }
        p.soft {
            @if found.is_cut { "There may be more matches. Type more of the ID, from its start. " }
            "Look for this text in the payloads and results of " a href=(containing.link("/operations")) { "operations" }
            ", " a href=(containing.link("/inbox")) { "the inbox" }
            " or " a href=(containing.with("state", "all").link("/errors/records")) { "error records" } "."
        }
    };
    // A search can read whole tables, so only the trace that it found is kept up to date.
    let source = shown.as_ref().map(|(best, _)| trace_link(&best.sender, &best.id));
    Ok(Page::new(text, Some(&caller), body).live_from(source))
}
