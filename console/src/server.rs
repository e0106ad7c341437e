//! Starts the server, and puts its routes and middleware together.

use std::pin::pin;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Request};
use axum::http::header::{ACCEPT, ALLOW, CONNECTION, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use axum::{Router, middleware};
use onceward_runtime::{StartError, health};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::app::App;
use crate::input::header;
use crate::problem::Problem;
use crate::public_url::PublicUrl;
use crate::transfers::MAX_BODY_BYTES;
use crate::{api, guard, pages, surveys, transfers};

/// How long a shutdown waits for requests and bulk decisions to finish.
const DRAIN: Duration = Duration::from_secs(10);
const RESUME_AGAIN_AFTER: Duration = Duration::from_secs(15);

/// Serves until `shutdown`. It waits for a database that is out of reach. With one database, it
/// fails if the schema or the role's rights do not fit.
pub async fn run(
    app: App,
    listener: TcpListener,
    shutdown: impl Future<Output = ()>,
) -> Result<(), StartError> {
    let address = listener.local_addr().map_err(|error| StartError::Config(error.to_string()))?;
    tracing::info!(url = %format_args!("http://{address}"), "serving the console and the API");
    if !address.ip().is_loopback() && !app.public_url.as_ref().is_some_and(PublicUrl::is_secure) {
        tracing::warn!(
            "tokens will cross the network in the clear; put a TLS proxy in front, and name it with --public-url"
        );
    }
    let (drain, draining) = oneshot::channel::<()>();
    let server =
        tokio::spawn(crate::listener::serve(listener, routes(&app), async { _ = draining.await }));

    let mut shutdown = pin!(shutdown);
    tokio::select! {
        started = start(&app) => {
            started?;
            shutdown.await;
        }
        () = &mut shutdown => {}
    }
    drop(drain);
    let _ = tokio::time::timeout(DRAIN, async { tokio::join!(server, app.jobs.idle()) }).await;
    Ok(())
}

/// One database that does not fit must not keep a fleet's server from starting, so there the front
/// page reports it. Then the server goes on with the bulk decisions that it left unfinished.
async fn start(app: &App) -> Result<(), StartError> {
    let all = app.all_at(None).unwrap_or_default();
    match app.is_fleet {
        true => drop(surveys::of(all.clone()).await),
        false => {
            let pool = app.sites[0].connections.unprepared();
            onceward_runtime::start_as_operator(&pool, &health::starting()).await?;
        }
    }
    for at in all {
        let jobs = app.jobs.clone();
        tokio::spawn(async move {
            while jobs.resume_all(&at).await.is_err() {
                tokio::time::sleep(RESUME_AGAIN_AFTER).await;
            }
        });
    }
    Ok(())
}

fn routes(app: &App) -> Router {
    Router::new()
        .merge(api::routes(app))
        .merge(pages::routes(app))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(app.clone(), guard::guard))
        .layer(middleware::from_fn(transfers::limit_answer))
        .layer(middleware::from_fn(present_problems))
        .layer(middleware::map_response(guard::harden))
        .with_state(app.clone())
}

/// Renders every error, whether ours or one that axum found in a path, query or body: as a page for
/// a browser, and as RFC 9457 JSON for a program.
async fn present_problems(request: Request, next: Next) -> Response {
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let is_for_a_person = !uri.path().starts_with("/v1/")
        && header(request.headers(), ACCEPT).is_some_and(|accept| accept.contains("text/html"));
    let response = next.run(request).await;
    if response.status().as_u16() < 400 || response.extensions().get::<pages::Shown>().is_some() {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let problem = match (parts.extensions.remove(), parts.status) {
        (Some(problem), _) => problem,
        (None, StatusCode::NOT_FOUND) => Problem::missing("There is nothing at this address."),
        (None, status @ StatusCode::METHOD_NOT_ALLOWED) => {
            Problem::new(status, format!("This address does not take {method}."))
        }
        (None, status @ StatusCode::PAYLOAD_TOO_LARGE) => Problem::new(
            status,
            format!(
                "The body is over the limit: {} MiB, or {} bytes for a login.",
                MAX_BODY_BYTES >> 20,
                pages::MAX_LOGIN_BYTES
            ),
        ),
        (None, status) => {
            let words = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
            Problem::new(status, String::from_utf8_lossy(&words))
        }
    };
    let mut response = match problem.status {
        StatusCode::UNAUTHORIZED if is_for_a_person && method == Method::GET => {
            return pages::to_login(&uri);
        }
        _ if is_for_a_person => pages::problem(&problem, parts.extensions.get()),
        _ => problem.json(),
    };
    let extra = match problem.status {
        StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
        StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, HeaderValue::from_static("5"))),
        _ => parts.headers.remove(ALLOW).map(|methods| (ALLOW, methods)),
    };
    response.headers_mut().extend(extra);
    if problem.status == StatusCode::SERVICE_UNAVAILABLE {
        // A busy server needs the connection for other clients.
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    response
}
