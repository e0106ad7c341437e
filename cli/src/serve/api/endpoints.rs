//! The handlers. Each answers with what the command of the same name prints with `--json`.

use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, LOCATION};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use futures_util::stream;
use onceward_consumer::admin::inbox::{self, Standing};
use onceward_consumer::admin::records::{self, Detail, Filter, Group, Summary};
use onceward_producer::SchemaError;
use onceward_producer::admin::operations::{self, Operation};
use onceward_runtime::agreement::{self, Draft, Post, Side, Topic};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::commands::status::Status;
use crate::serve::access::Caller;
use crate::serve::decisions::{self, Choices, Forecast, Kind};
use crate::serve::filters::{OPERATION_FILTERS, PAGING, Params, RECORD_FILTERS, variant};
use crate::serve::jobs::Report;
use crate::serve::problem::{Outcome, Problem};
use crate::serve::{App, find};

pub(super) const THREAD_FILTERS: &[&str] = &["service", "side", "step", "format"];
const EXPORT_PAGE: i64 = 500;

#[derive(Serialize)]
pub(super) struct Listing<T> {
    items: Vec<T>,
    next: Option<String>,
}

pub(super) async fn ready(State(app): State<App>) -> Outcome<&'static str> {
    match onceward_migrations::verify(&mut *app.db().await?).await {
        Ok(()) => Ok("ok\n"),
        Err(SchemaError::Database(error)) => {
            Err(Problem { status: StatusCode::SERVICE_UNAVAILABLE, ..error.into() })
        }
        Err(wrong) => Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, wrong.to_string())),
    }
}

pub(super) async fn status(
    State(app): State<App>,
    Extension(holder): Caller,
) -> Outcome<Json<Status>> {
    Ok(Json(Status::read(&mut *app.db().await?, holder.service.as_deref()).await?))
}

