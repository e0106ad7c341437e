//! The handlers that may span services: the status, the map, the search and the trace.

use axum::extract::{Path, State};
use axum::{Extension, Json};
use onceward_admin::fleet::{Connection, Member, Unavailable};
use onceward_admin::status::Status;
use onceward_admin::survey::{self, Edge};
use onceward_admin::trace::{self, Trace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::LoggedIn;
use crate::app::{self, App};
use crate::input::Params;
use crate::problem::Result;
use crate::surveys;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Search {
    /// Any part of an operation's ID.
    id: String,
}

/// Who sends what to whom.
#[derive(Serialize, JsonSchema)]
pub(super) struct Map {
    services: Vec<String>,
    edges: Vec<Edge>,
    /// The services whose edges are missing or out of date.
    unavailable: Vec<Unavailable>,
}

pub(super) async fn status(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<Status>> {
    let all = app.all_asked(&caller, &params, "service")?;
    if let [at] = &all[..] {
        return Ok(Json(
            Status::read_with(&mut *at.db().await?, at.scope(), &at.site.queues).await?,
        ));
    }
    let (fleet, all) = (app::fleet(&all), &all);
    let read = |member, mut db: Connection| async move {
        let service = Member::scope(member);
        let at = all.iter().find(|at| at.scope() == service).unwrap_or(&all[0]);
        Ok(Status::read_with(&mut db, service, &at.site.queues).await?)
    };
    let answers = fleet.ask_all(read).await;
    let services = answers.given.into_iter().map(|(_, status)| status).collect();
    Ok(Json(Status::merge(services, &answers.missing)))
}

pub(super) async fn map(State(app): State<App>, Extension(caller): LoggedIn) -> Result<Json<Map>> {
    let all = surveys::of(app.all_at(caller.service.as_deref())?).await;
    let unavailable = all.iter().filter_map(|it| {
        let is_current = it.survey.value().is_some() && !it.survey.is_slow();
        match it.survey.error.clone() {
            Some(error) => {
                Some(Unavailable { service: it.at.service.clone().unwrap_or_default(), error })
            }
            None => (!is_current).then(|| it.at.member().unavailable("has not answered yet")),
        }
    });
    Ok(Json(Map {
        services: all.iter().filter_map(|it| it.at.service.clone()).collect(),
        edges: survey::edges(&Vec::from_iter(all.iter().filter_map(|it| it.survey.value()))),
        unavailable: unavailable.collect(),
    }))
}

pub(super) async fn search(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Json<trace::Found>> {
    let Search { id } = params.read()?;
    Ok(Json(trace::search(&app.visible(&caller)?, &id).await?))
}

pub(super) async fn trace(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path((sender, id)): Path<(String, String)>,
) -> Result<Json<Trace>> {
    Ok(Json(trace::of(&app.visible(&caller)?, &sender, &id).await?))
}
