//! Enqueueing from SQL, Rust and the command line: identity, limits, and the caller's transaction.

use std::time::{Duration, SystemTime};

use onceward_producer::{EnqueueError, Enqueued, Operation, Outbox};
use onceward_tests::{KIND, Pair, Service, assert_contains};
use serde_json::json;
use sha2::{Digest, Sha256};
use sqlx::postgres::PgDatabaseError;
use sqlx::{AssertSqlSafe, Row};

use crate::ONCEWARD;

async fn sender() -> Service {
    Service::new(ONCEWARD, "orders").await.install().await
}

/// Calls `onceward.enqueue` with the given SQL after the sender's name.
async fn call(service: &Service, arguments: &str) -> Result<bool, Box<PgDatabaseError>> {
    let sql = format!("select onceward.enqueue('{}', {arguments})", service.name());
    let answer = sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(service.pool()).await;
    answer.map_err(|error| error.into_database_error().unwrap().downcast())
}

fn order(id: &str) -> Operation {
    Operation::json(KIND, id, &json!({"total": 12})).unwrap()
}

#[tokio::test]
async fn an_operation_is_sent_if_and_only_if_its_transaction_commits_in_whatever_order() {
    let pair = Pair::new(ONCEWARD).await;
    let _workers = pair.start().await;
    let outbox = Outbox::new(pair.sender.name());
    let begin_with = async |id| {
        let mut tx = pair.sender.pool().begin().await.unwrap();
        assert_eq!(outbox.enqueue(&mut tx, order(id)).await.unwrap(), Enqueued::New);
        tx
    };

    let (slow, abandoned) = (begin_with("slow").await, begin_with("abandoned").await);
    begin_with("quick").await.commit().await.unwrap();
    pair.completed(1).await;
    abandoned.rollback().await.unwrap();
    slow.commit().await.unwrap();

    pair.completed(2).await;
    assert_eq!(pair.receiver.effects().await, ["quick", "slow"]);
    let unknown = pair.sender.cli(&["ops", "show", "abandoned"]).await.exited(1);
    assert_contains!(unknown.stderr, "never committed");
}

