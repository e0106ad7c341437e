//! The error store accepts anything and alters nothing, and the queue moves on.

use anyhow::ensure;
use lapin::BasicProperties;
use lapin::options::BasicGetOptions;
use lapin::types::{AMQPValue, DecimalValue, FieldTable};
use onceward_consumer::{Failure, Message, Raw, Tx};
use onceward_tests::{
    BOOK, KIND, Pair, RawAmqp, Running, SHOP, Service, assert_contains, eventually, eventually_eq,
    properties, table,
};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::ONCEWARD;
use crate::rust_handlers::{consumer, receiver};

const ORDER: &str = r#"{"total": 12}"#;

/// A receiver whose queue exists, and has no consumer yet.
async fn declared() -> Service {
    let service = receiver().await;
    service.configure(&format!("[receive.'{KIND}']\nsql = '''{BOOK}'''"));
    service.cli(&["topology"]).await.success();
    service
}

#[tokio::test]
async fn messages_without_an_id_are_each_kept() {
    let service = declared().await;
    let _consumer = service.start("consume").await;
    let empty_id = properties(SHOP, KIND, "");
    let messages =
        [(BasicProperties::default(), "bare"), (empty_id.clone(), "one"), (empty_id, "two")];
    service.publish_all(messages).await;
    service.publish("good", ORDER).await;

    service.wait_for_effects(1).await;
    let mut bodies = Vec::new();
    for record in service.wait_for_errors(3).await {
        assert_eq!(record["reason"], "no_id");
        assert_contains!(record["error"], "`message_id`");
        bodies.push(service.body(&record).await);
    }
    bodies.sort();
    assert_eq!(bodies, [&b"bare"[..], b"one", b"two"]);
}

