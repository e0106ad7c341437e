//! Makes the outcome that a relay would enqueue for `on_outcome`.

use onceward_consumer::OutcomeState;
use onceward_protocol::identity::fit_id;
use onceward_protocol::outcome::Outcome;
use onceward_protocol::result::StoredResult;
use sqlx::types::JsonValue;

use crate::Sent;

/// How a delivery ended, for [`Sent::outcome`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Ending {
    state: OutcomeState,
    destination: String,
    result: Option<StoredResult>,
    status: Option<u16>,
    reason: Option<String>,
}

impl Ending {
    /// An ending after one attempt, with no result, at the destination `test`.
    pub fn new(state: OutcomeState) -> Self {
        Self { state, destination: "test".to_owned(), result: None, status: None, reason: None }
    }

    /// The result, or the rejection.
    pub fn result(mut self, result: impl Into<JsonValue>) -> Self {
        self.result = Some(StoredResult::new(result.into().to_string()));
        self
    }

    /// The status of the HTTP response.
    pub fn status(mut self, status: u16) -> Self {
        self.status = Some(status);
        self
    }

    /// Why it stopped, such as `exhausted`.
    pub fn reason(mut self, reason: impl Into<String>) -> Self {
        self.reason = Some(reason.into());
        self
    }

    /// The destination's name.
    pub fn destination(mut self, destination: impl Into<String>) -> Self {
        self.destination = destination.into();
        self
    }
}

impl Sent {
    /// The operation that a step with `on_outcome = kind` would enqueue if this one ended in that
    /// way. [`deliver`](crate::deliver) it to test the handler of that type.
    ///
    /// Endings that differ in their state or destination give outcomes with different IDs.
    pub fn outcome(&self, kind: &str, ending: Ending) -> Self {
        let Ending { state, destination, result, status, reason } = ending;
        let detail = status.map(|status| format!("HTTP {status}"));
        let outcome = Outcome {
            id: &self.id,
            kind: &self.kind,
            destination: &destination,
            state: &state.to_string(),
            attempts: 1,
            reason: reason.as_deref(),
            detail: detail.as_deref(),
            status,
        };
        let id = fit_id(format!("{}/outcome/{destination}.{state}", self.id));
        Self {
            content_type: "application/json".to_owned(),
            headers: self.headers.clone(),
            ..Self::bytes(&self.sender, kind, &id, outcome.write(result.as_ref(), &self.payload))
        }
    }
}
