//! RabbitMQ's management API, for what AMQP cannot show. It is asked at the address that was given,
//! and no other.

use std::time::Duration;

use anyhow::Result;
use onceward_protocol::text;
use reqwest::{Client, StatusCode, Url, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::finding::{Check, Findings, Level};
use crate::exit::usage;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 8 << 20;
pub(super) const VARIABLE: &str = "ONCEWARD_MANAGEMENT_URL";

pub(super) struct Management {
    client: Client,
    url: Url,
}

#[derive(Deserialize)]
pub(super) struct Queue {
    /// Only so that some other service's JSON cannot pass for a queue without policies.
    #[serde(rename = "durable")]
    _durable: bool,
    pub(super) policy: Option<String>,
    pub(super) operator_policy: Option<String>,
    /// Absent until the queue has reported, and `[]` for none on some versions.
    pub(super) effective_policy_definition: Option<Value>,
    #[serde(default)]
    pub(super) arguments: Value,
}

#[derive(Deserialize)]
pub(super) struct Binding {
    pub(super) source: String,
    pub(super) routing_key: String,
}

pub(super) enum TaskError {
    OutOfReach(reqwest::Error),
    Answered(String),
}

impl Management {
    pub(super) fn new(url: &str) -> Result<Self> {
        // The parser's own message is left out, since the URL holds a password.
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| {
            usage("the management URL is not valid: write it as https://user:password@host:15671, with special characters percent-encoded")
        })?;
        let client =
            Client::builder().redirect(redirect::Policy::none()).timeout(TIMEOUT).build()?;
        Ok(Self { client, url })
    }

    /// None if the broker has no such queue.
    pub(super) async fn queue(&self, vhost: &str, name: &str) -> Result<Option<Queue>, TaskError> {
        self.get(&[vhost, name], "a queue").await
    }

    pub(super) async fn bindings(
        &self,
        vhost: &str,
        queue: &str,
    ) -> Result<Option<Vec<Binding>>, TaskError> {
        self.get(&[vhost, queue, "bindings"], "a list of bindings").await
    }

    async fn get<T: DeserializeOwned>(
        &self,
        path: &[&str],
        what: &str,
    ) -> Result<Option<T>, TaskError> {
        let mut url = self.url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["api", "queues"]).extend(path);
        }
        let mut response = self.client.get(url).send().await.map_err(TaskError::OutOfReach)?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND => return Ok(None),
            status => return Err(TaskError::Answered(status.to_string())),
        }
        let mut body = Vec::new();
        while body.len() < MAX_ANSWER_BYTES
            && let Some(chunk) = response.chunk().await.map_err(TaskError::OutOfReach)?
        {
            body.extend(chunk);
        }
        (serde_json::from_slice(&body).map(Some))
            .map_err(|_| TaskError::Answered(format!("with something that is not {what}")))
    }
}

impl TaskError {
    pub(super) fn report(self, check: Check, findings: &mut Findings) {
        match self {
            Self::OutOfReach(error) => {
                let cause = text::chain(&error.without_url());
                findings.out_of_reach(check, format!("cannot reach the management API: {cause}"), VARIABLE);
            }
            Self::Answered(answer) => findings.add(
                Level::Failed,
                check,
                format!("the management API answered {answer}"),
                "give its root URL, with a user who has the management tag and access to the virtual host",
            ),
        }
    }
}