#[tokio::test]
async fn only_the_message_that_aborts_the_process_is_parked() {
    let service = declared().await;
    let order = |n| {
        let total = if n == 10 { -1 } else { n };
        (properties(SHOP, KIND, &format!("op-{n}")), format!(r#"{{"total": {total}}}"#))
    };
    service.publish_all((1..=50).map(order)).await;

    let start = || service.spawn_plain(&["abortive-consumer", service.name()]);
    let (mut process, mut deaths) = (start(), 0);
    eventually("49 effects and a record", async || {
        if process.exit_status().is_some() {
            (process, deaths) = (start(), deaths + 1);
        }
        let counts = (service.count("ledger").await, service.errors().await.len());
        ensure!(counts == (49, 1), "{counts:?} after {deaths} deaths");
        Ok(())
    })
    .await;
    service.wait_for_effects(49).await;
    let record = service.wait_for_record("op-10").await;
    assert_eq!(record["reason"], "crash");
    assert_eq!(service.body(&record).await, br#"{"total": -1}"#);
    assert!((1..=5).contains(&deaths), "{deaths} deaths");
}

#[tokio::test]
async fn properties_that_cannot_be_decoded_are_kept_as_raw_frames() {
    let service = declared().await;
    let nested = (0..64).fold(Vec::new(), |inner, _| RawAmqp::field(b"deep", b'F', &inner));
    let bad_name = RawAmqp::field(b"name-\xff", b'S', b"value");
    let cases: [(&[u8], &[u8], &[u8]); 4] = [
        (b"key", b"id-\xff\xfe", b""),
        (b"key-\xff", b"id-1", b""),
        (b"key", b"id-2", &bad_name),
        (b"key", b"id-3", &nested),
    ];
    let mut raw = RawAmqp::connect(service.amqp_url()).await;
    for (n, (key, id, headers)) in cases.into_iter().enumerate() {
        raw.publish(&service.queue(), key, (id, headers), &[n as u8]).await;
    }
    service.publish_many(3).await;

    let mut consumer = service.start("consume").await;
    service.wait_for_effects(3).await;
    for record in service.wait_for_errors(4).await {
        assert_eq!(record["reason"], "undecodable");
        let (key, id, headers) = cases[service.body(&record).await[0] as usize];
        let frames = service.record(&record).await["undecodable"].take();
        for part in [key, id, headers] {
            assert_contains!(frames, &hex::encode(part));
        }
        service.cli(&["errors", "show", &record["key"].to_string()]).await.success();
    }
    assert!(consumer.terminate().await.success());
    service.assert_all_acknowledged().await;
}

#[tokio::test]
async fn two_undecodable_messages_with_one_body_are_both_kept() {
    let service = declared().await;
    let mut raw = RawAmqp::connect(service.amqp_url()).await;
    for id in [b"order-1\xff", b"order-2\xff"] {
        raw.publish(&service.queue(), b"key", (id, b""), b"{}").await;
    }
    let _consumer = service.start("consume").await;
    service.wait_for_errors(2).await;
}

#[tokio::test]
async fn headers_that_outgrow_their_frame_on_redelivery_are_still_handled() {
    let service = declared().await;
    let mut raw = RawAmqp::connect(service.amqp_url()).await;
    // The rest of the header frame takes 39 bytes, which leaves 2 for the broker's own header.
    let headers = RawAmqp::field(b"big", b'S', &vec![b'x'; raw.frame_max() - 41]);
    raw.publish(&service.queue(), KIND.as_bytes(), (b"big", &headers), ORDER.as_bytes()).await;
    let (amqp, queue) = (service.amqp().await, service.queue());
    // A plain client dies of it: on this delivery or the next, depending on the broker.
    eventually("a plain client chokes", async || {
        let client = service.amqp().await;
        let channel = client.channel().await;
        let taken = channel.basic_get(queue.as_str().into(), BasicGetOptions::default()).await;
        let _ = channel.close(200, "unhandled".into()).await;
        ensure!(taken.is_err_and(|error| error.to_string().contains("frame too large")));
        Ok(())
    })
    .await;
    eventually_eq("it is back", Some(1), async || amqp.depth(&queue).await).await;

    let _consumer = service.start("consume").await;
    service.wait_for_inbox("", "big", "completed").await;
}

#[tokio::test]
async fn nul_and_a_character_across_the_limit_are_kept_and_stay_readable() {
    let service = receiver().await;
    let echo = async |_: &mut Tx<'_>, message: Message<Raw>| -> Result<(), Failure> {
        Err(Failure::error(String::from_utf8_lossy(message.bytes())))
    };
    let _consumer =
        Running::consumer(consumer(&service).handle(KIND, echo), service.amqp_url()).await;
    let headers = table(&[("note", "a\0b")]);
    for padding in 0..4 {
        let (id, body) =
            (format!("long-{padding}"), format!("a\0{}{}", "x".repeat(padding), "🦀".repeat(2000)));
        service
            .publish_all([(properties(SHOP, KIND, &id).with_headers(headers.clone()), &body)])
            .await;
        let record = service.wait_for_record(&id).await;
        let error = record["error"].as_str().unwrap();
        assert!(
            error.starts_with("a␀") && error.ends_with("🦀…") && error.len() <= 4096,
            "{error}"
        );
        assert_eq!(record["properties"]["headers"]["note"], json!({"string": "a\0b"}));
        assert_eq!(service.body(&record).await, body.as_bytes());
    }

    let mut raw = RawAmqp::connect(service.amqp_url()).await;
    let header = RawAmqp::field(b"a\0b", b'S', b"value");
    raw.publish(&service.queue(), b"key\0", (b"id\0", &header), b"\0").await;
    let newest = service.record(&service.wait_for_errors(5).await[0]).await;
    assert_eq!(newest["failure_count"], 1);
    assert_eq!(
        (&newest["id"], &newest["properties"]["message_id"]),
        (&json!("id␀"), &json!("id\0"))
    );
    assert_eq!(service.body(&newest).await, b"\0");
    let words = service.cli(&["errors", "show", &newest["key"].to_string()]).await.success().stdout;
    assert!(!words.contains('\0'), "{words:?}");
}

#[tokio::test]
async fn json_is_never_rewritten_on_its_way_to_the_error_store() {
    let pair = Pair::new(ONCEWARD).await;
    let payload = " {\"b\": 1e2,  \"a\":1,\"a\":2.50,\n\"z\":-0 }\t";
    let hash = hex::encode(Sha256::digest(payload));
    pair.receive_with("select 1 / 0 where $2 is not null", "");
    pair.sender.enqueue(KIND, "odd", payload).await;
    let _workers = pair.start().await;

    let record = pair.receiver.wait_for_record("odd").await;
    assert_eq!(pair.receiver.body(&record).await, payload.as_bytes());
    assert_eq!(record["sha256"], hash);
    assert_eq!(record["properties"]["headers"]["onceward-sha256"]["string"], hash);
    assert_eq!(pair.sender.operation("odd").await["sha256"], hash);
    assert_eq!(pair.sender.wait_for_state("odd", "failed").await["attempts"][0]["sha256"], hash);
}

#[tokio::test]
async fn headers_of_every_type_are_handled_or_kept_with_their_types_and_values() {
    let service = declared().await;
    let _consumer = service.start("consume").await;
    let array = AMQPValue::FieldArray(vec![AMQPValue::Boolean(true), AMQPValue::Void].into());
    let mut inner = FieldTable::default();
    inner.insert("list".into(), array);
    let cases = [
        (
            "nested",
            AMQPValue::FieldTable(inner),
            json!({"table": {"list": {"array": [{"bool": true}, "void"]}}}),
        ),
        ("least", AMQPValue::LongLongInt(i64::MIN), json!({"i64": i64::MIN})),
        ("small", AMQPValue::ShortShortInt(-8), json!({"i8": -8})),
        ("bytes", AMQPValue::ByteArray(vec![0, 255].into()), json!({"bytes": "00ff"})),
        ("latin", AMQPValue::LongString(vec![0xe9].into()), json!({"raw_string": "e9"})),
        ("when", AMQPValue::Timestamp(u64::MAX), json!({"timestamp": u64::MAX})),
        ("ratio", AMQPValue::Double(0.1), json!({"f64": "0.1"})),
        (
            "price",
            AMQPValue::DecimalValue(DecimalValue { scale: 2, value: 1250 }),
            json!({"decimal": {"scale": 2, "value": 1250}}),
        ),
        (
            "onceward-first-sent",
            AMQPValue::LongString("+99999-01-01T00:00:00Z".into()),
            json!({"string": "+99999-01-01T00:00:00Z"}),
        ),
        ("onceward-attempt", AMQPValue::LongLongInt(-5), json!({"i64": -5})),
    ];
    let mut headers = FieldTable::default();
    for (name, value, _) in &cases {
        headers.insert((*name).into(), value.clone());
    }
    let odd =
        |id| properties(SHOP, KIND, id).with_headers(headers.clone()).with_timestamp(u64::MAX);
    service.publish_all([(odd("handled"), ORDER), (odd("parked"), "not json")]).await;

    service.wait_for_inbox(SHOP, "handled", "completed").await;
    let record = service.wait_for_record("parked").await;
    assert_eq!(record["properties"]["timestamp"], u64::MAX);
    assert_eq!(record["exchange"], service.queue());
    for (name, _, stored) in cases {
        assert_eq!(record["properties"]["headers"][name], stored);
    }
    service.cli(&["errors", "show", &record["key"].to_string()]).await.success();
}
