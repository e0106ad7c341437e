//! The JSON API. One table makes both its routes and its OpenAPI description.

mod endpoints;
mod export;
mod fleet;
mod intake;
mod openapi;
mod threads;
mod waiting;

use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use onceward_admin::agreements::{Post, Threads};
use onceward_admin::erasure::{Erased, Erasure};
use onceward_admin::inbox::{Received, Reopened, Standing};
use onceward_admin::jobs;
use onceward_admin::operations::{Compensated, Operation};
use onceward_admin::pauses::Pauses;
use onceward_admin::reconcile::Checked;
use onceward_admin::records::{Amended, Detail, Summary};
use onceward_admin::status::Status;
use onceward_admin::trace::{self, Trace};
use strum::VariantArray;

use self::endpoints::{Count, Groups, Listing, OneService, Receiver};
use self::openapi::Endpoint;
use crate::access::Audience::{AnyToken, Anyone, Operators, Readers, Senders};
use crate::app::App;
use crate::catalog::{DecisionKind, HeldOperation};
use crate::filters::{InboxQuery, Limit, OperationQuery, RecordQuery};
use crate::input::Shape;
use crate::lookup::paged;

fn table() -> Vec<Endpoint> {
    let describe = async || Json(openapi::describe(&table()));
    let endpoints = [
        Endpoint::get(Anyone, "/healthz", get(async || "ok\n"))
            .summary("Whether the process answers")
            .sends("text/plain"),
        Endpoint::get(Anyone, "/livez", get(async || "ok\n"))
            .summary("The same as /healthz, under the name that workers use")
            .sends("text/plain"),
        Endpoint::get(Anyone, "/readyz", get(endpoints::ready))
            .summary("Whether the database answers, and its schema fits this release")
            .sends("text/plain"),
        Endpoint::get(AnyToken, "/openapi.json", get(describe))
            .summary("This description")
            .sends("application/json"),
        Endpoint::get(Readers, "/v1/status", get(fleet::status))
            .summary("What needs attention. Over a fleet, the sum of all services")
            .query(Shape::of::<OneService>())
            .answers::<Status>(200),
        Endpoint::get(Readers, "/v1/map", get(fleet::map))
            .summary("Who sends what to whom, with rates, backlog and failures")
            .answers::<fleet::Map>(200),
        Endpoint::get(Readers, "/v1/search", get(fleet::search))
            .summary("The operations whose ID has this text in it")
            .query(Shape::of::<fleet::Search>())
            .answers::<trace::Found>(200),
        Endpoint::get(Readers, "/v1/trace/{sender}/{*id}", get(fleet::trace))
            .summary("An operation, all that it caused and what caused it, across services")
            .answers::<Trace>(200),
        Endpoint::get(Readers, "/v1/received", get(endpoints::received))
            .summary("The inbox, newest first")
            .query(paged::<InboxQuery>())
            .answers::<Listing<Received>>(200),
        Endpoint::get(Readers, "/v1/operations", get(endpoints::operations))
            .summary("Operations, newest first")
            .query(paged::<OperationQuery>())
            .answers::<Listing<Operation>>(200),
        Endpoint::post(Senders, "/v1/operations/{type}", post(intake::accept))
            .summary("Enqueue the body as an operation. The answer to a repeat has `Idempotent-Replayed: true`")
            .query(Shape::of::<intake::Query>())
            .payload_with_headers(&intake::HEADERS)
            .answers::<Operation>(200)
            .answers::<Operation>(202),
        Endpoint::get(AnyToken, "/v1/operations/{sender}/{*id}", get(endpoints::operation))
            .summary("An operation with every attempt, check and decision. A sender's token sees only its own. It takes `Prefer: wait=SECONDS`")
            .answers::<Operation>(200),
        Endpoint::get(Readers, "/v1/inbox/{sender}/{*id}", get(endpoints::inbox))
            .summary("Where an operation stands at this receiver")
            .query(Shape::of::<Receiver>())
            .answers::<Standing>(200),
        Endpoint::get(Readers, "/v1/inbox", get(endpoints::inbox_by_query))
            .summary("Where an operation stands, if its sender has no name or its ID cannot go in a path")
            .query(Shape::of::<HeldOperation>())
            .answers::<Standing>(200),
        Endpoint::get(Readers, "/v1/errors", get(endpoints::errors))
            .summary("Error records, newest first")
            .query(paged::<RecordQuery>())
            .answers::<Listing<Summary>>(200),
        Endpoint::get(Readers, "/v1/errors/groups", get(endpoints::groups))
            .summary("Error records by cause, largest group first")
            .query(Shape::of::<RecordQuery>().and::<Limit>())
            .answers::<Groups>(200),
        Endpoint::get(Readers, "/v1/errors/export", get(export::export))
            .summary("Complete error records with their bodies, one on each line")
            .query(Shape::of::<RecordQuery>())
            .sends("application/jsonl"),
        Endpoint::get(Readers, "/v1/errors/{key}", get(endpoints::record))
            .summary("A record with its properties, failures and decisions")
            .query(Shape::of::<Receiver>())
            .answers::<Detail>(200),
        Endpoint::get(Readers, "/v1/errors/{key}/body", get(endpoints::body))
            .summary("A record's original bytes")
            .query(Shape::of::<Receiver>())
            .sends("application/octet-stream"),
        Endpoint::get(Readers, "/v1/jobs", get(endpoints::jobs))
            .summary("The newest bulk decisions that matched more than one")
            .query(Shape::of::<OneService>().and::<Limit>())
            .answers::<Listing<jobs::Report>>(200),
        Endpoint::get(Readers, "/v1/jobs/{key}", get(endpoints::job))
            .summary("The progress of a bulk decision")
            .query(Shape::of::<OneService>())
            .answers::<jobs::Report>(200),
        Endpoint::get(Anyone, "/v1/agreements", get(threads::list))
            .summary("The agreement threads. A fleet's need a token")
            .query(Shape::of::<threads::Query>())
            .answers::<Threads>(200)
            .sends("text/markdown"),
        Endpoint::post(Readers, "/v1/agreements/posts", post(threads::add_post))
            .summary("Add a post to a thread, signed with the token's name")
            .body(Shape::of::<threads::NewPost>())
            .answers::<Post>(201),
    ];
    endpoints.into_iter().chain(DecisionKind::VARIANTS.iter().copied().map(decision)).collect()
}

