//! The agreement threads: reading them, and adding a post.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use onceward_admin::agreements::{self, Draft, Post, Side, Thread, Threads, Topic};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::access::{LoggedIn, for_agreements, identify};
use crate::app::App;
use crate::connections::Workload;
use crate::filters::one_service;
use crate::input::{Fields, OneOf, Params, Shape};
use crate::lookup;
use crate::problem::{Problem, Result};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Query {
    /// Only this service's threads.
    service: Option<String>,
    /// send or receive.
    side: Option<OneOf<Side>>,
    /// The type that a thread is about, or *.
    step: Option<String>,
    /// json (the default) or markdown.
    format: Option<String>,
}

pub(super) async fn list(
    State(app): State<App>,
    headers: HeaderMap,
    params: Params,
) -> Result<Response> {
    let Query { service, side, step, format } = params.read()?;
    let side = side.map(OneOf::get);
    let caller = if app.is_fleet { identify(&app, &headers).await? } else { None };
    let all = for_agreements(&app, caller.as_ref(), service.as_deref())?;
    let lookup::Found { items: mut threads, unavailable, .. } = lookup::threads(&all).await?;
    if let Some(missing) = unavailable.first() {
        return Err(Problem::unavailable(format!(
            "{}; name another with `service`.",
            missing.error
        )));
    }
    threads.retain(|Thread { topic, .. }| {
        service.as_ref().is_none_or(|service| *service == topic.service)
            && step.as_ref().is_none_or(|step| *step == topic.step)
            && side.is_none_or(|side| side == topic.side)
    });
    let markdown = [
        (CONTENT_TYPE, "text/markdown; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"agreements.md\""),
    ];
    match format.as_deref() {
        None | Some("json") => Ok(Json(Threads { threads }).into_response()),
        Some("markdown") => Ok((markdown, agreements::markdown(&threads)).into_response()),
        Some(_) => Err(Problem::invalid("`format` must be json or markdown.")),
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct NewPost {
    /// The service, if the server covers several.
    service: Option<String>,
    /// send or receive.
    side: OneOf<Side>,
    /// The type that the thread is about, or *.
    step: String,
    /// The post, as plain text.
    body: String,
    /// The post that this one answers or corrects.
    reply_to: Option<i64>,
}

pub(super) async fn add_post(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    body: Bytes,
) -> Result<(StatusCode, Json<Post>)> {
    let NewPost { service, side, step, body, reply_to } =
        Fields::from_json(&body, &Shape::of::<NewPost>())?.read()?;
    let topic = Topic {
        service: one_service(&caller, "service", service.as_deref())?,
        side: side.get(),
        step,
    };
    let (draft, db) = (
        Draft { author: &caller.name, body: &body, reply_to },
        &mut *app.at("service", Some(&topic.service))?.db_for(Workload::Decisions).await?,
    );
    Ok((
        StatusCode::CREATED,
        Json(agreements::post(db, caller.service.as_deref(), &topic, draft).await?),
    ))
}
