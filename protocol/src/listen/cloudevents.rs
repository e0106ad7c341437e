//! Reads CloudEvents. An event's `id` is unique only within its `source`, so the source is taken as
//! the sender.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Inner;
use super::format::{Extracted, JSON, has_content_type, header, invalid};
use super::json::Object;
use crate::envelope::Defect;
use crate::identity::fit_id;
use crate::properties::Arrival;

/// The prefixes of the headers that hold an event's attributes. CloudEvents has no official binding
/// for AMQP 0-9-1, so publishers borrow the one for AMQP 1.0 (in two spellings), HTTP or Kafka.
/// Knative uses no prefix at all.
const PREFIXES: [&str; 5] = ["cloudEvents_", "cloudEvents:", "ce-", "ce_", ""];

pub(super) fn read(arrival: &Arrival) -> Result<Extracted, Defect> {
    if has_content_type(arrival, "application/cloudevents") {
        let event = Object::parse(&arrival.body).ok_or_else(|| {
            invalid(
                "its content type is that of a structured CloudEvent, but the body is not one \
                 JSON object; publish each event by itself, as JSON",
            )
        })?;
        return structured(&event);
    }
    let attribute = |prefix: &str, name: &str| {
        let wanted = format!("{prefix}{name}");
        let mut names = arrival.properties.headers.keys();
        header(arrival, names.find(|name| name.eq_ignore_ascii_case(&wanted))?)
    };
    // Any publisher could have a header called `id`, so without a prefix we look for `specversion`.
    let is_used = |prefix: &&str| {
        attribute(prefix, if prefix.is_empty() { "specversion" } else { "id" }).is_some()
    };
    if let Some(prefix) = PREFIXES.into_iter().find(is_used) {
        return identify(|name| attribute(prefix, name));
    }
    match Object::parse(&arrival.body).filter(|body| body.get("specversion").is_some()) {
        Some(event) => structured(&event),
        None => Ok(Extracted::default()),
    }
}

fn identify(attribute: impl Fn(&str) -> Option<String>) -> Result<Extracted, Defect> {
    let source = attribute("source").ok_or_else(|| {
        invalid("the CloudEvent has no `source`, so its `id` is not unique; fix the publisher")
    })?;
    Ok(Extracted {
        id: attribute("id"),
        sender: Some(fit_id(source)),
        kind: attribute("type"),
        inner: None,
        trace: (attribute("traceparent"), attribute("tracestate")),
    })
}

fn structured(event: &Object<'_>) -> Result<Extracted, Defect> {
    let declared = event.name("datacontenttype");
    let is_json = declared.as_deref().is_none_or(|content_type| {
        let media_type = content_type.split(';').next().unwrap_or_default();
        let media_type = media_type.trim().to_ascii_lowercase();
        media_type.ends_with("/json") || media_type.ends_with("+json")
    });
    let inner = match (event.get("data_base64"), event.get("data")) {
        (Some(encoded), _) => Inner {
            payload: (encoded.string().and_then(|text| BASE64_STANDARD.decode(text).ok()))
                .ok_or_else(|| invalid("its `data_base64` is not Base64; fix the publisher"))?,
            content_type: declared,
        },
        (None, Some(data)) => Inner {
            payload: (data.string().filter(|_| !is_json))
                .map_or_else(|| data.bytes(), String::into_bytes),
            content_type: declared.or(Some(JSON.to_owned())),
        },
        (None, None) => Inner { payload: Vec::new(), content_type: declared },
    };
    Ok(Extracted { inner: Some(inner), ..identify(|name| event.name(name))? })
}
