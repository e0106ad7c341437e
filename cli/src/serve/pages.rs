//! The console. Pages are rendered here, whole; maud escapes all that is set into them.

mod agreements;
mod chart;
mod decide;
mod errors;
mod job;
mod layout;
mod login;
mod operation;
mod operations;
mod overview;
mod payload;
mod record;
mod search;
mod widgets;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use maud::html;
use onceward_runtime::access::Holder;

use self::layout::Page;
pub(super) use self::layout::Shown;
pub(super) use self::login::to_login;
use super::App;
use super::access::Audience::{Anyone, Operators, Readers};
use super::problem::Problem;

/// The one body that is read before its sender is known.
pub(super) const MAX_LOGIN_BYTES: usize = 4096;

const STYLE: &str = include_str!("assets/console.css");
const SCRIPT: &str = include_str!("assets/console.js");
const ICON: &str = include_str!("assets/icon.svg");

pub(super) fn routes(app: &App) -> Router<App> {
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

/// Pages ask for it with a hash of its content, so it can be kept for good.
fn asset(content_type: &'static str, content: &'static str) -> MethodRouter<App> {
    get(async move || {
        ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, "max-age=31536000, immutable")], content)
    })
}

pub(super) fn problem(problem: &Problem, holder: Option<&Holder>) -> Response {
    let body = html! {
        h1 { (problem.title()) }
        p.notice.bad role="alert" { (widgets::sentence(&problem.detail)) }
        div { a.button href="/" { "Go to the overview" } }
    };
    (problem.status, Page::new(problem.title(), holder, body).narrow()).into_response()
}
