//! The console's pages. Each is rendered whole on the server, and maud escapes every value in it.

mod agreements;
mod chart;
mod decide;
mod erase;
mod errors;
mod inbox;
mod job;
mod layout;
mod log;
mod login;
mod operation;
mod operations;
mod overview;
mod payload;
mod record;
mod search;
mod trace;
mod widgets;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use maud::html;
use onceward_admin::tokens::Caller;

pub(crate) use self::layout::Shown;
use self::layout::{ICON, Page, SCRIPT, STYLE};
pub(crate) use self::login::to_login;
use crate::access::Audience::{Anyone, Operators, Readers};
use crate::app::App;
use crate::problem::Problem;

/// The login form is the only body that is read before the caller is known, so it is kept small.
pub(crate) const MAX_LOGIN_BYTES: usize = 4096;

pub(crate) fn routes(app: &App) -> Router<App> {
    let routes = [
        (Anyone, "/assets/console.css", asset("text/css; charset=utf-8", STYLE)),
        (Anyone, "/assets/console.js", asset("text/javascript; charset=utf-8", SCRIPT)),
        (Anyone, "/assets/icon.svg", asset("image/svg+xml", ICON)),
        (
            Anyone,
            "/login",
            get(login::show).post(login::submit).layer(DefaultBodyLimit::max(MAX_LOGIN_BYTES)),
        ),
        (Anyone, "/logout", post(login::log_out)),
        (Anyone, "/agreements", get(agreements::list)),
        (Anyone, "/agreements/thread", get(agreements::thread)),
        (Anyone, "/agreements/posts/{key}", get(agreements::locate)),
        (Readers, "/agreements/posts", post(agreements::post)),
        (Readers, "/", get(overview::show)),
        (Readers, "/search", get(search::show)),
        (Readers, "/trace", get(trace::show)),
        (Readers, "/inbox", get(inbox::list)),
        (Readers, "/decisions", get(log::list)),
        (Operators, "/erase", get(erase::ask).post(erase::submit)),
        (Readers, "/errors", get(errors::groups)),
        (Readers, "/errors/records", get(errors::list)),
        (Readers, "/errors/{key}", get(record::show)),
        (Readers, "/operations", get(operations::list)),
        (Readers, "/operation", get(operation::show)),
        (Readers, "/operation/payload", get(operation::download)),
        (Operators, "/decide/{subject}/{action}", get(decide::ask).post(decide::submit)),
        (Readers, "/jobs/{key}", get(job::show)),
    ];
    routes.into_iter().fold(Router::new(), |router, (audience, path, route)| {
        router.route(path, audience.only(app, route))
    })
}

/// Pages put a hash of an asset's content in its address, so browsers may cache it for good.
fn asset(content_type: &'static str, content: &'static str) -> MethodRouter<App> {
    get(async move || {
        ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, "max-age=31536000, immutable")], content)
    })
}

pub(crate) fn problem(problem: &Problem, caller: Option<&Caller>) -> Response {
    let body = html! {
        h1 { (problem.title()) }
        p.notice.bad role="alert" { (widgets::sentence(&problem.detail)) }
        div { a.button href="/" { "Go to the overview" } }
    };
    (problem.status, Page::new(problem.title(), caller, body).narrow()).into_response()
}
