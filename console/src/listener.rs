//! Serves HTTP with limits on the number of connections, and on how long a client may take to send
//! its request and to read the answer.

use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::Response;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{Sleep, sleep, timeout};

use crate::problem::Problem;

const MAX_CONNECTIONS: usize = 512;
/// How many surplus connections are sent a 503 at a time. Any more are closed without an answer.
const MAX_REFUSALS: usize = 64;
/// How long a request's headers may take to arrive. An idle connection is closed after this too.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// A client that accepts none of its answer for this long is dropped, which frees that answer's memory.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_HEAD_BYTES: usize = 64 << 10;
/// hyper refuses larger headers itself, with no explanation. Up to this size, we explain the limit.
const MAX_BUFFER_BYTES: usize = 2 * MAX_HEAD_BYTES;
const LINGER: Duration = Duration::from_secs(1);

/// Serves until `shutdown`, and then until the requests under way have been answered.
pub async fn serve(listener: TcpListener, routes: Router, shutdown: impl Future<Output = ()>) {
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
        if let Ok(permit) = connections.clone().try_acquire_owned() {
            let served = handle_connection(stream, routes.clone(), drain.subscribe());
            tokio::spawn(async move { (served.await, permit) });
        } else if let Ok(permit) = refusals.clone().try_acquire_owned() {
            tokio::spawn(async move { (timeout(LINGER, refuse(stream)).await, permit) });
        }
    }
    drop(listener);
    drain.send_replace(());
    drain.closed().await;
}

async fn handle_connection(stream: TcpStream, routes: Router, mut drain: watch::Receiver<()>) {
    let _ = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(MAX_BUFFER_BYTES);
    let stream = WriteTimeout { stream, limit: WRITE_TIMEOUT, stalled: None };
    let mut connection =
        builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
    tokio::select! {
        _ = &mut connection => {}
        _ = drain.changed() => {
            Pin::new(&mut connection).graceful_shutdown();
            let _ = (&mut connection).await;
        }
    }
    let _ = timeout(LINGER, linger(connection.into_parts().io.into_inner().stream)).await;
}

async fn limit_head(request: Request, next: Next) -> Response {
    let fields = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len());
    let target = request.uri().path_and_query().map_or(0, |target| target.as_str().len());
    if target + fields.sum::<usize>() <= MAX_HEAD_BYTES {
        return next.run(request).await;
    }
    let detail = format!(
        "The URL and headers are over the limit of {} KiB. Put data in the body.",
        MAX_HEAD_BYTES >> 10
    );
    Problem::new(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, detail).json()
}

async fn refuse(mut stream: TcpStream) -> io::Result<()> {
    let detail = format!(
        "The server is at its limit of {MAX_CONNECTIONS} connections. Try again in a moment."
    );
    let body = Problem::unavailable(detail).body();
    let head = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/problem+json\r\nretry-after: 1\r\nconnection: close";
    stream
        .write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .await?;
    stream.shutdown().await?;
    linger(stream).await
}

/// Closing with unread input resets the connection, and the client would never see our refusal.
async fn linger(mut stream: TcpStream) -> io::Result<()> {
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.map(drop)
}

/// Fails a write that has been blocked for longer than `limit`. hyper has no such timeout.
struct WriteTimeout<S> {
    stream: S,
    limit: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl<S: AsyncRead + Unpin> AsyncRead for WriteTimeout<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for WriteTimeout<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let Self { stream, limit, stalled } = &mut *self;
        if let Poll::Ready(written) = Pin::new(stream).poll_write_vectored(cx, slices) {
            *stalled = None;
            return Poll::Ready(written);
        }
        ready!(stalled.get_or_insert_with(|| Box::pin(sleep(*limit))).as_mut().poll(cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    /// If this were false, hyper would copy each answer into a buffer that `transfers` cannot count.
    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    #[tokio::test]
    async fn a_write_fails_only_once_the_client_has_stopped_reading() {
        let (stream, mut client) = tokio::io::duplex(16);
        let mut server = WriteTimeout { stream, limit: Duration::from_millis(20), stalled: None };
        let mut received = [0; 1000];
        tokio::try_join!(server.write_all(&[7; 1000]), client.read_exact(&mut received)).unwrap();
        assert_eq!(received, [7; 1000]);
        assert_eq!(server.write_all(&[7; 17]).await.unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}
