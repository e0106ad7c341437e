//! A `[send."type"]` table.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use onceward_admin::values::{Rate, Span};
use onceward_producer::{Call, Http, Meaning, Step};
use onceward_runtime::app::App;
use serde::Deserialize;

use super::builders::{With, retry};

const DEFAULT_DEDUP_WINDOW: Duration = Duration::from_secs(24 * 3600);
const DEFAULT_SETTLE: Duration = Duration::from_secs(60);

/// Whether to read the secrets that `headers_env` and `headers_file` name. Only the relay needs them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Secrets {
    Read,
    Skip,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SendTable {
    to: Vec<String>,
    exchange: Option<String>,
    routing_key: Option<String>,
    subscribers: Option<Subscribers>,
    max_attempts: Option<u32>,
    backoff_min: Option<Span>,
    backoff_max: Option<Span>,
    timeout: Option<Span>,
    deadline: Option<Span>,
    max_in_flight: Option<u32>,
    rate_limit: Option<Rate>,
    limit_by: Option<String>,
    pub(super) on_outcome: Option<String>,
    compensators: Vec<String>,
    pack: Option<bool>,
    pub(super) call: bool,
    url: Option<String>,
    method: Option<Method>,
    key_header: Option<String>,
    key: Option<String>,
    responses: BTreeMap<String, Response>,
    replay: Option<Replay>,
    dedup_window: Option<Span>,
    status_url: Option<String>,
    settle: Option<Span>,
    headers_env: BTreeMap<String, String>,
    headers_file: BTreeMap<String, PathBuf>,
    breaker: Option<bool>,
    concurrency: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Replay {
    Never,
    Idempotent,
    IfAbsent,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Method {
    Post,
    Put,
    Patch,
    Delete,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Response {
    Completed,
    Rejected,
    Unknown,
    NotApplied,
    Refused,
}

impl From<Response> for Meaning {
    fn from(response: Response) -> Self {
        match response {
            Response::Completed => Self::Completed,
            Response::Rejected => Self::Rejected,
            Response::Unknown => Self::Unknown,
            Response::NotApplied => Self::NotApplied,
            Response::Refused => Self::Refused,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Subscribers {
    Required,
    Optional,
}

impl SendTable {
    pub(super) fn needs_broker(&self) -> bool {
        !self.to.is_empty() || self.exchange.is_some() || self.on_outcome.is_some()
    }

    pub(super) fn step(&self, secrets: Secrets, app: Option<&App>) -> Result<Step, String> {
        self.check_for_unused_keys()?;
        let step = self
            .compensators
            .iter()
            .fold(self.to.iter().fold(Step::new(), Step::to), Step::compensator);
        let http = self.url.as_ref().map(|url| self.http(url, secrets)).transpose()?;
        let call = self.call.then(|| self.function(app)).transpose()?;
        Ok(step
            .retry(retry(self.max_attempts, [self.backoff_min, self.backoff_max, self.deadline]))
            .with::<String>(self.exchange.as_ref(), Step::exchange)
            .with::<String>(self.routing_key.as_ref(), Step::routing_key)
            .optional_subscribers(self.subscribers == Some(Subscribers::Optional))
            .with::<String>(self.on_outcome.as_ref(), Step::on_outcome)
            .with(self.timeout, Step::timeout)
            .with(self.pack, Step::pack)
            .with(self.max_in_flight, Step::max_in_flight)
            .with(self.rate_limit, |step, rate: Rate| step.rate_limit(rate.count, rate.per))
            .with::<String>(self.limit_by.as_ref(), Step::limit_by)
            .with(self.breaker, Step::breaker)
            .with(http, Step::http)
            .with(call, Step::call))
    }

    fn function(&self, app: Option<&App>) -> Result<Call, &'static str> {
        let app = app.ok_or("call needs an [app] table, with the command that has the function")?;
        let call = onceward_producer::app::call(app).with(self.concurrency, Call::concurrency);
        Ok(self.with_replay(call, Call::idempotent, Call::if_absent))
    }

    fn with_replay<T>(
        &self,
        destination: T,
        idempotent: fn(T, Duration) -> T,
        if_absent: fn(T, Duration) -> T,
    ) -> T {
        match self.replay {
            None | Some(Replay::Never) => destination,
            Some(Replay::Idempotent) => {
                idempotent(destination, self.dedup_window.map_or(DEFAULT_DEDUP_WINDOW, Into::into))
            }
            Some(Replay::IfAbsent) => {
                if_absent(destination, self.settle.map_or(DEFAULT_SETTLE, Into::into))
            }
        }
    }

    fn http(&self, url: &str, secrets: Secrets) -> Result<Http, String> {
        let http = match self.method {
            None | Some(Method::Post) => Http::post(url),
            Some(Method::Put) => Http::put(url),
            Some(Method::Patch) => Http::patch(url),
            Some(Method::Delete) => Http::delete(url),
        };
        let mut http = self.with_replay(http, Http::idempotent, Http::if_absent);
        for (status, response) in &self.responses {
            let invalid = |_| format!("responses: {status:?} is not a status, such as 404");
            http = http.response(status.parse().map_err(invalid)?, (*response).into());
        }
        for (header, variable) in self.headers_env.iter().filter(|_| secrets == Secrets::Read) {
            // A value that does not look like a variable's name may be the secret itself, so it is
            // not quoted.
            let unset = || match variable
                .bytes()
                .all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
            {
                true => format!(
                    "the environment variable {variable}, for the header {header}, is not set"
                ),
                false => format!(
                    "the environment variable that headers_env names for {header} is not set"
                ),
            };
            http = http.header(
                header,
                std::env::var(variable).ok().filter(|value| !value.is_empty()).ok_or_else(unset)?,
            );
        }
        for (header, file) in self.headers_file.iter().filter(|_| secrets == Secrets::Read) {
            let value = crate::input::secret(file).map_err(|problem| {
                format!("the file that headers_file names for {header} {problem}")
            })?;
            http = http.header(header, value);
        }
        Ok(http
            .with::<String>(self.key_header.as_ref(), Http::key_header)
            .with::<String>(self.key.as_ref(), Http::key)
            .with::<String>(self.status_url.as_ref(), Http::status_url)
            .with(self.concurrency, Http::concurrency))
    }

    /// Refuses a key that would have no effect, since that is most likely a mistake.
    fn check_for_unused_keys(&self) -> Result<(), String> {
        let in_env = |header: &&String| {
            self.headers_env.keys().any(|name| name.eq_ignore_ascii_case(header))
        };
        if let Some(header) = self.headers_file.keys().find(in_env) {
            return Err(format!("{header} is in both headers_env and headers_file; keep one"));
        }
        let url = ("a url", self.url.is_some());
        let url_or_call = ("a url, or call = true", self.url.is_some() || self.call);
        let needs = [
            ("subscribers", self.subscribers.is_some(), ("an exchange", self.exchange.is_some())),
            ("method", self.method.is_some(), url),
            ("key_header", self.key_header.is_some(), url),
            ("key", self.key.is_some(), url),
            ("responses", !self.responses.is_empty(), url),
            ("replay", self.replay.is_some(), url_or_call),
            ("status_url", self.status_url.is_some(), url),
            ("headers_env", !self.headers_env.is_empty(), url),
            ("headers_file", !self.headers_file.is_empty(), url),
            ("breaker", self.breaker.is_some(), url_or_call),
            ("concurrency", self.concurrency.is_some(), url_or_call),
            (
                "dedup_window",
                self.dedup_window.is_some(),
                ("replay = \"idempotent\"", self.replay == Some(Replay::Idempotent)),
            ),
            (
                "settle",
                self.settle.is_some(),
                ("replay = \"if_absent\"", self.replay == Some(Replay::IfAbsent)),
            ),
        ];
        match needs.into_iter().find(|(_, is_set, (_, is_met))| *is_set && !is_met) {
            Some((key, _, (need, _))) => Err(format!("{key} needs {need}")),
            None => Ok(()),
        }
    }
}
