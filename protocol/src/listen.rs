//! Reads messages from existing queues, where each framework has its own way to carry a message's
//! ID, type and sender.
//!
//! The result depends only on the message and the configuration, so every copy and every replay of
//! a message is read as the same operation.

mod cloudevents;
mod format;
mod json;
mod location;
#[cfg(test)]
mod tests;

use self::format::Extracted;
pub use self::format::{FORMATS, Format};
use self::location::Location;
use crate::envelope::{self, Defect, Envelope};
use crate::identity::{Hash, check_name, fit_id};
use crate::properties::Arrival;
use crate::receipt::Reason;
use crate::{dead_letter, encoding, names};

/// An existing queue, classic or quorum, and how to read its messages. Onceward never declares it.
///
/// A place in a message is written `header:NAME`, `body:/JSON/POINTER`, `property:NAME` or
/// `routing_key`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Listen {
    queue: String,
    format: Format,
    id_from: Option<Location>,
    type_from: Option<Location>,
    sender: Option<Location>,
    /// The first invalid argument to a builder method. [`Listens::new`] reports it.
    error: Option<String>,
}

impl Listen {
    /// Listens to a queue whose messages are in [`Format::Amqp`].
    pub fn new(queue: impl Into<String>) -> Self {
        let (queue, format) = (queue.into(), Format::default());
        Self { queue, format, id_from: None, type_from: None, sender: None, error: None }
    }

    /// Sets the framework that publishes to the queue.
    pub fn format(mut self, format: Format) -> Self {
        self.format = format;
        self
    }

    /// Reads the ID from this place, and not from where the format has it.
    pub fn id_from(mut self, place: &str) -> Self {
        self.id_from = self.accept("id_from", place.parse());
        self
    }

    /// Reads the type from this place, and not from where the format has it.
    pub fn type_from(mut self, place: &str) -> Self {
        self.type_from = self.accept("type_from", place.parse());
        self
    }

    /// Names the sender of all the queue's messages, or the place that holds each one's sender.
    /// IDs are unique only within a sender, so set this if two publishers could use the same ID.
    pub fn sender(mut self, name_or_place: &str) -> Self {
        self.sender = self.accept("sender", Location::or_name(name_or_place));
        self
    }

    fn accept(&mut self, key: &str, location: Result<Location, String>) -> Option<Location> {
        location.map_err(|error| self.error.get_or_insert(format!("{key}: {error}"))).ok()
    }

    /// Whether anything that identifies the message is looked for in its body.
    fn reads_body(&self) -> bool {
        let mut locations = [&self.id_from, &self.type_from, &self.sender].into_iter().flatten();
        matches!(self.format, Format::CloudEvents | Format::MassTransit | Format::Celery)
            || locations.any(|location| matches!(location, Location::Body(_)))
    }

    fn extract(&self, arrival: &Arrival) -> Result<Extracted, Defect> {
        let mut extracted = self.format.read(arrival)?;
        let read = |location: &Option<Location>, what: &str, reason| {
            let Some(location) = location else { return Ok(None) };
            let missing = || {
                let hint = match location.holds_inexact_number(arrival) {
                    true => {
                        ", only a number with a fraction or an exponent, which may have been rounded"
                    }
                    false => "",
                };
                let error = format!(
                    "the message has no {what} at `{location}`{hint}; correct the [[listen]] for \
                     {} and replay it, or fix the publisher",
                    self.queue
                );
                Defect { reason, error }
            };
            location.read(arrival, self.format).map(Some).ok_or_else(missing)
        };
        let sender = read(&self.sender, "sender", Reason::Invalid)?;
        extracted.id = read(&self.id_from, "ID", Reason::NoId)?.or(extracted.id);
        // The ID was unique only within the source that is being replaced, so that source becomes
        // part of it. A space separates them safely, because a source is a URI.
        if let Some(source) = sender.and_then(|sender| extracted.sender.replace(sender)) {
            extracted.id = extracted.id.map(|id| fit_id(format!("{source} {id}")));
        }
        extracted.kind = read(&self.type_from, "type", Reason::Invalid)?.or(extracted.kind);
        if self.format == Format::CloudEvents && extracted.id.is_none() {
            let error = "the message is not a CloudEvent, or it has no `id`".to_owned();
            return Err(Defect { reason: Reason::NoId, error });
        }
        Ok(extracted)
    }
}

