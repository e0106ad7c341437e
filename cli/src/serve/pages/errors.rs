//! The error store as lists: by cause, and record by record.

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use onceward_consumer::admin::records::{self, Filter, Group, StateFilter, Summary};
use onceward_protocol::receipt::Reason;
use onceward_runtime::access::Holder;
use strum::VariantNames;

use super::layout::Page;
use super::widgets::{
    ago, badge, counted, decide, decide_by_key, filter_input, filter_select, gist, list_foot,
    may_decide, number, pick, tabs,
};
use crate::serve::App;
use crate::serve::access::Caller;
use crate::serve::filters::{PAGING, Params, RECORD_FILTERS};
use crate::serve::problem::Outcome;

const GROUPS: &str = "/errors";
const RECORDS: &str = "/errors/records";
const MOST_GROUPS: i64 = 200;

pub(super) async fn groups(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Page> {
    let filter = params.only(&[RECORD_FILTERS])?.records(&holder)?;
    let groups = records::groups(&mut *app.db().await?, &filter, MOST_GROUPS).await?;
    let is_cut = groups.len() as i64 == MOST_GROUPS;
    let total = match is_cut {
        true => records::count(&mut *app.db().await?, &filter).await?,
        false => groups.iter().map(|group| group.count).sum(),
    };
    let list = html! {
        (group_table(&groups, &params, &holder))
        @if is_cut { p.end.soft { "These are the " (MOST_GROUPS) " largest groups. Narrow the filter to see others." } }
    };
    Ok(page(GROUPS, &params, &filter, &holder, total, list))
}

pub(super) async fn list(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Page> {
    let (filter, paging) =
        (params.only(&[RECORD_FILTERS, PAGING])?.records(&holder)?, params.page()?);
    let db = &mut *app.db().await?;
    let mut found = records::list(db, &filter, paging.before, paging.fetch()).await?;
    let next = paging.cut(&mut found, &params);
    let total = match (paging.before, &next) {
        (None, None) => found.len() as i64,
        _ => records::count(db, &filter).await?,
    };
    let list = html! {
        form #picked {}
        (record_table(&found, &holder, true))
        (list_foot(&holder, decisions(&filter), RECORDS, &params, next))
    };
    Ok(page(RECORDS, &params.without(PAGING), &filter, &holder, total, list))
}

fn decisions(filter: &Filter) -> &'static [(&'static str, &'static str)] {
    match filter.state {
        StateFilter::Open => &[("Replay", "errors/replay"), ("Discard", "errors/discard")],
        StateFilter::Discarded => &[("Restore", "errors/restore")],
        _ => &[],
    }
}

fn page(
    path: &str,
    params: &Params,
    filter: &Filter,
    holder: &Holder,
    total: i64,
    list: Markup,
) -> Page {
    let views = [("By cause", GROUPS), ("Records", RECORDS)];
    let body = html! {
        div.heading {
            div { h1 { "Errors" } p.soft { "Messages that could not be applied here, kept as they arrived." } }
            div.row {
                @if total > 0 {
                    a.button href=(params.link("/v1/errors/export")) { "Export" }
                    @for (label, action) in decisions(filter) {
                        @let key = if *label == "Discard" { 'd' } else { 'r' };
                        (decide_by_key(holder, &format!("{label} all {}", number(total)), action, params, key))
                    }
                }
            }
        }
        form.card.filters action=(path) {
            (filter_select(params, "state", "State", "open", StateFilter::VARIANTS))
            (filter_select(params, "reason", "Reason", "any", Reason::VARIANTS))
            (filter_input(params, "type", "Type", "any"))
            (filter_input(params, "sender", "Sender", "any"))
            (filter_input(params, "contains", "Contains", "ID, error, body"))
            (filter_input(params, "since", "Since", "2h, or a date"))
            (filter_input(params, "until", "Until", "now"))
            @for (name, label) in [("group", "Group"), ("id", "ID"), ("to", "Receiver")] {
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
    Page::new("Errors", Some(holder), body).section("Errors")
}

/// `params` is the filter that the groups were counted under.
pub(super) fn group_table(groups: &[Group], params: &Params, holder: &Holder) -> Markup {
    let decisions = params.records(holder).map_or(&[][..], |filter| decisions(&filter));
    html! {
        table {
            thead { tr { th { "Type and latest error" } th { "Reason" } th.number { "Records" } th { "First" } th { "Latest" } th { span.unseen { "Decide" } } } }
            tbody {
                @for group in groups {
                    @let these = params.with("group", &group.group).with("type", &group.kind);
                    tr {
                        td.main { a href=(these.link(RECORDS)) { (or_none(&group.kind, "no type")) } small { (gist(&group.error)) } }
                        td { (badge(&group.reason)) }
                        td.number data-unit="in all" { b { (number(group.count)) } }
                        td.soft.lesser { (ago(group.first_failed_at, holder)) }
                        td.soft { (ago(group.last_failed_at, holder)) }
                        td.actions { @for (label, action) in decisions { (decide(holder, label, action, &these)) } }
                    }
                }
            }
        }
    }
}

pub(super) fn record_table(records: &[Summary], holder: &Holder, has_picks: bool) -> Markup {
    let has_picks = has_picks && may_decide(holder);
    html! {
        table {
            thead { tr {
                @if has_picks { th { span.unseen { "Select" } } }
                th { "ID and error" } th { "Type" } th { "Sender" } th { "Reason" } th { "State" } th { "Failed" }
            } }
            tbody {
                @for record in records {
                    tr {
                        @if has_picks { (pick("key", record.key)) }
                        td.main { a href={ "/errors/" (record.key) } { (name(record)) } small { (gist(&record.error)) } }
                        td.word { (record.kind) }
                        td.word { (record.sender) }
                        td { (badge(&record.reason)) }
                        td { (badge(&record.state)) }
                        td.soft { (ago(record.last_failed_at, holder)) }
                    }
                }
            }
        }
    }
}

pub(super) fn name(record: &Summary) -> &str {
    or_none(record.id.as_deref().unwrap_or_default(), "no ID")
}

/// A link needs something to click on.
fn or_none<'a>(text: &'a str, none: &'a str) -> &'a str {
    if text.trim().is_empty() { none } else { text }
}
