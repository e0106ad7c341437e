//! Protections for every request: another site cannot make a change, there is a time limit, and
//! response headers stop a browser from running foreign scripts or framing our pages.

use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use crate::access::{bearer, session};
use crate::app::App;
use crate::input::header;
use crate::problem::{Problem, Result};
use crate::public_url::PublicUrl;

const TIME_LIMIT: Duration = Duration::from_secs(30);

const HEADERS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    // Under `no-referrer`, browsers would send our own forms with `Origin: null`.
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(crate) async fn guard(
    State(app): State<App>,
    request: Request,
    next: Next,
) -> Result<Response> {
    if !request.method().is_safe() && !is_our_own(request.headers(), app.public_url.as_ref()) {
        return Err(Problem::new(
            StatusCode::FORBIDDEN,
            "This request did not come from the console's own pages, so nothing was changed. \
             Behind a proxy, start the server with --public-url.",
        ));
    }
    tokio::time::timeout(TIME_LIMIT, next.run(request))
        .await
        .map_err(|_| Problem::too_slow(TIME_LIMIT))
}

/// Browsers say where a request comes from, in headers that no page can set. `SameSite` alone
/// is not enough: it trusts sibling subdomains, and every other port on loopback.
fn is_our_own(headers: &HeaderMap, public_url: Option<&PublicUrl>) -> bool {
    match (header(headers, "sec-fetch-site"), header(headers, ORIGIN)) {
        (Some(site), _) => site == "same-origin",
        (None, Some(origin)) => match public_url {
            Some(url) => origin == url.0,
            None => origin
                .split_once("://")
                .is_some_and(|(_, host)| Some(host) == header(headers, HOST)),
        },
        // A request with neither header comes from a program. It must not rely on a cookie.
        (None, None) => bearer(headers).is_some() || session(headers).is_none(),
    }
}

pub(crate) async fn harden(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
