//! Reads the headers that RabbitMQ and other frameworks put on a dead-lettered message.

use crate::properties::{Arrival, HeaderValue, Headers, Properties};

/// For each framework, the headers that hold an error's type and its message.
const FAILURE_HEADERS: [(&str, &str); 6] = [
    ("NServiceBus.ExceptionInfo.ExceptionType", "NServiceBus.ExceptionInfo.Message"),
    ("MT-Fault-ExceptionType", "MT-Fault-Message"),
    // Wolverine, Spring AMQP, Watermill and CAP.
    ("exception-type", "exception-message"),
    ("", "x-exception-message"),
    ("", "reason_poisoned"),
    ("", "cap-exception"),
];

/// Why the message was dead-lettered, if its headers say.
pub fn cause(properties: &Properties) -> Option<String> {
    let by_framework = FAILURE_HEADERS.iter().find_map(|(kind, message)| {
        let message = properties.header(message)?;
        Some(properties.header(kind).map_or(message.clone(), |kind| format!("{kind}: {message}")))
    });
    let by_broker = || {
        let death = deaths(properties).next()?;
        let (reason, queue) = (death.get("reason")?.to_text()?, death.get("queue")?.to_text()?);
        Some(format!("dead-lettered from {queue}: {reason}"))
    };
    by_framework.or_else(|| properties.header("MT-Reason")).or_else(by_broker)
}

/// The routing key that it was published with, before dead-lettering gave it another.
pub fn routing_key(arrival: &Arrival) -> String {
    first_routing_key(&arrival.properties).unwrap_or(arrival.routing_key.clone())
}

/// The queues that the message may have been in before it was dead-lettered, earliest first.
pub(crate) fn earlier_queues(arrival: &Arrival) -> Vec<String> {
    let by_header =
        ["x-first-death-queue", "NServiceBus.FailedQ"].map(|name| arrival.properties.header(name));
    // MassTransit names its error queues after the original queue.
    let by_name = ["_error", "_skipped"].map(|end| arrival.queue.strip_suffix(end).map(Into::into));
    by_header.into_iter().chain(by_name).flatten().collect()
}

fn first_routing_key(properties: &Properties) -> Option<String> {
    properties.header("x-original-routingKey").or_else(|| {
        match deaths(properties).last()?.get("routing-keys")? {
            HeaderValue::Array(keys) => keys.first()?.to_text(),
            _ => None,
        }
    })
}

/// The entries of `x-death`, latest first.
fn deaths(properties: &Properties) -> impl Iterator<Item = &Headers> {
    let entries = match properties.headers.get("x-death") {
        Some(HeaderValue::Array(entries)) => entries.as_slice(),
        _ => &[],
    };
    entries
        .iter()
        .filter_map(|entry| if let HeaderValue::Table(death) = entry { Some(death) } else { None })
}