/// What a consumer has read from a message.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The message's identity. If there is a defect, use it only to show the message to people.
    pub envelope: Envelope,
    /// Why it cannot be handled as an operation, if it cannot.
    pub defect: Option<Defect>,
    /// The message inside its framework's envelope, if the payload is not the whole body.
    pub inner: Option<Inner>,
    /// Its `traceparent` and `tracestate`, wherever its framework puts them.
    pub trace: (Option<String>, Option<String>),
}

/// The message inside another framework's envelope.
#[derive(Clone, Debug)]
pub struct Inner {
    /// The payload that the handler gets. The fingerprint covers only this.
    pub payload: Vec<u8>,
    /// Its media type.
    pub content_type: Option<String>,
}

/// All the existing queues of one consumer.
#[derive(Clone, Debug, Default)]
pub struct Listens(Vec<Listen>);

impl Listens {
    /// Validates each queue's settings, and checks that no queue is named twice.
    pub fn new(service: &str, listens: Vec<Listen>) -> Result<Self, String> {
        let own = names::own_queues(service);
        for (index, Listen { queue, error, .. }) in listens.iter().enumerate() {
            let error = if queue.is_empty() {
                Some("give the name of an existing queue".to_owned())
            } else if own.contains(queue) {
                Some("this is one of the service's own queues; name another".to_owned())
            } else if listens[..index].iter().any(|earlier| earlier.queue == *queue) {
                Some("the queue is named twice; a queue can have only one format".to_owned())
            } else {
                check_name("queue's name", queue).err().or(error.clone())
            };
            error.map_or(Ok(()), |error| Err(format!("listen {queue:?}: {error}")))?;
        }
        Ok(Self(listens))
    }

    /// The names of the queues.
    pub fn queues(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|listen| listen.queue.as_str())
    }

    /// Reads a message from any queue.
    pub fn read(&self, arrival: &Arrival) -> Reading {
        let is_for_us = self.of(&arrival.queue).is_some() || names::is_inbox(&arrival.queue);
        let arrival = &*dead_letter::without_delays(arrival, is_for_us);
        let listen = self.settings_for(arrival);
        let (extracted, defect) = match listen.map(|listen| listen.extract(arrival)) {
            Some(Err(defect)) => (Extracted::default(), Some(defect)),
            extracted => (extracted.and_then(Result::ok).unwrap_or_default(), None),
        };
        let mut envelope = Envelope::unchecked(arrival);
        let plain = listen.map(|_| envelope.clone());
        envelope.id = extracted.id.unwrap_or(envelope.id);
        envelope.sender = extracted.sender.unwrap_or(envelope.sender);
        envelope.fingerprint.kind = extracted.kind.unwrap_or(envelope.fingerprint.kind);
        if let Some(inner) = &extracted.inner {
            envelope.fingerprint.sha256 = Hash::of(&inner.payload);
        }
        if plain.is_some_and(|plain| envelope != plain) {
            // The configuration has changed the message's identity, so no Onceward sender could
            // match a receipt to it.
            (envelope.sender_owns_retries, envelope.attempt) = (false, None);
        }
        let (envelope, mut defect) = envelope.checked(arrival, defect);
        if let Some(Defect { reason: Reason::NoId, error }) = &mut defect
            && let Some(advice) = format::advice(arrival, listen.map(|listen| listen.format))
        {
            *error = format!("{error}. {advice}");
        }
        let Arrival { properties, body, .. } = arrival;
        if let Some(Defect { error, .. }) = &mut defect
            && listen.is_some_and(Listen::reads_body)
            && let Some(cause) =
                encoding::why_not_json(properties, properties.content_type.as_deref(), body)
        {
            *error = format!("{error}. Its body is not JSON: {cause}");
        }
        let header = |name| arrival.properties.header(name);
        let trace = match extracted.trace {
            (None, _) => (header(envelope::TRACEPARENT), header(envelope::TRACESTATE)),
            trace => trace,
        };
        Reading { envelope, defect, inner: extracted.inner, trace }
    }

    /// Finds the settings that apply to a message. A dead letter is read with those of the queue
    /// that it came from. An amendment needs none, because Onceward itself wrote it.
    fn settings_for(&self, arrival: &Arrival) -> Option<&Listen> {
        if self.0.is_empty() || arrival.properties.headers.contains_key(envelope::AMENDS) {
            return None;
        }
        let earlier = || dead_letter::earlier_queues(arrival).iter().find_map(|it| self.of(it));
        self.of(&arrival.queue).or_else(earlier)
    }

    fn of(&self, queue: &str) -> Option<&Listen> {
        self.0.iter().find(|listen| listen.queue == queue)
    }
}
