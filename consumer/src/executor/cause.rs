//! Tells the database which message a handler runs for. `onceward.enqueue` records that as the
//! cause of whatever the handler enqueues, and judges from it whether the run is in doubt.

use std::collections::BTreeMap;
use std::time::Instant;

use onceward_protocol::Time;
use onceward_protocol::identity::MAX_NAME_BYTES;
use onceward_protocol::receipt::{DOUBT_SINCE, DOUBT_UNTIL, MAYBE_SENT_SINCE};
use onceward_protocol::text;
use serde::Serialize;
use sqlx::PgConnection;

use crate::message::Incoming;

/// The value of the setting `onceward.cause`, which `onceward.enqueue` reads.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Cause<'a> {
    receiver: &'a str,
    sender: &'a str,
    id: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_batch: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt_since: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt_until: Option<Time>,
    sent_at: Option<Time>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_undated: bool,
    may_repeat: bool,
    held_seconds: Option<f64>,
    /// Those of the message's headers that its follow-ups inherit.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) headers: BTreeMap<&'a str, String>,
}

impl<'a> Cause<'a> {
    /// Describes one message, for a transaction that began at `began`.
    pub(super) fn of(receiver: &'a str, message: &'a Incoming, began: Instant) -> Self {
        let Incoming { envelope, arrival, delivered_at, .. } = message;
        let maybe_sent_since = time(message, MAYBE_SENT_SINCE);
        let sent_at = envelope.first_sent.into_iter().chain(maybe_sent_since).min();
        Self {
            receiver,
            sender: &envelope.sender,
            id: &envelope.id,
            is_batch: false,
            doubt_since: doubt_since(message),
            doubt_until: doubt_until(receiver, message),
            sent_at,
            is_undated: sent_at.is_none(),
            // A message that did not come straight from the broker was read from a table. That row
            // may have been restored from a backup, and have run after the backup was taken.
            may_repeat: delivered_at.is_none()
                || arrival.redelivered
                || arrival.queue == onceward_protocol::names::dead_letters(receiver)
                || envelope.attempt > Some(1)
                || maybe_sent_since.is_some(),
            held_seconds: delivered_at.map(|at| began.duration_since(at).as_secs_f64()),
            headers: BTreeMap::new(),
        }
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a cause holds only text, numbers and times")
    }

    /// Describes one call for several messages. It is in doubt if any of them is.
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            is_batch: true,
            doubt_until: None,
            doubt_since: self.doubt_since.into_iter().chain(other.doubt_since).min(),
            sent_at: self.sent_at.into_iter().chain(other.sent_at).min(),
            is_undated: self.is_undated || other.is_undated,
            may_repeat: self.may_repeat || other.may_repeat,
            held_seconds: self.held_seconds.into_iter().chain(other.held_seconds).reduce(f64::max),
            ..self
        }
    }
}

/// Those of the named headers that the message has as text.
pub(super) fn headers<'a>(names: &'a [String], message: &Incoming) -> BTreeMap<&'a str, String> {
    let value = |name| Some(text::storable(&message.arrival.properties.header(name)?, usize::MAX));
    names.iter().filter_map(|name| Some((name.as_str(), value(name)?))).collect()
}

/// The doubt that the message has inherited, if any.
pub(crate) fn doubt_since(message: &Incoming) -> Option<Time> {
    time(message, DOUBT_SINCE)
}

/// The end of that doubt, if it has one for this receiver.
fn doubt_until(receiver: &str, message: &Incoming) -> Option<Time> {
    let header = message.arrival.properties.header(DOUBT_UNTIL)?;
    header.strip_prefix(receiver)?.strip_prefix(' ')?.parse().ok().filter(is_usable)
}

/// A header that is there but holds no usable time stands for "at any time".
fn time(message: &Incoming, header: &str) -> Option<Time> {
    let time = message.arrival.properties.header(header)?.parse::<Time>().ok();
    Some(time.filter(is_usable).unwrap_or(Time::UNIX_EPOCH))
}

pub(super) fn is_usable(time: &Time) -> bool {
    (1970..=9999).contains(&chrono::Datelike::year(time))
}

