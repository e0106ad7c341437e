//! A `[receive."type"]` table.

use onceward_admin::values::Span;
use onceward_consumer::Receive;
use serde::Deserialize;

use super::builders::{With, retry};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReceiveTable {
    /// Without it, the app has the handler.
    pub(super) sql: Option<String>,
    group: Option<usize>,
    concurrency: Option<usize>,
    #[serde(default)]
    retry_owner: RetryOwner,
    max_attempts: Option<u32>,
    backoff_min: Option<Span>,
    backoff_max: Option<Span>,
    deadline: Option<Span>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RetryOwner {
    #[default]
    Sender,
    Receiver,
}

impl ReceiveTable {
    pub(super) fn terms(&self) -> Result<Receive, &'static str> {
        let spans = [self.backoff_min, self.backoff_max, self.deadline];
        let terms = Receive::new().with(self.group, Receive::group);
        let terms = terms.with(self.concurrency, Receive::concurrency);
        match self.retry_owner {
            RetryOwner::Receiver => Ok(terms.own_retries(retry(self.max_attempts, spans))),
            RetryOwner::Sender
                if self.max_attempts.is_some() || spans.iter().any(Option::is_some) =>
            {
                Err(
                    "max_attempts, backoff_min, backoff_max and deadline need retry_owner = \"receiver\"",
                )
            }
            RetryOwner::Sender => Ok(terms),
        }
    }
}
