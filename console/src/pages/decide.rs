//! The confirmation page of every decision. It says what the decision means and how much it
//! covers, and asks for a note.

use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use chrono::SecondsFormat;
use maud::{Markup, html};
use onceward_admin::bulk::Counts;
use onceward_admin::records::{self, Summary};
use onceward_admin::tokens::Caller;

use super::errors;
use super::layout::{Page, is_spelled_out};
use super::widgets::{code, counted, fact, gist, number, sentence};
use crate::access::LoggedIn;
use crate::app::App;
use crate::catalog::{DecisionKind, Target};
use crate::connections::Workload;
use crate::decisions::{Decided, Decision};
use crate::input::{Params, parse};
use crate::problem::{Problem, Result};

const SAMPLE: i64 = 3;
const MAX_EDITED_BYTES: usize = 1 << 20;

/// The fields that a form can have, from top to bottom.
const FORM_ORDER: [&str; 12] = [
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
        .map_err(|_| Problem::missing("There is no such decision."))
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
            let (key, service) =
                (parse("key", params.required("key")?)?, caller.service.as_deref());
            let db = &mut *app.db().await?;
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
        Ok(Decided::Started(job)) => {
            return Ok(Redirect::to(&format!("/jobs/{}", job.key())).into_response());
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
    let (mut title, mut forecast, mut needing_force) = (kind.verb().to_owned(), None, 0);
    if let Some(target) = kind.target() {
        let most;
        (most, needing_force) = widest_forecast(app, caller, kind, subject).await?;
        let bound = if needing_force > 0 { " up to" } else { "" };
        title = format!("{title}{bound} {}", counted(most.changed, target.noun()));
        forecast = Some(most);
    }
    let (matched, changed) = forecast.as_ref().map(|it| (it.matched, it.changed)).unzip();
    let sample =
        if changed == Some(0) { Vec::new() } else { sample(app, caller, kind, subject).await? };
    let shape = kind.body();
    let is_destructive =
        matches!(kind, DecisionKind::Discard | DecisionKind::Cancel | DecisionKind::Erase);
    let body = html! {
        div { h1 { (title) } p.soft { (kind.meaning()) } }
        @if let Some(problem) = refusal { p.notice.bad role="alert" { (sentence(&problem.detail)) } }
        @if !subject.pairs().is_empty() {
            section.card {
                dl.facts { @for (name, value) in subject.pairs() { (fact(label(name), Some(code(value)))) } }
                @if !sample.is_empty() {
                    ul.sample {
                        @for record in &sample { li { b { (errors::name(record)) } " " span.soft { (gist(&record.error)) } } }
                        @if let Some(more @ 1..) = matched.map(|all| all - sample.len() as i64) { li.soft { "and " (number(more)) " more" } }
                    }
                }
            }
        }
        @for reason in forecast.iter().flat_map(Counts::reasons) { p.notice.plain { (sentence(&reason)) } }
        @if needing_force > 0 { p.notice.warn { (number(needing_force)) " of them will be left alone unless you force it." } }
        @if changed == Some(0) {
            p.notice.warn { "Nothing that matches is in a state that allows this decision. Someone may have decided already." }
        } @else {
            form.card.inside.stack method="post" action=(subject.link(&format!("/decide/{kind}"))) {
                @if let Some(matched) = matched {
                    input type="hidden" name="all" value="true";
                    input type="hidden" name="expected" value=(matched);
                }
                @for name in FORM_ORDER.into_iter().filter(|name| shape.fields.contains_key(*name)) {
                    @if name == "force" && kind == DecisionKind::ReplayDeliveries && subject.all("id").count() == 1 {
                        p.notice.warn { "This sends it even if it may have been applied already. If it is uncertain and its destination does not deduplicate, look for its effect there first." }
                    } @else { (field(name, kind, form, caller)) }
                }
                div.row {
                    button.primary[!is_destructive].danger[is_destructive] { (title) }
                    button type="button" data-scripted data-goes-back hidden { "Go back" }
                }
            }
        }
    };
    Ok(Page::new(title, Some(caller), body).narrow())
}

/// The most that a bulk decision could change, whatever is chosen in its form, and how many of
/// those it would change only with force.
async fn widest_forecast(
    app: &App,
    caller: &Caller,
    kind: DecisionKind,
    query: &Params,
) -> Result<(Counts, i64)> {
    let shape = kind.body();
    let forecast = async |resolution: &'static str, force: bool| {
        let body =
            Params::of("as", resolution).with("force", force).known_to(&shape).fields(&shape)?;
        Decision { app, caller, kind, query, body }.forecast().await
    };
    let (mut resolution, mut most) = ("cancelled", forecast("cancelled", false).await?);
    if most.skipped.is_empty() || !shape.fields.contains_key("force") {
        return Ok((most, 0));
    }
    if kind == DecisionKind::Resolve {
        let applied = forecast("applied", false).await?;
        if applied.changed > most.changed {
            (resolution, most) = ("applied", applied);
        }
    }
    let forced = forecast(resolution, true).await?;
    let needing_force = forced.changed - most.changed;
    Ok((forced, needing_force))
}

