//! What a service has sent: finding operations, their history, and compensating for one.

use onceward_producer::Enqueued;
pub use onceward_producer::admin::compensation::Authority;
pub use onceward_producer::admin::operations::{
    Delivery, Evidence, Filter, Operation, list, reasons,
};
pub use onceward_producer::admin::payload::Payload;
use onceward_producer::admin::{compensation, names, payload};
use onceward_protocol::Time;
use onceward_runtime::agreement::Side;
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::PgConnection;

use crate::decisions::Signature;
use crate::text::{joined, time};
use crate::{Error, Result};

/// One operation with its whole log. If no sender is given, the ID must be unique in the database.
pub async fn find(db: &mut PgConnection, sender: Option<&str>, id: &str) -> Result<Operation> {
    let filter =
        Filter { sender: sender.map(Into::into), ids: vec![id.to_owned()], ..Filter::default() };
    let mut found = list(db, &filter, None, 2).await?;
    match (found.pop(), found.pop()) {
        (Some(only), None) => Ok(only),
        (Some(a), Some(b)) => Err(Error::Invalid(format!(
            "{} and {} both have the ID {id:?}; choose with --service",
            a.sender, b.sender
        ))),
        (None, _) => Err(not_found(sender, id)),
    }
}

/// The bytes and headers that an operation carries.
pub async fn payload(db: &mut PgConnection, sender: &str, id: &str) -> Result<Payload> {
    payload::read(db, sender, id).await?.ok_or_else(|| not_found(Some(sender), id))
}

pub fn not_found(sender: Option<&str>, id: &str) -> Error {
    let sender = sender.unwrap_or("this database");
    Error::NotFound(format!(
        "{sender} has no operation {id:?}; it was never committed, has another sender, or has been purged"
    ))
}

/// One line of a delivery's history.
pub struct Event {
    pub at: Time,
    pub what: String,
    pub detail: String,
}

/// A delivery's attempts, outcomes, checks and decisions, in the order that they happened.
pub fn timeline(delivery: &Delivery) -> Vec<Event> {
    let mut events = Vec::new();
    let mut add = |at, what, detail| events.push(Event { at, what, detail });
    for attempt in &delivery.attempts {
        let reason = attempt.reason.as_ref().map(|reason| format!("because {reason}"));
        let elsewhere =
            attempt.destination.as_ref().filter(|to| delivery.destination.as_ref() != Some(to));
        let facts = [
            reason,
            elsewhere.map(|to| format!("to {to}")),
            Some(format!("sha256 {}", &attempt.sha256[..12])),
            Some(format!("by {}", attempt.worker)),
        ];
        add(attempt.at, format!("attempt {}", attempt.number), joined(facts));
        if let Some(at) = attempt.ended_at {
            add(
                at,
                format!("attempt {}: {}", attempt.number, attempt.outcome),
                attempt.detail.clone().unwrap_or_default(),
            );
        }
    }
    for (source, evidence) in [("check of", &delivery.checks), ("late answer to", &delivery.late)] {
        for Evidence { at, attempt, answer, detail, times, last_at, .. } in evidence {
            let repeats = (*times > 1).then(|| format!("{times} times until {}", time(*last_at)));
            add(*at, format!("{source} {attempt}: {answer}"), joined([detail.clone(), repeats]));
        }
    }
    for decision in &delivery.decisions {
        add(
            decision.at,
            format!("{} by {}", decision.action, decision.by),
            joined([decision.detail.clone(), decision.note.clone()]),
        );
    }
    events.sort_by_key(|event| event.at);
    events
}

/// A new operation that makes up for an earlier one, as a refund does for a charge.
pub struct Compensation {
    pub sender: String,
    /// The ID of the operation to make up for.
    pub original: String,
    pub new_id: String,
    pub kind: String,
    pub content_type: String,
    pub payload: Vec<u8>,
}

#[derive(Serialize, JsonSchema)]
pub struct Compensated {
    pub id: String,
    pub compensates: String,
    /// False if the same compensation had been enqueued before.
    pub new: bool,
    /// Names that look mistyped.
    pub warnings: Vec<String>,
    pub dry_run: bool,
}

/// Enqueues a compensation, if the original's agreement names the authority as a compensator.
pub async fn compensate(
    db: &mut PgConnection,
    request: Compensation,
    authority: Authority<'_>,
    signature: &Signature,
    dry_run: bool,
) -> Result<Compensated> {
    let Compensation { sender, original, new_id, kind, content_type, payload } = request;
    let warnings = names::warnings(db, &sender, Some(Side::Send), Some(&kind), None).await?;
    let operation =
        onceward_producer::Operation::bytes(kind, &new_id, payload).content_type(content_type);
    let enqueued =
        compensation::compensate(db, &sender, &original, operation, authority, signature, dry_run)
            .await?;
    Ok(Compensated {
        id: new_id,
        compensates: original,
        new: enqueued == Enqueued::New,
        warnings,
        dry_run,
    })
}
