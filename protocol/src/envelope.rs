//! The envelope: an operation's identity, as it travels in AMQP properties and headers.
//!
//! Reading an envelope never fails. A message that names no usable operation comes with a
//! [`Defect`], so that the receiver can put it in the error store.

use chrono::SecondsFormat;

use crate::Time;
use crate::identity::{self, Fingerprint, Hash, MAX_NAME_BYTES};
use crate::properties::{Arrival, Properties};
use crate::receipt::{Question, Reason};
use crate::{dead_letter, names, text};

/// The operation's ID.
pub const ID: &str = "onceward-id";
/// The number of this attempt, from 1.
pub const ATTEMPT: &str = "onceward-attempt";
/// The payload's hash.
pub const SHA256: &str = "onceward-sha256";
/// When the first attempt left.
pub const FIRST_SENT: &str = "onceward-first-sent";
/// When the operation was enqueued.
pub const ENQUEUED: &str = "onceward-enqueued";
/// The queue that receipts go to. By setting it, a sender says that it does the retrying.
pub const RECEIPTS: &str = "onceward-receipts";
/// Set when the receiver had answered `too_old`, and a person asked for this attempt all the same.
pub const DESPITE_AGE: &str = "onceward-despite-age";
/// Set when a person has reopened a rejection. It holds the number of the last attempt whose
/// rejection no longer counts.
pub const REOPENS: &str = "onceward-reopens";
/// Set on an amendment. It holds the ID of the operation that the amendment corrects.
pub const AMENDS: &str = "onceward-amends";
/// W3C trace context.
pub const TRACEPARENT: &str = "traceparent";
/// W3C trace context, the vendors' part.
pub const TRACESTATE: &str = "tracestate";

const PERSISTENT: u8 = 2;

/// What a message says about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    /// The sending service. It is empty if the publisher did not name itself.
    pub sender: String,
    /// The operation's ID. It is empty if the message has none.
    pub id: String,
    /// Its type, and the hash of the payload as it arrived.
    pub fingerprint: Fingerprint,
    /// The number of this attempt. Only Onceward senders number their attempts.
    pub attempt: Option<i32>,
    /// When the first attempt left, by the clock of the sender's database.
    pub first_sent: Option<Time>,
    /// When it was enqueued, by the clock of the sender's database.
    pub enqueued: Option<Time>,
    /// Whether the sender wants receipts and does the retrying.
    pub sender_owns_retries: bool,
    /// See [`DESPITE_AGE`].
    pub despite_age: bool,
    /// See [`REOPENS`]. It is 0 if no rejection has been reopened.
    pub reopens: i32,
}

/// Why a message cannot be handled as an operation.
#[derive(Clone, Debug, PartialEq)]
pub struct Defect {
    /// The reason that its error record gets.
    pub reason: Reason,
    /// The cause and the remedy.
    pub error: String,
}

/// The properties that every message published by Onceward has.
pub fn persistent(sender: &str, kind: &str, content_type: &str) -> Properties {
    Properties {
        delivery_mode: Some(PERSISTENT),
        app_id: Some(sender.to_owned()),
        kind: Some(kind.to_owned()),
        content_type: Some(content_type.to_owned()),
        ..Properties::default()
    }
}

impl Envelope {
    /// The envelope of the attempt that a sender asks about.
    pub fn asked_about(sender: &str, question: &Question) -> Self {
        Self {
            sender: sender.to_owned(),
            id: question.id.clone(),
            fingerprint: question.fingerprint.clone(),
            attempt: Some(question.attempt),
            first_sent: Some(question.first_sent).filter(is_storable),
            enqueued: None,
            sender_owns_retries: true,
            despite_age: false,
            reopens: question.reopens,
        }
    }

    /// The properties that carry this envelope.
    pub fn write(&self, content_type: &str) -> Properties {
        let mut properties = persistent(&self.sender, &self.fingerprint.kind, content_type);
        properties.message_id = Some(identity::message_id(&self.sender, &self.id));
        let stamp = |time: Time| time.to_rfc3339_opts(SecondsFormat::Micros, true);
        let headers = [
            (ID, Some(self.id.clone())),
            (SHA256, Some(self.fingerprint.sha256.to_string())),
            (ATTEMPT, self.attempt.map(|number| number.to_string())),
            (FIRST_SENT, self.first_sent.map(stamp)),
            (ENQUEUED, self.enqueued.map(stamp)),
            (RECEIPTS, self.sender_owns_retries.then(|| names::receipts(&self.sender))),
            (DESPITE_AGE, self.despite_age.then(|| "true".to_owned())),
            (REOPENS, (self.reopens > 0).then(|| self.reopens.to_string())),
        ];
        for (name, value) in headers {
            if let Some(value) = value {
                properties.set_header(name, value);
            }
        }
        properties
    }

    /// Reads the envelope of any publisher's message. If there is a defect, use the envelope only
    /// to show the message to people.
    pub fn read(arrival: &Arrival) -> (Self, Option<Defect>) {
        Self::unchecked(arrival).checked(arrival, None)
    }