/// The newest records that the decision covers. A key or a group says little by itself.
async fn sample(
    app: &App,
    caller: &Caller,
    kind: DecisionKind,
    subject: &Params,
) -> Result<Vec<Summary>> {
    let these = match kind {
        DecisionKind::Restore => subject.with("state", "discarded"),
        DecisionKind::ReplayRecords | DecisionKind::Discard | DecisionKind::Amend => {
            subject.clone()
        }
        _ => return Ok(Vec::new()),
    };
    let db = &mut *app.db_for(Workload::reading(subject.get("contains"))).await?;
    Ok(records::list(db, &these.records(caller)?, None, SAMPLE).await?)
}

fn label(parameter: &str) -> &str {
    match parameter {
        "key" => "record",
        "id" => "ID",
        other => other,
    }
}

fn field(name: &str, kind: DecisionKind, form: &Params, caller: &Caller) -> Markup {
    let is_pause = matches!(kind, DecisionKind::Pause | DecisionKind::Resume);
    let value = form.get(name).unwrap_or_default();
    let text_box = |label: &str, hint: &str, is_required: bool| {
        let is_first = name == "note" && kind.target().is_some();
        html! { label.field { span { (label) } input name=(name) value=(value) required[is_required] autofocus[is_first]; small { (hint) } } }
    };
    let radio = |choice: &str, label: &str| {
        html! { label.choice { input type="radio" name=(name) value=(choice) checked[choice == value] required; (label) } }
    };
    html! {
        @match name {
            "note" => (text_box("Note", &format!("Why you decided this. It goes into the decision log with your name, {}.", caller.name), false)),
            "rate" => (text_box("Rate", "For example 50/s. Leave it blank to go as fast as the workers can.", false)),
            "result" => (text_box("Result", "For one applied delivery: the result that you found, as JSON. You may leave it blank.", false)),
            "new_id" => (text_box("New ID", "An ID that has not been used before.", true)),
            "type" if is_pause => (text_box("Type", "Leave it blank for every type.", false)),
            "type" if kind == DecisionKind::Amend => (text_box("Type", "Leave it blank to keep the original's.", false)),
            "type" => (text_box("Type", "The type of the new operation.", true)),
            "content_type" => (text_box("Content type", "Leave it blank for application/json.", false)),
            "to" => (text_box("Destination", "Leave it blank for all. Only sending has destinations.", false)),
            "service" if caller.service.is_none() => (text_box("Service", "One of the services in this database.", true)),
            "side" => div.field role="radiogroup" aria-label="Side" {
                span { "Side" }
                @for (value, label) in [("", "Both"), ("send", "Sending"), ("receive", "Receiving")] { (radio(value, label)) }
            },
            "as" => div.field role="radiogroup" aria-label="Outcome" {
                span { "Outcome" }
                (radio("applied", "Applied: the effect is there, or was made by hand"))
                (radio("cancelled", "Cancelled: it is not wanted"))
            },
            "force" => label.choice {
                input type="checkbox" name="force" value="true" checked[value == "true"];
                @if kind == DecisionKind::Resolve { "Force: do not wait for the receiver, and label the outcome unverified" }
                @else { "Force: also replay those that may have been applied, and whose destination would not notice a repeat" }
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
