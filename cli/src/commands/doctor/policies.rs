//! Policies under which RabbitMQ would discard messages. AMQP cannot show them, so this asks the
//! management API, at the address that it was given and no other.

use std::time::Duration;

use anyhow::Result;
use onceward_broker::{Declaration, Topology};
use onceward_protocol::text;
use reqwest::{Client, StatusCode, Url, redirect};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::finding::{Check, Findings, Level};
use crate::exit::usage;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 8 << 20;
const VARIABLE: &str = "ONCEWARD_MANAGEMENT_URL";

pub(super) struct Management {
    client: Client,
    url: Url,
}

#[derive(Deserialize)]
struct Queue {
    /// Only so that some other service's JSON cannot pass for a queue without policies.
    #[serde(rename = "durable")]
    _durable: bool,
    policy: Option<String>,
    operator_policy: Option<String>,
    /// Absent until the queue has reported, and `[]` for none on some versions.
    effective_policy_definition: Option<Value>,
}

enum Trouble {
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
    async fn queue(&self, vhost: &str, name: &str) -> Result<Option<Queue>, Trouble> {
        let mut url = self.url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(["api", "queues", vhost, name]);
        }
        let mut response = self.client.get(url).send().await.map_err(Trouble::OutOfReach)?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND => return Ok(None),
            status => return Err(Trouble::Answered(status.to_string())),
        }
        let mut body = Vec::new();
        while body.len() < MAX_ANSWER_BYTES
            && let Some(chunk) = response.chunk().await.map_err(Trouble::OutOfReach)?
        {
            body.extend(chunk);
        }
        let queue = serde_json::from_slice(&body);
        queue
            .map(Some)
            .map_err(|_| Trouble::Answered("with something that is not a queue".to_owned()))
    }
}

pub(super) async fn examine(
    management: Option<&Management>,
    vhost: &str,
    topology: &Topology,
    findings: &mut Findings,
) {
    let by_hand = format!(
        "look for message-ttl, expires, delivery-limit and overflow in `rabbitmqctl list_queues --vhost {vhost:?} name effective_policy_definition`"
    );
    let Some(management) = management else {
        let remedy = format!("give --management-url or {VARIABLE}, or {by_hand}");
        return findings.skip(&[Check::Policies], "AMQP cannot show policies", remedy);
    };
    let mut unknown = Vec::new();
    for declaration in topology.declarations() {
        let Declaration::Queue { name, .. } = declaration else { continue };
        match management.queue(vhost, name).await {
            Ok(Some(Queue {
                policy,
                operator_policy,
                effective_policy_definition: Some(definition),
                ..
            })) => {
                let policies =
                    policy.iter().chain(&operator_policy).filter(|name| !name.is_empty());
                let source =
                    policies.map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" or ");
                for (key, value) in definition.as_object().unwrap_or(&Map::new()) {
                    if let Some((level, effect)) = harm(key, value, declaration) {
                        let detail = format!(
                            "policy {source} sets {key} = {value} on {name}, which {effect}"
                        );
                        let remedy = format!(
                            "remove {key} from the policy, or narrow its pattern to leave this queue out"
                        );
                        findings.add(level, Check::Policies, detail, remedy);
                    }
                }
            }
            Ok(_) => unknown.push(name.as_str()),
            Err(Trouble::OutOfReach(error)) => {
                let error = format!(
                    "cannot reach the management API: {}",
                    text::chain(&error.without_url())
                );
                return findings.out_of_reach(Check::Policies, error, VARIABLE);
            }
            Err(Trouble::Answered(answer)) => {
                return findings.add(
                    Level::Failed,
                    Check::Policies,
                    format!("the management API answered {answer}"),
                    "give its root URL, with a user who has the management tag and access to the virtual host",
                );
            }
        }
    }
    if !unknown.is_empty() {
        findings.skip(
            &[Check::Policies],
            format!("the management API has no report on {}", unknown.join(", ")),
            format!("a new queue reports within seconds; else check the URL, or {by_hand}"),
        );
    }
    findings.pass(Check::Policies, "no policy can discard a message");
}

/// What one key of a policy does to a queue, if that is anything to worry about.
fn harm(key: &str, value: &Value, queue: &Declaration) -> Option<(Level, &'static str)> {
    let own_limit = || queue.arguments().get("x-delivery-limit").and_then(Value::as_i64);
    Some(match key {
        "message-ttl" => (Level::Failed, "removes messages that have waited that long"),
        "expires" => (
            Level::Failed,
            "deletes the queue and its messages once it has been unused for that long",
        ),
        "overflow" if value == "drop-head" => (
            Level::Failed,
            "can drop the oldest messages at a length limit, and makes dead-lettering lossy",
        ),
        "dead-letter-strategy" if value == "at-most-once" => {
            (Level::Warning, "can make dead-lettering lossy")
        }
        "delivery-limit" if value.as_i64() < Some(0) => (
            Level::Warning,
            "means no limit from RabbitMQ 4 on, and on 3.10 removes a message at its first return",
        ),
        "delivery-limit" if value.as_i64() < own_limit() => (
            Level::Failed,
            "removes a sound message once restarts and outages have returned it that often",
        ),
        "max-length" | "max-length-bytes" => (
            Level::Warning,
            "refuses messages when it is full: a relay waits, but other publishers may not",
        ),
        _ => return None,
    })
}