    /// Reads the AMQP properties and Onceward's own headers, without validating them.
    pub(crate) fn unchecked(arrival: &Arrival) -> Self {
        let properties = &arrival.properties;
        let given = |text: Option<String>| text.filter(|text| !text.is_empty());
        let time = |name| properties.header(name)?.parse::<Time>().ok().filter(is_storable);
        let sender = properties.app_id.clone().unwrap_or_default();
        Self {
            id: given(properties.header(ID)).or(properties.message_id.clone()).unwrap_or_default(),
            fingerprint: Fingerprint {
                kind: given(properties.kind.clone())
                    .unwrap_or_else(|| dead_letter::routing_key(arrival)),
                sha256: Hash::of(&arrival.body),
            },
            attempt: properties.header(ATTEMPT).and_then(|number| number.parse().ok()),
            first_sent: time(FIRST_SENT),
            enqueued: time(ENQUEUED),
            // Receipts go only to the sender's own queue, whatever the header names.
            sender_owns_retries: identity::check_service(&sender).is_ok()
                && properties.header(RECEIPTS) == Some(names::receipts(&sender)),
            despite_age: properties.header(DESPITE_AGE).is_some_and(|value| value == "true"),
            reopens: properties.header(REOPENS).and_then(|number| number.parse().ok()).unwrap_or(0),
            sender,
        }
    }

    /// Validates the envelope, unless the caller has `found` a defect already. The names in a
    /// defective envelope are made safe to store.
    pub(crate) fn checked(
        mut self,
        arrival: &Arrival,
        found: Option<Defect>,
    ) -> (Self, Option<Defect>) {
        let defect =
            found.filter(|_| arrival.undecodable.is_none()).or_else(|| self.defect(arrival));
        if defect.is_some() {
            for name in [&mut self.sender, &mut self.id, &mut self.fingerprint.kind] {
                *name = text::storable(name, MAX_NAME_BYTES);
            }
            self.sender_owns_retries = false;
        }
        (self, defect)
    }

    fn defect(&self, arrival: &Arrival) -> Option<Defect> {
        let defect = |reason, error: &str| Some(Defect { reason, error: error.to_owned() });
        if arrival.undecodable.is_some() {
            let error = "the AMQP properties cannot be decoded: a name is not UTF-8, or the headers \
                         are too large or nest too deep; fix the publisher and send it again";
            return defect(Reason::Undecodable, error);
        }
        if self.id.is_empty() {
            let error = "the message has no ID; have its publisher set the `message_id` property";
            return defect(Reason::NoId, error);
        }
        for (field, name) in
            [("ID", &self.id), ("sender", &self.sender), ("type", &self.fingerprint.kind)]
        {
            if let Err(error) = identity::check_name(field, name) {
                return defect(Reason::Invalid, &error);
            }
        }
        let claimed = arrival.properties.header(SHA256)?;
        let is_claimed = |hash: Hash| hash.is_written_as(&claimed);
        // The fingerprint may cover only the message inside another framework's envelope, so the
        // hash of the whole body is accepted too.
        if is_claimed(self.fingerprint.sha256) || is_claimed(Hash::of(&arrival.body)) {
            return None;
        }
        defect(
            Reason::Invalid,
            "the body does not match its onceward-sha256 header, so it was changed in transit",
        )
    }
}

/// Whether PostgreSQL can store the time. If it refused one, the message could never be recorded
/// and would be redelivered for ever.
fn is_storable(time: &Time) -> bool {
    (1..=9999).contains(&chrono::Datelike::year(time))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ours() -> (Envelope, Arrival) {
        let body = br#"{"total": 12}"#.to_vec();
        let envelope = Envelope {
            sender: "orders".into(),
            id: "order-014".into(),
            fingerprint: Fingerprint { kind: "order.submit".into(), sha256: Hash::of(&body) },
            attempt: Some(3),
            first_sent: Some("2026-01-02T03:04:05.678901Z".parse().unwrap()),
            enqueued: Some("2026-01-02T03:04:05Z".parse().unwrap()),
            sender_owns_retries: true,
            despite_age: false,
            reopens: 0,
        };
        let properties = envelope.write("application/json");
        (envelope, Arrival { properties, body, ..Arrival::default() })
    }

    #[test]
    fn an_envelope_reads_back_as_written() {
        let (envelope, arrival) = ours();
        assert_eq!(Envelope::read(&arrival), (envelope, None));
    }

    #[test]
    fn receipts_go_to_no_queue_but_the_senders_own() {
        let (_, mut arrival) = ours();
        arrival.properties.set_header(RECEIPTS, "onceward.payroll");
        assert!(!Envelope::read(&arrival).0.sender_owns_retries);
    }

    #[test]
    fn a_body_changed_on_the_way_is_a_defect() {
        let (_, mut arrival) = ours();
        arrival.body.push(b' ');
        assert_eq!(Envelope::read(&arrival).1.unwrap().reason, Reason::Invalid);
    }

    #[test]
    fn a_foreign_message_is_known_by_its_message_id_and_routing_key() {
        let mut arrival = Arrival { routing_key: "order.placed".into(), ..Arrival::default() };
        assert_eq!(Envelope::read(&arrival).1.unwrap().reason, Reason::NoId);
        arrival.properties.message_id = Some("m-1".into());
        let (envelope, defect) = Envelope::read(&arrival);
        assert_eq!(
            (&*envelope.sender, &*envelope.id, &*envelope.fingerprint.kind),
            ("", "m-1", "order.placed")
        );
        assert_eq!((envelope.attempt, defect), (None, None));
    }
}
