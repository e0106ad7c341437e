//! What a function destination answers.

use std::fmt::{self, Display};
use std::time::Duration;

use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::DeliveryEvent;
use serde::Serialize;

/// What a function knows about the attempt that it has just made. If in doubt, say
/// [`unknown`](Self::unknown): every other answer is taken as proof.
#[derive(Clone)]
#[must_use]
pub struct Effect {
    pub(crate) event: DeliveryEvent,
    pub(crate) result: Option<StoredResult>,
    pub(crate) error: Option<String>,
}

impl Effect {
    /// It has taken effect. The delivery is `completed`, with this result. Pass `()` for none.
    pub fn applied(result: impl Serialize) -> Self {
        Self::with_result(DeliveryEvent::Completed, result)
    }

    /// The provider has declined it for a business reason. The delivery is `rejected`, and its result
    /// is the reason as a JSON string.
    ///
    /// If an earlier attempt is in doubt, this one may have been declined because of it. The delivery
    /// is then `uncertain`, unless the status function or [`conclusive`](Self::conclusive) settles it.
    pub fn rejected(reason: impl Display) -> Self {
        Self::rejected_with(format!("{reason:#}"))
    }

    /// Like [`rejected`](Self::rejected), with any JSON as the result.
    pub fn rejected_with(result: impl Serialize) -> Self {
        Self::with_result(DeliveryEvent::RequestRejected, result)
    }

    /// This attempt has certainly had no effect, and a later one may succeed. The relay repeats it
    /// under any replay rule, within the step's budget.
    pub fn not_applied(error: impl Display) -> Self {
        Self::with_error(DeliveryEvent::NotApplied { retry_after: None }, error)
    }

    /// This attempt has certainly had no effect, and a repeat would have none either, as with wrong
    /// credentials. The delivery stops, and a person decides.
    pub fn refused(error: impl Display) -> Self {
        Self::with_error(DeliveryEvent::Refused, error)
    }

    /// It may or may not have taken effect. The step's replay rule decides what follows.
    pub fn unknown(error: impl Display) -> Self {
        Self::with_error(DeliveryEvent::Unknown { retry_after: None }, error)
    }

    /// Sets the shortest wait before the next attempt or check, after `not_applied` or `unknown`.
    pub fn retry_after(mut self, wait: Duration) -> Self {
        if let DeliveryEvent::NotApplied { retry_after } | DeliveryEvent::Unknown { retry_after } =
            &mut self.event
        {
            *retry_after = Some(wait);
        }
        self
    }

    /// Says that a rejection holds for every attempt with this key, as a provider's stored answer
    /// does. It is then believed even if an earlier attempt is in doubt.
    pub fn conclusive(mut self) -> Self {
        if self.event == DeliveryEvent::RequestRejected {
            self.event = DeliveryEvent::Rejected;
        }
        self
    }

    /// A result that cannot be written as JSON is left out, because the outcome stands without it.
    fn with_result(event: DeliveryEvent, result: impl Serialize) -> Self {
        match stored(result) {
            Ok(result) => Self { event, result, error: None },
            Err(error) => Self::with_error(event, format_args!("the result is not JSON: {error}")),
        }
    }

    fn with_error(event: DeliveryEvent, error: impl Display) -> Self {
        Self { event, result: None, error: Some(format!("{error:#}")) }
    }
}

/// Leaves out the result and the error, which may quote the payload.
impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Effect").field(&self.event).finish_non_exhaustive()
    }
}

/// What a status function has found out about an operation.
#[derive(Clone)]
#[must_use]
pub struct Status(pub(crate) Finding);

#[derive(Clone, strum::IntoStaticStr)]
pub(crate) enum Finding {
    Applied(Option<StoredResult>),
    InProgress,
    Absent,
    Unknown(String),
}

impl Status {
    /// It has taken effect. The delivery is `completed`, with this result if it can be written as JSON.
    pub fn applied(result: impl Serialize) -> Self {
        Self(Finding::Applied(stored(result).unwrap_or_default()))
    }

    /// The provider is still working on it. The relay asks again later.
    pub fn in_progress() -> Self {
        Self(Finding::InProgress)
    }

    /// The provider has no trace of it.
    pub fn absent() -> Self {
        Self(Finding::Absent)
    }

    /// The provider could not be asked. The relay asks again later.
    pub fn unknown(error: impl Display) -> Self {
        Self(Finding::Unknown(format!("{error:#}")))
    }
}

/// Leaves out the result and the error, which may quote the payload.
impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Status({}, ..)", <&str>::from(&self.0))
    }
}

fn stored(result: impl Serialize) -> serde_json::Result<Option<StoredResult>> {
    let json = serde_json::to_string(&result)?;
    Ok((json != "null").then(|| StoredResult::new(json)))
}
