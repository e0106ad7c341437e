//! A receiver's terms for one type.

use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::terms::{self, Retry, Windows};
use onceward_runtime::agreement::{Proposal, Side};
use serde_json::json;

/// A receiver's terms for one type. By default it retries nothing.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Receive {
    pub(crate) retry: Option<Retry>,
}

impl Receive {
    /// The default terms.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes this receiver the owner of retries for messages whose sender owns none, such as
    /// another framework's. It replays their transient failures from its error store. Without
    /// this they wait for a person. It never applies to a sender that claims the retries.
    pub fn own_retries(mut self, retry: Retry) -> Self {
        self.retry = Some(retry);
        self
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        self.retry.as_ref().map_or(Ok(()), terms::check_retry)
    }

    /// The terms in plain words, for the step's agreement thread.
    pub(crate) fn proposal(&self, service: &str, kind: &str, windows: Windows) -> Proposal {
        let subject =
            if kind == ANY_TYPE { "every type that has no handler of its own" } else { kind };
        let otherwise = match &self.retry {
            Some(retry) => format!(
                "{service} replays a transient failure from its error store. {}",
                terms::describe_retry(retry)
            ),
            None => "a failure waits for a person.".to_owned(),
        };
        let lines = [
            format!(
                "{service} applies {subject} at most once for each sender and ID, and answers status checks."
            ),
            "It never retries a message whose sender owns the retries.".to_owned(),
            format!("When the sender owns none, {otherwise}"),
            format!(
                "It remembers an ID for {}, and keeps a closed error record for {}.",
                terms::span(windows.inbox),
                terms::span(windows.attempt_logs),
            ),
        ];
        Proposal {
            service: service.to_owned(),
            side: Side::Receive,
            step: kind.to_owned(),
            terms: json!({"retry": self.retry, "inbox_window_seconds": windows.inbox.as_secs()}),
            words: lines.join("\n"),
        }
    }
}
