//! The outbox as a list.

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use onceward_admin::operations::Operation;
use onceward_admin::tokens::Caller;
use onceward_protocol::rule;
use strum::VariantNames;

use super::layout::Page;
use super::widgets::{
    ago, badge, breakable, decide, decide_by_key, filter_input, filter_select, gist, list_foot,
    may_decide, missing, operation_link, pick, service_filter, stopped_decisions, tabs,
};
use crate::access::LoggedIn;
use crate::app::App;
use crate::filters::PAGING;
use crate::input::Params;
use crate::lookup::{self, Found};
use crate::problem::Result;

const PATH: &str = "/operations";
const VIEWS: [(&str, &str); 4] = [
    ("All", ""),
    ("Need a decision", "failed,uncertain"),
    ("Backlog", "pending,sent"),
    ("Delivered", "completed,published"),
];
const DECISIONS: [(&str, &str); 3] = [
    ("Replay", "operations/replay"),
    ("Resolve", "operations/resolve"),
    ("Cancel", "operations/cancel"),
];

pub(super) async fn list(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let Found { items: found, next, unavailable } =
        lookup::operations(&app, &caller, &params).await?;
    let these = params.without(PAGING);
    let filter = these.operations(&caller)?;
    let state = params.get("state").unwrap_or_default();
    // A decision is about one database.
    let is_one_service = !app.is_fleet || filter.sender.is_some();
    let has_any = |states: [rule::State; 2]| {
        is_one_service
            && !found.is_empty()
            && states.iter().any(|state| filter.states.contains(state))
    };
    let body = html! {
        div.heading {
            div { h1 { "Operations" } p.soft { "What has been sent from here, and how each delivery stands." } }
            div.row {
                @if state == "uncertain" && has_any([rule::State::Uncertain; 2]) { (stopped_decisions(&caller, state, &these, false)) }
                @else if has_any([rule::State::Failed, rule::State::Uncertain]) {
                    (decide_by_key(&caller, "Replay all", "operations/replay", &these, 'r'))
                    (decide(&caller, "Resolve all", "operations/resolve", &these))
                }
                @if has_any([rule::State::Pending, rule::State::Sent]) { (decide(&caller, "Cancel all", "operations/cancel", &these)) }
            }
        }
        (missing(&unavailable))
        form.card.filters action=(PATH) {
            (service_filter(&app, &caller, &params, "sender", "Sender"))
            (filter_select(&params, "state", "State", "any", rule::State::VARIANTS))
            (filter_input(&params, "reason", "Reason", "any"))
            (filter_input(&params, "type", "Type", "any"))
            (filter_input(&params, "to", "Destination", "any"))
            (filter_input(&params, "contains", "Contains", "ID, payload, result"))
            (filter_input(&params, "since", "Since", "2h, or a date"))
            (filter_input(&params, "until", "Until", "now"))
            button { "Filter" }
        }
        section.card {
            header { (tabs(VIEWS.map(|(label, states)| (label, these.with("state", states).link(PATH), states == state)))) }
            @if !found.is_empty() {
                form #picked { @if let Some(sender) = &filter.sender { input type="hidden" name="sender" value=(sender); } }
                (operation_table(&found, &caller, is_one_service))
                (list_foot(&caller, if is_one_service { &DECISIONS[..] } else { &[] }, PATH, &params, next))
            }
            @else if params.pairs().is_empty() { p.empty { "The outbox is empty." } }
            @else { p.empty { "Nothing matches. " a href=(PATH) { "Clear the filter" } } }
        }
    };
    Ok(Page::new("Operations", Some(&caller), body)
        .section("Operations")
        .live(params.get("contains").is_none()))
}

fn operation_table(operations: &[Operation], caller: &Caller, has_picks: bool) -> Markup {
    let has_picks = has_picks && may_decide(caller);
    html! {
        table {
            thead { tr {
                @if has_picks { th { span.unseen { "Select" } } }
                th { "ID" } th { "Type" } th { "Deliveries" } th.number { "Attempts" } th { "Enqueued" }
            } }
            tbody {
                @for Operation { sender, id, kind, deliveries, enqueued_at, .. } in operations {
                    tr {
                        @if has_picks { (pick("id", id)) }
                        td.main {
                            a href=(operation_link(sender, id)) { (id) }
                            @if let Some(why) = deliveries.iter().find_map(|it| it.detail.as_ref().or(it.reason.as_ref())) { small { (gist(why)) } }
                        }
                        td.word { (breakable(kind)) @if caller.service.is_none() { small { "from " (sender) } } }
                        td.word { @for delivery in deliveries { div { (badge(&delivery.state)) " " (breakable(delivery.destination.as_deref().unwrap_or_default())) } } }
                        td.number data-unit="tried" { (deliveries.iter().map(|delivery| delivery.attempts.len()).sum::<usize>()) }
                        td.soft { (ago(*enqueued_at, caller)) }
                    }
                }
            }
        }
    }
}
