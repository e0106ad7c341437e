//! What every request and answer goes through: no change on another site's behalf, a time limit,
//! and headers that keep a browser from running or framing anything but our own files.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{AsHeaderName, HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use url::Url;

use super::access::{bearer, session};
use super::problem::Problem;
use super::{App, DEFAULT_ADDRESS};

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

/// The origin at which browsers reach the console.
#[derive(Clone, Debug)]
pub(crate) struct PublicUrl(String);

impl PublicUrl {
    pub(super) fn is_secure(&self) -> bool {
        self.0.starts_with("https:")
    }
}

impl Default for PublicUrl {
    fn default() -> Self {
        Self(format!("http://{DEFAULT_ADDRESS}"))
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text).ok();
        url.filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/")
            .map(|url| Self(url.origin().ascii_serialization()))
            .ok_or(
                "write a scheme and a host with no path, such as https://billing-console.example",
            )
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub(super) async fn guard(
    State(app): State<App>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if !request.method().is_safe() && !is_our_own(request.headers(), app.public_url.as_ref()) {
        return Err(Problem::new(
            StatusCode::FORBIDDEN,
            "This request did not come from the console's own pages, so nothing was changed. \
             Behind a proxy, start the server with --public-url.",
        ));
    }
    tokio::time::timeout(TIME_LIMIT, next.run(request)).await.map_err(|_| Problem::too_slow())
}

/// Browsers say where a request comes from, in headers that no page can set. `SameSite` alone
/// would not do: it trusts sibling subdomains, and every other port on loopback.
fn is_our_own(headers: &HeaderMap, public_url: Option<&PublicUrl>) -> bool {
    match (header(headers, "sec-fetch-site"), header(headers, ORIGIN)) {
        (Some(site), _) => site == "same-origin",
        (None, Some(origin)) => match public_url {
            Some(url) => origin == url.0,
            None => origin
                .split_once("://")
                .is_some_and(|(_, host)| Some(host) == header(headers, HOST)),
        },
        // A program, unless it leans on a cookie.
        (None, None) => bearer(headers).is_some() || session(headers).is_none(),
    }
}

pub(super) fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub(super) async fn harden(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
