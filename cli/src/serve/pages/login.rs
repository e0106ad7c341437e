//! Logging in, with a token or a one-time link, and out.

use axum::Form;
use axum::extract::State;
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;
use onceward_runtime::access::{by_token, redeem};
use serde::Deserialize;

use super::layout::Page;
use super::widgets::sentence;
use crate::secret;
use crate::serve::filters::Params;
use crate::serve::problem::Outcome;
use crate::serve::{App, access};

#[derive(Deserialize)]
pub(super) struct Login {
    token: String,
}

pub(in crate::serve) fn to_login(wanted: &Uri) -> Response {
    let next = wanted.path_and_query().map(|path| path.as_str()).filter(|path| *path != "/");
    Redirect::to(&Params::of("next", next.unwrap_or_default()).link("/login")).into_response()
}

pub(super) async fn show(
    State(app): State<App>,
    method: Method,
    headers: HeaderMap,
    params: Params,
) -> Outcome<Response> {
    // A link checker's HEAD must not use a link up.
    let Some(code) = params.get("code").filter(|_| method == Method::GET) else {
        return Ok(form(&params, None));
    };
    let holder = redeem(&mut *app.db().await?, app.service.as_deref(), secret::hash(code)).await?;
    Ok(match holder {
        Some(holder) => enter(access::log_in(&app, &headers, &holder).await?, &params),
        None if access::identify(&app, &headers).await?.is_some() => {
            Redirect::to("/").into_response()
        }
        None => form(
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
) -> Outcome<Response> {
    let holder =
        by_token(&mut *app.db().await?, app.service.as_deref(), secret::hash(&login.token)).await?;
    Ok(match holder {
        Some(holder) => enter(access::log_in(&app, &headers, &holder).await?, &params),
        None => form(&params, Some("That token is not known here, or has been revoked.")),
    })
}

pub(super) async fn log_out(State(app): State<App>, headers: HeaderMap) -> Outcome<Response> {
    Ok(([(SET_COOKIE, access::log_out(&app, &headers).await?)], Redirect::to("/login"))
        .into_response())
}

fn enter(cookie: String, params: &Params) -> Response {
    // Browsers take `//host` and `/\host` for another site, and drop tabs and line breaks first.
    let is_ours = |path: &&str| {
        path.starts_with('/')
            && !path[1..].starts_with(['/', '\\'])
            && path.bytes().all(|byte| byte.is_ascii_graphic())
    };
    ([(SET_COOKIE, cookie)], Redirect::to(params.get("next").filter(is_ours).unwrap_or("/")))
        .into_response()
}

fn form(params: &Params, refusal: Option<&str>) -> Response {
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
        p.soft { "The " a href="/agreements" { "retry agreements" } " can be read without logging in." }
    };
    let status = if refusal.is_some() { StatusCode::UNAUTHORIZED } else { StatusCode::OK };
    (status, Page::new("Log in", None, body).narrow()).into_response()
}
