//! Runs a consumer's handlers with no broker, through the same code as a real delivery.

use std::time::Duration;

use onceward_consumer::Consumer;
use onceward_consumer::admin::rehearse;
use onceward_protocol::envelope::Envelope;
use onceward_protocol::identity::{Fingerprint, Hash, check_service};
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::{Answer, Status};
use sqlx::types::JsonValue;

use crate::Sent;
use crate::error::{Error, TryingTo};

/// The outcome of a delivery. Only `Completed` leaves the handler's effects in the database.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// The handler's effects are committed, with this result, or `null` if it returned none.
    Completed(JsonValue),
    /// The handler rejected the operation, with this message, or with a body that has this JSON text.
    Rejected(String),
    /// The inbox had settled the operation already, so the handler did not run.
    Duplicate,
    /// The message is in the error store. Delivering it again is a new attempt.
    #[non_exhaustive]
    Failed {
        /// The reason that `onceward errors list` shows, such as `transient`, `invalid` or `conflict`.
        reason: String,
        /// The error's text.
        error: String,
        /// The wait that the handler asked for.
        retry_after: Option<Duration>,
    },
}

/// Gives an operation to the consumer, and returns its outcome. The consumer need not be running.
///
/// The inbox, the transaction and its guards, the timeout and the error store are the real ones,
/// in the consumer's database. `not_before` and the ordering key are ignored, because it is the
/// relay that applies them.
///
/// # Errors
///
/// If the consumer's settings, its database or the operation's names cannot be used. A handler's
/// failure or panic is an [`Outcome`].
pub async fn deliver(consumer: &Consumer, sent: &Sent) -> Result<Outcome, Error> {
    let action = format!("deliver {:?}", sent.id);
    check_service(&sent.sender).trying_to(&action)?;
    if sent.id.is_empty() || sent.kind.is_empty() {
        return Err(Error::failed(action, "it has no ID or no type, so no outbox would take it"));
    }
    let (answer, is_repeat) = rehearse(consumer, arrival(sent)).await.trying_to(&action)?;
    let Answer { status, result, reason, error, retry_after, .. } = answer;
    let result = result.map(|result| serde_json::from_str::<JsonValue>(&result.json));
    let result = result.transpose().trying_to(&action)?.unwrap_or_default();
    Ok(match status {
        _ if is_repeat => Outcome::Duplicate,
        Status::Completed => Outcome::Completed(result),
        Status::Rejected => {
            Outcome::Rejected(result.as_str().map_or_else(|| result.to_string(), Into::into))
        }
        _ => Outcome::Failed {
            reason: reason.map_or(status.to_string(), |reason| reason.to_string()),
            error: error.unwrap_or_default(),
            retry_after,
        },
    })
}

/// Delivers an operation and then a copy, as a broker may, and returns both outcomes.
///
/// ```no_run
/// use onceward_consumer::{Consumer, Failure, Message, Tx};
/// use onceward_testkit::{Outcome, Sent, deliver_twice};
///
/// async fn submit(tx: &mut Tx<'_>, total: Message<i32>) -> Result<i64, Failure> {
///     let insert = sqlx::query_scalar("insert into invoices (total) values ($1) returning id");
///     Ok(insert.bind(*total).fetch_one(&mut **tx).await?)
/// }
///
/// # async fn test(pool: sqlx::PgPool) -> Result<(), Box<dyn std::error::Error>> {
/// onceward_consumer::migrate(&pool).await?;
/// let consumer = Consumer::new("billing", pool).handle("order.submit", submit);
/// let order = Sent::json("orders", "order.submit", "order-014", &12)?;
///
/// let outcomes = deliver_twice(&consumer, &order).await?;
/// assert_eq!(outcomes, [Outcome::Completed(1.into()), Outcome::Duplicate]);
/// # Ok(()) }
/// ```
pub async fn deliver_twice(consumer: &Consumer, sent: &Sent) -> Result<[Outcome; 2], Error> {
    Ok([deliver(consumer, sent).await?, deliver(consumer, sent).await?])
}

fn arrival(sent: &Sent) -> Arrival {
    let envelope = Envelope {
        sender: sent.sender.clone(),
        id: sent.id.clone(),
        fingerprint: Fingerprint { kind: sent.kind.clone(), sha256: Hash::of(&sent.payload) },
        // With no attempt number, each delivery counts as a new attempt.
        attempt: None,
        first_sent: None,
        enqueued: None,
        sender_owns_retries: true,
        despite_age: false,
        reopens: 0,
    };
    let mut properties = envelope.write(&sent.content_type);
    sent.headers.iter().for_each(|(name, value)| properties.set_header(name, value));
    Arrival { properties, body: sent.payload.clone(), ..Arrival::default() }
}
