//! The handlers. Each answers with what the command of the same name prints with `--json`.

use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Extension, Json};
use onceward_admin::bulk::Counts;
use onceward_admin::inbox::{self, OperationAt, Standing};
use onceward_admin::operations::Operation;
use onceward_admin::records::{self, Detail, Group, Summary};
use onceward_admin::status::Status;
use onceward_migrations::SchemaError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::waiting::Wait;
use crate::access::LoggedIn;
use crate::app::App;
use crate::catalog::DecisionKind;
use crate::connections::Workload;
use crate::decisions::{Decided, Decision, held_operation};
use crate::filters::{Limit, RecordQuery, one_service};
use crate::input::{Fields, Params, Shape};
use crate::lookup::{self, Found};
use crate::problem::{Problem, Result};
use crate::{jobs, transfers};

/// One page of a list.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub(super) struct Listing<T> {
    items: Vec<T>,
    /// The address of the next page, if there is one.
    next: Option<String>,
}

impl<T> Listing<T> {
    fn at(path: &str, Found { items, next }: Found<T>) -> Json<Self> {
        Json(Self { items, next: next.map(|next| next.link(path)) })
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Groups {
    items: Vec<Group>,
}

/// What a bulk decision would do.
#[derive(Serialize, JsonSchema)]
pub(super) struct Count {
    matched: i64,
    changed: i64,
    /// How many would be left alone, for each reason.
    skipped: BTreeMap<&'static str, i64>,
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Receiver {
    /// The service that received it, if the server covers several.
    to: Option<String>,
}

/// A load balancer stops sending intake requests when this fails, so it uses the intake's connections.
pub(super) async fn ready(State(app): State<App>) -> Result<&'static str> {
    match onceward_migrations::verify(&mut *app.db_for(Workload::Intake).await?).await {
        Ok(()) => Ok("ok\n"),
        Err(SchemaError::Database(error)) => {
            Err(Problem { status: StatusCode::SERVICE_UNAVAILABLE, ..error.into() })
        }
        Err(wrong) => Err(Problem::unavailable(wrong.to_string())),
    }
}

pub(super) async fn status(
    State(app): State<App>,
    Extension(caller): LoggedIn,
) -> Result<Json<Status>> {
    Ok(Json(Status::read(&mut *app.db().await?, caller.service.as_deref()).await?))
}

pub(super) async fn operations(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<Listing<Operation>>> {
    Ok(Listing::at("/v1/operations", lookup::operations(&app, &caller, &params).await?))
}

/// Callers of the intake poll this for their outcome, so it uses the intake's connections.
pub(super) async fn operation(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path((sender, id)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let (wait, intake) = (Wait::preferred(&headers), || app.db_for(Workload::Intake));
    // This comes first, so that nobody waits for an operation that they may not see.
    let mut operation = lookup::operation(&mut *intake().await?, &caller, &sender, &id).await?;
    if let Some(wait) = &wait {
        wait.until_settled(&app, &sender, &id).await;
        operation = lookup::operation(&mut *intake().await?, &caller, &sender, &id).await?;
    }
    Ok((AppendHeaders(wait.as_ref().map(Wait::header)), Json(operation)))
}

pub(super) async fn inbox(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path((sender, id)): Path<(String, String)>,
    params: Params,
) -> Result<Json<Standing>> {
    let receiver = one_service(&caller, "to", params.read::<Receiver>()?.to.as_deref())?;
    Ok(Json(inbox::show(&mut *app.db().await?, &receiver, &sender, &id).await?))
}

pub(super) async fn inbox_by_query(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<Standing>> {
    let OperationAt { service, sender, id } = held_operation(params.read()?, &caller)?;
    Ok(Json(inbox::show(&mut *app.db().await?, &service, &sender, &id).await?))
}

pub(super) async fn errors(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<Listing<Summary>>> {
    Ok(Listing::at("/v1/errors", lookup::records(&app, &caller, &params).await?))
}

pub(super) async fn groups(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<Groups>> {
    let fields = params.fields(&Shape::of::<RecordQuery>().and::<Limit>())?;
    let (filter, limit) =
        (fields.read::<RecordQuery>()?.filter(&caller)?, fields.read::<Limit>()?.get()?);
    let db = &mut *app.db_for(Workload::reading(params.get("contains"))).await?;
    Ok(Json(Groups { items: records::groups(db, &filter, limit).await? }))
}

pub(super) async fn record(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<i64>,
) -> Result<Json<Detail>> {
    Ok(Json(records::find(&mut *app.db().await?, caller.service.as_deref(), key).await?))
}

pub(super) async fn body(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<i64>,
) -> Result<Response> {
    let message = records::message(&mut *app.db().await?, caller.service.as_deref(), key).await?;
    Ok(transfers::attachment(&format!("record-{key}.bin"), message.body))
}

pub(super) async fn job(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<String>,
) -> Result<Json<jobs::Report>> {
    Ok(Json(app.jobs.find(&key, &caller)?.report(&app.connections).await?))
}

pub(super) async fn decide(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Extension(kind): Extension<DecisionKind>,
    params: Params,
    body: Bytes,
) -> Result<Response> {
    let body = Fields::from_json(&body, &kind.body())?;
    let decision = Decision { app: &app, caller: &caller, kind, query: &params, body };
    Ok(match decision.carry_out().await? {
        Decided::Done { report, .. } => Json(report).into_response(),
        Decided::Forecast(Counts { matched, changed, skipped, .. }) => {
            Json(Count { matched, changed, skipped, dry_run: true }).into_response()
        }
        Decided::Started(job) => {
            let location = [(LOCATION, format!("/v1/jobs/{}", job.key()))];
            (StatusCode::ACCEPTED, location, Json(job.report(&app.connections).await?))
                .into_response()
        }
    })
}
