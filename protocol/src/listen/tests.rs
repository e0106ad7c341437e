//! The messages here are built from what each framework's source writes.

use super::*;
use crate::properties::HeaderValue;

const TRACE: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

fn message(headers: &[(&str, &str)], body: &str) -> Arrival {
    let mut arrival = Arrival { queue: "q".into(), body: body.into(), ..Arrival::default() };
    headers.iter().for_each(|(name, value)| arrival.properties.set_header(name, value));
    arrival
}

fn with_id(mut arrival: Arrival, id: &str) -> Arrival {
    arrival.properties.message_id = Some(id.into());
    arrival
}

fn typed(content_type: &str, body: &str) -> Arrival {
    let mut arrival = message(&[], body);
    arrival.properties.content_type = Some(content_type.into());
    arrival
}

fn listen(format: Format) -> Listen {
    Listen::new("q").format(format)
}

fn read(listen: Listen, arrival: &Arrival) -> Reading {
    Listens::new("billing", vec![listen]).unwrap().read(arrival)
}

/// The sender, ID, type and payload of a message without a defect.
fn seen(listen: Listen, arrival: &Arrival) -> [String; 4] {
    let Reading { envelope, defect, inner, .. } = read(listen, arrival);
    assert_eq!(defect, None);
    let payload = inner.map_or(arrival.body.clone(), |inner| inner.payload);
    assert_eq!(envelope.fingerprint.sha256, Hash::of(&payload));
    [envelope.sender, envelope.id, envelope.fingerprint.kind, String::from_utf8(payload).unwrap()]
}

#[test]
fn a_frameworks_own_headers_win_over_the_properties() {
    let types = "Sales.Placed, Sales, Version=1.0.0.0;Sales.IEvent, Sales";
    for (format, id, kind, written) in [
        (Format::NServiceBus, "NServiceBus.MessageId", "NServiceBus.EnclosedMessageTypes", types),
        (Format::Cap, "cap-msg-id", "cap-msg-name", "Sales.Placed"),
        (Format::Watermill, "_watermill_message_uuid", "name", "Sales.Placed"),
        (Format::MassTransit, "MessageId", "MT-MessageType", "Sales.Placed;Sales.IEvent"),
    ] {
        let body = r#"{"message": 1, "messageType": ["a member like any other"]}"#;
        let arrival = with_id(message(&[(id, "7"), (kind, written)], body), "native");
        assert_eq!(seen(listen(format), &arrival), ["", "7", "Sales.Placed", body], "{format}");
    }
}

#[test]
fn spring_and_wolverine_are_known_by_their_message_id() {
    let spring = message(&[("__TypeId__", "com.shop.Order")], "{}");
    let defect = read(listen(Format::Spring), &spring).defect.unwrap();
    assert!(defect.error.contains("setCreateMessageIds(true)"), "{defect:?}");
    let spring = with_id(spring, "7");
    assert_eq!(seen(listen(Format::Spring), &spring), ["", "7", "com.shop.Order", "{}"]);

    let wolverine = with_id(message(&[("parent-id", TRACE), ("id", "other")], "{}"), "7");
    let reading = read(listen(Format::Wolverine), &wolverine);
    assert_eq!((&*reading.envelope.id, reading.trace.0.as_deref()), ("7", Some(TRACE)));
}

