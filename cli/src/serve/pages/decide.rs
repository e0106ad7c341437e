//! The page that asks before every decision: what it means, how many it covers, and why.

use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use chrono::SecondsFormat;
use maud::{Markup, html};
use onceward_consumer::admin::records::{self, Summary};
use onceward_runtime::access::Holder;

use super::errors;
use super::layout::{Page, is_spelled_out};
use super::widgets::{code, counted, fact, gist, number, sentence};
use crate::serve::access::Caller;
use crate::serve::decisions::{self, Choices, Done, Forecast, Kind, Many};
use crate::serve::filters::{Params, parse};
use crate::serve::problem::{Outcome, Problem};
use crate::serve::{App, find};

const SAMPLE: i64 = 3;
const MOST_EDITED_BYTES: usize = 1 << 20;

type Name = Path<(String, String)>;

fn kind(Path((subject, action)): Name) -> Outcome<Kind> {
    format!("{subject}/{action}")
        .parse()
        .map_err(|_| Problem::missing("There is no such decision."))
}

pub(super) async fn ask(
    State(app): State<App>,
    Extension(holder): Caller,
    name: Name,
    params: Params,
) -> Outcome<Page> {
    let (kind, text) = (kind(name)?, |name| params.text(name).unwrap_or_default());
    let (mut subject, mut choices) = (params.clone(), Choices::default());
    match kind {
        Kind::Pause | Kind::Resume => {
            subject = Params::default();
            choices = Choices {
                service: text("service"),
                side: text("side"),
                kind: text("type"),
                to: text("to"),
                ..choices
            };
        }
        Kind::Amend => {
            let (key, db) = (parse("key", params.required("key")?)?, &mut *app.db().await?);
            let record = find::record(db, &holder, key).await?.summary;
            choices.new_id = record.id.map(|id| format!("{id}/amended")).unwrap_or_default();
            choices.payload = editable(find::message(db, &holder, key).await?.body);
        }
        Kind::Compensate => choices.payload = Some(String::new()),
        // What fails from now on was not in the count, however fast it comes.
        _ if kind.many() == Some(Many::Records)
            && params.get("key").or(params.get("until")).is_none() =>
        {
            subject = params.with("until", holder.now.to_rfc3339_opts(SecondsFormat::Micros, true));
        }
        _ => {}
    }
    page(&app, &holder, kind, &subject, &choices, None).await
}

/// A body that would come back from a text box as it went in.
fn editable(body: Vec<u8>) -> Option<String> {
    let text = String::from_utf8(body).ok()?;
    (text.len() <= MOST_EDITED_BYTES && !text.contains(|c| c == '\r' || is_spelled_out(c)))
        .then_some(text)
}

pub(super) async fn submit(
    State(app): State<App>,
    Extension(holder): Caller,
    name: Name,
    params: Params,
    Form(mut choices): Form<Choices>,
) -> Outcome<Response> {
    let kind = kind(name)?;
    // Browsers send every line break as CRLF.
    choices.payload = choices.payload.map(|text| text.replace("\r\n", "\n"));
    if choices.dry_run {
        return Ok(page(&app, &holder, kind, &params, &choices, None).await?.into_response());
    }
    let outcome = match kind.many() {
        Some(_) => decisions::start(&app, &holder, kind, &params, &choices)
            .await
            .map(|job| Redirect::to(&format!("/jobs/{}", job.key())).into_response()),
        None => decisions::carry_out(&app, &holder, kind, &params, &choices)
            .await
            .map(|done| onward(&holder, &done)),
    };
    Ok(match outcome {
        Ok(next) => next,
        // With what they typed still in place.
        Err(problem) => {
            (problem.status, page(&app, &holder, kind, &params, &choices, Some(&problem)).await?)
                .into_response()
        }
    })
}

/// Goes to the outcome, by way of any warnings.
fn onward(holder: &Holder, done: &Done) -> Response {
    let Some(warnings) = done.report["warnings"].as_array().filter(|all| !all.is_empty()) else {
        return Redirect::to(&done.page).into_response();
    };
    let title = "Done, with a warning";
    let body = html! {
        h1 { (title) }
        @for warning in warnings { p.notice.warn role="alert" { (sentence(warning.as_str().unwrap_or_default())) } }
        div.row { a.button.primary href=(done.page) { "See the outcome" } }
    };
    Page::new(title, Some(holder), body).narrow().into_response()
}

