//! The error store as lists: by cause, and record by record.

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use onceward_admin::fleet::Unavailable;
use onceward_admin::records::{Filter, Group, StateFilter, Summary};
use onceward_admin::tokens::Caller;
use onceward_protocol::receipt::Reason;
use strum::VariantNames;

use super::layout::Page;
use super::widgets::{
    ago, badge, breakable, counted, decide, decide_by_key, filter_input, filter_select, gist,
    list_foot, may_decide, missing, number, pick, record_link, service_filter, tabs,
};
use crate::access::LoggedIn;
use crate::app::App;
use crate::filters::PAGING;
use crate::input::Params;
use crate::lookup::{self, Found};
use crate::problem::Result;

const GROUPS: &str = "/errors";
const RECORDS: &str = "/errors/records";
const MAX_GROUPS: i64 = 200;

pub(super) async fn groups(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let filter = params.records(&caller)?;
    let Found { items: groups, unavailable, .. } =
        lookup::groups(&app, &params, &filter, MAX_GROUPS).await?;
    let is_cut = groups.len() as i64 == MAX_GROUPS;
    let total = match is_cut {
        true => lookup::count_records(&app, &params, &filter).await?,
        false => groups.iter().map(|group| group.count).sum(),
    };
    let list = html! {
        (group_table(&groups, &params, &caller))
        @if is_cut { p.end.soft { "These are the " (MAX_GROUPS) " largest groups. Narrow the filter to see others." } }
    };
    let view = View { app: &app, caller: &caller, params: &params, filter: &filter };
    Ok(view.page(GROUPS, total, &unavailable, list))
}

pub(super) async fn list(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let Found { items: found, next, unavailable } = lookup::records(&app, &caller, &params).await?;
    let these = params.without(PAGING);
    let filter = these.records(&caller)?;
    let total = match (params.get("before").or(params.get("cursor")), &next) {
        (None, None) => found.len() as i64,
        _ => lookup::count_records(&app, &these, &filter).await?,
    };
    let view = View { app: &app, caller: &caller, params: &these, filter: &filter };
    let list = html! {
        form #picked { @if let Some(receiver) = params.get("to") { input type="hidden" name="to" value=(receiver); } }
        (record_table(&found, &caller, !view.decisions().is_empty()))
        (list_foot(&caller, view.decisions(), RECORDS, &params, next))
    };
    Ok(view.page(RECORDS, total, &unavailable, list))
}

fn decisions(filter: &Filter) -> &'static [(&'static str, &'static str)] {
    match filter.state {
        StateFilter::Open => &[("Replay", "errors/replay"), ("Discard", "errors/discard")],
        StateFilter::Discarded => &[("Restore", "errors/restore")],
        _ => &[],
    }
}

struct View<'a> {
    app: &'a App,
    caller: &'a Caller,
    params: &'a Params,
    filter: &'a Filter,
}

