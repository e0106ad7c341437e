//! A client of RabbitMQ's management API, for what AMQP cannot show. It follows no redirect, so the
//! password goes only to the address that was given.

use std::time::Duration;

use anyhow::Result;
use onceward_admin::doctor::finding::{Check, Findings, Level};
use onceward_producer::admin::Proxy;
use onceward_protocol::text;
use reqwest::{Client, StatusCode, Url, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Position;

use crate::exit::usage;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 8 << 20;
pub(super) const VARIABLE: &str = "ONCEWARD_MANAGEMENT_URL";

pub(super) struct Management {
    client: Client,
    url: Url,
    /// The words that name the proxy in an error, if there is one.
    via: String,
}

#[derive(Deserialize)]
pub(super) struct Queue {
    /// This is required so that another service's JSON is not mistaken for a queue without policies.
    #[serde(rename = "durable")]
    _durable: bool,
    pub(super) policy: Option<String>,
    pub(super) operator_policy: Option<String>,
    /// This is absent until the queue has reported its statistics. Some versions give `[]` for none.
    pub(super) effective_policy_definition: Option<Value>,
    #[serde(default)]
    pub(super) arguments: Value,
}

#[derive(Deserialize)]
pub(super) struct Binding {
    pub(super) source: String,
    pub(super) routing_key: String,
}

pub(super) enum ManagementError {
    Unreachable(String),
    BadAnswer(String),
}

impl Management {
    pub(super) fn new(url: &str) -> Result<Self> {
        // The parser's own message is left out, since the URL holds a password.
        // An `@` after the host means that a part of the password would be taken for the host.
        let is_valid = |url: &Url| {
            matches!(url.scheme(), "http" | "https") && !url[Position::BeforePath..].contains('@')
        };
        let url = Url::parse(url).ok().filter(is_valid);
        let url = url.ok_or_else(|| {
            usage("the management URL is not valid: write it as https://user:password@host:15671, with special characters percent-encoded")
        })?;
        let proxy = Proxy::for_url(&url);
        let client = Client::builder().redirect(redirect::Policy::none()).timeout(TIMEOUT);
        let client = if proxy.is_some() { client } else { client.no_proxy() };
        let via = proxy.map(|it| format!(", through the proxy {it}")).unwrap_or_default();
        Ok(Self { client: client.build()?, url, via })
    }

    /// Returns `None` if the broker has no such queue.
    pub(super) async fn queue(
        &self,
        vhost: &str,
        name: &str,
    ) -> Result<Option<Queue>, ManagementError> {
        self.get(&[vhost, name], "a queue").await
    }

    pub(super) async fn bindings(
        &self,
        vhost: &str,
        queue: &str,
    ) -> Result<Option<Vec<Binding>>, ManagementError> {
        self.get(&[vhost, queue, "bindings"], "a list of bindings").await
    }

    async fn get<T: DeserializeOwned>(
        &self,
        path: &[&str],
        what: &str,
    ) -> Result<Option<T>, ManagementError> {
        let mut url = self.url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["api", "queues"]).extend(path);
        }
        let unreachable = |error: reqwest::Error| {
            ManagementError::Unreachable(text::chain(&error.without_url()) + &self.via)
        };
        let mut response = self.client.get(url).send().await.map_err(unreachable)?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND => return Ok(None),
            status => return Err(ManagementError::BadAnswer(format!("{status}{}", self.via))),
        }
        let mut body = Vec::new();
        while body.len() < MAX_ANSWER_BYTES
            && let Some(chunk) = response.chunk().await.map_err(unreachable)?
        {
            body.extend(chunk);
        }
        (serde_json::from_slice(&body).map(Some))
            .map_err(|_| ManagementError::BadAnswer(format!("with something that is not {what}")))
    }
}

impl ManagementError {
    pub(super) fn report(self, check: Check, findings: &mut Findings) {
        match self {
            Self::Unreachable(cause) => {
                findings.out_of_reach(check, format!("cannot reach the management API: {cause}"), VARIABLE);
            }
            Self::BadAnswer(answer) => findings.add(
                Level::Failed,
                check,
                format!("the management API answered {answer}"),
                "give its root URL, with a user who has the management tag and access to the virtual host",
            ),
        }
    }
}
