//! A scripted HTTP server on loopback, in the role of someone else's API.
//!
//! It speaks HTTP/1.1 by hand, because a framework will not drop a connection without answering.

use std::future::pending;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

/// Records each request, then does what its script says. It stops when dropped.
pub struct HttpServer {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
    acceptor: JoinHandle<()>,
}

struct State {
    script: Box<dyn FnMut(&Request) -> Answer + Send>,
    requests: Vec<Request>,
}

/// A request that arrived whole.
#[derive(Clone, Debug)]
pub struct Request {
    /// Such as `POST`.
    pub method: String,
    /// The path and query, as sent.
    pub path: String,
    /// In the order sent, with names in lower case.
    pub headers: Vec<(String, String)>,
    /// The body.
    pub body: Vec<u8>,
    /// When its last byte arrived.
    pub at: Instant,
}

impl Request {
    /// The first header of this name, in any case.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.headers.iter();
        let (_, value) = headers.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value)
    }
}

/// What to do about one request.
#[derive(Clone, Debug)]
#[must_use]
pub struct Answer {
    action: Action,
    headers: String,
    body: Vec<u8>,
    delay: Duration,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Respond(u16),
    Hang,
    Drop,
}

impl Answer {
    /// A response with this status.
    pub fn status(status: u16) -> Self {
        Self::new(Action::Respond(status))
    }

    /// No response, on a connection that stays open.
    pub fn hang() -> Self {
        Self::new(Action::Hang)
    }

    /// No response, and the connection closes. The request is recorded, so it counts as applied.
    pub fn drop_connection() -> Self {
        Self::new(Action::Drop)
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    /// Sets the body.
    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        self.body = body.into();
        self
    }

    /// Waits this long first.
    pub fn after(mut self, delay: Duration) -> Self {
        self.delay = delay;
        self
    }

    fn new(action: Action) -> Self {
        Self { action, headers: String::new(), body: Vec::new(), delay: Duration::ZERO }
    }
}

impl HttpServer {
    /// Starts a server that asks `script` about each request, one at a time.
    pub async fn start(script: impl FnMut(&Request) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("a port");
        let address = listener.local_addr().expect("a bound port");
        let state = Arc::new(Mutex::new(State { script: Box::new(script), requests: Vec::new() }));
        let acceptor = tokio::spawn(accept(listener, Arc::clone(&state)));
        Self { address, state, acceptor }
    }

    /// Starts a server that gives these answers in turn, and then repeats the last.
    pub async fn answering(answers: impl IntoIterator<Item = Answer>) -> Self {
        let answers: Vec<_> = answers.into_iter().collect();
        let last = answers.last().expect("at least one answer").clone();
        let mut answers = answers.into_iter();
        Self::start(move |_| answers.next().unwrap_or_else(|| last.clone())).await
    }

    /// Replaces the script.
    pub fn script(&self, script: impl FnMut(&Request) -> Answer + Send + 'static) {
        self.state.lock().expect("the script has not panicked").script = Box::new(script);
    }

    /// The URL of `path` on this server.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Every request so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().expect("the script has not panicked").requests.clone()
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.acceptor.abort();
    }
}

async fn accept(listener: TcpListener, state: Arc<Mutex<State>>) {
    // Dropping the set ends the connections that hang.
    let mut connections = JoinSet::new();
    loop {
        let (stream, _) = listener.accept().await.expect("the server accepts");
        connections.spawn(serve(BufReader::new(stream), Arc::clone(&state)));
        while connections.try_join_next().is_some() {}
    }
}

async fn serve(mut stream: BufReader<TcpStream>, state: Arc<Mutex<State>>) -> Result<()> {
    loop {
        let request = read_request(&mut stream).await?;
        let answer = {
            let mut state = state.lock().expect("the script has not panicked");
            let answer = (state.script)(&request);
            state.requests.push(request);
            answer
        };
        tokio::time::sleep(answer.delay).await;
        let status = match answer.action {
            Action::Respond(status) => status,
            Action::Hang => pending().await,
            Action::Drop => return Ok(()),
        };
        let (length, headers) = (answer.body.len(), answer.headers);
        let head =
            format!("HTTP/1.1 {status} Scripted\r\ncontent-length: {length}\r\n{headers}\r\n");
        stream.write_all(&[head.as_bytes(), &answer.body].concat()).await?;
    }
}

async fn read_request(stream: &mut BufReader<TcpStream>) -> Result<Request> {
    let start = read_line(stream).await?;
    let mut words = start.split(' ').map(str::to_owned);
    let mut request = Request {
        method: words.next().context("no method")?,
        path: words.next().context("no path")?,
        headers: Vec::new(),
        body: Vec::new(),
        at: Instant::now(),
    };
    while let Some((name, value)) = read_line(stream).await?.split_once(':') {
        request.headers.push((name.to_lowercase(), value.trim().to_owned()));
    }
    assert_eq!(request.header("transfer-encoding"), None, "only content-length is understood");
    request.body = vec![0; request.header("content-length").unwrap_or("0").parse()?];
    stream.read_exact(&mut request.body).await?;
    request.at = Instant::now();
    Ok(request)
}

async fn read_line(stream: &mut BufReader<TcpStream>) -> Result<String> {
    let mut line = Vec::new();
    stream.read_until(b'\n', &mut line).await?;
    ensure!(line.ends_with(b"\n"), "the client has gone");
    Ok(String::from_utf8_lossy(&line).trim_end().to_owned())
}
