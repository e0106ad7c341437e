//! Everything that is known about one ID: in the outbox, the inbox and the error store.

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use onceward_admin::inbox::{self, Standing};
use onceward_admin::tokens::Caller;
use onceward_admin::{operations, records};
use onceward_protocol::receipt::Status;

use super::errors::record_table;
use super::layout::Page;
use super::operations::operation_table;
use super::widgets::{badge, card, code, decide, fact};
use crate::access::LoggedIn;
use crate::app::App;
use crate::input::Params;
use crate::problem::Result;

const MAX_RESULTS: i64 = 50;

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let id = params.required("id")?;
    let (this, db) = (Params::of("id", id), &mut *app.db().await?);
    let sent = operations::list(db, &this.operations(&caller)?, None, MAX_RESULTS).await?;
    let failed =
        records::list(db, &this.with("state", "all").records(&caller)?, None, MAX_RESULTS).await?;
    let received = inbox::search(db, caller.service.as_deref(), id).await?;
    let containing = Params::of("contains", id.trim());
    let body = html! {
        div.heading { div { p.soft { "Search by ID" } h1 { (id) } } }
        @if !sent.is_empty() { (card("Sent from here", html! {}, operation_table(&sent, &caller, false))) }
        @for standing in &received { (inbox_card(standing, &caller)) }
        @if !failed.is_empty() { (card("Error records", html! {}, record_table(&failed, &caller, false))) }
        @if sent.is_empty() && received.is_empty() && failed.is_empty() {
            p.card.empty { "Nothing here has exactly this ID. It was never committed, has not arrived, or has been purged." }
        }
        p.soft {
            "Look for this text in any part of " a href=(containing.link("/operations")) { "operations" }
            " or " a href=(containing.with("state", "all").link("/errors/records")) { "error records" } "."
        }
    };
    Ok(Page::new(id, Some(&caller), body))
}

fn inbox_card(standing: &Standing, caller: &Caller) -> Markup {
    let Standing { receiver, sender, id, state, .. } = standing;
    let this = Params::of("to", receiver).with("sender", sender).with("id", id);
    let decisions = html! {
        div.row {
            @if *state == Status::Rejected { (decide(caller, "Reopen", "inbox/reopen", &this)) }
            (decide(caller, "Erase", "data/erase", &this))
        }
    };
    let result = standing
        .result
        .as_ref()
        .map(|result| html! { code { (result.get()) } @if standing.result_cut { " (cut)" } });
    let facts = html! {
        dl.facts {
            (fact("Sender", Some(sender).filter(|name| !name.is_empty())))
            (fact("Receiver", Some(receiver)))
            (fact("Type", standing.kind.as_ref()))
            (fact("SHA-256", standing.sha256.map(|hash| code(hash.to_string()))))
            (fact("Result", result))
            (fact("Error", standing.error.as_ref()))
        }
    };
    card(html! { "In the inbox " span #inbox { (badge(&state.to_string())) } }, decisions, facts)
}
