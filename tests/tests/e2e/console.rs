//! `onceward serve`: who gets in, the API, the pages, and a real browser on them.

mod access;
mod api;
mod browser;
mod intake;
mod pages;

use anyhow::ensure;
use onceward_tests::{KIND, Pair, Service, Worker, eventually, http_client};
use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use crate::ONCEWARD;

/// Its total is not a number, so the usual handler parks it.
const POISON: &str = r#"{"total": "twelve"}"#;

/// A service's server, and an operator's token for it in the name of on-call.
pub(crate) struct Console {
    server: Worker,
    token: String,
}

impl Console {
    pub(crate) async fn of(service: &Service) -> Self {
        let (server, token) =
            tokio::join!(service.start("serve"), token(service, "on-call", "operator"));
        Self { server, token }
    }

    fn anonymous(&self, method: Method, path: &str) -> RequestBuilder {
        http_client().request(method, self.server.url(path))
    }

    async fn get(&self, path: &str) -> Reply {
        send(self.anonymous(Method::GET, path).bearer_auth(&self.token)).await
    }

    async fn post(&self, path: &str, body: Value) -> Reply {
        send(self.anonymous(Method::POST, path).bearer_auth(&self.token).body(body.to_string()))
            .await
    }

    /// A form, as a browser sends it from the console's own page.
    fn form(&self, path: &str, fields: &str) -> RequestBuilder {
        self.form_from_nowhere(path, fields).header("origin", self.server.url(""))
    }

    fn form_from_nowhere(&self, path: &str, fields: &str) -> RequestBuilder {
        let request = self.anonymous(Method::POST, path).header("accept", "text/html");
        request.header("content-type", "application/x-www-form-urlencoded").body(fields.to_owned())
    }

    /// Returns the session's cookie.
    async fn log_in(&self, token: &str) -> String {
        send(self.form("/login", &format!("token={token}"))).await.is(303).cookie()
    }

    async fn page(&self, path: &str, cookie: &str) -> Reply {
        send(
            self.anonymous(Method::GET, path)
                .header("accept", "text/html")
                .header("cookie", cookie),
        )
        .await
    }

    pub(crate) async fn front_page(&self) -> String {
        self.page("/", &self.log_in(&self.token).await).await.is(200).text
    }

    /// Makes a decision by filter, and returns its job once that is done.
    async fn run(&self, decision: &str, body: Value) -> Value {
        let started = self.post(&format!("/v1/decisions/{decision}"), body).await.is(202);
        eventually("the job is done", async || {
            let job = self.get(started.header("location")).await.is(200).json();
            ensure!(job["state"] == "done", "{job}");
            Ok(job)
        })
        .await
    }
}

async fn token(service: &Service, name: &str, role: &str) -> String {
    let printed = service.cli(&["token", "create", name, "--role", role]).await.success().stdout;
    printed.strip_suffix('\n').expect("one line").to_owned()
}

/// A running pair whose receiver has parked `poison-1` and so on, as the records 1 and so on.
async fn poisoned(count: usize) -> (Pair, (Worker, Worker)) {
    let pair = Pair::new(ONCEWARD).await;
    let workers = pair.start().await;
    for number in 1..=count {
        pair.sender.enqueue(KIND, &format!("poison-{number}"), POISON).await;
        pair.receiver.wait_for_errors(number).await;
    }
    pair.sender.wait_for_deliveries("failed", count as i64).await;
    (pair, workers)
}

/// Starts a consumer whose handler can take [`POISON`].
async fn fixed_consumer(pair: &Pair) -> Worker {
    pair.receive_with("insert into ledger (op) values ($1)", "");
    pair.receiver.start("consume").await
}

#[derive(Debug)]
struct Reply {
    url: String,
    status: u16,
    headers: HeaderMap,
    text: String,
    bytes: Vec<u8>,
}

async fn send(request: RequestBuilder) -> Reply {
    let response = request.send().await.expect("an answer");
    let (url, status) = (response.url().to_string(), response.status().as_u16());
    let (headers, bytes) =
        (response.headers().clone(), response.bytes().await.expect("a body").to_vec());
    Reply { url, status, headers, text: String::from_utf8_lossy(&bytes).into_owned(), bytes }
}

impl Reply {
    #[track_caller]
    fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}: {}", self.url, self.text);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.text.contains(text), "{} does not say {text:?}: {}", self.url, self.text);
        self
    }

    #[track_caller]
    fn fails_with(self, status: u16, detail: &str) {
        let reply = self.is(status).says(detail);
        assert_eq!(reply.header("content-type"), "application/problem+json");
        assert_eq!(reply.json()["status"], status);
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error}: {}", self.text))
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().expect("ASCII"))
    }

    fn cookie(&self) -> String {
        self.header("set-cookie").split(';').next().unwrap_or_default().to_owned()
    }

    /// Every value of an HTML attribute.
    fn attributes(&self, name: &str) -> Vec<String> {
        let opening = format!(" {name}=\"");
        let values = self.text.split(&opening).skip(1).filter_map(|rest| rest.split('"').next());
        values.map(|value| value.replace("&amp;", "&")).collect()
    }
}