#[test]
fn a_redelivery_by_masstransit_is_the_same_operation() {
    let envelope = |id: &str, headers: &str| {
        let body = format!(
            r#"{{"messageId": "{id}", "messageType": ["urn:message:Sales:Placed", "urn:message:Sales:IEvent"],
                "message": {{"total": 1.10}}, "sentTime": "{id}", "headers": {{{headers}}}}}"#
        );
        with_id(typed("application/vnd.masstransit+json", &body), id)
    };
    let first = envelope("a", &format!(r#""MT-Activity-Id": "{TRACE}""#));
    let mut by_transport = envelope("c", "");
    by_transport.properties.set_header("MT-OriginalMessageId", "a");
    for arrival in [&first, &envelope("b", r#""MT-OriginalMessageId": "a""#), &by_transport] {
        assert_eq!(
            seen(listen(Format::MassTransit), arrival),
            ["", "a", "urn:message:Sales:Placed", r#"{"total": 1.10}"#]
        );
    }
    assert_eq!(read(listen(Format::MassTransit), &first).trace.0.as_deref(), Some(TRACE));
}

#[test]
fn a_celery_retry_is_an_operation_of_its_own_in_both_protocols() {
    for (retries, id) in [(0, "t"), (2, "t/retry-2")] {
        let mut second = message(&[("task", "shop.bill"), ("id", "t")], "[[], {}, {}]");
        second.properties.headers.insert("retries".into(), HeaderValue::I32(retries));
        let body = format!(r#"{{"task": "shop.bill", "id": "t", "retries": {retries}}}"#);
        for arrival in [second, message(&[], &body)] {
            assert_eq!(seen(listen(Format::Celery), &arrival)[1..3], [id, "shop.bill"]);
        }
    }
}

#[test]
fn debeziums_header_and_body_are_read_bare_quoted_or_beside_a_schema() {
    let order = r#"{"total": 1}"#;
    for (id, body) in [
        ("7e-1f", order),
        (r#""7e-1f""#, r#""{\"total\": 1}""#),
        (
            r#"{"schema": {"type": "string"}, "payload": "7e-1f"}"#,
            r#"{"schema": {"type": "string"}, "payload": "{\"total\": 1}"}"#,
        ),
    ] {
        let mut arrival = message(&[("id", id), ("kind", r#""Placed""#)], body);
        arrival.exchange = "outbox.event.order".into();
        let debezium = listen(Format::Debezium);
        assert_eq!(seen(debezium.clone(), &arrival), ["", "7e-1f", "outbox.event.order", order]);
        assert_eq!(seen(debezium.type_from("header:kind"), &arrival)[2], "Placed");
    }
    for id in ["null", r#""""#, r#"{"schema": null, "payload": null}"#] {
        let reading = read(listen(Format::Debezium), &message(&[("id", id)], order));
        assert_eq!(reading.defect.unwrap().reason, Reason::NoId, "{id}");
    }
}

#[test]
fn a_cloudevent_is_its_source_and_id_in_every_spelling() {
    let attributes = [
        ("specversion", "1.0"),
        ("id", "7"),
        ("source", "/shop"),
        ("type", "placed"),
        ("traceparent", TRACE),
    ];
    let binary = ["cloudEvents_", "cloudEvents:", "ce-", "Ce-", "ce_", ""].map(|prefix| {
        let mut arrival = message(&[], "[1]");
        for (name, value) in attributes {
            arrival.properties.set_header(&format!("{prefix}{name}"), value);
        }
        arrival
    });
    let members = attributes.map(|(name, value)| format!("{name:?}: {value:?}")).join(", ");
    let structured = [
        ("application/cloudevents+json; charset=utf-8", r#""data": [1]"#),
        ("application/cloudevents+json", r#""data_base64": "WzFd""#),
        ("application/json", r#""datacontenttype": "text/plain", "data": "[1]""#),
    ]
    .map(|(content_type, data)| typed(content_type, &format!("{{{members}, {data}}}")));
    for arrival in binary.iter().chain(&structured) {
        let events = listen(Format::CloudEvents);
        assert_eq!(seen(events.clone(), arrival), ["/shop", "7", "placed", "[1]"], "{arrival:?}");
        assert_eq!(read(events.clone(), arrival).trace.0.as_deref(), Some(TRACE));
        assert_eq!(seen(events.clone().sender("all"), arrival)[..2], ["all", "/shop 7"]);
        let routed = Arrival { routing_key: "9".into(), ..arrival.clone() };
        let by_place = events.sender("all").id_from("routing_key");
        assert_eq!(seen(by_place, &routed)[..2], ["all", "/shop 9"]);
    }
}

#[test]
fn a_broken_envelope_is_invalid_even_with_a_message_id() {
    for (format, content_type, body) in [
        (Format::MassTransit, "application/vnd.masstransit+json", "{}"),
        (Format::CloudEvents, "application/cloudevents-batch+json", "[]"),
        (Format::CloudEvents, "application/cloudevents+json", r#"{"id": "7"}"#),
        (Format::CloudEvents, "application/cloudevents", r#"{"source": "s", "data_base64": "?"}"#),
    ] {
        let reading = read(listen(format), &with_id(typed(content_type, body), "7"));
        assert_eq!(reading.defect.unwrap().reason, Reason::Invalid, "{body}");
    }
}

#[test]
fn places_say_where_things_are_and_nothing_stands_in_for_them() {
    let body = "\u{feff}{\"a/b\": [{\"id\": 123456789012345678901234567890}], \"none\": null}";
    let mut arrival = with_id(message(&[], body), "ignored");
    arrival.properties.headers.insert("kind".into(), HeaderValue::Bytes(b"placed".into()));
    arrival.properties.user_id = Some("shop".into());
    let places = Listen::new("q").id_from("body:/a~1b/0/id").type_from("header:kind");
    assert_eq!(
        seen(places.sender("property:user_id"), &arrival)[..3],
        ["shop", "123456789012345678901234567890", "placed"]
    );
    for place in ["body:/none", "body:/a~1b", "header:x-id", "property:correlation_id"] {
        let defect = read(Listen::new("q").id_from(place), &arrival).defect.unwrap();
        assert!(defect.reason == Reason::NoId && defect.error.contains(place), "{defect:?}");
    }
}

#[test]
fn a_number_that_has_been_a_float_is_no_id() {
    for number in ["7.0", "1.2e+21", "-1E3"] {
        let mut arrival = message(&[], &format!(r#"{{"id": {number}}}"#));
        arrival.properties.headers.insert("n".into(), HeaderValue::F64(number.into()));
        for place in ["body:/id", "header:n"] {
            let defect = read(Listen::new("q").id_from(place), &arrival).defect.unwrap();
            assert!(
                defect.reason == Reason::NoId && defect.error.contains("rounded"),
                "{defect:?}"
            );
        }
        assert_eq!(seen(listen(Format::Debezium), &message(&[("id", number)], ""))[1], number);
    }
}

#[test]
fn a_message_with_no_id_is_told_which_format_would_have_fitted() {
    for (format, headers) in [
        ("celery", &[("id", "7"), ("task", "t")][..]),
        ("cloudevents", &[("id", "7"), ("source", "s"), ("specversion", "1.0")]),
        ("debezium", &[("id", "\"7\"")]),
        ("spring", &[("id", "7"), ("__TypeId__", "com.shop.Order")]),
        ("watermill", &[("_watermill_message_uuid", "7")]),
    ] {
        let defect = Listens::default().read(&message(headers, "")).defect.unwrap();
        assert!(defect.error.contains(&format!("format = \"{format}\"")), "{defect:?}");
    }
    let mut bare = message(&[("id", "7")], "");
    let advice = |arrival: &Arrival| Listens::default().read(arrival).defect.unwrap().error;
    assert!(advice(&bare).contains("id_from = \"header:id\"") && !advice(&bare).contains("format"));
    bare.exchange = "outbox.event.order".into();
    assert!(advice(&bare).contains("format = \"debezium\""));
    assert!(!Listens::default().read(&message(&[], "")).defect.unwrap().error.contains("format"));
}

#[test]
fn a_dead_letter_is_read_like_the_queue_that_it_came_from() {
    for (queue, header) in [
        ("error", ("NServiceBus.FailedQ", "q")),
        ("dead", ("x-first-death-queue", "q")),
        ("error", ("rbs2-source-queue", "q")),
        ("q_error", ("MT-Reason", "fault")),
    ] {
        let arrival = Arrival { queue: queue.into(), ..message(&[("x-id", "7"), header], "") };
        assert_eq!(seen(Listen::new("q").id_from("header:x-id"), &arrival)[1], "7");
    }
}

/// A message in `queue`, which has died in the given queues, latest first. Every queue was addressed
/// by its name.
fn after_deaths(queue: &str, deaths: &[(&str, &str)]) -> Arrival {
    let text = |text: &str| HeaderValue::String(text.into());
    let death = |&(queue, reason): &(&str, &str)| {
        let keys = HeaderValue::Array(vec![text(queue)]);
        let fields = [("queue", text(queue)), ("reason", text(reason)), ("routing-keys", keys)];
        HeaderValue::Table(fields.map(|(name, value)| (name.into(), value)).into())
    };
    let mut arrival =
        message(&[("x-id", "7"), ("x-first-death-queue", deaths[deaths.len() - 1].0)], "");
    let entries = HeaderValue::Array(deaths.iter().map(death).collect());
    arrival.properties.headers.insert("x-death".into(), entries);
    Arrival { queue: queue.into(), routing_key: queue.into(), ..arrival }
}

#[test]
fn a_delay_queue_gives_a_message_neither_its_name_nor_its_format() {
    for (queue, deaths) in [
        ("q", &[("wait", "expired")][..]),
        ("q", &[("wait", "expired"), ("longer", "expired")]),
        ("q", &[("wait", "expired"), ("q", "rejected")]),
        ("dead", &[("q", "rejected"), ("wait", "expired")]),
        ("dead", &[("q", "expired"), ("wait", "expired")]),
        ("dead", &[("q", "expired")]),
    ] {
        let [_, id, kind, _] =
            seen(Listen::new("q").id_from("header:x-id"), &after_deaths(queue, deaths));
        assert_eq!([id, kind], ["7", "q"], "{deaths:?}");
    }
}

#[test]
fn a_generic_type_keeps_its_arguments_and_loses_every_assembly() {
    for (written, kind) in [
        ("A`2[[B, S, Version=1.0],[C, S]], S, Version=1.0;I, S", "A`2[[B],[C]]"),
        ("A`1[[L`1[[B[,], S]], mscorlib]], S", "A`1[[L`1[[B[,]]]]]"),
        ("A`1[D`2[B,C]], S", "A`1[D`2[B,C]]"),
        ("urn:message:S:A[[S:B],[S:C]];urn:message:S:I", "urn:message:S:A[[S:B],[S:C]]"),
    ] {
        let arrival = with_id(message(&[("NServiceBus.EnclosedMessageTypes", written)], ""), "7");
        assert_eq!(seen(listen(Format::NServiceBus), &arrival)[2], kind);
    }
}

#[test]
fn a_body_that_hides_its_id_is_explained_by_what_it_declares() {
    let mut arrival = typed("application/json; charset=utf-16", "{\0}\0");
    let error = |arrival: &Arrival| read(Listen::new("q").id_from("body:/id"), arrival).defect;
    assert!(error(&arrival).unwrap().error.ends_with("its character set is \"utf-16\""));
    arrival.properties.set_header("rbs2-content-encoding", "gzip");
    assert!(error(&arrival).unwrap().error.contains("rbs2-content-encoding = \"gzip\""));
}

#[test]
fn mistakes_name_the_queue_and_the_remedy() {
    for (listens, words) in [
        (vec![Listen::new("q").id_from("x-id")], "listen \"q\": id_from: \"x-id\" is not a place"),
        (vec![Listen::new("q").sender("body:name")], "\"body:/order/id\""),
        (vec![Listen::new("q").type_from("property:kind")], "correlation_id, type"),
        (vec![Listen::new("q"), Listen::new("q")], "named twice"),
        (vec![Listen::new("onceward.billing")], "own queues"),
        (vec![Listen::new("")], "existing queue"),
    ] {
        let mistake = Listens::new("billing", listens).unwrap_err();
        assert!(mistake.contains(words), "{mistake}");
    }
}