pub(super) async fn operations(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Json<Listing<Operation>>> {
    let (filter, paging) =
        (params.only(&[OPERATION_FILTERS, PAGING])?.operations(&holder)?, params.page()?);
    let mut items =
        operations::list(&mut *app.db().await?, &filter, paging.before, paging.fetch()).await?;
    let next = paging.cut(&mut items, &params).map(|next| next.link("/v1/operations"));
    Ok(Json(Listing { items, next }))
}

pub(super) async fn operation(
    State(app): State<App>,
    Extension(holder): Caller,
    Path((sender, id)): Path<(String, String)>,
) -> Outcome<Json<Operation>> {
    Ok(Json(find::operation(&mut *app.db().await?, &holder, &sender, &id).await?))
}

pub(super) async fn inbox(
    app: State<App>,
    caller: Caller,
    Path((sender, id)): Path<(String, String)>,
    params: Params,
) -> Outcome<Json<Standing>> {
    inbox_by_query(app, caller, params.only(&[&["to"]])?.with("sender", sender).with("id", id))
        .await
}

pub(super) async fn inbox_by_query(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Json<Standing>> {
    let receiver = params.only(&[&["sender", "id", "to"]])?.one_service("to", &holder)?;
    let (sender, id) = (params.get("sender").unwrap_or_default(), params.required("id")?);
    Ok(Json(inbox::show(&mut *app.db().await?, &receiver, sender, id).await?))
}

pub(super) async fn errors(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Json<Listing<Summary>>> {
    let (filter, paging) =
        (params.only(&[RECORD_FILTERS, PAGING])?.records(&holder)?, params.page()?);
    let mut items =
        records::list(&mut *app.db().await?, &filter, paging.before, paging.fetch()).await?;
    let next = paging.cut(&mut items, &params).map(|next| next.link("/v1/errors"));
    Ok(Json(Listing { items, next }))
}

pub(super) async fn groups(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Json<Value>> {
    let (filter, paging) =
        (params.only(&[RECORD_FILTERS, &["limit"]])?.records(&holder)?, params.page()?);
    let groups: Vec<Group> = records::groups(&mut *app.db().await?, &filter, paging.size).await?;
    Ok(Json(json!({"items": groups})))
}

pub(super) async fn record(
    State(app): State<App>,
    Extension(holder): Caller,
    Path(key): Path<i64>,
) -> Outcome<Json<Detail>> {
    Ok(Json(find::record(&mut *app.db().await?, &holder, key).await?))
}

pub(super) async fn body(
    State(app): State<App>,
    Extension(holder): Caller,
    Path(key): Path<i64>,
) -> Outcome<Response> {
    let message = find::message(&mut *app.db().await?, &holder, key).await?;
    Ok(find::download(&format!("record-{key}.bin"), message.body))
}

/// One record in memory at a time, and no connection held while the client reads.
struct Export {
    app: App,
    filter: Filter,
    /// The keys of the present page, with the next one last.
    keys: Vec<i64>,
    before: Option<i64>,
}

impl Export {
    async fn turn_page(&mut self) -> sqlx::Result<()> {
        let page =
            records::list(&mut *self.app.db().await?, &self.filter, self.before, EXPORT_PAGE)
                .await?;
        self.keys = page.iter().rev().map(|record| record.key).collect();
        self.before = self.keys.first().copied();
        Ok(())
    }

    async fn next(mut self) -> anyhow::Result<Option<(Vec<u8>, Self)>> {
        while let Some(key) = self.keys.pop() {
            let record = records::export(&mut *self.app.db().await?, None, key).await?;
            if self.keys.is_empty() {
                self.turn_page().await?;
            }
            if let Some(record) = record {
                return Ok(Some(((crate::output::json(&record)? + "\n").into_bytes(), self)));
            }
        }
        Ok(None)
    }
}

pub(super) async fn export(
    State(app): State<App>,
    Extension(holder): Caller,
    params: Params,
) -> Outcome<Response> {
    let filter = params.only(&[RECORD_FILTERS])?.records(&holder)?;
    let mut export = Export { app, filter, keys: Vec::new(), before: None };
    // Before the status goes out, so that a bad filter is still a problem and not a cut stream.
    export.turn_page().await?;
    let headers = [
        (CONTENT_TYPE, "application/jsonl"),
        (CONTENT_DISPOSITION, "attachment; filename=\"errors.jsonl\""),
    ];
    Ok((headers, Body::from_stream(stream::try_unfold(export, Export::next))).into_response())
}

pub(super) async fn job(
    State(app): State<App>,
    Extension(holder): Caller,
    Path(key): Path<String>,
) -> Outcome<Json<Report>> {
    Ok(Json(app.jobs.find(&key, &holder)?.report(&app).await?))
}

pub(super) async fn decide(
    State(app): State<App>,
    Extension(holder): Caller,
    Extension(kind): Extension<Kind>,
    params: Params,
    body: Bytes,
) -> Outcome<Response> {
    let choices: Choices = fields(&body, &kind.fields())?;
    if kind.many().is_none() {
        return Ok(Json(
            decisions::carry_out(&app, &holder, kind, &params, &choices).await?.report,
        )
        .into_response());
    }
    if choices.dry_run {
        let Forecast { matched, changed, skipped } =
            Forecast::of(&mut *app.db().await?, &holder, kind, &params, &choices).await?;
        let count =
            json!({"matched": matched, "changed": changed, "skipped": skipped, "dry_run": true});
        return Ok(Json(count).into_response());
    }
    let job = decisions::start(&app, &holder, kind, &params, &choices).await?;
    let location = [(LOCATION, format!("/v1/jobs/{}", job.key()))];
    Ok((StatusCode::ACCEPTED, location, Json(job.report(&app).await?)).into_response())
}

/// A misspelled `dry_run` that was ignored would be a real decision.
fn fields<T: serde::de::DeserializeOwned>(body: &[u8], known: &[&str]) -> Outcome<T> {
    let invalid = |error| {
        Problem::invalid(format!("The body is not the JSON object that this takes: {error}."))
    };
    let mut given: Map<String, Value> =
        if body.is_empty() { Map::new() } else { serde_json::from_slice(body).map_err(invalid)? };
    if let Some(name) = given.keys().find(|name| !known.contains(&name.as_str())) {
        return Err(Problem::invalid(format!(
            "The field {name:?} is not known here; use any of: {}.",
            known.join(", ")
        )));
    }
    given.retain(|_, value| !value.is_null());
    serde_json::from_value(Value::Object(given)).map_err(invalid)
}

pub(super) async fn threads(State(app): State<App>, params: Params) -> Outcome<Response> {
    let side: Option<Side> = params
        .only(&[THREAD_FILTERS])?
        .get("side")
        .map(|side| variant("side", side))
        .transpose()?;
    let mut threads = agreement::read_all(&mut *app.db().await?, app.service.as_deref()).await?;
    let fits = |name, value: &str| params.get(name).is_none_or(|asked| asked == value);
    threads.retain(|thread| {
        let topic = &thread.topic;
        fits("service", &topic.service)
            && fits("step", &topic.step)
            && side.is_none_or(|side| side == topic.side)
    });
    let markdown = [
        (CONTENT_TYPE, "text/markdown; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"agreements.md\""),
    ];
    match params.get("format") {
        None | Some("json") => Ok(Json(json!({"threads": threads})).into_response()),
        Some("markdown") => Ok((markdown, agreement::markdown(&threads)).into_response()),
        Some(_) => Err(Problem::invalid("`format` must be json or markdown.")),
    }
}

pub(super) const POST_FIELDS: &[&str] = &["service", "side", "step", "body", "reply_to"];

#[derive(Deserialize)]
struct Posted {
    #[serde(default)]
    service: String,
    side: Side,
    step: String,
    body: String,
    reply_to: Option<i64>,
}

pub(super) async fn add_post(
    State(app): State<App>,
    Extension(holder): Caller,
    body: Bytes,
) -> Outcome<(StatusCode, Json<Post>)> {
    let Posted { service, side, step, body, reply_to } = fields(&body, POST_FIELDS)?;
    let topic = Topic {
        service: Params::of("service", service).one_service("service", &holder)?,
        side,
        step,
    };
    let post = agreement::post(
        &mut *app.db().await?,
        &topic,
        Draft { author: &holder.name, body: &body, reply_to },
    )
    .await?;
    Ok((StatusCode::CREATED, Json(post)))
}
