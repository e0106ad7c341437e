//! `GET /v1/errors/export`: the error store as a stream of JSON Lines.

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{TryStreamExt, stream};
use onceward_admin::records::Export;
use onceward_admin::text::json_line;

use crate::access::LoggedIn;
use crate::app::{App, At};
use crate::connections::Workload;
use crate::input::Params;
use crate::problem::{Problem, Result};
use crate::transfers::Share;

struct Lines {
    at: At,
    workload: Workload,
    export: Export,
    share: Share,
}

impl Lines {
    /// It takes a connection for each record, and holds none while the client reads.
    async fn next(mut self) -> Result<Option<(Bytes, Self)>> {
        let record = self.export.next(&mut *self.at.db_for(self.workload).await?).await?;
        let Some(record) = record else { return Ok(None) };
        let line = json_line(&record).map_err(|error| Problem::internal(&error))? + "\n";
        Ok(Some((self.share.clone().attach(line), self)))
    }
}

pub(super) async fn export(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Response> {
    let (filter, workload) = (params.records(&caller)?, Workload::reading(params.get("contains")));
    let (at, share) = (app.asked(&caller, &params, "to")?, Share::for_export()?);
    let export = Export::begin(&mut *at.db_for(workload).await?, filter).await?;
    let lines = stream::try_unfold(Lines { at, workload, export, share }, Lines::next);
    let headers = [
        (CONTENT_TYPE, "application/jsonl"),
        (CONTENT_DISPOSITION, "attachment; filename=\"errors.jsonl\""),
    ];
    Ok((headers, Body::from_stream(lines.map_err(|problem| problem.detail))).into_response())
}
