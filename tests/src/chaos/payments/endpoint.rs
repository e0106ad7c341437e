//! A payment provider that keeps its own books, and now and then answers badly.
//!
//! `POST /RELEASE/RULE` makes a payment. Only under the rule `idempotent` does the provider notice a
//! repeated key; under the others, each request that arrives is a new payment. `GET /payments/ID`
//! looks a payment up.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use sqlx::types::chrono::Utc;
use tokio::time::sleep;

use crate::checker::Effect;
use crate::{Answer, HttpServer, Request};

/// How long a slow payment is in progress. It is longer than any release's `timeout`.
const SLOW: Duration = Duration::from_secs(5);

pub(in crate::chaos) struct Endpoint {
    server: HttpServer,
    provider: Arc<Mutex<Provider>>,
}

#[derive(Default)]
struct Provider {
    payments: Vec<Effect>,
    /// When the first payment with each ID was done, or will be.
    done_at: HashMap<String, Instant>,
    requests_by_release: HashMap<String, u32>,
    down_until: Option<Instant>,
    refused_while_down: u32,
    random: Rng,
    log: String,
}

impl Endpoint {
    pub(super) async fn start(seed: u64) -> Self {
        let provider = Provider { random: Rng::with_seed(seed), ..Provider::default() };
        let provider = Arc::new(Mutex::new(provider));
        let shared = Arc::clone(&provider);
        let script = move |request: &Request| shared.lock().expect("no panic").answer(request);
        Self { server: HttpServer::start(script).await, provider }
    }

    pub(super) fn url(&self, path: &str) -> String {
        self.server.url(path)
    }

    /// Every payment that was made, with its ID as `op` and its amount as `total`.
    pub(super) fn payments(&self) -> Vec<Effect> {
        self.provider().payments.clone()
    }

    /// How many payment requests have come to the URLs of this release.
    pub(super) fn requests_from(&self, release: &str) -> u32 {
        self.provider().requests_by_release.get(release).copied().unwrap_or_default()
    }

    /// One line for each request.
    pub(in crate::chaos) fn log(&self) -> String {
        self.provider().log.clone()
    }

    /// Answers 503 to everything for `length`. Returns whether any request came meanwhile.
    pub(in crate::chaos) async fn go_down(&self, length: Duration) -> bool {
        let refused_before = self.provider().refused_while_down;
        self.provider().down_until = Some(Instant::now() + length);
        sleep(length).await;
        self.provider().refused_while_down > refused_before
    }

    fn provider(&self) -> MutexGuard<'_, Provider> {
        self.provider.lock().expect("no holder panics")
    }
}

impl Provider {
    fn answer(&mut self, request: &Request) -> Answer {
        let (first, second) = request.path[1..].split_once('/').expect("a path of two parts");
        let key = request.header("idempotency-key").unwrap_or_default();
        let (what, answer) = if self.down_until.is_some_and(|until| Instant::now() < until) {
            self.refused_while_down += 1;
            ("down", Answer::status(503))
        } else if request.method == "GET" {
            self.look_up(second)
        } else {
            *self.requests_by_release.entry(first.to_owned()).or_default() += 1;
            self.pay(key, second == "idempotent", &request.body)
        };
        let (time, Request { method, path, .. }) = (Utc::now().format("%T%.3f"), request);
        writeln!(self.log, "{time} {method} {path} {key}: {what}").expect("a string grows");
        answer
    }

    fn look_up(&self, id: &str) -> (&'static str, Answer) {
        match self.done_at.get(id) {
            None => ("absent", Answer::status(404)),
            Some(at) if Instant::now() < *at => ("in progress", Answer::status(202)),
            Some(_) => ("found", receipt(id)),
        }
    }

    fn pay(&mut self, id: &str, is_idempotent: bool, body: &[u8]) -> (&'static str, Answer) {
        match self.done_at.get(id).filter(|_| is_idempotent) {
            Some(at) if Instant::now() < *at => return ("in progress", Answer::status(409)),
            Some(_) => return ("replayed", receipt(id).header("Idempotent-Replayed", "true")),
            None => {}
        }
        let body: Value = serde_json::from_slice(body).expect("a JSON body");
        let mut done_at = Instant::now();
        let answer = match self.random.u32(..400) {
            0..2 => return ("not paid; 500", Answer::status(500)),
            2..4 => return ("not paid; no answer", Answer::drop_connection()),
            4..6 => return ("not paid; 429", Answer::status(429).header("Retry-After", "1")),
            _ if body["card"] == "declined" => return ("declined", Answer::status(402)),
            6..8 => ("paid; 500", Answer::status(500)),
            8..10 => ("paid; no answer", Answer::drop_connection()),
            10 => {
                done_at += SLOW;
                ("paid; late answer", receipt(id).after(SLOW))
            }
            _ => ("paid", receipt(id)),
        };
        self.done_at.entry(id.to_owned()).or_insert(done_at);
        let total = body["amount"].as_i64().map(|amount| amount as i32);
        self.payments.push(Effect { id: self.payments.len() as i64, op: id.to_owned(), total });
        answer
    }
}

fn receipt(id: &str) -> Answer {
    let body = json!({"payment": id}).to_string();
    Answer::status(200).header("Content-Type", "application/json").body(body)
}
