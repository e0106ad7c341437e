//! The confirmation page of every decision. It says what the decision means and how much it
//! covers, and asks for a note.

use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use chrono::SecondsFormat;
use maud::{Markup, html};
use onceward_admin::bulk::Preview;
use onceward_admin::reconcile::Checked;
use onceward_admin::records::{self, Filter, StateFilter, Summary};
use onceward_admin::tokens::Caller;

use super::errors;
use super::layout::{Page, is_spelled_out};
use super::widgets::{code, counted, fact, gist, number, sentence};
use crate::access::LoggedIn;
use crate::app::App;
use crate::catalog::{DecisionKind, Target};
use crate::decisions::{Decided, Decision};
use crate::input::{Params, parse};
use crate::jobs;
use crate::problem::{Problem, Result};

const SAMPLE: i64 = 3;
const MAX_EDITED_BYTES: usize = 1 << 20;

/// The fields that a form can have, from top to bottom.
const FORM_ORDER: [&str; 13] = [
    "since",
    "rate",
    "as",
    "result",
    "force",
    "service",
    "side",
    "new_id",
    "type",
    "to",
    "content_type",
    "payload",
    "note",
];

type Name = Path<(String, String)>;

fn kind(Path((subject, action)): Name) -> Result<DecisionKind> {
    format!("{subject}/{action}")
        .parse()
        .ok()
        // An erasure of many has a page of its own.
        .filter(|kind| *kind != DecisionKind::EraseAll)
        .ok_or_else(|| Problem::missing("There is no such decision."))
}

pub(super) async fn ask(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    name: Name,
    params: Params,
) -> Result<Page> {
    let kind = kind(name)?;
    let (subject, form) = match kind {
        DecisionKind::Pause | DecisionKind::Resume => (Params::default(), params),
        DecisionKind::Amend => {
            let (key, at) =
                (parse("key", params.required("key")?)?, app.asked(&caller, &params, "to")?);
            let (db, service) = (&mut *at.db().await?, at.scope());
            let id = records::find(db, service, key).await?.summary.id;
            let new_id = id.map(|id| ("new_id".to_owned(), format!("{id}/amended")));
            let payload = editable(records::message(db, service, key).await?.body);
            let payload = payload.map(|text| ("payload".to_owned(), text));
            (params, Params::from_form(new_id.into_iter().chain(payload).collect()))
        }
        DecisionKind::Compensate => {
            (params, Params::from_form(vec![("payload".to_owned(), String::new())]))
        }
        // Pinning the time keeps out records that fail after the operator has seen the count.
        _ if kind.target() == Some(Target::Records)
            && params.get("key").or(params.get("until")).is_none() =>
        {
            let now = caller.now.to_rfc3339_opts(SecondsFormat::Micros, true);
            (params.with("until", now), Params::default())
        }
        _ => (params, Params::default()),
    };
    page(&app, &caller, kind, &subject, &form, None).await
}

/// The body as text, if it would come back unchanged from a text box.
fn editable(body: Vec<u8>) -> Option<String> {
    let text = String::from_utf8(body).ok()?;
    (text.len() <= MAX_EDITED_BYTES && !text.contains(|c| c == '\r' || is_spelled_out(c)))
        .then_some(text)
}

pub(super) async fn submit(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    name: Name,
    params: Params,
    Form(form): Form<Vec<(String, String)>>,
) -> Result<Response> {
    let kind = kind(name)?;
    let form = Params::from_form(form).known_to(&kind.body());
    if form.get("dry_run") == Some("true") {
        return Ok(page(&app, &caller, kind, &params, &form, None).await?.into_response());
    }
    let decided = async {
        let body = form.fields(&kind.body())?;
        Decision { app: &app, caller: &caller, kind, query: &params, body }.carry_out().await
    };
    let refusal = match decided.await {
        Ok(Decided::Started { at, key }) => {
            return Ok(Redirect::to(&jobs::link(&app, "/jobs", &key, at.scope())).into_response());
        }
        Ok(Decided::Done { report, page }) => return Ok(onward(&caller, report.warnings(), &page)),
        Ok(Decided::Forecast(_)) => None,
        Err(problem) => Some(problem),
    };
    // The form is shown again with what was typed, so that nothing has to be entered twice.
    let page = page(&app, &caller, kind, &params, &form, refusal.as_ref()).await?;
    Ok((refusal.map(|problem| problem.status).unwrap_or_default(), page).into_response())
}

/// Goes to the page that shows the outcome. If there are warnings, it shows them first.
fn onward(caller: &Caller, warnings: &[String], outcome: &str) -> Response {
    if warnings.is_empty() {
        return Redirect::to(outcome).into_response();
    }
    let title = "Done, with a warning";
    let body = html! {
        h1 { (title) }
        @for warning in warnings { p.notice.warn role="alert" { (sentence(warning)) } }
        div.row { a.button.primary href=(outcome) { "See the outcome" } }
    };
    Page::new(title, Some(caller), body).narrow().into_response()
}

