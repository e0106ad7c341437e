//! Serves HTTP within bounds: so many connections, and so long for each to say what it wants.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

const MAX_CONNECTIONS: usize = 512;
/// How many are told that there is no room, at a time. Any more are just closed.
const MAX_REFUSALS: usize = 64;
/// For a request's headers to arrive, and so also the life of an idle connection.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 64 << 10;
/// Past this, hyper answers by itself, and cannot be made to say why.
const MAX_BUFFER_BYTES: usize = 2 * MAX_HEAD_BYTES;
const LINGER: Duration = Duration::from_secs(1);

/// Serves until `shutdown`, and then until the requests under way have been answered.
pub(crate) async fn serve(
    listener: TcpListener,
    routes: Router,
    shutdown: impl Future<Output = ()>,
) {
    let routes = routes.layer(middleware::from_fn(limit_head));
    let [connections, refusals] =
        [MAX_CONNECTIONS, MAX_REFUSALS].map(|most| Arc::new(Semaphore::new(most)));
    let (mut shutdown, (drain, _)) = (pin!(shutdown), watch::channel(()));
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut shutdown => break,
        };
        let Ok((stream, _)) = accepted else {
            // Out of file descriptors, most likely.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        if let Ok(room) = connections.clone().try_acquire_owned() {
            let conversation = converse(stream, routes.clone(), drain.subscribe());
            tokio::spawn(async move { (conversation.await, room) });
        } else if let Ok(room) = refusals.clone().try_acquire_owned() {
            tokio::spawn(async move { (timeout(LINGER, refuse(stream)).await, room) });
        }
    }
    drop(listener);
    drain.send_replace(());
    drain.closed().await;
}

async fn converse(stream: TcpStream, routes: Router, mut drain: watch::Receiver<()>) {
    let _ = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(MAX_BUFFER_BYTES);
    let mut connection =
        builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
    tokio::select! {
        _ = &mut connection => {}
        _ = drain.changed() => {
            std::pin::Pin::new(&mut connection).graceful_shutdown();
            let _ = (&mut connection).await;
        }
    }
    let _ = timeout(LINGER, linger(connection.into_parts().io.into_inner())).await;
}

async fn limit_head(request: Request, next: Next) -> Response {
    let fields = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len());
    let target = request.uri().path_and_query().map_or(0, |target| target.as_str().len());
    if target + fields.sum::<usize>() <= MAX_HEAD_BYTES {
        return next.run(request).await;
    }
    let status = StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE;
    let detail = format!(
        "The URL and headers are over the limit of {} KiB. Put data in the body.",
        MAX_HEAD_BYTES >> 10
    );
    (status, [(CONTENT_TYPE, "application/problem+json")], problem(status, &detail)).into_response()
}

fn problem(status: StatusCode, detail: &str) -> String {
    let (title, status) = (status.canonical_reason(), status.as_u16());
    serde_json::json!({"type": "about:blank", "title": title, "status": status, "detail": detail})
        .to_string()
}

async fn refuse(mut stream: TcpStream) -> std::io::Result<()> {
    let detail = format!(
        "The server is at its limit of {MAX_CONNECTIONS} connections. Try again in a moment."
    );
    let body = problem(StatusCode::SERVICE_UNAVAILABLE, &detail);
    let head = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/problem+json\r\nretry-after: 1\r\nconnection: close";
    stream
        .write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .await?;
    stream.shutdown().await?;
    linger(stream).await
}

/// Closing with unread input resets the connection, and the client would never see our refusal.
async fn linger(mut stream: TcpStream) -> std::io::Result<()> {
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.map(drop)
}