/// Whether the message is an outcome that this service's own relay sent in a history which the
/// database has forgotten. The relay will announce the outcome again, perhaps under another ID, so
/// handling this one would run the `on_outcome` handler twice for one outcome.
pub(crate) async fn is_forgotten_outcome(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Incoming,
) -> sqlx::Result<bool> {
    let envelope = &message.envelope;
    if !may_be_outcome(receiver, message) {
        return Ok(false);
    }
    // If the service keeps its outbox in another database, the relay repeats what is dropped here.
    sqlx::query_scalar(
        "select coalesce($3 <= onceward._went_back_at(), false) and not exists (
            select from onceward.operation where sender = $1 and id = $2 and enqueued_at = $3)
            and ($4 or exists (select from onceward.route where sender = $1))",
    )
    .bind(receiver)
    .bind(&envelope.id)
    .bind(envelope.enqueued)
    .bind(envelope.attempt == Some(1))
    .fetch_one(tx)
    .await
}

/// The ID of an outcome says what it is, unless it had to be shortened, which `~` marks.
pub(super) fn may_be_outcome(receiver: &str, Incoming { envelope, .. }: &Incoming) -> bool {
    let id = &envelope.id;
    let is_shortened = id.len() > MAX_NAME_BYTES - 4 && id.contains('~');
    envelope.sender == receiver
        && envelope.sender_owns_retries
        && (id.contains("/outcome/") || is_shortened)
}

#[cfg(test)]
mod tests {
    use onceward_protocol::envelope::{ATTEMPT, FIRST_SENT};
    use onceward_protocol::listen::Listens;
    use onceward_protocol::properties::Arrival;

    use super::*;

    const NOON: &str = "2026-01-02T12:00:00Z";
    const EARLIER: &str = "2026-01-02T11:00:00Z";

    fn delivered(headers: &[(&str, &str)]) -> Incoming {
        let mut arrival = Arrival::default();
        headers.iter().for_each(|(name, value)| arrival.properties.set_header(name, *value));
        let mut message = Incoming::read(arrival, &Listens::default());
        message.delivered_at = Some(Instant::now());
        message
    }

    fn cause(message: &Incoming) -> Cause<'_> {
        Cause::of("billing", message, Instant::now())
    }

    #[test]
    fn only_a_first_delivery_of_a_first_attempt_shows_no_sign_of_a_repeat() {
        let mut first = delivered(&[(ATTEMPT, "1")]);
        assert!(!cause(&first).may_repeat);
        assert!(cause(&delivered(&[(ATTEMPT, "2")])).may_repeat);
        first.arrival.redelivered = true;
        assert!(cause(&first).may_repeat);
        let replayed = Incoming::read(Arrival::default(), &Listens::default());
        assert!(cause(&replayed).may_repeat);
    }

    #[test]
    fn a_restored_senders_first_attempt_may_be_a_repeat_of_an_earlier_one() {
        let message = delivered(&[(ATTEMPT, "1"), (FIRST_SENT, NOON), (MAYBE_SENT_SINCE, EARLIER)]);
        let cause = cause(&message);
        assert_eq!((cause.may_repeat, cause.sent_at), (true, EARLIER.parse().ok()));
        assert_eq!(cause.doubt_since, None);
    }

    #[test]
    fn a_doubt_without_a_usable_time_reaches_back_for_ever() {
        assert_eq!(doubt_since(&delivered(&[(DOUBT_SINCE, "yes")])), Some(Time::UNIX_EPOCH));
    }

    #[test]
    fn a_batch_is_as_doubtful_as_its_most_doubtful_member() {
        let (new, doubtful) =
            (delivered(&[(FIRST_SENT, NOON)]), delivered(&[(DOUBT_SINCE, EARLIER)]));
        let batch = cause(&new).and(cause(&doubtful));
        assert_eq!((batch.doubt_since, batch.sent_at), (EARLIER.parse().ok(), NOON.parse().ok()));
        assert!(batch.is_batch && batch.is_undated);
    }
}