impl View<'_> {
    /// A decision or an export is about one database.
    fn is_one_service(&self) -> bool {
        !self.app.is_fleet || self.filter.receiver.is_some()
    }

    fn decisions(&self) -> &'static [(&'static str, &'static str)] {
        if self.is_one_service() { decisions(self.filter) } else { &[] }
    }

    fn page(&self, path: &str, total: i64, unavailable: &[Unavailable], list: Markup) -> Page {
        let Self { app, caller, params, .. } = *self;
        let views = [("By cause", GROUPS), ("Records", RECORDS)];
        let body = html! {
            div.heading {
                div { h1 { "Errors" } p.soft { "Messages that could not be applied here, kept as they arrived." } }
                div.row {
                    @if total > 0 && self.is_one_service() {
                        a.button href=(params.link("/v1/errors/export")) { "Export" }
                        @for (label, action) in self.decisions() {
                            @let key = if *label == "Discard" { 'd' } else { 'r' };
                            (decide_by_key(caller, &format!("{label} all {}", number(total)), action, params, key))
                        }
                    }
                }
            }
            (missing(unavailable))
            form.card.filters action=(path) {
                (service_filter(app, caller, params, "to", "Receiver"))
                (filter_select(params, "state", "State", "open", StateFilter::VARIANTS))
                (filter_select(params, "reason", "Reason", "any", Reason::VARIANTS))
                (filter_input(params, "type", "Type", "any"))
                (filter_input(params, "sender", "Sender", "any"))
                (filter_input(params, "contains", "Contains", "ID, error, body"))
                (filter_input(params, "since", "Since", "2h, or a date"))
                (filter_input(params, "until", "Until", "now"))
                @for (name, label) in [("group", "Group"), ("id", "ID")] {
                    @if params.get(name).is_some() { (filter_input(params, name, label, "any")) }
                }
                button { "Filter" }
            }
            section.card {
                header {
                    (tabs(views.map(|(label, view)| (label, params.link(view), view == path))))
                    span.soft { (counted(total, ["record", "records"])) }
                }
                @if total > 0 { (list) }
                @else if params.pairs().is_empty() { p.empty { "There are no open errors." } }
                @else { p.empty { "Nothing matches. " a href=(path) { "Clear the filter" } } }
            }
        };
        Page::new("Errors", Some(caller), body)
            .section("Errors")
            .live(params.get("contains").is_none())
    }
}

/// The filter of a group's records, within the filter that it was counted under.
pub(super) fn of_group(params: &Params, group: &Group) -> Params {
    let receiver = group.receiver.as_deref().or(params.get("to")).unwrap_or_default();
    params.with("to", receiver).with("group", &group.group).with("type", &group.kind)
}

/// `params` is the filter that the groups were counted under.
fn group_table(groups: &[Group], params: &Params, caller: &Caller) -> Markup {
    let decisions = params.records(caller).map_or(&[][..], |filter| decisions(&filter));
    html! {
        table {
            thead { tr { th { "Type and latest error" } th { "Receiver" } th { "Reason" } th.number { "Records" } th { "First" } th { "Latest" } th { span.unseen { "Decide" } } } }
            tbody {
                @for group in groups {
                    @let these = of_group(params, group);
                    tr {
                        td.main { a href=(these.link(RECORDS)) { (breakable(or_none(&group.kind, "no type"))) } small { (gist(&group.error)) } }
                        td.word { (group.receiver.as_deref().unwrap_or_default()) }
                        td { (badge(&group.reason)) }
                        td.number data-unit="in all" { b { (number(group.count)) } }
                        td.soft.lesser { (ago(group.first_failed_at, caller)) }
                        td.soft { (ago(group.last_failed_at, caller)) }
                        td.actions { @for (label, action) in decisions { (decide(caller, label, action, &these)) } }
                    }
                }
            }
        }
    }
}

fn record_table(records: &[Summary], caller: &Caller, has_picks: bool) -> Markup {
    let has_picks = has_picks && may_decide(caller);
    html! {
        table {
            thead { tr {
                @if has_picks { th { span.unseen { "Select" } } }
                th { "ID and error" } th { "Type" } th { "From and to" } th { "Reason" } th { "State" } th { "Failed" }
            } }
            tbody {
                @for record in records {
                    tr {
                        @if has_picks { (pick("key", record.key)) }
                        td.main { a href=(record_link(&record.receiver, record.key)) { (name(record)) } small { (gist(&record.error)) } }
                        td.word { (breakable(&record.kind)) }
                        td.word { (record.sender) " → " (record.receiver) }
                        td { (badge(&record.reason)) }
                        td { (badge(&record.state)) }
                        td.soft { (ago(record.last_failed_at, caller)) }
                    }
                }
            }
        }
    }
}

pub(super) fn name(record: &Summary) -> &str {
    or_none(record.id.as_deref().unwrap_or_default(), "no ID")
}

/// Stands in for a blank name, because a link needs some text to click on.
pub(super) fn or_none<'a>(text: &'a str, none: &'a str) -> &'a str {
    if text.trim().is_empty() { none } else { text }
}
