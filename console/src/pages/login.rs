//! Logging in, with a token or a one-time link, and out.

use axum::Form;
use axum::extract::State;
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;
use serde::Deserialize;

use super::layout::Page;
use super::widgets::sentence;
use crate::access;
use crate::app::App;
use crate::input::Params;
use crate::logins::Secret;
use crate::problem::Result;

#[derive(Deserialize)]
pub(super) struct Login {
    token: String,
}

pub(crate) fn to_login(wanted: &Uri) -> Response {
    let next = wanted.path_and_query().map(|path| path.as_str()).filter(|path| *path != "/");
    Redirect::to(&Params::of("next", next.unwrap_or_default()).link("/login")).into_response()
}

pub(super) async fn show(
    State(app): State<App>,
    method: Method,
    headers: HeaderMap,
    params: Params,
) -> Result<Response> {
    // A link checker's HEAD must not use a link up.
    let Some(code) = params.get("code").filter(|_| method == Method::GET) else {
        return Ok(form(&app, &params, None));
    };
    Ok(match Secret::Link(code).identify(&app).await? {
        Some(login) => enter(access::log_in(&app, &headers, &login).await?, &params),
        None if access::identify(&app, &headers).await?.is_some() => {
            Redirect::to("/").into_response()
        }
        None => form(
            &app,
            &params,
            Some(
                "That link has been used, or has expired. `onceward token link NAME` makes another.",
            ),
        ),
    })
}

pub(super) async fn submit(
    State(app): State<App>,
    headers: HeaderMap,
    params: Params,
    Form(login): Form<Login>,
) -> Result<Response> {
    Ok(match Secret::Token(&login.token).identify(&app).await? {
        Some(login) => enter(access::log_in(&app, &headers, &login).await?, &params),
        None => form(&app, &params, Some("That token is not known here, or has been revoked.")),
    })
}

pub(super) async fn log_out(State(app): State<App>, headers: HeaderMap) -> Result<Response> {
    Ok(([(SET_COOKIE, access::log_out(&app, &headers).await?)], Redirect::to("/login"))
        .into_response())
}

fn enter(cookie: String, params: &Params) -> Response {
    // `next` must stay on this site. Browsers read `//host` and `/\host` as another site, and they
    // drop tabs and line breaks before they look.
    let is_ours = |path: &&str| {
        path.starts_with('/')
            && !path[1..].starts_with(['/', '\\'])
            && path.bytes().all(|byte| byte.is_ascii_graphic())
    };
    ([(SET_COOKIE, cookie)], Redirect::to(params.get("next").filter(is_ours).unwrap_or("/")))
        .into_response()
}

fn form(app: &App, params: &Params, refusal: Option<&str>) -> Response {
    let body = html! {
        h1 { "Log in" }
        @if let Some(refusal) = refusal { p.notice.bad role="alert" { (sentence(refusal)) } }
        form.card.inside.stack method="post" action=(params.without(&["code"]).link("/login")) {
            label.field {
                span { "Token" }
                input type="password" name="token" autocomplete="current-password" required autofocus;
                small { "To make one: " code { "onceward token create NAME --role operator" } }
            }
            div { button.primary { "Log in" } }
        }
        @if !app.is_fleet { p.soft { "The " a href="/agreements" { "retry agreements" } " can be read without logging in." } }
    };
    let status = if refusal.is_some() { StatusCode::UNAUTHORIZED } else { StatusCode::OK };
    (status, Page::new("Log in", None, body).narrow()).into_response()
}
