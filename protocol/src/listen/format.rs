//! Where each framework puts a message's identity, payload and trace context.

use super::json::{Json, Object};
use super::{Inner, cloudevents};
use crate::dead_letter;
use crate::envelope::Defect;
use crate::identity::fit_id;
use crate::properties::{Arrival, HeaderValue};
use crate::receipt::Reason;

pub(super) const JSON: &str = "application/json";

/// The framework that publishes to a queue. Whatever it does not supply is read as in
/// [`Format::Amqp`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The ID is `message_id`, the sender `app_id`, and the type `type` or else the routing key.
    #[default]
    Amqp,
    /// CloudEvents, binary or structured. The sender is the event's `source`.
    CloudEvents,
    /// MassTransit, in its envelope or as raw JSON.
    MassTransit,
    /// NServiceBus.
    NServiceBus,
    /// DotNetCore.CAP.
    Cap,
    /// Wolverine.
    Wolverine,
    /// Spring AMQP, whose publisher must be told to create message IDs.
    Spring,
    /// Celery. Each retry of a task is an operation of its own.
    Celery,
    /// Debezium Server with the outbox event router.
    Debezium,
    /// Watermill.
    Watermill,
}

/// Every format. The list is written out, because a derived trait would become part of the public
/// API.
pub const FORMATS: [Format; 10] = [
    Format::Amqp,
    Format::CloudEvents,
    Format::MassTransit,
    Format::NServiceBus,
    Format::Cap,
    Format::Wolverine,
    Format::Spring,
    Format::Celery,
    Format::Debezium,
    Format::Watermill,
];

/// What a format has read from a message. Each value that is set overrides the AMQP properties.
#[derive(Default)]
pub(super) struct Extracted {
    pub(super) id: Option<String>,
    /// Set only by a format whose IDs are unique within a source.
    pub(super) sender: Option<String>,
    pub(super) kind: Option<String>,
    pub(super) inner: Option<Inner>,
    pub(super) trace: (Option<String>, Option<String>),
}

impl Format {
    pub(super) fn read(self, arrival: &Arrival) -> Result<Extracted, Defect> {
        let header = |name| header(arrival, name);
        let named = |id, kind| Extracted { id, kind, ..Extracted::default() };
        Ok(match self {
            Self::Amqp => Extracted::default(),
            Self::CloudEvents => cloudevents::read(arrival)?,
            Self::MassTransit => masstransit(arrival)?,
            // The header lists the message's class and its interfaces, each with its assembly.
            Self::NServiceBus => named(
                header("NServiceBus.MessageId"),
                header("NServiceBus.EnclosedMessageTypes").and_then(first_of),
            ),
            Self::Cap => named(header("cap-msg-id"), header("cap-msg-name")),
            Self::Wolverine => {
                Extracted { trace: (header("parent-id"), None), ..Extracted::default() }
            }
            Self::Spring => named(None, header("__TypeId__")),
            Self::Celery => celery(arrival).unwrap_or_default(),
            Self::Debezium => debezium(arrival),
            Self::Watermill => named(header("_watermill_message_uuid"), header("name")),
        })
    }
}

/// Suggests the setting that would have found an ID in a message where none was found.
pub(super) fn advice(arrival: &Arrival, configured: Option<Format>) -> Option<String> {
    use Format::{
        Amqp, Cap, Celery, CloudEvents, Debezium, MassTransit, NServiceBus, Spring, Watermill,
    };
    let has_message_id = arrival.properties.message_id.as_ref().is_some_and(|id| !id.is_empty());
    let is_spring = header(arrival, "__TypeId__").is_some();
    let fits = |format: &Format| match format {
        Amqp => has_message_id,
        Spring => has_message_id && is_spring,
        // Many publishers have a header called `id`. It suggests Debezium only if it is in Kafka
        // Connect's JSON form, or if the message came through the outbox router's exchange.
        Debezium => converted(arrival, "id").is_some_and(|id| {
            let has_its_route = [&arrival.exchange, &arrival.routing_key]
                .iter()
                .any(|name| name.starts_with("outbox.event."));
            !is_spring && (has_its_route || Some(id) != header(arrival, "id"))
        }),
        _ => format.read(arrival).is_ok_and(|found| found.id.is_some()),
    };
    let likeliest_first =
        [CloudEvents, MassTransit, NServiceBus, Cap, Celery, Watermill, Spring, Debezium, Amqp];
    let Some(format) = likeliest_first.into_iter().find(fits) else {
        let advice = match is_spring {
            true => {
                "It looks like format = \"spring\", which sends an ID only after \
                 setCreateMessageIds(true) on the publisher's message converter"
            }
            false => header(arrival, "id").map(|_| {
                "If its header `id` is the same on every copy, give its [[listen]] \
                 id_from = \"header:id\""
            })?,
        };
        return Some(advice.to_owned());
    };
    Some(match configured {
        Some(configured) if configured == format => {
            format!("Without id_from, format = \"{format}\" would have fitted")
        }
        Some(_) => format!("format = \"{format}\" would have fitted: set that, and replay it"),
        None => format!("A [[listen]] with format = \"{format}\" would have fitted"),
    })
}

/// Reads a header as text, unless it is empty. Some clients send text as a byte array.
pub(super) fn header(arrival: &Arrival, name: &str) -> Option<String> {
    let text = match arrival.properties.headers.get(name)? {
        HeaderValue::Bytes(bytes) => String::from_utf8(bytes.clone()).ok(),
        value => value.to_text(),
    };
    text.filter(|text| !text.is_empty())
}

