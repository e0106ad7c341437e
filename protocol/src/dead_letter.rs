//! Reads the headers that RabbitMQ and other frameworks put on a dead-lettered message.

use std::borrow::Cow;

use crate::properties::{Arrival, HeaderValue, Headers, Properties};

/// For each framework, the headers that hold an error's type and its message.
const FAILURE_HEADERS: [(&str, &str); 7] = [
    ("NServiceBus.ExceptionInfo.ExceptionType", "NServiceBus.ExceptionInfo.Message"),
    ("MT-Fault-ExceptionType", "MT-Fault-Message"),
    // Wolverine, Spring AMQP, Watermill, CAP and Rebus.
    ("exception-type", "exception-message"),
    ("", "x-exception-message"),
    ("", "reason_poisoned"),
    ("", "cap-exception"),
    ("", "rbs2-error-details"),
];

/// The headers in which RabbitMQ, NServiceBus and Rebus name the queue that a message failed in.
const QUEUE_HEADERS: [&str; 3] =
    ["x-first-death-queue", "NServiceBus.FailedQ", "rbs2-source-queue"];

/// Why the message was dead-lettered, if its headers say.
pub fn cause(properties: &Properties) -> Option<String> {
    let by_framework = FAILURE_HEADERS.iter().find_map(|(kind, message)| {
        let message = properties.header(message)?;
        Some(properties.header(kind).map_or(message.clone(), |kind| format!("{kind}: {message}")))
    });
    let by_broker = || {
        let death = deaths(properties).next()?;
        let (reason, queue) = (text(death, "reason")?, text(death, "queue")?);
        Some(format!("dead-lettered from {queue}: {reason}"))
    };
    by_framework.or_else(|| properties.header("MT-Reason")).or_else(by_broker)
}

/// The routing key that it was published with, before dead-lettering gave it another.
pub fn routing_key(arrival: &Arrival) -> String {
    first_routing_key(&arrival.properties).unwrap_or(arrival.routing_key.clone())
}

/// The message as if it had been published straight to the queue that it was meant for.
///
/// A publisher delays a message by addressing it to a queue in which it expires, and which then
/// dead-letters it onward. Such a queue's name says nothing about the message. `is_for_us` says that
/// the queue which it has come from is no dead-letter queue, so that even its last expiry was a delay.
pub(crate) fn without_delays(arrival: &Arrival, is_for_us: bool) -> Cow<'_, Arrival> {
    let is_delay = |death: &&Headers| {
        let queue = text(death, "queue");
        text(death, "reason").is_some_and(|reason| reason == "expired")
            && queue == key_of(death)
            && queue.as_ref() != Some(&arrival.queue)
    };
    let deaths = Vec::from_iter(deaths(&arrival.properties));
    let earliest_first = deaths.iter().copied().skip(usize::from(!is_for_us)).rev();
    let delays = earliest_first.take_while(is_delay).count();
    if delays == 0 {
        return Cow::Borrowed(arrival);
    }
    let kept = deaths[..deaths.len() - delays].iter().map(|it| HeaderValue::Table((*it).clone()));
    let mut direct = arrival.clone();
    direct.properties.headers.retain(|name, _| !name.starts_with("x-first-death-"));
    direct.properties.headers.insert("x-death".to_owned(), HeaderValue::Array(kept.collect()));
    Cow::Owned(direct)
}

/// The queues that the message may have been in before it was dead-lettered, likeliest first.
pub(crate) fn earlier_queues(arrival: &Arrival) -> Vec<String> {
    let by_header = QUEUE_HEADERS.map(|name| arrival.properties.header(name));
    let by_death = deaths(&arrival.properties).rev().map(|death| text(death, "queue"));
    // MassTransit names its error queues after the original queue.
    let by_name = ["_error", "_skipped"].map(|end| arrival.queue.strip_suffix(end).map(Into::into));
    by_header.into_iter().chain(by_death).chain(by_name).flatten().collect()
}

fn first_routing_key(properties: &Properties) -> Option<String> {
    properties.header("x-original-routingKey").or_else(|| key_of(deaths(properties).next_back()?))
}

/// The routing key with which the message had come to the queue that it died in.
fn key_of(death: &Headers) -> Option<String> {
    match death.get("routing-keys")? {
        HeaderValue::Array(keys) => keys.first()?.to_text(),
        _ => None,
    }
}

fn text(death: &Headers, field: &str) -> Option<String> {
    death.get(field)?.to_text()
}

/// The entries of `x-death`, latest first.
fn deaths(properties: &Properties) -> impl DoubleEndedIterator<Item = &Headers> {
    let entries = match properties.headers.get("x-death") {
        Some(HeaderValue::Array(entries)) => entries.as_slice(),
        _ => &[],
    };
    entries
        .iter()
        .filter_map(|entry| if let HeaderValue::Table(death) = entry { Some(death) } else { None })
}