async fn page(
    app: &App,
    holder: &Holder,
    kind: Kind,
    subject: &Params,
    choices: &Choices,
    refusal: Option<&Problem>,
) -> Outcome<Page> {
    let (mut title, mut forecast, mut needing_force) = (kind.verb().to_owned(), None, 0);
    if let Some(many) = kind.many() {
        let db = &mut *app.db().await?;
        // Of the two resolutions, this covers the most.
        let mut widest = Choices { resolution: "cancelled".to_owned(), ..Choices::default() };
        let mut most = Forecast::of(db, holder, kind, subject, &widest).await?;
        if !most.skipped.is_empty() && kind.fields().contains(&"force") {
            widest.force = true;
            let forced = Forecast::of(db, holder, kind, subject, &widest).await?;
            (needing_force, most) = (forced.changed - most.changed, forced);
        }
        let bound = if needing_force > 0 { " up to" } else { "" };
        title = format!("{title}{bound} {}", counted(most.changed, many.noun()));
        forecast = Some(most);
    }
    let (matched, changed) = forecast.as_ref().map(|it| (it.matched, it.changed)).unzip();
    let sample =
        if changed == Some(0) { Vec::new() } else { sample(app, holder, kind, subject).await? };
    let is_grave = matches!(kind, Kind::Discard | Kind::Cancel | Kind::Erase);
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
        @for reason in forecast.iter().flat_map(Forecast::reasons) { p.notice.plain { (sentence(&reason)) } }
        @if needing_force > 0 { p.notice.warn { (number(needing_force)) " of them will be left alone unless you force it." } }
        @if changed == Some(0) {
            p.notice.warn { "Nothing that matches is in a state for this decision. Someone may have decided already." }
        } @else {
            form.card.inside.stack method="post" action=(subject.link(&format!("/decide/{kind}"))) {
                @if let Some(matched) = matched {
                    input type="hidden" name="all" value="true";
                    input type="hidden" name="expected" value=(matched);
                }
                @for name in kind.fields() {
                    @if name == "force" && kind == Kind::ReplayDeliveries && subject.all("id").count() == 1 {
                        p.notice.warn { "If it is uncertain, and its destination does not deduplicate, check there first: this sends it regardless." }
                    } @else { (field(name, kind, choices, holder)) }
                }
                div.row {
                    button.primary[!is_grave].danger[is_grave] { (title) }
                    button type="button" data-scripted data-goes-back hidden { "Go back" }
                }
            }
        }
    };
    Ok(Page::new(title, Some(holder), body).narrow())
}

/// The newest of the records that it is about, since a key or a group says little by itself.
async fn sample(app: &App, holder: &Holder, kind: Kind, subject: &Params) -> Outcome<Vec<Summary>> {
    let these = match kind {
        Kind::Restore => subject.with("state", "discarded"),
        Kind::ReplayRecords | Kind::Discard | Kind::Amend => subject.clone(),
        _ => return Ok(Vec::new()),
    };
    Ok(records::list(&mut *app.db().await?, &these.records(holder)?, None, SAMPLE).await?)
}

fn label(parameter: &str) -> &str {
    match parameter {
        "key" => "record",
        "id" => "ID",
        other => other,
    }
}

fn field(name: &str, kind: Kind, choices: &Choices, holder: &Holder) -> Markup {
    let is_brake = matches!(kind, Kind::Pause | Kind::Resume);
    let line = |label: &str, value: &str, hint: &str, is_required: bool| {
        let is_first = name == "note" && kind.many().is_some();
        html! { label.field { span { (label) } input name=(name) value=(value) required[is_required] autofocus[is_first]; small { (hint) } } }
    };
    let radio = |value: &str, chosen: &str, label: &str| {
        html! { label.choice { input type="radio" name=(name) value=(value) checked[value == chosen] required; (label) } }
    };
    html! {
        @match name {
            "note" => (line("Note", &choices.note, &format!("Why, for the log. Your name, {}, goes with it.", holder.name), false)),
            "rate" => (line("Rate", &choices.rate, "Such as 50/s. Blank for as fast as the workers go.", false)),
            "new_id" => (line("New ID", &choices.new_id, "One that has not been used.", true)),
            "type" if is_brake => (line("Type", &choices.kind, "Blank for every type.", false)),
            "type" if kind == Kind::Amend => (line("Type", &choices.kind, "Blank to keep the original's.", false)),
            "type" => (line("Type", &choices.kind, "Of the new operation.", true)),
            "content_type" => (line("Content type", &choices.content_type, "Blank for application/json.", false)),
            "to" => (line("Destination", &choices.to, "Blank for all. Only sending has destinations.", false)),
            "service" if holder.service.is_none() => (line("Service", &choices.service, "One of those in this database.", true)),
            "side" => div.field role="radiogroup" aria-label="Side" {
                span { "Side" }
                @for (value, label) in [("", "Both"), ("send", "Sending"), ("receive", "Receiving")] { (radio(value, &choices.side, label)) }
            },
            "as" => div.field role="radiogroup" aria-label="Outcome" {
                span { "Outcome" }
                (radio("applied", &choices.resolution, "Applied: the effect is there, or was made by hand"))
                (radio("cancelled", &choices.resolution, "Cancelled: it is not wanted"))
            },
            "force" => label.choice {
                input type="checkbox" name="force" value="true" checked[choices.force];
                @if kind == Kind::Resolve { "Force: do not wait for the receiver, and label the outcome unverified" }
                @else { "Force: also where it may have been applied, and a repeat would not be noticed" }
            },
            "payload" => @match &choices.payload {
                // Browsers drop a line break that comes straight after the tag.
                Some(text) => label.field { span { "Payload" } textarea.code name="payload" rows="10" spellcheck="false" { "\n" (text) } },
                None => p.notice.plain { "The payload is kept as it is, since a text box could alter it. To change it, use " code { "onceward errors amend" } "." },
            },
            _ => {},
        }
    }
}
