//! What a step's `on_outcome` hands to a handler.

use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Failure;

/// How one of this service's own deliveries has ended. `T` is the payload that was sent.
///
/// ```
/// use onceward_consumer::{Failure, Message, Outcome, OutcomeState, Tx};
///
/// #[derive(serde::Deserialize)]
/// struct Charge {
///     order: i64,
/// }
///
/// async fn charged(tx: &mut Tx<'_>, outcome: Message<Outcome<Charge>>) -> Result<(), Failure> {
///     let update = sqlx::query("update orders set is_paid = $2 where id = $1");
///     let is_paid = outcome.state == OutcomeState::Completed;
///     update.bind(outcome.request()?.order).bind(is_paid).execute(&mut **tx).await?;
///     Ok(())
/// }
/// ```
#[derive(Clone, Deserialize)]
#[non_exhaustive]
pub struct Outcome<T = Value> {
    /// The ID of the operation that was sent. [`Message::id`](crate::Message::id) is that of the
    /// outcome itself.
    pub id: String,
    /// The type of the operation that was sent.
    #[serde(rename = "type")]
    pub kind: String,
    /// Where it went.
    pub destination: String,
    /// How it ended.
    pub state: OutcomeState,
    /// How many attempts were made.
    pub attempts: u32,
    /// The result or the rejection, or `null`.
    pub result: Value,
    /// Whether `result` is only the first part of a larger one, as a string.
    pub result_cut: bool,
    /// Why it stopped, or how a person settled it.
    pub reason: Option<String>,
    /// The latest event, in words.
    pub detail: Option<String>,
    /// The HTTP status, if the latest event was a URL's response to the request or a status check.
    pub status: Option<u16>,
    /// The payload that was sent. It is missing if it is not JSON, is over 1 MiB or has been erased,
    /// and in outcomes from a relay of release 0.1.0.
    pub request: Option<T>,
}

/// The state in which a delivery became final, or stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum OutcomeState {
    /// The destination applied it.
    Completed,
    /// An exchange accepted it.
    Published,
    /// The destination declined it.
    Rejected,
    /// It was called off.
    Cancelled,
    /// It was not applied, and waits for a person. Another outcome may follow.
    Failed,
    /// It may have been applied, and waits for a person. Another outcome may follow.
    Uncertain,
}

impl<T> Outcome<T> {
    /// The payload that was sent. If it is missing, the error parks this outcome for a person.
    pub fn request(&self) -> Result<&T, Failure> {
        self.request.as_ref().ok_or_else(|| {
            Failure::invalid(
                "the outcome lacks the payload that was sent, because that is not JSON, is over \
                 1 MiB or was erased, or because the relay is of release 0.1.0",
            )
        })
    }

    /// Decodes the result. Look at `state` first, since a rejection has another shape.
    pub fn result<R: DeserializeOwned>(&self) -> Result<R, Failure> {
        R::deserialize(&self.result).map_err(|error| {
            Failure::invalid(format!(
                "the result is not the JSON that the handler expects: {error}"
            ))
        })
    }
}

/// Leaves out the request, the result and the detail, which do not belong in logs.
impl<T> fmt::Debug for Outcome<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome")
            .field("id", &self.id)
            .field("state", &self.state)
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_from_release_0_1_0_has_no_request_or_status() {
        let old = r#"{"id": "charge-17", "type": "card.charge", "destination": "https://pay.example",
            "state": "completed", "attempts": 1, "result": 7, "result_cut": false, "reason": null,
            "detail": "HTTP 201"}"#;
        let outcome: Outcome<u32> = serde_json::from_str(old).unwrap();
        assert_eq!((outcome.status, outcome.result::<u32>().unwrap()), (None, 7));
        assert!(outcome.request().unwrap_err().text().contains("release 0.1.0"));
    }
}