fn decision(kind: DecisionKind) -> Endpoint {
    let route = post(endpoints::decide).route_layer(Extension(kind));
    let endpoint = Endpoint::post(Operators, &format!("/v1/decisions/{kind}"), route)
        .summary(&format!("{}. {}", kind.verb(), kind.meaning()))
        .query(kind.query())
        .body(kind.body());
    match kind {
        DecisionKind::Amend => endpoint.answers::<Amended>(200),
        DecisionKind::Compensate => endpoint.answers::<Compensated>(200),
        DecisionKind::ReopenInbox => endpoint.answers::<Reopened>(200),
        DecisionKind::Pause | DecisionKind::Resume => endpoint.answers::<Pauses>(200),
        DecisionKind::Erase => endpoint.answers::<Erased>(200),
        DecisionKind::EraseAll => endpoint.answers::<Erasure>(200),
        DecisionKind::Reconcile => endpoint.answers::<Checked>(200),
        DecisionKind::ChangeRate | DecisionKind::StopJob => endpoint.answers::<jobs::Report>(200),
        _ => endpoint.answers::<Count>(200).answers::<jobs::Report>(202),
    }
}

pub(crate) fn routes(app: &App) -> Router<App> {
    table().into_iter().fold(Router::new(), |router, endpoint| {
        router.route(&endpoint.path, endpoint.audience.only(app, endpoint.route))
    })
}