async fn page(
    app: &App,
    caller: &Caller,
    kind: DecisionKind,
    subject: &Params,
    form: &Params,
    refusal: Option<&Problem>,
) -> Result<Page> {
    let shape = kind.body();
    let body = Params::of("as", "cancelled").known_to(&shape);
    let decision =
        || Ok(Decision { app, caller, kind, query: subject, body: body.fields(&shape)? });
    let (mut title, mut preview, mut checked) = (kind.verb().to_owned(), None, None);
    let (mut subject, mut sample) = (subject.clone(), Vec::new());
    if let Some(target) = kind.target() {
        let decision: Result<_> = decision();
        let decision = decision?;
        let mut found = decision.preview().await?;
        sample = records_with(&decision, &found.records).await?;
        // With its ID, the one request that is in doubt can be given a result.
        if let Some(id) = found.only_id.take().filter(|_| subject.get("id").is_none()) {
            subject = subject.with("id", id);
        }
        if kind == DecisionKind::ReplayDeliveries && subject.all("id").count() == 1 {
            found.needing_force = 0;
        }
        let bound = match &found {
            Preview { is_cut: true, .. } => " more than",
            Preview { needing_force: 1.., .. } => " up to",
            _ => "",
        };
        title = format!("{title}{bound} {}", counted(found.counts.changed, target.noun()));
        preview = Some(found);
    } else if kind == DecisionKind::Reconcile {
        checked = Some(decision()?.reconcile(subject.read()?, true).await?);
    }
    let counts = preview.as_ref().map(|it| &it.counts);
    let is_risky = counts.is_some_and(|it| it.risk.is_some());
    let is_forced = kind == DecisionKind::ReplayDeliveries && subject.all("id").count() == 1;
    let is_destructive = is_risky
        || matches!(
            kind,
            DecisionKind::Discard
                | DecisionKind::Cancel
                | DecisionKind::Erase
                | DecisionKind::StopJob
        );
    let is_request = preview.as_ref().is_some_and(|it| !it.look_ups.is_empty());
    let body = html! {
        div { h1 { (title) } p.soft { (kind.meaning()) } }
        @if let Some(problem) = refusal { p.notice.bad role="alert" { (sentence(&problem.detail)) } }
        @if let Some(preview) = &preview { (doubt(kind, preview, &subject)) }
        @if !subject.pairs().is_empty() {
            section.card {
                dl.facts { @for (name, value) in subject.pairs() { (fact(label(name), Some(code(value)))) } }
                @if !sample.is_empty() {
                    ul.sample {
                        @for record in &sample { li { b { (errors::name(record)) } " " span.soft { (gist(&record.error)) } } }
                        @if counts.is_some_and(|it| it.matched > sample.len() as i64) { li.soft { "and others" } }
                    }
                }
            }
        }
        @if let Some(preview) = &preview { (caveats(preview)) }
        @if let Some(checked) = &checked { (losses(checked)) }
        @if counts.is_some_and(|it| it.changed == 0) {
            p.notice.warn { "Nothing that matches is in a state that allows this decision. Someone may have decided already." }
        } @else {
            form.card.inside.stack method="post" action=(subject.link(&format!("/decide/{kind}"))) {
                @if let Some(preview) = &preview {
                    input type="hidden" name="all" value="true";
                    @if !preview.is_cut { input type="hidden" name="expected" value=(preview.counts.matched); }
                }
                @for name in FORM_ORDER.into_iter().filter(|name| shape.fields.contains_key(*name)) {
                    @let is_needless = match name {
                        "force" => is_forced || (kind == DecisionKind::Resolve && is_request && preview.as_ref().is_some_and(|it| it.needing_force == 0 && !it.is_sampled)),
                        "rate" => counts.is_some_and(|it| it.matched == 1),
                        _ => false,
                    };
                    @if !is_needless { (field(name, kind, form, caller, is_risky)) }
                }
                div.row {
                    button.primary[!is_destructive].danger[is_destructive] {
                        @if is_risky && is_forced { "Send it again, although it may happen twice" } @else { (title) }
                    }
                    button type="button" data-scripted data-goes-back hidden { "Go back" }
                }
            }
        }
    };
    Ok(Page::new(title, Some(caller), body).narrow())
}

/// What to look up before deciding on requests that may have been applied.
fn doubt(kind: DecisionKind, preview: &Preview, subject: &Params) -> Markup {
    let uncertain = subject.with("state", "uncertain");
    html! {
        @if let Some(risk) = &preview.counts.risk {
            div.notice.bad.stack #risk role="alert" {
                p { b { (sentence(risk)) } }
                div { a.button.primary href=(uncertain.link("/decide/operations/resolve")) { "Record what you found" } }
            }
        } @else if kind == DecisionKind::Resolve && !preview.look_ups.is_empty() {
            div.notice.warn #doubt {
                b { @if preview.uncertain == 1 { "This request" } @else { (number(preview.uncertain)) " requests" } " may have been applied. Look up:" }
                ul { @for (key, destination) in &preview.look_ups { li { code { (key) } " at " (destination) } } }
                @if preview.uncertain > 1 { p { "This records one outcome for all. If they differ, " a href=(uncertain.link("/operations")) { "decide on each" } "." } }
                p { "If it is not there and is still wanted, " a href=(uncertain.link("/decide/operations/replay")) { "send it again" } " instead." }
            }
        }
    }
}