#[tokio::test]
async fn sql_takes_each_payload_type_and_keeps_its_bytes() {
    let service = sender().await;
    let cases: [(&str, &[u8], &str); 7] = [
        (r#"'{"b": 1e2,"a":1}'"#, br#"{"b": 1e2,"a":1}"#, "application/json"),
        (r"'a\\b é'::text", r"a\\b é".as_bytes(), "application/json"),
        (r#"'{"b": 1e2,"a":1}'::json"#, br#"{"b": 1e2,"a":1}"#, "application/json"),
        (r#"'{"b": 1e2,"a":1}'::jsonb"#, br#"{"a": 1, "b": 100}"#, "application/json"),
        (r"'\x00ff'::bytea", b"\0\xff", "application/octet-stream"),
        ("'', content_type => 'text/plain'", b"", "text/plain"),
        (r"'\x41', content_type => 'text/plain'", br"\x41", "text/plain"),
    ];
    for (n, (payload, bytes, content_type)) in cases.into_iter().enumerate() {
        assert!(call(&service, &format!("'t', 'id-{n}', {payload}")).await.unwrap());
        let stored = service.operation(&format!("id-{n}")).await;
        assert_eq!(stored["sha256"], hex::encode(Sha256::digest(bytes)), "{payload}");
        assert_eq!(stored["content_type"], content_type, "{payload}");
    }
}

#[tokio::test]
async fn sql_takes_named_arguments_in_any_order() {
    let service = sender().await;
    let arguments = "not_before => '2999-01-02T03:04:05Z', payload => '{}', ordering_key => 'k',
        id => 'named', headers => '{\"tenant\": \"a\"}', type => 't'";
    assert!(call(&service, arguments).await.unwrap());
    let stored = service.operation("named").await;
    assert_eq!(stored["ordering_key"], "k");
    assert_eq!(stored["not_before"], "2999-01-02T03:04:05Z");
}

#[tokio::test]
async fn sql_takes_ids_and_ordering_keys_of_any_type_and_headers_as_json() {
    const UUID: &str = "0b0f5c1e-6d1c-4f4e-9a57-0d6f6a3a2c11";
    let service = sender().await;
    let forms = |value: &str, casts: &[&str]| -> Vec<String> {
        casts.iter().map(|cast| format!("'{value}'{cast}")).collect()
    };
    let typed = |[text, number]: [&'static str; 2]| {
        let texts = forms(text, &["", "::text", "::varchar", "::uuid"]).into_iter();
        let numbers = forms(number, &["::bigint", "::integer"]).into_iter();
        Vec::from_iter(texts.map(|sql| (sql, text)).chain(numbers.map(|sql| (sql, number))))
    };
    let keys = typed([UUID, "7"]).into_iter().map(|(sql, key)| (format!(", {sql}"), Some(key)));
    let keys: Vec<_> = keys.chain([(String::new(), None), (", null".to_owned(), None)]).collect();
    let headers = forms(r#"{"a": "b"}"#, &["", "::json", "::jsonb"]);
    let headers: Vec<_> =
        headers.iter().map(|sql| format!(", headers => {sql}")).chain([String::new()]).collect();
    let names = ["'s', 't'", "'s'::text, 't'::text", "'s'::varchar, 't'::varchar"];
    let payloads = forms("12", &["", "::text", "::json", "::jsonb", "::bytea"]);

    let (mut calls, mut expected) = (String::new(), Vec::new());
    for (id_sql, id) in typed([UUID, "17"]) {
        for (key_sql, key) in &keys {
            for headers in &headers {
                for payload in &payloads {
                    let names = names[expected.len() % names.len()];
                    calls += &format!(
                        "select from onceward.enqueue({names}, {id_sql}, {payload}{key_sql}{headers});
                         delete from onceward.operation
                         returning id, ordering_key, encode(payload, 'escape'), headers is not null;"
                    );
                    expected.push((id, *key, "12", !headers.is_empty()));
                }
            }
        }
    }
    let rows = sqlx::raw_sql(AssertSqlSafe(calls)).fetch_all(service.pool()).await.unwrap();
    let stored = rows.iter().filter(|row| !row.is_empty());
    let stored: Vec<_> =
        stored.map(|row| (row.get(0), row.get(1), row.get(2), row.get(3))).collect();
    assert_eq!(expected, stored);
}

#[tokio::test]
async fn a_repeat_adds_nothing_and_a_changed_repeat_is_an_error_that_names_the_id() {
    let service = sender().await;
    assert!(call(&service, "'t', 'order-1', '1'").await.unwrap());
    assert!(!call(&service, r"'t', 'order-1', '\x31'::bytea").await.unwrap());
    for (changed, what) in [("'t', 'order-1', '2'", "payload"), ("'u', 'order-1', '1'", "type")] {
        let error = call(&service, changed).await.unwrap_err();
        assert_eq!(error.code(), "OW001");
        assert_contains!(
            error.message(),
            &format!("\"order-1\" was already enqueued with another {what}")
        );
    }

    let (outbox, mut tx) = (Outbox::new(service.name()), service.pool().begin().await.unwrap());
    let repeat = outbox.enqueue(&mut tx, Operation::bytes("t", "order-1", "1")).await;
    assert_eq!(repeat.unwrap(), Enqueued::Repeat);
    let changed = outbox.enqueue(&mut tx, Operation::bytes("t", "order-1", "2")).await;
    assert!(matches!(changed, Err(EnqueueError::Conflict { id, .. }) if id == "order-1"));
    assert_eq!(service.json_lines(&["ops", "list"]).await.len(), 1);
}

#[tokio::test]
async fn sql_refuses_what_is_missing_or_past_a_limit_by_the_name_of_its_field() {
    let service = sender().await;
    let cases = [
        ("id", "'t', null, ''"),
        ("id", "'t', '', ''"),
        ("id", "'t', repeat('x', 256), ''"),
        ("id", "'t', repeat('€', 100), ''"),
        ("type", "null, 'i', ''"),
        ("type", "repeat('x', 256), 'i', ''"),
        ("type", "repeat('€', 100), 'i', ''"),
        ("type", "'*', 'i', ''"),
        ("type", "'onceward.check', 'i', ''"),
        ("payload", "'t', 'i', null"),
        ("payload", "'t', 'i', repeat('x', 8388609)"),
        ("payload", r"'t', 'i', '\x7b7d'"),
        ("payload", r"'t', 'i', '\x00ff', content_type => 'image/png'"),
        ("ordering_key", "'t', 'i', '', ordering_key => repeat('x', 256)"),
        ("not_before", "'t', 'i', '', not_before => 'infinity'"),
        ("content_type", "'t', 'i', '', content_type => E'a\\nb'"),
        ("headers", "'t', 'i', '', headers => '[]'"),
        ("headers", "'t', 'i', '', headers => jsonb_build_object('n', 1)"),
        ("headers", "'t', 'i', '', headers => jsonb_build_object('CC', 'q')"),
        ("headers", "'t', 'i', '', headers => jsonb_build_object('BCC', 'q')"),
        ("headers", "'t', 'i', '', headers => jsonb_build_object('Onceward-Id', 'other')"),
        ("headers", "'t', 'i', '', headers => jsonb_build_object(repeat('x', 256), 'v')"),
        ("headers", "'t', 'i', '', headers => jsonb_build_object(repeat('€', 100), 'v')"),
        ("headers", "'t', 'i', '', headers => jsonb_build_object('h', repeat('x', 32768))"),
    ];
    for (field, arguments) in cases {
        let error = call(&service, arguments).await.expect_err(arguments);
        assert_eq!((error.code(), error.column()), ("OW002", Some(field)), "{arguments}");
        assert_contains!(error.message(), field);
    }
    assert_eq!(service.json(&["status"]).await["outbox"]["pending"], 0);
}

#[tokio::test]
async fn rust_refuses_the_same_and_never_panics() {
    let service = sender().await;
    let cases = [
        ("id", order(&"x".repeat(256))),
        ("id", order("a\0b")),
        ("type", Operation::bytes("€".repeat(100), "i", "")),
        ("payload", Operation::bytes("t", "i", vec![0; (8 << 20) + 1])),
        ("ordering_key", order("i").ordering_key("")),
        ("headers", order("i").header("BCC", "q")),
        ("headers", order("i").header("h", "\0")),
    ];
    let enqueue = async |sender: &str, operation| {
        let mut tx = service.pool().begin().await.unwrap();
        Outbox::new(sender).enqueue(&mut tx, operation).await
    };
    for (expected, operation) in cases {
        let error = enqueue(service.name(), operation.clone()).await.unwrap_err();
        assert!(
            matches!(&error, EnqueueError::Invalid { field, .. } if field == expected),
            "{error:?}"
        );
        let mut tx = service.pool().begin().await.unwrap();
        let three = [order("first"), operation, order("last")];
        let among_many =
            Outbox::new(service.name()).enqueue_many(&mut tx, three).await.unwrap_err();
        assert_eq!(among_many.to_string(), format!("operation 2 of 3: {error}"));
    }
    assert_contains!(
        enqueue("my service", order("i")).await.unwrap_err().to_string(),
        "sender must"
    );

    let far = SystemTime::UNIX_EPOCH + Duration::from_secs(u64::MAX / 4);
    for operation in [order("i").delay(Duration::MAX), order("i").not_before(far)] {
        let outcome = enqueue(service.name(), operation).await;
        assert!(matches!(outcome, Ok(_) | Err(EnqueueError::Invalid { .. })), "{outcome:?}");
    }
}

#[tokio::test]
async fn enqueueing_without_the_schema_says_what_to_run() {
    let service = Service::new(ONCEWARD, "bare").await;
    let mut tx = service.pool().begin().await.unwrap();
    let error = Outbox::new("orders").enqueue(&mut tx, order("i")).await.unwrap_err();
    assert_contains!(error.to_string(), "run `onceward migrate`");
}

#[tokio::test]
async fn send_enqueues_a_file_or_its_input_and_knows_a_repeat() {
    let service = sender().await;
    service.write("order.json", b"{ }\n");
    let first = service.json(&["send", KIND, "order-1", "order.json"]).await;
    assert_eq!((&first["new"], &first["repeated"]), (&json!(1), &json!(0)));
    let send = async |input: &[u8]| {
        service.cli_with_input(&["send", KIND, "order-1", "--json"], input).await
    };
    let repeat = send(b"{ }\n").await.success().json();
    assert_eq!((&repeat["new"], &repeat["repeated"]), (&json!(0), &json!(1)));
    assert_contains!(send(b"[]\n").await.exited(1).stderr, "\"order-1\" was already enqueued");
    let missing = service.cli(&["send", KIND, "order-2", "missing.json"]).await.exited(2);
    assert_contains!(missing.stderr, "cannot read missing.json");
}

#[test]
fn a_service_that_only_enqueues_builds_no_broker_or_http_client() {
    let clients = |features: &str| {
        let tree = std::process::Command::new(env!("CARGO"))
            .args(["tree", "--frozen", "--package", "onceward-producer", "--features", features])
            .args(["--edges", "normal", "--prefix", "none"])
            .output()
            .unwrap();
        assert!(tree.status.success(), "{tree:?}");
        let tree = String::from_utf8(tree.stdout).unwrap();
        ["lapin ", "hyper-rustls ", "hyper "]
            .map(|name| tree.lines().any(|line| line.starts_with(name)))
    };
    assert_eq!(clients("opentelemetry"), [false; 3]);
    assert_eq!(clients("relay"), [true; 3]);
}