pub(super) fn has_content_type(arrival: &Arrival, prefix: &str) -> bool {
    let content_type = arrival.properties.content_type.as_deref().unwrap_or_default();
    content_type.to_ascii_lowercase().starts_with(prefix)
}

pub(super) fn invalid(error: &str) -> Defect {
    Defect { reason: Reason::Invalid, error: error.to_owned() }
}

/// The first of a list of .NET types, without its assembly. The arguments of a generic type lose
/// their assemblies too, because those name a version, which changes with every build.
fn first_of(types: String) -> Option<String> {
    // For each open bracket: whether it holds one argument with its assembly, and not a list.
    let (mut name, mut brackets, mut is_in_assembly) = (String::new(), Vec::new(), false);
    for character in types.chars() {
        match (character, brackets.last()) {
            (';', _) | (',', None) => break,
            (',', Some(true)) => is_in_assembly = true,
            ('[', outer) => brackets.push(outer == Some(&false) && name.ends_with(['[', ',', ' '])),
            (']', _) => (_, is_in_assembly) = (brackets.pop(), false),
            _ => {}
        }
        name.extend((!is_in_assembly).then_some(character));
    }
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}

/// MassTransit gives a redelivered message a new ID, and keeps the original ID in a header.
fn masstransit(arrival: &Arrival) -> Result<Extracted, Defect> {
    let is_declared = has_content_type(arrival, "application/vnd.masstransit+json");
    let is_envelope = |body: &Object<'_>| {
        body.get("message").is_some()
            && (is_declared || body.get("messageType").and_then(|it| it.item(0)).is_some())
    };
    // Raw JSON has its type in a header. Its members can have any names, so it must not be mistaken
    // for an envelope.
    let raw_type = header(arrival, "MT-MessageType").and_then(first_of);
    let may_be_envelope = is_declared || raw_type.is_none();
    let body = may_be_envelope.then(|| Object::parse(&arrival.body)).flatten().filter(is_envelope);
    if is_declared && body.is_none() {
        return Err(invalid(
            "its content type is that of a MassTransit envelope, but the body is not a JSON \
             object with a `message`; fix the publisher",
        ));
    }
    let member = |key| body.as_ref()?.get(key);
    let headers = member("headers").and_then(Json::object);
    let either = |name| headers.as_ref().and_then(|it| it.name(name)).or(header(arrival, name));
    Ok(Extracted {
        id: either("MT-OriginalMessageId")
            .or_else(|| member("messageId")?.name())
            .or_else(|| header(arrival, "MessageId")),
        sender: None,
        kind: member("messageType").and_then(|types| types.item(0)?.name()).or(raw_type),
        inner: member("message")
            .map(|message| Inner { payload: message.bytes(), content_type: Some(JSON.into()) }),
        trace: (either("MT-Activity-Id"), None),
    })
}

/// Celery sends a retry under the task's own ID. A retry is meant to run again, so its number is
/// added to the ID to keep it from being dropped as a duplicate.
fn celery(arrival: &Arrival) -> Option<Extracted> {
    let (task, id, retries) = match header(arrival, "task") {
        Some(task) => (task, header(arrival, "id")?, header(arrival, "retries")),
        // Version 1 of Celery's protocol has these fields in the body.
        None => {
            let body = Object::parse(&arrival.body)?;
            let count = |it: Json<'_>| it.string().or_else(|| String::from_utf8(it.bytes()).ok());
            (body.name("task")?, body.name("id")?, body.get("retries").and_then(count))
        }
    };
    let id = match retries.filter(|retries| retries != "0") {
        Some(retries) => fit_id(format!("{id}/retry-{retries}")),
        None => id,
    };
    Some(Extracted { id: Some(id), kind: Some(task), ..Extracted::default() })
}

fn debezium(arrival: &Arrival) -> Extracted {
    // By default the routing key is empty, and the exchange is named after the aggregate.
    let route = || {
        let exchange = header(arrival, "x-first-death-exchange");
        [dead_letter::routing_key(arrival), exchange.unwrap_or(arrival.exchange.clone())]
            .into_iter()
            .find(|name| !name.is_empty())
    };
    // Unless told to expand it, the router sends the payload column as a JSON string.
    let inner = Json::parse(&arrival.body).map(without_schema).map(|value| Inner {
        payload: value.string().map_or_else(|| value.bytes(), String::into_bytes),
        content_type: None,
    });
    Extracted {
        id: converted(arrival, "id"),
        sender: None,
        kind: converted(arrival, "eventType").or_else(|| converted(arrival, "type")).or_else(route),
        inner,
        trace: (converted(arrival, "traceparent"), converted(arrival, "tracestate")),
    }
}

/// Reads a header that may have been through Kafka Connect's JSON converter. Its value can be bare,
/// in quotes, or wrapped in an object with its schema.
pub(super) fn converted(arrival: &Arrival, name: &str) -> Option<String> {
    let text = header(arrival, name)?;
    // Bare text such as `12e45` only looks like a number.
    match Json::parse(text.as_bytes()).filter(|json| !json.is_number()) {
        Some(json) => without_schema(json).name(),
        None => Some(text),
    }
}

fn without_schema(json: Json<'_>) -> Json<'_> {
    let wrapper = json.object().filter(|object| object.has_only(&["schema", "payload"]));
    wrapper.and_then(|wrapper| wrapper.get("payload")).unwrap_or(json)
}