/// What the count leaves out, and what the decision would.
fn caveats(preview: &Preview) -> Markup {
    let examined = if preview.is_sampled { "those examined" } else { "them" };
    html! {
        @if preview.is_cut { p.notice.plain { "Counting stopped there. The decision covers all that match when you confirm it." } }
        @for reason in preview.counts.reasons() { p.notice.plain { @if preview.is_sampled { "At least " } (sentence(&reason)) } }
        @if preview.needing_force > 0 { p.notice.warn { (number(preview.needing_force)) " of " (examined) " will be left alone unless you force it." } }
    }
}

fn losses(Checked { to_check, lost, still_counting, .. }: &Checked) -> Markup {
    html! {
        p.notice.plain #forecast {
            "This asks about " (counted(*to_check, ["delivery", "deliveries"])) "."
            @if *lost > 0 { " The destination has lost " (counted(*lost, ["completed operation", "completed operations"])) "." }
            @if *still_counting { " Whether it has lost any more is not known until a relay and its consumer have run." }
        }
    }
}

/// A few of the records that the decision covers. A key or a group says little by itself.
async fn records_with(decision: &Decision<'_>, keys: &[i64]) -> Result<Vec<Summary>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let filter = Filter { keys: keys.to_vec(), state: StateFilter::All, ..Filter::default() };
    Ok(records::list(&mut *decision.place()?.db().await?, &filter, None, SAMPLE).await?)
}

fn label(parameter: &str) -> &str {
    match parameter {
        "key" => "record",
        "id" => "ID",
        other => other,
    }
}

/// A risky form takes no focus, so that a stray Enter cannot submit it.
fn field(name: &str, kind: DecisionKind, form: &Params, caller: &Caller, is_risky: bool) -> Markup {
    let is_pause = matches!(kind, DecisionKind::Pause | DecisionKind::Resume);
    let value = form.get(name).unwrap_or_default();
    let text_box = |label: &str, hint: &str, is_required: bool| {
        let is_first = name == "note" && kind.target().is_some() && !is_risky;
        html! { label.field { span { (label) } input name=(name) value=(value) required[is_required] autofocus[is_first]; small { (hint) } } }
    };
    let radio = |choice: &str, label: &str| {
        html! { label.choice { input type="radio" name=(name) value=(choice) checked[choice == value] required; (label) } }
    };
    html! {
        @match name {
            "note" => (text_box("Note", &format!("Why you decided this. It goes into the decision log with your name, {}.", caller.name), false)),
            "since" => (text_box("Also recheck what was completed since", "For example 6h. Leave it blank unless the destination was restored and no warning says so.", false)),
            "rate" if kind == DecisionKind::ChangeRate => (text_box("Rate", "For example 50/s.", true)),
            "rate" => (text_box("Rate", "For example 50/s. Leave it blank to go as fast as the workers can. You can change it, or stop, at any time.", false)),
            "result" => (text_box("Result", "For one applied delivery: the result that you found, as JSON. You may leave it blank.", false)),
            "new_id" => (text_box("New ID", "An ID that has not been used before.", true)),
            "type" if is_pause => (text_box("Type", "Leave it blank for every type.", false)),
            "type" if kind == DecisionKind::Amend => (text_box("Type", "Leave it blank to keep the original's.", false)),
            "type" => (text_box("Type", "The type of the new operation.", true)),
            "content_type" => (text_box("Content type", "Leave it blank for application/json.", false)),
            "to" => (text_box("Destination", "Leave it blank for all. Only sending has destinations.", false)),
            "service" if caller.service.is_none() => (text_box("Service", "The service whose traffic is meant.", true)),
            "side" => div.field role="radiogroup" aria-label="Side" {
                span { "Side" }
                @for (value, label) in [("", "Both"), ("send", "Sending"), ("receive", "Receiving")] { (radio(value, label)) }
            },
            "as" => div.field role="radiogroup" aria-label="Outcome" {
                span { "Outcome" }
                (radio("applied", "Applied: the effect is there, or was made by hand"))
                (radio("cancelled", "Cancelled: it was not applied, and is not wanted"))
            },
            "force" => label.choice {
                input type="checkbox" name="force" value="true" checked[value == "true"];
                @if kind == DecisionKind::Resolve { "Force: do not wait for the receiver, and label the outcome unverified" }
                @else { "Force: also send those that may have been applied, although they may then happen twice" }
            },
            "payload" => @match form.get("payload") {
                // Browsers drop a line break that comes straight after the tag.
                Some(text) => label.field { span { "Payload" } textarea.code name="payload" rows="10" spellcheck="false" { "\n" (text) } },
                None => p.notice.plain { "The payload is kept as it is, since a text box could alter it. To change it, use " code { "onceward errors amend" } "." },
            },
            _ => {},
        }
    }
}
