//! The handlers. Each answers with what the command of the same name prints with `--json`.

use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Extension, Json};
use futures_util::future::select_ok;
use onceward_admin::bulk::Counts;
use onceward_admin::fleet::Unavailable;
use onceward_admin::inbox::{self, OperationAt, Received, Standing};
use onceward_admin::jobs::Report;
use onceward_admin::operations::Operation;
use onceward_admin::records::{self, Detail, Group, Summary};
use onceward_migrations::SchemaError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::waiting::Wait;
use crate::access::LoggedIn;
use crate::app::{App, At};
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
    /// The services of a fleet that are missing from it.
    unavailable: Vec<Unavailable>,
}

impl<T> Listing<T> {
    fn at(path: &str, Found { items, next, unavailable }: Found<T>) -> Json<Self> {
        Json(Self { items, next: next.map(|next| next.link(path)), unavailable })
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Groups {
    items: Vec<Group>,
    /// The services of a fleet that are missing from it.
    unavailable: Vec<Unavailable>,
}

/// What a bulk decision would do.
#[derive(Serialize, JsonSchema)]
pub(super) struct Count {
    matched: i64,
    changed: i64,
    /// How many would be left alone, for each reason.
    skipped: BTreeMap<String, i64>,
    /// Says so if a replay could make something happen twice.
    warnings: Vec<String>,
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Receiver {
    /// The service that received it, if the server covers several.
    to: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct OneService {
    /// Only this service, if the server covers several.
    #[allow(dead_code, reason = "`App::all_asked` reads it from the query")]
    service: Option<String>,
}

/// A load balancer stops sending intake requests when this fails, so it uses the intake's
/// connections. A fleet's server is ready while any of its databases is.
pub(super) async fn ready(State(app): State<App>) -> Result<&'static str> {
    let mut all = app.all_at(None)?;
    all.sort_by_key(|at| at.site.member.is_away());
    let checks = Vec::from_iter(all.into_iter().take(3).map(|at| Box::pin(is_ready(at))));
    Ok(select_ok(checks).await?.0)
}

async fn is_ready(at: At) -> Result<&'static str> {
    match onceward_migrations::verify(&mut *at.db_for(Workload::Intake).await?).await {
        Ok(()) => Ok("ok\n"),
        Err(SchemaError::Database(error)) => {
            Err(Problem { status: StatusCode::SERVICE_UNAVAILABLE, ..error.into() })
        }
        Err(wrong) => Err(Problem::unavailable(wrong.to_string())),
    }
}

pub(super) async fn received(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<Listing<Received>>> {
    Ok(Listing::at("/v1/received", lookup::received(&app, &caller, &params).await?))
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
    let at = lookup::sender_of(&app, &caller, &sender, &id)?;
    let (wait, intake) = (Wait::preferred(&headers), || at.db_for(Workload::Intake));
    // This comes first, so that nobody waits for an operation that they may not see.
    let mut operation = lookup::operation(&mut *intake().await?, &caller, &sender, &id).await?;
    if let Some(wait) = &wait {
        wait.until_settled(&at, &sender, &id).await;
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
    let at = app.at("to", Some(&receiver))?;
    Ok(Json(inbox::show(&mut *at.db().await?, &receiver, &sender, &id).await?))
}

pub(super) async fn inbox_by_query(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<Standing>> {
    let OperationAt { service, sender, id } = held_operation(params.read()?, &caller)?;
    let at = app.at("to", Some(&service))?;
    Ok(Json(inbox::show(&mut *at.db().await?, &service, &sender, &id).await?))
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
    let Found { items, unavailable, .. } = lookup::groups(&app, &params, &filter, limit).await?;
    Ok(Json(Groups { items, unavailable }))
}

pub(super) async fn record(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<i64>,
    params: Params,
) -> Result<Json<Detail>> {
    let at = app.asked(&caller, &params, "to")?;
    Ok(Json(records::find(&mut *at.db().await?, at.scope(), key).await?))
}

pub(super) async fn body(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<i64>,
    params: Params,
) -> Result<Response> {
    let at = app.asked(&caller, &params, "to")?;
    let message = records::message(&mut *at.db().await?, at.scope(), key).await?;
    Ok(transfers::attachment(&format!("record-{key}.bin"), message.body))
}

pub(super) async fn jobs(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<Listing<Report>>> {
    let limit = params.fields(&Shape::of::<OneService>().and::<Limit>())?.read::<Limit>()?.get()?;
    let all = app.all_asked(&caller, &params, "service")?;
    Ok(Listing::at("/v1/jobs", lookup::jobs(&all, false, limit).await?))
}

pub(super) async fn job(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<String>,
    params: Params,
) -> Result<Json<Report>> {
    let (at, job) = jobs::find(&app, &caller, &params, &key).await?;
    Ok(Json(app.jobs.report(&at, job).await?))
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
        Decided::Forecast(Counts { matched, changed, skipped, risk, .. }) => {
            let warnings = Vec::from_iter(risk);
            Json(Count { matched, changed, skipped, warnings, dry_run: true }).into_response()
        }
        Decided::Started { at, key } => {
            let location = [(LOCATION, jobs::link(&app, "/v1/jobs", &key, at.scope()))];
            let job = onceward_admin::jobs::find(&mut *at.db().await?, at.scope(), &key).await?;
            (StatusCode::ACCEPTED, location, Json(app.jobs.report(&at, job).await?)).into_response()
        }
    })
}
