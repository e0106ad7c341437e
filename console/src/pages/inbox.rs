//! The inbox as a list.

use axum::Extension;
use axum::extract::State;
use maud::html;
use onceward_admin::inbox;

use super::layout::Page;
use super::widgets::{
    ago, badge, breakable, filter_input, filter_select, gist, missing, pager, service_filter, span,
    trace_link,
};
use crate::access::LoggedIn;
use crate::app::App;
use crate::input::Params;
use crate::lookup;
use crate::problem::Result;

const PATH: &str = "/inbox";

pub(super) async fn list(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let found = lookup::received(&app, &caller, &params).await?;
    let body = html! {
        div.heading { div { h1 { "Inbox" } p.soft { "What has been settled here. A copy of any of these does nothing." } } }
        (missing(&found.unavailable))
        form.card.filters action=(PATH) {
            (service_filter(&app, &caller, &params, "to", "Receiver"))
            (filter_select(&params, "state", "State", "any", &inbox::STATES))
            (filter_input(&params, "type", "Type", "any"))
            (filter_input(&params, "sender", "Sender", "any"))
            (filter_input(&params, "contains", "Contains", "ID or result"))
            (filter_input(&params, "since", "Since", "2h, or a date"))
            (filter_input(&params, "until", "Until", "now"))
            button { "Filter" }
        }
        section.card {
            @if !found.items.is_empty() {
                table {
                    thead { tr { th { "ID and result" } th { "Type" } th { "From and to" } th { "State" } th.number { "Latency" } th { "Settled" } } }
                    tbody {
                        @for it in &found.items {
                            tr {
                                td.main {
                                    a href=(trace_link(&it.sender, &it.id)) { (it.id) }
                                    @if let Some(result) = &it.result.0 { small { (gist(&result.get().replace('\n', " "))) } }
                                }
                                td.word { (breakable(&it.kind)) }
                                td.word { (it.sender) " → " (it.receiver) }
                                td { (badge(&it.state)) }
                                td.number.lesser { @if let Some(sent) = it.first_sent_at { (span((it.settled_at - sent).to_std().unwrap_or_default())) } }
                                td.soft { (ago(it.settled_at, &caller)) }
                            }
                        }
                    }
                }
                div.row.end { (pager(PATH, &params, found.next.as_ref())) }
            }
            @else if params.pairs().is_empty() { p.empty { "The inbox is empty." } }
            @else { p.empty { "Nothing matches. " a href=(PATH) { "Clear the filter" } } }
        }
    };
    Ok(Page::new("Inbox", Some(&caller), body)
        .section("Inbox")
        .live(params.get("contains").is_none()))
}
