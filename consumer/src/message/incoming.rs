//! A message before its payload is decoded.

use std::time::Instant;

use onceward_protocol::envelope::{Defect, Envelope};
use onceward_protocol::listen::{Inner, Listens, Reading};
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::Reason;
use onceward_protocol::{encoding, pack};
use onceward_runtime::trace::TraceContext;

use super::NOT_THE_JSON_EXPECTED;
use crate::Failure;

/// Stands for the undecodable frames of a message whose stored properties are damaged.
pub(crate) const DAMAGED_PROPERTIES: &[u8] = b"";

/// A message as it arrived, and what it says about itself.
pub(crate) struct Incoming {
    pub(crate) arrival: Arrival,
    pub(crate) envelope: Envelope,
    pub(crate) defect: Option<Defect>,
    /// When the broker handed it to this process. None if it was read from a table.
    pub(crate) delivered_at: Option<Instant>,
    inner: Option<Inner>,
    trace: Option<TraceContext>,
}

impl Incoming {
    pub(crate) fn read(arrival: Arrival, listens: &Listens) -> Self {
        let Reading { mut envelope, defect, inner, trace: (parent, state) } =
            listens.read(&arrival);
        let trace = TraceContext::parse(parent, state);
        let is_pack = envelope.fingerprint.kind == pack::TYPE && arrival.undecodable.is_none();
        if is_pack {
            // An erasure finds the records of all packs by this ID, which is indexed.
            envelope.id = pack::TYPE.to_owned();
        }
        let defect = if is_pack { Some(unusable_pack(&arrival)) } else { defect };
        Self { arrival, envelope, defect, delivered_at: None, inner, trace }
    }

    /// Reads a message that was kept in the database, where its row may have been damaged.
    pub(crate) fn read_stored(arrival: Arrival, listens: &Listens) -> Self {
        let is_damaged = arrival.undecodable.as_deref() == Some(DAMAGED_PROPERTIES);
        let mut message = Self::read(arrival, listens);
        if let Some(defect) = message.defect.as_mut().filter(|_| is_damaged) {
            defect.error = "the properties that were stored with this message cannot be read; \
                            amend it to run its body under a new ID, or discard it"
                .to_owned();
        }
        message
    }

    /// The bytes for the handler.
    pub(crate) fn payload(&self) -> &[u8] {
        self.inner.as_ref().map_or(&self.arrival.body, |inner| &inner.payload)
    }

    /// The media type of the payload.
    pub(crate) fn content_type(&self) -> Option<&str> {
        let outer = &self.arrival.properties.content_type;
        self.inner.as_ref().map_or(outer, |inner| &inner.content_type).as_deref()
    }

    /// If the payload failed to parse because it is not JSON at all, says what it seems to be.
    pub(crate) fn explain(&self, failure: Failure) -> Failure {
        if !failure.text.starts_with(NOT_THE_JSON_EXPECTED) {
            return failure;
        }
        let (properties, content_type) = (&self.arrival.properties, self.content_type());
        match encoding::why_not_json(properties, content_type, self.payload()) {
            Some(cause) => Failure::invalid(format!(
                "the payload is not JSON: {cause}; have the publisher send plain JSON in UTF-8, or \
                 take the bytes, with Message<Raw> or $4"
            )),
            None => failure,
        }
    }

    pub(crate) fn trace(&self) -> Option<TraceContext> {
        self.trace.clone()
    }
}

/// The intake opens every sound pack, so one that gets here is damaged or in the wrong queue.
fn unusable_pack(arrival: &Arrival) -> Defect {
    let problem = pack::read(&arrival.properties, &arrival.body).err();
    let problem =
        problem.unwrap_or_else(|| "it did not come through the queue of packs".to_owned());
    let error = format!(
        "a pack of operations cannot be used, because {problem}; its sender's status checks bring \
         those operations back, so discard this record once you know the cause"
    );
    Defect { reason: Reason::Invalid, error }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Message;

    fn error(body: &[u8], content_type: &str, encoding: &str) -> String {
        let mut arrival = Arrival { body: body.to_vec(), ..Arrival::default() };
        arrival.properties.content_type = Some(content_type.into());
        arrival.properties.content_encoding = Some(encoding.into());
        let incoming = Arc::new(Incoming::read(arrival, &Listens::default()));
        Message::<u32>::decode(&incoming).unwrap_err().text
    }

    #[test]
    fn a_payload_that_is_not_json_is_named_for_what_it_is() {
        for (error, cause) in [
            (error(b"x\x9c", "application/json", "deflate"), "content_encoding is \"deflate\""),
            (error(b"\x1f\x8b", "application/json", ""), "gzip"),
            (error(b"\xff\xfe1\0", "application/json", ""), "UTF-16"),
            (error(b"\x80\x04", "application/x-python-serialize", "binary"), "python-serialize"),
            (error(b"\"Zo\xeb\"", "application/json; Charset=\"ISO-8859-1\"", ""), "ISO-8859-1"),
            (error(b"\"Zo\xeb\"", "application/json", "windows-1252"), "windows-1252"),
            (error(b"?", "application/json", "UTF-8"), "line 1 column 1"),
            (error(b"{oops", "application/json", "ISO-8859-1"), "line 1 column"),
            (error(b"{\0}\0", "application/json", "utf-16le"), "utf-16le"),
            (error(b"[]", "text/plain", "gzip"), "expected u32"),
        ] {
            assert!(error.contains(cause), "{error}");
        }
    }
}
